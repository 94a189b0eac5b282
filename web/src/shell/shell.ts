// What every game's page needs around the game: joining, accounts, chat, notices, the lobby, and telling of trouble.
import { AccountPanel } from "../accounts/account_panel";
import type { Ear } from "../audio/ear";
import { type LobbyOptions, LobbyScreens } from "../lobby/lobby_screens";
import { Router } from "../lobby/router";
import { WatchBar } from "../lobby/watch_bar";
import { Connection, type ConnectionOptions } from "../net/connection";
import type { Message, Status, Update, Welcome } from "../net/messages";
import { PlayerNames } from "../net/player_names";
import { Dialog } from "../ui/dialog";
import { element, make, write } from "../ui/dom";
import { Chat } from "./chat";
import { Graphics } from "./graphics";
import { Notices } from "./notices";

const longestFrameMs = 100;
const placeOfMode = { world: "world", match: "room", replay: "replay" };

export interface ShellOptions extends ConnectionOptions {
  /** Speaks the notices, and holds the setting that turns the picture off. */
  ear: Ear;
  /** The button with which a guest registers. */
  registerLabel?: string;
  /** The page shows a world in space, and not one on a map. */
  space?: boolean;
  /** With it, the page has the lobby, rooms, scores and replays. Without it, a player goes straight to the world. */
  lobby?: LobbyOptions;
}

/** The game's half of a page. For each tick, the shell calls `update`, `hear` for each reply, `present` and `refresh`. */
export interface GameView {
  /** The server has accepted the login, for the first time or after a reconnection. */
  joined?(welcome: Welcome): void;
  /** Takes the newest tick. A slow or hidden page skips some. */
  update(update: Update): void;
  /** Any message from the server, after the shell has dealt with those that are the engine's. */
  hear?(message: Message): void;
  /** The tick and its replies are in, and can be shown. */
  present?(now: number): void;
  /** After each tick, and after each message that came between ticks. */
  refresh?(): void;
  /** Each animation frame, while there is a world to show. */
  frame?(now: number, elapsedMs: number): void;
  /** The player has left for the lobby, a room, a replay or the world. What was shown is gone. */
  leave?(): void;
}

export class Shell {
  readonly connection: Connection;
  /** A refusal is shown and spoken. */
  readonly send = (message: Message): void => this.connection.send(message);
  readonly names = new PlayerNames(this.send);
  readonly chat = new Chat(this.send);
  readonly dialog = new Dialog();
  readonly notices: Notices;
  readonly graphics: Graphics;
  readonly router: Router;
  readonly lobby?: LobbyScreens;
  private readonly account: AccountPanel;
  private readonly viewport = element("viewport");
  private readonly troubleLine = element("trouble");
  private connected = false;
  private latest?: Status;
  private drawnAt = 0;

  /** Joins the server. It calls `view` only later, so a view may make its shell in its own constructor. */
  constructor(
    private readonly view: GameView,
    private readonly options: ShellOptions,
  ) {
    const { ear, lobby } = options;
    this.connection = new Connection(
      {
        joined: (welcome) => this.join(welcome),
        shutOut: (reason) => {
          this.disconnect("");
          this.account.shutOut(reason);
        },
        trouble: (text) => this.disconnect(text),
        told: (message) => {
          this.hear(message);
          this.refresh();
        },
        update: (update) => this.update(update),
      },
      { ...options, streamed: options.streamed || new URLSearchParams(location.search).has("streamed") },
    );
    this.account = new AccountPanel(element("account"), this.connection, options.registerLabel);
    this.notices = new Notices(element("notices"), this.dialog, ear);
    this.graphics = new Graphics(element("world"), element("notices"), ear.settings);
    const watchBar = new WatchBar(lobby ? element("watch") : make("div"), this.connection);
    this.router = new Router(this.connection, this.names, watchBar, {
      leave: () => this.leave(),
      changed: () => this.followRouter(),
      refuse: (reason) => this.notices.refuse(reason),
    });
    this.lobby = lobby && new LobbyScreens(this, ear, lobby);
    element("chat").append(this.chat.panel);
    document.body.classList.add("blank");
    requestAnimationFrame(() => this.frame());
  }

  /** Of the newest tick. Undefined while there is no world to show. */
  get status(): Status | undefined {
    return this.latest;
  }

  get isConnected(): boolean {
    return this.connected;
  }

  openAccount(): void {
    this.account.open();
  }

  private join(welcome: Welcome): void {
    this.connected = true;
    this.showTrouble("");
    this.chat.self = welcome.player;
    this.account.joined(welcome.name);
    this.router.joined(welcome);
    // With no player named, this asks for the list of those who are blocked.
    this.send({ type: "block" });
    this.view.joined?.(welcome);
  }

  private disconnect(text: string): void {
    this.connected = false;
    this.notices.forgetSpeed();
    this.showTrouble(text);
  }

  private showTrouble(text: string): void {
    document.body.classList.toggle("offline", !this.connected);
    write(this.troubleLine, text);
    if (this.dialog.showing) this.dialog.say(text);
  }

  private update(update: Update): void {
    const { status } = update;
    if (Boolean(status.space) !== Boolean(this.options.space)) {
      const [shown, served] = status.space ? ["on a map", "in space"] : ["in space", "on a map"];
      this.showTrouble(
        `This page shows a game ${shown}, but the server is running ${status.game}, which is ${served}.`,
      );
      return;
    }
    // It may have been on its way when the player left.
    if (this.router.place !== placeOfMode[status.mode]) return;
    this.latest = status;
    this.view.update(update);
    for (const reply of update.replies) this.hear(reply);
    this.view.present?.(performance.now());
    this.router.watchBar.update(status);
    this.refresh();
  }

  private hear(message: Message): void {
    for (const part of [this.names, this.chat, this.notices, this.router]) part.hear(message);
    this.view.hear?.(message);
  }

  private refresh(): void {
    document.body.classList.toggle("blank", !this.latest);
    this.lobby?.refresh();
    this.view.refresh?.();
    this.dialog.refresh();
    // A screen reader keeps most keys for itself, unless the focus is in an application.
    if (this.latest && document.activeElement === document.body) this.viewport.focus();
  }

  private frame(): void {
    requestAnimationFrame(() => this.frame());
    if (!this.latest) return;
    const now = performance.now();
    const elapsedMs = Math.min(now - this.drawnAt, longestFrameMs);
    this.drawnAt = now;
    this.view.frame?.(now, elapsedMs);
  }

  private leave(): void {
    this.latest = undefined;
    this.notices.clearAnnouncement();
    document.body.classList.add("blank");
    document.body.dataset.place = this.router.place;
    this.view.leave?.();
  }

  private followRouter(): void {
    if (this.lobby) this.lobby.show();
    else if (this.router.place === "lobby") this.router.toWorld();
  }
}
