// One connection, from its login to its close. The replica steps as frames arrive, whatever the page is doing; the
// page is sent an update only once it has taken the last, so a slow or hidden page gets the newest tick and no backlog.
import { chunksAround } from "./grid";
import type { ChunkTiles, Credentials, LinkEvent, Message, Status } from "./messages";
import { Traffic } from "./traffic";
import type { WasmClient } from "./wasm_client";

const mostWaitingReplies = 64;
const toldAtOnce = ["announcement", "dilation"];

export type Client = Pick<WasmClient, keyof WasmClient>;

export interface Wires {
  toServer(frame: Uint8Array<ArrayBuffer>): void;
  toPage(event: LinkEvent): void;
  now(): number;
}

/** The login met a limit, and is worth trying again on a later connection. */
export class TurnedAway extends Error {}

export class Session {
  private readonly traffic: Traffic;
  private login = 0;
  private registration = 0;
  private joined = false;
  private pageIsReady = true;
  private hasNews = false;
  private replies: Message[] = [];
  private sentGround = new Map<number, Uint8Array>();
  private groundRevision = -1;

  constructor(
    private readonly client: Client,
    private readonly wires: Wires,
    private credentials: Credentials,
    private readonly clientNumber: number,
  ) {
    this.traffic = new Traffic(wires.now());
    this.logIn();
    this.flush();
  }

  /** Throws when the connection is of no further use. */
  receive(frame: Uint8Array): void {
    this.traffic.count(frame.length, this.wires.now());
    this.client.receive(frame);
    const replies = this.client.replies();
    for (const reply of replies) {
      if (reply.reply_to === this.login) this.answerLogin(reply);
      else if (reply.type === "dismissed") this.wires.toPage({ kind: "shut_out", reason: String(reply.reason) });
      else if (reply.reply_to === this.registration || toldAtOnce.includes(reply.type)) {
        this.wires.toPage({ kind: "told", message: reply });
      } else if (reply.type !== "accepted") this.keep(reply);
    }
    this.flush();
    // A frame without a reply is a tick. Replies wait for one, so that the page is updated once a tick.
    if (replies.length === 0 && this.joined) this.hasNews = true;
    this.publish();
  }

  command(command: Message): void {
    try {
      const request = this.client.request(command);
      if (command.type === "register") this.registration = request;
    } catch (error) {
      this.keep({ type: "refused", reason: (error as Error).message });
    }
    this.flush();
  }

  pageReady(): void {
    this.pageIsReady = true;
    this.publish();
  }

  private logIn(): void {
    this.login = this.client.request({ type: "login", ...this.credentials, client: this.clientNumber });
  }

  private answerLogin(reply: Message): void {
    if (reply.type === "welcome") {
      this.joined = true;
      const resumed = Boolean(this.credentials.token);
      this.wires.toPage({ kind: "joined", token: String(reply.token), name: String(reply.name), resumed });
    } else if (reply.stale) {
      this.wires.toPage({ kind: "stale", reason: String(reply.reason) });
    } else if (reply.retry && !this.credentials.name) {
      throw new TurnedAway(String(reply.reason));
    } else if (reply.expired) {
      this.credentials = {};
      this.logIn();
    } else {
      this.wires.toPage({ kind: "shut_out", reason: String(reply.reason) });
    }
  }

  private keep(reply: Message): void {
    if (this.replies.push(reply) > mostWaitingReplies) this.replies.shift();
  }

  private flush(): void {
    for (const frame of this.client.framesToSend()) this.wires.toServer(frame);
  }

  private publish(): void {
    if (!this.pageIsReady || !this.hasNews) return;
    this.pageIsReady = this.hasNews = false;
    const entities = this.client.entities();
    const status = this.client.status();
    const bytesPerSecond = this.traffic.bytesPerSecond(this.wires.now());
    const update = { status, entities, chunks: this.newGround(status), replies: this.replies, bytesPerSecond };
    this.replies = [];
    this.wires.toPage({ kind: "update", update });
  }

  private newGround(status: Status): ChunkTiles[] {
    const chunks: ChunkTiles[] = [];
    const held = new Map<number, Uint8Array>();
    for (const [key, { x, y }] of chunksAround(status.known)) {
      const sent = this.sentGround.get(key);
      const tiles = sent && status.groundRevision === this.groundRevision ? sent : this.client.chunk(x, y);
      if (tiles !== sent && !sent?.every((tile, index) => tile === tiles[index])) chunks.push({ x, y, tiles });
      held.set(key, tiles);
    }
    this.sentGround = held;
    this.groundRevision = status.groundRevision;
    return chunks;
  }
}
