// Offers this connection's help to the server, and passes its jobs to a worker of their own. All the time spent on
// jobs and on the replica counts against the player's cap. Over it, the offer is withdrawn until the debt is repaid.
import type { Helping, Message, WorkerEvent } from "../net/messages";

/** The cap holds over any stretch, give or take this much of it. */
const burstMs = 10_000;
/** The page numbers its own questions from 1. */
const question = -1;

export interface JobResult {
  /** For the server. */
  frame: Uint8Array<ArrayBuffer>;
  ms: number;
}

export interface JobRunner {
  run(work: Uint8Array<ArrayBuffer>): Promise<JobResult>;
  stop(): void;
}

export interface ServerLink {
  ask(request: Message, question: number): void;
  nextJob(): Uint8Array<ArrayBuffer> | undefined;
  send(frame: Uint8Array<ArrayBuffer>): void;
}

export interface JobHost {
  startRunner(): JobRunner;
  report(helping: Helping): void;
  now(): number;
}

export class JobClient {
  private helping: Helping = { stage: "off", reason: "", jobsDone: 0 };
  private percent = 0;
  private creditMs = 0;
  private countedAt = 0;
  private link?: ServerLink;
  private runner?: JobRunner;
  private busy = false;

  constructor(private readonly host: JobHost) {}

  /** In percent of one core. Zero opts out. */
  setCap(percent: number): void {
    const wasOn = this.percent > 0;
    this.spend(0);
    this.percent = percent;
    if (percent === 0) {
      if (wasOn) this.withdraw("off");
    } else if (!wasOn) {
      this.creditMs = this.mostCreditMs;
      this.offer();
    }
  }

  /** Call on each welcome, and with none when the connection ends. */
  use(link?: ServerLink): void {
    this.link = link;
    this.stopRunner();
    if (this.helping.stage !== "resting") this.offer();
  }

  /** True if it was about jobs, and so not for the page. */
  hear(event: WorkerEvent): boolean {
    if (event.kind !== "told" && event.kind !== "answer") return false;
    const { message } = event;
    if (message.type === "registered" && this.helping.stage === "refused") this.offer();
    if (message.type !== "helping" && (event.kind !== "answer" || event.question !== question)) return false;
    if (!this.isOffering || message.role === "none") return true;
    if (message.type === "refused") this.show("refused", String(message.reason));
    else this.show(message.role as Helping["stage"]);
    return true;
  }

  /** Call after each frame from the server, with how long it took. */
  afterFrame(ms: number): void {
    this.spend(this.isOffering ? ms : 0);
    if (this.helping.stage === "resting" && this.creditMs >= this.mostCreditMs) this.offer();
    if (this.isOffering && this.creditMs < 0) this.withdraw("resting");
    if (!this.busy && this.isOffering) this.runNext();
  }

  private get isOffering(): boolean {
    return ["asking", "on_trial", "voter"].includes(this.helping.stage);
  }

  private get mostCreditMs(): number {
    return (burstMs * this.percent) / 100;
  }

  private spend(ms: number): void {
    const now = this.host.now();
    this.creditMs = Math.min(this.creditMs + ((now - this.countedAt) * this.percent) / 100, this.mostCreditMs) - ms;
    this.countedAt = now;
  }

  private async runNext(): Promise<void> {
    const began = this.host.now();
    const work = this.link?.nextJob();
    if (!work) return;
    this.spend(this.host.now() - began);
    this.runner ??= this.host.startRunner();
    const { runner } = this;
    this.busy = true;
    const done = await runner.run(work).catch((error: Error) => error);
    if (runner !== this.runner) return;
    this.busy = false;
    if (done instanceof Error) return this.withdraw("refused", `a job failed: ${done.message}`);
    this.link?.send(done.frame);
    ++this.helping.jobsDone;
    this.show(this.helping.stage);
    this.afterFrame(done.ms);
  }

  private offer(): void {
    if (this.percent === 0) return;
    this.show("asking");
    this.link?.ask({ type: "help", on: true }, question);
  }

  private withdraw(stage: Helping["stage"], reason = ""): void {
    this.show(stage, reason);
    this.stopRunner();
    this.link?.ask({ type: "help", on: false }, question);
  }

  private stopRunner(): void {
    this.runner?.stop();
    this.runner = undefined;
    this.busy = false;
  }

  private show(stage: Helping["stage"], reason = ""): void {
    this.helping = { ...this.helping, stage, reason };
    this.host.report({ ...this.helping });
  }
}
