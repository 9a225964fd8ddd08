// Loads a job's JavaScript and TypeScript files as Node would: as CommonJS, or else as modules.

import Module from "node:module";
import { posix } from "node:path";
import vm from "node:vm";
import { builtin, withheld } from "./globals.js";

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
const SUFFIXES = ["", ".js", ".ts", ".mjs", ".cjs", ".json", "/index.js", "/index.ts"];
const STRICT = /^(\s|\/\/.*\n|\/\*([^*]|\*(?!\/))*\*\/)*["']use strict["']/;
const MODULE_SYNTAX = /import statement|token 'export'|import\.meta|await is only valid/;

export class Modules {
  /** Evaluates an expression in the main file's own scope, once that file has started. */
  peek = null;
  #loaded = new Map();
  #sourceMaps = new Map();

  constructor(job) {
    this.job = job;
  }

  async start() {
    const { main } = this.job;
    if (this.#source(main).isModule) await this.#import(`./${main}`, "");
    else this.#require(`./${main}`, "");
  }

  /** The place in the user's own text, where compiling TypeScript has moved it. */
  original(file, line, column) {
    const entry = this.#sourceMaps.get(file)?.findEntry(line - 1, column - 1);
    return entry?.originalLine >= 0
      ? [entry.originalLine + 1, entry.originalColumn + 1]
      : [line, column];
  }

  #source(file) {
    let code = this.job.files[file].replace(/^#!/, "//");
    if (file.endsWith(".json")) code = `module.exports = ${code}`;
    const typed = file === this.job.main
      ? this.job.language === "typescript"
      : /\.[cm]?ts$/.test(file);
    if (typed) code = this.#withoutTypes(file, code);
    const asScript = (text) => vm.compileFunction(text);
    const asModule = (text) => new vm.SourceTextModule(text);
    const scriptError = failure(asScript, code);
    if (!scriptError) return { code, isModule: false };
    const moduleError = failure(asModule, code);
    if (!moduleError) return { code, isModule: true };
    if (MODULE_SYNTAX.test(scriptError.message)) throw located(moduleError, file, code, asModule);
    throw located(scriptError, file, code, asScript);
  }

  #withoutTypes(file, code) {
    try {
      return Module.stripTypeScriptTypes(code);
    } catch {
      // Enums and parameter properties need real compiling, which also words errors better.
    }
    try {
      const compiled = Module.stripTypeScriptTypes(code, { mode: "transform", sourceMap: true });
      const map = JSON.parse(atob(compiled.slice(compiled.lastIndexOf(",") + 1)));
      this.#sourceMaps.set(file, new Module.SourceMap(map));
      return compiled.slice(0, compiled.lastIndexOf("//# sourceMappingURL"));
    } catch (error) {
      const message = error.message.split("\n")[0].replace("SyntaxError: ", "");
      throw located(new SyntaxError(message), file, code);
    }
  }

  #resolve(specifier, importer) {
    if (!/^[./]/.test(specifier)) {
      throw withheld("node_package", specifier, `Cannot find module '${specifier}'`);
    }
    const path = posix.join(posix.dirname(importer), specifier);
    const paths = [...SUFFIXES.map((suffix) => path + suffix), path.replace(/js$/, "ts")];
    const file = paths.find((name) => Object.hasOwn(this.job.files, name));
    if (!file) throw withheld("file", specifier, `Cannot find module '${specifier}'`);
    return file;
  }

  #require(specifier, importer) {
    if (Module.isBuiltin(specifier)) return builtin(specifier);
    const file = this.#resolve(specifier, importer);
    if (!this.#loaded.has(file)) {
      const module = { exports: {}, filename: file };
      this.#loaded.set(file, module);
      const { code } = this.#source(file);
      const preamble = `${STRICT.test(code) ? '"use strict";' : ""}arguments[5]((_$) => eval(_$));`;
      const body = vm.compileFunction(`${preamble}\n${code}`, PARAMETERS.map(unless(code)), {
        filename: file,
        lineOffset: -1,
        importModuleDynamically: (name) => this.#import(name, file),
      });
      const values = [module.exports, this.#requireFor(file), module, file, posix.dirname(file)];
      body.call(module.exports, ...values, this.#scopeOf(file));
    }
    const loaded = this.#loaded.get(file);
    return loaded.exports ?? loaded.namespace;
  }

  #requireFor(file) {
    const require = (name) => this.#require(name, file);
    return Object.assign(require, { main: this.#loaded.get(this.job.main) });
  }

  #scopeOf(file) {
    return (peek) => void (file === this.job.main && (this.peek = peek));
  }

  async #import(specifier, importer) {
    const module = this.#module(specifier, importer);
    if (module.status === "unlinked") {
      await module.link((name, by) => this.#module(name, by.identifier));
    }
    await module.evaluate();
    return module;
  }

  #module(specifier, importer) {
    const file = Module.isBuiltin(specifier) ? "" : this.#resolve(specifier, importer);
    const { code, isModule } = file ? this.#source(file) : {};
    if (!isModule) return synthetic(this.#require(specifier, importer));
    if (!this.#loaded.has(file)) {
      const module = new vm.SourceTextModule(`import.meta.scope((_$) => eval(_$));\n${code}`, {
        identifier: file,
        lineOffset: -1,
        importModuleDynamically: (name) => this.#import(name, file),
        initializeImportMeta: (meta) => {
          const main = file === this.job.main;
          Object.assign(meta, { url: `file:///${file}`, main, scope: this.#scopeOf(file) });
        },
      });
      this.#loaded.set(file, module);
    }
    return this.#loaded.get(file);
  }
}

/** Steps aside for a program that declares a `module` or `exports` of its own. */
function unless(code) {
  return (name) => new RegExp(`\\b(const|let|class) +${name}\\b`).test(code) ? `_$${name}` : name;
}

function synthetic(exports) {
  const values = { ...exports, default: exports };
  return new vm.SyntheticModule(Object.keys(values), function () {
    for (const [name, value] of Object.entries(values)) this.setExport(name, value);
  });
}

function failure(compile, code) {
  try {
    compile(code);
  } catch (error) {
    return error;
  }
}

/** V8 gives no position here. Deno's parser has one, or else the shortest start that fails alike. */
function located(error, file, code, compile) {
  const parse = (text) => Module.stripTypeScriptTypes(text, { mode: "transform" });
  const lines = code.trimEnd().split("\n");
  let line = Number(failure(parse, code)?.message.match(/\.ts:(\d+):\d+/)?.[1]);
  if (!line) {
    let clean = 0;
    for (line = lines.length; compile && line - clean > 1;) {
      const middle = (clean + line) >> 1;
      if (failure(compile, lines.slice(0, middle).join("\n"))?.message === error.message) {
        line = middle;
      } else clean = middle;
    }
  }
  return Object.assign(error, { place: { file, line: Math.min(line, lines.length) } });
}
