// Runs JavaScript and TypeScript jobs one after another. The protocol is in ../worker.py.

import process from "node:process";
import { inspect, types } from "node:util";
import { lines, write } from "./channel.js";
import { describe, obstacle } from "./crashes.js";
import { Exit, prepare } from "./globals.js";
import { linesRun } from "./marks.js";
import { Modules } from "./modules.js";

const MAX_VALUE = 20_000;
const MAX_YIELDS = 20;
const WHOLE = {
  depth: 20,
  breakLength: Infinity,
  compact: true,
  maxArrayLength: 5000,
  maxStringLength: MAX_VALUE,
};
const { stdout, stderr } = Deno;
const { parse, stringify } = JSON;
Error.stackTraceLimit = 30;

// A piece of work ends as a Node process does: at an uncaught error, or with nothing left to do.
let settle = () => {};
addEventListener("error", (event) => (event.preventDefault(), settle({ error: event.error })));
addEventListener(
  "unhandledrejection",
  (event) => (event.preventDefault(), settle({ error: event.reason })),
);
addEventListener("beforeunload", (event) => (event.preventDefault(), settle({})));

function finish(work) {
  return new Promise((resolve) => {
    settle = (ending) => setImmediate(resolve, ending);
    work().catch((error) => resolve({ error }));
  });
}

class Job {
  report = { probed: [] };
  captured = null;
  failedAssert = null;

  constructor(order) {
    this.order = order;
    this.modules = new Modules(order);
  }

  async run() {
    linesRun.clear();
    prepare({
      ...this.order,
      stdout: (bytes) => this.print(bytes),
      stderr: (bytes) => write(stderr, bytes),
      refused: (kind) => this.report.obstacle = kind,
      failedAssert: (error) => this.failedAssert ??= error,
    });
    const ending = await finish(() => this.modules.start());
    const exited = ending.error instanceof Exit;
    const status = exited ? ending.error.code : Number(process.exitCode ?? 0);
    if ("error" in ending && !exited) this.fail(ending.error);
    else if (this.failedAssert) this.fail(this.failedAssert);
    else if (status) {
      Object.assign(this.report, {
        exit_code: status,
        crash: { error_type: "Exit", message: `${status}` },
      });
    } else {for (const expression of this.order.probes) {
        this.report.probed.push(await this.probe(expression));
      }}
    return { ...this.report, lines_run: [...linesRun] };
  }

  print(bytes) {
    // Past the limit a probe's output goes to the parent, which ends the process for it.
    if (this.captured === null || this.captured.length > this.order.output_limit) {
      write(stdout, bytes);
    } else this.captured += bytes.toString();
  }

  async probe(expression) {
    const probed = { expression };
    [this.captured, this.failedAssert] = ["", null];
    const ending = await finish(async () => {
      const source = expression.trim().replace(/;$/, "");
      probed.value = await written(await this.modules.peek(`(async () => (${source}\n))()`));
    });
    if (this.captured.length > this.order.output_limit) this.report.obstacle = "output";
    if ("error" in ending || this.failedAssert) {
      [probed.crash] = this.explain(ending.error ?? this.failedAssert);
    }
    return {
      value: "Promise { <pending> }",
      ...probed,
      ...probed.crash && { value: "" },
      stdout: this.captured,
    };
  }

  explain(error) {
    const [kind, subject] = obstacle(error);
    if (kind) Object.assign(this.report, { obstacle: kind, subject });
    return describe(error, this.modules);
  }

  fail(error) {
    const [crash, text] = this.explain(error);
    Object.assign(this.report, { exit_code: 1, crash });
    write(stderr, text);
  }
}

/** Calling a generator function runs none of it, so generators are driven here. */
async function written(value) {
  let text = inspect(value, WHOLE);
  if (types.isGeneratorObject(value)) {
    const items = [];
    for await (const item of value) {
      if (items.push(items.length < MAX_YIELDS ? inspect(item, WHOLE) : "...") > MAX_YIELDS) break;
    }
    text = `<generator: ${items.join(", ")}>`;
  }
  return text.length > MAX_VALUE ? `${text.slice(0, MAX_VALUE)}...` : text;
}

async function serve() {
  const orders = lines();
  const token = orders.next().value;
  const answer = (report) => {
    write(stderr, `${token}\n`);
    const valid = (_key, value) => typeof value === "string" ? value.toWellFormed() : value;
    write(stdout, `${token}${stringify(report, valid)}\n`);
  };
  answer({});
  for (const order of orders) answer(await new Job(parse(order)).run());
  Deno.exit(0);
}

serve();
