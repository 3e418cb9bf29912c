"""Writes the default model as the Q8_0 file that llama.cpp reads. conda-forge's build ships no converter."""

import json
from pathlib import Path

import gguf
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from torch import Tensor

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def write_gguf(model: str, path: Path) -> None:
    """For a dense Granite 4 model."""
    folder = Path(snapshot_download(model))
    config = json.loads((folder / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "granite")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["shared_intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_attention_scale(config["attention_multiplier"])
    writer.add_embedding_scale(config["embedding_multiplier"])
    writer.add_residual_scale(config["residual_multiplier"])
    writer.add_logit_scale(config["logits_scaling"])
    _add_vocabulary(writer, folder)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    for name, weight in _llama_layout(load_file(folder / "model.safetensors"), heads).items():
        target, values = str(names.get_name(name, [".weight"])), weight.float().numpy()
        if values.ndim == 1:
            writer.add_tensor(target, values)
        else:
            writer.add_tensor(target, gguf.quantize(values, Q8_0), raw_dtype=Q8_0)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("dbrx")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in added else gguf.TokenType.NORMAL for token in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def _llama_layout(weights: dict[str, Tensor], heads: dict[str, int]) -> dict[str, Tensor]:
    """llama.cpp keeps a gate apart from its projection, and rotates neighbouring channels rather than halves."""
    laid_out = {}
    for name, weight in weights.items():
        if "input_linear" in name:
            for part, half in zip(("gate_proj", "up_proj"), weight.chunk(2), strict=True):
                laid_out[name.replace("shared_mlp.input_linear", f"mlp.{part}")] = half
        elif count := heads.get(name.split(".")[-2]):
            laid_out[name] = weight.unflatten(0, (count, 2, -1)).transpose(1, 2).reshape(weight.shape)
        else:
            laid_out[name.replace("shared_mlp.output_linear", "mlp.down_proj")] = weight
    return laid_out
