// Flying by mouse: a click targets, a drag pulls the nose toward the pointer, and the right button fires.
import type { CameraRig, Pixel } from "@myriad/web/space";
import { clamp } from "@myriad/web/util";
import type { FlightControls } from "./flight_controls";

const longestClickMs = 200;
/** Shares of half the window's height. */
const [deadZone, fullPull] = [0.03, 0.6];
const pixelsPerNotch = 100;

export function useMouse(
  surface: HTMLElement,
  flight: FlightControls,
  rig: CameraRig,
  click: (pixel: Pixel) => void,
): void {
  let pull = { right: 0, up: 0 };
  let becomingDrag: number | undefined;

  surface.onmousedown = ({ button }) => {
    if (button === 2) flight.held.add("fire");
    if (button !== 0) return;
    becomingDrag = window.setTimeout(() => {
      becomingDrag = undefined;
      flight.stick = pull;
    }, longestClickMs);
  };
  addEventListener("mousemove", ({ clientX, clientY }) => {
    const share = (pixels: number) => {
      const out = Math.abs(pixels) / (innerHeight / 2);
      return Math.sign(pixels) * clamp((out - deadZone) / fullPull, 0, 1);
    };
    pull = { right: share(clientX - innerWidth / 2), up: share(innerHeight / 2 - clientY) };
    if (flight.stick) flight.stick = pull;
  });
  addEventListener("mouseup", ({ button, clientX, clientY }) => {
    if (button === 2) flight.held.delete("fire");
    if (button !== 0) return;
    if (becomingDrag !== undefined) click({ x: clientX, y: clientY });
    clearTimeout(becomingDrag);
    becomingDrag = flight.stick = undefined;
  });
  surface.oncontextmenu = (event) => event.preventDefault();
  surface.addEventListener("wheel", ({ deltaY }) => rig.zoomBy(clamp(deltaY / pixelsPerNotch, -1, 1)), {
    passive: true,
  });
}
