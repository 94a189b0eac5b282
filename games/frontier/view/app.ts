// Frontier in a window: it passes what the server says to the view, the panels and the menus.
import { CameraControls } from "@myriad/camera_controls";
import { Connection, type Listener } from "@myriad/connection";
import { Ear } from "@myriad/ear/ear";
import { type Position, spotOf } from "@myriad/grid";
import { Hotkeys, isForGame } from "@myriad/hotkeys";
import type { Message, Update, Welcome } from "@myriad/messages";
import { Names } from "@myriad/names";
import { AccountPanel } from "@myriad/ui/account_panel";
import { Chat } from "@myriad/ui/chat";
import { element, write } from "@myriad/ui/dom";
import { Sheet } from "@myriad/ui/sheet";
import { spaced, titled } from "@myriad/ui/words";
import type { WebGLRenderer } from "three";
import { type Held, itemNews } from "./belongings";
import { bindings } from "./bindings";
import { isItem } from "./catalogue";
import { Controls } from "./controls";
import { Herald } from "./ear/herald";
import { Keys } from "./ear/keys";
import { Sounds, surroundingsOf } from "./ear/sounds";
import { Hud } from "./hud/hud";
import { announce, notify, passNoticesTo } from "./hud/notices";
import { packPage } from "./hud/pack_page";
import { type Court, chroniclePage, defeatPage, playersPage } from "./hud/realm_pages";
import { showFigures } from "./hud/top_bar";
import { Picture } from "./look/picture";
import { Menus } from "./menus";
import { Guide, missionVictory } from "./mission/guide";
import { Places } from "./places";
import type { Affairs } from "./realm";
import type { View } from "./view";

const longestFrameMs = 100;
const mostItemsNamed = 4;
const noWebGl =
  "The picture needs WebGL2, which this browser lacks or has turned off. Turn on hardware acceleration, or play by ear and by the minimap.";

export class App implements Listener {
  private readonly connection = new Connection(this);
  private readonly send = (message: Message) => this.connection.send(message);
  private readonly account = new AccountPanel(element("account"), this.connection);
  private readonly hotkeys = new Hotkeys(bindings);
  private readonly names = new Names(this.send);
  private readonly chat = new Chat(this.send);
  private readonly sheet = new Sheet();
  private readonly places = new Places(this.connection, this.sheet, this.names, {
    arrive: () => this.arrive(),
    settle: () => this.menus.settle(),
  });
  private readonly court: Court;
  private readonly controls: Controls;
  private readonly hud: Hud;
  private readonly guide: Guide;
  private readonly menus: Menus;
  private readonly keys: Keys;
  private picture?: Picture;

