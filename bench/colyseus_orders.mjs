// The peer of `bench bandwidth` under open fog: the bytes a second with positions, and with orders and health only.
import { answer, bytesPerTick } from "./colyseus_replay.mjs";
import { NUMBERS_PER_UNIT, ordersOnly, withPositions } from "./colyseus_units.mjs";

const TICKS_PER_SECOND = 10;

/** @type {(shape: import("./colyseus_units.mjs").Shape) => number} */
const bytesPerSecond = ({ fields, update }) => TICKS_PER_SECOND * bytesPerTick(fields, NUMBERS_PER_UNIT, update);

answer(bytesPerSecond(withPositions), bytesPerSecond(ordersOnly));
