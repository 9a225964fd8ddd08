import pytest

from tools.runtime.cancel import Cancel
from tools.runtime.execution import Outcome, Program, Variable
from tools.runtime.translations import Problem
from tools.sandbox.imports import is_mistake

DIVIDE = "def divide(a, b):\n    return a / b\n\nprint('开始')\ndivide(10, 0)\n"


@pytest.mark.parametrize("code", [DIVIDE, "\ufeff" + DIVIDE.replace("\n", "\r\n")])
def test_a_crash_reads_like_an_ordinary_run(run_python, code):
    run = run_python(code)
    assert (run.outcome, run.stdout, run.exit_code) == (Outcome.ERROR, "开始\n", 1)
    assert [line.strip() for line in run.stderr.splitlines() if "File" in line] == [
        'File "main.py", line 5, in <module>',
        'File "main.py", line 2, in divide',
    ]
    assert run.stderr.endswith("ZeroDivisionError: division by zero\n")
    assert (run.crash.file, run.crash.line) == ("main.py", 2)
    assert run.crash.variables == (Variable("a", "int", "10"), Variable("b", "int", "0"))


def test_a_syntax_error_is_a_crash_with_its_line(run_python):
    run = run_python("x = 1\nif x\n    pass")
    assert (run.crash.error_type, run.crash.line) == ("SyntaxError", 2)
    assert "Traceback" not in run.stderr


def test_probes_share_globals_and_outlive_one_that_crashes(run_python):
    code = "def f(x):\n    print(x)\n    return 1 / x\nasync def g(): return 'a'"
    probes = ["f(0)", "(kept := f(2))", "kept", "g()", "(n for n in range(2))"]
    run = run_python(code, probes=probes)
    assert (run.outcome, run.stdout) == (Outcome.OK, "")
    assert (run.probed[0].crash.line, run.probed[0].stdout) == (3, "0\n")
    assert [it.value for it in run.probed[1:]] == ["0.5", "0.5", "'a'", "<generator: 0, 1>"]


def test_trace_lists_the_lines_that_ran(run_python):
    assert run_python("if 1 > len(''):\n    a = 1\nelse:\n    a = 2", trace=True).lines_run == {
        1,
        2,
    }


def test_files_can_be_imported_and_are_gone_by_the_next_job(run_python):
    for number in (1, 2):
        run = run_python(
            "from 工具 import m\nprint(m.n)\nm.f()",
            files={"工具/m.py": f"n = {number}\ndef f(): n[0]"},
        )
        assert (run.stdout, run.crash.file, run.crash.line) == (f"{number}\n", "工具/m.py", 2)
    assert run_python("import os\nprint(os.listdir())").stdout == "['main.py']\n"


def test_a_file_cannot_be_placed_outside_the_job(run):
    with pytest.raises(Problem, match="outside"):
        run("", files={"../x.py": ""})


def test_asyncio_finishes_its_tasks(run_python):
    code = """import asyncio
async def say(word, delay):
    await asyncio.sleep(delay)
    print(word)
async def main():
    await asyncio.gather(say("late", 0.01), say("early", 0))
asyncio.run(main())
print("end")"""
    assert run_python(code).stdout.split() == ["early", "late", "end"]


def test_the_older_way_to_start_asyncio_works(sandbox):
    code = "import asyncio as a\nprint(a.get_event_loop().run_until_complete(a.sleep(0, 1)))"
    assert sandbox.run(Program(code, seconds=30), Cancel()).stdout == "1\n"


def test_exit_codes_and_given_input(run_python):
    assert run_python("import sys\nsys.exit()").outcome is Outcome.OK
    assert run_python("raise SystemExit(int(input()))", stdin="3\n").exit_code == 3


def test_recursion_is_as_deep_as_usual_and_no_deeper(run):
    code = (
        "import functools\n@functools.cache\ndef f(n): return n and f(n - 1)\nprint(f(900))\nf(-1)"
    )
    crashed = run(code)
    assert (crashed.stdout, crashed.crash.error_type) == ("0\n", "RecursionError")
    assert "[Previous line repeated" in crashed.stderr


@pytest.mark.parametrize(
    ("code", "needs"),
    [
        ("import pandas", "package"),
        ("input('name? ')", "input"),
        ("import sys\nfor line in sys.stdin: pass", "input"),
        ("try: input()\nexcept EOFError: pass", "input"),
        ("import threading\nthreading.Thread(target=print).start()", "thread"),
        ("import subprocess\nsubprocess.run(['true'])", "subprocess"),
        ("import os\nos.system('true')", "subprocess"),
        ("import tkinter", "display"),
    ],
)
def test_what_is_withheld_is_not_called_a_bug(run, code, needs):
    ended = run(code)
    assert (ended.outcome, ended.reason.key) == (Outcome.UNAVAILABLE, f"sandbox.needs_{needs}")
    assert ended.reason.render("zh")


@pytest.mark.parametrize(
    "code", ["import colections", "import os.pth", "import urllib2", "raise FileNotFoundError('x')"]
)
def test_a_real_mistake_stays_an_error(run, code):
    assert run(code).outcome is Outcome.ERROR


def test_packages_with_names_like_standard_modules_are_not_mistakes():
    assert not any(is_mistake(name, set()) for name in ["httpx", "lxml", "typer", "cv2", "yaml"])
    assert all(is_mistake(name, {"shapes"}) for name in ["jsno", "Random", "maths", "shaps"])


def test_the_users_packages_and_threads_work_with_their_interpreter(run_natively):
    code = "import psutil, threading\nthreading.Timer(0.01, print, [psutil.__name__]).start()"
    assert run_natively(code).stdout == "psutil\n"
