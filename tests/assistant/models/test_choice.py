"""Which model opens, and what the user is told of it."""

import json

import numpy as np
import pytest

from assistant.models import available_models, ollama, weights
from assistant.models.ollama_host import OllamaHost
from assistant.settings import Settings
from tests.random_hybrid import byte_tokens
from tests.scripted_server import Answer
from tools.runtime.cancel import Cancel
from tools.runtime.model import Call, Prompt, Said
from tools.runtime.translations import Problem

HELLO = [Said("user", "hello")]
GRANITE = f"/{weights.DEFAULT}/resolve/main/{weights.DEFAULT_FILE}"


def test_a_running_ollama_pulls_the_default_with_progress(server, opened, statuses):
    facts = {"general.architecture": "granitehybrid", "granitehybrid.context_length": 1048576}
    server.pullable[ollama.DEFAULT] = {"capabilities": ["completion", "tools"], "model_info": facts}
    info = opened().info
    assert (info.name, info.backend, info.note) == (ollama.DEFAULT, "ollama", None)
    assert (info.supports_tools, info.context_tokens) == (True, 8192)
    assert [(s.done, s.total) for s in statuses if s.total] == [(0, 900), (900, 900), (1000, 1000)]


def test_without_the_default_the_smallest_local_chat_model_answers(server, opened):
    server.models = {
        "cloud": {
            "size": 0,
            "remote_host": "https://cloud.invalid",
            "capabilities": ["completion"],
        },
        "embedder": {"size": 1, "capabilities": ["embedding"]},
        "large": {"size": 9, "capabilities": ["completion"]},
        "small": {"size": 2, "capabilities": ["completion"]},
    }
    info = opened().info
    assert (info.name, info.supports_tools) == ("small", False)
    assert "could not pull" in info.note.render("en")
    assert "cloud" not in available_models(Settings())


def test_with_nothing_in_ollama_the_embedded_backend_answers(server, opened, hybrid_file):
    server.models = {}
    server.files[GRANITE] = hybrid_file.read_bytes()
    info = opened().info
    assert (info.name, info.backend) == (weights.DEFAULT, "embedded")
    assert "llama.cpp" in info.note.render("en")


def test_a_cloud_model_that_the_user_names_is_flagged(server, opened):
    server.models["cloud"] = {"remote_host": "https://cloud.invalid:443"}
    info = opened(model="cloud").info
    assert info.remote and not info.supports_prefill
    assert "cloud.invalid" in info.note.render("zh")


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


def test_only_a_thinking_model_is_told_not_to_think(server, opened):
    server.models["thinker"] = {"capabilities": ["completion", "thinking"]}
    server.will("a", "b")
    for name in ("tiny", "thinker"):
        opened(model=name).complete(Prompt(HELLO), Cancel())
    assert [body.get("think") for body in server.asked] == [None, False]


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


def smollm_files():
    """A one-layer model in the stand-in's format."""
    config = {"model_type": "llama", "rms_norm_eps": 1e-5, "rope_theta": 1e4, "vocab_size": 256}
    config |= dict.fromkeys(["hidden_size", "intermediate_size", "max_position_embeddings"], 32)
    config |= dict.fromkeys(["num_hidden_layers", "num_attention_heads", "num_key_value_heads"], 1)
    tokenizer = {
        "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
        "added_tokens": [],
        "model": {"vocab": {t: i for i, t in enumerate(byte_tokens())}, "merges": [["a", "b"]]},
    }
    chat = {"bos_token": "!", "eos_token": "!", "chat_template": "{{ messages }}"}
    rows = np.repeat(np.arange(32, dtype="<f4"), 32).tobytes()
    entry = {"dtype": "F32", "shape": [32, 32], "data_offsets": [0, len(rows)]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode()
    texts = [json.dumps(part).encode() for part in (config, tokenizer, chat)]
    return zip(
        weights.SOURCES, [*texts, len(header).to_bytes(8, "little") + header + rows], strict=True
    )


def test_the_stand_in_is_converted_once_and_gives_way_to_granite(server, tmp_path):
    import gguf

    server.files = {
        f"/{weights.STAND_IN}/resolve/main/{name}": data for name, data in smollm_files()
    }
    found = weights.find_weights("", tmp_path, print)
    assert found.name == weights.STAND_IN and "standing in" in found.note.render("en")
    (tensor,) = gguf.GGUFReader(found.path).tensors
    rows = gguf.dequantize(tensor.data, tensor.tensor_type)[:4, 0].round().tolist()
    assert (tensor.name, tensor.tensor_type.name) == ("blk.0.attn_q.weight", "Q8_0")
    assert rows == [0, 16, 1, 17]

    server.requests.clear()
    assert (weights.find_weights("", tmp_path, print).path, server.requests) == (found.path, [])

    server.files[GRANITE] = b"granite"
    weights.find_weights(weights.DEFAULT, tmp_path, print)
    assert weights.find_weights("", tmp_path, print).name == weights.DEFAULT
