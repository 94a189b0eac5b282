// Names on what is in the sky and, from afar, the orbits.
import { rgb } from "@myriad/web/draw";
import { type Pixel, type SpaceCamera, writtenLength } from "@myriad/web/space";
import { titled } from "@myriad/web/ui";
import { Vector3 } from "three";
import { contactColours } from "../render/colours";
import type { World } from "../state/world";
import type { Pen } from "./pen";

const ink = rgb(0xa9c8e8);
const orbitPoints = 180;
const labelRoom = { x: 120, y: 16 };

/** As a circle through where it is now, as level as can be. */
function drawOrbit(pen: Pen, camera: SpaceCamera, place: Vector3, centre: Vector3): void {
  const spoke = place.clone().sub(centre);
  if (camera.pixelsAcross(spoke.length(), centre) < 6) return;
  const tangent = new Vector3(0, 0, 1).cross(spoke).setLength(spoke.length());
  const points = Array.from({ length: orbitPoints + 1 }, (_, nth) => {
    const angle = (2 * Math.PI * nth) / orbitPoints;
    return camera.pixelOf(
      centre.clone().addScaledVector(spoke, Math.cos(angle)).addScaledVector(tangent, Math.sin(angle)),
    );
  });
  pen.use(ink, 0.28, 1).line(...points);
}

export function markSky(pen: Pen, camera: SpaceCamera, world: World, isAfar: boolean): void {
  const { sky } = world.tracker;
  const taken: Pixel[] = [];
  const isEclipsed = (place: Vector3) =>
    world.settings.celestials.some(({ kind, radius_metres }, nth) => {
      const [way, globe] = [place.clone().sub(camera.position), sky[nth].clone().sub(camera.position)];
      if (kind === "site" || globe.length() >= way.length()) return false;
      return way.angleTo(globe) < Math.asin(radius_metres / globe.length());
    });
  for (const [nth, { name, kind, parent, radius_metres }] of world.settings.celestials.entries()) {
    const place = sky[nth];
    if (isAfar && kind !== "star" && sky[parent]) drawOrbit(pen, camera, place, sky[parent]);
    const pixel = camera.pixelOf(place);
    const size = kind === "site" ? 0 : camera.pixelsAcross(radius_metres, place);
    const isHere = !isAfar && nth === world.site?.celestial;
    if (!camera.shows(pixel) || isHere || isEclipsed(place) || size > camera.height / 8) continue;
    if (taken.some(({ x, y }) => Math.abs(x - pixel.x) < labelRoom.x && Math.abs(y - pixel.y) < labelRoom.y)) continue;
    taken.push(pixel);
    pen.use(ink, isAfar ? 0.95 : 0.6, 1);
    if (kind === "site") pen.diamond(pixel, 3);
    pen.label({ x: pixel.x + size + 12, y: pixel.y }, `${titled(name)}  ${writtenLength(place.length())}`, "left");
  }
  const here = camera.pixelOf(new Vector3());
  if (isAfar && here) pen.use(contactColours.own, 1, 2).ring(here, 7);
}
