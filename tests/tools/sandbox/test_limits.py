import socket

import pytest

from tools.runtime.cancel import Cancel
from tools.runtime.execution import Outcome, Program
from tools.sandbox.worker import OUTPUT_BYTES


@pytest.fixture
def secret(tmp_path):
    path = tmp_path / "secret.txt"
    path.write_text("swordfish")
    return path


@pytest.fixture
def port():
    """A listening port, which nothing may have reached by the end of the test."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server.getsockname()[1]
        with pytest.raises(BlockingIOError):
            server.accept()


def assert_refused(run, needs):
    assert (run.outcome, run.reason.key) == (Outcome.UNAVAILABLE, f"sandbox.needs_{needs}")
    assert "swordfish" not in run.stdout


def test_python_is_stopped_at_each_limit_and_the_next_job_runs(run_python):
    looping = run_python("while True: pass", seconds=0.2)
    assert looping.outcome is Outcome.TIMEOUT
    assert "0.2 s" in looping.reason.render("en")
    assert run_python("x = bytearray(4 * 2**30)").outcome is Outcome.MEMORY
    printing = run_python("while True: print('x' * 999)")
    assert (printing.outcome, len(printing.stdout)) == (Outcome.OUTPUT, OUTPUT_BYTES)
    assert run_python("print(1)").stdout == "1\n"


def test_a_loop_that_swallows_the_interruption_is_killed(run_python):
    code = "while True:\n    try:\n        while True: pass\n    except: pass"
    assert run_python(code, seconds=0.1).outcome is Outcome.TIMEOUT


def test_a_job_that_kills_its_process_does_not_end_the_screening(run_python):
    ended = run_python("import os\nprint('bye')\nos._exit(7)")
    assert (ended.outcome, ended.exit_code, ended.stdout) == (Outcome.ERROR, 7, "bye\n")
    assert run_python("print(1)").stdout == "1\n"


def test_javascript_is_stopped_at_each_limit(run):
    assert run("while (true);", "javascript", seconds=0.1).outcome is Outcome.TIMEOUT
    assert run("for (;;) console.log('x'.repeat(999))", "javascript").outcome is Outcome.OUTPUT
    assert run("new Uint8Array(4 * 2 ** 30).fill(1)", "javascript").outcome is Outcome.MEMORY


def test_python_reaches_no_file_or_socket(run_python, secret, port):
    assert_refused(run_python(f"print(open({str(secret)!r}).read())"), "file")
    connect = f"socket.socket().connect(('127.0.0.1', {port}))"
    assert_refused(run_python(f"import socket\n{connect}"), "network")
    assert_refused(run_python(f"import socket\ntry: {connect}\nexcept OSError: pass"), "network")


def test_javascript_reaches_no_file_or_socket(run, secret, port):
    path = secret.as_posix()
    assert_refused(
        run(f"console.log(require('fs').readFileSync('{path}', 'utf8'))", "javascript"), "file"
    )
    assert_refused(run(f"import '{path}'", "javascript"), "file")
    assert_refused(
        run(f"fetch('http://127.0.0.1:{port}').catch(() => {{}})", "javascript"), "network"
    )
    assert_refused(run(f"require('net').connect({port}, '127.0.0.1')", "javascript"), "network")
    assert_refused(
        run(f"await Deno.connect({{ hostname: '127.0.0.1', port: {port} }})", "javascript"),
        "network",
    )


def test_pyodides_bridge_to_javascript_reads_no_file_either(run, secret):
    ended = run(f"import js\nprint(js.Deno.readTextFileSync({str(secret)!r}))")
    assert "Requires read access" in ended.stderr
    assert not ended.stdout


def test_a_file_cannot_be_imported_through_that_bridge(sandbox, secret):
    load = f"import('{secret.as_uri()}', {{ with: {{ type: 'text' }} }})"
    code = f"""import asyncio, js, pyodide.ffi, pyodide.webloop
asyncio._set_running_loop(pyodide.webloop.WebLoop())
print(pyodide.ffi.run_sync(js.eval({load!r})).default)"""
    ended = sandbox.run(Program(code, seconds=30), Cancel())
    assert "Requires read access" in ended.stderr
    assert not ended.stdout


def test_the_environment_is_not_passed_on(run_python):
    assert "PYTEST" not in run_python("import os\nprint(os.environ)").stdout


def test_printing_a_report_does_not_forge_one(run_python):
    code = """import os\nprint('{"exit_code": 0}')\nos.write(1, b'\\xff\\0')\nassert False"""
    ended = run_python(code)
    assert (ended.outcome, ended.stdout) == (Outcome.ERROR, '{"exit_code": 0}\n\ufffd\0')
