// How the player likes to listen. The browser remembers it, for every game on this server.
import type { Option } from "../ui/dom";
import { localStore } from "../util/storage";

const percents = [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100].map((percent) => [percent, `${percent}%`] as const);
const paces = [120, 180, 240, 320, 400, 500].map((words) => [words, `${words} words a minute`] as const);
const onOrOff = [
  ["off", "Off"],
  ["on", "On"],
] as const;

/** Each has a label, a default and every value that it may take. */
export const earChoices = {
  volume: ["Volume", 70, percents],
  effects: ["Effects volume", 60, percents],
  radar: ["Radar volume", 100, percents],
  indicator: ["Indicator volume", 60, percents],
  sweeping: ["Radar sweeps by itself", "off", onOrOff],
  voice: [
    "Spoken by",
    "reader",
    [
      ["reader", "A screen reader"],
      ["browser", "The browser's voice"],
    ],
  ],
  leastRank: [
    "Say unasked",
    "detail",
    [
      ["detail", "Everything"],
      ["news", "News and danger"],
      ["urgent", "Only danger"],
    ],
  ],
  wordsPerMinute: ["Pace of speech", 240, paces],
  captions: ["Captions", "off", onOrOff],
  picture: ["Picture", "on", onOrOff],
} as const satisfies Record<string, readonly [string, string | number, readonly Option[]]>;

export type EarSetting = keyof typeof earChoices;
type Values = { [Name in EarSetting]: (typeof earChoices)[Name][2][number][0] };
export const earSettingNames = Object.keys(earChoices) as EarSetting[];

export class EarSettings {
  readonly values = Object.fromEntries(earSettingNames.map((name) => [name, earChoices[name][1]])) as Values;
  private readonly watchers: (() => void)[] = [];

  constructor(private readonly store: Pick<typeof localStore, "parsed" | "set"> = localStore) {
    const kept = (store.parsed("ear") ?? {}) as Record<string, unknown>;
    for (const name of earSettingNames) this.assign(name, kept[name]);
  }

  /** A value that is not one of its choices is ignored. */
  set(name: EarSetting, value: string | number): void {
    this.assign(name, value);
    this.store.set("ear", JSON.stringify(this.values));
    for (const watcher of this.watchers) watcher();
  }

  /** Calls it now, and after each change. */
  watch(watcher: () => void): void {
    this.watchers.push(watcher);
    watcher();
  }

  private assign(name: EarSetting, value: unknown): void {
    const options: readonly Option[] = earChoices[name][2];
    const chosen = options.find(([option]) => String(option) === value || option === value);
    if (chosen) Object.assign(this.values, { [name]: chosen[0] });
  }
}
