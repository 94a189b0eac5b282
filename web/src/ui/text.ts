// Names, numbers and times as they are written for people.

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
export const spaced = (name: string) => name.replaceAll("_", " ");
export const titled = (name: string) => sentence(spaced(name));
export const number = (value: number) => Math.round(value).toLocaleString("en");

/** Each part that is not empty becomes a sentence, unless it is one already. */
export function sentences(...parts: (string | false | undefined)[]): string {
  return parts.flatMap((part) => (part ? sentence(/[.?!]$/.test(part) ? part : `${part}.`) : [])).join(" ");
}

export function counted(count: number, noun: string): string {
  const plural = noun.endsWith("man") ? `${noun.slice(0, -2)}en` : noun.endsWith("s") ? noun : `${noun}s`;
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

/** As 4:05, or 1:04:05. */
export function clock(seconds: number): string {
  const whole = Math.max(Math.floor(seconds), 0);
  const two = (part: number) => String(part).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}
