// A whole page for a game in which each player has an avatar on a map: it joins the author's options to the shell,
// the scene and the presenters.
import { createRenderer } from "../draw/renderer";
import { positionOf, type Spot } from "../map/grid";
import type { Message, Update } from "../net/messages";
import { type GameView, Shell } from "../shell/shell";
import { button, element, make, refill, write } from "../ui/dom";
import { Hotkeys } from "../ui/hotkeys";
import { sentence, sentences } from "../ui/text";
import { AudioPresenter } from "./audio";
import { bindingsWith, Controls } from "./controls";
import { Descriptions } from "./descriptions";
import { Menus } from "./menus";
import { Picture } from "./picture";
import { Scene } from "./scene";
import type { Answer, Game, Options, Thing } from "./types";

const greetingMs = 10_000;
const engineMessages = [
  ...["lobby", "room", "score", "left", "resynced", "done", "accepted", "registered"],
  ...["refused", "names", "chat", "blocks", "dilation"],
];

export class App implements GameView, Game {
  readonly briefing: Game["briefing"] = Object.create(null);
  readonly drawn: Record<string, Game["drawn"][string]> = Object.create(null);
  settings: unknown;
  private readonly shell: Shell;
  private readonly scene: Scene;
  private readonly hotkeys: Hotkeys;
  private readonly descriptions: Descriptions;
  private readonly audio: AudioPresenter;
  private readonly menus: Menus;
  private readonly controls: Controls;
  private statusLine?: string;

  constructor(private readonly options: Options) {
    const scene = new Scene(options);
    this.scene = scene;
    this.hotkeys = new Hotkeys(bindingsWith(options.actions ?? []));
    this.descriptions = new Descriptions(scene, (player) => this.nameOf(player));
    this.audio = new AudioPresenter(scene, this.descriptions);
    this.shell = new Shell(this, {
      wasm: options.wasm,
      server: options.server,
      ear: this.audio.ear,
      lobby: { heading: () => this.menus.lobbyHeading(), describeVictory: () => options.about ?? "" },
    });
    this.menus = new Menus(options, this.shell, this.hotkeys, this.audio);
    this.controls = new Controls(element("world"), scene, this.hotkeys, this.audio.ear, this.descriptions, {
      goTo: (spot) => this.goTo(spot),
      run: (action) => this.run(action),
    });
    for (const id of ["menu", "help"]) element(id).onclick = () => this.run(id);
    for (const id of ["menu", "help"]) element(id).onmousedown = (event) => event.preventDefault();
    scene.presenters.use(this.audio);
    this.shell.graphics.use(scene.presenters, (context) => new Picture(createRenderer(context), scene, this.drawn));
    if (options.art) scene.art.load(options.art);
  }

  get me(): Thing | undefined {
    return this.scene.me && this.scene.thingOf(this.scene.me);
  }

  get player(): number {
    return this.scene.status?.player ?? 0;
  }

  get tick(): number {
    return this.scene.status?.tick ?? 0;
  }

  get status(): Game["status"] {
    return this.scene.status;
  }

  things(): Thing[] {
    const { scene } = this;
    return [...(scene.me ? [scene.me] : []), ...scene.others()].map((actor) => scene.thingOf(actor));
  }

  nameOf(player: number): string {
    return this.shell.names.of(player);
  }

  pixelOf(spot: Spot): Spot {
    return this.scene.camera.toScreen(spot);
  }

  async send(command: Message): Promise<Answer> {
    this.scene.presenters.notice({ event: command.type });
    const answer = (await this.shell.connection.ask(command)) as Answer;
    if (answer.type === "refused") this.shell.notices.refuse(answer.reason);
    return answer;
  }

  say(text: string): void {
    this.shell.notices.answer(text);
  }

  update(update: Update): void {
    if (!this.scene.status) this.greet();
    this.settings = update.settings ?? this.settings;
    this.scene.update(update, this.shell.router.watchBar.speed);
  }

  hear(reply: Message): void {
    if (engineMessages.includes(reply.type)) return;
    this.briefing[reply.type] = reply;
    this.scene.presenters.notice({ event: reply.type });
    const text = reply.type !== "announcement" && this.options.hear?.(reply, this);
    if (!text) return;
    this.shell.notices.show(text);
    this.audio.ear.report({ topic: `notice ${reply.type}`, rank: "news", text, quietMs: 0 });
  }

  present(now: number): void {
    this.scene.presenters.update(now);
    this.showPanels();
    this.options.tick?.(this);
  }

  frame(now: number, elapsedMs: number): void {
    this.scene.tracker.moveTo(now);
    this.controls.advance(elapsedMs);
    this.scene.presenters.frame(now);
  }

  leave(): void {
    this.scene.leave();
    this.statusLine = undefined;
    for (const type of Object.keys(this.briefing)) delete this.briefing[type];
  }

  private greet(): void {
    const { title, about } = this.options;
    const text = sentences(about, `${this.hotkeys.spokenNameOf("help")} explains the keys`);
    this.shell.notices.show(text, greetingMs);
    this.audio.ear.report({ topic: "greeting", rank: "urgent", text: `${sentences(title)} ${text}` });
  }

  private showPanels(): void {
    const { scene, options, descriptions, hotkeys, me } = this;
    const line = (me && options.status?.(me, this)) ?? "";
    if (line !== (this.statusLine ?? line)) this.audio.ear.report({ topic: "status", rank: "news", text: line });
    this.statusLine = line;
    write(
      "status",
      [line, ...(scene.me ? descriptions.figuresOf(scene.me) : [])].filter(Boolean).map(sentence).join(" · "),
    );
    const about = scene.target && sentence(descriptions.describe(scene.target));
    const src = scene.target && scene.art.kinds.get(scene.target.latest.kind)?.icon;
    refill(element("target"), [about, src], () => [src && make("img", { src, alt: "" }), about]);
    const offered = me && !this.shell.router.isWatching ? (options.actions ?? []) : [];
    const keys = offered.map(({ label }) => hotkeys.nameOf(`do ${label}`));
    refill(element("actions"), keys, () =>
      offered.map(({ label }, nth) =>
        button(make("span", {}, label, make("kbd", {}, keys[nth])), () => this.run(`do ${label}`)),
      ),
    );
  }

  private goTo(spot: Spot): void {
    const { me } = this;
    const command = me && !this.shell.router.isWatching && this.options.goTo?.(positionOf(spot), me, this);
    if (!command) return;
    this.scene.me?.anticipate(spot, performance.now());
    this.send(command);
  }

  private run(action: string): void {
    const { scene, me } = this;
    if (action === "menu") this.menus.showMain();
    if (action === "help") this.menus.showHelp();
    if (action === "chat") this.shell.chat.open();
    if (action === "where") this.audio.ear.answer(sentences(this.descriptions.whereabouts(), this.statusLine));
    const chosen = this.options.actions?.find(({ label }) => action === `do ${label}`);
    const command =
      me && !this.shell.router.isWatching && chosen?.command(me, scene.target && scene.thingOf(scene.target), this);
    if (command) this.send(command);
  }
}
