// Team colours from the Okabe-Ito and Tol sets, which stay apart under the common kinds of colour blindness.
// The viewer is blue, allies are pale blue and no stranger is either, so friend and foe can always be told apart.
import { type Colour, rgb } from "../draw/colours";

const own = rgb(0x2590f5);
const ally = rgb(0x8fe6ee);
const nobody = rgb(0xb9b2a0);
const strangers = [
  0xffaabb, 0xaa3377, 0xd55e00, 0xf0e442, 0xf4f4f4, 0x303038, 0xcc79a7, 0x009e73, 0xe69f00, 0xcc3311,
].map(rgb);

/** Who is who to the viewer. Player 0 is nobody: as an owner, of the wilds, and as a viewer, a spectator. */
export class Teams {
  viewer = 0;
  allies: readonly number[] = [];

  isFriend(owner: number): boolean {
    return owner !== 0 && (owner === this.viewer || this.allies.includes(owner));
  }

  isStranger(owner: number): boolean {
    return owner !== 0 && !this.isFriend(owner);
  }

  colourOf(owner: number): Colour {
    if (owner === 0) return nobody;
    if (owner === (this.viewer || 1)) return own;
    return this.allies.includes(owner) ? ally : strangers[owner % strangers.length];
  }
}
