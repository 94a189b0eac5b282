// The menu and the help of a page that `play` made, and its way through lobby, room and scores.
import { earPage } from "../audio/settings_page";
import type { HelpSetting } from "../jobs/help_setting";
import { helpingPage } from "../jobs/helping_page";
import { lobbyPage } from "../lobby/lobby_page";
import { roomPage } from "../lobby/room_page";
import type { Router } from "../lobby/router";
import { scorePage, verdictOf } from "../lobby/score_page";
import type { Message } from "../net/messages";
import type { Dialog } from "../ui/dialog";
import { box, button, type Child, element, make } from "../ui/dom";
import type { Hotkeys } from "../ui/hotkeys";
import { hotkeysPage } from "../ui/hotkeys_page";
import type { AudioPresenter } from "./audio";
import type { Scene } from "./scene";
import type { Options } from "./types";

const usualTicksPerSecond = 10;

export interface MenuParts {
  scene: Scene;
  dialog: Dialog;
  router: Router;
  hotkeys: Hotkeys;
  audio: AudioPresenter;
  chat: HTMLElement;
  help: HelpSetting;
}

export class Menus {
  constructor(
    private readonly options: Pick<Options, "title" | "about" | "jobs">,
    private readonly parts: MenuParts,
  ) {}

  /** Rests the dialog on the page for where the player is. */
  settle(): void {
    const { router, dialog, chat, scene, audio } = this.parts;
    const { room, score } = router;
    const ticksPerSecond = scene.status?.ticksPerSecond ?? usualTicksPerSecond;
    const options = { listing: () => router.listing, request: (message: Message) => router.request(message) };
    if (room?.stage === "gathering") {
      const victories = Object.fromEntries(
        (router.listing?.victories ?? []).map((name) => [name, this.options.about ?? ""]),
      );
      dialog.setHome(
        roomPage({ ...options, victories, chat, room: () => router.room ?? room, self: () => router.self }),
      );
      return;
    }
    element("talk").append(chat);
    const heading = () => [this.title(), box("row", this.worldButton(), ...this.preferences())];
    const watchReplay = (source: string | File) => router.watchReplay(source);
    dialog.setHome(
      router.place === "lobby" ? lobbyPage({ ...options, ticksPerSecond, heading, watchReplay }) : undefined,
    );
    if (!score) return;
    const seat = room?.seat ?? 0;
    dialog.show(
      scorePage(score, seat, ticksPerSecond, () => [button("To the lobby", () => router.toLobby(), "primary")]),
    );
    audio.ear.answer(verdictOf(score, seat));
  }

  showMain(): void {
    const { router, dialog } = this.parts;
    const inRoom = () => router.room?.stage === "playing" && router.room.seat !== 0;
    const draw = () => [
      this.title(),
      button("Back to the game", () => dialog.back(), "primary"),
      inRoom() &&
        button(router.room?.paused_by ? "Resume" : "Pause", () =>
          router.request({ type: "pause", paused: !router.room?.paused_by }),
        ),
      ...this.preferences(),
      router.place !== "world" && this.worldButton(),
      Boolean(router.listing?.most_seats) && button("Matches and replays", () => router.toLobby()),
    ];
    dialog.show({ name: "menu", state: () => [router.listing?.world, router.room?.paused_by], draw });
  }

  showHelp(): void {
    const { dialog, hotkeys } = this.parts;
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
        button("Done", () => dialog.back(), "primary"),
      ),
    ];
    dialog.show({ name: "help", state: () => 0, draw });
  }

  private title(): Child {
    return make("h2", { className: "grand" }, this.options.title);
  }

  private worldButton(): Child {
    const { router } = this.parts;
    return router.listing?.world && button("The persistent world", () => router.toWorld());
  }

  private preferences(): Child[] {
    const { dialog, hotkeys, audio, help } = this.parts;
    return [
      button("How to play", () => this.showHelp()),
      button("Hotkeys", () => dialog.show(hotkeysPage(dialog, hotkeys))),
      button("Sound and speech", () => dialog.show(earPage(dialog, audio.ear, audio.legend))),
      this.options.jobs && button("Help the server", () => dialog.show(helpingPage(dialog, help))),
      button("Account", () => element("account").click()),
    ];
  }
}
