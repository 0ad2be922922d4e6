"""Writes torch code as an int8 ONNX graph."""

import logging
import tempfile
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn


class _Traced(nn.Module):
    def __init__(self, owner: nn.Module, run: Callable[..., Mapping[str, Tensor]]) -> None:
        super().__init__()
        self.owner = owner
        self.run = run

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.run(*inputs).values())


def write_graph(
    path: Path,
    owner: nn.Module,
    run: Callable[..., Mapping[str, Tensor]],
    example: Mapping[str, Tensor],
    free_axes: Mapping[str, int] | None = None,
) -> None:
    """`run` takes the example's tensors in order, and uses only the weights of `owner`."""
    traced = _Traced(owner.cpu(), run).eval()
    logging.disable(logging.WARNING)  # the quantiser advises on steps that do not apply here
    try:
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(), torch.no_grad():
            warnings.simplefilter("ignore")
            full = Path(folder, "full.onnx")
            torch.onnx.export(
                traced,
                tuple(example.values()),
                full,
                input_names=list(example),
                output_names=list(run(*example.values())),
                dynamic_axes={name: [axis] for name, axis in (free_axes or {}).items()},
                opset_version=18,
                dynamo=False,
            )
            # Without the reduced range, sums overflow on processors that lack VNNI.
            quantize_dynamic(full, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(logging.NOTSET)
