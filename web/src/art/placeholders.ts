// What is shown and played in place of art that is broken, and the card that carries a texture with no model.
import { BoxGeometry, CanvasTexture, Group, Mesh, MeshStandardMaterial, PlaneGeometry, type Texture } from "three";
import type { Sound } from "../audio/mixer";

const magenta = "#ff00dc";

export const buzz: Sound = [{ wave: "square", hertz: 110, ms: 180, gain: 0.4 }];

function sign(text: string, width: number, height: number): HTMLCanvasElement {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return canvas;
  pen.fillStyle = magenta;
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = "#000";
  pen.fillRect(6, 6, width - 12, height - 12);
  Object.assign(pen, { fillStyle: "#fff", font: "bold 40px sans-serif", textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, width / 2, height / 2, width - 20);
  return canvas;
}

export const placeholderIcon = (name: string) => sign(name, 128, 128).toDataURL();

/** It stands on the ground, a tile wide, and leans back to face the camera. */
export function card(map: Texture): Mesh {
  const { width, height } = map.image as { width: number; height: number };
  const tall = height / width;
  const shape = new PlaneGeometry(1, tall).translate(0, tall / 2, 0).rotateX(-0.8);
  return new Mesh(shape, new MeshStandardMaterial({ map }));
}

export function placeholderModel(name: string): Group {
  const crate = new Mesh(new BoxGeometry(0.7, 0.7, 0.7), new MeshStandardMaterial({ color: magenta }));
  const label = card(new CanvasTexture(sign(name, 384, 72)));
  crate.position.y = 0.35;
  label.position.y = 0.9;
  label.scale.setScalar(2.6);
  return new Group().add(crate, label);
}
