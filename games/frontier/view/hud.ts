// The words and buttons round the edge of the screen. Whatever the server says is shown as text, never as markup.
import type { Actor } from "@myriad/cast";
import type { Message, Update } from "@myriad/messages";

const noticeMs = 4000;
const activities: Record<string, string> = {
  none: "idle",
  move: "moving",
  attack_move: "advancing",
  attack: "attacking",
  follow: "following",
  escort: "escorting",
  guard: "on guard",
};

export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function write(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

const number = (value: number) => Math.round(value).toLocaleString("en");
const counted = (count: number, noun: string) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

let noticeTimer = 0;

export function notify(text: string): void {
  write("notice", text);
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => write("notice", ""), noticeMs);
}

const announcementMs = 30_000;
let announcementTimer = 0;

export function announce(text: string): void {
  write("announcement", text);
  clearTimeout(announcementTimer);
  announcementTimer = window.setTimeout(() => write("announcement", ""), announcementMs);
}

export function showSpeed(percent: number): void {
  write("speed", percent < 100 ? `The server is busy: time runs at ${percent}%` : "");
}

export function showReply(reply: Message): void {
  if (reply.type === "refused") notify(`Refused: ${reply.reason}`);
  if (reply.type === "unreachable") notify("There is no way there. Your units will get as close as they can.");
}

export function showFigures({ status, bytesPerSecond }: Update, known: number, own: number): void {
  write("army", `Player ${status.player} · ${own > 0 ? counted(own, "unit") : "waiting for reinforcements"}`);
  const figures = [`${number(bytesPerSecond)} B/s`, `${counted(known, "unit")} known`, `tick ${number(status.tick)}`];
  if (status.mismatches > 0) figures.push(counted(status.mismatches, "failed checksum"));
  write("readout", figures.join(" · "));
  element("readout").hidden = false;
}

export function showSelection(actors: readonly Actor[]): void {
  if (actors.length === 1) {
    const { kind, health, mostHealth, activity } = actors[0].latest;
    write("selected", `${counted(1, kind)} · health ${health} of ${mostHealth} · ${activities[activity] ?? activity}`);
    return;
  }
  const counts = new Map<string, number>();
  for (const { latest } of actors) counts.set(latest.kind, (counts.get(latest.kind) ?? 0) + 1);
  const kinds = [...counts].sort().map(([kind, count]) => counted(count, kind));
  write("selected", kinds.join(" · ") || "Nothing selected");
}

export function addButton(label: string, key: string, press: (event: MouseEvent) => void): HTMLButtonElement {
  const button = document.createElement("button");
  const keyName = document.createElement("kbd");
  keyName.textContent = key;
  button.append(keyName, label);
  button.onclick = press;
  // A click must not take the focus, or Space would press the button again.
  button.onmousedown = (event) => event.preventDefault();
  return element("buttons").appendChild(button);
}
