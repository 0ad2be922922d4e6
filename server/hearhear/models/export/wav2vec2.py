"""The first layers of a base Wav2Vec2 as one graph, from samples to frames."""

from pathlib import Path
from typing import Any

import numpy as np

from hearhear.errors import UserError
from hearhear.models.export.checkpoint import Checkpoint
from hearhear.models.export.graph import Graph, Value


def export(folder: Path, name: str, revision: str | None, layers: int, half: bool) -> None:
    checkpoint = Checkpoint(name, revision, "wav2vec2")
    config = checkpoint.config
    if config["feat_extract_norm"] != "group" or config["do_stable_layer_norm"]:
        raise UserError(f"{name} is laid out as a large Wav2Vec2. Name a base-sized one.")
    if layers > config["num_hidden_layers"]:
        raise UserError(f"{name} has only {config['num_hidden_layers']} layers, not {layers}.")

    graph = Graph(checkpoint.weights("wav2vec2."), "fp16" if half else "int8 blocks")
    x = _extract(graph, config["conv_stride"])
    x = graph.norm(x, "feature_projection.layer_norm")
    x = graph.linear(x, "feature_projection.projection")
    x = graph.norm(graph.op("Add", x, _position(graph, x, config)), "encoder.layer_norm")
    for layer in range(layers):
        x = _transform(graph, x, f"encoder.layers.{layer}", config["num_attention_heads"])
    graph.output("frames", x)
    graph.save(folder / "encoder.onnx")


def _extract(graph: Graph, strides: list[int]) -> Value:
    name = "feature_extractor.conv_layers"
    samples = graph.op("Unsqueeze", graph.input("samples", np.float32, 1), [1])
    x = graph.gelu(_convolve_and_normalise(graph, samples, f"{name}.0", strides[0]))
    for layer, stride in enumerate(strides[1:], start=1):
        x = graph.gelu(graph.convolve(x, f"{name}.{layer}.conv", stride))
    return x


def _convolve_and_normalise(graph: Graph, samples: Value, name: str, stride: int) -> Value:
    """Each channel's variance follows from that of the ten taps, so one product does both."""
    kernel = graph.weights[f"{name}.conv.weight"][:, 0].T
    gain, bias = (graph.weights[f"{name}.layer_norm.{part}"] for part in ("weight", "bias"))
    taps = graph.taps(samples, len(kernel), stride)
    taps = graph.op("Sub", taps, graph.op("ReduceMean", taps, [0]))
    pairs = graph.op("Mul", graph.op("Unsqueeze", taps, [1]), graph.op("Unsqueeze", taps, [2]))
    covariance = graph.op("ReduceMean", pairs, [0], keepdims=0)
    terms = graph.op("Mul", graph.op("MatMul", covariance, kernel), kernel)
    variance = graph.op("Add", graph.op("Relu", graph.op("ReduceSum", terms, [0])), 1e-5)
    scaled = graph.op("Div", kernel * gain, graph.op("Sqrt", variance))
    return graph.op("Gemm", taps, scaled, bias)


def _position(graph: Graph, x: Value, config: dict[str, Any]) -> Value:
    name = "encoder.pos_conv_embed.conv"
    # Weight normalisation is saved under either pair of names; both sort as length, direction.
    length, direction = (
        weight
        for key, weight in sorted(graph.weights.items())
        if key.startswith(name) and "weight" in key
    )
    kernel = length * direction / np.linalg.norm(direction, axis=(0, 1), keepdims=True)
    width = kernel.shape[2]
    x = graph.op(
        "Conv",
        graph.op("Unsqueeze", graph.op("Transpose", x), [0]),
        kernel,
        graph.weights[f"{name}.bias"],
        group=config["num_conv_pos_embedding_groups"],
        pads=[width // 2, (width - 1) // 2],
    )
    return graph.gelu(graph.op("Transpose", graph.op("Squeeze", x, [0])))


def _transform(graph: Graph, x: Value, name: str, heads: int) -> Value:
    memory = graph.keys_and_values(x, f"{name}.attention", heads)
    x = graph.op("Add", x, graph.attend(x, f"{name}.attention", heads, memory))
    x = graph.norm(x, f"{name}.layer_norm")
    dense = f"{name}.feed_forward"
    widened = graph.feed_forward(x, f"{dense}.intermediate_dense", f"{dense}.output_dense")
    return graph.norm(graph.op("Add", x, widened), f"{name}.final_layer_norm")
