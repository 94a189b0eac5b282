// The controls of someone who only watches: whose view to show and, for a replay, its speed and position.
import type { Connection } from "../net/connection";
import type { ReplayInfo } from "../net/lobby_messages";
import type { Status } from "../net/messages";
import { button, choice, faint, fill, make, type Option, write } from "../ui/dom";
import { clock } from "../ui/text";

const speeds = [50, 100, 200, 400, 800, 1600, 3200];
const skipSeconds = 30;

export class WatchBar {
  private readonly position = make("input", { type: "range", ariaLabel: "Position" });
  private readonly time = make("span", { className: "time" });
  private readonly play = button("Pause", () => this.togglePause());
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

  show(players: readonly Option[], replay?: ReplayInfo): void {
    this.replay = replay;
    this.bar.hidden = false;
    const views: Option[] = [[0, "Everyone's view"], ...players];
    const view = choice("View", views, 0, (player) => this.connection.view(Number(player)));
    if (!replay) {
      fill(this.bar, faint("Watching"), view);
      return;
    }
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
    this.replay = undefined;
    this.bar.hidden = true;
  }

  togglePause(): void {
    this.steer(!this.paused, this.chosenSpeed);
  }

  update(status: Status): void {
    this.status = status;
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
