import pytest

from tools.runtime.cancel import Cancel
from tools.runtime.execution import Outcome, Program, Variable

NESTED = "function name(user) {\n  const first = user.name.first;\n}\nname({ id: 1 });"


@pytest.mark.parametrize("trace", [False, True])
def test_a_crash_reads_like_nodes(run, trace):
    crashed = run(NESTED, "javascript", trace=trace)
    assert (crashed.crash.error_type, crashed.crash.line) == ("TypeError", 2)
    assert crashed.stderr.startswith("main.js:2\n  const first = user.name.first;\n")
    frames = [line.split()[-1] for line in crashed.stderr.splitlines() if "  at " in line]
    assert frames == ["(main.js:2:27)", "(main.js:4:1)"]


def test_a_crash_has_the_variables_of_its_line(sandbox):
    crashed = sandbox.run(Program(NESTED, "javascript", seconds=30), Cancel())
    assert crashed.crash.variables == (Variable("user", "Object", "{ id: 1 }"),)


@pytest.mark.parametrize(
    ("code", "language", "line"),
    [
        ("let a = 1;\nlet b = (;\n\nb", "javascript", 2),
        ("let a;\nlet a;\n\na", "javascript", 2),
        ("export const a = 1;\nlet b = ];\na", "javascript", 2),
        ("let a = 1;\nlet b: = 2;\na", "typescript", 2),
    ],
)
def test_a_syntax_error_has_its_line(run, code, language, line):
    crash = run(code, language).crash
    assert (crash.error_type, crash.line) == ("SyntaxError", line)


@pytest.mark.parametrize("types", ["interface A {\n  a: 1;\n\n}", "enum A {\n\n\n  a }"])
def test_typescript_keeps_its_line_numbers(run, types):
    assert (
        run(f"{types}\nconst n: number = 1;\nthrow new Error('x');", "typescript").crash.line == 6
    )


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("setTimeout(() => console.log(2), 5); Promise.resolve(1).then(console.log)", "1\n2\n"),
        ("console.log(require('path').basename('a/b'), require.main === module)", "b true\n"),
        (
            "import { EventEmitter as E } from 'node:events'; console.log(await E.name)",
            "EventEmitter\n",
        ),
        ("sloppy = ['a']; const module = 1; console.log(sloppy)", "[ 'a' ]\n"),
        ("process.stdout.write('a'); process.exit(0); console.log('b')", "a"),
    ],
)
def test_ordinary_scripts_run_as_in_node(run, code, printed):
    ended = run(code, "javascript")
    assert (ended.outcome, ended.stdout) == (Outcome.OK, printed)


@pytest.mark.parametrize(
    ("code", "error_type"),
    [
        ("console.assert(1 > 2, 'no')", "AssertionError"),
        ("require('node:assert').equal(1, 2)", "AssertionError"),
        ("require('node:test')('t', () => require('assert').ok(0))", "AssertionError"),
        (
            "setTimeout(() => null.x); setInterval(() => console.log('left over'), 1000)",
            "TypeError",
        ),
        ("Promise.reject(new RangeError('r'))", "RangeError"),
        ("'use strict'; undeclared = 1", "ReferenceError"),
    ],
)
def test_failures_are_noticed_wherever_they_happen(run, code, error_type):
    assert run(code, "javascript").crash.error_type == error_type
    assert run("", "javascript").outcome is Outcome.OK


@pytest.mark.parametrize("export", ["", "export "])
def test_probes_see_the_top_level_and_are_awaited(run, export):
    code = f"{export}const twice = async (x) => [x.n * 2];"
    probed = run(code, "javascript", probes=["twice()", "twice({ n: 2 })"]).probed
    assert (probed[0].crash.error_type, probed[1].value) == ("TypeError", "[ 4 ]")


def test_files_load_in_both_module_systems(run):
    files = {"a.js": "exports.n = 1", "lib/b.ts": "export const n: number = 2"}
    code = "import a from './a.js'; import { n } from './lib/b.ts'; console.log(a.n + n)"
    assert run(code, "javascript", files=files).stdout == "3\n"


def test_trace_lists_the_lines_that_ran(run):
    code = "const f = (x) =>\n  x\nif (f(0))\n  f(1)\nelse\n  f('二')\nwhile (0) {\n  f(2)\n}"
    assert run(code, "javascript", trace=True).lines_run == {1, 2, 3, 6, 7}


@pytest.mark.parametrize(
    ("code", "needs"),
    [
        ("require('lodash')", "node_package"),
        ("import React from 'react'", "node_package"),
        ("document.title", "browser"),
        ("require('fs').readFileSync(0, 'utf8')", "input"),
        ("require('child_process')", "subprocess"),
    ],
)
def test_what_is_withheld_is_not_called_a_bug(run, code, needs):
    ended = run(code, "javascript")
    assert (ended.outcome, ended.reason.key) == (Outcome.UNAVAILABLE, f"sandbox.needs_{needs}")
