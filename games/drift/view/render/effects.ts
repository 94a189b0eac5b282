// What glows: flames, bolts, beams, explosions, and the dust by which speed is felt.
import { type Colour, rgb } from "@myriad/web/draw";
import type { Body, DepthSlices, Drawable } from "@myriad/web/space";
import { MathUtils, Vector3 } from "three";
import { glowMaterial, glowShape } from "./materials";
import type { Model } from "./model_builder";
import { chance, scatter } from "./noise";

const glow: Drawable = { shape: glowShape(), material: glowMaterial, order: 1 };
const [flame, fire, laser, dust] = [0x55aaff, 0xff8a30, 0x50ffa0, 0x8098b8].map(rgb);
const still = new Vector3();
const mostBlasts = 48;
const blastSeconds = 1.8;
const [motes, dustMetres] = [130, 360];
const mostDustSpeed = 2500;

interface Blast {
  position: Vector3;
  /** In the frame, so that it stays behind when the ship turns away. */
  velocity: Vector3;
  radius: number;
  age: number;
  seed: number;
}

export class Effects {
  private blasts: Blast[] = [];
  private blastCount = 0;
  private readonly travelled = new Vector3();

  constructor(private readonly slices: DepthSlices) {}

  /** With a `taper` of 1 it narrows and fades to nothing along `span`. */
  line(from: Vector3, span: Vector3, width: number, colour: Colour, strength: number, taper = 0): void {
    const { x, y, z } = span;
    this.slices.add(glow, from, span.length() + width, width, colour, strength, { x, y, z, w: taper });
  }

  spot(at: Vector3, radius: number, colour: Colour, strength: number): void {
    this.line(at, still, radius, colour, strength);
  }

  /** `power` is from 0 to 1. */
  flames({ position, facing, radius }: Body, { nozzles }: Model, power: number): void {
    for (const nozzle of nozzles) {
      const width = nozzle.radius * radius;
      const from = nozzle.at.clone().multiplyScalar(radius).applyQuaternion(facing).add(position);
      const span = new Vector3(-width * (1.5 + power * (10 + 2 * Math.random())), 0, 0).applyQuaternion(facing);
      this.spot(from.clone().addScaledVector(span, 0.08), width * 2.2, flame, 0.4 + 0.3 * power);
      this.line(from, span, width * 1.5, flame, 0.2 + 0.8 * power, 0.9);
    }
  }

  bolt({ position, velocity }: Body, colour: Colour): void {
    const tail = velocity.clone().multiplyScalar(-0.04).clampLength(0, position.length());
    this.line(position, tail, 1.5, colour, 1.3, 0.7);
  }

  /** It ends on the nearest rock that lies along the nose. */
  beam({ position, facing, radius }: Body, rocks: readonly Body[], reach: number, now: number): void {
    const nose = new Vector3(1, 0, 0).applyQuaternion(facing);
    let length = reach;
    for (const rock of rocks) {
      const toRock = rock.position.clone().sub(position);
      const along = toRock.dot(nose);
      const inside = rock.radius ** 2 - (toRock.lengthSq() - along ** 2);
      if (along > 0 && inside > 0) length = Math.min(length, along - 0.85 * Math.sqrt(inside));
    }
    const from = new Vector3(0.9 * radius, 0, -0.15 * radius).applyQuaternion(facing).add(position);
    const end = position.clone().addScaledVector(nose, length);
    const pulse = 0.8 + 0.2 * Math.sin(now / 35);
    this.line(from, end.clone().sub(from), 0.7, laser, pulse, length < reach ? 0 : 0.95);
    if (length === reach) return;
    this.spot(end, 16 * pulse, laser, 1);
    for (let spark = 0; spark < 5; ++spark) {
      this.line(end, scatter(new Vector3(), spark, Math.floor(now / 70)).multiplyScalar(22), 0.6, fire, 1, 1);
    }
  }

  explode({ position, velocity, radius }: Body, ownVelocity: Vector3): void {
    const drift = velocity.clone().add(ownVelocity).multiplyScalar(0.5);
    this.blasts.push({ position: position.clone(), velocity: drift, radius, age: 0, seed: ++this.blastCount });
    if (this.blasts.length > mostBlasts) this.blasts.shift();
  }

  /** Lists the explosions and the dust. `velocity` is the flown ship's, in its frame. */
  advance(seconds: number, velocity: Vector3): void {
    for (const blast of this.blasts) {
      blast.age += seconds / blastSeconds;
      blast.position.addScaledVector(blast.velocity, seconds).addScaledVector(velocity, -seconds);
    }
    this.blasts = this.blasts.filter(({ age }) => age < 1);
    for (const blast of this.blasts) this.burn(blast);
    this.stir(seconds, velocity.clone().clampLength(0, mostDustSpeed));
  }

  clear(): void {
    this.blasts = [];
  }

  private burn({ position, radius, age, seed }: Blast): void {
    const [spread, left] = [radius * (1 - (1 - age) ** 3), 1 - age];
    this.spot(position, radius * 9, fire, 2 * left ** 8);
    for (let nth = 0; nth < 24; ++nth) {
      const way = scatter(new Vector3(), seed, nth).multiplyScalar(spread * (0.4 + chance(seed, nth)));
      if (nth < 8) this.spot(position.clone().addScaledVector(way, 1.6), radius + spread, fire, 0.6 * left ** 2);
      else this.line(position.clone().addScaledVector(way, 7), way.multiplyScalar(-2), radius / 7, fire, left, 1);
    }
  }

  private stir(seconds: number, velocity: Vector3): void {
    const { travelled } = this;
    const eye = this.slices.camera.position;
    travelled.addScaledVector(velocity, seconds);
    if (velocity.length() < 1 || eye.length() > 4 * dustMetres) return;
    const span = velocity.clone().multiplyScalar(0.035);
    const mote = new Vector3();
    for (let nth = 0; nth < motes; ++nth) {
      for (const axis of [0, 1, 2]) {
        const place = chance(nth, axis) * dustMetres - travelled.getComponent(axis) - eye.getComponent(axis);
        mote.setComponent(axis, MathUtils.euclideanModulo(place, dustMetres) - dustMetres / 2);
      }
      const strength = Math.min(velocity.length() / 40, 1) * (0.6 - (1.2 * mote.length()) / dustMetres);
      if (strength > 0) this.line(mote.add(eye), span, 0.05, dust, strength, 0.8);
    }
  }
}
