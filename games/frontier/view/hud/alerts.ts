// Things that happened somewhere, which the player may want to go and see.
import { distance, type Spot } from "@myriad/web/map";

const lastsMs = 12_000;
const mostShown = 5;
// One fight raises one alarm.
const quietMs = 15_000;
const quietTiles = 20;

interface Alert {
  text: string;
  spot?: Spot;
  urgent: boolean;
  at: number;
  /** How many times it has happened lately. */
  times: number;
}

export class Alerts {
  private recent: Alert[] = [];
  private alarms: { spot: Spot; at: number }[] = [];
  /** Where the last one that had a place was. */
  lastSpot?: Spot;

  raise(text: string, spot: Spot | undefined, urgent: boolean, now: number): void {
    const times = (this.current(now).find((alert) => alert.text === text)?.times ?? 0) + 1;
    const others = this.recent.filter((alert) => alert.text !== text);
    this.recent = [...others.slice(1 - mostShown), { text, spot, urgent, at: now, times }];
    // Good news does not take the key away from a fight.
    if (spot && (urgent || !this.current(now).some((alert) => alert.urgent))) this.lastSpot = spot;
  }

  /** Whether an attack there is news. */
  isNewFight({ x, y }: Spot, now: number): boolean {
    this.alarms = this.alarms.filter(({ at }) => now < at + quietMs);
    if (this.alarms.some(({ spot }) => distance(spot, { x, y }) < quietTiles)) return false;
    this.alarms.push({ spot: { x, y }, at: now });
    return true;
  }

  current(now: number): Alert[] {
    return this.recent.filter(({ at }) => now < at + lastsMs);
  }

  clear(): void {
    this.recent = [];
    this.lastSpot = undefined;
  }
}
