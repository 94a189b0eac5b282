// node client_replica.mjs FILE UNTIMED, for `bench client`: plays the file's frames to the page's WebAssembly module, and
// prints the processor seconds that all but the first UNTIMED took. Each frame has its length in front.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(new URL("../build/wasm/myriad-client.wasm", import.meta.url)));
const system = Object.fromEntries(
  WebAssembly.Module.imports(module).map(({ name }) => [
    name,
    () => assert.fail(`the client stopped, calling ${name}`),
  ]),
);
const { exports: c } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: system });
c._initialize();
const client = c.myriad_client_open();

/** @type {(lent: number) => string} */
const textAt = (lent) => Buffer.from(c.memory.buffer, ...new Uint32Array(c.memory.buffer, lent >>> 0, 2)).toString();

/** @param {Buffer} frame */
function receive(frame) {
  const address = c.malloc(frame.length) >>> 0;
  frame.copy(Buffer.from(c.memory.buffer, address, frame.length));
  if (!c.myriad_client_receive(client, address, frame.length)) assert.fail(textAt(c.myriad_client_failure(client)));
  c.free(address);
}

const bytes = readFileSync(process.argv[2]);
/** @type {Buffer[]} */
const frames = [];
for (let at = 0; at < bytes.length; at += 4 + frames.at(-1).length) {
  frames.push(bytes.subarray(at + 4, at + 4 + bytes.readUInt32LE(at)));
}

frames.splice(0, Number(process.argv[3])).forEach(receive);
const before = process.cpuUsage();
frames.forEach(receive);
const { user, system: kernel } = process.cpuUsage(before);

const { checksums, mismatches } = JSON.parse(textAt(c.myriad_client_status(client)));
assert.ok(checksums > 0 && mismatches === 0, `${mismatches} of ${checksums} checksums failed`);
console.log((user + kernel) / 1e6);
