// Starts Pyodide from its snapshot and hands the pipes to harness.py.

import { pathToFileURL } from "node:url";
import { write } from "./channel.js";
import crashes from "./crashes.py" with { type: "text" };
import harness from "./harness.py" with { type: "text" };
import obstacles from "./obstacles.py" with { type: "text" };
import webassembly from "./webassembly.py" with { type: "text" };

const SIGINT = 2;
const folder = Deno.args[0];
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const pyodide = await loadPyodide({
  indexURL: folder,
  _loadSnapshot: Deno.readFileSync(`${folder}/snapshot.bin`),
});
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

pyodide.FS.mkdirTree("/job");
pyodide.FS.mkdirTree("/granule/_guest");
for (const [name, source] of Object.entries({ crashes, harness, obstacles, webassembly })) {
  pyodide.FS.writeFile(`/granule/_guest/${name}.py`, source);
}
const main = pyodide.runPython(`
import sys
sys.path[:] = ["/granule", *filter(None, sys.path)]
from _guest.webassembly import main
main
`);
// Only this kind of call gets the larger stack.
await main.callPromising(alarm);
