// What Frontier's events are called in an art manifest, and the presenter that plays the manifest's sounds.
import { type Ear, SoundBatch } from "@myriad/web/audio";
import type { Spot } from "@myriad/web/map";
import type { Presenter } from "@myriad/web/shell";
import type { GameEvent } from "../state/events";
import type { View } from "../state/view";

const events = { struck: "strike", hurt: "hurt", died: "die" };

export function cueOf(event: GameEvent): { event: string; kind?: string; spot?: Spot } | undefined {
  if ("actor" in event) return { event: events[event.type], kind: event.actor.latest.kind, spot: event.actor };
  if (event.type === "ordered") return { event: event.command.type, spot: event.goal };
  if (event.type === "alerted") return { event: event.urgent ? "alarm" : "news", spot: event.spot };
  return event.type === "heard" ? { event: event.reply.type } : undefined;
}

export class ArtCues implements Presenter<GameEvent> {
  private readonly soundBatch: SoundBatch;

  constructor(
    private readonly view: View,
    ear: Pick<Ear, "play">,
  ) {
    this.soundBatch = new SoundBatch(ear);
  }

  notice(event: GameEvent): void {
    const cue = cueOf(event);
    const sound = cue && this.view.realm.art.soundOf(cue.event, cue.kind);
    if (sound) this.soundBatch.add(sound, this.view.cursor.spot, cue.spot);
  }

  update(): void {
    this.soundBatch.flush();
  }
}
