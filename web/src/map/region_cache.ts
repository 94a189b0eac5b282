// A bounded cache that holds viewed regions longest: first to go are those never viewed, then the least lately viewed.

export class RegionCache<T> {
  // A Map keeps its keys in order of insertion, so the first of each is its oldest.
  private readonly unviewed = new Map<number, T>();
  private readonly viewed = new Map<number, T>();

  constructor(
    readonly capacity: number,
    private readonly dispose: (value: T) => void = () => {},
  ) {}

  get size(): number {
    return this.unviewed.size + this.viewed.size;
  }

  /** The next to go is first. */
  values(): T[] {
    return [...this.unviewed.values(), ...this.viewed.values()];
  }

  /** Without counting as a view. */
  peek(key: number): T | undefined {
    return this.viewed.get(key) ?? this.unviewed.get(key);
  }

  view(key: number): T | undefined {
    const value = this.peek(key);
    if (value === undefined) return undefined;
    this.unviewed.delete(key);
    this.viewed.delete(key);
    this.viewed.set(key, value);
    return value;
  }

  /** A replacement keeps the standing of what it replaces. */
  put(key: number, value: T): void {
    const replaced = this.peek(key);
    if (replaced !== undefined) this.dispose(replaced);
    else if (this.size >= this.capacity) this.evict();
    (this.viewed.has(key) ? this.viewed : this.unviewed).set(key, value);
  }

  clear(): void {
    while (this.size > 0) this.evict();
  }

  private evict(): void {
    const from = this.unviewed.size > 0 ? this.unviewed : this.viewed;
    const [[key, value]] = from;
    from.delete(key);
    this.dispose(value);
  }
}
