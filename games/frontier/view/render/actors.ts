// Draws what is in sight or remembered: each thing with its ring, its load and its bars.
import { paint, rgb } from "@myriad/web/draw";
import type { Actor, Camera, Selection } from "@myriad/web/map";
import { clamp } from "@myriad/web/util";
import { heroOf, holyGroundTiles, holySite, isCave, isItem, resources } from "../state/catalogue";
import type { Realm } from "../state/realm";
import type { Batches } from "./batches";
import { figureRadius } from "./figures";
import { emit, plumes } from "./particles";
import { drawSpell } from "./spells";

const [shadow, trodden, white, hostile, mana] = [0x0c1408, 0xa8996a, 0xffffff, 0xff7a33, 0x6fb4ff].map(rgb);
const [healthy, hurt, failing] = [0x9df0b4, 0xffd24a, 0xff5a3c].map(rgb);
const swingMs = 320;
const flashMs = 160;
const strangersBarMs = 1500;
const marginTiles = 8;

export class ActorPainter {
  private hovered?: Actor;
  private now = 0;

  constructor(
    private readonly batches: Batches,
    private readonly camera: Camera,
    private readonly realm: Realm,
    private readonly selection: Selection,
  ) {}

  draw(actors: Iterable<Actor>, hovered: Actor | undefined, now: number): void {
    this.hovered = hovered;
    this.now = now;
    const { catalogue } = this.realm;
    const [farLeft, farRight, nearRight] = this.camera.footprint();
    for (const actor of actors) {
      if (actor.x < farLeft.x - marginTiles || actor.x > farRight.x + marginTiles) continue;
      if (actor.y < farLeft.y - marginTiles || actor.y > nearRight.y + marginTiles) continue;
      const { kind } = actor.latest;
      const spell = catalogue.spell(kind);
      if (spell) this.batches.art.act(actor, white, now) ?? drawSpell(this.batches, actor, spell, now);
      else if (kind === holySite) this.drawHolySite(actor);
      else if (isItem(kind) || isCave(kind)) this.drawFind(actor);
      else if (catalogue.isFixed(kind)) this.drawStructure(actor);
      else this.drawUnit(actor);
    }
  }

  private drawUnit(actor: Actor): void {
    const { batches, now } = this;
    const { kind, owner, radius, variant, veiled } = actor.latest;
    const role = this.realm.catalogue.unit(kind)?.role;
    const [x, y, z] = batches.footOf(actor);
    const team = this.realm.teams.colourOf(owner);
    const size = (radius / figureRadius) * (role === "hero" ? 1.12 : 1);
    const stride = Math.sin(actor.walked * 5) * actor.gait;
    const swing = Math.sin(Math.PI * clamp((now - actor.struckAt) / swingMs, 0, 1));
    const upright = role === "siege" || role === "cavalry";
    const breath = 0.025 * Math.sin(now / 500 + actor.latest.x * 9);
    const lean = upright ? 0.05 * stride : breath + 0.1 * actor.gait + 0.35 * actor.anticipation(now) + 0.15 * swing;
    const flash = Math.max(this.flashOf(actor), veiled ? 0.3 : 0);
    const lifted = y + 0.05 * Math.abs(stride);
    const height = batches.art.act(actor, team, now, flash);
    if (height === undefined)
      batches.figure(kind).add(x, lifted, z, actor.facing, team, flash, size, lean, stride, swing);
    if (role === "worker") batches.loads[resources[variant - 1]]?.add(x, lifted, z, actor.facing, team, 0, size, lean);

    batches.ground.add(x, y, z, radius * 1.4, shadow, 0.35, 0, 0.7);
    if (role === "hero") batches.ground.add(x, y, z, radius * 2.1, paint.gold, 0.75, 0.72, 0.2);
    this.drawRing(actor, radius * 1.5, 0);
    const top = y + (height === undefined ? size * (role === "hero" ? 1.65 : 1.4) : height + 0.2);
    this.drawHealth(actor, top, radius * 1.15, role === "hero");
    if (role !== "hero" || !this.selection.owns(actor)) return;
    const hero = heroOf(actor.latest);
    batches.bars.add(x, top, z, radius * 1.15, mana, 0.9, hero.mana / Math.max(hero.mostMana, 1), 1);
  }

