// Shows and says that the server has slowed or paused the world, for as long as that lasts.
import type { Ear } from "../audio/ear";
import { write } from "../ui/dom";
import { sentences } from "../ui/text";

function wordsFor(percent: number): string {
  if (percent === 0) return "The server has paused the world";
  return percent < 100 ? `The server is busy: time runs at ${percent}%` : "";
}

export class SpeedNotice {
  private percent = 100;

  constructor(
    private readonly line: Element,
    private readonly ear: Pick<Ear, "report">,
  ) {}

  /** A new connection is told the speed afresh. */
  clear(): void {
    this.percent = 100;
    write(this.line, "");
  }

  /** Takes the `percent` of a `dilation` message. */
  set(percent: number): void {
    const [before, words] = [this.percent, wordsFor(percent)];
    this.percent = percent;
    write(this.line, words);
    // The server announces the cause of a pause, and its end.
    if (percent === 0) this.ear.report({ topic: "pause", rank: "urgent", text: sentences(words), quietMs: 0 });
    else if (before === 100 && words) this.ear.report({ topic: "slowed", rank: "news", text: sentences(words) });
  }
}
