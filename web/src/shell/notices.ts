// The lines of text over the game, and their speech: the world's speed, announcements, and answers to the player.
import type { Ear } from "../audio/ear";
import type { Message } from "../net/messages";
import type { Dialog } from "../ui/dialog";
import { make, write } from "../ui/dom";
import { sentence, sentences } from "../ui/text";

const [noticeMs, announcementMs] = [5000, 30_000];

/** It is hidden while it is empty. */
export class NoticeLine {
  readonly element: HTMLElement;
  private timer?: number;

  constructor(parent: HTMLElement, id: string) {
    this.element = parent.appendChild(make("p", { id, className: "panel" }));
  }

  /** Without `ms`, it stays until the next. */
  show(text: string, ms?: number): void {
    clearTimeout(this.timer);
    write(this.element, text);
    if (ms) this.timer = window.setTimeout(() => this.show(""), ms);
  }
}

export class Notices {
  private readonly speed: NoticeLine;
  private readonly announcement: NoticeLine;
  private readonly notice: NoticeLine;
  private percent = 100;
  /** The server follows word of a pause with an announcement of its cause. */
  private awaitsCause = false;

  constructor(
    parent: HTMLElement,
    private readonly dialog: Dialog,
    private readonly ear: Pick<Ear, "answer" | "report">,
  ) {
    this.speed = new NoticeLine(parent, "speed");
    this.announcement = new NoticeLine(parent, "announcement");
    this.notice = new NoticeLine(parent, "notice");
  }

  /** For a moment, and without speaking it. */
  show(text: string, ms = noticeMs): void {
    this.notice.show(text, ms);
  }

  /** Shows it for a moment, and speaks it at once. For the outcome of what the player did. */
  answer(text: string): void {
    this.show(sentence(text));
    this.ear.answer(sentences(text));
  }

  /** As `answer`, but inside the dialog if that is open, since it covers the notices. */
  refuse(reason: string): void {
    if (this.dialog.showing) this.dialog.say(reason);
    else this.answer(reason);
  }

  /** Shows it for half a minute, and speaks it ahead of other news. */
  announce(text: string): void {
    this.announcement.show(text, announcementMs);
    this.ear.report({ topic: "announcement", rank: "urgent", text, quietMs: 0 });
  }

  /** @internal */
  hear(message: Message): void {
    if (message.type === "refused") this.refuse(String(message.reason));
    if (message.type === "resynced") this.answer("Your game had drifted from the others', and has been put right");
    if (message.type === "dilation") this.showSpeed(Number(message.percent));
    if (message.type !== "announcement") return;
    if (this.awaitsCause) this.showCause(String(message.text));
    else this.announce(String(message.text));
  }

  /** @internal */
  clearAnnouncement(): void {
    this.announcement.show("");
  }

  /** @internal A new connection is told the speed afresh. */
  forgetSpeed(): void {
    this.showSpeed(100);
  }

  private showSpeed(percent: number): void {
    const wasFullSpeed = this.percent === 100;
    this.percent = percent;
    this.awaitsCause = percent === 0;
    if (percent === 0) {
      // It may still say that the world is running again.
      this.clearAnnouncement();
      this.speed.show("The world is paused.");
      return;
    }
    const text = percent < 100 ? `The server is busy: time runs at ${percent}%.` : "";
    this.speed.show(text);
    if (text && wasFullSpeed) this.ear.report({ topic: "slowed", rank: "news", text });
  }

  private showCause(text: string): void {
    this.awaitsCause = false;
    this.speed.show(text);
    this.ear.report({ topic: "pause", rank: "urgent", text, quietMs: 0 });
  }
}
