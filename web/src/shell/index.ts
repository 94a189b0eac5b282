// `@myriad/web/shell`: what every page has around its game.
export { storageKeysOf } from "../accounts/saved_logins";
export { helpingPage } from "../jobs/helping_page";
export type { LobbyOptions } from "../lobby/lobby_screens";
export type { Router } from "../lobby/router";
export type { Chat } from "./chat";
export type { Notices } from "./notices";
export { type Presenter, Presenters } from "./presenter";
export { type GameView, Shell, type ShellOptions } from "./shell";
