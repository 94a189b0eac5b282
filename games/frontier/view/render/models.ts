// Which model shows a kind. One that a balance file has added borrows the model of its nearest relative.
import type { Model } from "@myriad/web/draw";
import type { Catalogue } from "../state/catalogue";
import { figureForRole, figures } from "./figures";
import { structures } from "./structures";

const depositFor = { food: "orchard", wood: "grove", gold: "mine" };

export function figureNameOf(catalogue: Catalogue, kind: string): string {
  return Object.hasOwn(figures, kind) ? kind : (figureForRole[catalogue.unit(kind)?.role ?? "infantry"] ?? "soldier");
}

export function structureNameOf(catalogue: Catalogue, kind: string): string {
  if (Object.hasOwn(structures, kind)) return kind;
  const [deposit, building] = [catalogue.deposit(kind), catalogue.building(kind)];
  if (deposit) return depositFor[deposit.resource];
  if (building?.damage) return "tower";
  if (building?.defence) return "wall";
  if (building?.depot) return "storehouse";
  return catalogue.jobsAt(kind).length > 0 ? "barracks" : "house";
}

export function modelOf(catalogue: Catalogue, kind: string): Model {
  return catalogue.isFixed(kind)
    ? structures[structureNameOf(catalogue, kind)][1]
    : figures[figureNameOf(catalogue, kind)];
}
