// `@myriad/web/util`: browser storage and arithmetic.
export { clamp } from "./math";
export { localStore, sessionStore } from "./storage";
