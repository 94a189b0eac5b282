// Frontier's menu, and the top of its lobby.
import type { Ear } from "@myriad/web/audio";
import { earPage } from "@myriad/web/audio";
import type { Message } from "@myriad/web/net";
import type { HelpSetting, Router } from "@myriad/web/shell";
import { helpingPage, lobbyPage, roomPage, scorePage, verdictOf } from "@myriad/web/shell";
import type { DialogPage, Hotkeys } from "@myriad/web/ui";
import { box, button, type Child, element, faint, hotkeysPage, make } from "@myriad/web/ui";
import { sounds } from "../audio/sounds";
import { type MissionRunner, missionVictory } from "../mission/runner";
import { figures } from "../render/figures";
import { portraitOf } from "../render/portraits";
import { structures } from "../render/structures";
import { ticksPerSecond } from "../state/catalogue";
import { helpPage } from "./help_page";
import { type DialogContext, defeatPage, playersPage } from "./realm_pages";
import { stewardPage } from "./steward_page";

const victories = {
  conquest: "Destroy every enemy building but walls and towers.",
  holy_sites: "Hold more than half of the holy sites until the countdown ends, or conquer.",
};

export class Menus {
  constructor(
    private readonly context: DialogContext,
    private readonly router: Router,
    private readonly hotkeys: Hotkeys,
    private readonly mission: MissionRunner,
    private readonly ear: Ear,
    private readonly help: HelpSetting,
  ) {}

  settle(): void {
    const { router, context } = this;
    const { room, score } = router;
    const gathering = room?.stage === "gathering" && room.victory !== missionVictory;
    const request = (message: Message) => router.request(message);
    const listing = () => router.listing;
    if (!gathering) element("talk").append(context.chat.panel);
    if (router.place === "lobby") {
      const watchReplay = (source: string | File) => router.watchReplay(source);
      context.dialog.setHome(
        lobbyPage({ listing, ticksPerSecond, request, watchReplay, heading: () => this.heading() }),
      );
    } else if (gathering) {
      const doors = { room: () => router.room ?? room, self: () => router.self, chat: context.chat.panel };
      context.dialog.setHome(roomPage({ ...doors, listing, victories, request }));
    } else {
      context.dialog.setHome();
      if (score) this.showScore();
    }
  }

  showMain(): void {
    const { router, context } = this;
    const state = () => [router.room?.paused_by, router.listing?.world, context.view.realm.affairs?.defeated];
    const page: DialogPage = { name: "menu", state, draw: () => this.entries() };
    context.dialog.show(page);
  }

  showHelp(): void {
    this.context.dialog.show(helpPage(this.context.dialog, this.hotkeys));
  }

  togglePause(): void {
    const { room, place, watchBar } = this.router;
    if (place === "replay") watchBar.togglePause();
    else if (room) this.router.request({ type: "pause", paused: room.paused_by === 0 });
    else this.router.complain("The persistent world never pauses");
  }

  private entries(): Child[] {
    const { router, context } = this;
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
          closing(() => this.togglePause()),
        ),
      router.score && button("Scores", () => this.showScore()),
      place !== "replay" && button("Players and invitations", () => dialog.show(playersPage(context))),
      place === "world" && view.realm.affairs && button("Your steward", () => dialog.show(stewardPage(context))),
      ...this.preferences(),
      place === "world" && button("Help the server", () => dialog.show(helpingPage(dialog, this.help))),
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

  private heading(): Child[] {
    const { router, context } = this;
    const blue = context.view.realm.teams.colourOf(context.view.realm.teams.viewer || 1);
    const door = (src: string, label: string, about: string, enter: () => void) => {
      const made = button(make("img", { src, alt: "" }), enter, "door");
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
          button("Account", () => element("account").click()),
        ),
      ),
      box(
        "row",
        router.listing?.world &&
          door(hall, "The persistent world", "One land for everyone, which never stops.", () => router.toWorld()),
        door(soldier, "Learn to play", "A short first mission.", () => this.startMission()),
      ),
    ];
  }

  private startMission(): void {
    try {
      this.router.play(this.mission.roomRequest());
    } catch (error) {
      this.router.complain((error as Error).message);
    }
  }

  private showScore(): void {
    const { router, context } = this;
    const { score, room } = router;
    if (!score) return;
    const doors = () => [
      score.replay !== "" && button("Watch the replay", () => router.watchReplay(score.replay)),
      button("Look at the map", () => context.dialog.back()),
      button("To the lobby", () => router.toLobby(), "primary"),
    ];
    context.dialog.show(scorePage(score, room?.seat ?? 0, ticksPerSecond, doors));
    this.ear.clear();
    context.view.tell(verdictOf(score, room?.seat ?? 0));
  }
}
