// The page's side of the link. It resumes the player that the browser remembers, and only on a first visit makes a guest.
import { visitInTurn } from "../accounts/first_visit";
import { checkOtherTokens } from "../accounts/login_check";
import { type Login, SavedLogins, titleOf } from "../accounts/saved_logins";
import { HelpSetting } from "../jobs/help_setting";
import { reloadPage } from "../util/reload";
import { sessionStore } from "../util/storage";
import ClientWorker from "../worker/main?worker&inline";
import type {
  Credentials,
  Destination,
  Message,
  PageEvent,
  ReplayControl,
  Update,
  Welcome,
  WorkerEvent,
} from "./messages";

/** Each is relative to the page. */
export interface Addresses {
  /** The game's rules and the client, compiled. */
  wasm?: string;
  /** The server's WebSocket. */
  server?: string;
}

export interface ConnectionOptions extends Addresses {
  /** To be sent everything that the player sees, and predict nothing, whatever the server's default. */
  streamed?: boolean;
}

const moduleAddress = (wasm = "myriad-client.wasm"): string => new URL(wasm, location.href).href;

export interface Listener {
  joined(welcome: Welcome): void;
  /** The link is down until the next `logIn`. The server may not know the saved player, or they have logged out. */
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
export const setAddress = (fragment: string): void => history.replaceState(history.state, "", linkTo(fragment));

export class Connection {
  private readonly worker = new ClientWorker();
  private readonly waiting = new Map<number, (answer: Message) => void>();
  private questions = 0;
  private loginsTried = 0;
  private onLoginAnswered = (): void => {};
  /** The address of the server's WebSocket. */
  readonly server: string;
  readonly logins: SavedLogins;
  /** Who is playing. */
  login?: Login;
  readonly help: HelpSetting = new HelpSetting((percent) => this.post({ kind: "help", percent }));

  constructor(
    private readonly listener: Listener,
    private readonly options: ConnectionOptions = {},
  ) {
    this.server = new URL(options.server ?? "ws", location.href).href.replace(/^http/, "ws");
    this.logins = new SavedLogins(this.server);
    this.post({ kind: "load", url: moduleAddress(options.wasm) });
    this.worker.onmessage = ({ data }: MessageEvent<WorkerEvent>) => this.handle(data);
    this.worker.onerror = ({ message }) => this.handle({ kind: "failed", reason: message ?? "a script did not load" });
    // A link that is pasted over this page's address differs only in its fragment, and would load nothing.
    addEventListener("hashchange", reloadPage);
    // A new window opens as the player who was last in front.
    addEventListener("focus", () => this.login && this.logins.play(this.login));
    this.start();
  }

  /** As the player that this window or the browser last had, or else as a new guest. */
  resume(): void {
    this.logIn({ token: this.logins.token ?? "" });
  }

  /** With no credentials, as a new guest. The browser goes on remembering the player before. */
  logIn(credentials: Credentials): void {
    ++this.loginsTried;
    const { streamed = false } = this.options;
    this.post({ kind: "start", url: this.server, credentials, destination: destinationInAddress(), streamed });
  }

  /** Makes another the player of this window from its next load. */
  switchTo(login: Login): void {
    this.worker.terminate();
    this.login = undefined;
    this.logins.play(login);
  }

  /** The browser forgets the player even if the server cannot be told. A guest is gone for good. */
  async logOut(): Promise<void> {
    if (this.login) this.logins.forget(this.login.token);
    this.login = undefined;
    await this.ask({ type: "logout" });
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

  private start(): void {
    const reason = this.logins.takeDismissal() ?? (this.logins.token === "" ? "logged out" : undefined);
    // The listener may still be in its constructor.
    if (reason !== undefined) queueMicrotask(() => this.loginsTried === 0 && this.listener.shutOut(reason));
    else if (this.logins.token === undefined) visitInTurn(this.server, () => this.visitFirst());
    else this.resume();
  }

  private async visitFirst(): Promise<void> {
    // The page may have logged in by itself while it waited.
    if (this.loginsTried > 0) return;
    this.resume();
    await new Promise<void>((answered) => {
      this.onLoginAnswered = answered;
    });
  }

  private playAs({ token, player, name }: Login): void {
    this.login = { token, player, name };
    this.logins.play(this.login);
  }

  private async hearTokenRefused(token: string): Promise<void> {
    const { logins, loginsTried } = this;
    const login = logins.all().find((saved) => saved.token === token);
    logins.update(token, { refused: true });
    const returned = await checkOtherTokens(this.server, logins, token);
    if (loginsTried !== this.loginsTried) return;
    if (returned) {
      this.switchTo(returned);
      reloadPage();
      return;
    }
    const who = login?.player ? titleOf(login) : "the player that you had";
    this.listener.shutOut(`this server does not know ${who}. The login has ended, or another world is being served.`);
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

  private handle(event: WorkerEvent): void {
    if (["joined", "shut_out", "stale", "failed"].includes(event.kind)) this.onLoginAnswered();
    switch (event.kind) {
      case "update":
        this.post({ kind: "ready" });
        this.listener.update(event.update);
        break;
      case "joined":
        // A window that reconnects in the background is not the one that was last played.
        if (event.welcome.token !== this.login?.token || event.welcome.name !== this.login.name)
          this.playAs(event.welcome);
        sessionStore.set("reloaded", "");
        this.listener.joined(event.welcome);
        break;
      case "shut_out":
        this.login = undefined;
        if (event.expiredToken) this.hearTokenRefused(event.expiredToken);
        else this.listener.shutOut(event.reason);
        break;
      case "told":
        this.listener.told(event.message);
        break;
      case "helping":
        this.help.hear(event.helping);
        break;
      case "answer":
        if (event.message.type === "registered" && this.login)
          this.playAs({ ...this.login, name: String(event.message.name) });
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
        if (sessionStore.get("reloaded") === "") {
          sessionStore.set("reloaded", "yes");
          reloadPage();
        } else {
          this.listener.trouble(`The server refused this page: ${event.reason}. Restart it with ./run, then reload.`);
        }
        break;
      case "failed":
        this.listener.trouble(`The game could not start: ${event.reason}. Reload to try again.`);
    }
  }
}
