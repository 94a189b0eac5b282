// Pages about the player's realm: its neighbours, what happened while they were away, and its fall.
import { css } from "@myriad/web/draw";
import { linkTo, type Message, type PlayerNames, type Room, seatName } from "@myriad/web/net";
import type { Chat } from "@myriad/web/shell";
import {
  box,
  button,
  type Child,
  clock,
  counted,
  type Dialog,
  type DialogPage,
  faint,
  make,
  number,
  shareable,
  titled,
} from "@myriad/web/ui";
import { ticksPerSecond } from "../state/catalogue";
import type { View } from "../state/view";

export interface DialogContext {
  view: View;
  names: PlayerNames;
  chat: Chat;
  dialog: Dialog;
  room(): Room | undefined;
  /** False if it was refused. */
  request(message: Message): Promise<boolean>;
}

const mostNeighbours = 50;
export const done = (dialog: Dialog, label: string) =>
  box(
    "row end",
    button(label, () => dialog.back(), "primary"),
  );

function neighbours({ realm, tracker, landmarks }: View): number[] {
  const { allies = [], offers_made = [], offers_received = [] } = realm.affairs ?? {};
  const met = [...landmarks.all(), ...[...tracker.actors.values()].map(({ latest }) => latest)].map(
    ({ owner }) => owner,
  );
  const all = new Set([...offers_received, ...allies, ...offers_made, ...met.sort((a, b) => a - b)]);
  return [...all].filter((player) => player !== 0 && player !== realm.teams.viewer).slice(0, mostNeighbours);
}

function diplomacy({ view: { realm }, request }: DialogContext, player: number): Child[] {
  const ask = (label: string, end: boolean) =>
    button(label, () => request({ type: "ally", player: String(player), end }));
  if (!realm.affairs) return [];
  if (realm.affairs.allies.includes(player)) return [faint("ally"), ask("End alliance", true)];
  if (realm.affairs.offers_received.includes(player))
    return [faint("offers an alliance"), ask("Accept", false), ask("Decline", true)];
  if (realm.affairs.offers_made.includes(player)) return [faint("has your offer"), ask("Withdraw", true)];
  return [ask("Offer alliance", false)];
}

function playerRow(
  { view, chat, dialog }: DialogContext,
  owner: number,
  account: string,
  name: string,
  rest: Child[],
): HTMLElement {
  const swatch = make("i", { className: "swatch" });
  swatch.style.background = css(view.realm.teams.colourOf(owner));
  const blocked = chat.blocked.has(account);
  const whisper = () => {
    dialog.back();
    chat.open([account, name]);
  };
  const talk = [
    !blocked && button("Whisper", whisper),
    button(blocked ? "Unblock" : "Block", () => chat.block(account, !blocked)),
  ];
  return box(
    "row entry",
    swatch,
    make("b", {}, name),
    ...rest,
    ...(account === "0" || account === chat.self ? [] : talk),
  );
}

function worldAffairs({ view: { realm }, request }: DialogContext): Child[] {
  if (!realm.affairs) return [];
  const { invitation, shield_until } = realm.affairs;
  const invite = (code: number) => request({ type: "invite", code });
  return [
    make("h3", {}, "Bring a friend"),
    faint("A newcomer who follows your link starts beside you, as your ally."),
    invitation !== 0 && shareable("Invite link", linkTo(`ticket=${realm.teams.viewer}-${invitation}`)),
    invitation === 0
      ? box(
          "row",
          button("Make an invite link", () => invite(crypto.getRandomValues(new Uint32Array(1))[0] || 1)),
        )
      : box(
          "row",
          button("Withdraw the link", () => invite(0)),
        ),
    shield_until > 0 && make("h3", {}, "Your shield"),
    shield_until > 0 &&
      faint(
        "While it lasts you can neither attack nor be attacked, take holy sites or use powers. Ordering an attack ends it.",
      ),
    shield_until > 0 &&
      box(
        "row",
        button("Drop the shield", () => request({ type: "drop_shield" })),
      ),
  ];
}

export function playersPage(context: DialogContext): DialogPage {
  const { view, names, chat } = context;
  const seatRow = (seat: Room["seats"][number], index: number) => {
    const absent = seat.player !== "0" && !seat.connected;
    const notes = [seat.team > 0 && `team ${seat.team}`, absent && "away", seat.lagging && "lagging"];
    return playerRow(context, index + 1, seat.player, seatName(seat), [faint(notes.filter(Boolean).join(" · "))]);
  };
  return {
    name: "players",
    state: () => [
      context.room() ?? neighbours(view).map((player) => names.of(player)),
      view.realm.affairs,
      [...chat.blocked],
    ],
    draw() {
      const room = context.room();
      const listed = room?.seats.map(({ player }) => player) ?? neighbours(view).map(String);
      const rows =
        room?.seats.map(seatRow) ??
        listed.map((id) => playerRow(context, Number(id), id, names.of(Number(id)), diplomacy(context, Number(id))));
      for (const [account, name] of chat.blocked)
        if (!listed.includes(account)) rows.push(playerRow(context, 0, account, name, []));
      return [
        make("h2", {}, "Players"),
        box("list", ...(rows.length > 0 ? rows : [faint("You have met nobody yet. Send someone out to explore.")])),
        ...(room ? [shareable("Invite link", linkTo(`room=${room.code}`))] : worldAffairs(context)),
        done(context.dialog, "Done"),
      ];
    },
  };
}

export function chroniclePage({ names, dialog }: DialogContext, chronicle: Message): DialogPage {
  const raiders = () => (chronicle.raiders as number[]).map((raider) => names.of(raider)).join(", ");
  const seconds = Number(chronicle.ticks_away) / ticksPerSecond;
  const away = seconds < 172_800 ? clock(seconds) : counted(Math.floor(seconds / 86_400), "day");
  const row = ([what, count]: [string, number]) =>
    make("tr", {}, make("th", { scope: "row" }, titled(what)), make("td", {}, number(count)));
  return {
    name: "chronicle",
    state: raiders,
    draw: () => [
      make("h2", {}, "While you were away"),
      faint(`You were gone for ${away}.`),
      make("table", {}, ...Object.entries(chronicle.tally as Record<string, number>).map(row)),
      make("p", {}, raiders() ? `You were raided by ${raiders()}.` : "Nobody raided you."),
      chronicle.abandoned === true &&
        make("p", {}, "Your realm had begun to rot. That has stopped, now that you are back."),
      done(dialog, "Carry on"),
    ],
  };
}

export function defeatPage({ dialog, request }: DialogContext): DialogPage {
  return {
    name: "defeat",
    state: () => 0,
    draw: () => [
      make("h2", { className: "grand" }, "Your realm has fallen"),
      faint("You can begin again on new ground, with a hall, workers and a shield. Your heroes keep their levels."),
      box(
        "row end",
        button("Look around", () => dialog.back()),
        button("Begin again", () => request({ type: "begin_again" }), "primary"),
      ),
    ],
  };
}
