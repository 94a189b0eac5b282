// What the player's heroes carry, who shelters in their buildings, and what they have been offered.
import type { Position } from "@myriad/web/map";
import type { Message } from "@myriad/web/net";

// As in games/frontier/rules/briefing.h and item.h.
export interface Held {
  id: string;
  kind: string;
  in: string;
  worn: boolean;
  room: number;
  bulk: number;
}

interface InnerMap {
  origin: Position;
  width: number;
  height: number;
}

export interface TradeOffer {
  item: string;
  kind: string;
  /** The kind of item that is wanted for it, if any. */
  price: string;
  to: string;
}

const mostOffers = 8;

export class Inventory {
  /** False until the first briefing. */
  known = false;
  held: Held[] = [];
  /** The caves that the player has units in. */
  maps: InnerMap[] = [];
  tradeOffers: TradeOffer[] = [];

  hear(reply: Message): void {
    if (reply.type === "belongings") {
      this.known = true;
      this.held = reply.held as Held[];
      this.maps = reply.maps as InnerMap[];
      for (const { id } of this.held) this.dismiss(id);
    }
    if (reply.type !== "offered") return;
    this.dismiss(String(reply.item));
    this.tradeOffers = [...this.tradeOffers, reply as unknown as TradeOffer].slice(-mostOffers);
  }

  clear(): void {
    [this.known, this.held, this.maps, this.tradeOffers] = [false, [], [], []];
  }

  dismiss(item: string): void {
    this.tradeOffers = this.tradeOffers.filter((offer) => offer.item !== item);
  }

  inside(holder: bigint | string): Held[] {
    return this.held.filter((held) => held.in === String(holder));
  }

  /** At any depth, each bag before what is in it. */
  within(holder: bigint | string): Held[] {
    return this.inside(holder).flatMap((held) => [held, ...this.within(held.id)]);
  }

  bulkIn(holder: bigint | string): number {
    return this.inside(holder).reduce((sum, { bulk }) => sum + bulk, 0);
  }
}

/** What has happened to each item between two briefings. */
export function itemNews(before: readonly Held[], now: readonly Held[]): string[] {
  const changes = now.flatMap((item) => {
    const old = before.find(({ id }) => id === item.id);
    if (!old) return `${item.kind} gained`;
    if (old.in !== item.in) return `${item.kind} moved`;
    return old.worn === item.worn ? [] : `${item.kind} ${item.worn ? "equipped" : "unequipped"}`;
  });
  return [
    ...changes,
    ...before.filter((old) => now.every(({ id }) => id !== old.id)).map(({ kind }) => `${kind} gone`),
  ];
}
