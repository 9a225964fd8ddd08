"""Turn SmolLM-shaped safetensors into a Q8_0 GGUF file. It is run as a script:

    convert.py CONFIG TOKENIZER TOKENIZER_CONFIG [SAFETENSORS OUTPUT]

It exits with 3 for any other kind of model. Without the last two it checks only that.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def is_supported(config: dict[str, Any], tokenizer: dict[str, Any]) -> bool:
    steps = (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])
    return (
        config.get("model_type") == "llama"
        and not config.get("rope_scaling")
        and [step["type"] for step in steps] == ["Digits", "ByteLevel"]
    )


def write_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def write_vocabulary(
    writer: gguf.GGUFWriter, tokenizer: dict[str, Any], chat: dict[str, Any]
) -> None:
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | special
    tokens = sorted(ids, key=ids.get)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(ids[chat["bos_token"]])
    writer.add_eos_token_id(ids[chat["eos_token"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])


def read_tensors(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """NumPy has no bfloat16, so the safetensors library cannot give these as arrays."""
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        header.pop("__metadata__", None)
        origin = file.tell()
        for name, entry in header.items():
            start, end = entry["data_offsets"]
            file.seek(origin + start)
            kind = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}[entry["dtype"]]
            values = np.frombuffer(file.read(end - start), kind).reshape(entry["shape"])
            if entry["dtype"] == "BF16":
                values = (values.astype(np.uint32) << 16).view(np.float32)
            yield name, values.astype(np.float32, copy=False)


def write_tensors(writer: gguf.GGUFWriter, config: dict[str, Any], path: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for source, values in read_tensors(path):
        name = names.get_name(source, try_suffixes=(".weight", ".bias"))
        if name is None:
            raise ValueError(f"unknown tensor {source}")
        if count := heads.get(source.split(".")[-2]):
            # llama.cpp rotates neighbouring rows; the source keeps a head's two halves apart.
            halves = values.reshape(count, 2, -1, *values.shape[1:])
            values = halves.swapaxes(1, 2).reshape(values.shape)
        if values.ndim == 1:
            writer.add_tensor(name, values)
        else:
            writer.add_tensor(name, gguf.quantize(values, Q8_0), raw_dtype=Q8_0)


def main(paths: list[Path]) -> None:
    config, tokenizer, chat = (json.loads(path.read_bytes()) for path in paths[:3])
    if not (is_supported(config, tokenizer) and "chat_template" in chat):
        sys.exit(3)
    if not paths[3:]:
        return
    source, output = paths[3:]
    partial = output.with_suffix(".part")
    writer = gguf.GGUFWriter(partial, "llama")
    write_shape(writer, config)
    write_vocabulary(writer, tokenizer, chat)
    write_tensors(writer, config, source)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
