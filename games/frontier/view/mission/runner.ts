// Leads the player through the mission: shows the objective, points at things, and carries out the triggers.
import { spotOf } from "@myriad/web/map";
import type { Message } from "@myriad/web/net";
import type { Notices } from "@myriad/web/shell";
import { element, faint, type Hotkeys, make, refill } from "@myriad/web/ui";
import { sessionStore } from "@myriad/web/util";
import type { Hud } from "../hud/hud";
import type { View } from "../state/view";
import source from "./first.toml?raw";
import { measured, Progress, type Saved } from "./progress";
import { parseScript, withKeys } from "./script";

export const missionVictory = "mission";

export class MissionRunner {
  private room = "";
  private progress?: Progress;

  constructor(
    private readonly view: View,
    private readonly hud: Hud,
    private readonly hotkeys: Hotkeys,
    private readonly notices: Notices,
    private readonly send: (command: Message) => void,
  ) {}

  /** The request that makes the mission's room. */
  roomRequest(): Message {
    const { title, seed } = this.read();
    return { type: "create_room", title, seed, listed: false, victory: missionVictory, seats: [{}] };
  }

  stop(): void {
    this.room = this.view.objective = "";
    this.progress = this.hud.highlighted = undefined;
    refill(element("objective"), [], () => []);
  }

  update(room: string): void {
    if (room !== this.room) this.start(room);
    const { progress, view } = this;
    if (!progress) return;
    const selected = view.selection.own().map(({ latest }) => latest);
    const spoken = (text: string) => withKeys(text, (action) => `“${this.hotkeys.nameOf(action)}”`);
    const before = JSON.stringify(progress.saved);
    for (const { say, raid } of progress.advance(view.realm, selected)) {
      if (say) this.notices.announce(spoken(say));
      if (raid > 0) this.send({ type: "raid", count: raid });
    }
    if (JSON.stringify(progress.saved) !== before)
      sessionStore.set("mission", JSON.stringify({ [room]: progress.saved }));

    const { text = "Win the match", help = "", by_ear = "", until, urge, beacon } = progress.current ?? {};
    const { holy_sites, homes } = view.realm.catalogue.settings;
    const goal = beacon && { holy_site: holy_sites[0], camp: homes.at(-1) }[beacon];
    view.beacon = goal && spotOf(goal);
    this.hud.highlighted = urge;
    const tally =
      until && until.count > 1
        ? ` (${measured(until, view.realm, selected)} of ${until.count})`.replace(/(?<=.) /g, "\u00a0")
        : "";
    const step = `${progress.script.title} · ${progress.saved.metAt.length + 1} of ${progress.script.objectives.length}`;
    const advice =
      view.cursor.inUse && by_ear ? withKeys(by_ear, (action) => this.hotkeys.spokenNameOf(action)) : spoken(help);
    if (!view.objective.startsWith(text))
      view.presenters.notice({ type: "announced", topic: "objective", text: `${text}. ${advice}` });
    view.objective = text + tally;
    const lines = [step, text + tally, advice];
    refill(element("objective"), lines, () => [faint(lines[0]), make("h2", {}, lines[1]), make("p", {}, lines[2])]);
  }

  private start(room: string): void {
    this.room = room;
    const { units, buildings, upgrades, spells } = this.view.realm.catalogue.settings;
    try {
      const script = this.read([...units, ...buildings, ...upgrades, ...spells].map(({ name }) => name));
      this.progress = new Progress(
        script,
        (sessionStore.parsed("mission") as Record<string, Saved> | undefined)?.[room],
      );
    } catch (error) {
      this.notices.announce(`The mission does not suit this server's balance: ${(error as Error).message}`);
    }
  }

  private read(kinds?: string[]) {
    return parseScript("first.toml", source, { kinds, actions: this.hotkeys.bindings.map(([action]) => action) });
  }
}
