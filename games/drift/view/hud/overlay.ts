// The marks over the picture: the sight, contacts, the target and its lead, and the cockpit's frame.
import { rgb } from "@myriad/palette";
import type { Body } from "@myriad/space/bodies";
import { writtenLength } from "@myriad/space/lengths";
import type { Lens } from "@myriad/space/lens";
import type { Rig } from "@myriad/space/rig";
import { Vector3 } from "three";
import type { Helm } from "../helm";
import { sortColours } from "../look/colours";
import type { Situation } from "../situation";
import { Pen } from "./pen";
import { drawScope } from "./scope";
import { markSky } from "./sky_marks";

const [sight, strut, white] = [0x9fe6ff, 0x0b121c, 0xffffff].map(rgb);
/** From farther out than this, the marks of flight would all fall on one spot. */
const farthestFlightView = 100_000;
const mostMarks = 150;
const sightMetres = 1500;

export class Overlay {
  private readonly pen: Pen;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly situation: Situation,
    private readonly helm: Helm,
    private readonly lens: Lens,
    private readonly rig: Rig,
  ) {
    this.pen = new Pen(canvas.getContext("2d") as CanvasRenderingContext2D);
  }

  draw(pixelRatio: number, isHit: boolean): void {
    const { canvas, pen, lens, situation } = this;
    const { me, target } = situation;
    const [width, height] = [Math.floor(lens.width * pixelRatio), Math.floor(lens.height * pixelRatio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    pen.context.clearRect(0, 0, lens.width, lens.height);
    const isAfar = lens.position.length() > farthestFlightView;
    markSky(pen, lens, situation, isAfar);
    if (isAfar || !me || situation.isDocked) return;
    if (this.rig.inCockpit) this.frameCockpit();
    if (isHit) pen.use(sortColours.hostile, 0.35, 24).context.strokeRect(0, 0, lens.width, lens.height);
    this.markContacts();
    this.markHeading(me);
    if (target) this.markTarget(target);
    drawScope(pen, lens, situation, me);
  }

  erase(left: number, top: number, width: number, height: number): void {
    this.pen.context.clearRect(left, top, width, height);
  }

  private frameCockpit(): void {
    const { pen, lens } = this;
    for (const side of [-1, 1]) {
      const at = (out: number, down: number) => ({ x: (lens.width * (1 + side * out)) / 2, y: lens.height * down });
      const sill = [at(0, 0.8), at(0.3, 0.8), at(0.52, 0.86), at(1, 0.8)];
      const pillar = [at(0.5, 0.86), at(0.8, 0.3), at(0.62, 0), at(0.68, 0), at(0.85, 0.3), at(0.6, 0.86)];
      for (const [edge, rest] of [
        [pillar, []],
        [sill, [at(1, 1), at(-0.002, 1), at(-0.002, 0.8)]],
      ]) {
        pen.use(strut).shape(...edge, ...rest);
        pen.use(sight, 0.3, 1).line(...edge);
      }
    }
  }

  private markContacts(): void {
    const { pen, lens, situation } = this;
    const nearestFirst = situation
      .contacts("own", "hostile", "neutral", "station", "crate")
      .sort((a, b) => a.position.lengthSq() - b.position.lengthSq());
    for (const body of nearestFirst.slice(0, mostMarks)) {
      const pixel = lens.pixelOf(body.position);
      const size = lens.pixelsAcross(body.radius, body.position) + 6;
      if (body.id === situation.targetId || !lens.shows(pixel) || size > 50) continue;
      const sort = situation.sortOf(body);
      pen.use(sortColours[sort], 0.75, 1.2);
      if (sort === "hostile") pen.diamond(pixel, size + 2);
      else if (sort === "own") pen.ring(pixel, size);
      else pen.brackets(pixel, size);
    }
  }

  private markHeading(me: Body): void {
    const { pen, lens, situation, helm } = this;
    const { velocity } = situation.around;
    const range = situation.aimPoint?.length() ?? sightMetres;
    const nose = lens.pixelOf(new Vector3(range, 0, 0).applyQuaternion(me.facing));
    const course = velocity.length() > 2 && lens.pixelOf(velocity.clone().setLength(range));
    if (course) pen.use(white, 0.6, 1).ring(course, 4);
    if (!nose) return;
    pen.use(sight, 0.9);
    for (const angle of [0, Math.PI / 2, Math.PI]) {
      const at = (out: number) => ({ x: nose.x + out * Math.cos(angle), y: nose.y + out * Math.sin(angle) });
      pen.line(at(8), at(18));
    }
    pen.ring(nose, 1.2, 1, true);
    if (!helm.stick) return;
    pen.use(sight, 0.4).line(nose, { x: nose.x + 120 * helm.stick.right, y: nose.y - 120 * helm.stick.up });
  }

  private markTarget(target: Body): void {
    const { pen, lens, situation } = this;
    const pixel = lens.pixelOf(target.position);
    const range = writtenLength(situation.gapTo(target));
    pen.use(sortColours[situation.sortOf(target)], 1, 2);
    if (!lens.shows(pixel)) {
      this.pointAt(target, range);
      return;
    }
    const size = Math.min(lens.pixelsAcross(target.radius, target.position) + 12, lens.height / 3);
    pen.brackets(pixel, size);
    pen.label({ x: pixel.x, y: pixel.y + size + 12 }, range);
    const lead = situation.lead && lens.pixelOf(situation.lead);
    if (!lead) return;
    pen.use(white, 0.35, 1).line(pixel, lead);
    pen.use(white).diamond(lead, 5);
  }

  private pointAt(target: Body, range: string): void {
    const { pen, lens } = this;
    const { right, up } = lens.offsetOf(target.position);
    const [bearing, radius] = [Math.atan2(-up, right), 0.27 * Math.min(lens.width, lens.height)];
    const at = (out: number, turn = 0) => ({
      x: lens.width / 2 + (radius + out) * Math.cos(bearing + turn / radius),
      y: lens.height / 2 + (radius + out) * Math.sin(bearing + turn / radius),
    });
    pen.shape(at(18), at(0, 9), at(5), at(0, -9));
    pen.label(at(-24), range);
  }
}
