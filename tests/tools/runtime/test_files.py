import json
import subprocess

import pytest

from tools.runtime.files import decode, rewritten
from tools.runtime.translations import Problem
from tools.runtime.views import Diff

LOG = "Traceback:\r\n  File \"C:\\张三\\项目\\report.py\", line 12\r\nKeyError: '金额'\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_log_opens_in_any_usual_encoding(encoding):
    assert decode(LOG.encode(encoding), "a.log") == LOG


@pytest.mark.parametrize("stray", [b"caf\xe9", b"\0\0\0"])
def test_a_stray_byte_does_not_close_a_log(stray):
    rest = "INFO served a page\n" * 9 + "KeyError: 'amount'\n"
    assert decode(b"INFO user " + stray + b" in\n" + rest.encode(), "a.log").endswith(rest)


@pytest.mark.parametrize("lines", [1, 5, 200])
def test_a_stray_byte_leaves_chinese_readable(lines):
    raw = "INFO 用户登录成功\n".encode() * lines + b"caf\xe9\n" + "KeyError: '金额'\n".encode()
    assert decode(raw, "a.log").endswith("KeyError: '金额'\n")


def test_a_picture_is_not_text():
    with pytest.raises(Problem, match="not text"):
        decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0", "a.png")


def test_a_script_is_read_and_written_as_its_coding_line_says():
    raw = b'# coding: latin-1\nname = "caf\xe9"\nprint(nmae)\n'
    code = decode(raw, "a.py")
    assert "café" in code
    assert rewritten(raw, "a.py", code.replace("nmae", "name")) == raw.replace(b"nmae", b"name")


@pytest.mark.parametrize("indent", [None, 1])
def test_a_notebook_is_a_script_and_keeps_its_other_bytes(indent):
    sources = {"markdown": ["totl"], "code": ["%matplotlib inline\n", "total = 3\n", "print(totl)"]}
    cells = [{"cell_type": kind, "source": source} for kind, source in sources.items()]
    raw = json.dumps({"cells": cells}, indent=indent).encode()
    code = decode(raw, "a.ipynb")
    assert code == "# %%\n#% %matplotlib inline\ntotal = 3\nprint(totl)\n"
    fixed = rewritten(raw, "a.ipynb", code.replace("totl", "total"))
    assert fixed == raw.replace(b"(totl)", b"(total)")


def test_a_damaged_notebook_is_named():
    with pytest.raises(Problem, match="not a notebook"):
        decode(b'{"cells": [', "a.ipynb")


@pytest.mark.parametrize("command", [["patch", "-p1"], ["git", "apply"]])
@pytest.mark.parametrize("before", ["a\nb\n", "a\r\nb\r\n", "a\nb", "a\r\nb"])
def test_a_patch_applies_whatever_the_name_and_line_ends(tmp_path, command, before):
    path, after = tmp_path / "my file.py", before.replace("b", "c")
    path.write_bytes(before.encode())
    patch = Diff.between(before, after, path.name).patch.encode()
    subprocess.run(command, input=patch, cwd=tmp_path, check=True)
    assert path.read_bytes() == after.encode()
