// A whole page for a game in which each player has an avatar on a map: it joins the author's options to the link,
// the scene and the presenters.

import { AccountPanel } from "../accounts/account_panel";
import { openRenderer } from "../draw/renderer";
import { Router } from "../lobby/router";
import { positionOf, type Spot } from "../map/grid";
import { Connection, type Listener } from "../net/connection";
import type { Message, Update, Welcome } from "../net/messages";
import { PlayerNames } from "../net/player_names";
import { Chat } from "../shell/chat";
import { SpeedNotice } from "../shell/speed_notice";
import { Dialog } from "../ui/dialog";
import { button, element, make, refill, write, writeForAWhile } from "../ui/dom";
import { Hotkeys } from "../ui/hotkeys";
import { sentence, sentences } from "../ui/text";
import { AudioPresenter } from "./audio";
import { bindingsWith, Controls } from "./controls";
import { Descriptions } from "./descriptions";
import { Menus } from "./menus";
import { Picture } from "./picture";
import { Scene } from "./scene";
import type { Answer, Game, Options, Thing } from "./types";

const longestFrameMs = 100;
const [noticeMs, greetingMs] = [4000, 10_000];
const noWebGl = "The picture needs WebGL2, which this browser lacks or has turned off. The game can be played by ear.";
const placeOfMode = { world: "world", match: "room", replay: "replay" };
const enginesOwn = ["lobby", "room", "score", "left", "resynced", "done", "accepted", "registered"];

export class App implements Listener, Game {
  readonly briefing: Game["briefing"] = Object.create(null);
  readonly drawn: Record<string, Game["drawn"][string]> = Object.create(null);
  settings: unknown;
  private readonly connection: Connection;
  private readonly scene: Scene;
  private readonly names = new PlayerNames((request) => this.connection.send(request));
  private readonly chat = new Chat((request) => this.connection.send(request));
  private readonly dialog = new Dialog();
  private readonly account: AccountPanel;
  private readonly router: Router;
  private readonly hotkeys: Hotkeys;
  private readonly descriptions: Descriptions;
  private readonly audio: AudioPresenter;
  private readonly menus: Menus;
  private readonly speed: SpeedNotice;
  private picture?: Picture;
  private statusLine?: string;

  constructor(private readonly options: Options) {
    const { dialog, names } = this;
    const scene = new Scene(options);
    this.scene = scene;
    this.connection = new Connection(this, options);
    this.account = new AccountPanel(element("account"), this.connection, "Keep this player");
    this.router = new Router(this.connection, dialog, names, {
      arrive: () => this.arrive(),
      settle: () => this.menus.settle(),
      notify: (text) => this.say(text),
    });
    this.hotkeys = new Hotkeys(bindingsWith(options.actions ?? []));
    this.descriptions = new Descriptions(scene, names);
    this.audio = new AudioPresenter(scene, this.descriptions);
    const { router, hotkeys, audio } = this;
    this.speed = new SpeedNotice(element("speed"), audio.ear);
    const { help } = this.connection;
    this.menus = new Menus(options, { scene, dialog, router, hotkeys, audio, help, chat: this.chat.panel });
    const controls = new Controls(element("world"), scene, hotkeys, audio.ear, this.descriptions, {
      goTo: (spot) => this.goTo(spot),
      run: (action) => this.run(action),
    });
    for (const id of ["menu", "help"]) element(id).onclick = () => this.run(id);
    for (const id of ["menu", "help"]) element(id).onmousedown = (event) => event.preventDefault();
    scene.presenters.use(audio);
    audio.ear.settings.watch(() => this.showPicture(audio.ear.settings.values.picture === "on"));
    if (options.art) scene.art.load(options.art);

    let drawnAt = 0;
    const frame = () => {
      requestAnimationFrame(frame);
      if (!scene.status) return;
      const now = performance.now();
      scene.tracker.moveTo(now);
      controls.advance(Math.min(now - drawnAt, longestFrameMs));
      scene.presenters.frame(now);
      drawnAt = now;
    };
    requestAnimationFrame(frame);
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
    return this.names.of(player);
  }

  pixelOf(spot: Spot): Spot {
    return this.scene.camera.toScreen(spot);
  }

  async send(command: Message): Promise<Answer> {
    this.scene.presenters.notice({ event: command.type });
    const answer = (await this.connection.ask(command)) as Answer;
    if (answer.type === "refused") this.router.complain(answer.reason);
    return answer;
  }

