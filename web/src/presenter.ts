// What turns a game into something that a player perceives. A presenter is given no way to send, so it can be added,
// dropped or swapped at any time without changing the game.

export interface Presenter<Happening> {
  /** A tick has arrived. */
  update?(now: number): void;
  /** The screen is about to be drawn. A hidden tab gets no frames. */
  frame?(now: number): void;
  notice?(happening: Happening): void;
  /** The world that was presented is gone. */
  clear?(): void;
}

export class Presenters<Happening> implements Presenter<Happening> {
  private readonly all = new Set<Presenter<Happening>>();

  /** Turns one on or off. */
  use(presenter: Presenter<Happening>, wanted = true): void {
    if (wanted) this.all.add(presenter);
    else if (this.all.delete(presenter)) presenter.clear?.();
  }

  update(now: number): void {
    for (const presenter of this.all) presenter.update?.(now);
  }

  frame(now: number): void {
    for (const presenter of this.all) presenter.frame?.(now);
  }

  notice(happening: Happening): void {
    for (const presenter of this.all) presenter.notice?.(happening);
  }

  clear(): void {
    for (const presenter of this.all) presenter.clear?.();
  }
}
