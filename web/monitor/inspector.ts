// From a player or a region to its entities, and from an entity to its state and its messages.
import { element, write } from "@myriad/web/ui";
import type { Cell, MonitorConnection } from "./connection";
import { nameOfCell } from "./regions";
import { Table } from "./table";

const longestValue = 1000;

interface Picks {
  player(player: string): void;
  entity(id: string): void;
  /** Something new is wanted from the server. */
  changed(): void;
}

const countOf = (shown: number, total: number) => (shown < total ? `the first ${shown} of ${total}` : `${total}`);

export class Inspector {
  private readonly players = new Table("players", "List of players", ["Player", "Name", "Entities", "Connection"]);
  private readonly entities = new Table("entities", "Entities", ["Id", "Kind", "Owner", "Doing"]);
  private readonly state = new Table("state", "State", ["Field", "Value"]);
  private readonly trace = new Table("trace", "Messages", ["Tick", "Message", "Way", "Fields"]);
  private readonly filter = element<HTMLInputElement>("filter");
  private readonly typed = element<HTMLInputElement>("entity");
  private listed?: { name: string; request: object };
  private subject = "";

  constructor(
    private readonly connection: MonitorConnection,
    private readonly picks: Picks,
  ) {
    this.filter.oninput = () => picks.changed();
    element("inspect").onsubmit = (event) => {
      event.preventDefault();
      this.inspect(this.typed.value);
    };
  }

  listRegion(region: Cell): void {
    this.listed = { name: `in region ${nameOfCell(region)}`, request: { region } };
    this.picks.changed();
  }

  async refresh(): Promise<void> {
    await this.showPlayers();
    if (this.listed) await this.showEntities(this.listed.name, this.listed.request);
    if (this.subject) await this.showSubject(this.subject).catch(({ message }: Error) => write("subject", message));
  }

  private listPlayer(player: string): void {
    this.listed = { name: `of player ${player}`, request: { player } };
    this.picks.player(player);
    this.picks.changed();
  }

  private inspect(id: string): void {
    this.subject = this.typed.value = id;
    this.picks.entity(id);
    this.picks.changed();
  }

  private async showPlayers(): Promise<void> {
    const { players, total } = await this.connection.ask("players", { filter: this.filter.value.trim() });
    this.players.show(
      `Players: ${countOf(players.length, total)}`,
      players.map(({ player, name, entities, online, addresses, muted, banned }) => {
        const where = addresses.join(", ") || (online ? "on another gateway" : "away");
        const standing = [where, muted && "muted", banned && "banned"];
        return {
          cells: [player, name || "(a guest)", entities, standing.filter(Boolean).join("; ")],
          choose: () => this.listPlayer(player),
        };
      }),
    );
  }

  private async showEntities(name: string, request: object): Promise<void> {
    const { entities, total } = await this.connection.ask("entities", request);
    this.entities.show(
      `Entities ${name}: ${countOf(entities.length, total)}`,
      entities.map(({ id, kind, owner, activity, idle }) => ({
        cells: [id, kind, owner, idle ? "idle" : activity],
        choose: () => this.inspect(id),
      })),
    );
  }

  private async showSubject(id: string): Promise<void> {
    const { entity, trace } = await this.connection.ask("inspect", { entity: id });
    const place = entity?.at ? `, at ${entity.at.map((part) => part / 1000).join(", ")}` : "";
    const holder = entity?.in ? `, inside ${entity.in}` : "";
    write(
      "subject",
      entity ? `${id}: ${entity.kind} of player ${entity.owner}${place}${holder}.` : `There is no ${id}.`,
    );
    this.state.show(
      "State",
      Object.entries(entity?.state ?? {}).map(([field, text]) => ({
        cells: [field, text.length > longestValue ? `${text.slice(0, longestValue)}…` : text],
      })),
    );
    const rows = trace.map(({ tick, from, to, recipients, far, message, fields }, nth) => {
      const others = recipients > 1 ? ` and ${recipients - 1} more` : "";
      const way =
        to !== id ? `to ${to}${others}` : from === id ? "to itself" : `from ${from === "0" ? "outside" : from}`;
      const key = `${tick} ${nth - trace.findIndex((line) => line.tick === tick)}`;
      return { key, cells: [String(tick), message, `${far ? "far" : "near"}, ${way}`, fields] };
    });
    this.trace.show(`Messages since it was chosen, newest first: ${trace.length}`, rows.reverse());
  }
}
