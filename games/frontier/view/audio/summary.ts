// Sums up the whole realm in a few sentences, however large it is.
import { type Actor, centreOf, distance } from "@myriad/web/map";
import { counted, number } from "@myriad/web/ui";
import { countdownOf } from "../hud/top_bar";
import { bandsOf, enemiesOf, middleOf, unitsOf } from "../input/cursor_stops";
import { resources } from "../state/catalogue";
import type { Realm } from "../state/realm";
import type { View } from "../state/view";
import { kindsOf, phrase, tally, whereIs } from "./descriptions";

const fightLastsMs = 4000;
const fightTiles = 15;

/** The largest fight that the player's side is in, with the odds there. Empty if there is none. */
export function fighting(view: View, now: number): string {
  const { teams } = view.realm;
  const isOurs = (owner: number) => teams.viewer === 0 || teams.isFriend(owner);
  const isEngaged = ({ latest, struckAt, hurtAt }: Actor) =>
    isOurs(latest.owner) && latest.owner !== 0 && now < Math.max(struckAt, hurtAt) + fightLastsMs;
  const isAtWork = ({ latest }: Actor) => latest.activity === "gather" || latest.activity === "build";
  const engaged = [...view.tracker.actors.values()].filter(
    (actor) => isEngaged(actor) && (!isAtWork(actor) || now < actor.hurtAt + fightLastsMs),
  );
  const [largest] = bandsOf(engaged);
  if (!largest) return "";
  const centre = centreOf(largest);
  const isThere = (actor: Actor) => distance(actor, centre) <= fightTiles;
  const [ours, theirs] = [unitsOf(view, isOurs), enemiesOf(view)].map((units) => units.filter(isThere).length);
  const odds = teams.viewer === 0 ? counted(ours, "unit") : `${ours} of ours against ${theirs}`;
  return phrase(`fighting ${whereIs(centre, view)}`, odds, !engaged.every(isThere) && "and elsewhere");
}

export function enemiesInSight(view: View): string {
  const enemies = enemiesOf(view);
  const [largest, ...others] = bandsOf(enemies);
  if (!largest) return "";
  const where = whereIs(centreOf(largest), view);
  if (others.length === 0) return `enemy in sight: ${tally(kindsOf(enemies), 2)}, ${where}`;
  return `${number(enemies.length)} enemies in sight, the largest band ${where}`;
}

export const idleWorkers = ({ own, catalogue }: Realm) =>
  own.filter(({ kind, activity }) => catalogue.isWorker(kind) && activity === "none").length;

export function goods({ treasury }: Realm): string {
  if (!treasury) return "you have no realm";
  const stocks = resources.map((resource) => `${number(treasury.goods[resource])} ${resource}`);
  return phrase(...stocks, `supply ${treasury.supply} of ${treasury.most_supply}`);
}

/** The most pressing comes first, since the player can cut it short. */
export function situation(view: View, now: number): string[] {
  const { realm } = view;
  const { catalogue, own } = realm;
  const workers = own.filter(({ kind }) => catalogue.isWorker(kind));
  const army = own.filter(({ kind }) => catalogue.unit(kind) && !catalogue.isWorker(kind));
  const sheltered = realm.inventory.held.filter(({ kind }) => catalogue.unit(kind)).length;
  const moving = army.filter(({ moved }) => moved).length;
  const rising = own.filter(({ kind, progress }) => catalogue.building(kind) && progress < 100).map(({ kind }) => kind);
  const queued = own.flatMap(({ id }) => realm.workAt(id)?.queue ?? []);
  return [
    fighting(view, now),
    enemiesInSight(view) || "no enemy in sight",
    countdownOf(realm),
    army.length > 0 &&
      phrase(`army of ${army.length}`, whereIs(middleOf(army), view), moving > 0 && `${moving} moving`),
    workers.length > 0 && `${counted(workers.length, "worker")}, ${idleWorkers(realm)} idle`,
    sheltered > 0 && `${sheltered} sheltered`,
    rising.length > 0 && `building ${tally(rising)}`,
    queued.length > 0 && `making ${tally(queued)}`,
    view.objective && `objective: ${view.objective}`,
  ].filter((part): part is string => Boolean(part));
}
