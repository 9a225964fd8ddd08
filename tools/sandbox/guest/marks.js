// The other half of ../tracing.py: hears its marks, and leaves them out of what is reported.

import { inspect } from "node:util";

const MARK = / \/\*<\*\/.*?(\/\*>\*\/|$)/g;
const BRIEF = { depth: 2, breakLength: Infinity, maxArrayLength: 8, maxStringLength: 80 };
const MAX_VARIABLES = 12;

export const linesRun = new Set();
export const variablesAt = new WeakMap();

export const unmarked = (text) => text.replace(MARK, "");

function variable(name, peek) {
  try {
    const value = peek(name);
    const isKeyword = /^(this|true|false|null|arguments|exports|module|debugger)$/.test(name);
    const isGlobal = name in globalThis && Object.is(globalThis[name], value);
    if (isKeyword || isGlobal || typeof value === "function") return [];
    const type = value === null
      ? "null"
      : typeof value === "object"
      ? value.constructor?.name
      : typeof value;
    return { name, type: type ?? "Object", value: inspect(value, BRIEF).slice(0, 200) };
  } catch {
    return [];
  }
}

Object.defineProperties(globalThis, {
  _$line: { value: (line) => linesRun.add(line) },
  _$saw: {
    value(error, names, peek) {
      if (error instanceof Error && !variablesAt.has(error)) {
        variablesAt.set(
          error,
          names.flatMap((name) => variable(name, peek)).slice(0, MAX_VARIABLES),
        );
      }
      return error;
    },
  },
});
