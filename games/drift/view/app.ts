// Drift in a window: it passes what the server says to the presenters, and what the player does to the server.

import type { Message, Update, Welcome } from "@myriad/web/net";
import { Connection, type Listener, PlayerNames } from "@myriad/web/net";
import { AccountPanel, Chat, Presenters, SpeedNotice } from "@myriad/web/shell";
import { CameraRig, SpaceCamera, Viewports } from "@myriad/web/space";
import { Dialog, element, sentence, write, writeForAWhile } from "@myriad/web/ui";
import { AudioPresenter } from "./audio/presenter";
import { Panels, showNotice } from "./hud/panels";
import { hotkeys } from "./input/bindings";
import { FlightControls } from "./input/flight_controls";
import { useKeys } from "./input/keys";
import { useMouse } from "./input/mouse";
import { Orders } from "./input/orders";
import { Targeting } from "./input/targeting";
import { Picture } from "./render/picture";
import { Screens } from "./screens/screens";
import { EventDetector, eventsIn, type GameEvent } from "./state/events";
import { World } from "./state/world";

const announcementMs = 30_000;

export class App implements Listener {
  readonly connection = new Connection(this);
  private readonly send = (message: Message) => this.connection.send(message);
  /** For what the player asked or did: it is both shown and spoken. */
  readonly answer = (text: string) => {
    showNotice(text);
    if (this.dialog.showing) this.dialog.say("");
    this.ear.answer(text);
  };
  private readonly account = new AccountPanel(element("account"), this.connection, "Keep this company");
  private readonly names = new PlayerNames(this.send);
  private readonly dialog = new Dialog();
  private readonly viewports = new Viewports(this.send);
  private readonly detector = new EventDetector();
  private readonly presenters = new Presenters<GameEvent>();
  readonly chat = new Chat(this.send);
  readonly world = new World(this.names);
  readonly camera = new SpaceCamera();
  readonly rig = new CameraRig();
  readonly flight = new FlightControls(this.world, this.send);
  readonly orders = new Orders(this.world, this.send, this.answer);
  private readonly audio = new AudioPresenter(this.world);
  readonly ear = this.audio.ear;
  private readonly speed = new SpeedNotice(element("speed"), this.ear);
  readonly targeting = new Targeting(this.world, this.send, (text) => this.ear.answer(text));
  readonly screens = new Screens(
    { dialog: this.dialog, world: this.world, orders: this.orders },
    this.ear,
    this.flight,
  );
  picture?: Picture;
  private isLinked = false;

  constructor() {
    const { presenters, world } = this;
    presenters.use(new Panels(world));
    presenters.use(this.audio);
    this.ear.settings.watch(() => this.usePicture(this.ear.settings.values.picture === "on"));
    element("talk").append(this.chat.panel);
    useKeys(this);
    useMouse(element("helm"), this.flight, this.rig, (pixel) => this.targeting.under(pixel, this.camera));
    const draw = () => {
      requestAnimationFrame(draw);
      if (world.isKnown) presenters.frame(performance.now());
    };
    requestAnimationFrame(draw);
  }

  joined(welcome: Welcome): void {
    write("trouble", "");
    this.speed.clear();
    this.dialog.say("");
    this.chat.self = welcome.player;
    this.account.joined(welcome.name);
    this.viewports.restart();
    this.isLinked = true;
    this.send({ type: "block" });
    element("helm").focus();
    this.ear.report({
      topic: "help",
      rank: "detail",
      text: `Press ${hotkeys.spokenNameOf("help")} for help.`,
      quietMs: 3_600_000,
    });
  }

  shutOut(reason: string): void {
    this.trouble("");
    this.account.shutOut(reason);
  }

  trouble(text: string): void {
    this.isLinked = false;
    write("trouble", text);
    if (this.dialog.showing) this.dialog.say(text);
  }

  told(message: Message): void {
    this.hear(message);
    this.dialog.refresh();
  }

  update(update: Update): void {
    const { world, presenters } = this;
    const { space, game } = update.status;
    const now = performance.now();
    if (!space) {
      write("trouble", `This is Drift's page, but the server is running ${game}.`);
      return;
    }
    world.update(update, space, now);
    for (const reply of update.replies) this.hear(reply);
    for (const event of this.detector.detect(world)) presenters.notice(event);
    presenters.update(now);
    this.steer();
    this.targeting.confirm(now);
    if (this.isLinked) this.viewports.declare(this.camera, devicePixelRatio, now);
    this.dialog.refresh();
    document.body.classList.remove("blank");
  }

  steer(): void {
    if (this.isLinked && this.world.ship) this.flight.steer(performance.now());
  }

  private usePicture(wanted: boolean): void {
    if (wanted) this.picture ??= Picture.open(this.world, this.flight, this.camera, this.rig);
    if (this.picture) this.presenters.use(this.picture, wanted);
    else if (wanted)
      write("announcement", "This browser has no WebGL2, so there is no picture. Everything else works.");
    element("picture").hidden = !(wanted && this.picture);
    if (!wanted) this.camera.position.set(0, 0, 0);
  }

  private hear(reply: Message): void {
    const { world, presenters } = this;
    world.hear(reply);
    if (world.isKnown) for (const event of eventsIn(reply, world)) presenters.notice(event);
    switch (reply.type) {
      case "refused":
      case "denied":
        // The dialog's own alert is spoken.
        if (this.dialog.showing) this.dialog.say(String(reply.reason));
        else this.answer(`${sentence(String(reply.reason))}.`);
        break;
      case "announcement":
        writeForAWhile("announcement", String(reply.text), announcementMs);
        break;
      case "dilation":
        this.speed.set(Number(reply.percent));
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
}
