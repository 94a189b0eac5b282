// Selecting and ordering with the mouse, and ordering with the cursor. An order shows at once, though only the server makes it so.
import { type Actor, distance, type Spot } from "@myriad/web/map";
import type { Message } from "@myriad/web/net";
import type { Notices } from "@myriad/web/shell";
import { element } from "@myriad/web/ui";
import type { View } from "../state/view";
import { type Intent, order, type Preview } from "./orders";
import { isWall, plan } from "./placement";

const leastDragPixels = 5;
const direct: Intent = { verb: "direct" };

const pixelOf = (event: MouseEvent): Spot => ({ x: event.clientX, y: event.clientY });

export class Controls {
  intent = direct;
  /** Called when the selection or the intent may have changed. */
  onChange = () => {};
  private pointer?: Spot;
  private boxFrom?: Spot;
  private wallFrom?: Spot;
  /** The first end of a wall that is being laid with the cursor. */
  private wallMarked?: Spot;
  private lastPressOrdered = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly view: View,
    private readonly notices: Notices,
    private readonly send: (command: Message) => void,
  ) {
    canvas.onpointerdown = (event) => this.pressCanvas(event);
    canvas.onpointermove = (event) => {
      this.pointer = pixelOf(event);
      this.showBox();
    };
    canvas.onpointerleave = () => {
      this.pointer = undefined;
    };
    canvas.onpointerup = (event) => {
      if (this.boxFrom) this.select(this.boxFrom, pixelOf(event), event);
      if (this.wallFrom) this.give(view.camera.toGround(pixelOf(event)), undefined, event.shiftKey);
      this.onChange();
    };
    canvas.onlostpointercapture = () => {
      this.boxFrom = this.wallFrom = undefined;
      this.showBox();
    };
    canvas.ondblclick = (event) => {
      if (!this.lastPressOrdered) this.selectAlike(view.selection.under(pixelOf(event)), event.shiftKey);
      this.onChange();
    };
    addEventListener("contextmenu", (event) => {
      if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
    });
  }

  get aiming(): boolean {
    return this.intent !== direct;
  }

  hovered(): Actor | undefined {
    if (this.boxFrom || "kind" in this.intent) return undefined;
    return this.view.cursor.inUse ? this.view.thingAtCursor() : this.pointer && this.under(this.pointer);
  }

  preview(): Preview | undefined {
    const { cursor, camera } = this.view;
    if (!("kind" in this.intent)) return undefined;
    const spot = cursor.inUse ? cursor.spot : this.pointer && camera.toGround(this.pointer);
    return spot && { kind: this.intent.kind, spot, plots: this.plotsAt(spot) };
  }

  buildingAimed() {
    return this.intent.verb === "build" ? this.view.realm.catalogue.building(this.intent.kind) : undefined;
  }

  /** With none, a click selects again. */
  aim(intent = direct): void {
    this.intent = intent;
    this.wallFrom = this.wallMarked = undefined;
    document.body.classList.toggle("aiming", intent !== direct);
  }

  /** Returns whether the press was meant as an order. */
  press(spot: Spot, event: MouseEvent, thing?: Actor): boolean {
    const { aiming } = this;
    if (event.button !== 2 && !(event.button === 0 && aiming)) return false;
    if (event.button === 2 && aiming) this.aim();
    else this.give(spot, thing, event.shiftKey);
    this.onChange();
    return true;
  }

  /** What a click would do to finish an order, or else what a right click would. A wall takes two presses. */
  pressAtCursor(queue: boolean): void {
    const { view } = this;
    const building = this.buildingAimed();
    if (building && isWall(building) && !this.wallMarked) {
      this.wallMarked = view.cursor.spot;
      view.tell("Now mark the wall's other end");
    } else if (!this.give(view.cursor.spot, view.thingAtCursor(), queue)) {
      this.notices.answer(view.commanding ? "Select something that can take that order" : "You are only watching");
    }
  }

  private pressCanvas(event: PointerEvent): void {
    const pixel = pixelOf(event);
    const spot = this.view.camera.toGround(pixel);
    const building = this.buildingAimed();
    const walling = event.button === 0 && building !== undefined && isWall(building);
    this.lastPressOrdered = walling || this.press(spot, event, this.under(pixel));
    if (walling) this.wallFrom = spot;
    else if (this.lastPressOrdered || event.button !== 0) return;
    else this.boxFrom = pixel;
    this.canvas.setPointerCapture(event.pointerId);
  }

  private under(pixel: Spot): Actor | undefined {
    const { selection, landmarks } = this.view;
    return selection.under(pixel) ?? selection.under(pixel, landmarks.remembered());
  }

  private plotsAt(spot: Spot) {
    const { tileMap, realm, landmarks } = this.view;
    const building = this.buildingAimed();
    const from = this.wallFrom ?? this.wallMarked;
    return building ? plan(building, spot, from, { tileMap, realm, fixed: landmarks.all() }) : [];
  }

  private showBox(): void {
    const [from, to, box] = [this.boxFrom, this.pointer, element("box")];
    box.hidden = !from || !to;
    if (!from || !to) return;
    box.style.left = `${Math.min(from.x, to.x)}px`;
    box.style.top = `${Math.min(from.y, to.y)}px`;
    box.style.width = `${Math.abs(from.x - to.x)}px`;
    box.style.height = `${Math.abs(from.y - to.y)}px`;
  }

  private select(from: Spot, to: Spot, { shiftKey, ctrlKey }: MouseEvent): void {
    const { selection } = this.view;
    const boxed = distance(from, to) >= leastDragPixels ? selection.inBox(from, to) : [];
    const one = boxed.length === 0 ? selection.under(to) : undefined;
    if (one && ctrlKey) this.selectAlike(one, shiftKey);
    else if (one && shiftKey) selection.toggle(one);
    else selection.choose(one ? [one] : boxed, shiftKey);
  }

  private selectAlike(one: Actor | undefined, keepOthers: boolean): void {
    const { selection } = this.view;
    if (!one || !selection.owns(one)) return;
    selection.choose(
      selection.ownOnScreen().filter(({ latest }) => latest.kind === one.latest.kind),
      keepOthers,
    );
  }

  /** False if there was nothing to order, and nothing to object to. */
  private give(spot: Spot, thing: Actor | undefined, queue: boolean): boolean {
    const { selection, presenters } = this.view;
    if (!this.view.commanding) return false;
    const actors = selection.own();
    const aim = { spot, thing: thing?.latest, plots: this.plotsAt(spot) };
    const commands = order(
      this.intent,
      actors.map(({ latest }) => latest),
      aim,
      queue,
      this.view,
    );
    if (typeof commands === "string") {
      this.notices.answer(commands);
      return true;
    }
    this.wallMarked = undefined;
    if (!queue) this.aim();
    if (commands.length === 0) return false;
    for (const command of commands) this.send(command);
    const [{ type, to, at }] = commands;
    const goal = to || at || !thing ? spot : thing;
    presenters.notice({ type: "ordered", command: commands[0], goal, thing });
    const hurried = queue || type === "invoke" ? [] : actors;
    for (const actor of hurried) if (actor !== goal) actor.anticipate(goal, performance.now());
    return true;
  }
}
