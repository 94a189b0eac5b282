// The lobby: rooms to join or make, and replays to watch.
import type { Listing } from "../net/lobby_messages";
import type { Message } from "../net/messages";
import type { DialogPage } from "../ui/dialog";
import { box, button, type Child, entry, faint, make } from "../ui/dom";
import { clock, titled } from "../ui/text";

export interface LobbyPageOptions {
  listing(): Listing | undefined;
  ticksPerSecond: number;
  /** The game's title, and its own ways in. */
  heading(): Child[];
  request(message: Message): void;
  watchReplay(source: string | File): void;
}

const stages = { gathering: "waiting", playing: "playing", over: "over" };

export function lobbyPage(options: LobbyPageOptions): DialogPage {
  const join = (code: string, watch = false) => options.request({ type: "join_room", code, watch });
  const create = (title: string, listed: boolean) => {
    const seats = [{ computer: false }, { computer: !listed }];
    options.request({ type: "create_room", title, listed, seats });
  };
  const code = make("input", { ariaLabel: "Room code", placeholder: "Room code", maxLength: 16, size: 10 });
  const joinByCode = () => join(code.value.trim().toUpperCase());
  code.onkeydown = ({ key }) => {
    if (key === "Enter") joinByCode();
  };
  const file = make("input", { type: "file", hidden: true, ariaLabel: "Replay file" });
  file.onchange = () => {
    if (file.files?.[0]) options.watchReplay(file.files[0]);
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
      faint(`${replay.players.join(", ")} · ${clock(replay.ticks / options.ticksPerSecond)}`),
      button("Play replay", () => options.watchReplay(replay.name)),
    );
  const list = (rows: HTMLElement[], otherwise: string) =>
    box("list", ...(rows.length > 0 ? rows : [faint(otherwise)]));

  return {
    name: "lobby",
    state: options.listing,
    draw: () => [
      ...options.heading(),
      make("h3", {}, "Matches"),
      list(options.listing()?.rooms.map(roomRow) ?? [], "No rooms are open. Make one, and send its link to a friend."),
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
      list(options.listing()?.replays.map(replayRow) ?? [], "Finished matches appear here."),
    ],
  };
}
