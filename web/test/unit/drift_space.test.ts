import { Quaternion, Vector3 } from "three";
import { expect, test } from "vitest";
import { leadOf } from "../../src/space/bodies";
import { SpaceCamera } from "../../src/space/camera";
import { CameraRig } from "../../src/space/camera_rig";
import { metresPerAu } from "../../src/space/lengths";
import { TickClock } from "../../src/space/tick_clock";
import { Viewports } from "../../src/space/viewports";

test("ticks that arrive up to 25 ms late move the picture at an even pace", () => {
  const clock = new TickClock();
  const arrival = (tick: number) => (tick * 1000) / 30 + ((tick * 7) % 6) * 5;
  const shownMs: number[] = [];
  for (let now = 0, tick = 0; now < 4000; ++now) {
    if (now >= arrival(tick)) clock.arrived(tick++, 30, now);
    if (now % 16 === 0) shownMs.push(1000 * ((tick - 1) / 30 + clock.secondsPast(now)));
  }
  const errors = shownMs.slice(1).map((ms, nth) => Math.abs(ms - shownMs[nth] - 16));
  expect(Math.max(...errors)).toBeLessThan(2);
  expect(clock.secondsPast(60_000), "it stops when the ticks do").toBe(0.25);
});

test("a shot at the lead arrives when its target does", () => {
  const target = { position: new Vector3(900, 100, 0), velocity: new Vector3(-50, 120, 80) };
  const lead = leadOf(target, 600) as Vector3;
  const meeting = target.position.clone().addScaledVector(target.velocity, lead.length() / 600);
  expect(meeting.distanceTo(lead)).toBeLessThan(1e-6);
  expect(leadOf(target, 100)).toBeUndefined();
});

test("zoomed out to the whole system, the ship stays in the middle and the server is told of a camera that it allows", () => {
  const [camera, rig] = [Object.assign(new SpaceCamera(), { width: 800, height: 600 }), new CameraRig()];
  const offsets: number[] = [];
  const viewports = new Viewports(
    ({ offset }) => offset && offsets.push(new Vector3().copy(offset as Vector3).length()),
  );
  for (let ms = 0; ms < 5000; ms += 10) {
    if (ms % 100 === 0) rig.zoomBy(1);
    rig.follow(camera, new Quaternion(), 10, 0.01);
    viewports.declare(camera, 1, ms);
  }
  expect(camera.position.length()).toBeGreaterThan(50 * metresPerAu);
  expect(camera.pixelOf(new Vector3())).toEqual({ x: expect.closeTo(400), y: expect.closeTo(300) });
  expect(Math.max(...offsets)).toBeGreaterThan(19_000);
  expect(Math.max(...offsets)).toBeLessThanOrEqual(20_000);
  expect(offsets.length).toBeLessThanOrEqual(100);
});
