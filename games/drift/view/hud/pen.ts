// Lines and labels on the overlay, in CSS pixels.
import { type Colour, css } from "@myriad/web/draw";
import type { Pixel } from "@myriad/web/space";

export class Pen {
  constructor(readonly context: CanvasRenderingContext2D) {}

  use(colour: Colour, alpha = 1, width = 1.5): this {
    const style = css(colour);
    Object.assign(this.context, { strokeStyle: style, fillStyle: style, globalAlpha: alpha, lineWidth: width });
    return this;
  }

  /** The line is broken where a point is missing. */
  line(...points: (Pixel | undefined)[]): void {
    this.trace(points).stroke();
  }

  shape(...points: Pixel[]): void {
    this.trace(points).fill();
  }

  ring({ x, y }: Pixel, radius: number, squash = 1, filled = false): void {
    this.context.beginPath();
    this.context.ellipse(x, y, radius, radius * squash, 0, 0, 2 * Math.PI);
    if (filled) this.context.fill();
    else this.context.stroke();
  }

  diamond({ x, y }: Pixel, size: number): void {
    this.line({ x, y: y - size }, { x: x + size, y }, { x, y: y + size }, { x: x - size, y }, { x, y: y - size });
  }

  brackets({ x, y }: Pixel, size: number): void {
    const arm = size - Math.min(size * 0.5, 14);
    for (const across of [-1, 1]) {
      for (const down of [-1, 1]) {
        const corner = { x: x + across * size, y: y + down * size };
        this.line({ x: x + across * arm, y: corner.y }, corner, { x: corner.x, y: y + down * arm });
      }
    }
  }

  label({ x, y }: Pixel, text: string, textAlign: CanvasTextAlign = "center"): void {
    Object.assign(this.context, { font: "12px system-ui, sans-serif", textAlign, textBaseline: "middle" });
    this.context.fillText(text, x, y);
  }

  private trace(points: (Pixel | undefined)[]): CanvasRenderingContext2D {
    const { context } = this;
    context.beginPath();
    for (const [nth, point] of points.entries())
      if (point) context[points[nth - 1] ? "lineTo" : "moveTo"](point.x, point.y);
    return context;
  }
}
