import { expect, test } from "vitest";
import { RegionCache } from "../../src/map/region_cache";

function cacheOf(capacity: number, keys: number[]) {
  const disposed: string[] = [];
  const cache = new RegionCache<string>(capacity, (value) => disposed.push(value));
  for (const key of keys) cache.put(key, `mesh ${key}`);
  return { cache, disposed };
}

test("regions never viewed go before any that was, however new they are", () => {
  const { cache, disposed } = cacheOf(3, [1]);
  cache.view(1);
  for (const key of [2, 3, 4, 5]) cache.put(key, `mesh ${key}`);
  expect(disposed).toEqual(["mesh 2", "mesh 3"]);
  expect(cache.peek(1)).toBe("mesh 1");
});

test("of viewed regions, the one viewed longest ago goes first, and a peek is no view", () => {
  const { cache, disposed } = cacheOf(3, [1, 2, 3]);
  for (const key of [1, 2, 3, 1]) cache.view(key);
  cache.peek(2);
  cache.put(4, "mesh 4");
  expect(disposed).toEqual(["mesh 2"]);
});

test("a rebuilt region frees its old mesh, evicts nothing, and keeps its standing", () => {
  const { cache, disposed } = cacheOf(2, [1, 2]);
  cache.view(1);
  cache.put(1, "rebuilt");
  expect(disposed).toEqual(["mesh 1"]);
  cache.put(3, "mesh 3");
  cache.put(4, "mesh 4");
  expect(cache.peek(1)).toBe("rebuilt");
});

test("a long journey stays within the bound, keeps its home, and frees every mesh exactly once", () => {
  const { cache, disposed } = cacheOf(16, [0]);
  for (let key = 1; key < 1000; ++key) {
    cache.view(0);
    cache.put(key, `mesh ${key}`);
    cache.view(key);
    expect(cache.size).toBeLessThanOrEqual(16);
  }
  expect(cache.peek(0)).toBe("mesh 0");
  cache.clear();
  expect([disposed.length, new Set(disposed).size]).toEqual([1000, 1000]);
});
