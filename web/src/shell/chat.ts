// What players say to one another, and whom this player has blocked.
import type { Message } from "../net/messages";
import { box, button, choice, make, type Option } from "../ui/dom";

const mostLines = 100;
// The server takes 500 bytes, and one of these is at most three.
const longestLine = 166;

export class Chat {
  /** By account id. */
  blocked = new Map<string, string>();
  /** This player's account id. */
  self = "";
  private readonly log = make("ol");
  private readonly input = make("input", { ariaLabel: "Message", maxLength: longestLine, autocomplete: "off" });
  private readonly audience = box("audience");
  private to = "everyone";
  readonly panel = box(
    "chat",
    make("div", { role: "log", ariaLabel: "Chat" }, this.log),
    box("row", this.audience, this.input),
  );

  constructor(private readonly send: (request: Message) => void) {
    this.input.placeholder = "Say something";
    this.input.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "Escape") return;
      if (event.key === "Enter") this.say(this.input.value.trim());
      event.stopPropagation();
      if (!this.panel.closest("dialog")) this.close();
    };
    this.panel.addEventListener("focusout", ({ relatedTarget }) => {
      if (!this.panel.contains(relatedTarget as Node | null)) this.panel.classList.remove("open");
    });
    this.address();
  }

  /** With a player, for a whisper. */
  open(whisper?: Option): void {
    if (whisper) this.address(whisper);
    this.panel.classList.add("open");
    this.input.focus();
    this.log.scrollTop = this.log.scrollHeight;
  }

  block(player: string, blocked: boolean): void {
    this.send({ type: "block", player, blocked });
  }

  /** @internal */
  hear(message: Message): void {
    if (message.type === "chat") this.addLine(message);
    if (message.type === "blocks") this.setBlocked(message);
  }

  private setBlocked(reply: Message): void {
    const players = reply.players as { player: string; name: string }[];
    this.blocked = new Map(players.map(({ player, name }) => [player, name]));
    for (const line of this.log.querySelectorAll("li")) if (this.blocked.has(line.dataset.from ?? "")) line.remove();
  }

  private addLine(said: Message): void {
    const [from, name] = [String(said.from), String(said.name)];
    const aside = said.to === "allies" ? " (to allies)" : said.to === "player" ? " (whisper)" : "";
    const line = make("li", {}, make("b", {}, `${name}${aside}: `), String(said.text));
    line.dataset.from = from;
    if (from !== this.self) {
      line.append(
        button("Reply", () => this.open([from, name])),
        button("Block", () => this.block(from, true)),
      );
    }
    this.log.append(line);
    if (this.log.childElementCount > mostLines) this.log.firstElementChild?.remove();
    this.log.scrollTop = this.log.scrollHeight;
  }

  private close(): void {
    this.panel.classList.remove("open");
    this.input.blur();
  }

  private address(whisper?: Option): void {
    const options: Option[] = [["everyone", "Everyone"], ["allies", "Allies"], ...(whisper ? [whisper] : [])];
    this.to = String(whisper?.[0] ?? "everyone");
    const select = choice("Say to", options, this.to, (to) => {
      this.to = to;
      this.open();
    });
    this.audience.replaceChildren(select);
  }

  private say(text: string): void {
    this.input.value = "";
    if (!text) return;
    const whisper = /^\d+$/.test(this.to);
    this.send({ type: "say", text, ...(whisper ? { to: "player", player: this.to } : { to: this.to }) });
  }
}
