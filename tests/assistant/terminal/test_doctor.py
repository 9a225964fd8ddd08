from dataclasses import replace

import pytest

from assistant.build import build
from assistant.settings import Settings
from assistant.terminal.doctor import doctor
from tools.runtime.loading import Loader
from tools.runtime.translations import Problem


@pytest.fixture
def examine(context, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "en_GB")

    def examine(services=context.services, **settings):
        assistant = build(Settings(**{"data_dir": tmp_path} | settings))
        return doctor(replace(assistant, services=services)), capsys.readouterr().out

    return examine


def test_working_parts_pass_and_the_model_is_scored(examine, script):
    call = '{"name": "get_current_weather", "arguments": {"city": "Lisbon"}}'
    script.will_say("Hello", *[call] * 20)
    code, output = examine()
    assert code == 0
    assert "runs python" in output and "matches English with Chinese" in output
    assert "scripted made 1 of 10 calls correctly" in output


def test_each_fault_is_reported_with_its_remedy(examine, context, tmp_path):
    def unreachable(report):
        raise Problem("models.no_file", path="x.gguf")

    (tmp_path / "snippets.db").write_bytes(b"not a database" * 20)
    code, output = examine(replace(context.services, model=Loader(unreachable)))
    assert code == 1
    assert "Restore it from a backup" in output and "Check the path" in output
    assert "Parts to mend: 2" in output
    assert (tmp_path / "snippets.db").read_bytes() == b"not a database" * 20


def test_it_speaks_the_language_of_the_system(examine, tmp_path, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    (tmp_path / "file").touch()
    code, output = examine(backend="none", data_dir=tmp_path / "file")
    assert code == 1
    assert "无法写入" in output and "有 1 个部分需要修复" in output
