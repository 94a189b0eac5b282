// What a player has explored, kept in the browser's database so that a reload does not bring the fog back. Where the
// browser allows no database, nothing is kept.
import type { KeptPlot } from "./land";
import type { Sighting } from "./snapshot";

const version = 1;
const store = "memories";
const mostWorlds = 8;
export const mostKeptPlots = 1024;

export interface Memory {
  /** Names the world and the player. */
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

  async load(key: string): Promise<Memory | undefined> {
    try {
      const memories = (await this.database)?.transaction(store).objectStore(store);
      return memories && (await result(memories.get(key)));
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