  private drawStructure(actor: Actor): void {
    const { batches, now } = this;
    const { kind, owner, radius, health, mostHealth, progress, inSight } = actor.latest;
    const [x, y, z] = batches.footOf(actor);
    const team = this.realm.teams.colourOf(owner);
    this.drawRing(actor, radius + 0.2, 1);
    if (this.realm.catalogue.deposit(kind)) {
      batches.addStructure(kind, actor, radius * 2 * (health > 0 ? 0.85 + (0.15 * health) / mostHealth : 0.45), team);
      return;
    }
    if (inSight && radius > 0.5) batches.ground.add(x, y, z, radius * 1.9, trodden, 0.7, 0, 0.5);
    const built = progress / 100;
    const height = batches.addStructure(kind, actor, radius * 2, team, { built, flash: this.flashOf(actor) * 0.3 });
    if (built < 1) batches.addStructure("scaffold", actor, radius * 2, team);
    if (!inSight) return;
    const top = y + height + 0.3;
    this.drawHealth(actor, top, radius * 0.7, this.selection.has(actor));
    const work = built < 1 ? built : this.realm.workDoneAt(actor.latest.id);
    if (work !== undefined) batches.bars.add(x, top, z, radius * 0.7, paint.gold, 0.9, work, 1);
    if (built < 1 || health > mostHealth / 2) return;
    emit(batches, plumes.smoke, actor, radius * 0.5, Math.ceil(radius * 4), now, height * 0.3);
    emit(
      batches,
      plumes.flame,
      actor,
      radius * 0.6,
      Math.ceil(radius * 10 * (1 - health / mostHealth)),
      now,
      height * 0.3,
    );
  }

  private drawFind(actor: Actor): void {
    const { kind, radius } = actor.latest;
    this.batches.addStructure(kind, actor, radius * 2, white);
    if (isItem(kind)) this.batches.ground.add(...this.batches.footOf(actor), 0.6, paint.gold, 0.7, 0, 0.8);
    this.drawRing(actor, radius + 0.3, 0);
  }

  private drawHolySite(actor: Actor): void {
    const { batches } = this;
    const { radius, banner, progress, inSight } = actor.latest;
    const foot = batches.footOf(actor);
    const colour = banner === 0 ? paint.magic : this.realm.teams.colourOf(banner);
    batches.addStructure(holySite, actor, radius * 2, colour);
    this.drawRing(actor, radius * 1.6, 0);
    if (!inSight) return;
    batches.ground.add(...foot, holyGroundTiles, colour, 0.55, 0.97);
    batches.ground.add(...foot, holyGroundTiles * 0.7, colour, 0.3, 0, 1);
    if (progress > 0) batches.ground.add(...foot, holyGroundTiles, paint.gold, 0.95, 0.92, 0, 0, 1 - progress / 100);
    emit(batches, plumes.holiness, actor, 1.2, 14, this.now);
  }

  private flashOf(actor: Actor): number {
    return 0.55 * clamp(1 - (this.now - actor.hurtAt) / flashMs, 0, 1);
  }

  private drawRing(actor: Actor, radius: number, square: number): void {
    const selected = this.selection.has(actor);
    if (!selected && actor !== this.hovered) return;
    const colour = this.realm.isFoe(actor.latest) ? hostile : white;
    this.batches.ground.add(
      ...this.batches.footOf(actor),
      radius,
      colour,
      selected ? 0.95 : 0.5,
      1 - 0.09 / radius,
      0,
      square,
    );
  }

  private drawHealth(actor: Actor, top: number, halfWidth: number, always: boolean): void {
    const { health, mostHealth, owner } = actor.latest;
    // A bar over every scratched stranger would bury a melee.
    const newsworthy = this.realm.teams.isFriend(owner)
      ? health < mostHealth * 0.95
      : this.now - actor.hurtAt < strangersBarMs;
    if (mostHealth === 0 || !(always || newsworthy || actor === this.hovered)) return;
    const share = health / mostHealth;
    const [x, , z] = this.batches.footOf(actor);
    this.batches.bars.add(x, top, z, halfWidth, share > 0.6 ? healthy : share > 0.3 ? hurt : failing, 0.9, share);
  }
}
