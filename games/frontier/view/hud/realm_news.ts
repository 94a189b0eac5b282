// Tells the player what has changed between one briefing and the next.
import { spotOf } from "@myriad/web/map";
import type { Notices } from "@myriad/web/shell";
import { type Hotkeys, titled } from "@myriad/web/ui";
import { type DialogContext, defeatPage } from "../dialogs/realm_pages";
import { isItem } from "../state/catalogue";
import { type Held, itemNews } from "../state/inventory";
import type { Affairs } from "../state/realm";
import type { Hud } from "./hud";

const mostItemsNamed = 4;

interface NewsContext {
  context: DialogContext;
  hud: Hud;
  hotkeys: Hotkeys;
  notices: Notices;
  inWorld: boolean;
}

export function reportItems(
  { context: { view }, hud, notices }: NewsContext,
  before: readonly Held[],
  now: readonly Held[],
): void {
  const [had, has] = [before, now].map((all) => all.filter(({ kind }) => isItem(kind)));
  const news = itemNews(had, has);
  if (news.length > 0) notices.answer(news.slice(0, mostItemsNamed).join(", "));
  for (const unit of now.filter(({ id, kind }) => !isItem(kind) && before.every((old) => old.id !== id)))
    hud.alert(`${titled(unit.kind)} sheltered`, view.tracker.actors.get(BigInt(unit.in))?.latest);
}

export function reportAffairs(
  { context, hud, hotkeys, notices, inWorld }: NewsContext,
  before: Affairs | undefined,
  now: Affairs,
): void {
  const { view, dialog } = context;
  if (now.defeated && !before?.defeated) {
    if (inWorld) dialog.show(defeatPage(context));
    else notices.announce("You are out of this match.");
  }
  if (before?.defeated && !now.defeated) {
    dialog.back();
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
