// Passes a client's world to the page. An update goes only once the page has taken the last, so a slow or hidden page
// gets the newest tick and no backlog.
import { chunksAround } from "../map/grid";
import type { ChunkTiles, Message, Status, WorkerEvent } from "../net/messages";
import { ownersInSight } from "../net/snapshot";
import type { WasmClient } from "./wasm_client";

const mostWaitingReplies = 64;
const ticksBetweenSettings = 20;

export type Source = Pick<WasmClient, "entities" | "status" | "settings" | "record" | "chunk" | "view" | "replies">;

export class UpdateQueue {
  private pageIsReady = true;
  private hasNews = false;
  private replies: Message[] = [];
  private last?: Status;
  private sentGround = new Map<number, Uint8Array>();
  private settings = { text: "", readAt: 0 };

  constructor(
    private readonly client: Source,
    private readonly toPage: (event: WorkerEvent) => void,
    private readonly bytesPerSecond: () => number,
  ) {}

  /** Past the limit, the oldest that has a later one of its type is dropped: a briefing is sent only on a change. */
  keep(reply: Message): void {
    if (this.replies.push(reply) <= mostWaitingReplies) return;
    const outdated = this.replies.findIndex(({ type }, at) => this.replies.slice(at + 1).some((r) => r.type === type));
    this.replies.splice(Math.max(outdated, 0), 1);
  }

  /** The world may have changed. */
  offer(): void {
    this.hasNews = true;
    this.publish();
  }

  /** Takes the replies that the client made by itself, and offers them. */
  collect(): void {
    for (const reply of this.client.replies()) this.keep(reply);
    this.offer();
  }

  /** The page is about to forget the world that it had. */
  restart(): void {
    this.last = undefined;
    this.replies = [];
  }

  /** The next update is whole again, with the settings and all the ground. */
  resend(): void {
    this.last = undefined;
  }

  view(player: number): void {
    this.client.view(player);
    this.collect();
  }

  pageReady(): void {
    this.pageIsReady = true;
    this.publish();
  }

  private publish(): void {
    if (!this.pageIsReady || !this.hasNews) return;
    this.hasNews = false;
    const entities = this.client.entities();
    const status = this.client.status();
    const { last } = this;
    const replies = this.replies.splice(0);
    if (!status || (status.tick === last?.tick && status.epoch === last.epoch && status.player === last.player)) {
      for (const message of replies) this.toPage({ kind: "told", message });
      return;
    }
    const afresh = status.epoch !== last?.epoch;
    if (!last) this.sentGround.clear();
    const owners = status.space ? [] : ownersInSight(entities).add(status.player);
    const update = {
      status,
      entities,
      replies,
      chunks: status.space ? [] : this.newGround(status, afresh || status.groundRevision !== last?.groundRevision),
      settings: this.newSettings(status.tick, afresh),
      records: new Map([...owners].map((owner) => [owner, this.client.record(owner)])),
      bytesPerSecond: this.bytesPerSecond(),
    };
    this.last = status;
    this.pageIsReady = false;
    this.toPage({ kind: "update", update });
  }

  private newSettings(tick: number, afresh: boolean): unknown {
    if (!afresh && tick < this.settings.readAt + ticksBetweenSettings) return undefined;
    const before = this.settings.text;
    this.settings = { text: this.client.settings(), readAt: tick };
    return afresh || this.settings.text !== before ? JSON.parse(this.settings.text) : undefined;
  }

  private newGround(status: Status, changed: boolean): ChunkTiles[] {
    const chunks: ChunkTiles[] = [];
    const held = new Map<number, Uint8Array>();
    for (const [key, { x, y }] of chunksAround(status.known)) {
      const sent = this.sentGround.get(key);
      const tiles = sent && !changed ? sent : this.client.chunk(x, y);
      if (tiles !== sent && !sent?.every((tile, index) => tile === tiles[index])) chunks.push({ x, y, tiles });
      held.set(key, tiles);
    }
    this.sentGround = held;
    return chunks;
  }
}
