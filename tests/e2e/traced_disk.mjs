// What a power cut would have left of a folder, at any line of a trace of system calls. Bytes last only if their file
// was synced after them, and a name only if its folder was. The files that are synced must only ever grow.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { scratchFolder } from "./serving.mjs";

const calls = "openat,?mkdir,mkdirat,write,pwrite64,writev,sendmsg,sendto,fsync,fdatasync";

export const straceFlags = (file) => ["-f", "--seccomp-bpf", "-y", "-s", 2000, "-e", `trace=${calls}`, "-o", file];

// With `torn`, every name lasts, and half of what was not synced.
export function afterPowerCut(root, lines, { torn = false } = {}) {
  const entries = new Map();
  const unfinished = new Map();
  const create = (path, isFolder) => {
    if (path.startsWith(`${root}/`) && !entries.has(path)) entries.set(path, { isFolder, written: 0, synced: 0 });
  };
  // Each gives what to do if the call succeeds.
  const begin = (call) => {
    const [, name, path] = call.match(/^(\w+)\((?:\d+<([^>]*)>)?/) ?? [];
    const entry = entries.get(path);
    if (name?.startsWith("mkdir")) return () => create(call.match(/"([^"]*)"/)[1], true);
    if (name === "openat" && call.includes("O_CREAT")) return (_, end) => create(end.match(/<([^>]*)>$/)[1], false);
    if (name === "write" && entry) return (count) => (entry.written += count);
    if (name === "pwrite64" && entry) {
      const offset = Number(call.match(/, (\d+)(\) += .*| <unfinished \.\.\.>)$/)[1]);
      return (count) => (entry.written = Math.max(entry.written, offset + count));
    }
    if (!name?.endsWith("sync")) return undefined;
    const written = entry?.written;
    const children = [...entries].filter(([child]) => dirname(child) === path);
    return () => {
      if (entry) entry.synced = Math.max(entry.synced, written);
      for (const [, child] of children) child.isNamed = true;
    };
  };
  for (const line of lines) {
    const [, thread, call] = line.match(/^(\d+) +(.*)$/);
    if (!call.startsWith("<...")) unfinished.set(thread, begin(call));
    const result = call.match(/\) += (\d+)(<[^>]*>)?$/);
    if (result) unfinished.get(thread)?.(Number(result[1]), call);
  }

  const copy = scratchFolder();
  for (const [path, { isFolder, isNamed, written, synced }] of entries) {
    const to = join(copy, relative(root, path));
    if (!(isNamed || torn) || !existsSync(dirname(to)) || !existsSync(path)) continue;
    if (isFolder) mkdirSync(to);
    else writeFileSync(to, readFileSync(path).subarray(0, torn ? Math.floor((synced + written) / 2) : synced));
  }
  return copy;
}
