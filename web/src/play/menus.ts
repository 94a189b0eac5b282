// The menu and the help of a page that `play` made.
import { earPage } from "../audio/settings_page";
import { helpingPage } from "../jobs/helping_page";
import type { Shell } from "../shell/shell";
import { box, button, type Child, make } from "../ui/dom";
import type { Hotkeys } from "../ui/hotkeys";
import { hotkeysPage } from "../ui/hotkeys_page";
import type { AudioPresenter } from "./audio";
import type { Options } from "./types";

export class Menus {
  constructor(
    private readonly options: Pick<Options, "title" | "about" | "jobs">,
    private readonly shell: Shell,
    private readonly hotkeys: Hotkeys,
    private readonly audio: AudioPresenter,
  ) {}

  lobbyHeading(): Child[] {
    return [this.title(), box("row", this.worldButton(), ...this.preferences())];
  }

  showMain(): void {
    const { router, dialog } = this.shell;
    const inRoom = () => router.room?.stage === "playing" && router.room.seat !== 0;
    const draw = () => [
      this.title(),
      button("Back to the game", () => dialog.back(), "primary"),
      inRoom() && button(router.room?.paused_by ? "Resume" : "Pause", () => router.togglePause()),
      ...(this.shell.lobby?.matchControls() ?? []),
      router.score && button("Scores", () => this.shell.lobby?.showScore()),
      ...this.preferences(),
      router.place !== "world" && this.worldButton(),
      Boolean(router.listing?.most_seats) && button("Matches and replays", () => router.toLobby()),
    ];
    dialog.show({ name: "menu", state: () => [router.listing?.world, router.room?.paused_by], draw });
  }

  showHelp(): void {
    const { hotkeys } = this;
    const { dialog } = this.shell;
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
    const { router } = this.shell;
    return router.listing?.world && button("The persistent world", () => router.toWorld());
  }

  private preferences(): Child[] {
    const { shell, hotkeys, audio } = this;
    const { dialog } = shell;
    return [
      button("How to play", () => this.showHelp()),
      button("Hotkeys", () => dialog.show(hotkeysPage(dialog, hotkeys))),
      button("Sound and speech", () => dialog.show(earPage(dialog, audio.ear, audio.legend))),
      this.options.jobs && button("Help the server", () => dialog.show(helpingPage(dialog, shell.connection.help))),
      button("Account", () => shell.openAccount()),
    ];
  }
}
