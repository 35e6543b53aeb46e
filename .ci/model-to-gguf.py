"""Downloads a SmolLM2 model and writes it as GGUF: model-to-gguf.py REPO OUT.

conda-forge's llama.cpp comes without its converter, which would also need PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

repo, out = sys.argv[1:]


def fetch(name):
    return Path(hf_hub_download(repo, name)).read_bytes()


config, tokenizer, chat = (json.loads(fetch(f"{name}.json")) for name in ("config", "tokenizer", "tokenizer_config"))
heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]

writer = gguf.GGUFWriter(out, "llama")
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(chat["chat_template"])

weights = fetch("model.safetensors")
start = 8 + int.from_bytes(weights[:8], "little")
header = json.loads(weights[8:start])
header.pop("__metadata__", None)
names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
for name, tensor in header.items():
    if tensor["dtype"] != "BF16":
        sys.exit(f"{name} is {tensor['dtype']}, and only BF16 can be read.")
    first, last = tensor["data_offsets"]
    # A bfloat16 is the upper half of a float32.
    halves = np.frombuffer(weights, "<u2", (last - first) // 2, start + first)
    values = (halves.astype(np.uint32) << 16).view(np.float32).reshape(tensor["shape"])
    # llama.cpp rotates neighbouring rows of a head, where the original pairs its two halves.
    rotated = {"q_proj": heads, "k_proj": kv_heads}.get(name.split(".")[-2])
    if rotated:
        values = values.reshape(rotated, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
    target = names.get_name(name, try_suffixes=(".weight",))
    if values.ndim == 1:
        writer.add_tensor(target, values)
    else:
        writer.add_tensor(target, gguf.quantize(values, gguf.GGMLQuantizationType.Q8_0), raw_dtype=gguf.GGMLQuantizationType.Q8_0)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