  say(text: string): void {
    writeForAWhile("notice", sentence(text), noticeMs);
    this.audio.ear.answer(sentences(text));
  }

  joined(welcome: Welcome): void {
    write("trouble", "");
    this.speed.clear();
    this.chat.self = welcome.player;
    this.account.joined(welcome.name);
    this.router.joined(welcome);
    this.connection.send({ type: "block" });
  }

  shutOut(reason: string): void {
    write("trouble", "");
    this.account.shutOut(reason);
  }

  trouble(text: string): void {
    write("trouble", text);
    if (this.dialog.showing) this.dialog.say(text);
  }

  told(message: Message): void {
    this.hear(message);
    this.dialog.refresh();
  }

  update(update: Update): void {
    const { scene, router } = this;
    if (update.status.space) {
      this.trouble("This page draws games on a map, and this game is in space.");
      return;
    }
    // One may have been on its way when the player left.
    if (router.place !== placeOfMode[update.status.mode]) return;
    if (!scene.status) this.greet();
    this.settings = update.settings ?? this.settings;
    scene.update(update, router.watchBar.speed);
    for (const reply of update.replies) this.hear(reply);
    scene.presenters.update(performance.now());
    router.watchBar.update(update.status);
    this.refresh();
    this.options.tick?.(this);
  }

  private greet(): void {
    const { title, about } = this.options;
    const text = sentences(about, `${this.hotkeys.spokenNameOf("help")} explains the keys`);
    document.body.classList.remove("blank");
    writeForAWhile("notice", text, greetingMs);
    this.audio.ear.report({ topic: "greeting", rank: "urgent", text: `${sentences(title)} ${text}` });
  }

  private arrive(): void {
    this.scene.leave();
    this.statusLine = undefined;
    for (const type of Object.keys(this.briefing)) delete this.briefing[type];
    document.body.classList.add("blank");
  }

  private refresh(): void {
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
    const offered = me && !this.router.isWatching ? (options.actions ?? []) : [];
    const keys = offered.map(({ label }) => hotkeys.nameOf(`do ${label}`));
    refill(element("actions"), keys, () =>
      offered.map(({ label }, nth) =>
        button(make("span", {}, label, make("kbd", {}, keys[nth])), () => this.run(`do ${label}`)),
      ),
    );
    // A screen reader keeps most keys for itself, unless the focus is in an application.
    if (document.activeElement === document.body) element("field").focus();
  }

  private hear(reply: Message): void {
    const { ear } = this.audio;
    this.router.hear(reply);
    if (reply.type === "refused") this.router.complain(String(reply.reason));
    else if (reply.type === "names") this.names.hear(reply);
    else if (reply.type === "chat") this.chat.hear(reply);
    else if (reply.type === "blocks") this.chat.hearBlocks(reply);
    else if (reply.type === "dilation") this.speed.set(Number(reply.percent));
    else if (!enginesOwn.includes(reply.type)) {
      this.briefing[reply.type] = reply;
      this.scene.presenters.notice({ event: reply.type });
      const text = reply.type === "announcement" ? String(reply.text) : this.options.hear?.(reply, this);
      if (!text) return;
      writeForAWhile("notice", text, reply.type === "announcement" ? greetingMs : noticeMs);
      ear.report({ topic: `notice ${reply.type}`, rank: "news", text, quietMs: 0 });
    }
  }

  private goTo(spot: Spot): void {
    const { me } = this;
    const command = me && !this.router.isWatching && this.options.goTo?.(positionOf(spot), me, this);
    if (!command) return;
    this.scene.me?.anticipate(spot, performance.now());
    this.send(command);
  }

  private run(action: string): void {
    const { scene, me } = this;
    if (action === "menu") this.menus.showMain();
    if (action === "help") this.menus.showHelp();
    if (action === "chat") this.chat.open();
    if (action === "where") this.audio.ear.answer(sentences(this.descriptions.whereabouts(), this.statusLine));
    const chosen = this.options.actions?.find(({ label }) => action === `do ${label}`);
    const command =
      me && !this.router.isWatching && chosen?.command(me, scene.target && scene.thingOf(scene.target), this);
    if (command) this.send(command);
  }

  private showPicture(wanted: boolean): void {
    const renderer = wanted && !this.picture && openRenderer(element("world"));
    if (renderer) this.picture = new Picture(renderer, this.scene, this.drawn);
    if (this.picture) this.scene.presenters.use(this.picture, wanted);
    element("world").hidden = !wanted || !this.picture;
    write("pictureless", wanted && !this.picture ? noWebGl : "");
  }
}
