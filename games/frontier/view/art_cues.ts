// What Frontier's happenings are called in an art manifest, and the presenter that plays the manifest's sounds.
import { Chorus } from "@myriad/art/chorus";
import type { Ear } from "@myriad/ear/ear";
import type { Spot } from "@myriad/grid";
import type { Presenter } from "@myriad/presenter";
import type { Happening } from "./happening";
import type { View } from "./view";

const events = { struck: "strike", hurt: "hurt", died: "die" };

export function cueOf(happening: Happening): { event: string; kind?: string; spot?: Spot } | undefined {
  if ("actor" in happening)
    return { event: events[happening.type], kind: happening.actor.latest.kind, spot: happening.actor };
  if (happening.type === "ordered") return { event: happening.command.type, spot: happening.goal };
  if (happening.type === "alerted") return { event: happening.urgent ? "alarm" : "news", spot: happening.spot };
  return happening.type === "heard" ? { event: happening.reply.type } : undefined;
}

export class ArtCues implements Presenter<Happening> {
  private readonly chorus: Chorus;

  constructor(
    private readonly view: View,
    ear: Pick<Ear, "play">,
  ) {
    this.chorus = new Chorus(ear);
  }

  notice(happening: Happening): void {
    const cue = cueOf(happening);
    const sound = cue && this.view.realm.art.soundOf(cue.event, cue.kind);
    if (sound) this.chorus.add(sound, this.view.cursor.spot, cue.spot);
  }

  update(): void {
    this.chorus.sing();
  }
}
