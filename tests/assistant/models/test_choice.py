"""Which model opens, and what the user is told of it."""

import pytest

from assistant.models import available_models, weights
from assistant.models.ollama_host import OllamaHost
from assistant.settings import Settings
from tests.scripted_server import Answer
from tools.runtime.cancel import Cancel
from tools.runtime.model import Call, Prompt, Said
from tools.runtime.translations import Problem

HELLO = [Said("user", "hello")]


def test_a_cloud_model_that_the_user_names_is_flagged(server, opened):
    server.models["cloud"] = {"remote_host": "https://cloud.invalid:443"}
    info = opened(model="cloud").info
    assert info.remote and not info.supports_prefill
    assert "cloud.invalid" in info.note.render("zh")


@pytest.mark.parametrize("name", ["big:cloud", "big:120b-cloud"])
def test_a_cloud_tag_is_flagged_though_ollama_does_not_say_so(server, opened, tmp_path, name):
    server.models = {name: {"capabilities": ["completion"]}, "word-cloud:1b": {}}
    info = opened(model=name).info
    assert info.remote and "leaves this machine" in info.note.render("en")
    assert available_models(Settings(cache_dir=tmp_path)) == ["word-cloud:1b"]


@pytest.mark.parametrize(
    ("parameters", "declared", "context", "lines", "sees_failures"),
    [
        (340_000_000, 1048576, 4096, 100, False),
        (1_460_000_000, 1048576, 8192, 200, True),
        (6_900_000_000, 1048576, 16384, 400, True),
        (6_900_000_000, 2048, 2048, 100, True),
        (None, None, 8192, 200, True),
    ],
)
@pytest.mark.parametrize("protocol", ["ollama", "openai"])
def test_the_profile_follows_the_reported_size_and_not_the_name(
    server, opened, protocol, parameters, declared, context, lines, sees_failures
):
    facts = {"general.architecture": "x", "general.parameter_count": parameters}
    server.models["huge:70b"] = {
        "model_info": facts | {"x.context_length": declared},
        "meta": {"n_params": parameters, "n_ctx_train": declared},
    }
    info = opened(model="huge:70b", base_url=server.url if protocol == "openai" else "").info
    assert (info.context_tokens, info.profile.changeable_lines) == (context, lines)
    assert (info.profile.sees_failures, info.fills_gaps) == (sees_failures, False)


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        ("ImportError: DLL load failed while importing xllamacpp", "Visual C++ Redistributable"),
        ("ImportError: libgomp.so.1: cannot open shared object file", "libgomp1"),
        ("error loading model: unable to allocate CPU buffer", "Free some memory"),
    ],
)
def test_an_engine_that_cannot_start_gets_fitting_advice(
    opened, tmp_path, monkeypatch, error, advice
):
    (tmp_path / "xllamacpp.py").write_text(f"raise SystemExit({error!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (path := tmp_path / "any.gguf").touch()
    with pytest.raises(Problem) as caught:
        opened(model=str(path))
    assert advice in str(caught.value)


def test_a_distant_server_is_flagged_without_its_password(server, opened, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    info = opened(base_url="http://me:secret@models.invalid/v1", model="tiny").info
    assert info.remote
    assert "http://models.invalid/v1" in info.note.render("en")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"backend": "none"}, "--backend none"),
        ({"model": "absent"}, "could not pull `absent`"),
        ({"model": "absent.gguf"}, "no file"),
        ({"model": "owner/absent"}, "no single GGUF"),
        ({"model": "llama:1b", "backend": "embedded"}, "start Ollama"),
        ({"base_url": "ftp://"}, "not a web address"),
    ],
)
def test_a_named_model_is_never_replaced(server, opened, settings, words):
    with pytest.raises(Problem, match=words):
        opened(**settings)


def test_a_first_start_without_a_network_says_so(server, opened):
    server.stop()
    with pytest.raises(Problem, match="Check the network"):
        opened()
    with pytest.raises(Problem, match="ollama serve"):
        opened(backend="ollama")
    assert available_models(Settings(backend="ollama")) == []


def test_ollama_prefills_raw_text_where_it_can_render(server, opened):
    server.will(Answer(("1", "2")), "whole")
    prompt, heard = Prompt(HELLO, prefill="x = "), []
    assert opened(model="tiny").complete(prompt, Cancel(), heard.append).text == "x = 12"
    assert heard == ["x = ", "1", "2"]
    assert (server.asked[0]["prompt"], server.asked[0]["raw"]) == (
        "[user]hello[assistant]x = ",
        True,
    )
    server.renders = False
    assert opened(model="tiny").complete(prompt, Cancel()).text == "whole"


def test_an_openai_server_gets_the_key_and_results_tied_to_calls(server, opened, monkeypatch):
    monkeypatch.setenv("GRANULE_API_KEY", "k3y")
    server.will("ok")
    calls = Said("assistant", "", (Call("f", {}), Call("g", {})))
    model = opened(base_url=f"{server.url}/v1/")
    reply = model.complete(Prompt([*HELLO, calls, Said("tool", "1"), Said("tool", "2")]), Cancel())
    _, body, headers = server.requests[-1]
    _, made, *results = body["messages"]
    assert (body["model"], headers["Authorization"]) == ("tiny", "Bearer k3y")
    assert [call["id"] for call in made["tool_calls"]] == [r["tool_call_id"] for r in results]
    assert "k3y" not in reply.sent


def test_a_server_with_several_models_needs_one_named(server, opened):
    server.models["other"] = {}
    with pytest.raises(Problem, match="tiny, other"):
        opened(base_url=server.url)


@pytest.mark.parametrize(
    ("variable", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":9000", "http://127.0.0.1:9000"),
        ("::1", "http://[::1]:11434"),
        ("box:80", "http://box"),
        ("https://box/ollama/", "https://box/ollama"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, variable, url):
    monkeypatch.setenv("OLLAMA_HOST", variable)
    assert OllamaHost().url == url


def test_a_repository_gives_its_q8_file_or_the_one_named(server, tmp_path):
    for name in ("m-F16.gguf", "m-Q4_K_M.gguf", "m-Q8_0.gguf", "a-mmproj-Q8_0.gguf"):
        server.files[f"/owner/repo/resolve/main/{name}"] = name.encode()
    for model, name in [("owner/repo", "m-Q8_0.gguf"), ("owner/repo:q4_k_m", "m-Q4_K_M.gguf")]:
        assert weights.find_weights(model, tmp_path, print).path.read_text() == name
    assert available_models(Settings(cache_dir=tmp_path)) == ["tiny", "owner/repo"]
