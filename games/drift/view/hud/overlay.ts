// The marks over the picture: the sight, contacts, the target and its lead, and the cockpit's frame.
import { rgb } from "@myriad/web/draw";
import { type Body, type CameraRig, type SpaceCamera, writtenLength } from "@myriad/web/space";
import { Vector3 } from "three";
import type { FlightControls } from "../input/flight_controls";
import { contactColours } from "../render/colours";
import type { World } from "../state/world";
import { Pen } from "./pen";
import { drawRadar } from "./radar";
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
    private readonly world: World,
    private readonly flight: FlightControls,
    private readonly camera: SpaceCamera,
    private readonly rig: CameraRig,
  ) {
    this.pen = new Pen(canvas.getContext("2d") as CanvasRenderingContext2D);
  }

  draw(pixelRatio: number, isHit: boolean): void {
    const { canvas, pen, camera, world } = this;
    const { me, target } = world;
    const [width, height] = [Math.floor(camera.width * pixelRatio), Math.floor(camera.height * pixelRatio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.context.setTransform(pixelRatio, 0, 0, pixelRatio, 0, 0);
    pen.context.clearRect(0, 0, camera.width, camera.height);
    const isAfar = camera.position.length() > farthestFlightView;
    markSky(pen, camera, world, isAfar);
    if (isAfar || !me || world.isDocked) return;
    if (this.rig.inCockpit) this.frameCockpit();
    if (isHit) pen.use(contactColours.hostile, 0.35, 24).context.strokeRect(0, 0, camera.width, camera.height);
    this.markContacts();
    this.markHeading(me);
    if (target) this.markTarget(target);
    drawRadar(pen, camera, world, me);
  }

  erase(left: number, top: number, width: number, height: number): void {
    this.pen.context.clearRect(left, top, width, height);
  }

  private frameCockpit(): void {
    const { pen, camera } = this;
    for (const side of [-1, 1]) {
      const at = (out: number, down: number) => ({ x: (camera.width * (1 + side * out)) / 2, y: camera.height * down });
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
    const { pen, camera, world } = this;
    const nearestFirst = world
      .contacts("own", "hostile", "neutral", "station", "crate")
      .sort((a, b) => a.position.lengthSq() - b.position.lengthSq());
    for (const body of nearestFirst.slice(0, mostMarks)) {
      const pixel = camera.pixelOf(body.position);
      const size = camera.pixelsAcross(body.radius, body.position) + 6;
      if (body.id === world.targetId || !camera.shows(pixel) || size > 50) continue;
      const type = world.typeOf(body);
      pen.use(contactColours[type], 0.75, 1.2);
      if (type === "hostile") pen.diamond(pixel, size + 2);
      else if (type === "own") pen.ring(pixel, size);
      else pen.brackets(pixel, size);
    }
  }

  private markHeading(me: Body): void {
    const { pen, camera, world, flight } = this;
    const { velocity } = world.tracker;
    const range = world.aimPoint?.length() ?? sightMetres;
    const nose = camera.pixelOf(new Vector3(range, 0, 0).applyQuaternion(me.facing));
    const course = velocity.length() > 2 && camera.pixelOf(velocity.clone().setLength(range));
    if (course) pen.use(white, 0.6, 1).ring(course, 4);
    if (!nose) return;
    pen.use(sight, 0.9);
    for (const angle of [0, Math.PI / 2, Math.PI]) {
      const at = (out: number) => ({ x: nose.x + out * Math.cos(angle), y: nose.y + out * Math.sin(angle) });
      pen.line(at(8), at(18));
    }
    pen.ring(nose, 1.2, 1, true);
    if (!flight.stick) return;
    pen.use(sight, 0.4).line(nose, { x: nose.x + 120 * flight.stick.right, y: nose.y - 120 * flight.stick.up });
  }

  private markTarget(target: Body): void {
    const { pen, camera, world } = this;
    const pixel = camera.pixelOf(target.position);
    const range = writtenLength(world.gapTo(target));
    pen.use(contactColours[world.typeOf(target)], 1, 2);
    if (!camera.shows(pixel)) {
      this.pointAt(target, range);
      return;
    }
    const size = Math.min(camera.pixelsAcross(target.radius, target.position) + 12, camera.height / 3);
    pen.brackets(pixel, size);
    pen.label({ x: pixel.x, y: pixel.y + size + 12 }, range);
    const lead = world.lead && camera.pixelOf(world.lead);
    if (!lead) return;
    pen.use(white, 0.35, 1).line(pixel, lead);
    pen.use(white).diamond(lead, 5);
  }

  private pointAt(target: Body, range: string): void {
    const { pen, camera } = this;
    const { right, up } = camera.offsetOf(target.position);
    const [bearing, radius] = [Math.atan2(-up, right), 0.27 * Math.min(camera.width, camera.height)];
    const at = (out: number, turn = 0) => ({
      x: camera.width / 2 + (radius + out) * Math.cos(bearing + turn / radius),
      y: camera.height / 2 + (radius + out) * Math.sin(bearing + turn / radius),
    });
    pen.shape(at(18), at(0, 9), at(5), at(0, -9));
    pen.label(at(-24), range);
  }
}
