// Keeps the dialog on the lobby, the room or the scores, whichever fits where the player is.
import type { Ear } from "../audio/ear";
import type { Room } from "../net/lobby_messages";
import type { Message } from "../net/messages";
import { NoticeLine } from "../shell/notices";
import type { Shell } from "../shell/shell";
import { button, type Child, element, faint } from "../ui/dom";
import { counted, sentences } from "../ui/text";
import { lobbyPage } from "./lobby_page";
import { roomPage } from "./room_page";
import { scorePage, verdictOf } from "./score_page";
import { describeDelivery, hasRivals, watchingChoice } from "./secrecy";

/** The server tells the rate only with a world. */
const usualTicksPerSecond = 10;

export interface LobbyOptions {
  /** Goes above the lists of rooms and replays: the game's title, and its own buttons. */
  heading(): Child[];
  /** A sentence about one of `Game::victories`. With undefined, a host cannot choose that one. */
  describeVictory(name: string): string | undefined;
  /** True for a room that the game starts by itself, such as a tutorial's. */
  skipsRoom?(room: Room): boolean;
  /** The name of the key that resumes a paused match. */
  resumeKey?(): string;
}

export class LobbyScreens {
  private readonly paused = new NoticeLine(element("notices"), "paused");
  private ticksPerSecond = usualTicksPerSecond;
  private secrecyTold = "";

  constructor(
    private readonly shell: Pick<Shell, "router" | "dialog" | "chat" | "names" | "status">,
    private readonly ear: Pick<Ear, "answer" | "clear">,
    private readonly options: LobbyOptions,
  ) {
    this.paused.element.role = "status";
  }

  /** Does nothing until the match is over. */
  showScore(): void {
    const { router, dialog } = this.shell;
    const { score, room } = router;
    if (!score) return;
    const seat = room?.seat ?? 0;
    const buttons = () => [
      score.replay !== "" && button("Watch the replay", () => router.watchReplay(score.replay)),
      button("Look at the map", () => dialog.back()),
      button("To the lobby", () => router.toLobby(), "primary"),
    ];
    dialog.show(scorePage(score, seat, this.ticksPerSecond, buttons));
    this.ear.clear();
    this.ear.answer(sentences(verdictOf(score, seat)));
  }

  /** For a game's menu: how the running match is delivered, and whether this player's side may be watched. */
  matchControls(): Child[] {
    const { router } = this.shell;
    const { room } = router;
    if (room?.stage !== "playing" || !hasRivals(room)) return [];
    return [watchingChoice(room, (message) => router.request(message)), faint(describeDelivery(room))];
  }

  /** @internal */
  show(): void {
    const { router, dialog, chat } = this.shell;
    const { options, ticksPerSecond } = this;
    const { room } = router;
    const server = { listing: () => router.listing, request: (message: Message) => router.request(message) };
    if (room?.stage === "gathering" && !options.skipsRoom?.(room)) {
      const describeVictory = (name: string) => options.describeVictory(name);
      const people = { room: () => router.room ?? room, self: () => router.self, chat: chat.panel };
      dialog.setHome(roomPage({ ...server, ...people, describeVictory }));
      return;
    }
    element("chat").append(chat.panel);
    const heading = () => options.heading();
    const watchReplay = (source: string | File) => router.watchReplay(source);
    dialog.setHome(
      router.place === "lobby" ? lobbyPage({ ...server, ticksPerSecond, heading, watchReplay }) : undefined,
    );
    this.showScore();
  }

  /** @internal */
  refresh(): void {
    const { router, names, status } = this.shell;
    const [pauser, key] = [router.room?.paused_by, this.options.resumeKey?.()];
    this.paused.show(pauser ? sentences(`Paused by ${names.of(pauser)}`, key && `Press ${key} to resume`) : "");
    this.ticksPerSecond = status?.ticksPerSecond ?? this.ticksPerSecond;
    this.tellSecrecy();
  }

  // These change without the player's doing, and nothing that has the focus would say so.
  private tellSecrecy(): void {
    const { router, names } = this.shell;
    const { room } = router;
    let words = "";
    if (room?.stage === "playing" && room.seat === 0) {
      const behind = room.delay_seconds > 0 ? `Watching ${counted(room.delay_seconds, "second")} behind` : "";
      words = sentences(room.view !== 0 ? `Watching ${names.of(room.view)} live` : behind);
    } else if (room && room.stage !== "over" && hasRivals(room) && (room.delivery === "lockstep" || this.secrecyTold)) {
      words = describeDelivery(room);
    }
    if (words !== "" && words !== this.secrecyTold) this.ear.answer(words);
    this.secrecyTold = words;
  }
}
