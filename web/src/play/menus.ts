// The menu and the help of a page that `play` made, and its way through lobby, room and scores.
import { earPage } from "../ear/settings_page";
import type { Hotkeys } from "../hotkeys";
import type { HelpSetting } from "../jobs/help_setting";
import { helpingPage } from "../jobs/helping_page";
import type { Message } from "../messages";
import type { Places } from "../places";
import { box, button, type Child, element, make } from "../ui/dom";
import { keysPage } from "../ui/keys_page";
import { lobbyPage } from "../ui/lobby_page";
import { roomPage } from "../ui/room_page";
import { scorePage, verdictOf } from "../ui/score_page";
import type { Sheet } from "../ui/sheet";
import type { Scene } from "./scene";
import type { Options } from "./types";
import type { Voice } from "./voice";

const usualTicksPerSecond = 10;

export interface Furniture {
  scene: Scene;
  sheet: Sheet;
  places: Places;
  hotkeys: Hotkeys;
  voice: Voice;
  chat: HTMLElement;
  help: HelpSetting;
}

export class Menus {
  constructor(
    private readonly options: Pick<Options, "title" | "about" | "jobs">,
    private readonly parts: Furniture,
  ) {}

  /** Rests the sheet on the page for where the player is. */
  settle(): void {
    const { places, sheet, chat, scene, voice } = this.parts;
    const { room, score } = places;
    const ticksPerSecond = scene.status?.ticksPerSecond ?? usualTicksPerSecond;
    const doors = { listing: () => places.listing, request: (message: Message) => places.request(message) };
    if (room?.stage === "gathering") {
      const victories = Object.fromEntries(
        (places.listing?.victories ?? []).map((name) => [name, this.options.about ?? ""]),
      );
      sheet.settleOn(roomPage({ ...doors, victories, chat, room: () => places.room ?? room, self: () => places.self }));
      return;
    }
    element("talk").append(chat);
    const heading = () => [this.title(), box("row", this.worldButton(), ...this.preferences())];
    const watchReplay = (source: string | File) => places.watchReplay(source);
    sheet.settleOn(
      places.place === "lobby" ? lobbyPage({ ...doors, ticksPerSecond, heading, watchReplay }) : undefined,
    );
    if (!score) return;
    const seat = room?.seat ?? 0;
    sheet.show(
      scorePage(score, seat, ticksPerSecond, () => [button("To the lobby", () => places.toLobby(), "primary")]),
    );
    voice.ear.answer(verdictOf(score, seat));
  }

  showMain(): void {
    const { places, sheet } = this.parts;
    const inRoom = () => places.room?.stage === "playing" && places.room.seat !== 0;
    const draw = () => [
      this.title(),
      button("Back to the game", () => sheet.back(), "primary"),
      inRoom() &&
        button(places.room?.paused_by ? "Resume" : "Pause", () =>
          places.request({ type: "pause", paused: !places.room?.paused_by }),
        ),
      ...this.preferences(),
      places.place !== "world" && this.worldButton(),
      Boolean(places.listing?.most_seats) && button("Matches and replays", () => places.toLobby()),
    ];
    sheet.show({ name: "menu", state: () => [places.listing?.world, places.room?.paused_by], draw });
  }

  showHelp(): void {
    const { sheet, hotkeys } = this.parts;
    const draw = () => [
      make("h2", {}, `How to play ${this.options.title}`),
      make("p", {}, this.options.about ?? ""),
      make(
        "p",
        {},
        "Click to walk, or use the arrows. By ear, north is ahead: what you pick calls to you, faster as you near it, and the radar sounds each thing in a turn from north. Escape drops what you picked, or opens the menu.",
      ),
      make(
        "ul",
        {},
        ...hotkeys.bindings.map(([action, label]) =>
          make("li", {}, make("kbd", {}, hotkeys.spokenNameOf(action)), `: ${label}`),
        ),
      ),
      box(
        "row end",
        button("Done", () => sheet.back(), "primary"),
      ),
    ];
    sheet.show({ name: "help", state: () => 0, draw });
  }

  private title(): Child {
    return make("h2", { className: "grand" }, this.options.title);
  }

  private worldButton(): Child {
    const { places } = this.parts;
    return places.listing?.world && button("The persistent world", () => places.toWorld());
  }

  private preferences(): Child[] {
    const { sheet, hotkeys, voice, help } = this.parts;
    return [
      button("How to play", () => this.showHelp()),
      button("Hotkeys", () => sheet.show(keysPage(sheet, hotkeys))),
      button("Sound and speech", () => sheet.show(earPage(sheet, voice.ear, voice.legend))),
      this.options.jobs && button("Help the server", () => sheet.show(helpingPage(sheet, help))),
      button("Account", () => element("account").click()),
    ];
  }
}
