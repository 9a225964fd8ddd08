"""A tiny model with Granite's architecture, control tokens and turn format, and random weights.

Its vocabulary is single bytes, so a text costs one token a byte and a control token costs one.
"""

import gguf
import numpy as np

WIDTH, INNER, STATE, HEADS, KERNEL = 64, 128, 16, 4, 4
CONTROL = ["<|end_of_text|>", "<|start_of_role|>", "<|end_of_role|>"]
TAGS = ["<tool_call>", "</tool_call>"]
JINJA = """\
{%- if tools %}<|start_of_role|>system<|end_of_role|>Tools:
{%- for tool in tools %}{{ tool | tojson }}{% endfor %}<|end_of_text|>{{ '\\n' }}{% endif %}
{%- for message in messages %}<|start_of_role|>{{ message.role }}<|end_of_role|>
{{- message.content }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|end_of_text|>{{ '\\n' }}{% endfor %}
{%- if add_generation_prompt %}<|start_of_role|>assistant<|end_of_role|>{% endif %}"""


def byte_tokens():
    """Byte-level BPE spells the bytes that do not print with the letters from U+0100 on."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    return [*map(chr, printable), *map(chr, range(256, 512 - len(printable)))]


def write_hybrid(path):
    plain = [*byte_tokens(), "ĀĀ"]
    tokens = plain + CONTROL + TAGS
    writer = gguf.GGUFWriter(path, "granitehybrid")
    writer.add_file_type(gguf.LlamaFileType.ALL_F32)
    writer.add_block_count(2)
    writer.add_context_length(1_048_576)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(WIDTH)
    writer.add_head_count(1)
    writer.add_head_count_kv([0, 1])  # a Mamba layer, then an attention layer
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_rope_scaling_finetuned(False)
    writer.add_ssm_conv_kernel(KERNEL)
    writer.add_ssm_inner_size(INNER)
    writer.add_ssm_state_size(STATE)
    writer.add_ssm_time_step_rank(HEADS)
    writer.add_ssm_group_count(1)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(tokens)
    kinds = gguf.TokenType
    writer.add_token_types(
        [kinds.NORMAL] * len(plain) + [kinds.CONTROL] * 3 + [kinds.USER_DEFINED] * 2
    )
    writer.add_token_merges(["Ā Ā"])
    writer.add_bos_token_id(len(plain))
    writer.add_eos_token_id(len(plain))
    writer.add_add_bos_token(False)
    writer.add_chat_template(JINJA)
    for name, values in tensors(len(tokens)).items():
        writer.add_tensor(name, values.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def tensors(vocabulary):
    convolved = INNER + 2 * STATE
    shapes = {
        "token_embd.weight": (vocabulary, WIDTH),
        "output.weight": (vocabulary, WIDTH),
        "blk.0.ssm_in.weight": (INNER + convolved + HEADS, WIDTH),
        "blk.0.ssm_conv1d.weight": (convolved, KERNEL),
        "blk.0.ssm_conv1d.bias": (convolved,),
        "blk.0.ssm_dt.bias": (HEADS,),
        "blk.0.ssm_d": (HEADS, 1),
        "blk.0.ssm_norm.weight": (1, INNER),
        "blk.0.ssm_out.weight": (WIDTH, INNER),
    }
    shapes |= {f"blk.1.attn_{part}.weight": (WIDTH, WIDTH) for part in ("q", "k", "v", "output")}
    norms = ["output_norm.weight"]
    for layer in ("blk.0", "blk.1"):
        shapes |= {f"{layer}.ffn_{part}.weight": (WIDTH, WIDTH) for part in ("gate", "up", "down")}
        norms += [f"{layer}.attn_norm.weight", f"{layer}.ffn_norm.weight"]
    random = np.random.default_rng(0)
    values = {name: random.normal(0, 0.3, shape) for name, shape in shapes.items()}
    # It writes only printable ASCII, and never ends by itself.
    values["output.weight"][94:] = 0
    return values | dict.fromkeys(norms, np.ones(WIDTH)) | {"blk.0.ssm_a": -np.ones((HEADS, 1))}
