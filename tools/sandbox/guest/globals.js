// Gives a program the surroundings of a Node script, and clear errors for what is withheld.
// None of this is the boundary: Deno's permissions are.

import { Console } from "node:console";
import process from "node:process";
import { Readable, Writable } from "node:stream";
import { format } from "node:util";

const REFUSED_MODULES = {
  child_process: "subprocess",
  cluster: "subprocess",
  worker_threads: "thread",
};
const timers = new Set();
let host;

export class Exit {
  constructor(code) {
    this.code = code;
  }
}

export function withheld(kind, subject, message) {
  // A program that catches one of these has still not done what it was written to do.
  if (kind === "network" || kind === "input") host.refused(kind);
  return Object.assign(new Error(message), { [withheld.mark]: [kind, subject] });
}
withheld.mark = Symbol("withheld");

export function builtin(specifier) {
  const name = specifier.replace(/^node:/, "");
  const kind = REFUSED_MODULES[name];
  if (kind) throw withheld(kind, name, `Cannot use module '${name}' here`);
  if (name === "test") return Object.assign(test, { test, it: test, describe: test, suite: test });
  const module = process.getBuiltinModule(specifier);
  if (name !== "fs") return module;
  const readFileSync = (path, options) => {
    if (path !== 0 && path !== "/dev/stdin") return module.readFileSync(path, options);
    return options ? input() : Buffer.from(input());
  };
  return { ...module, readFileSync };
}

/** Outside `deno test`, Deno's own `node:test` would skip every test without a word. */
async function test(...parts) {
  await parts.at(-1)({ test });
}

function input() {
  if (!host.stdin) throw withheld("input", "", "There is no input to read");
  return host.stdin;
}

function define(target, name, get) {
  const set = (value) =>
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  Object.defineProperty(target, name, { get, set, configurable: true });
}

/** `next` has the job's `stdin`, and hears its `stdout`, `stderr`, `failedAssert` and `refused`. */
export function prepare(next) {
  host = next;
  for (const timer of timers) clearTimeout(timer);
  timers.clear();
  const [stdout, stderr] = [host.stdout, host.stderr].map((hear) =>
    new Writable({ write: (bytes, _encoding, done) => (hear(bytes), done()) })
  );
  globalThis.console = new Console({ stdout, stderr, colorMode: false, ignoreErrors: false });
  console.assert = (holds, ...words) => {
    if (holds) return;
    const message = words.length ? `Assertion failed: ${format(...words)}` : "Assertion failed";
    console.error(message);
    host.failedAssert(Object.assign(new Error(message), { name: "AssertionError" }));
  };
  let stream, answers;
  define(process, "stdout", () => stdout);
  define(process, "stderr", () => stderr);
  define(
    process,
    "stdin",
    () => stream ??= Object.assign(Readable.from([Buffer.from(input())]), { fd: 0 }),
  );
  globalThis.prompt = globalThis.confirm = () => (answers ??= input().split("\n")).shift() ?? null;
  process.argv = ["node", host.main];
  process.exitCode = undefined;
}

for (const name of ["setTimeout", "setInterval"]) {
  const schedule = globalThis[name];
  globalThis[name] = Object.assign((...values) => {
    const timer = schedule(...values);
    timers.add(timer);
    return timer;
  }, schedule);
}
globalThis.fetch = () => Promise.reject(withheld("network", "", "fetch failed"));
const environment = {};
define(process, "env", () => environment);
define(globalThis, "alert", () => (message) => console.log(message));
define(globalThis, "Worker", () => {
  throw withheld("thread", "Worker", "Cannot start a Worker here");
});
process.exit = (code) => {
  throw new Exit(Number(code ?? process.exitCode ?? 0));
};
