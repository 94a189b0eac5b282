// Who can see what of a match: the words for it, and a player's control over it.
import type { Room } from "../net/lobby_messages";
import type { Message } from "../net/messages";
import { choice, field, type Option } from "../ui/dom";

/** False with only one seat for people. */
export const hasRivals = (room: Room) => room.seats.filter(({ computer }) => !computer).length > 1;

export function describeDelivery(room: Room): string {
  return room.delivery === "lockstep"
    ? "Lockstep: every player is sent the whole match, so a modified game can see through the fog."
    : "The server enforces the fog: each player is sent only their own view.";
}

/** Nothing for a spectator, or where there is nobody to hide from. */
export function watchingChoice(room: Room, request: (message: Message) => void): HTMLElement | false {
  const seat = room.seats[room.seat - 1];
  if (!seat || !hasRivals(room) || room.stage === "over") return false;
  const label = "Watching my side live";
  const options: Option[] = [
    [0, "Not allowed"],
    [1, "Allowed"],
  ];
  const choose = (value: string) => request({ type: "allow_watching", allowed: value === "1" });
  return field(label, choice(label, options, Number(seat.allows_watching), choose));
}
