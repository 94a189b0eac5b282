// The two ARIA live regions that a screen reader speaks from: #answers interrupts, and #reports waits its turn.
import { make } from "../ui/dom";

const lingerMs = 7000;
// A screen reader misses what is written to a region that it has not yet noticed.
const settleMs = 150;
const unseen = "position:fixed;top:0;left:0;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)";
const captioned =
  "position:fixed;bottom:30%;left:50%;translate:-50%;max-width:60%;background:#000;color:#fff;font-size:1.2rem;" +
  "text-align:center;pointer-events:none";

export class LiveRegions {
  private readonly answers = make("div", { id: "answers", ariaLive: "assertive" });
  private readonly reports = make("div", { id: "reports", ariaLive: "polite" });
  private readonly both = make("section", { ariaLabel: "Speech" }, this.answers, this.reports);
  private movedAt = 0;

  constructor() {
    document.body.append(this.both);
    new MutationObserver(() => this.follow()).observe(document.body, { subtree: true, attributeFilter: ["open"] });
  }

  showCaptions(shown: boolean): void {
    this.both.style.cssText = shown ? captioned : unseen;
  }

  /** Each is a new node, so that the same words twice are spoken twice. */
  write(text: string, interrupting: boolean): void {
    this.follow();
    const line = make("p", {}, text);
    const add = () => (interrupting ? this.answers : this.reports).replaceChildren(line);
    const waitMs = this.movedAt + settleMs - performance.now();
    if (waitMs > 0) setTimeout(add, waitMs);
    else add();
    setTimeout(() => line.remove(), lingerMs);
  }

  /** Everything outside a modal dialog is inert, and so silent. */
  private follow(): void {
    const home = document.activeElement?.closest("dialog[open]") ?? document.querySelector("dialog[open]");
    if (this.both.parentElement === (home ?? document.body)) return;
    for (const region of [this.answers, this.reports]) region.replaceChildren();
    (home ?? document.body).append(this.both);
    this.movedAt = performance.now();
  }
}
