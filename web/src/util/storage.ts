// Small things that the page keeps. Storage throws where the user has blocked it or it is full; then nothing is kept.

type Store = Pick<Storage, "getItem" | "setItem">;

class KeyValueStore {
  constructor(private readonly open: () => Store) {}

  /** Empty if there is none, and undefined if nothing can be kept. */
  get(key: string): string | undefined {
    try {
      return this.open().getItem(`myriad.${key}`) ?? "";
    } catch {
      return undefined;
    }
  }

  /** Undefined unless it is JSON. */
  parsed(key: string): unknown {
    try {
      return JSON.parse(this.get(key) ?? "");
    } catch {
      return undefined;
    }
  }

  /** False if it could not be kept. */
  set(key: string, value: string): boolean {
    try {
      this.open().setItem(`myriad.${key}`, value);
      return true;
    } catch {
      return false;
    }
  }
}

class LocalStore extends KeyValueStore {
  constructor() {
    super(() => localStorage);
  }

  keysStartingWith(prefix: string): string[] {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(`myriad.${prefix}`));
      return keys.map((key) => key.slice("myriad.".length));
    } catch {
      return [];
    }
  }

  remove(key: string): void {
    if (this.get(key)) localStorage.removeItem(`myriad.${key}`);
  }
}

/** A tab's history outlasts a reload even where storage is blocked. */
class HistoryStore implements Store {
  private readonly items: Record<string, string> = { ...history.state?.myriad };

  constructor() {
    // A new fragment is a new entry, which starts with no state.
    addEventListener("popstate", () => this.write());
  }

  getItem(key: string): string | null {
    return this.items[key] ?? null;
  }

  setItem(key: string, value: string): void {
    this.items[key] = value;
    this.write();
  }

  private write(): void {
    history.replaceState({ ...history.state, myriad: this.items }, "");
  }
}

let windowStore: Store | undefined;

function openWindowStore(): Store {
  try {
    sessionStorage.setItem("myriad.writable", "yes");
    return sessionStorage;
  } catch {
    return new HistoryStore();
  }
}

export const sessionStore = new KeyValueStore(() => {
  windowStore ??= openWindowStore();
  return windowStore;
});
export const localStore = new LocalStore();
