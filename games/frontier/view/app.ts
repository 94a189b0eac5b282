// Frontier in a window: it passes what the server says to the view, the panels and the menus.

import { Ear } from "@myriad/web/audio";
import { CameraControls, type Position, spotOf } from "@myriad/web/map";
import type { Message, Update, Welcome } from "@myriad/web/net";
import { Connection, type Listener, PlayerNames } from "@myriad/web/net";
import { AccountPanel, Chat, labelsOf, Router, SpeedNotice } from "@myriad/web/shell";
import { Dialog, element, Hotkeys, isForGame, spaced, write } from "@myriad/web/ui";
import type { WebGLRenderer } from "three";
import { Announcer } from "./audio/announcer";
import { ArtCues } from "./audio/art_cues";
import { Sounds, surroundingsOf } from "./audio/sounds";
import { Menus } from "./dialogs/menus";
import { packPage } from "./dialogs/pack_page";
import { chroniclePage, type DialogContext, playersPage } from "./dialogs/realm_pages";
import { strategyPage } from "./dialogs/strategy_page";
import { Hud } from "./hud/hud";
import { announce, notify, passNoticesTo } from "./hud/notices";
import { reportAffairs, reportItems } from "./hud/realm_news";
import { showFigures } from "./hud/top_bar";
import { bindings } from "./input/bindings";
import { Controls } from "./input/controls";
import { CursorKeys } from "./input/cursor_keys";
import { MissionRunner, missionVictory } from "./mission/runner";
import { Picture } from "./render/picture";
import type { View } from "./state/view";

const longestFrameMs = 100;
const noWebGl =
  "The picture needs WebGL2, which this browser lacks or has turned off. Turn on hardware acceleration, or play by ear and by the minimap.";

export class App implements Listener {
  private readonly connection = new Connection(this);
  private readonly send = (message: Message) => this.connection.send(message);
  private readonly account = new AccountPanel(element("account"), this.connection);
  private readonly hotkeys = new Hotkeys(bindings);
  private readonly names = new PlayerNames(this.send);
  private readonly chat = new Chat(this.send);
  private readonly dialog = new Dialog();
  private readonly router = new Router(this.connection, this.dialog, this.names, {
    arrive: () => this.arrive(),
    settle: () => this.menus.settle(),
    notify,
  });
  private readonly context: DialogContext;
  private readonly controls: Controls;
  private readonly hud: Hud;
  private readonly mission: MissionRunner;
  private readonly menus: Menus;
  private readonly keys: CursorKeys;
  private readonly speed: SpeedNotice;
  private picture?: Picture;

  constructor(
    private readonly view: View,
    private readonly openRenderer: () => WebGLRenderer | undefined,
  ) {
    const { hotkeys, names, chat, dialog, router } = this;
    const canvas = element<HTMLCanvasElement>("world");
    const ear = new Ear(surroundingsOf(view));
    this.speed = new SpeedNotice(element("speed"), ear);
    const command = (message: Message) => view.commanding && this.send(message);
    this.context = {
      view,
      names,
      chat,
      dialog,
      room: () => router.room,
      request: (message) => router.request(message),
    };
    this.controls = new Controls(canvas, view, command);
    this.hud = new Hud(view, this.controls, hotkeys, names, command);
    this.hud.onPack = () => dialog.show(packPage(this.context));
    this.mission = new MissionRunner(view, this.hud, hotkeys, command);
    this.menus = new Menus(this.context, router, hotkeys, this.mission, ear, this.connection.help);
    this.keys = new CursorKeys(view, ear, { controls: this.controls, hud: this.hud, hotkeys });
    const greeting = () => `You are in the game. ${hotkeys.spokenNameOf("help")} explains how to play by ear.`;
    for (const presenter of [this.hud, new Sounds(ear, view), new Announcer(ear, view, greeting)])
      view.presenters.use(presenter);
    passNoticesTo((notice) => view.presenters.notice(notice));
    view.presenters.use(new ArtCues(view, ear));
    ear.settings.watch(() => this.showPicture(ear.settings.values.picture === "on"));
    element("menu").onclick = () => this.menus.showMain();
    element("players").onclick = () => dialog.show(playersPage(this.context));
    element("overview").onclick = () => this.showStrategy();
    canvas.addEventListener("wheel", ({ deltaY }) => deltaY > 0 && view.camera.isFarthest && this.showStrategy());
    element("learn").onclick = () => router.play(this.mission.roomRequest());
    for (const id of ["menu", "players", "overview", "learn"])
      element(id).onmousedown = (event) => event.preventDefault();
    addEventListener("keydown", (event) => this.press(event));
    // A screen reader clicks the application when it enters it, so only the canvases give the pointer its turn.
    for (const id of ["world", "minimap"])
      element(id).addEventListener("pointerdown", () => this.putCursorAway(), { capture: true });

    const cameraControls = new CameraControls(view.camera, canvas, hotkeys);
    let drawnAt = 0;
    const frame = () => {
      requestAnimationFrame(frame);
      if (!view.status) return;
      const now = performance.now();
      const elapsedMs = Math.min(now - drawnAt, longestFrameMs);
      drawnAt = now;
      if (!dialog.showing) cameraControls.advance(elapsedMs, !view.cursor.inUse);
      view.interpolate(now);
      view.presenters.frame(now);
    };
    requestAnimationFrame(frame);
  }

