// One connection, from its login to its close. The replica steps as frames arrive, whatever the page is doing.
import type { Credentials, Destination, Message, Welcome, WorkerEvent } from "../net/messages";
import { TrafficMeter } from "./traffic_meter";
import { type Source, UpdateQueue } from "./update_queue";
import type { WasmClient } from "./wasm_client";

/** The engine's own word. The game's replies wait for a tick. */
const toldAtOnce = [
  "announcement",
  "dilation",
  "lobby",
  "room",
  "score",
  "left",
  "resynced",
  "chat",
  "blocks",
  "names",
  "helping",
];
const unremarkable = ["accepted", "done"];

export type Client = Source & Pick<WasmClient, "receive" | "request" | "framesToSend">;

export interface SessionIo {
  toServer(frame: Uint8Array<ArrayBuffer>): void;
  toPage(event: WorkerEvent): void;
  now(): number;
}

/** The login met a limit, and is worth trying again on a later connection. */
export class RetryableRefusal extends Error {}

export class Session {
  readonly updates: UpdateQueue;
  private readonly traffic: TrafficMeter;
  /** The page's number for each request whose answer it awaits. */
  private readonly questions = new Map<unknown, number>();
  private readonly login: number;
  private joined = false;
  private room = "";

  constructor(
    private readonly client: Client,
    private readonly io: SessionIo,
    private readonly credentials: Credentials,
    destination: Destination,
    clientNumber: number,
    streamed: boolean,
  ) {
    this.traffic = new TrafficMeter(io.now());
    this.updates = new UpdateQueue(client, io.toPage, () => this.traffic.bytesPerSecond(io.now()));
    this.login = client.request({ type: "login", ...credentials, ...destination, client: clientNumber, streamed });
    this.flush();
  }

  /** Throws when the connection is of no further use. */
  receive(frame: Uint8Array): void {
    this.traffic.count(frame.length, this.io.now());
    this.client.receive(frame);
    const replies = this.client.replies();
    const kept = replies.filter((reply) => !this.passOn(reply));
    for (const reply of kept) this.updates.keep(reply);
    this.flush();
    // A frame without a reply is a tick. In a match, a tick may bring the game's replies with it.
    if (this.joined && (replies.length === 0 || kept.length > 0)) this.updates.offer();
  }

  command(command: Message, question?: number): void {
    try {
      const request = this.client.request(command);
      if (question !== undefined) this.questions.set(request, question);
    } catch (error) {
      const message = { type: "refused", reason: (error as Error).message };
      this.io.toPage(question === undefined ? { kind: "told", message } : { kind: "answer", question, message });
    }
    this.flush();
  }

  /** Asks for something small, since a lobby or a paused match sends nothing by itself. */
  ping(): void {
    if (this.joined) this.command({ type: "names", players: [] });
  }

  /** False for a reply that waits for the next update. */
  private passOn(reply: Message): boolean {
    const { toPage } = this.io;
    const question = this.questions.get(reply.reply_to);
    this.questions.delete(reply.reply_to);
    if (reply.type === "left" || (reply.type === "room" && reply.code !== this.room)) {
      this.room = reply.type === "room" ? String(reply.code) : "";
      this.updates.restart();
    }
    if (reply.type === "welcome") {
      this.joined = true;
      // From the lobby, the world's first tick comes before its welcome, and the page has dropped it.
      this.updates.resend();
      toPage({ kind: "joined", welcome: reply as unknown as Welcome });
    } else if (reply.reply_to === this.login) this.hearLoginRefused(reply);
    else if (reply.type === "dismissed") toPage({ kind: "shut_out", reason: String(reply.reason) });
    else if (toldAtOnce.includes(reply.type)) toPage({ kind: "told", message: reply });
    else if (question === undefined && !unremarkable.includes(reply.type)) return false;
    if (question !== undefined) toPage({ kind: "answer", question, message: reply });
    return true;
  }

  private hearLoginRefused(reply: Message): void {
    if (reply.stale) {
      this.io.toPage({ kind: "stale", reason: String(reply.reason) });
    } else if (reply.retry && !this.credentials.name) {
      throw new RetryableRefusal(String(reply.reason));
    } else {
      const expiredToken = reply.expired ? this.credentials.token : undefined;
      this.io.toPage({ kind: "shut_out", reason: String(reply.reason), expiredToken });
    }
  }

  private flush(): void {
    for (const frame of this.client.framesToSend()) this.io.toServer(frame);
  }
}
