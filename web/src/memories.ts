// What a player has explored, kept in the browser's database so that a reload does not bring the fog back. Where the
// browser allows no database, nothing is kept.
import type { KeptPlot } from "./land";
import type { Sighting } from "./snapshot";

const version = 1;
const store = "memories";
const mostWorlds = 8;
export const mostKeptPlots = 1024;

export interface Memory {
  /** Names the world, the player and their account. */
  key: string;
  tick: number;
  plots: KeptPlot[];
  landmarks: Sighting[];
}

const result = <T>(request: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open("myriad", version);
  request.onupgradeneeded = () =>
    request.result.createObjectStore(store, { keyPath: "key" }).createIndex("savedAt", "savedAt");
  return result(request);
}

export class Memories {
  private readonly database = openDatabase().catch(() => undefined);

  /** One that is found under a former key is moved, so that nobody else can find it there. */
  async load(key: string, ...formerKeys: string[]): Promise<Memory | undefined> {
    try {
      const memories = (await this.database)?.transaction(store, "readwrite").objectStore(store);
      if (!memories) return undefined;
      const found: (Memory | undefined)[] = await Promise.all(
        [key, ...formerKeys].map((one) => result(memories.get(one))),
      );
      const memory = found.find(Boolean);
      if (memory && memory.key !== key) memories.put({ ...memory, key });
      for (const former of formerKeys) memories.delete(former);
      return memory;
    } catch {
      return undefined;
    }
  }

  async save(memory: Memory): Promise<void> {
    try {
      const memories = (await this.database)?.transaction(store, "readwrite").objectStore(store);
      if (!memories) return;
      memories.put({ ...memory, savedAt: Date.now() });
      const oldestFirst = await result(memories.index("savedAt").getAllKeys());
      for (const key of oldestFirst.slice(0, -mostWorlds)) memories.delete(key);
    } catch {
      // A full disk costs only the memory.
    }
  }
}
