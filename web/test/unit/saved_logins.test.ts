import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";

const server = "wss://example.org/ws";

/** As in a browser, the items are the object's own keys. */
const storageOver = (items: Record<string, string>) =>
  Object.setPrototypeOf(items, {
    getItem: (key: string) => items[key] ?? null,
    setItem: (key: string, value: string) => Object.assign(items, { [key]: value }),
    removeItem: (key: string) => delete items[key],
  });

async function openWindow(stored: Record<string, string>, address = server) {
  vi.resetModules();
  vi.stubGlobal("localStorage", storageOver(stored));
  vi.stubGlobal("sessionStorage", storageOver({}));
  vi.stubGlobal("document", { title: "Frontier" });
  return new (await import("../../src/accounts/saved_logins")).SavedLogins(address);
}

const sample = (): Record<string, string> =>
  JSON.parse(readFileSync(new URL("../../../tests/compatibility/samples/logins-1.json", import.meta.url), "utf8"));

afterEach(() => vi.unstubAllGlobals());

test("the logins of version 1 are read, and only for their own server", async () => {
  const logins = await openWindow(sample());
  expect(logins.token).toBe("5be1a07c");
  expect(logins.all()).toEqual([
    { token: "5be1a07c", player: "4", name: "", game: "Frontier", playedAt: 1798900000000, refused: false },
    { token: "90d2f3e6", player: "7", name: "Sancho", game: "Frontier", playedAt: 1798800000000, refused: true },
  ]);
  const elsewhere = await openWindow(sample(), `${server}2`);
  expect([elsewhere.token, elsewhere.all()]).toEqual([undefined, []]);
});

test("a damaged entry costs no other", async () => {
  const logins = await openWindow({
    ...sample(),
    [`myriad.login.1 ${server} cut`]: '{"token":"cu',
    [`myriad.login.1 ${server} null`]: "null",
  });
  expect(logins.all().map(({ player }) => player)).toEqual(["4", "7"]);
});

test("a name keeps only its newest token, and every guest keeps theirs", async () => {
  const stored = {};
  const logins = await openWindow(stored);
  for (const token of ["a", "b"]) logins.play({ token, player: "4", name: "" });
  for (const token of ["c", "d"]) logins.play({ token, player: "4", name: "Sancho" });
  logins.forget("d");
  const later = await openWindow(stored);
  expect(later.token, "logged out, which is not a first visit").toBe("");
  expect(
    later
      .all()
      .map(({ token }) => token)
      .sort(),
  ).toEqual(["a", "b"]);
});
