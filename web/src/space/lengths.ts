// Lengths from a metre to a solar system, to two or three figures.
import { number } from "../ui/text";

export const metresPerAu = 149_597_870_700;

function measure(metres: number): [figure: string, symbol: string, word: string] {
  const figure = (value: number) => (value < 10 ? value.toFixed(1) : number(Number(value.toPrecision(3))));
  if (metres < 1000) return [number(metres), "m", "metres"];
  if (metres < 1e9) return [figure(metres / 1000), "km", "kilometres"];
  if (metres < metresPerAu / 10) return [figure(metres / 1e9), "million km", "million kilometres"];
  return [figure(metres / metresPerAu), "AU", "A U"];
}

export function writtenLength(metres: number): string {
  const [figure, symbol] = measure(metres);
  return `${figure} ${symbol}`;
}

export function spokenLength(metres: number): string {
  const [figure, , word] = measure(metres < 100 ? metres : Number(metres.toPrecision(2)));
  return `${figure} ${word}`;
}
