// Selecting and ordering, with the mouse and the keys. An order shows at once, though only the server makes it so.
import type { Camera } from "@myriad/camera";
import { isBrowserShortcut } from "@myriad/camera_controls";
import type { Actor, Cast } from "@myriad/cast";
import type { Spot } from "@myriad/grid";
import type { Land } from "@myriad/land";
import type { Message } from "@myriad/messages";
import { rgb } from "@myriad/palette";
import type { Selection } from "@myriad/selection";
import type { Effects } from "./effects";
import { addButton, element, notify, showSelection, write } from "./hud";
import { centreOf, order, stop, type Verb } from "./orders";

const leastDragPixels = 5;
const peaceful = rgb(0xffffff);
const warlike = rgb(0xff7a33);

const hints: Record<Verb, string> = {
  direct: "Right-click to move, attack or follow. Shift queues.",
  attack_move: "Click where to fight toward. Esc cancels.",
  patrol: "Click the far end of the patrol. Esc cancels.",
  escort: "Click the unit to escort. Esc cancels.",
};

interface Action {
  /** Clear of WASD, and by position like them. */
  key: string;
  label: string;
  verb?: Verb;
  always?: boolean;
  run(shift: boolean): void;
}

export interface Controlled {
  camera: Camera;
  cast: Cast;
  land: Land;
  selection: Selection;
  effects: Effects;
  send(command: Message): void;
}

const pixelOf = (event: MouseEvent): Spot => ({ x: event.clientX, y: event.clientY });

export class Controls {
  private verb: Verb = "direct";
  private pointer?: Spot;
  private dragFrom?: Spot;
  private lastPressOrdered = false;
  private readonly buttons = new Map<Action, HTMLButtonElement>();

  constructor(
    canvas: HTMLCanvasElement,
    private readonly game: Controlled,
  ) {
    const aiming = (key: string, label: string, verb: Verb) => ({ key, label, verb, run: () => this.aim(verb) });
    const actions: Action[] = [
      { key: "Q", label: "Select all", always: true, run: () => game.selection.choose(this.army()) },
      aiming("F", "Attack-move", "attack_move"),
      aiming("R", "Patrol", "patrol"),
      aiming("E", "Escort", "escort"),
      { key: "X", label: "Stop", run: (shift) => this.halt(shift) },
    ];
    for (const action of actions) {
      const press = (event: MouseEvent) => {
        action.run(event.shiftKey);
        this.refresh();
      };
      this.buttons.set(action, addButton(action.label, action.key, press));
    }
    addEventListener("keydown", (event) => {
      if (isBrowserShortcut(event) || event.repeat) return;
      if (event.code === "Escape") this.cancel();
      if (event.code === "Space" && event.target === document.body) this.lookAtArmy();
      actions.find(({ key }) => event.code === `Key${key}`)?.run(event.shiftKey);
      this.refresh();
    });
    addEventListener("contextmenu", (event) => event.preventDefault());
    this.listenTo(canvas);
    this.refresh();
  }

  hovered(): Actor | undefined {
    return this.pointer && !this.dragFrom ? this.game.selection.under(this.pointer) : undefined;
  }

  /** Returns whether the press was meant as an order. */
  press(spot: Spot, event: MouseEvent, unit?: Actor): boolean {
    const ordering = event.button === 2 || (event.button === 0 && this.verb !== "direct");
    if (!ordering) return false;
    if (event.button === 2 && this.verb !== "direct") this.verb = "direct";
    else this.give(spot, unit, event.shiftKey);
    this.refresh();
    return true;
  }

  /** At the selection, or else at everyone. Their centre may be empty ground, so at the one nearest to it. */
  lookAtArmy(): void {
    const selected = this.game.selection.actors();
    const actors = selected.length > 0 ? selected : this.army();
    if (actors.length === 0) return;
    const centre = centreOf(actors);
    const distance = ({ x, y }: Spot) => Math.hypot(x - centre.x, y - centre.y);
    this.game.camera.lookAt(actors.reduce((best, actor) => (distance(actor) < distance(best) ? actor : best)));
  }

