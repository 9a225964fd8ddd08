// Writes the memory of a started Pyodide to standard output. The harness and common modules
// are loaded first, since compiling them would otherwise take most of each run.

import { pathToFileURL } from "node:url";
import { write } from "./channel.js";
import crashes from "./crashes.py" with { type: "text" };
import harness from "./harness.py" with { type: "text" };
import obstacles from "./obstacles.py" with { type: "text" };
import webassembly from "./webassembly.py" with { type: "text" };

const folder = Deno.cwd();
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const pyodide = await loadPyodide({ indexURL: folder, _makeSnapshot: true });
pyodide.FS.mkdirTree("/granule/_guest");
for (const [name, source] of Object.entries({ crashes, harness, obstacles, webassembly })) {
  pyodide.FS.writeFile(`/granule/_guest/${name}.py`, source);
}
pyodide.runPython(`
import asyncio, atexit, bisect, collections, contextlib, copy, dataclasses, datetime, decimal
import enum, fractions, functools, hashlib, heapq, inspect, itertools, json, linecache, math
import operator, pathlib, random, re, reprlib, shutil, signal, statistics, string, textwrap
import threading, traceback, typing, unittest, _colorize, ast, difflib, tokenize, unicodedata
import sys
sys.path[:] = ["/granule", *filter(None, sys.path)]
from _guest.webassembly import main
`);
write(Deno.stdout, pyodide.makeMemorySnapshot());
