// A model for each hull.
import { OctahedronGeometry } from "three";
import { type ModelBuilder, paint } from "./model_builder";

const pale = paint(0xd5d9de);
const steel = paint(0x8b939e);
const dark = paint(0x474e5a);
const ochre = paint(0xd9a22e);
const glass = paint(0x16405e);
const livery = paint(0xffffff, "metal", true);
const beacon = paint(0xffffff, "lamp", true);
const porthole = paint(0xffe2a8, "lamp");

function skiff(builder: ModelBuilder): void {
  // biome-ignore format: ribs read best in a row
  builder.hull([[-0.65, 0.17, 0.11], [-0.3, 0.26, 0.17], [0.35, 0.18, 0.12], [0.98, 0.04, 0.025, -0.04]], pale);
  // biome-ignore format: ribs read best in a row
  builder.hull([[-0.15, 0.08, 0.04, 0.13], [0.15, 0.11, 0.1, 0.12], [0.55, 0.05, 0.03, 0.07]], glass);
  builder.box([-0.38, 0, 0.14], [0.4, 0.08, 0.07], livery);
  builder.both((side, roll) => {
    builder.wing([-0.15, 0.15, 0.75], [-0.42, 0.66, 0.32], roll(-0.1), steel);
    builder.wing([-0.42, 0.66, 0.32], [-0.53, 0.82, 0.16], roll(-0.1), livery);
    builder.wing([-0.45, 0.12, 0.35], [-0.68, 0.42, 0.13], roll(1.05), livery);
    builder.tube([-0.35, side * 0.3, 0], 0.5, 0.105, pale, 0.08).engine([-0.74, side * 0.3, 0], 0.095);
    builder.tube([-0.1, side * 0.6, -0.08], 0.6, 0.022, dark);
  });
}

function fighter(builder: ModelBuilder): void {
  // biome-ignore format: ribs read best in a row
  builder.hull([[-0.6, 0.14, 0.13], [-0.2, 0.18, 0.16], [0.4, 0.1, 0.09], [1, 0.015, 0.015]], steel);
  // biome-ignore format: ribs read best in a row
  builder.hull([[-0.1, 0.05, 0.03, 0.13], [0.15, 0.08, 0.08, 0.1], [0.5, 0.03, 0.02, 0.07]], glass);
  builder.engine([-0.8, 0, 0], 0.14);
  builder.both((side, roll) => {
    for (const tilt of [0.42, -0.42]) {
      builder.wing([-0.35, 0.1, 0.5], [0, 0.75, 0.2], roll(tilt), tilt > 0 ? livery : pale);
      builder.tube([0.15, side * 0.75 * Math.cos(tilt), 0.75 * Math.sin(tilt)], 0.65, 0.035, dark, 0.012);
    }
  });
}

function miner(builder: ModelBuilder): void {
  // biome-ignore format: ribs read best in a row
  builder.hull([[-0.7, 0.2, 0.2], [-0.5, 0.3, 0.3], [0.3, 0.3, 0.3], [0.55, 0.2, 0.18]], ochre);
  builder.box([0.3, 0, 0.28], [0.28, 0.28, 0.16], glass).box([-0.2, 0, 0.3], [0.55, 0.2, 0.08], livery);
  builder.tube([0.72, 0, 0], 0.4, 0.13, dark, 0.04).ball([0.93, 0, 0], 0.05, porthole);
  builder.both((side) => {
    for (const x of [-0.36, 0.06]) builder.ball([x, side * 0.42, -0.04], 0.22, steel);
    builder
      .box([0.5, side * 0.36, -0.14], [0.6, 0.07, 0.09], dark)
      .box([0.82, side * 0.3, -0.14], [0.1, 0.18, 0.12], livery);
    builder.engine([-0.88, side * 0.15, 0], 0.12);
  });
}

