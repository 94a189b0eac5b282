// Frontier's menu, and which page the sheet rests on in each place.
import type { Ear } from "@myriad/ear/ear";
import { earPage } from "@myriad/ear/settings_page";
import type { Hotkeys } from "@myriad/hotkeys";
import type { HelpSetting } from "@myriad/jobs/help_setting";
import { helpingPage } from "@myriad/jobs/helping_page";
import type { Message } from "@myriad/messages";
import type { Places } from "@myriad/places";
import { box, button, type Child, element, faint, make } from "@myriad/ui/dom";
import { keysPage } from "@myriad/ui/keys_page";
import { lobbyPage } from "@myriad/ui/lobby_page";
import { roomPage } from "@myriad/ui/room_page";
import { scorePage, verdictOf } from "@myriad/ui/score_page";
import type { Page } from "@myriad/ui/sheet";
import { ticksPerSecond } from "./catalogue";
import { helpPage } from "./ear/help_page";
import { sounds } from "./ear/sounds";
import { type Court, defeatPage, playersPage } from "./hud/realm_pages";
import { stewardPage } from "./hud/steward_page";
import { figures } from "./look/figures";
import { portraitOf } from "./look/portraits";
import { structures } from "./look/structures";
import { type Guide, missionVictory } from "./mission/guide";

const victories = {
  conquest: "Destroy every enemy building but walls and towers.",
  holy_sites: "Hold more than half of the holy sites until the countdown ends, or conquer.",
};

export class Menus {
  constructor(
    private readonly court: Court,
    private readonly places: Places,
    private readonly hotkeys: Hotkeys,
    private readonly guide: Guide,
    private readonly ear: Ear,
    private readonly help: HelpSetting,
  ) {}

  settle(): void {
    const { places, court } = this;
    const { room, score } = places;
    const gathering = room?.stage === "gathering" && room.victory !== missionVictory;
    const request = (message: Message) => places.request(message);
    const listing = () => places.listing;
    if (!gathering) element("talk").append(court.chat.panel);
    if (places.place === "lobby") {
      const watchReplay = (source: string | File) => places.watchReplay(source);
      court.sheet.settleOn(lobbyPage({ listing, ticksPerSecond, request, watchReplay, heading: () => this.heading() }));
    } else if (gathering) {
      const doors = { room: () => places.room ?? room, self: () => places.self, chat: court.chat.panel };
      court.sheet.settleOn(roomPage({ ...doors, listing, victories, request }));
    } else {
      court.sheet.settleOn();
      if (score) this.showScore();
    }
  }

  showMain(): void {
    const { places, court } = this;
    const state = () => [places.room?.paused_by, places.listing?.world, court.view.realm.affairs?.defeated];
    const page: Page = { name: "menu", state, draw: () => this.entries() };
    court.sheet.show(page);
  }

  showHelp(): void {
    this.court.sheet.show(helpPage(this.court.sheet, this.hotkeys));
  }

  togglePause(): void {
    const { room, place, watchBar } = this.places;
    if (place === "replay") watchBar.togglePause();
    else if (room) this.places.request({ type: "pause", paused: room.paused_by === 0 });
    else this.places.complain("The persistent world never pauses");
  }

  private entries(): Child[] {
    const { places, court } = this;
    const { sheet, view } = court;
    const { room, place } = places;
    const defeated = view.realm.affairs?.defeated;
    const playing = room?.stage === "playing" && room.seat !== 0 && !defeated;
    const closing = (act: () => void) => () => {
      sheet.back();
      act();
    };
    return [
      make("h2", { className: "grand" }, "Frontier"),
      button("Back to the game", () => sheet.back(), "primary"),
      place === "world" && defeated && button("Begin again", () => sheet.show(defeatPage(court))),
      playing &&
        button(
          room.paused_by ? "Resume" : "Pause",
          closing(() => this.togglePause()),
        ),
      places.score && button("Scores", () => this.showScore()),
      place !== "replay" && button("Players and invitations", () => sheet.show(playersPage(court))),
      place === "world" && view.realm.affairs && button("Your steward", () => sheet.show(stewardPage(court))),
      ...this.preferences(),
      place === "world" && button("Help the server", () => sheet.show(helpingPage(sheet, this.help))),
      make("hr"),
      playing &&
        button(
          "Resign",
          closing(() => places.request({ type: "resign" })),
        ),
      place !== "world" && places.listing?.world && button("The persistent world", () => places.toWorld()),
      button("Matches and replays", () => places.toLobby()),
      button("Learn to play", () => this.startMission()),
      place === "world" && faint("Your realm carries on while you are elsewhere."),
    ];
  }

  private preferences(): Child[] {
    const { sheet } = this.court;
    return [
      button("Hotkeys", () => sheet.show(keysPage(sheet, this.hotkeys))),
      button("Sound and speech", () => sheet.show(earPage(sheet, this.ear, sounds))),
      button("Playing by ear", () => this.showHelp()),
    ];
  }

  private heading(): Child[] {
    const { places, court } = this;
    const blue = court.view.realm.teams.colourOf(court.view.realm.teams.viewer || 1);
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
        places.listing?.world &&
          door(hall, "The persistent world", "One land for everyone, which never stops.", () => places.toWorld()),
        door(soldier, "Learn to play", "A short first mission.", () => this.startMission()),
      ),
    ];
  }

  private startMission(): void {
    try {
      this.places.play(this.guide.roomRequest());
    } catch (error) {
      this.places.complain((error as Error).message);
    }
  }

  private showScore(): void {
    const { places, court } = this;
    const { score, room } = places;
    if (!score) return;
    const doors = () => [
      score.replay !== "" && button("Watch the replay", () => places.watchReplay(score.replay)),
      button("Look at the map", () => court.sheet.back()),
      button("To the lobby", () => places.toLobby(), "primary"),
    ];
    court.sheet.show(scorePage(score, room?.seat ?? 0, ticksPerSecond, doors));
    this.ear.clear();
    court.view.tell(verdictOf(score, room?.seat ?? 0));
  }
}
