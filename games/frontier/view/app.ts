// Frontier in a window: it passes what the shell hears from the server to the view, the panels and the menus.
import { Ear } from "@myriad/web/audio";
import { createRenderer } from "@myriad/web/draw";
import { CameraControls, type Position, spotOf } from "@myriad/web/map";
import type { Message, Update } from "@myriad/web/net";
import { type GameView, Shell, storageKeysOf } from "@myriad/web/shell";
import { element, Hotkeys, isForGame, spaced } from "@myriad/web/ui";
import { Announcer } from "./audio/announcer";
import { ArtCues } from "./audio/art_cues";
import { earSourcesOf, Sounds } from "./audio/sounds";
import { Menus, victories } from "./dialogs/menus";
import { packPage } from "./dialogs/pack_page";
import { chroniclePage, type DialogContext, playersPage } from "./dialogs/realm_pages";
import { strategyPage } from "./dialogs/strategy_page";
import { Hud } from "./hud/hud";
import { reportAffairs, reportItems } from "./hud/realm_news";
import { showFigures } from "./hud/top_bar";
import { bindings } from "./input/bindings";
import { Controls } from "./input/controls";
import { CursorKeys } from "./input/cursor_keys";
import { MissionRunner, missionVictory } from "./mission/runner";
import { Picture } from "./render/picture";
import type { View } from "./state/view";

export class App implements GameView {
  private readonly hotkeys = new Hotkeys(bindings);
  private readonly shell: Shell;
  private readonly context: DialogContext;
  private readonly controls: Controls;
  private readonly cameraControls: CameraControls;
  private readonly hud: Hud;
  private readonly mission: MissionRunner;
  private readonly menus: Menus;
  private readonly keys: CursorKeys;

  constructor(private readonly view: View) {
    const { hotkeys } = this;
    const canvas = element<HTMLCanvasElement>("world");
    const ear = new Ear(earSourcesOf(view));
    this.shell = new Shell(this, {
      ear,
      registerLabel: "Keep this realm",
      lobby: {
        heading: () => this.menus.lobbyHeading(),
        describeVictory: (name) => victories.get(name),
        skipsRoom: ({ victory }) => victory === missionVictory,
        resumeKey: () => hotkeys.nameOf("pause"),
      },
    });
    const { names, chat, dialog, notices, router, graphics, send } = this.shell;
    const command = (message: Message) => view.commanding && send(message);
    this.context = {
      view,
      names,
      chat,
      dialog,
      room: () => router.room,
      request: (message) => router.request(message),
    };
    this.controls = new Controls(canvas, view, notices, command);
    this.hud = new Hud(view, this.controls, hotkeys, names, notices, command);
    this.hud.onPack = () => dialog.show(packPage(this.context));
    this.mission = new MissionRunner(view, this.hud, hotkeys, notices, command);
    this.menus = new Menus(this.context, this.shell, hotkeys, this.mission, ear);
    this.keys = new CursorKeys(view, ear, { controls: this.controls, hud: this.hud, hotkeys });
    const greeting = () => `You are in the game. ${hotkeys.spokenNameOf("help")} explains how to play by ear.`;
    const presenters = [this.hud, new Sounds(ear, view), new Announcer(ear, view, greeting), new ArtCues(view, ear)];
    for (const presenter of presenters) view.presenters.use(presenter);
    graphics.use(
      view.presenters,
      (context) => {
        window.frontierRenderer = createRenderer(context);
        return new Picture(window.frontierRenderer, view, this.controls);
      },
      (isShown) => {
        if (!isShown) view.cursor.inUse = true;
      },
    );
    element("menu").onclick = () => this.menus.showMain();
    element("players").onclick = () => dialog.show(playersPage(this.context));
    element("overview").onclick = () => this.showStrategy();
    canvas.addEventListener("wheel", ({ deltaY }) => deltaY > 0 && view.camera.isFarthest && this.showStrategy());
    element("learn").onclick = () => this.menus.startMission();
    for (const id of ["menu", "players", "overview", "learn"])
      element(id).onmousedown = (event) => event.preventDefault();
    addEventListener("keydown", (event) => this.press(event));
    // A screen reader clicks the application when it enters it, so only the canvases give the pointer its turn.
    for (const id of ["world", "minimap"])
      element(id).addEventListener("pointerdown", () => this.putCursorAway(), { capture: true });
    this.cameraControls = new CameraControls(view.camera, canvas, hotkeys);
  }

  update(update: Update): void {
    const { view } = this;
    const { router, connection } = this.shell;
    view.commanding = !router.isWatching;
    if (connection.login) view.account = storageKeysOf(connection.login);
    view.update(update, router.room?.code ?? "world", router.watchBar.speed);
    showFigures(update, view.known);
  }

  hear(reply: Message): void {
    const { context, hud, hotkeys, view } = this;
    const { router, notices, dialog } = this.shell;
    const { realm } = view;
    view.presenters.notice({ type: "heard", reply });
    const before = realm.affairs;
    const { known, held } = realm.inventory;
    realm.hear(reply);
    hud.hear(reply);
    const news = { context, hud, hotkeys, notices, inWorld: router.place === "world" };
    switch (reply.type) {
      case "affairs":
        if (view.commanding && realm.affairs) reportAffairs(news, before, realm.affairs);
        break;
      case "belongings":
        if (known) reportItems(news, held, realm.inventory.held);
        break;
      case "offered":
        hud.alert(`You are offered a ${reply.kind}: select your hero and open its pack`);
        break;
      case "moved":
        if (reply.to === "0") view.travelWith(BigInt(String(reply.what)), spotOf(reply.at as Position));
        break;
      case "barred":
        notices.refuse(
          reply.reason === "full" ? "there is no room" : `that cannot go there: ${spaced(String(reply.reason))}`,
        );
        break;
      case "chronicle":
        if (view.commanding) dialog.show(chroniclePage(context, reply));
    }
  }

  present(now: number): void {
    const { room } = this.shell.router;
    if (room?.victory === missionVictory && this.view.commanding) this.mission.update(room.code);
    this.view.presenters.update(now);
  }

  refresh(): void {
    element("overview").hidden = !this.view.commanding;
    if (this.view.status) this.hud.refresh();
  }

  frame(now: number, elapsedMs: number): void {
    const { view } = this;
    if (!this.shell.dialog.showing) this.cameraControls.advance(elapsedMs, !view.cursor.inUse);
    view.interpolate(now);
    view.presenters.frame(now);
  }

  leave(): void {
    this.view.leave();
    this.mission.stop();
  }

  /** Only a player may ask for an overview. */
  private showStrategy(): void {
    if (this.view.commanding) this.shell.dialog.show(strategyPage(this.context, this.shell.send));
  }

  private putCursorAway(): void {
    this.view.cursor.held = undefined;
    this.view.cursor.inUse = Boolean(element("world").hidden);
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
    if (action === "pause") this.shell.router.togglePause();
    if (this.shell.router.place === "replay") return;
    if (action === "strategy") this.showStrategy();
    if (action === "chat") this.shell.chat.open();
    if (action === "players") this.shell.dialog.show(playersPage(this.context));
  }
}
