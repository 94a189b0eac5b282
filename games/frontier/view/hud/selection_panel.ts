// Tells of what is selected: one thing in full, or many by their kinds.
import type { Actor } from "@myriad/web/map";
import type { Message, PlayerNames, Sighting } from "@myriad/web/net";
import {
  box,
  button,
  type Child,
  counted,
  element,
  faint,
  make,
  number,
  refill,
  sentence,
  spaced,
  titled,
  write,
} from "@myriad/web/ui";
import { contentsOf } from "../audio/descriptions";
import { caveExit, caveMouth, heroOf, holyGroundTiles, holySite, isItem, items, resources } from "../state/catalogue";
import type { View } from "../state/view";
import { picture } from "./icons";
import { activities, describeBuilding, foesOf } from "./tooltips";

type Meter = [sort: string, share: number, text: string];

function meter([sort, share, text]: Meter): HTMLElement {
  const made = box(`meter ${sort}`, text);
  made.style.setProperty("--share", `${Math.round(share * 100)}%`);
  return made;
}

export class SelectionPanel {
  constructor(
    private readonly view: View,
    private readonly names: PlayerNames,
    private readonly send: (command: Message) => void,
  ) {}

  show(): void {
    const actors = this.view.selection.actors();
    const one = actors.length === 1 ? actors[0].latest : undefined;
    const kinds = [...new Set(actors.map(({ latest }) => latest.kind))].sort();
    const counts = kinds.map((kind) => actors.filter(({ latest }) => latest.kind === kind).length);
    const summary = kinds.map((kind, at) => counted(counts[at], spaced(kind))).join(" · ");
    element("selection").classList.toggle("empty", actors.length === 0);
    write("selected", one ? this.titleOf(one) : summary || "Nothing selected");
    const icons = kinds.map((kind) => this.view.realm.art.kinds.get(kind)?.icon);
    refill(element("portrait"), [one?.kind, one?.owner, one?.banner, icons], () => [
      one && picture(this.view.realm, one.kind, one.banner || one.owner),
    ]);
    const meters = one ? this.metersOf(one) : [];
    refill(element("meters"), meters, () => meters.map(meter));
    const queue = (one && this.view.realm.workAt(one.id)?.queue) || [];
    const facts = one
      ? [sentence(contentsOf(this.view.realm, one)), this.factsOf(one)].filter(Boolean).join(" · ")
      : "";
    refill(element("members"), [one?.id, queue, facts, kinds, counts, icons], () => {
      if (!one) return kinds.map((kind, at) => this.kindButton(kind, counts[at]));
      return queue.length > 0 ? queue.map((job, place) => this.jobButton(one, job, place)) : [faint(facts)];
    });
  }

  private titleOf({ kind, owner, activity, variant, banner }: Sighting): string {
    const { catalogue, teams } = this.view.realm;
    const unit = catalogue.unit(kind);
    const holder = banner || owner;
    const standing = teams.isFriend(holder)
      ? " (ally)"
      : this.view.realm.recordOf(holder)?.shielded
        ? " (shielded)"
        : "";
    const parts = [
      titled(kind),
      unit?.role === "hero" && `level ${variant}`,
      holder !== teams.viewer && holder !== 0 && this.names.of(holder) + standing,
      unit && activities[activity],
    ];
    return parts.filter(Boolean).join(" · ");
  }

  private metersOf(one: Sighting): Meter[] {
    const { realm } = this.view;
    const { kind, health, mostHealth, progress } = one;
    const deposit = realm.catalogue.deposit(kind);
    if (deposit) return [["work", health / mostHealth, `${number(health)} ${deposit.resource} left`]];
    if (kind === holySite) return progress > 0 ? [["work", progress / 100, "Being taken"]] : [];
    if (mostHealth === 0) return [];
    const meters: Meter[] = [["health", health / mostHealth, `${health} / ${mostHealth}`]];
    const work = realm.workAt(one.id);
    if (realm.catalogue.building(kind) && progress < 100) meters.push(["work", progress / 100, `${progress}% built`]);
    if (work?.queue.length) {
      meters.push([
        "work",
        realm.workDoneAt(one.id) ?? 0,
        `${titled(work.queue[0])} in ${realm.secondsUntil(work.done_at)} s`,
      ]);
    }
    if (realm.catalogue.unit(kind)?.role === "hero" && one.owner === realm.teams.viewer) {
      const hero = heroOf(one);
      meters.push(["mana", hero.mana / Math.max(hero.mostMana, 1), `${hero.mana} / ${hero.mostMana} mana`]);
      meters.push(["work", realm.catalogue.shareOfLevel(hero), `${hero.experience} experience`]);
    }
    return meters;
  }

  private factsOf({ kind, owner, variant, details }: Sighting): string {
    const { realm } = this.view;
    const [unit, building, deposit] = [
      realm.catalogue.unit(kind),
      realm.catalogue.building(kind),
      realm.catalogue.deposit(kind),
    ];
    if (kind === holySite)
      return `Keep units within ${holyGroundTiles} tiles, with no enemy there, to take it and its nature powers.`;
    if (isItem(kind)) return `${items[kind].about} A hero can pick it up.`;
    if (kind === caveMouth) return "Units can enter. Its treasure is guarded.";
    if (kind === caveExit) return "Units that enter it come out in the open.";
    if (deposit) return `${variant} of ${deposit.workers} workers at work. Right-click it with workers to gather.`;
    if (building) return describeBuilding(realm.catalogue, building);
    if (!unit) return "";
    const { attack = 0, armour = 0 } = realm.recordOf(owner) ?? {};
    const raised = (base: number, gain: number) => (gain > 0 ? `${base} + ${gain}` : base);
    const facts = [`Damage ${raised(unit.damage, attack)}`, `armour ${raised(unit.armour, armour)}`];
    if (unit.bonus > 0) facts.push(`strong against ${foesOf(unit)}`);
    if (unit.role === "worker" && details[0] > 0) facts.push(`carrying ${details[0]} ${resources[variant - 1]}`);
    return facts.join(" · ");
  }

  private kindButton(kind: string, count: number): Child {
    const { selection, realm } = this.view;
    const narrow = ({ shiftKey }: MouseEvent) => {
      selection.choose(selection.actors().filter(({ latest }: Actor) => (latest.kind === kind) !== shiftKey));
      this.show();
    };
    const made = button(picture(realm, kind), narrow, "slot");
    made.append(make("kbd", {}, String(count)));
    made.ariaLabel = `Keep only the ${counted(count, spaced(kind))}`;
    made.title = `Keep only each ${spaced(kind)}; with Shift, leave them out`;
    return made;
  }

  private jobButton(building: Sighting, job: string, place: number): Child {
    const cancel = () => this.send({ type: "cancel", building: String(building.id), place });
    const made = button(picture(this.view.realm, job), cancel, "slot");
    made.title = made.ariaLabel = `Cancel ${spaced(job)}`;
    return made;
  }
}
