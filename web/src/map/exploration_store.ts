// What a player has explored, kept in the browser's database so that a reload does not bring the fog back. Where the
// browser allows no database, nothing is kept.
import type { Sighting } from "../net/snapshot";
import type { ExploredChunk } from "./tile_map";

const version = 1;
const store = "memories";
const mostWorlds = 8;
export const mostStoredChunks = 1024;

export interface Exploration {
  /** Names the world, the player and their account. */
  key: string;
  tick: number;
  plots: ExploredChunk[];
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

export class ExplorationStore {
  private readonly database = openDatabase().catch(() => undefined);

  /** One that is found under a former key is moved, so that nobody else can find it there. */
  async load(key: string, ...formerKeys: string[]): Promise<Exploration | undefined> {
    try {
      const explorations = (await this.database)?.transaction(store, "readwrite").objectStore(store);
      if (!explorations) return undefined;
      const found: (Exploration | undefined)[] = await Promise.all(
        [key, ...formerKeys].map((one) => result(explorations.get(one))),
      );
      const exploration = found.find(Boolean);
      if (exploration && exploration.key !== key) explorations.put({ ...exploration, key });
      for (const former of formerKeys) explorations.delete(former);
      return exploration;
    } catch {
      return undefined;
    }
  }

  async save(exploration: Exploration): Promise<void> {
    try {
      const explorations = (await this.database)?.transaction(store, "readwrite").objectStore(store);
      if (!explorations) return;
      explorations.put({ ...exploration, savedAt: Date.now() });
      const oldestFirst = await result(explorations.index("savedAt").getAllKeys());
      for (const key of oldestFirst.slice(0, -mostWorlds)) explorations.delete(key);
    } catch {
      // A full disk costs only what was explored.
    }
  }
}
