// The page's side of the link. It joins as a guest at once; a reload resumes the player, and another window does not.
import { HelpSetting } from "./jobs/help_setting";
import type {
  Credentials,
  Destination,
  LinkEvent,
  Message,
  PageEvent,
  ReplayControl,
  Update,
  Welcome,
} from "./messages";
import { forThisWindow } from "./storage";
import LinkWorker from "./worker?worker&inline";

/** Each is relative to the page. */
export interface Addresses {
  /** The game's rules and the client, compiled. */
  wasm?: string;
  /** The server's WebSocket. */
  server?: string;
}

export const moduleAddress = (wasm = "myriad-client.wasm"): string => new URL(wasm, location.href).href;

export interface Listener {
  joined(welcome: Welcome): void;
  /** The link is down until the next `logIn`. */
  shutOut(reason: string): void;
  /** A reply that came apart from a tick. */
  told(message: Message): void;
  update(update: Update): void;
  /** For the player to read, until the next `joined`. */
  trouble(text: string): void;
}

/** The page's address says where the player is, so that it can be reloaded or passed on. */
function destinationInAddress(): Destination {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const field = (name: string) => wanted.get(name)?.slice(0, 32) ?? "";
  return { lobby: wanted.has("lobby") || wanted.has("replay"), room: field("room"), ticket: field("ticket") };
}

export const linkTo = (fragment: string): string =>
  new URL(fragment && `#${fragment}`, location.href.split("#")[0]).href;
export const setAddress = (fragment: string): void => history.replaceState(null, "", linkTo(fragment));

export class Connection {
  private readonly worker = new LinkWorker();
  private readonly waiting = new Map<number, (answer: Message) => void>();
  private questions = 0;
  readonly help: HelpSetting = new HelpSetting((percent) => this.post({ kind: "help", percent }));

  constructor(
    private readonly listener: Listener,
    private readonly addresses: Addresses = {},
  ) {
    this.post({ kind: "load", url: moduleAddress(addresses.wasm) });
    this.worker.onmessage = ({ data }: MessageEvent<LinkEvent>) => this.handle(data);
    this.worker.onerror = ({ message }) => this.handle({ kind: "failed", reason: message ?? "a script did not load" });
    // A link that is pasted over this page's address differs only in its fragment, and would load nothing.
    addEventListener("hashchange", () => location.reload());
    this.resume();
  }

  /** As the player that this window last had, or else as a guest. */
  resume(): void {
    this.logIn({ token: forThisWindow.get("token") ?? "" });
  }

  logIn(credentials: Credentials): void {
    const url = new URL(this.addresses.server ?? "ws", location.href).href.replace(/^http/, "ws");
    this.post({ kind: "start", url, credentials, destination: destinationInAddress() });
  }

  /** A refusal comes back among the other replies. */
  send(command: Message): void {
    this.post({ kind: "command", command });
  }

  /** The answer may be a refusal. */
  ask(command: Message): Promise<Message> {
    return this.answerTo((question) => ({ kind: "command", command, question }));
  }

  /** For a spectator or a replay: whose view to show, or 0 for all. */
  view(player: number): void {
    this.post({ kind: "view", player });
  }

  /** Answers with what `myriad_replay_info` says, or with a refusal. */
  openReplay(bytes: ArrayBuffer): Promise<Message> {
    return this.answerTo((question) => ({ kind: "open_replay", bytes, page: location.href, question }));
  }

  steerReplay(control: ReplayControl): void {
    this.post({ kind: "steer_replay", control });
  }

  private answerTo(event: (question: number) => PageEvent): Promise<Message> {
    return new Promise((resolve) => {
      this.waiting.set(++this.questions, resolve);
      this.post(event(this.questions));
    });
  }

  private post(event: PageEvent): void {
    this.worker.postMessage(event);
  }

  private handle(event: LinkEvent): void {
    switch (event.kind) {
      case "update":
        this.post({ kind: "ready" });
        this.listener.update(event.update);
        break;
      case "joined":
        forThisWindow.set("token", event.welcome.token);
        forThisWindow.set("reloaded", "");
        this.listener.joined(event.welcome);
        break;
      case "shut_out":
        this.listener.shutOut(event.reason);
        break;
      case "told":
        this.listener.told(event.message);
        break;
      case "helping":
        this.help.hear(event.helping);
        break;
      case "answer":
        this.waiting.get(event.question)?.(event.message);
        this.waiting.delete(event.question);
        break;
      case "lost":
        for (const answer of this.waiting.values()) answer({ type: "refused", reason: "the connection was lost" });
        this.waiting.clear();
        this.listener.trouble(`Not connected: ${event.reason}. Trying again in ${Math.ceil(event.retryMs / 1000)} s.`);
        break;
      case "stale":
        this.worker.terminate();
        if (forThisWindow.get("reloaded") === "") {
          forThisWindow.set("reloaded", "yes");
          location.reload();
        } else {
          this.listener.trouble(`The server refused this page: ${event.reason}. Restart it with ./run, then reload.`);
        }
        break;
      case "failed":
        this.listener.trouble(`The game could not start: ${event.reason}. Reload to try again.`);
    }
  }
}
