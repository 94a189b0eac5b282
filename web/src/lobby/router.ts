// Where the player is (the world, the lobby, a room or a replay), and the ways from one to another.
import { type Connection, setAddress } from "../net/connection";
import { type Listing, type ReplayInfo, type Room, type Score, seatName } from "../net/lobby_messages";
import type { Message, Welcome } from "../net/messages";
import type { PlayerNames } from "../net/player_names";
import type { Option } from "../ui/dom";
import { replayAddress } from "./score_page";
import type { WatchBar } from "./watch_bar";

const listingMs = 3000;
// A few quick clicks can meet the limit on lobby requests.
const [mostRetries, retryMs] = [4, 700];
const largestReplayMegabytes = 512;

export type Place = "nowhere" | "world" | "lobby" | "room" | "replay";

interface RouterHooks {
  /** The world that was shown, if any, is gone. */
  leave(): void;
  /** The place, the room's stage or the score has changed. */
  changed(): void;
  refuse(reason: string): void;
}

export class Router {
  place: Place = "nowhere";
  /** This player's account id. */
  self = "";
  room?: Room;
  listing?: Listing;
  score?: Score;

  constructor(
    private readonly connection: Connection,
    private readonly names: PlayerNames,
    readonly watchBar: WatchBar,
    private readonly hooks: RouterHooks,
  ) {
    setInterval(() => {
      if (this.place === "lobby" && !document.hidden) connection.ask({ type: "list_rooms" });
    }, listingMs);
  }

  get isWatching(): boolean {
    return this.place === "replay" || this.room?.seat === 0;
  }

  /** False if it is refused, and the player is then told why. */
  async request(message: Message): Promise<boolean> {
    let answer = await this.connection.ask(message);
    for (let tries = 0; answer.retry && tries < mostRetries; ++tries) {
      await new Promise((resume) => setTimeout(resume, retryMs));
      answer = await this.connection.ask(message);
    }
    if (answer.type === "refused") this.hooks.refuse(String(answer.reason));
    return answer.type !== "refused";
  }

  /** @internal */
  joined({ player, place }: Welcome): void {
    this.self = player;
    const wanted = new URLSearchParams(location.hash.slice(1)).get("replay");
    // The room speaks for itself.
    if (place === "room") return;
    if (place === this.place || (place === "lobby" && this.place === "replay")) return;
    this.go(place);
    if (wanted && place === "lobby") this.watchReplay(wanted);
  }

  /** @internal */
  hear(reply: Message): void {
    if (reply.type === "lobby") this.listing = reply as unknown as Listing;
    if (reply.type === "room") this.hearRoom(reply as unknown as Room);
    if (reply.type === "score") {
      this.score = reply as unknown as Score;
      this.hooks.changed();
    }
    if (reply.type !== "left") return;
    this.go("lobby");
    if (reply.reason !== "you have left") this.hooks.refuse(String(reply.reason));
  }

  async toLobby(): Promise<boolean> {
    if (this.place === "replay") this.go("lobby");
    return this.place === "lobby" || this.request({ type: "leave_room" });
  }

  async toWorld(): Promise<void> {
    if (await this.toLobby()) await this.request({ type: "enter_world" });
  }

  /** Of a match or a replay. */
  togglePause(): void {
    if (this.place === "replay") this.watchBar.togglePause();
    else if (this.room) this.request({ type: "pause", paused: this.room.paused_by === 0 });
    else this.hooks.refuse("The persistent world never pauses");
  }

  /** Makes a room and starts its match at once. */
  async play(roomRequest: Message): Promise<void> {
    if ((await this.toLobby()) && (await this.request(roomRequest))) await this.request({ type: "start_match" });
  }

  /** One of the server's by its name, or a file of the player's own. */
  async watchReplay(source: string | File): Promise<void> {
    const name = typeof source === "string" ? source : source.name;
    try {
      const file = typeof source === "string" ? await download(source) : source;
      if (file.size > largestReplayMegabytes * 2 ** 20) throw new Error(`it is over ${largestReplayMegabytes} MB`);
      const bytes = await file.arrayBuffer();
      if (!(await this.toLobby())) return;
      const answer = await this.connection.openReplay(bytes);
      if (answer.type === "refused") throw new Error(String(answer.reason));
      const info = answer as unknown as ReplayInfo;
      this.go("replay", typeof source === "string" ? `replay=${encodeURIComponent(source)}` : "lobby");
      this.names.seats = info.seats.map((seat) => seat.name);
      const players = info.seats.length > 0 ? info.seats.map((_, at) => at + 1) : info.players;
      this.watchBar.showReplay(this.viewsOf(players), info);
    } catch (error) {
      this.hooks.refuse(`Cannot play ${name}: ${(error as Error).message}`);
    }
  }

  private viewsOf(players: readonly number[]): Option[] {
    return players.map((player) => [player, `${player}. ${this.names.of(player)}`]);
  }

  private hearRoom(room: Room): void {
    const before = this.room?.code === room.code ? this.room : undefined;
    if (!before) this.go("room", `room=${room.code}`);
    this.room = room;
    this.names.seats = room.seats.map((seat) => (seat.player === "0" ? "Computer" : seatName(seat)));
    const watchSeat = (seat: number) => this.request({ type: "watch_seat", seat });
    if (room.seat === 0 && room.stage !== "gathering")
      this.watchBar.showMatch(room, this.viewsOf(room.seats.map((_, at) => at + 1)), watchSeat);
    else this.watchBar.hide();
    if (before?.stage !== room.stage || before.seat !== room.seat) this.hooks.changed();
  }

  private go(place: Place, fragment = place === "lobby" ? "lobby" : ""): void {
    if (this.place === "replay") this.connection.steerReplay({ close: true });
    this.place = place;
    this.room = this.score = this.names.seats = undefined;
    this.watchBar.hide();
    setAddress(fragment);
    if (place === "lobby" || !this.listing) this.request({ type: "list_rooms" });
    this.hooks.leave();
    this.hooks.changed();
  }
}

async function download(name: string): Promise<Blob> {
  const response = await fetch(replayAddress(name));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.blob();
}
