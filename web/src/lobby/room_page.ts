// A room before its match: the host sets the terms, and everyone takes a seat and a team.
import { linkTo } from "../net/connection";
import { isOpenSeat, type Listing, type Room, type RoomTerms, seatName } from "../net/lobby_messages";
import type { Message } from "../net/messages";
import type { DialogPage } from "../ui/dialog";
import { box, button, choice, entry, faint, field, make, type Option, shareable } from "../ui/dom";
import { titled } from "../ui/text";
import { describeDelivery, hasRivals, watchingChoice } from "./secrecy";

export interface RoomPageOptions {
  room(): Room;
  listing(): Listing | undefined;
  /** This player's account id. */
  self(): string;
  /** Undefined for a way to win that may not be chosen here. */
  describeVictory(name: string): string | undefined;
  chat: HTMLElement;
  request(message: Message): void;
}

export function roomPage(options: RoomPageOptions): DialogPage {
  const isHost = () => options.room().host === options.self();
  const victoryNames = () =>
    options.listing()?.victories.filter((name) => options.describeVictory(name) !== undefined) ?? [];
  const plans = () => options.room().seats.map(({ team, computer, difficulty }) => ({ team, computer, difficulty }));
  const change = (terms: Partial<RoomTerms>) => {
    const { title, listed, map, seed, victory, lockstep } = options.room();
    options.request({ type: "set_room", title, listed, map, seed, victory, lockstep, seats: plans(), ...terms });
  };
  const changeSeat = (index: number, plan: object) =>
    change({ seats: plans().map((old, at) => (at === index ? { ...old, ...plan } : old)) });
  const hosts = <Control extends HTMLElement>(control: Control) => Object.assign(control, { disabled: !isHost() });

  function seatRow(seat: Room["seats"][number], index: number): HTMLElement {
    const room = options.room();
    const mine = room.seat === index + 1;
    const teams = Array.from({ length: (options.listing()?.most_seats ?? 4) + 1 }, (_, team): Option => {
      return [team, team === 0 ? "No team" : `Team ${team}`];
    });
    const team = choice(`Team of seat ${index + 1}`, teams, seat.team, (value) => {
      if (mine) options.request({ type: "take_seat", seat: index + 1, team: Number(value) });
      else changeSeat(index, { team: Number(value) });
    });
    team.disabled = !mine && !isHost();
    const vacant = isHost() && seat.player === "0";
    const levels = (options.listing()?.difficulties ?? []).map((name): Option => [name, titled(name)]);
    const setLevel = (difficulty: string) => changeSeat(index, { difficulty });
    const last = room.seats.length - 1;
    return entry(
      `${index + 1}. ${seatName(seat)}`,
      faint(mine ? "you" : seat.player === room.host ? "host" : ""),
      isOpenSeat(seat) &&
        button("Sit here", () => options.request({ type: "take_seat", seat: index + 1, team: seat.team })),
      vacant && button(seat.computer ? "Open it" : "Computer", () => changeSeat(index, { computer: !seat.computer })),
      vacant && index === last && last > 1 && button("Remove", () => change({ seats: plans().slice(0, -1) })),
      seat.player === "0" &&
        levels.length > 0 &&
        hosts(choice(`Difficulty of seat ${index + 1}`, levels, seat.difficulty, setLevel)),
      team,
    );
  }

  function terms(): HTMLElement {
    const room = options.room();
    const maps: Option[] = [
      ["", "Generated land"],
      ...(options.listing()?.maps ?? []).map((map): Option => [map, map]),
    ];
    const victories = victoryNames().map((name): Option => [name, titled(name)]);
    const title = make("input", { value: room.title, maxLength: 40, ariaLabel: "Title" });
    title.onchange = () => change({ title: title.value });
    const seed = make("input", { type: "number", min: "0", defaultValue: String(room.seed), ariaLabel: "Seed" });
    seed.onchange = () => change({ seed: Number(seed.value) });
    const listed: Option[] = [
      [1, "Anyone"],
      [0, "Only by link"],
    ];
    const deliveries: Option[] = [
      ["views", "Enforced"],
      ["lockstep", "Trusted (lockstep)"],
    ];
    const fog = hosts(choice("Fog", deliveries, room.delivery, (to) => change({ lockstep: to === "lockstep" })));
    // The server has no other way to offer.
    fog.disabled ||= room.delivery === "lockstep" && !room.lockstep;
    return box(
      "terms",
      field("Title", hosts(title)),
      field("Map", hosts(choice("Map", maps, room.map, (map) => change({ map })))),
      field("Seed (0 for any)", hosts(seed)),
      field("Victory", hosts(choice("Victory", victories, room.victory, (victory) => change({ victory })))),
      field("Open to", hosts(choice("Open to", listed, Number(room.listed), (to) => change({ listed: to === "1" })))),
      hasRivals(room) && field("Fog", fog),
      watchingChoice(room, options.request),
    );
  }

  return {
    name: "room",
    state: () => [options.room(), options.self(), options.listing()?.maps],
    draw() {
      const room = options.room();
      const canGrow = isHost() && room.seats.length < (options.listing()?.most_seats ?? 0);
      const watching = room.spectators.map(({ name }) => name).join(", ");
      return [
        make("h2", {}, room.title || "Room"),
        terms(),
        faint(options.describeVictory(room.victory)),
        hasRivals(room) && faint(describeDelivery(room)),
        box("list seats", ...room.seats.map(seatRow)),
        box(
          "row",
          canGrow &&
            button("Add a seat", () => change({ seats: [...plans(), { team: 0, computer: true, difficulty: "" }] })),
          room.seat !== 0 && button("Just watch", () => options.request({ type: "take_seat", seat: 0 })),
          faint(watching ? `Watching: ${watching}` : "The computer plays any seat that is left open."),
        ),
        shareable("Invite link", linkTo(`room=${room.code}`)),
        options.chat,
        box(
          "row end",
          button("Leave", () => options.request({ type: "leave_room" })),
          isHost()
            ? button("Start", () => options.request({ type: "start_match" }), "primary")
            : faint("Waiting for the host to start"),
        ),
      ];
    },
  };
}
