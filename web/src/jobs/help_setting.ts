// How much of a core the player gives to the server's jobs. It is none until they choose, and the browser remembers.
import type { Helping } from "../net/messages";
import { localStore } from "../util/storage";

export const capsInPercent: readonly number[] = [0, 5, 10, 25, 50];

export class HelpSetting {
  percent = 0;
  helping: Helping = { stage: "off", reason: "", jobsDone: 0 };
  onchange = (): void => {};

  constructor(private readonly apply: (percent: number) => void) {
    this.assign(Number(localStore.get("help")));
  }

  set(percent: number): void {
    this.assign(percent);
    localStore.set("help", String(this.percent));
  }

  hear(helping: Helping): void {
    this.helping = helping;
    this.onchange();
  }

  private assign(percent: number): void {
    this.percent = capsInPercent.includes(percent) ? percent : 0;
    this.apply(this.percent);
  }
}
