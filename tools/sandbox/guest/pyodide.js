// Starts Pyodide from its snapshot and hands the pipes to harness.py.

import { pathToFileURL } from "node:url";
import { write } from "./channel.js";

const SIGINT = 2;
const folder = Deno.cwd();
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const snapshot = Deno.readFileSync(`${folder}/snapshot.bin`);
const pyodide = await loadPyodide({ indexURL: folder, _loadSnapshot: snapshot });
// Pyodide keeps the snapshot that it has copied, which is a sixth of an idle worker's memory.
snapshot.buffer.transfer(0);
Deno.permissions.revokeSync({ name: "read" });

pyodide.setStdin({ read: (buffer) => Deno.stdin.readSync(buffer) ?? 0 });
pyodide.setStdout({ write: (bytes) => write(Deno.stdout, bytes) });
pyodide.setStderr({ write: (bytes) => write(Deno.stderr, bytes) });

// Python polls this as it runs, so a deadline needs no second thread.
let deadline = Infinity;
pyodide.setInterruptBuffer({
  get 0() {
    if (performance.now() < deadline) return 0;
    deadline = Infinity;
    return SIGINT;
  },
  set 0(_cleared) {},
});
const alarm = (seconds) =>
  void (deadline = seconds ? performance.now() + seconds * 1000 : Infinity);

// Pyodide reports a fatal error with many lines about its own insides.
console.error = console.warn = () => {};
try {
  // Only this kind of call gets the larger stack.
  await pyodide.globals.get("main").callPromising(alarm);
} catch (error) {
  const status = error.message.match(/terminated with exit\((\d+)\)/)?.[1];
  if (status) Deno.exit(Number(status));
  const overflowed = error.message.includes("call stack");
  const line = overflowed
    ? "RecursionError: the stack overflowed"
    : `SystemError: ${error.message}`;
  write(Deno.stderr, `${line}\n`);
  Deno.exit(1);
}
