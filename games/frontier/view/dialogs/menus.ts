// Frontier's menu, and the top of its lobby.
import { type Ear, earPage } from "@myriad/web/audio";
import { helpingPage, type Shell } from "@myriad/web/shell";
import { box, button, type Child, type DialogPage, faint, type Hotkeys, hotkeysPage, make } from "@myriad/web/ui";
import { sounds } from "../audio/sounds";
import type { MissionRunner } from "../mission/runner";
import { figures } from "../render/figures";
import { portraitOf } from "../render/portraits";
import { structures } from "../render/structures";
import { helpPage } from "./help_page";
import { type DialogContext, defeatPage, playersPage } from "./realm_pages";
import { stewardPage } from "./steward_page";

export const victories = new Map([
  ["conquest", "Destroy every enemy building but walls and towers."],
  ["holy_sites", "Hold more than half of the holy sites until the countdown ends, or conquer."],
]);

export class Menus {
  constructor(
    private readonly context: DialogContext,
    private readonly shell: Shell,
    private readonly hotkeys: Hotkeys,
    private readonly mission: MissionRunner,
    private readonly ear: Ear,
  ) {}

  showMain(): void {
    const { context } = this;
    const { router } = this.shell;
    const state = () => [router.room?.paused_by, router.listing?.world, context.view.realm.affairs?.defeated];
    const page: DialogPage = { name: "menu", state, draw: () => this.entries() };
    context.dialog.show(page);
  }

  showHelp(): void {
    this.context.dialog.show(helpPage(this.context.dialog, this.hotkeys));
  }

  lobbyHeading(): Child[] {
    const { context } = this;
    const { router } = this.shell;
    const blue = context.view.realm.teams.colourOf(context.view.realm.teams.viewer || 1);
    const entrance = (src: string, label: string, about: string, enter: () => void) => {
      const made = button(make("img", { src, alt: "" }), enter, "entrance");
      made.append(make("b", {}, label), faint(about));
      return made;
    };
    const [hall, soldier] = [portraitOf(structures.hall[1], blue, false), portraitOf(figures.knight, blue, true)];
    return [
      box(
        "row",
        make("h2", { className: "grand" }, "Frontier"),
        box(
          "row end",
          ...this.preferences(),
          button("Account", () => this.shell.openAccount()),
        ),
      ),
      box(
        "row",
        router.listing?.world &&
          entrance(hall, "The persistent world", "One land for everyone, which never stops.", () => router.toWorld()),
        entrance(soldier, "Learn to play", "A short first mission.", () => this.startMission()),
      ),
    ];
  }

  startMission(): void {
    try {
      this.shell.router.play(this.mission.roomRequest());
    } catch (error) {
      this.shell.notices.refuse((error as Error).message);
    }
  }

  private entries(): Child[] {
    const { context } = this;
    const { router } = this.shell;
    const { dialog, view } = context;
    const { room, place } = router;
    const defeated = view.realm.affairs?.defeated;
    const playing = room?.stage === "playing" && room.seat !== 0 && !defeated;
    const closing = (act: () => void) => () => {
      dialog.back();
      act();
    };
    return [
      make("h2", { className: "grand" }, "Frontier"),
      button("Back to the game", () => dialog.back(), "primary"),
      place === "world" && defeated && button("Begin again", () => dialog.show(defeatPage(context))),
      playing &&
        button(
          room.paused_by ? "Resume" : "Pause",
          closing(() => router.togglePause()),
        ),
      ...(this.shell.lobby?.matchControls() ?? []),
      router.score && button("Scores", () => this.shell.lobby?.showScore()),
      place !== "replay" && button("Players and invitations", () => dialog.show(playersPage(context))),
      place === "world" && view.realm.affairs && button("Your steward", () => dialog.show(stewardPage(context))),
      ...this.preferences(),
      place === "world" &&
        button("Help the server", () => dialog.show(helpingPage(dialog, this.shell.connection.help))),
      make("hr"),
      playing &&
        button(
          "Resign",
          closing(() => router.request({ type: "resign" })),
        ),
      place !== "world" && router.listing?.world && button("The persistent world", () => router.toWorld()),
      button("Matches and replays", () => router.toLobby()),
      button("Learn to play", () => this.startMission()),
      place === "world" && faint("Your realm carries on while you are elsewhere."),
    ];
  }

  private preferences(): Child[] {
    const { dialog } = this.context;
    return [
      button("Hotkeys", () => dialog.show(hotkeysPage(dialog, this.hotkeys))),
      button("Sound and speech", () => dialog.show(earPage(dialog, this.ear, sounds))),
      button("Playing by ear", () => this.showHelp()),
    ];
  }
}
