// The controls of someone who only watches: whose view to show and, for a replay, its speed and position.
import type { Connection } from "../net/connection";
import type { ReplayInfo, Room } from "../net/lobby_messages";
import type { Status } from "../net/messages";
import { button, choice, faint, fill, make, type Option, write } from "../ui/dom";
import { clock, counted } from "../ui/text";

const speeds = [50, 100, 200, 400, 800, 1600, 3200];
const skipSeconds = 30;

export class WatchBar {
  private readonly position = make("input", { type: "range", ariaLabel: "Position" });
  private readonly time = make("span", { className: "time" });
  private readonly play = button("Pause", () => this.togglePause());
  private readonly matchView = choice("View", [], 0, (value) => this.chooseInMatch(value));
  private readonly wait = make("span", { role: "status" });
  private match?: { room: Room; watchSeat(seat: number): Promise<boolean> };
  private replay?: ReplayInfo;
  private status?: Status;
  private paused = false;
  private dragging = false;
  private chosenSpeed = 100;

  constructor(
    private readonly bar: HTMLElement,
    private readonly connection: Pick<Connection, "view" | "steerReplay">,
  ) {
    this.position.oninput = () => connection.steerReplay({ seek: Number(this.position.value) });
    this.position.onpointerdown = () => {
      this.dragging = true;
    };
    addEventListener("pointerup", () => {
      if (this.dragging) this.position.blur();
      this.dragging = false;
    });
  }

  /** How fast time passes, in percent. */
  get speed(): number {
    return this.replay ? this.chosenSpeed : 100;
  }

  /** Call on every change to the room. `watchSeat` asks the server for a seat's view live, or with 0 for everything. */
  showMatch(room: Room, players: readonly Option[], watchSeat: (seat: number) => Promise<boolean>): void {
    const chosen = room.view !== 0 ? `live ${room.view}` : this.match?.room.view === 0 ? this.matchView.value : "0";
    if (!this.match) fill(this.bar, faint("Watching"), this.matchView, this.wait);
    this.match = { room, watchSeat };
    this.bar.hidden = false;
    const behind = room.delay_seconds > 0 ? `, ${counted(room.delay_seconds, "second")} behind` : "";
    const isLive = ([seat]: Option) => seat === room.view || (behind !== "" && room.seats[Number(seat) - 1].watchable);
    const views: Option[] = [
      ...[[0, "Everyone's view"], ...players].map(([seat, name]): Option => [seat, `${name}${behind}`]),
      ...players.filter(isLive).map(([seat, name]): Option => [`live ${seat}`, `${name}, live`]),
    ];
    // The list itself stays, so that it keeps the focus.
    this.matchView.replaceChildren(...views.map(([value, text]) => make("option", { value: String(value) }, text)));
    this.matchView.value = views.some(([value]) => String(value) === chosen) ? chosen : "0";
    if (room.view === 0) this.connection.view(Number(this.matchView.value));
  }

  private async chooseInMatch(value: string): Promise<void> {
    if (!this.match) return;
    const [live, seat] = [value.startsWith("live"), Number(value.replace("live ", ""))];
    if ((live || this.match.room.view !== 0) && !(await this.match.watchSeat(live ? seat : 0))) return;
    if (live) return;
    this.matchView.value = value;
    this.connection.view(seat);
  }

  showReplay(players: readonly Option[], replay: ReplayInfo): void {
    this.replay = replay;
    this.bar.hidden = false;
    const views: Option[] = [[0, "Everyone's view"], ...players];
    const view = choice("View", views, 0, (player) => this.connection.view(Number(player)));
    Object.assign(this.position, { min: String(replay.firstTick), max: String(replay.lastTick) });
    this.steer(false, 100);
    const options = speeds.map((speed): Option => [speed, `${speed / 100}×`]);
    const skip = (label: string, seconds: number) =>
      button(label, () => {
        const { tick = 0, ticksPerSecond = 0 } = this.status ?? {};
        this.connection.steerReplay({ seek: Math.max(tick + seconds * ticksPerSecond, replay.firstTick) });
      });
    fill(
      this.bar,
      skip(`−${skipSeconds} s`, -skipSeconds),
      this.play,
      skip(`+${skipSeconds} s`, skipSeconds),
      this.position,
      this.time,
      choice("Speed", options, 100, (speed) => this.steer(this.paused, Number(speed))),
      view,
      replay.warning !== "" && make("p", { role: "alert" }, replay.warning),
    );
  }

  hide(): void {
    this.replay = this.match = undefined;
    this.bar.hidden = true;
  }

  togglePause(): void {
    this.steer(!this.paused, this.chosenSpeed);
  }

  update(status: Status): void {
    this.status = status;
    const delay = this.match?.room.view === 0 && status.tick === 0 ? this.match.room.delay_seconds : 0;
    write(this.wait, delay > 0 ? `Nothing moves until the match is ${counted(delay, "second")} old.` : "");
    if (!this.replay) return;
    if (!this.dragging) this.position.value = String(status.tick);
    const since = (tick: number) => clock((tick - (this.replay?.firstTick ?? 0)) / status.ticksPerSecond);
    write(this.time, `${since(status.tick)} / ${since(this.replay.lastTick)}`);
  }

  private steer(paused: boolean, speed: number): void {
    this.paused = paused;
    this.chosenSpeed = speed;
    write(this.play, paused ? "Play" : "Pause");
    this.connection.steerReplay({ speed: paused ? 0 : speed });
  }
}
