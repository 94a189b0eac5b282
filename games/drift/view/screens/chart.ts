// The system from above. Bearings from the star are true; orbits are evenly spaced, since true ones would not fit.
import { css } from "@myriad/web/draw";
import { titled } from "@myriad/web/ui";
import { appearanceOf } from "../render/globes";
import type { World } from "../state/world";

const [innermost, outermost] = [22, 82];
const lineHeight = 5;

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export function chart(world: World, travel: (site: number) => void): SVGElement {
  const { celestials, sites } = world.settings;
  const { sky } = world.tracker;
  const isStar = (nth: number) => !celestials[celestials[nth].parent];
  const planetOf = (nth: number): number =>
    isStar(nth) || isStar(celestials[nth].parent) ? nth : planetOf(celestials[nth].parent);
  const planets = [...celestials.keys()]
    .filter((nth) => !isStar(nth) && planetOf(nth) === nth)
    .sort((a, b) => celestials[a].orbit_metres - celestials[b].orbit_metres);

  const parts = planets.flatMap((planet, rank) => {
    const { name, kind, parent } = celestials[planet];
    const r = innermost + ((outermost - innermost) * rank) / Math.max(planets.length - 1, 1);
    const way = sky[planet].clone().sub(sky[parent]).setZ(0).setLength(r);
    const [x, y] = [way.x, -way.y];
    const caption = (line: number, text: string, className = "") =>
      shape("text", { x, y: y + 3 + line * lineHeight, "text-anchor": "middle", class: className }, text);
    const labels = [...sites.keys()]
      .filter((site) => planetOf(sites[site].celestial) === planet)
      .map((site, nth) => {
        const label = caption(nth + 1, titled(sites[site].name), site === world.siteIndex ? "site here" : "site");
        label.onclick = () => travel(site);
        return label;
      });
    const fill = css(appearanceOf(celestials[planet], planet, planet === world.homeWorld).colour);
    return [
      shape("circle", { r, class: "orbit" }),
      shape("circle", { cx: x, cy: y, r: kind === "site" ? 1 : 2.6, fill }),
      ...(kind === "site" ? [] : [caption(-1.5, titled(name))]),
      ...labels,
    ];
  });
  // The table beside it says and does the same.
  return shape(
    "svg",
    { viewBox: "-104 -104 208 208", "aria-hidden": "true" },
    shape("circle", { r: 5, fill: "#ffd9a0" }),
    ...parts,
  );
}
