// The radar scope: a disc in the ship's plane, with a stalk up or down to each contact.
import { rangeOf, remotenessOf } from "@myriad/web/audio";
import { rgb } from "@myriad/web/draw";
import { type Body, type SpaceCamera, toLocal } from "@myriad/web/space";
import { contactColours } from "../render/colours";
import type { World } from "../state/world";
import type { Pen } from "./pen";

const scale = { near: 100, far: 15_000 };
const squash = 0.42;
const mostBlips = 300;
const [glass, etching] = [0x060d18, 0x7fdcff].map(rgb);

export function drawRadar(pen: Pen, camera: SpaceCamera, world: World, me: Body): void {
  const radius = Math.min(camera.height * 0.15, camera.width * 0.12);
  const centre = { x: camera.width / 2, y: camera.height - radius * 0.66 };
  pen.use(glass, 0.7).ring(centre, radius, squash, true);
  pen.use(etching, 0.35, 1);
  for (const share of [1 / 3, 2 / 3, 1]) pen.ring(centre, radius * share, squash);
  const rim = (side: number) => ({ x: centre.x + side * radius * 0.7, y: centre.y - radius * squash * 0.7 });
  pen.line(rim(-1), centre, rim(1));
  const contacts = world.contacts().filter(({ position }) => position.length() < scale.far);
  for (const body of contacts.sort((a, b) => a.position.lengthSq() - b.position.lengthSq()).slice(0, mostBlips)) {
    const [offset, type] = [toLocal(me.facing, body.position), world.typeOf(body)];
    const pixels = (radius * remotenessOf(offset, scale)) / (rangeOf(offset) || 1);
    const foot = { x: centre.x + offset.right * pixels, y: centre.y - offset.forward * pixels * squash };
    const head = { x: foot.x, y: foot.y - offset.up * pixels * 0.55 };
    if (type !== "rock") pen.use(contactColours[type], 0.6, 1).line(foot, head);
    pen.use(contactColours[type], type === "rock" ? 0.5 : 1, 1);
    pen.ring(head, type === "station" ? 3.5 : type === "rock" ? 1 : 2, 1, true);
    if (body.id === world.targetId) pen.brackets(head, 6);
  }
}
