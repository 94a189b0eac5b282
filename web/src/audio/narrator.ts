// Decides what is said and when. A screen reader never tells a page that it has finished, so this reckons the time
// that words take, and offers no more than fit.

const ranks = ["detail", "news", "urgent"] as const;
export type Rank = (typeof ranks)[number];

export interface Report {
  /** A report replaces one on the same topic that is still waiting. */
  topic: string;
  rank: Rank;
  /** A function is called when its turn comes, so that it can sum up until then. An empty text is skipped. */
  text: string | (() => string);
  /** The topic is not raised again for this long. */
  quietMs?: number;
}

export interface SpeechSettings {
  wordsPerMinute: number;
  /** Reports below this rank are dropped. */
  leastRank: Rank;
}

export type Speak = (text: string, interrupting: boolean) => void;

const mostWaiting = 16;
const mostRemembered = 20;
const usualQuietMs = 4000;
const breathMs = 500;
/** After this long unsaid, a report is no longer news. */
const staleMs: Record<Rank, number> = { detail: 5000, news: 15_000, urgent: 15_000 };

export class Narrator {
  /** What was said, the latest last. */
  readonly history: string[] = [];
  private readonly waiting = new Map<string, Report & { at: number }>();
  private readonly quietUntil = new Map<string, number>();
  private busyUntil = 0;
  private answering = false;

  constructor(
    private readonly speak: Speak,
    private readonly settings: () => SpeechSettings,
  ) {}

  /** For what the player asked: it is said at once, over anything else. */
  answer(text: string, now: number): void {
    this.utter(text, true, now);
    this.answering = true;
  }

  report(report: Report, now: number): void {
    if (ranks.indexOf(report.rank) < ranks.indexOf(this.settings().leastRank)) return;
    // A topic keeps its place in the queue, so that one which is raised at every tick cannot starve.
    this.waiting.set(report.topic, { ...report, at: now });
    if (this.waiting.size > mostWaiting) this.waiting.delete(this.inOrder()[mostWaiting].topic);
  }

  advance(now: number): void {
    for (const [topic, until] of this.quietUntil) if (until <= now) this.quietUntil.delete(topic);
    for (const report of this.inOrder()) {
      const { topic, rank, text, at, quietMs = usualQuietMs } = report;
      if (now > at + staleMs[rank]) this.waiting.delete(topic);
      if (!this.waiting.has(topic) || this.quietUntil.has(topic)) continue;
      // A player who keeps asking must still learn of danger, so it is queued behind the answer.
      if (now < this.busyUntil && !(rank === "urgent" && this.answering)) return;
      this.waiting.delete(topic);
      const words = typeof text === "string" ? text : text();
      if (!words) continue;
      this.utter(words, false, now);
      this.answering = false;
      this.quietUntil.set(topic, now + quietMs);
    }
  }

  clear(): void {
    this.waiting.clear();
    this.quietUntil.clear();
  }

  private inOrder() {
    return [...this.waiting.values()].sort((a, b) => ranks.indexOf(b.rank) - ranks.indexOf(a.rank));
  }

  private utter(text: string, interrupting: boolean, now: number): void {
    const ms = (text.split(/\s+/).length * 60_000) / this.settings().wordsPerMinute;
    this.busyUntil = (interrupting ? now : Math.max(now, this.busyUntil)) + ms + breathMs;
    if (this.history.at(-1) !== text) this.history.push(text);
    if (this.history.length > mostRemembered) this.history.shift();
    this.speak(text, interrupting);
  }
}
