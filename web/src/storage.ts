// Small things that the page keeps. Storage throws where the user has blocked it or it is full; then nothing is kept.

class Shelf {
  constructor(private readonly open: () => Storage) {}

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

  set(key: string, value: string): void {
    try {
      this.open().setItem(`myriad.${key}`, value);
    } catch {
      // The page works without.
    }
  }
}

export const forThisWindow = new Shelf(() => sessionStorage);
export const forGood = new Shelf(() => localStorage);
