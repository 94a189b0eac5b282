// The monitor's connection, and what src/server/monitor/monitor.cpp answers on it.

export type Cell = [x: number, y: number, z: number];

export interface Catalogue {
  game: string;
  ticks_per_second: number;
  commands: Record<string, object>;
  messages: Record<string, object>;
}

export interface Region {
  at: Cell;
  entities: number;
  load: number;
  worker: number;
  player: string;
}

/** Phases and bytes are totals since the server started. */
export interface Overview {
  regions: Region[];
  workers: { worker: number; regions: number; entities: number; load: number }[];
  tick: number;
  seconds: number;
  online: number;
  phases: Record<string, number>;
  bytes: Record<string, number>;
}

interface Entity {
  id: string;
  kind: string;
  owner: string;
  activity: string;
  idle?: boolean;
}

interface Answers {
  login: Catalogue;
  overview: Overview;
  players: {
    total: number;
    players: {
      player: string;
      name: string;
      online: boolean;
      addresses: string[];
      muted: boolean;
      banned: boolean;
      entities: number;
    }[];
  };
  entities: { total: number; entities: Entity[] };
  inspect: {
    entity: (Entity & { at?: [number, number]; in?: string; state: Record<string, string> }) | null;
    trace: {
      tick: number;
      from: string;
      to: string;
      recipients: number;
      far: boolean;
      message: string;
      fields: string;
    }[];
  };
  send: { action: string; tick: number };
}

/** The server closes a monitor that asks over 20 times a second. */
const msBetweenRequests = 60;

export class MonitorConnection {
  private readonly socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"), "myriad.monitor");
  private turn: Promise<unknown>;
  private settle?: (answer: { refused?: string }) => void;
  private endedBecause?: string;

  constructor(ended: (reason: string) => void) {
    this.turn = new Promise((resolve) => {
      this.socket.onopen = resolve;
      this.socket.addEventListener("close", resolve);
    });
    this.socket.onmessage = ({ data }) => this.settle?.(JSON.parse(data));
    this.socket.onclose = ({ reason }) => {
      this.endedBecause = reason || "the server cannot be reached";
      this.settle?.({ refused: this.endedBecause });
      ended(this.endedBecause);
    };
  }

  get isOpen(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  /** One at a time. It throws a refusal's reason. */
  async ask<Type extends keyof Answers>(type: Type, fields: object = {}): Promise<Answers[Type]> {
    const answered = this.turn.then(
      () =>
        new Promise<{ refused?: string }>((resolve) => {
          this.settle = resolve;
          if (this.isOpen) this.socket.send(JSON.stringify({ type, ...fields }));
          else if (this.socket.readyState === WebSocket.CLOSED)
            resolve({ refused: this.endedBecause ?? "not connected" });
        }),
    );
    this.turn = answered.then(() => new Promise((resolve) => setTimeout(resolve, msBetweenRequests)));
    const answer = await answered;
    if (answer.refused !== undefined) throw new Error(answer.refused);
    return answer as Answers[Type];
  }
}
