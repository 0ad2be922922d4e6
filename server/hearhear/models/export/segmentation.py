"""Fetches pyannote's segmentation model, which is published as ONNX already."""

import logging
from pathlib import Path

import onnx
from onnxruntime.quantization import quantize_dynamic

from hearhear.models.export.checkpoint import download

_GRAPH = "onnx/model.onnx"


def export(folder: Path, name: str, revision: str | None) -> None:
    """Its LSTMs are most of its work, and in int8 they change under one label in a thousand."""
    logging.disable(logging.WARNING)  # advice on preparing the graph, which it does not need
    quantize_dynamic(
        onnx.load(download(name, revision, _GRAPH) / _GRAPH),
        folder / "segmentation.onnx",
        op_types_to_quantize=["LSTM"],
        per_channel=True,
    )
