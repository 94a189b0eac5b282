// Quick ways to a part of one's realm: idle workers, the army, halls, heroes and the numbered groups.
import type { Actor } from "@myriad/web/map";
import type { Sighting } from "@myriad/web/net";
import { button, element, type Hotkeys, make, refill, spaced } from "@myriad/web/ui";
import { describeMany, kindsOf, tally } from "../audio/descriptions";
import { groupNumbers } from "../input/bindings";
import type { View } from "../state/view";
import { picture } from "./icons";

const doubleTapMs = 450;
const lacking: Record<string, string> = {
  idle_worker: "No idle workers",
  army: "No army",
  hall: "No hall",
  hero: "No hero",
};

export class Shortcuts {
  private last = { action: "", at: 0 };

  constructor(
    private readonly view: View,
    private readonly hotkeys: Hotkeys,
  ) {}

  /** False if the action is not one of these. */
  run(action: string, { shiftKey, ctrlKey, metaKey, timeStamp }: KeyboardEvent | MouseEvent): boolean {
    const { selection } = this.view;
    const members = this.membersOf(action);
    if (!members) return false;
    const again = this.last.action === action && timeStamp < this.last.at + doubleTapMs;
    this.last = { action, at: timeStamp };
    const isGroup = action.startsWith("group_");
    if (isGroup && (ctrlKey || metaKey || shiftKey)) {
      selection.assignGroup(Number(action.at(-1)), shiftKey);
      this.last.action = "";
      this.view.tell(`${spaced(action)} is ${tally(kindsOf(this.membersOf(action) ?? [])) || "empty"}`);
      return true;
    }
    if (members.length > 0 && (isGroup || action === "army" || shiftKey)) {
      selection.choose(members);
      if (again) this.view.lookAt(members);
    } else if (members.length > 0) {
      const next = members[(members.findIndex((actor) => selection.has(actor)) + 1) % members.length];
      selection.choose([next]);
      this.view.lookAt([next]);
    }
    const chosen = members.length > 0 && describeMany(this.view.realm, selection.actors());
    this.view.tell(chosen || (lacking[action] ?? `${spaced(action)} is empty`));
    return true;
  }

  show(): void {
    const labels = { idle_worker: "Idle workers", army: "Army", hero: "Heroes" };
    const actions = [
      ...Object.entries(labels),
      ...groupNumbers.map((number) => [`group_${number}`, `Group ${number}`]),
    ];
    const shown = actions.flatMap(([action, label]) => {
      const members = this.membersOf(action) ?? [];
      const kind = action === "army" ? action : members[0]?.latest.kind;
      return members.length > 0 ? { action, label, kind, count: members.length, key: this.hotkeys.nameOf(action) } : [];
    });
    const icons = shown.map(({ kind }) => this.view.realm.art.kinds.get(kind)?.icon);
    refill(element("shortcuts"), [shown, icons], () =>
      shown.map(({ action, label, kind, count, key }) => {
        const made = button(picture(this.view.realm, kind), (event) => this.run(action, event), `slot ${action}`);
        made.append(
          make("span", { className: "unseen" }, label),
          make("kbd", {}, key),
          make("small", {}, action === "idle_worker" ? `${count} idle` : String(count)),
        );
        made.title = label;
        return made;
      }),
    );
  }

  private membersOf(action: string): Actor[] | undefined {
    const { tracker, realm, selection } = this.view;
    const { catalogue } = realm;
    if (action.startsWith("group_")) return selection.group(Number(action.at(-1)));
    const filters: Record<string, (own: Sighting) => boolean> = {
      idle_worker: ({ kind, activity }) => catalogue.isWorker(kind) && activity === "none",
      army: ({ kind }) => !catalogue.isFixed(kind) && !catalogue.isWorker(kind),
      hall: ({ kind }) => kind === catalogue.settings.realm.hall,
      hero: ({ kind }) => catalogue.unit(kind)?.role === "hero",
    };
    if (!filters[action]) return undefined;
    // The client lists entities by region, so their order changes as they walk.
    const members = realm.own.filter(filters[action]).sort((a, b) => (a.id < b.id ? -1 : 1));
    return members.flatMap(({ id }) => tracker.actors.get(id) ?? []);
  }
}
