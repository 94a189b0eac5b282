// Drift in a window: it passes what the server says to the presenters, and what the player does to the server.
import { Connection, type Listener } from "@myriad/connection";
import type { Message, Update, Welcome } from "@myriad/messages";
import { Names } from "@myriad/names";
import { Presenters } from "@myriad/presenter";
import { Lens } from "@myriad/space/lens";
import { Rig } from "@myriad/space/rig";
import { Viewports } from "@myriad/space/viewports";
import { AccountPanel } from "@myriad/ui/account_panel";
import { Chat } from "@myriad/ui/chat";
import { element, write, writeForAWhile } from "@myriad/ui/dom";
import { Sheet } from "@myriad/ui/sheet";
import { SpeedNotice } from "@myriad/ui/speed_notice";
import { sentence } from "@myriad/ui/words";
import { hotkeys } from "./bindings";
import { Voice } from "./ear/voice";
import { type Happening, happeningsIn, Lookout } from "./happenings";
import { Helm } from "./helm";
import { Panels, showNotice } from "./hud/panels";
import { useKeys } from "./keys";
import { Picture } from "./look/picture";
import { useMouse } from "./mouse";
import { Orders } from "./orders";
import { Screens } from "./screens/screens";
import { Situation } from "./situation";
import { Targeting } from "./targeting";

const announcementMs = 30_000;

export class App implements Listener {
  readonly connection = new Connection(this);
  private readonly send = (message: Message) => this.connection.send(message);
  /** For what the player asked or did: it is both shown and spoken. */
  readonly answer = (text: string) => {
    showNotice(text);
    if (this.sheet.showing) this.sheet.say("");
    this.ear.answer(text);
  };
  private readonly account = new AccountPanel(element("account"), this.connection, "Keep this company");
  private readonly names = new Names(this.send);
  private readonly sheet = new Sheet();
  private readonly viewports = new Viewports(this.send);
  private readonly lookout = new Lookout();
  private readonly presenters = new Presenters<Happening>();
  readonly chat = new Chat(this.send);
  readonly situation = new Situation(this.names);
  readonly lens = new Lens();
  readonly rig = new Rig();
  readonly helm = new Helm(this.situation, this.send);
  readonly orders = new Orders(this.situation, this.send, this.answer);
  private readonly voice = new Voice(this.situation);
  readonly ear = this.voice.ear;
  private readonly speed = new SpeedNotice(element("speed"), this.ear);
  readonly targeting = new Targeting(this.situation, this.send, (text) => this.ear.answer(text));
  readonly screens = new Screens(
    { sheet: this.sheet, situation: this.situation, orders: this.orders },
    this.ear,
    this.helm,
  );
  picture?: Picture;
  private isLinked = false;

  constructor() {
    const { presenters, situation } = this;
    presenters.use(new Panels(situation));
    presenters.use(this.voice);
    this.ear.settings.watch(() => this.usePicture(this.ear.settings.values.picture === "on"));
    element("talk").append(this.chat.panel);
    useKeys(this);
    useMouse(element("helm"), this.helm, this.rig, (pixel) => this.targeting.under(pixel, this.lens));
    const draw = () => {
      requestAnimationFrame(draw);
      if (situation.isKnown) presenters.frame(performance.now());
    };
    requestAnimationFrame(draw);
  }

  joined(welcome: Welcome): void {
    write("trouble", "");
    this.speed.clear();
    this.sheet.say("");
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
    if (this.sheet.showing) this.sheet.say(text);
  }

  told(message: Message): void {
    this.hear(message);
    this.sheet.refresh();
  }

  update(update: Update): void {
    const { situation, presenters } = this;
    const { space, game } = update.status;
    const now = performance.now();
    if (!space) {
      write("trouble", `This is Drift's page, but the server is running ${game}.`);
      return;
    }
    situation.update(update, space, now);
    for (const reply of update.replies) this.hear(reply);
    for (const happening of this.lookout.look(situation)) presenters.notice(happening);
    presenters.update(now);
    this.steer();
    this.targeting.confirm(now);
    if (this.isLinked) this.viewports.declare(this.lens, devicePixelRatio, now);
    this.sheet.refresh();
    document.body.classList.remove("blank");
  }

  steer(): void {
    if (this.isLinked && this.situation.ship) this.helm.steer(performance.now());
  }

  private usePicture(wanted: boolean): void {
    if (wanted) this.picture ??= Picture.open(this.situation, this.helm, this.lens, this.rig);
    if (this.picture) this.presenters.use(this.picture, wanted);
    else if (wanted)
      write("announcement", "This browser has no WebGL2, so there is no picture. Everything else works.");
    element("picture").hidden = !(wanted && this.picture);
    if (!wanted) this.lens.position.set(0, 0, 0);
  }

  private hear(reply: Message): void {
    const { situation, presenters } = this;
    situation.hear(reply);
    if (situation.isKnown) for (const happening of happeningsIn(reply, situation)) presenters.notice(happening);
    switch (reply.type) {
      case "refused":
      case "denied":
        // The sheet's own alert is spoken.
        if (this.sheet.showing) this.sheet.say(String(reply.reason));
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
