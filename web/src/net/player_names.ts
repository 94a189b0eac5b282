// Players' names, asked of the server as they are needed.
import type { Message } from "./messages";

const mostAtOnce = 256;

export class PlayerNames {
  private readonly known = new Map<number, string>();
  private readonly wanted = new Set<number>();
  /** In a match or a replay an owner is a seat, and these are the seats' names. */
  seats?: readonly string[];

  constructor(private readonly send: (request: Message) => void) {}

  of(owner: number): string {
    if (this.seats) return this.seats[owner - 1] || `Player ${owner}`;
    if (!this.known.has(owner)) {
      this.known.set(owner, `Player ${owner}`);
      if (this.wanted.add(owner).size === 1) setTimeout(() => this.ask());
    }
    return this.known.get(owner) ?? "";
  }

  /** @internal */
  hear(reply: Message): void {
    if (reply.type !== "names") return;
    for (const { player, name } of reply.players as { player: string; name: string }[]) {
      if (name) this.known.set(Number(player), name);
    }
  }

  private ask(): void {
    const players = [...this.wanted].map(String);
    this.wanted.clear();
    while (players.length > 0) this.send({ type: "names", players: players.splice(0, mostAtOnce) });
  }
}
