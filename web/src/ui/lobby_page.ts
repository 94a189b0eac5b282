// The lobby: rooms to join or make, and replays to watch.
import type { Message } from "../messages";
import type { Listing } from "../rooms";
import { box, button, type Child, entry, faint, make } from "./dom";
import type { Page } from "./sheet";
import { clock, titled } from "./words";

export interface LobbyDoors {
  listing(): Listing | undefined;
  ticksPerSecond: number;
  /** The game's title, and its own ways in. */
  heading(): Child[];
  request(message: Message): void;
  watchReplay(source: string | File): void;
}

const stages = { gathering: "waiting", playing: "playing", over: "over" };

export function lobbyPage(doors: LobbyDoors): Page {
  const join = (code: string, watch = false) => doors.request({ type: "join_room", code, watch });
  const create = (title: string, listed: boolean) => {
    const seats = [{ computer: false }, { computer: !listed }];
    doors.request({ type: "create_room", title, listed, seats });
  };
  const code = make("input", { ariaLabel: "Room code", placeholder: "Room code", maxLength: 16, size: 10 });
  const joinByCode = () => join(code.value.trim().toUpperCase());
  code.onkeydown = ({ key }) => {
    if (key === "Enter") joinByCode();
  };
  const file = make("input", { type: "file", hidden: true, ariaLabel: "Replay file" });
  file.onchange = () => {
    if (file.files?.[0]) doors.watchReplay(file.files[0]);
    file.value = "";
  };

  const roomRow = (room: Listing["rooms"][number]) =>
    entry(
      room.title || room.code,
      faint(`${titled(room.victory)} · ${room.seats - room.open} of ${room.seats} · ${stages[room.stage]}`),
      (room.yours || room.open > 0) && button(room.yours ? "Rejoin" : "Join", () => join(room.code)),
      !room.yours && button("Watch", () => join(room.code, true)),
    );
  const replayRow = (replay: Listing["replays"][number]) =>
    entry(
      replay.title || replay.name,
      faint(`${replay.players.join(", ")} · ${clock(replay.ticks / doors.ticksPerSecond)}`),
      button("Play replay", () => doors.watchReplay(replay.name)),
    );
  const list = (rows: HTMLElement[], otherwise: string) =>
    box("list", ...(rows.length > 0 ? rows : [faint(otherwise)]));

  return {
    name: "lobby",
    state: doors.listing,
    draw: () => [
      ...doors.heading(),
      make("h3", {}, "Matches"),
      list(doors.listing()?.rooms.map(roomRow) ?? [], "No rooms are open. Make one, and send its link to a friend."),
      box(
        "row",
        button("Play the computer", () => create("Skirmish", false), "primary"),
        button("New room", () => create("Open match", true)),
        box("row end", code, button("Join by code", joinByCode)),
      ),
      box(
        "row",
        make("h3", {}, "Replays"),
        box(
          "row end",
          file,
          button("Open a file", () => file.click()),
        ),
      ),
      list(doors.listing()?.replays.map(replayRow) ?? [], "Finished matches appear here."),
    ],
  };
}
