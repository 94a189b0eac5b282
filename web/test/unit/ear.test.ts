import { expect, test } from "vitest";
import { Cycle } from "../../src/audio/cycle";
import { Narrator, type SpeechSettings } from "../../src/audio/narrator";
import { compassWords, steeringWords } from "../../src/audio/offset";
import { EarSettings } from "../../src/audio/settings";

function narratorWith(leastRank: SpeechSettings["leastRank"] = "detail") {
  const said: string[] = [];
  const narrator = new Narrator(
    (text) => said.push(text),
    () => ({ wordsPerMinute: 240, leastRank }),
  );
  return { narrator, said };
}

test("a flood of reports is thinned to the pace of speech, and danger goes first", () => {
  const { narrator, said } = narratorWith();
  for (let now = 0; now < 60_000; now += 100) {
    for (let nth = 0; nth < 50; ++nth) narrator.report({ topic: `${now} ${nth}`, rank: "news", text: "a b c d" }, now);
    const before = said.length;
    if (now === 30_000) narrator.report({ topic: "fire", rank: "urgent", text: "fire in the hall" }, now);
    narrator.advance(now);
    if (now === 30_000) expect(said.slice(before)).toEqual(["fire in the hall"]);
  }
  expect(said.length).toBe(60_000 / (4 * 250 + 500));
});

test("a topic is said as it stands when its turn comes, and what is stale or unwanted is not said", () => {
  const { narrator, said } = narratorWith();
  narrator.answer("word ".repeat(24).trim(), 0);
  narrator.report({ topic: "trivia", rank: "detail", text: "stale" }, 0);
  for (const fallen of [1, 2, 3]) narrator.report({ topic: "losses", rank: "news", text: () => `${fallen} lost` }, 0);
  narrator.report({ topic: "fire", rank: "urgent", text: "fire" }, 0);
  narrator.advance(1);
  expect(said.slice(1), "only danger is queued behind an answer").toEqual(["fire"]);
  for (let now = 0; now < 20_000; now += 100) narrator.advance(now);
  expect(said.slice(1)).toEqual(["fire", "3 lost"]);

  const terse = narratorWith("urgent");
  terse.narrator.report({ topic: "losses", rank: "news", text: "3 lost" }, 0);
  terse.narrator.advance(0);
  expect(terse.said).toEqual([]);
});

test("a cycle meets everything once, though things move, come and go", () => {
  const cycle = new Cycle<string>((thing) => thing);
  const step = (things: string, backward = false) => cycle.step([...things], backward, 0)?.thing;
  expect([step("abc"), step("cba"), step("dca"), step("dca"), step("dca"), step("dca", true)].join("")).toBe("abcdad");
  expect([step(""), step("", true)]).toEqual([undefined, undefined]);
});

test("kept settings that make no sense give way to the defaults", () => {
  const { values } = new EarSettings({ parsed: () => ({ volume: 9000, radar: 20, voice: {} }), set: () => true });
  expect(values).toMatchObject({ volume: 70, radar: 20, voice: "reader" });
});

test("directions are put into words", () => {
  expect(compassWords({ right: -3, up: 9, forward: -3 })).toBe("south-west");
  expect(steeringWords({ right: -1, up: -Math.SQRT2, forward: 1 })).toBe("45 left, 45 down");
});
