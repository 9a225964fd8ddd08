// Describes an uncaught error as `node main.js` would, with no trace of the harness.

import { inspect } from "node:util";
import { withheld } from "./globals.js";
import { unmarked, variablesAt } from "./marks.js";

const FRAME = /^\s+at (?:async )?(?:.* \()?(.+?):(\d+):(\d+)\)?$/;
const PERMISSIONS = {
  read: "file",
  write: "file",
  net: "network",
  import: "network",
  run: "subprocess",
};
const BROWSER =
  /^(document|window|HTML\w*Element|XMLHttpRequest|requestAnimationFrame|Image) is not defined/;
const TOO_BIG =
  /allocation failed|Invalid string length|Invalid typed array length: \d|maximum size exceeded/;
const FLAG_ADVICE = /, run again with the --allow-\w+ flag/;
const MAX_FRAMES = 10;
const MAX_MESSAGE = 2000;

export function obstacle(error) {
  if (error?.[withheld.mark]) return error[withheld.mark];
  if (!(error instanceof Error)) return [];
  const [, permission, subject] = error.message.match(/Requires (\w+) access(?: to "(.*?)")?/) ??
    [];
  if (permission) return [PERMISSIONS[permission] ?? "system", subject ?? permission];
  if (/^(getaddrinfo|connect|listen|bind)$/.test(error.syscall)) return ["network", ""];
  if (error instanceof ReferenceError && BROWSER.test(error.message)) {
    return ["browser", error.message.split(" ")[0]];
  }
  if (error instanceof RangeError && TOO_BIG.test(error.message)) return ["memory", ""];
  return error.cause && error.cause !== error ? obstacle(error.cause) : [];
}

/** The crash for the report, and the text for standard error. */
export function describe(error, modules) {
  if (!(error instanceof Error)) {
    const message = inspect(error).slice(0, MAX_MESSAGE);
    return [{ error_type: "Uncaught", message }, `Uncaught ${message}\n`];
  }
  const frames = ownFrames(error, modules);
  const { file, line, column } = error.place ?? frames[0] ?? {};
  const name = error.name === "Error" ? error.constructor.name : String(error.name);
  const message = String(error.message).replace(FLAG_ADVICE, "").slice(0, MAX_MESSAGE);
  const source = unmarked(sourceLine(modules, file, line)).trimEnd();
  const caret = column ? `${" ".repeat(column - 1)}^` : "";
  const excerpt = file ? [`${file}:${line}`, source, caret, ""] : [];
  const code = error.code?.startsWith?.("ERR_") ? ` [${error.code}]` : "";
  const text = [...excerpt, `${name}${code}: ${message}`, ...frames.map((frame) => frame.text), ""];
  return [
    { error_type: name, message, file, line, variables: variablesAt.get(error) },
    text.join("\n"),
  ];
}

function sourceLine(modules, file, line) {
  return modules.job.files[file]?.split("\n")[line - 1] ?? "";
}

function ownFrames(error, modules) {
  return String(error.stack).split("\n").flatMap((text) => {
    const [, file, ...place] = text.match(FRAME) ?? [];
    if (!file || !Object.hasOwn(modules.job.files, file)) return [];
    const [line, marked] = modules.original(file, ...place.map(Number));
    const column = unmarked(sourceLine(modules, file, line).slice(0, marked - 1)).length + 1;
    return { file, line, column, text: text.replace(/\d+:\d+(?=\)?$)/, `${line}:${column}`) };
  }).slice(0, MAX_FRAMES);
}
