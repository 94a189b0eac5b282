// What turns a game into something that a player perceives. A presenter is given no way to send, so it can be added,
// dropped or swapped at any time without changing the game.

export interface Presenter<GameEvent> {
  /** A tick has arrived. */
  update?(now: number): void;
  /** The screen is about to be drawn. A hidden tab gets no frames. */
  frame?(now: number): void;
  notice?(event: GameEvent): void;
  /** The world that was presented is gone. */
  clear?(): void;
}

export class Presenters<GameEvent> implements Presenter<GameEvent> {
  private readonly all = new Set<Presenter<GameEvent>>();

  /** Turns one on or off. */
  use(presenter: Presenter<GameEvent>, wanted = true): void {
    if (wanted) this.all.add(presenter);
    else if (this.all.delete(presenter)) presenter.clear?.();
  }

  update(now: number): void {
    for (const presenter of this.all) presenter.update?.(now);
  }

  frame(now: number): void {
    for (const presenter of this.all) presenter.frame?.(now);
  }

  notice(event: GameEvent): void {
    for (const presenter of this.all) presenter.notice?.(event);
  }

  clear(): void {
    for (const presenter of this.all) presenter.clear?.();
  }
}
