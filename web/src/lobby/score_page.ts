// How a match ended, and what each seat made of it.
import type { Score } from "../net/lobby_messages";
import type { DialogPage } from "../ui/dialog";
import { box, type Child, faint, make } from "../ui/dom";
import { clock, number, titled } from "../ui/text";

const endings = {
  decided: "Match over",
  abandoned: "The match was abandoned",
  desync: "The players' games could not be kept in step",
  too_long: "The match ran out of time",
  crashed: "The game crashed, and the match could not go on",
  stopped: "The server stopped the match",
};
const fates = { playing: "", won: "Won", lost: "Lost" };

export const replayAddress = (name: string) => `replays/${encodeURIComponent(name)}`;

/** `seat` is the viewer's, or 0. */
export function verdictOf(score: Score, seat: number): string {
  const fate = score.ending === "decided" ? score.seats[seat - 1]?.fate : undefined;
  return fate === "won" ? "Victory" : fate === "lost" ? "Defeat" : endings[score.ending];
}

export function scorePage(score: Score, seat: number, ticksPerSecond: number, buttons: () => Child[]): DialogPage {
  const columns = score.seats[0]?.scores.map(({ name }) => name) ?? [];
  const best = columns.map((_, at) => Math.max(...score.seats.map(({ scores }) => scores[at]?.points ?? 0), 1));
  const cell = ({ points }: { points: number }, at: number) => {
    const made = make("td", { className: "points" }, number(points));
    made.style.setProperty("--share", `${(100 * points) / best[at]}%`);
    return made;
  };
  const row = (entry: Score["seats"][number], index: number) =>
    make(
      "tr",
      { className: index + 1 === seat ? "own" : "" },
      make("th", { scope: "row" }, entry.name || `Player ${index + 1}`, faint(entry.team ? ` team ${entry.team}` : "")),
      make("td", {}, fates[entry.fate]),
      ...entry.scores.map(cell),
    );
  const headings = ["Player", "Result", ...columns.map(titled)].map((text) => make("th", { scope: "col" }, text));
  return {
    name: "score",
    state: () => score,
    draw: () => [
      make("h2", { className: "grand" }, verdictOf(score, seat)),
      make("table", {}, make("tr", {}, ...headings), ...score.seats.map(row)),
      faint(`${clock(score.tick / ticksPerSecond)} played · final hash `, make("code", { id: "hash" }, score.hash)),
      box(
        "row end",
        score.replay !== "" &&
          make("a", { href: replayAddress(score.replay), download: score.replay }, "Save the replay"),
        ...buttons(),
      ),
    ],
  };
}
