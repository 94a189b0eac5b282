// node run_sim.mjs FOLDER TICKS PARTITIONS STEP_IDLE SAVE, for `myriad sim --wasm`.
// Reads FOLDER/world, and writes there `figures`, `tick_ms` and, if asked, `world` again; or else `failure`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [folder, ...numbers] = process.argv.slice(2);
const [ticks, partitions, stepIdle, save] = numbers.map(Number);

function instantiate() {
  const module = new WebAssembly.Module(readFileSync(new URL("myriad-sim.wasm", import.meta.url)));
  // The simulation does no I/O, so it reaches the system only on its way to aborting.
  const system = {};
  for (const { name } of WebAssembly.Module.imports(module)) {
    system[name] = () => {
      throw new Error(`it stopped, calling ${name}`);
    };
  }
  const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: system });
  exports._initialize();
  return exports;
}

function run() {
  const sim = instantiate();
  const bytesAt = (address) => Buffer.from(sim.memory.buffer, ...new Uint32Array(sim.memory.buffer, address >>> 0, 2));

  const world = readFileSync(join(folder, "world"));
  const address = sim.malloc(world.length) >>> 0;
  if (address === 0) throw new Error("the world does not fit in its memory");
  world.copy(Buffer.from(sim.memory.buffer, address, world.length));
  const refusal = bytesAt(sim.myriad_sim_load(address, world.length, partitions, stepIdle)).toString();
  if (refusal) throw new Error(refusal);
  sim.free(address);

  const tickMs = new Float64Array(ticks);
  for (let tick = 0; tick < ticks; ++tick) {
    const start = performance.now();
    sim.myriad_sim_advance();
    tickMs[tick] = performance.now() - start;
  }
  if (save) writeFileSync(join(folder, "world"), bytesAt(sim.myriad_sim_save()));
  const figures = bytesAt(sim.myriad_sim_figures()).toString();
  writeFileSync(join(folder, "figures"), `${figures} ${sim.memory.buffer.byteLength}`);
  writeFileSync(join(folder, "tick_ms"), tickMs);
}

try {
  run();
} catch (error) {
  const memory = error instanceof WebAssembly.RuntimeError ? "; its memory is limited to 4 GB" : "";
  writeFileSync(join(folder, "failure"), error.message + memory);
  process.exitCode = 1;
}
