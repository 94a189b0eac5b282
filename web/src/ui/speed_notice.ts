// Shows and says that the server has slowed or paused the world, for as long as that lasts.
import type { Ear } from "../ear/ear";
import type { Message } from "../messages";
import { write } from "./dom";
import { sentences } from "./words";

const paused = "The server has paused the world";

export class SpeedNotice {
  private percent = 100;
  private awaitsCause = false;

  constructor(
    private readonly line: Element,
    private readonly ear: Pick<Ear, "report">,
  ) {}

  /** A new connection is told the speed afresh. */
  clear(): void {
    this.percent = 100;
    this.awaitsCause = false;
    write(this.line, "");
  }

  /** False for a reply that is about something else. */
  hear(reply: Message): boolean {
    if (reply.type === "dilation") this.setSpeed(Number(reply.percent));
    else if (reply.type === "announcement" && this.awaitsCause) this.showPause(String(reply.text));
    else return false;
    return true;
  }

  private setSpeed(percent: number): void {
    const before = this.percent;
    this.percent = percent;
    this.awaitsCause = false;
    if (percent === 0) {
      this.showPause();
      return;
    }
    const slowed = percent < 100 ? `The server is busy: time runs at ${percent}%` : "";
    write(this.line, slowed);
    if (before === 0) this.say(sentences("The world is running again", slowed));
    else if (before === 100 && slowed) this.ear.report({ topic: "slowed", rank: "detail", text: sentences(slowed) });
  }

  private showPause(cause?: string): void {
    this.awaitsCause = cause === undefined;
    // The server's own words may already say that it has paused.
    const text = cause?.includes("paused") ? sentences(cause) : sentences(paused, cause);
    write(this.line, text);
    this.say(text);
  }

  private say(text: string): void {
    this.ear.report({ topic: "pause", rank: "urgent", text, quietMs: 0 });
  }
}
