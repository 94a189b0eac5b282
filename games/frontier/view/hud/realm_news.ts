// Tells the player what has changed between one briefing and the next.
import { spotOf } from "@myriad/grid";
import type { Hotkeys } from "@myriad/hotkeys";
import { titled } from "@myriad/ui/words";
import { type Held, itemNews } from "../belongings";
import { isItem } from "../catalogue";
import type { Affairs } from "../realm";
import type { Hud } from "./hud";
import { announce, notify } from "./notices";
import { type Court, defeatPage } from "./realm_pages";

const mostItemsNamed = 4;

interface Audience {
  court: Court;
  hud: Hud;
  hotkeys: Hotkeys;
  inWorld: boolean;
}

export function tellOfBelongings(
  { court: { view }, hud }: Audience,
  before: readonly Held[],
  now: readonly Held[],
): void {
  const [had, has] = [before, now].map((all) => all.filter(({ kind }) => isItem(kind)));
  const news = itemNews(had, has);
  if (news.length > 0) notify(news.slice(0, mostItemsNamed).join(", "));
  for (const unit of now.filter(({ id, kind }) => !isItem(kind) && before.every((old) => old.id !== id)))
    hud.alert(`${titled(unit.kind)} sheltered`, view.cast.actors.get(BigInt(unit.in))?.latest);
}

export function tellOfAffairs(
  { court, hud, hotkeys, inWorld }: Audience,
  before: Affairs | undefined,
  now: Affairs,
): void {
  const { view, sheet } = court;
  if (now.defeated && !before?.defeated) {
    if (inWorld) sheet.show(defeatPage(court));
    else announce("You are out of this match.");
  }
  if (before?.defeated && !now.defeated) {
    sheet.back();
    view.lookAt([spotOf(now.home)]);
  }
  if (!inWorld) return;
  const gained = (list: number[], old: number[] = []) => list.some((player) => !old.includes(player));
  const key = hotkeys.nameOf("players");
  if (gained(now.offers_received, before?.offers_received)) hud.alert(`You are offered an alliance: press ${key}`);
  if (!before) return;
  if (gained(now.allies, before.allies)) hud.alert("You have a new ally");
  if (gained(before.allies, now.allies)) hud.alert("An alliance has ended", undefined, true);
  if (before.shield_until > 0 && now.shield_until === 0) hud.alert("Your shield is down", undefined, true);
}
