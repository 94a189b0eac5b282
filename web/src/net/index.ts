// `@myriad/web/net`: the connection, and what it delivers.
export { type Addresses, Connection, type ConnectionOptions, type Listener, linkTo } from "./connection";
export { type Room, seatName } from "./lobby_messages";
export {
  type Message,
  type Space,
  type Status,
  stepsPerTile,
  type Triple,
  type Update,
  type Welcome,
} from "./messages";
export { PlayerNames } from "./player_names";
export { readSightings, type Sighting } from "./snapshot";
