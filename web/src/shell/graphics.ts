// Opens WebGL2 when the player wants a picture, and says so when there can be none.
import type { EarSettings } from "../audio/settings";
import { NoticeLine } from "./notices";
import type { Presenter, Presenters } from "./presenter";

const noWebGl =
  "The picture needs WebGL2, which this browser lacks or has turned off. Turn on hardware acceleration, or play by ear.";

export class Graphics {
  private readonly line: NoticeLine;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    notices: HTMLElement,
    private readonly settings: EarSettings,
  ) {
    this.line = new NoticeLine(notices, "graphics");
    this.line.element.role = "status";
    canvas.addEventListener("webglcontextlost", () =>
      this.line.show("The graphics were reset. Reload if they stay dark."),
    );
    canvas.addEventListener("webglcontextrestored", () => this.line.show(""));
  }

  /**
   * Keeps the picture among `presenters` while the player wants one. `create` is called at most once, and never
   * without WebGL2. `changed` is called now and after each change of the settings.
   */
  use<Event>(
    presenters: Presenters<Event>,
    create: (context: WebGL2RenderingContext) => Presenter<Event>,
    changed?: (isShown: boolean) => void,
  ): void {
    let picture: Presenter<Event> | undefined;
    this.settings.watch(() => {
      const wanted = this.settings.values.picture === "on";
      const context =
        wanted && !picture && this.canvas.getContext("webgl2", { antialias: true, alpha: false, stencil: true });
      if (context) picture = create(context);
      if (picture) presenters.use(picture, wanted);
      const isShown = wanted && picture !== undefined;
      this.canvas.hidden = !isShown;
      this.line.show(wanted && !picture ? noWebGl : "");
      changed?.(isShown);
    });
  }
}
