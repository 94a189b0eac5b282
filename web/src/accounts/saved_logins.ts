// The players whose tokens this browser holds for one server's address, and which of them each window plays.
// A guest has nothing but a token, so only `forget` ever drops a guest's. A refused one stays too: the address may be
// serving another world today.
import { localStore, sessionStore } from "../util/storage";

export interface Login {
  token: string;
  /** Empty for a token that no server has welcomed since it was saved. */
  player: string;
  /** Empty for a guest. */
  name: string;
}

export interface SavedLogin extends Login {
  /** The title of the page that it was last played in. */
  game: string;
  playedAt: number;
  /** The server did not know the token when it was last asked. */
  refused: boolean;
}

interface WindowState {
  /** Empty after logging out. */
  token?: string;
  /** What the browser would not store. */
  unsaved?: SavedLogin[];
  /** Why the page that this one replaced was shut out. */
  dismissal?: string;
}

const isLogin = (value: unknown): value is SavedLogin => typeof (value as SavedLogin | null)?.token === "string";

export const titleOf = ({ name, player }: Login): string =>
  name || (player ? `Guest ${player}` : "Your earlier player");

/**
 * What tells this account's things in the browser from another's, and then what did before it had a name. A player's
 * number will not do: another world has it too, and a scenario's seat passes from guest to guest.
 */
export const storageKeysOf = ({ name, token }: Login): string[] => [
  ...(name ? [`name:${name}`] : []),
  `guest:${token.slice(0, 8)}`,
];

export class SavedLogins {
  /** Each login has a key of its own, so that two windows never write over each other's. */
  private readonly prefix: string;
  private readonly choiceKey: string;

  constructor(server: string) {
    this.prefix = `login.1 ${server} `;
    this.choiceKey = `player.1 ${server}`;
    // Version 0 of this format is a bare token, kept for one window.
    const token = sessionStore.get("token");
    if (!token) return;
    if (!this.find(token)) this.put({ token, player: "", name: "", game: "", playedAt: Date.now(), refused: false });
    this.choose(token);
    sessionStore.set("token", "");
  }

  /** This window's, or else the one last played in any. Empty after logging out, and undefined on a first visit. */
  get token(): string | undefined {
    const token = this.window.token ?? localStore.parsed(this.choiceKey);
    return typeof token === "string" ? token : undefined;
  }

  get current(): SavedLogin | undefined {
    return this.find(this.token);
  }

  /** Those that will be gone when this window closes. */
  get unsaved(): SavedLogin[] {
    return this.window.unsaved ?? [];
  }

  /** The latest played first. */
  all(): SavedLogin[] {
    const stored = localStore.keysStartingWith(this.prefix).map((key) => localStore.parsed(key));
    const byToken = new Map([...stored.filter(isLogin), ...this.unsaved].map((login) => [login.token, login]));
    return [...byToken.values()].sort((a, b) => b.playedAt - a.playedAt);
  }

  /** Saves it as the player of this window, and of the next that opens. */
  play({ token, player, name }: Login): void {
    this.put({ token, player, name, game: document.title, playedAt: Date.now(), refused: false });
    this.choose(token);
    // Each login by password brings a new token, and logging out must not leave an older one behind.
    for (const other of name ? this.all() : [])
      if (other.name === name && other.player === player && other.token !== token && !other.refused)
        this.forget(other.token);
  }

  update(token: string, change: Partial<SavedLogin>): void {
    const login = this.find(token);
    if (login) this.put({ ...login, ...change });
  }

  forget(token: string): void {
    if (this.window.token === token) this.setWindow({ token: "" });
    if (localStore.parsed(this.choiceKey) === token) localStore.set(this.choiceKey, '""');
    localStore.remove(this.prefix + token);
    this.setWindow({ unsaved: this.unsaved.filter((login) => login.token !== token) });
  }

  /** For the page that a reload brings, which then says why and does not log in by itself. */
  leaveDismissal(reason: string): void {
    this.setWindow({ dismissal: reason });
  }

  takeDismissal(): string | undefined {
    const { dismissal } = this.window;
    this.setWindow({ dismissal: undefined });
    return dismissal;
  }

  private choose(token: string): void {
    this.setWindow({ token });
    localStore.set(this.choiceKey, JSON.stringify(token));
  }

  private find(token?: string): SavedLogin | undefined {
    const login = this.unsaved.find((one) => one.token === token) ?? localStore.parsed(this.prefix + token);
    return isLogin(login) ? login : undefined;
  }

  private put(login: SavedLogin): void {
    const others = this.unsaved.filter(({ token }) => token !== login.token);
    const isSaved = localStore.set(this.prefix + login.token, JSON.stringify(login));
    this.setWindow({ unsaved: isSaved ? others : [...others, login] });
  }

  private get window(): WindowState {
    return sessionStore.parsed(this.choiceKey) ?? {};
  }

  private setWindow(change: WindowState): void {
    sessionStore.set(this.choiceKey, JSON.stringify({ ...this.window, ...change }));
  }
}
