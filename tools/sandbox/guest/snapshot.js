// Writes the memory of a started Pyodide to standard output. Modules that most programs import
// are loaded first, since compiling them would otherwise take most of each run.

import { pathToFileURL } from "node:url";
import { write } from "./channel.js";

const folder = Deno.args[0];
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`).href);
const pyodide = await loadPyodide({ indexURL: folder, _makeSnapshot: true });
pyodide.runPython(`
import asyncio, atexit, bisect, collections, contextlib, copy, dataclasses, datetime, decimal
import enum, fractions, functools, hashlib, heapq, inspect, itertools, json, linecache, math
import operator, pathlib, random, re, reprlib, shutil, signal, statistics, string, textwrap
import threading, traceback, typing, unittest, _colorize, ast, difflib, tokenize, unicodedata
`);
write(Deno.stdout, pyodide.makeMemorySnapshot());