  joined(welcome: Welcome): void {
    write("trouble", "");
    this.speed.clear();
    this.dialog.say("");
    this.chat.self = welcome.player;
    this.account.joined(welcome.name);
    this.router.joined(welcome);
    this.send({ type: "block" });
  }

  shutOut(reason: string): void {
    this.trouble("");
    this.account.shutOut(reason);
  }

  trouble(text: string): void {
    write("trouble", text);
    write("readout", "");
    if (this.dialog.showing) this.dialog.say(text);
  }

  told(message: Message): void {
    this.hear(message);
    this.refresh();
  }

  update(update: Update): void {
    const { view, router } = this;
    // One may have been on its way when the player left.
    if (router.place !== { world: "world", match: "room", replay: "replay" }[update.status.mode]) return;
    view.commanding = !router.isWatching;
    if (this.connection.login) view.account = labelsOf(this.connection.login);
    view.update(update, router.room?.code ?? "world", router.watchBar.speed);
    for (const reply of update.replies) this.hear(reply);
    if (router.room?.victory === missionVictory && view.commanding) this.mission.update(router.room.code);
    view.presenters.update(performance.now());
    router.watchBar.update(update.status);
    showFigures(update, view.known);
    this.refresh();
  }

  private showPicture(wanted: boolean): void {
    const renderer = wanted && !this.picture && this.openRenderer();
    if (renderer) this.picture = new Picture(renderer, this.view, this.controls);
    if (this.picture) this.view.presenters.use(this.picture, wanted);
    element("world").hidden = !wanted || !this.picture;
    write("pictureless", wanted && !this.picture ? noWebGl : "");
    if (element("world").hidden) this.view.cursor.inUse = true;
  }

  /** Only a player may ask for an overview. */
  private showStrategy(): void {
    if (this.view.commanding) this.dialog.show(strategyPage(this.context, this.send));
  }

  private putCursorAway(): void {
    this.view.cursor.held = undefined;
    this.view.cursor.inUse = Boolean(element("world").hidden);
  }

  private arrive(): void {
    this.view.leave();
    this.mission.stop();
    write("announcement", "");
    document.body.dataset.place = this.router.place;
  }

  private refresh(): void {
    const pauser = this.router.room?.paused_by;
    write(
      "paused",
      pauser ? `Paused by ${this.names.of(pauser)}. Press ${this.hotkeys.nameOf("pause")} to resume.` : "",
    );
    element("overview").hidden = !this.view.commanding;
    document.body.classList.toggle("blank", !this.view.status);
    if (this.view.status) this.hud.refresh();
    this.dialog.refresh();
    // A screen reader keeps most keys for itself, unless the focus is in an application.
    if (this.view.status && document.activeElement === document.body) element("field").focus();
  }

  private hear(reply: Message): void {
    const { realm } = this.view;
    this.view.presenters.notice({ type: "heard", reply });
    const before = realm.affairs;
    const { known, held } = realm.inventory;
    realm.hear(reply);
    this.router.hear(reply);
    this.hud.hear(reply);
    const audience = {
      context: this.context,
      hud: this.hud,
      hotkeys: this.hotkeys,
      inWorld: this.router.place === "world",
    };
    switch (reply.type) {
      case "affairs":
        if (this.view.commanding && realm.affairs) reportAffairs(audience, before, realm.affairs);
        break;
      case "belongings":
        if (known) reportItems(audience, held, realm.inventory.held);
        break;
      case "offered":
        this.hud.alert(`You are offered a ${reply.kind}: select your hero and open its pack`);
        break;
      case "moved":
        if (reply.to === "0") this.view.travelWith(BigInt(String(reply.what)), spotOf(reply.at as Position));
        break;
      case "barred":
        this.router.complain(
          reply.reason === "full" ? "there is no room" : `that cannot go there: ${spaced(String(reply.reason))}`,
        );
        break;
      case "refused":
        this.router.complain(String(reply.reason));
        break;
      case "announcement":
        announce(String(reply.text));
        break;
      case "dilation":
        this.speed.set(Number(reply.percent));
        break;
      case "resynced":
        notify("Your game had drifted from the others', and has been put right");
        break;
      case "chronicle":
        if (this.view.commanding) this.dialog.show(chroniclePage(this.context, reply));
        break;
      case "chat":
        this.chat.hear(reply);
        break;
      case "blocks":
        this.chat.hearBlocks(reply);
        break;
      case "names":
        this.names.hear(reply);
    }
  }

  private press(event: KeyboardEvent): void {
    const action = event.code === "Escape" ? "cancel" : this.hotkeys.actionOf(event.code);
    const browsers = (event.ctrlKey || event.metaKey) && !action?.startsWith("group_") && action !== "select";
    if (!action || browsers || !isForGame(event) || !this.view.status) return;
    event.preventDefault();
    if (event.repeat && !action.startsWith("pan_")) return;
    if (this.keys.run(action, event)) this.hud.refresh();
    else if (!this.hud.run(action, event)) this.runMenuKey(action);
    else if (action === "alert" || action === "selection") this.view.tell(this.keys.here());
  }

  private runMenuKey(action: string): void {
    if (action === "help") this.menus.showHelp();
    if (action === "menu" || action === "cancel") this.menus.showMain();
    if (action === "pause") this.menus.togglePause();
    if (this.router.place === "replay") return;
    if (action === "strategy") this.showStrategy();
    if (action === "chat") this.chat.open();
    if (action === "players") this.dialog.show(playersPage(this.context));
  }
}