  constructor(
    private readonly view: View,
    private readonly openRenderer: () => WebGLRenderer | undefined,
  ) {
    const { hotkeys, names, chat, sheet, places } = this;
    const canvas = element<HTMLCanvasElement>("world");
    const ear = new Ear(surroundingsOf(view));
    const command = (message: Message) => view.commanding && this.send(message);
    this.court = { view, names, chat, sheet, room: () => places.room, request: (message) => places.request(message) };
    this.controls = new Controls(canvas, view, command);
    this.hud = new Hud(view, this.controls, hotkeys, names, command);
    this.hud.onPack = () => sheet.show(packPage(this.court));
    this.guide = new Guide(view, this.hud, hotkeys, command);
    this.menus = new Menus(this.court, places, hotkeys, this.guide, ear);
    this.keys = new Keys(view, ear, { controls: this.controls, hud: this.hud, hotkeys });
    const greeting = () => `You are in the game. ${hotkeys.spokenNameOf("help")} explains how to play by ear.`;
    for (const presenter of [this.hud, new Sounds(ear, view), new Herald(ear, view, greeting)])
      view.presenters.use(presenter);
    passNoticesTo((notice) => view.presenters.notice(notice));
    ear.settings.watch(() => this.showPicture(ear.settings.values.picture === "on"));
    element("menu").onclick = () => this.menus.showMain();
    element("players").onclick = () => sheet.show(playersPage(this.court));
    element("learn").onclick = () => places.play(this.guide.roomRequest());
    for (const id of ["menu", "players", "learn"]) element(id).onmousedown = (event) => event.preventDefault();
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
      if (!sheet.showing) cameraControls.advance(elapsedMs, !view.cursor.inUse);
      view.glide(now);
      view.presenters.frame(now);
    };
    requestAnimationFrame(frame);
  }

  joined(welcome: Welcome): void {
    write("trouble", "");
    write("speed", "");
    this.sheet.say("");
    this.chat.self = welcome.player;
    this.account.joined(welcome.name);
    this.places.joined(welcome);
    this.send({ type: "block" });
  }

  shutOut(reason: string): void {
    this.trouble("");
    this.account.shutOut(reason);
  }

  trouble(text: string): void {
    write("trouble", text);
    write("readout", "");
    if (this.sheet.showing) this.sheet.say(text);
  }

  told(message: Message): void {
    this.hear(message);
    this.refresh();
  }

  update(update: Update): void {
    const { view, places } = this;
    // One may have been on its way when the player left.
    if (places.place !== { world: "world", match: "room", replay: "replay" }[update.status.mode]) return;
    view.commanding = !places.isWatching;
    view.update(update, places.room?.code ?? "world", places.watchBar.speed);
    for (const reply of update.replies) this.hear(reply);
    if (places.room?.victory === missionVictory && view.commanding) this.guide.update(places.room.code);
    view.presenters.update(performance.now());
    places.watchBar.update(update.status);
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

  private putCursorAway(): void {
    this.view.cursor.held = undefined;
    this.view.cursor.inUse = Boolean(element("world").hidden);
  }

  private arrive(): void {
    this.view.leave();
    this.guide.stop();
    write("announcement", "");
    document.body.dataset.place = this.places.place;
  }

  private refresh(): void {
    const pauser = this.places.room?.paused_by;
    write(
      "paused",
      pauser ? `Paused by ${this.names.of(pauser)}. Press ${this.hotkeys.nameOf("pause")} to resume.` : "",
    );
    document.body.classList.toggle("blank", !this.view.status);
    if (this.view.status) this.hud.refresh();
    this.sheet.refresh();
    // A screen reader keeps most keys for itself, unless the focus is in an application.
    if (this.view.status && document.activeElement === document.body) element("field").focus();
  }

  private hear(reply: Message): void {
    const { realm } = this.view;
    const before = realm.affairs;
    const { known, held } = realm.belongings;
    realm.hear(reply);
    this.places.hear(reply);
    this.hud.hear(reply);
    switch (reply.type) {
      case "affairs":
        if (this.view.commanding && realm.affairs) this.noteAffairs(before, realm.affairs);
        break;
      case "belongings":
        if (known) this.noteBelongings(held, realm.belongings.held);
        break;
      case "offered":
        this.hud.alert(`You are offered a ${reply.kind}: select your hero and open its pack`);
        break;
      case "moved":
        if (reply.to === "0") this.view.travelWith(BigInt(String(reply.what)), spotOf(reply.at as Position));
        break;
      case "barred":
        this.places.complain(
          reply.reason === "full" ? "there is no room" : `that cannot go there: ${spaced(String(reply.reason))}`,
        );
        break;
      case "refused":
        this.places.complain(String(reply.reason));
        break;
      case "announcement":
        announce(String(reply.text));
        break;
      case "dilation":
        write("speed", Number(reply.percent) < 100 ? `The server is busy: time runs at ${reply.percent}%` : "");
        break;
      case "resynced":
        notify("Your game had drifted from the others', and has been put right");
        break;
      case "chronicle":
        if (this.view.commanding) this.sheet.show(chroniclePage(this.court, reply));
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

  private noteBelongings(before: readonly Held[], now: readonly Held[]): void {
    const [had, has] = [before, now].map((all) => all.filter(({ kind }) => isItem(kind)));
    const news = itemNews(had, has);
    if (news.length > 0) notify(news.slice(0, mostItemsNamed).join(", "));
    for (const unit of now.filter(({ id, kind }) => !isItem(kind) && before.every((old) => old.id !== id)))
      this.hud.alert(`${titled(unit.kind)} sheltered`, this.view.cast.actors.get(BigInt(unit.in))?.latest);
  }

  private noteAffairs(before: Affairs | undefined, now: Affairs): void {
    const inWorld = this.places.place === "world";
    if (now.defeated && !before?.defeated) {
      if (inWorld) this.sheet.show(defeatPage(this.court));
      else announce("You are out of this match.");
    }
    if (before?.defeated && !now.defeated) {
      this.sheet.back();
      this.view.lookAt([spotOf(now.home)]);
    }
    if (!inWorld) return;
    const gained = (list: number[], old: number[] = []) => list.some((player) => !old.includes(player));
    const key = this.hotkeys.nameOf("players");
    if (gained(now.offers_received, before?.offers_received))
      this.hud.alert(`You are offered an alliance: press ${key}`);
    if (!before) return;
    if (gained(now.allies, before.allies)) this.hud.alert("You have a new ally");
    if (gained(before.allies, now.allies)) this.hud.alert("An alliance has ended", undefined, true);
    if (before.shield_until > 0 && now.shield_until === 0) this.hud.alert("Your shield is down", undefined, true);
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
    if (this.places.place === "replay") return;
    if (action === "chat") this.chat.open();
    if (action === "players") this.sheet.show(playersPage(this.court));
  }
}
