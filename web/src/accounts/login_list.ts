// The other players that this browser remembers, each with a way to become them or to forget them.
import { box, button, type Child, faint, make } from "../ui/dom";
import { type SavedLogin, titleOf } from "./saved_logins";

export interface LoginActions {
  play(login: SavedLogin): void;
  forget(logins: SavedLogin[]): void;
}

function row(login: SavedLogin, actions: LoginActions): HTMLElement {
  const title = titleOf(login);
  const playedAt = new Date(login.playedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const labelled = (label: string, ariaLabel: string, act: () => void) =>
    Object.assign(button(label, act), { ariaLabel });
  return box(
    "login",
    box("", make("b", {}, title), faint([login.game, playedAt].filter(Boolean).join(", "))),
    login.refused
      ? labelled("Try", `Try ${title}`, () => actions.play(login))
      : labelled("Play", `Play as ${title}`, () => actions.play(login)),
    labelled("Forget", `Forget ${title}`, () => actions.forget([login])),
  );
}

export function loginList(logins: SavedLogin[], actions: LoginActions): Child[] {
  const [known, refused] = [logins.filter((login) => !login.refused), logins.filter((login) => login.refused)];
  const rows = (some: SavedLogin[]) => box("logins", ...some.map((login) => row(login, actions)));
  return [
    known.length > 0 && rows(known),
    refused.length > 0 &&
      make(
        "details",
        {},
        make("summary", {}, `Not known to this server (${refused.length})`),
        box(
          "content",
          faint("The browser keeps these, in case their world is served here again."),
          rows(refused),
          refused.length > 1 && button("Forget them all", () => actions.forget(refused)),
        ),
      ),
  ];
}
