// Lets the player lend the server some of their processor, and says what comes of it.
import type { Helping } from "../net/messages";
import type { Dialog, DialogPage } from "../ui/dialog";
import { box, button, choice, field, make, write } from "../ui/dom";
import { capsInPercent, type HelpSetting } from "./help_setting";

const stages: Record<Helping["stage"], string> = {
  off: "You are not helping.",
  asking: "Waiting for the server.",
  on_trial: "You are helping, on trial: the server checks your first answers.",
  voter: "You are helping, and your answers count.",
  resting: "Resting, to stay under your limit.",
  excluded: "This account gave a wrong answer, and gets no jobs until the operator pardons it.",
  refused: "You are not helping",
};

export function helpingPage(dialog: Dialog, setting: HelpSetting): DialogPage {
  const label = "Processor time to give";
  const caps = capsInPercent.map((percent) => [percent, percent ? `${percent}% of a core` : "None"] as const);
  const stage = make("p", { role: "status" });
  // Not a live region: it changes too often to be spoken.
  const count = make("p", { className: "faint" });
  const update = () => {
    const { helping } = setting;
    write(stage, stages[helping.stage] + (helping.reason && `: ${helping.reason}.`));
    write(count, `Jobs done since this page opened: ${helping.jobsDone}`);
  };
  setting.onchange = update;
  return {
    name: "help the server",
    state: () => 0,
    update,
    draw: () => [
      make("h2", {}, "Help the server"),
      make(
        "p",
        {},
        "Your browser can do some of the computer players' thinking while you play. It runs only this game's own rules, and uses more data and battery.",
      ),
      box(
        "terms",
        field(
          label,
          choice(label, caps, setting.percent, (percent) => setting.set(Number(percent))),
        ),
      ),
      stage,
      count,
      box(
        "row end",
        button("Done", () => dialog.back(), "primary"),
      ),
    ],
  };
}
