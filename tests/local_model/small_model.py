# /// script
# dependencies = ["gguf>=0.19,<1", "huggingface-hub>=2.8,<3", "numpy", "safetensors"]
# ///
"""Fetches SmolLM2-135M-Instruct (Apache 2.0, 271 MB) and writes it as a GGUF file for llama.cpp.

It runs in an environment of its own, so that the product's has no need of these libraries.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import snapshot_download

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
STORED, COMPACT = gguf.GGMLQuantizationType.BF16, gguf.GGMLQuantizationType.Q8_0


def describe_network(writer, config):
    for add, field in (
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
    ):
        add(config[field])


def describe_tokenizer(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = dict.fromkeys(sorted(tokens), gguf.TokenType.NORMAL)
    kinds |= {added["id"]: gguf.TokenType.CONTROL for added in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[number] for number in kinds])
    writer.add_token_types(list(kinds.values()))
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)


def paired_rows(count, head_size):
    """The checkpoint rotates row i of a head with row i + half, and llama.cpp with row i + 1."""
    half = head_size // 2
    return [
        head + pair + side
        for head in range(0, count, head_size)
        for pair in range(half)
        for side in (0, half)
    ]


def add_weights(writer, folder, config):
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for name, tensor in safetensors.deserialize((folder / "model.safetensors").read_bytes()):
        stored = np.frombuffer(tensor["data"], np.uint8)
        weights = gguf.dequantize(stored, STORED).reshape(tensor["shape"])
        own_name = names.get_name(name, try_suffixes=[".weight"])
        if own_name.endswith(("attn_q.weight", "attn_k.weight")):
            weights = weights[paired_rows(len(weights), head_size)]
        if weights.ndim == 1:
            writer.add_tensor(own_name, weights)
        else:
            writer.add_tensor(own_name, gguf.quantize(weights, COMPACT), raw_dtype=COMPACT)


def write_model(path):
    folder = Path(snapshot_download(NAME, allow_patterns=FILES))
    config = json.loads((folder / "config.json").read_bytes())
    unfinished = path.with_suffix(".part")
    path.parent.mkdir(parents=True, exist_ok=True)
    writer = gguf.GGUFWriter(unfinished, "llama")
    describe_network(writer, config)
    describe_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(path)


if __name__ == "__main__":
    write_model(Path(sys.argv[1]))
