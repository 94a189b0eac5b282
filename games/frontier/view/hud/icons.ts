// The picture for a name: a portrait of its model, or else a few strokes on a 24 x 24 grid.
import { make } from "@myriad/web/ui";
import { modelOf } from "../render/models";
import { portraitOf } from "../render/portraits";
import type { Realm } from "../state/realm";

const [steel, gold, green, blue, red, brown] = ["#d7e0ea", "#ffcf4d", "#8fe3a5", "#8fcbff", "#ff8a5c", "#cf9d62"];
const sword = "M5 19 19 5V9M19 5H15M6 13l5 5M4 20l1-1";
const shield = "M12 3l8 3v6c0 5-4 8-8 9-4-1-8-4-8-9V6z";
const flame = "M12 3c1 5 7 7 7 12a7 6 0 0 1-14 0c0-2 1-4 3-5 0 2 1 3 2 3 1-3 0-6 2-10z";
const waves = "M3 8q3-3 6 0t6 0 6 0M3 13q3-3 6 0t6 0 6 0M3 18q3-3 6 0t6 0 6 0";

const glyphs: Record<string, [colour: string, path: string]> = {
  food: ["#ff7d66", "M12 8C6 4 2 11 6 18c2 4 5 2 6 2s4 2 6-2c4-7 0-14-6-10zM12 8q0-4 4-5"],
  wood: [brown, "M7 12a4 4 0 1 0 .1 0zM7 12l10-7a4 4 0 0 1 4 6L9 19.5"],
  gold: [gold, "M2 20l2-6h6l2 6zM12 20l2-6h6l2 6zM7 13l2-6h6l2 6z"],
  supply: [blue, "M12 3a4 4 0 1 0 .1 0zM4 21c0-9 16-9 16 0z"],
  mana: [blue, "M12 3c3 5 6 8 6 12a6 6 0 0 1-12 0c0-4 3-7 6-12z"],
  time: [steel, "M12 3a9 9 0 1 0 .1 0zM12 7v5l4 2"],
  attack_move: [red, `${sword}M19 19 5 5V9M5 5h4M18 13l-5 5`],
  stop: [steel, "M8 3h8l5 5v8l-5 5H8l-5-5V8zM8 12h8"],
  patrol: [steel, "M4 8h16l-4-4M20 16H4l4 4"],
  escort: [steel, shield],
  repair: [brown, "M4 20l9-9M10 7l4-4 7 7-4 4z"],
  rally: [blue, "M6 21V3l13 5-13 5"],
  cancel: [red, "M6 6l12 12M18 6 6 18"],
  demolish: [red, "M4 21V10l8-7 8 7v11zM12 3l-2 7 4 3-3 8"],
  take: [gold, "M12 15V3M7 8l5-5 5 5M4 14v7h16v-7"],
  pack: [brown, "M4 9h16v12H4zM8 9c0-8 8-8 8 0M4 14h16M12 12v4"],
  enter: [steel, "M13 3h8v18h-8M2 12h13M10 7l5 5-5 5"],
  leave: [steel, "M11 3H3v18h8M9 12h13M17 7l5 5-5 5"],
  more: [steel, "M5 6l6 6-6 6M13 6l6 6-6 6"],
  army: [steel, sword],
  attack: [gold, `${sword}M5 9V3M2 6h6`],
  armour: [gold, `${shield}M12 8v8M8 12h8`],
  load: [gold, "M3 11h18l-3 10H6zM7 11c0-10 10-10 10 0M10 14v4M14 14v4"],
  damage: [brown, "M12 2l2 6 6-3-3 6 5 3-6 1 1 7-5-5-5 5 1-7-6-1 5-3-3-6 6 3z"],
  missile: [red, "M8 11a5 5 0 1 0 .1 0zM6 11l8-7M13 17l7-7M12 12l9-9"],
  storm: [gold, "M14 2 5 14h6l-1 8 9-12h-6z"],
  heal: [green, "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z"],
  spring: [green, "M12 21V9c0-7-8-7-8 0M12 9c0-7 8-7 8 0M4 18q8 6 16 0"],
  veil: [steel, "M6 14a4 4 0 0 1 1-8 5 5 0 0 1 10 1 3.5 3.5 0 0 1 1 7zM4 18h12M8 21h12"],
  flood: [blue, waves],
  freeze: ["#d6f4ff", "M12 2v20M3 7l18 10M21 7 3 17M9 4l3 3 3-3M9 20l3-3 3 3"],
  burn: [red, flame],
};

export function glyph(name: string): SVGElement {
  const [stroke, d] = glyphs[name] ?? glyphs.more;
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.style.color = stroke;
  path.setAttribute("d", d);
  svg.append(path);
  return svg;
}

export function picture({ catalogue, teams, art }: Realm, name: string, owner = teams.viewer): Element {
  const icon = art.kinds.get(name)?.icon;
  if (icon) return make("img", { src: icon, alt: "", draggable: false });
  const [upgrade, spell] = [catalogue.upgrade(name), catalogue.spell(name)];
  if (upgrade) {
    const sign = glyph(upgrade.attack > 0 ? "attack" : upgrade.armour > 0 ? "armour" : "load");
    if (!upgrade.needs && upgrade.load === 0) sign.style.color = steel;
    return sign;
  }
  if (spell?.effect === "damage")
    return glyph(spell.land !== "none" ? "storm" : spell.speed > 0 ? "missile" : "damage");
  if (spell) return glyph(spell.effect === "heal" && spell.pulses > 1 ? "spring" : spell.effect);
  if (!catalogue.unit(name) && !catalogue.isFixed(name)) return glyph(name);
  const src = portraitOf(modelOf(catalogue, name), teams.colourOf(owner), !catalogue.isFixed(name));
  return make("img", { src, alt: "", draggable: false });
}
