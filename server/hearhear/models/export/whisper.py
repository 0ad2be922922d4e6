"""Whisper as two graphs: an encoder for any length of audio, and one step of the decoder."""

import json
import shutil
from itertools import product
from pathlib import Path

import numpy as np

from hearhear.models.export.checkpoint import Checkpoint
from hearhear.models.export.graph import Graph, Precision, Value
from hearhear.signals import Vectors

_SHORTLIST = 16


def export(folder: Path, name: str, revision: str | None, half: bool) -> None:
    checkpoint = Checkpoint(name, revision, "whisper")
    weights, config = checkpoint.weights("model."), checkpoint.config
    heads, layers = config["decoder_attention_heads"], config["decoder_layers"]
    has_generation = (checkpoint.folder / "generation_config.json").is_file()
    generation = checkpoint.json("generation_config.json") if has_generation else {}
    settings = config | {key: value for key, value in generation.items() if value is not None}
    # If a checkpoint names no alignment heads, those of the later layers are used.
    later = product(range(layers // 2, layers), range(heads))
    listed = [(at, head) for at, head in settings.get("alignment_heads") or () if at < layers]

    precision: Precision = "fp16" if half else "int8 blocks"
    graph = Graph(weights, precision)
    encoded = _encode(graph, config["encoder_attention_heads"], config["encoder_layers"])
    for layer in range(layers):
        memory = graph.keys_and_values(encoded, f"decoder.layers.{layer}.encoder_attn", heads)
        for part, value in zip("kv", memory, strict=True):
            graph.output(f"audio_{part}{layer}", value)
    graph.save(folder / "encoder.onnx")

    graph = Graph(weights, precision)
    _decode(graph, heads, layers, listed or list(later))
    graph.save(folder / "decoder.onnx")

    shutil.copyfile(checkpoint.file("tokenizer.json"), folder / "tokenizer.json")
    (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")


def _encode(graph: Graph, heads: int, layers: int) -> Value:
    """Encode the chosen `rows` of the spectrogram as if they stood at `positions`."""
    x = graph.input("spectrogram", np.float32, 2)
    rows = graph.input("rows", np.int64, 1)
    positions = graph.input("positions", np.int64, 1)
    bias = graph.input("audio_bias", np.float32, 2)
    for name, stride in ("encoder.conv1", 1), ("encoder.conv2", 2):
        x = graph.gelu(graph.convolve(graph.op("Pad", x, [1, 0, 1, 0]), name, stride))
    if graph.precision == "int8 blocks":
        graph.precision = "int8 rows"  # the layers from here on are the slowest, and tolerate it
    places = graph.op("Gather", graph.weights["encoder.embed_positions.weight"], positions)
    x = graph.op("Add", graph.op("Gather", x, rows), places)
    for layer in range(layers):
        name = f"encoder.layers.{layer}"
        normed = graph.norm(x, f"{name}.self_attn_layer_norm")
        memory = graph.keys_and_values(normed, f"{name}.self_attn", heads)
        x = graph.op("Add", x, graph.attend(normed, f"{name}.self_attn", heads, memory, bias))
        x = _feed_forward(graph, x, name)
    return graph.norm(x, "encoder.layer_norm")


def _decode(graph: Graph, heads: int, layers: int, aligned: list[tuple[int, int]]) -> None:
    """Give the logits that follow the `wanted` new `tokens`, and the text's keys and values.

    The `aligned` heads, each by its layer and number, give where in the audio it was listening.
    """
    tokens = graph.input("tokens", np.int64, 1)
    positions = graph.input("positions", np.int64, 1)
    text_bias = graph.input("text_bias", np.float32, 2)
    audio_bias = graph.input("audio_bias", np.float32, 2)
    table = graph.weights["decoder.embed_tokens.weight"]
    embeddings = graph.op("Identity", table.astype(np.float16))
    words = graph.op("Cast", graph.op("Gather", embeddings, tokens), to=1)
    places = graph.op("Gather", graph.weights["decoder.embed_positions.weight"], positions)
    x = graph.op("Add", words, places)
    alignments = []
    for layer in range(layers):
        name = f"decoder.layers.{layer}"
        normed = graph.norm(x, f"{name}.self_attn_layer_norm")
        fresh = graph.keys_and_values(normed, f"{name}.self_attn", heads)
        text = []
        for part, value in zip("kv", fresh, strict=True):
            past = graph.input(f"text_{part}{layer}", np.float32, 3)
            text.append(graph.op("Concat", past, value, axis=1))
            graph.output(f"next_text_{part}{layer}", text[-1])
        x = graph.op("Add", x, graph.attend(normed, f"{name}.self_attn", heads, text, text_bias))
        normed = graph.norm(x, f"{name}.encoder_attn_layer_norm")
        keys, values = (graph.input(f"audio_{part}{layer}", np.float32, 3) for part in "kv")
        attention = graph.attention(normed, f"{name}.encoder_attn", heads, keys, audio_bias)
        if chosen := [head for at, head in aligned if at == layer]:
            alignments.append(graph.op("Gather", attention, chosen))
        heard = graph.mix(attention, values, f"{name}.encoder_attn")
        x = _feed_forward(graph, graph.op("Add", x, heard), name)
    wanted = graph.input("wanted", np.int64, 1)
    alignment = graph.op("ReduceMean", graph.op("Concat", *alignments, axis=0), [0], keepdims=0)
    graph.output("alignment", graph.op("Gather", alignment, wanted))
    x = graph.norm(graph.op("Gather", x, wanted), "decoder.layer_norm")
    is_half = graph.precision == "fp16"
    logits = graph.project(x, table) if is_half else _shortlisted(graph, x, table, embeddings)
    graph.output("logits", logits)


def _shortlisted(graph: Graph, x: Value, table: Vectors, embeddings: Value) -> Value:
    """Every logit roughly, and the likeliest exactly. The table is half of a step's weights."""
    mean = table.mean(axis=0, keepdims=True)
    rough = graph.in_blocks(x, table - mean, bits=4)
    rough = graph.op("Add", rough, graph.op("MatMul", x, mean.T))
    likeliest = graph.top(rough, _SHORTLIST)
    rows = graph.op("Cast", graph.op("Gather", embeddings, likeliest), to=1)
    exact = graph.op("Squeeze", graph.op("MatMul", rows, graph.op("Unsqueeze", x, [2])), [2])
    return graph.op("ScatterElements", rough, likeliest, exact, axis=1)


def _feed_forward(graph: Graph, x: Value, name: str) -> Value:
    normed = graph.norm(x, f"{name}.final_layer_norm")
    return graph.op("Add", x, graph.feed_forward(normed, f"{name}.fc1", f"{name}.fc2"))