function freighter(builder: ModelBuilder): void {
  const containers = [livery, paint(0xa8553a), steel, ochre, paint(0x4f7f78)];
  builder.box([0, 0, 0], [1.5, 0.1, 0.1], dark).box([-0.7, 0, 0], [0.22, 0.44, 0.28], pale);
  // biome-ignore format: ribs read best in a row
  builder.hull([[0.58, 0.15, 0.13], [0.82, 0.18, 0.16], [0.98, 0.09, 0.06, -0.03]], pale);
  builder.box([0.86, 0, 0.09], [0.12, 0.2, 0.06], glass);
  builder.both((side) => {
    for (let nth = 0; nth < 8; ++nth) {
      const coat = containers[(nth * 2 + side + 1) % containers.length];
      builder.box([-0.42 + 0.28 * (nth >> 1), side * 0.15, nth & 1 ? 0.1 : -0.1], [0.25, 0.22, 0.17], coat);
    }
    builder.engine([-0.96, side * 0.13, 0], 0.1);
  });
}

function frigate(builder: ModelBuilder): void {
  // biome-ignore format: ribs read best in a row
  builder.hull([[-0.8, 0.22, 0.11], [-0.45, 0.3, 0.15], [0.3, 0.17, 0.11], [1, 0.05, 0.03]], steel);
  builder.box([-0.4, 0, 0.19], [0.34, 0.15, 0.14], pale).box([-0.36, 0, 0.28], [0.14, 0.26, 0.05], livery);
  builder.box([-0.285, 0, 0.28], [0.012, 0.22, 0.015], porthole).engine([-0.95, 0, 0], 0.09);
  for (const x of [0, 0.3]) builder.ball([x, 0, 0.11], 0.065, dark).tube([x + 0.12, 0, 0.15], 0.22, 0.014, pale);
  builder.both((side, roll) => {
    builder.wing([-0.4, 0.2, 0.55], [-0.5, 0.42, 0.3], roll(0), dark);
    builder.tube([-0.42, side * 0.44, 0], 0.6, 0.07, livery, 0.04).engine([-0.8, side * 0.44, 0], 0.06);
  });
}

function carrier(builder: ModelBuilder): void {
  // biome-ignore format: ribs read best in a row
  builder.hull([[-0.82, 0.2, 0.12], [-0.55, 0.24, 0.16], [0.6, 0.18, 0.11], [0.98, 0.1, 0.04]], steel);
  builder.box([-0.45, 0, 0.21], [0.26, 0.1, 0.16], pale).box([-0.42, 0, 0.3], [0.12, 0.22, 0.04], livery);
  builder.both((side) => {
    builder
      .box([0.02, side * 0.33, 0], [1.2, 0.26, 0.15], dark)
      .box([0.02, side * 0.33, 0.08], [1.1, 0.06, 0.012], livery);
    builder.box([0.62, side * 0.33, 0], [0.012, 0.19, 0.08], porthole);
    for (let x = -0.45; x < 0.55; x += 0.12) builder.box([x, side * 0.46, 0], [0.06, 0.012, 0.02], porthole);
    builder.engine([-0.95, side * 0.1, 0], 0.085).engine([-0.7, side * 0.34, 0], 0.065);
  });
}

function drone(builder: ModelBuilder): void {
  builder.add(new OctahedronGeometry(0.5).scale(1.3, 1, 1), steel).ball([0.48, 0, 0], 0.17, beacon);
  builder.engine([-0.75, 0, 0], 0.14);
  for (const third of [0, 1, 2])
    builder.wing([-0.15, 0.25, 0.55], [0.25, 0.9, 0.25], Math.PI * (0.5 + (2 * third) / 3), livery);
}

function raider(builder: ModelBuilder): void {
  // biome-ignore format: ribs read best in a row
  builder.hull([[-0.55, 0.15, 0.1], [-0.1, 0.27, 0.17], [0.55, 0.06, 0.04]], dark);
  builder
    .box([0.25, 0, 0.09], [0.2, 0.12, 0.05], beacon)
    .wing([-0.3, 0.1, 0.45], [-0.7, 0.55, 0.08], Math.PI / 2, livery);
  builder.both((side, roll) => {
    builder.wing([-0.2, 0.15, 0.65], [-0.1, 0.62, 0.45], roll(-0.25), steel);
    // biome-ignore format: ribs read best in a row
    builder.hull([[-0.55, 0.02, 0.03], [-0.1, 0.08, 0.1], [0.78, 0.005, 0.01]], livery, [0, side * 0.61, -0.16]);
    builder.engine([-0.72, side * 0.13, 0], 0.1);
  });
}

export const shipPlans: Record<string, (builder: ModelBuilder) => void> = {
  skiff,
  fighter,
  miner,
  freighter,
  frigate,
  carrier,
  drone,
  raider,
};
