// Tick time by phase and bytes by cause, as rates over the last few seconds.
import type { Overview } from "./connection";
import { type Row, Table } from "./table";

const overviewsKept = 6;

function growth(from: Record<string, number>, to: Record<string, number>, divisor: number, digits: number) {
  const parts = Object.entries(to).map(
    ([name, now]) => [name, Math.max(now - (from[name] ?? 0), 0) / divisor] as const,
  );
  const total = parts.reduce((sum, [, part]) => sum + part, 0);
  const figure = (value: number) =>
    value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  const rows = parts.map(([name, part]): Row => {
    const share = total > 0 ? part / total : 0;
    return { cells: [name, figure(part), `${Math.round(100 * share)}%`], share };
  });
  return { rows, total: figure(total) };
}

export class Costs {
  /** Undefined until there have been two overviews. */
  ticksPerSecond?: number;
  private readonly phases = new Table("phases", "Tick time", ["Phase", "Milliseconds", "Share"]);
  private readonly bytes = new Table("bytes", "Bytes sent", ["Cause", "Bytes a second", "Share"]);
  private kept: Overview[] = [];

  show(now: Overview): void {
    this.kept = [...this.kept, now].slice(-overviewsKept);
    const [then] = this.kept;
    const [ticks, seconds] = [now.tick - then.tick, now.seconds - then.seconds];
    if (seconds <= 0) return;
    this.ticksPerSecond = ticks / seconds;
    const time = growth(then.phases, now.phases, Math.max(ticks, 1) / 1000, 2);
    this.phases.show(`A tick takes ${time.total} ms`, time.rows);
    const sent = growth(then.bytes, now.bytes, seconds, 0);
    this.bytes.show(`Players are sent ${sent.total} bytes a second, before framing`, sent.rows);
  }
}
