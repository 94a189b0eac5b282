export { clamp } from "./math";
export { localStore, sessionStore } from "./storage";
