import { expect, test } from "vitest";
import type { Message, Status, WorkerEvent } from "../../src/net/messages";
import { type Client, Session } from "../../src/worker/session";
import { framedSize, TrafficMeter } from "../../src/worker/traffic_meter";

/** A session whose frames are JSON: a reply, or null for a tick. */
function start(token = "", streamed = false) {
  const requests: Message[] = [];
  const events: WorkerEvent[] = [];
  const world = { tick: 0, epoch: 1, groundRevision: 0, known: [[0, 0]] } as unknown as Status;
  const ground = { atOrigin: 0 };
  const replies: Message[] = [];
  const client: Client = {
    receive(frame) {
      const reply = JSON.parse(new TextDecoder().decode(frame));
      if (reply) replies.push(reply);
      else ++world.tick;
    },
    request: (message) => requests.push(message),
    view() {},
    settings: () => "{}",
    record: () => undefined,
    framesToSend: () => [],
    replies: () => replies.splice(0),
    entities: () => new ArrayBuffer(0),
    status: () => ({ ...world }),
    chunk: (x, y) => Uint8Array.of(x === 0 && y === 0 ? ground.atOrigin : 0),
  };
  const session = new Session(
    client,
    { toServer() {}, toPage: (event) => events.push(event), now: () => 0 },
    { token },
    { room: "K7" },
    7,
    streamed,
  );
  const hear = (reply: Message | null) => session.receive(new TextEncoder().encode(JSON.stringify(reply)));
  const updates = () => events.flatMap((event) => (event.kind === "update" ? [event.update] : []));
  return { session, hear, requests, events, updates, world, ground };
}

const welcome = (request: number) => ({ type: "welcome", reply_to: request, token: "new", name: "" });

test("a login asks to be streamed only if the page does", () => {
  expect(start().requests).toMatchObject([{ type: "login", streamed: false }]);
  expect(start("", true).requests).toMatchObject([{ type: "login", streamed: true }]);
});

test("a page that sleeps for ten minutes wakes to the newest tick, with no backlog", () => {
  const { session, hear, updates } = start();
  hear(welcome(1));
  hear(null);
  hear({ type: "affairs" });
  for (let tick = 1; tick < 6000; ++tick) {
    hear({ type: "unreachable" });
    hear(null);
  }
  session.updates.pageReady();
  session.updates.pageReady();
  expect(updates().map(({ status }) => status.tick)).toEqual([1, 6000]);
  expect(updates()[1].replies).toHaveLength(64);
  expect(updates()[1].replies[0], "a briefing is sent once, so a flood must not push it out").toEqual({
    type: "affairs",
  });
});

test("the first update after entering the world from the lobby has the settings and the ground", () => {
  const { session, hear, updates } = start();
  hear({ ...welcome(1), place: "lobby" });
  hear(null);
  session.updates.pageReady();
  hear({ ...welcome(2), place: "world" });
  hear(null);
  expect(updates()).toHaveLength(2);
  expect(updates()[1].settings).toEqual({});
  expect(updates()[1].chunks).toHaveLength(9);
});

test("a reply while time stands still is told at once, and an answer finds its question", () => {
  const { session, hear, events, updates } = start();
  hear(welcome(1));
  hear(null);
  session.updates.pageReady();
  session.command({ type: "pause" }, 40);
  hear({ type: "denied" });
  hear({ type: "done", reply_to: 2 });
  expect(updates()).toHaveLength(1);
  expect(events.slice(-2)).toEqual([
    { kind: "told", message: { type: "denied" } },
    { kind: "answer", question: 40, message: { type: "done", reply_to: 2 } },
  ]);
});

test("ground is sent when it is first held, and again only where it changed", () => {
  const { session, hear, updates, world, ground } = start();
  hear(welcome(1));
  const nextChunks = () => {
    session.updates.pageReady();
    hear(null);
    return updates().at(-1)?.chunks;
  };
  expect(nextChunks()).toHaveLength(9);
  expect(nextChunks()).toEqual([]);
  ground.atOrigin = 5;
  ++world.groundRevision;
  expect(nextChunks()).toEqual([{ x: 0, y: 0, tiles: Uint8Array.of(5) }]);
  world.known = [[1, 0]];
  expect(nextChunks()?.map(({ x }) => x)).toEqual([2, 2, 2]);
});

test("an expired token is reported, and makes no guest", () => {
  const { hear, requests, events } = start("old");
  hear({ type: "refused", reply_to: 1, reason: "expired", expired: true });
  expect(requests).toMatchObject([{ token: "old", room: "K7" }]);
  expect(events).toEqual([{ kind: "shut_out", reason: "expired", expiredToken: "old" }]);
});

test("a login that meets a limit keeps its token, and ends the connection with the server's reason", () => {
  const { hear, requests } = start("old");
  expect(() => hear({ type: "refused", reply_to: 1, reason: "the server is full", retry: true })).toThrow("is full");
  expect(requests).toHaveLength(1);
});

test("a banned player is told so, and does not come back as a guest", () => {
  const { hear, requests, events } = start("old");
  hear({ type: "refused", reply_to: 1, reason: "banned" });
  expect(events).toEqual([{ kind: "shut_out", reason: "banned" }]);
  expect(requests).toHaveLength(1);
});

test("a stale client says so, and does not try as a guest", () => {
  const { hear, requests, events } = start("old");
  hear({ type: "refused", reply_to: 1, reason: "other rules", stale: true });
  expect(events).toEqual([{ kind: "stale", reason: "other rules" }]);
  expect(requests).toHaveLength(1);
});

test("traffic counts WebSocket framing, and forgets a burst after five seconds", () => {
  expect([125, 126, 65535, 65536].map(framedSize)).toEqual([127, 130, 65539, 65546]);
  const traffic = new TrafficMeter(0);
  traffic.count(50_000, 0);
  for (let now = 100; now <= 6000; now += 100) traffic.count(1, now);
  expect(traffic.bytesPerSecond(6000)).toBe(30);
});
