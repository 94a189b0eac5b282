// `@myriad/web` and myriad.js: a ready-made page, and the bare connection. Each folder's index.ts is a sub-path.
import { App } from "./play/app";
import { layOut } from "./play/layout";
import type { AnySchema, Game, Options, Schema } from "./play/types";

export { type Addresses, Connection, type ConnectionOptions, type Listener } from "./net/connection";
export type { Message, Status, Update, Welcome } from "./net/messages";
export { readSightings, type Sighting } from "./net/snapshot";
export type { Action, Answer, AnySchema, Game, Options, Position, Schema, Thing } from "./play/types";

/** Makes the document into the game's page, and joins the server. Call it once. */
export function play<S extends Schema = AnySchema>(options: Options<S>): Game<S> {
  layOut(options.title);
  // A schema only narrows what the author may write. Every message is checked again as it is sent.
  return new App(options as unknown as Options) as unknown as Game<S>;
}
