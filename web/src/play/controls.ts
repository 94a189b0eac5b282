// Turns keys and clicks into the author's commands.
import { Cycle } from "../audio/cycle";
import type { Ear } from "../audio/ear";
import type { Actor } from "../map/actors";
import { wheelFactor } from "../map/camera_controls";
import { distance, keptWithin, type Spot } from "../map/grid";
import { type Binding, type Hotkeys, isForGame } from "../ui/hotkeys";
import { sentences } from "../ui/text";
import type { Descriptions } from "./descriptions";
import type { Scene } from "./scene";
import type { Action } from "./types";

const [strideTiles, msBetweenStrides, lastStrideTiles] = [5, 400, 0.8];
const panTilesPerMs = 0.02;
const ways = [
  ["north", "KeyW", "ArrowUp", 0, -1],
  ["west", "KeyA", "ArrowLeft", -1, 0],
  ["south", "KeyS", "ArrowDown", 0, 1],
  ["east", "KeyD", "ArrowRight", 1, 0],
] as const;

const ownBindings: Binding[] = [
  ...ways.map(([way, code]): Binding => [way, `Walk ${way}`, code]),
  ["next", "Pick the next thing; with Shift, the one before", "KeyE"],
  ["next_kind", "Pick the nearest of the next kind", "KeyK"],
  ["approach", "Walk to what is picked", "Enter"],
  ["where", "Say where you are", "KeyQ"],
  ["look", "Say what is in sight", "KeyL"],
  ["radar", "Sweep the radar", "KeyR"],
  ["repeat", "Say it again; with Shift, what came before", "KeyP"],
  ["chat", "Chat", "KeyT"],
  ["help", "Help", "KeyH"],
];

/** An author's key comes first: whatever had it here gets a spare one. */
export function bindingsWith(actions: readonly Pick<Action, "label" | "key">[]): Binding[] {
  const taken = new Set(actions.map(({ key }) => key));
  const usual = ownBindings.map(([, , code]) => code);
  const spare = [..."ZXCVBNMUIOYGJF"]
    .map((letter) => `Key${letter}`)
    .filter((code) => !taken.has(code) && !usual.includes(code));
  return [
    ...actions.map(({ label, key }): Binding => [`do ${label}`, label, key]),
    ...ownBindings.map(([name, label, code]): Binding => [name, label, taken.has(code) ? (spare.shift() ?? "") : code]),
  ];
}

export interface Actions {
  goTo(spot: Spot): void;
  /** One of the author's actions, or "where", "chat", "help" or "menu". */
  run(action: string): void;
}

export class Controls {
  private readonly held = new Set<string>();
  private readonly things = new Cycle<Actor>(({ latest }) => latest.id);
  private readonly kinds = new Cycle<Actor>(({ latest }) => latest.kind);
  private way = { x: 0, y: 0 };

  constructor(
    canvas: HTMLCanvasElement,
    private readonly scene: Scene,
    private readonly hotkeys: Hotkeys,
    private readonly ear: Ear,
    private readonly descriptions: Descriptions,
    private readonly actions: Actions,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", ({ code }) => this.held.delete(code) && this.steer());
    addEventListener("blur", () => {
      this.held.clear();
      this.steer();
    });
    setInterval(() => this.held.size > 0 && this.stride(strideTiles), msBetweenStrides);
    canvas.onpointerdown = ({ clientX: x, clientY: y, button }) => this.click({ x, y }, button === 0);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => scene.camera.zoom(wheelFactor(event)), { passive: true });
  }

  /** The camera follows the avatar. Without one, the walking keys move it. */
  advance(elapsedMs: number): void {
    const { camera, me } = this.scene;
    const tiles = panTilesPerMs * elapsedMs;
    camera.lookAt(me ?? { x: camera.focus.x + this.way.x * tiles, y: camera.focus.y + this.way.y * tiles });
    camera.ease(elapsedMs);
  }

  private press(event: KeyboardEvent): void {
    if (!isForGame(event) || event.ctrlKey || event.metaKey || !this.scene.status) return;
    const arrow = ways.find(([, , code]) => code === event.code)?.[0];
    const action = event.code === "Escape" ? "menu" : (this.hotkeys.actionOf(event.code) ?? arrow);
    if (!action) return;
    event.preventDefault();
    if (event.repeat) return;
    const { scene, ear } = this;
    if (ways.some(([way]) => way === action)) {
      this.held.add(event.code);
      this.steer();
    } else if (action === "next") this.pick(this.things, scene.others(), event.shiftKey);
    else if (action === "next_kind") this.pick(this.kinds, this.nearestOfEachKind(), event.shiftKey);
    else if (action === "approach") this.approach();
    else if (action === "look") ear.answer(this.descriptions.surroundings());
    else if (action === "radar") ear.sweep();
    else if (action === "repeat") ear.repeat(event.shiftKey);
    else if (action === "menu" && scene.target) this.drop();
    else this.actions.run(action);
  }

  private nearestOfEachKind(): Actor[] {
    const met = new Set<string>();
    return this.scene.others().filter(({ latest }) => !met.has(latest.kind) && met.add(latest.kind));
  }

  private pick(cycle: Cycle<Actor>, among: Actor[], backward: boolean): void {
    const step = cycle.step(among, backward, performance.now());
    this.scene.target = step?.thing;
    const said = step && sentences(this.descriptions.describe(step.thing), `${step.place} of ${step.count}`);
    this.ear.answer(said ?? "Nothing is in sight.");
  }

  private drop(): void {
    this.scene.target = undefined;
    this.things.restart();
    this.ear.answer("Nothing is picked.");
  }

  private approach(): void {
    const { target } = this.scene;
    if (target) this.actions.goTo(target.latest);
    const hint = `Nothing is picked. ${this.hotkeys.spokenNameOf("next")} picks the next thing.`;
    this.ear.answer(target ? `Going to ${this.descriptions.titleOf(target)}.` : hint);
  }

  /** The other buttons only pick. */
  private click(pixel: Spot, walking: boolean): void {
    const { scene } = this;
    const { camera } = scene;
    const gap = (actor: Actor) => distance(camera.toScreen(actor, 0.4), pixel) / camera.pixelsPerTile;
    const hit = scene.others().filter((actor) => gap(actor) < Math.max(actor.latest.radius, 0.6));
    scene.target = hit.sort((a, b) => gap(a) - gap(b))[0];
    if (walking) this.actions.goTo(keptWithin(camera.toGround(pixel), camera.map, 0.5));
  }

  private steer(): void {
    const down = ways.filter(([way, , arrow]) => this.held.has(this.hotkeys.codeOf(way)) || this.held.has(arrow));
    const [x, y] = [down.reduce((sum, way) => sum + way[3], 0), down.reduce((sum, way) => sum + way[4], 0)];
    const length = Math.hypot(x, y);
    // The avatar is a little ahead of where it is shown, so stopping on the spot would turn it back.
    if (length === 0) this.stride(lastStrideTiles);
    this.way = length === 0 ? { x, y } : { x: x / length, y: y / length };
    this.stride(strideTiles);
  }

  private stride(tiles: number): void {
    const { me, tileMap } = this.scene;
    if (!me || (this.way.x === 0 && this.way.y === 0)) return;
    const goal = { x: me.latest.x + this.way.x * tiles, y: me.latest.y + this.way.y * tiles };
    this.actions.goTo(keptWithin(goal, tileMap.mapAt(me.latest), 0.5));
  }
}
