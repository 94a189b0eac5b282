// What the presenters are told of, besides the state that they read from the view.
import type { Actor, Spot } from "@myriad/web/map";
import type { Message } from "@myriad/web/net";

export type GameEvent =
  | { type: "struck"; actor: Actor; target?: Actor }
  | { type: "hurt" | "died"; actor: Actor }
  /** An order was aimed and sent. `goal` is an actor if it is to be followed. */
  | { type: "ordered"; command: Readonly<Message>; goal: Spot; thing?: Actor }
  | { type: "heard"; reply: Readonly<Message> }
  | { type: "alerted"; text: string; spot?: Spot; urgent: boolean; topic: string }
  /** The outcome of something that the player did. */
  | { type: "answered"; text: string }
  | { type: "announced"; topic: string; text: string };
