// The page's side of the link. It joins as a guest at once; a reload resumes the player, and another window does not.
import type { Credentials, LinkEvent, Message, PageEvent, Update } from "./messages";

export interface Listener {
  /** Unless `resumed`, this is a new player, perhaps in a new world. */
  joined(resumed: boolean, name: string): void;
  /** The link is down until the next `logIn`. */
  shutOut(reason: string): void;
  /** An announcement, a change of speed, or the answer to `register`. */
  told(message: Message): void;
  update(update: Update): void;
  /** For the player to read, until the next `joined`. */
  trouble(text: string): void;
}

// Storage throws where the user has blocked it, and then each load is a new guest.
function recall(key: string): string | undefined {
  try {
    return sessionStorage.getItem(`myriad.${key}`) ?? "";
  } catch {
    return undefined;
  }
}

function remember(key: string, value: string): void {
  if (recall(key) !== undefined) sessionStorage.setItem(`myriad.${key}`, value);
}

export class Connection {
  private readonly worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

  constructor(private readonly listener: Listener) {
    this.worker.onmessage = ({ data }: MessageEvent<LinkEvent>) => this.handle(data);
    this.worker.onerror = ({ message }) => this.handle({ kind: "failed", reason: message ?? "a script did not load" });
    this.resume();
  }

  /** As the player that this window last had, or else as a guest. */
  resume(): void {
    this.logIn({ token: recall("token") ?? "" });
  }

  logIn(credentials: Credentials): void {
    this.post({ kind: "start", url: new URL("ws", location.href).href.replace(/^http/, "ws"), credentials });
  }

  /** A refusal comes back among an update's replies. */
  send(command: Message): void {
    this.post({ kind: "command", command });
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
        remember("token", event.token);
        remember("reloaded", "");
        this.listener.joined(event.resumed, event.name);
        break;
      case "shut_out":
        this.listener.shutOut(event.reason);
        break;
      case "told":
        this.listener.told(event.message);
        break;
      case "lost":
        this.listener.trouble(`Not connected: ${event.reason}. Trying again in ${Math.ceil(event.retryMs / 1000)} s.`);
        break;
      case "stale":
        this.worker.terminate();
        if (recall("reloaded") === "") {
          remember("reloaded", "yes");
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
