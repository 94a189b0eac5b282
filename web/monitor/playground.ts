// Sends any of the game's commands as a player, or any of its messages to an entity.
import { element, fill, make, sentence, write } from "@myriad/web/ui";
import type { Catalogue, MonitorConnection } from "./connection";

type Sort = "command" | "message";

export class Playground {
  private readonly choice = element<HTMLSelectElement>("sort");
  private readonly recipient = element<HTMLInputElement>("recipient");
  private readonly fields = element<HTMLTextAreaElement>("fields");
  private readonly recipients = { command: "", message: "" };

  constructor(
    private readonly connection: MonitorConnection,
    private readonly catalogue: Catalogue,
  ) {
    const group = (label: string, sort: Sort) => {
      const names = Object.keys(catalogue[`${sort}s`]).sort();
      return make("optgroup", { label }, ...names.map((name) => make("option", { value: `${sort} ${name}` }, name)));
    };
    fill(this.choice, group("Commands", "command"), group("Messages", "message"));
    this.choice.onchange = () => this.startAfresh();
    this.recipient.oninput = () => this.suggest(this.chosen.sort, this.recipient.value);
    element("playground").onsubmit = (event) => {
      event.preventDefault();
      this.send().catch(({ message }: Error) => write("outcome", `Not sent: ${message}`));
    };
    this.startAfresh();
  }

  suggest(sort: Sort, recipient: string): void {
    this.recipients[sort] = recipient;
    if (sort === this.chosen.sort) this.recipient.value = recipient;
  }

  private get chosen(): { sort: Sort; name: string } {
    const sort = this.choice.value.startsWith("command") ? "command" : "message";
    return { sort, name: this.choice.value.slice(sort.length + 1) };
  }

  private startAfresh(): void {
    const { sort, name } = this.chosen;
    write("recipient-label", sort === "command" ? "As player" : "To entity");
    this.recipient.value = this.recipients[sort];
    const blank = Object.entries(this.catalogue[`${sort}s`][name] ?? {});
    const lines = blank.map(([field, value]) => `\n  ${JSON.stringify(field)}: ${JSON.stringify(value)}`);
    this.fields.value = `{${lines.join(",")}\n}`;
  }

  private async send(): Promise<void> {
    const { sort, name } = this.chosen;
    const request = {
      [sort]: name,
      [sort === "command" ? "player" : "to"]: this.recipient.value,
      fields: this.fields.value,
    };
    const { action, tick } = await this.connection.ask("send", request);
    write("outcome", `${sentence(action)}. It lands on tick ${tick}.`);
  }
}
