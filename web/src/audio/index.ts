// `@myriad/web/audio`: positional sound, the radar and speech.
export { Cycle } from "./cycle";
export { Ear, type EarSources } from "./ear";
export type { Sound } from "./mixer";
export type { Rank, Report } from "./narrator";
export { bearingOf, compassWords, elevationOf, type Offset, rangeOf, remotenessOf, steeringWords } from "./offset";
export type { Contact } from "./radar";
export { earPage } from "./settings_page";
export { SoundBatch } from "./sound_batch";
