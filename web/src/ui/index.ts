// `@myriad/web/ui`: elements, the dialog, hotkeys and text.
export { Dialog, type DialogPage } from "./dialog";
export {
  box,
  button,
  type Child,
  choice,
  element,
  entry,
  faint,
  field,
  fill,
  make,
  type Option,
  refill,
  shareable,
  write,
} from "./dom";
export { type Binding, Hotkeys, isForGame } from "./hotkeys";
export { hotkeysPage } from "./hotkeys_page";
export { clock, counted, number, sentence, sentences, spaced, titled } from "./text";
