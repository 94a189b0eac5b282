// The page on which a player chooses how their realm is run while they are away.
import { type Position, positionOf, spotOf } from "@myriad/web/map";
import { box, button, choice, type DialogPage, entry, faint, field, make, type Option, titled } from "@myriad/web/ui";
import { whereIs } from "../audio/descriptions";
import type { Stewardship } from "../state/realm";
import { type DialogContext, done } from "./realm_pages";

// As in games/frontier/rules/economy/stewardship.h.
const mostFronts = 5;
const policies = {
  none: "Nobody gives orders. Workers go on gathering until their deposits are spent.",
  defend: "It gathers, builds towers and keeps an army at home. It attacks nobody.",
  grow: "It expands and scouts. It attacks only the wilds, computer realms, and whoever has raided you.",
  conquer: "It raises a large army, and attacks anyone who is not your ally.",
};

export function stewardPage({ view, dialog, request }: DialogContext): DialogPage {
  const terms = (): Stewardship => view.realm.affairs?.steward ?? { policy: "none", fronts: [] };
  const change = (changed: Partial<Stewardship>) => request({ type: "appoint", ...terms(), ...changed });
  const frontRow = (front: Position, index: number) =>
    entry(
      `Front ${index + 1}`,
      faint(whereIs(spotOf(front), view)),
      button("Give up", () => change({ fronts: terms().fronts.filter((_, other) => other !== index) })),
    );
  const addFront = () =>
    change({ fronts: [...terms().fronts, positionOf(view.cursor.inUse ? view.cursor.spot : view.camera.focus)] });
  return {
    name: "steward",
    state: terms,
    draw() {
      const { policy, fronts } = terms();
      const options = Object.keys(policies).map((name): Option => [name, titled(name)]);
      return [
        make("h2", {}, "Your steward"),
        faint("A steward runs your realm whenever you are away. It spends your goods, and sees only what you would."),
        field(
          "Policy",
          choice("Policy", options, policy, (chosen) => change({ policy: chosen })),
        ),
        make("p", {}, policies[policy as keyof typeof policies]),
        make("h3", {}, "Fronts"),
        faint(`Name up to ${mostFronts} places, and it shares the army among them instead of choosing where to go.`),
        fronts.length > 0 && box("list", ...fronts.map(frontRow)),
        fronts.length < mostFronts && box("row", button("Hold the place I am looking at", addFront)),
        done(dialog, "Done"),
      ];
    },
  };
}
