// Drift in a window: it passes what the shell hears from the server to the presenters, and what the player does to the server.
import type { Message, Space, Update } from "@myriad/web/net";
import { type GameView, Presenters, Shell } from "@myriad/web/shell";
import { CameraRig, SpaceCamera, Viewports } from "@myriad/web/space";
import { element } from "@myriad/web/ui";
import { AudioPresenter } from "./audio/presenter";
import { Panels } from "./hud/panels";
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

export class App implements GameView {
  readonly world: World = new World({ of: (player) => this.shell.names.of(player) });
  private readonly audio = new AudioPresenter(this.world);
  readonly ear = this.audio.ear;
  readonly shell: Shell = new Shell(this, { ear: this.ear, space: true, registerLabel: "Keep this company" });
  /** For what the player asked or did. It takes the place of the last refusal. */
  readonly answer = (text: string) => {
    this.shell.dialog.say("");
    this.shell.notices.answer(text);
  };
  private readonly viewports = new Viewports(this.shell.send);
  private readonly detector = new EventDetector();
  private readonly presenters = new Presenters<GameEvent>();
  readonly camera = new SpaceCamera();
  readonly rig = new CameraRig();
  readonly flight = new FlightControls(this.world, this.shell.send);
  readonly orders = new Orders(this.world, this.shell.send, this.answer);
  readonly targeting = new Targeting(this.world, this.shell.send, (text) => this.ear.answer(text));
  readonly screens = new Screens(
    { dialog: this.shell.dialog, world: this.world, orders: this.orders },
    this.ear,
    this.flight,
  );
  picture?: Picture;

  constructor() {
    const { presenters, world, flight, camera, rig } = this;
    presenters.use(new Panels(world, this.shell.notices));
    presenters.use(this.audio);
    this.shell.graphics.use(
      presenters,
      (context) => {
        this.picture = new Picture(context, world, flight, camera, rig);
        return this.picture;
      },
      (isShown) => {
        element("picture").hidden = !isShown;
        if (!isShown) camera.position.set(0, 0, 0);
      },
    );
    useKeys(this);
    useMouse(element("viewport"), flight, rig, (pixel) => this.targeting.under(pixel, camera));
  }

  joined(): void {
    this.viewports.restart();
    this.ear.report({
      topic: "help",
      rank: "detail",
      text: `Press ${hotkeys.spokenNameOf("help")} for help.`,
      quietMs: 3_600_000,
    });
  }

  update(update: Update): void {
    this.world.update(update, update.status.space as Space, performance.now());
  }

  hear(reply: Message): void {
    const { world, presenters } = this;
    world.hear(reply);
    if (world.isKnown) for (const event of eventsIn(reply, world)) presenters.notice(event);
    if (reply.type === "denied") this.shell.notices.refuse(String(reply.reason));
  }

  present(now: number): void {
    const { world, presenters } = this;
    for (const event of this.detector.detect(world)) presenters.notice(event);
    presenters.update(now);
    this.steer();
    this.targeting.confirm(now);
    if (this.shell.isConnected) this.viewports.declare(this.camera, devicePixelRatio, now);
  }

  frame(now: number): void {
    if (this.world.isKnown) this.presenters.frame(now);
  }

  steer(): void {
    if (this.shell.isConnected && this.world.ship) this.flight.steer(performance.now());
  }
}