  refresh(): void {
    const selected = this.game.selection.actors();
    if (selected.length === 0) this.verb = "direct";
    showSelection(selected);
    write(
      "hint",
      selected.length > 0 ? hints[this.verb] : "Click or drag to select. WASD pans; Space finds your army.",
    );
    document.body.classList.toggle("aiming", this.verb !== "direct");
    for (const [action, button] of this.buttons) {
      button.disabled = !action.always && selected.length === 0;
      if (action.verb) button.setAttribute("aria-pressed", String(action.verb === this.verb));
    }
  }

  private listenTo(canvas: HTMLCanvasElement): void {
    const { camera, selection } = this.game;
    canvas.onpointerdown = (event) => {
      const pixel = pixelOf(event);
      this.lastPressOrdered = this.press(camera.toGround(pixel), event, selection.under(pixel));
      if (this.lastPressOrdered || event.button !== 0) return;
      this.dragFrom = pixel;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      this.pointer = pixelOf(event);
      this.showBox();
    };
    canvas.onpointerleave = () => {
      this.pointer = undefined;
    };
    canvas.onpointerup = (event) => {
      if (this.dragFrom) this.select(this.dragFrom, pixelOf(event), event.shiftKey);
      this.refresh();
    };
    canvas.onlostpointercapture = () => {
      this.dragFrom = undefined;
      this.showBox();
    };
    canvas.ondblclick = (event) => {
      const unit = selection.under(pixelOf(event));
      if (!unit || !selection.owns(unit) || this.lastPressOrdered) return;
      const alike = selection.ownOnScreen().filter(({ latest }) => latest.kind === unit.latest.kind);
      selection.choose(alike, event.shiftKey);
      this.refresh();
    };
  }

  private showBox(): void {
    const [from, to, box] = [this.dragFrom, this.pointer, element("box")];
    box.hidden = !from || !to;
    if (!from || !to) return;
    box.style.left = `${Math.min(from.x, to.x)}px`;
    box.style.top = `${Math.min(from.y, to.y)}px`;
    box.style.width = `${Math.abs(from.x - to.x)}px`;
    box.style.height = `${Math.abs(from.y - to.y)}px`;
  }

  private select(from: Spot, to: Spot, shift: boolean): void {
    const { selection } = this.game;
    const dragged = Math.hypot(to.x - from.x, to.y - from.y) >= leastDragPixels;
    const boxed = dragged ? selection.ownWithin(from, to) : [];
    const unit = boxed.length === 0 ? selection.under(to) : undefined;
    if (unit && shift) selection.toggle(unit);
    else selection.choose(unit ? [unit] : boxed, shift);
  }

  private army(): Actor[] {
    return this.game.cast.ownedBy(this.game.selection.player);
  }

  private aim(verb: Verb): void {
    this.verb = this.verb === verb ? "direct" : verb;
  }

  private cancel(): void {
    if (this.verb === "direct") this.game.selection.choose([]);
    this.verb = "direct";
  }

  private halt(queue: boolean): void {
    const units = this.game.selection.actors().map(({ latest }) => latest);
    for (const command of stop(units, queue)) this.game.send(command);
    this.verb = "direct";
  }

  private give(spot: Spot, unit: Actor | undefined, queue: boolean): void {
    const { selection, land, effects, send } = this.game;
    const actors = selection.actors();
    if (actors.length === 0) return;
    const commands = order(
      this.verb,
      actors.map(({ latest }) => latest),
      { spot, unit: unit?.latest },
      queue,
      land,
    );
    if (commands.length === 0) {
      notify("Click another unit for these to escort.");
      return;
    }
    for (const command of commands) send(command);
    const [{ type, to }] = commands;
    const goal = to || !unit ? spot : unit;
    effects.mark(goal, ["attack", "attack_move", "patrol"].includes(type) ? warlike : peaceful);
    if (queue) return;
    for (const actor of actors) if (actor !== goal) actor.intend(goal, performance.now());
    this.verb = "direct";
  }
}
