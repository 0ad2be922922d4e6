"""Chooses between the CPU and a GPU."""

import io
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from typing import Literal

import onnxruntime
from onnxruntime.datasets import get_example

from hearhear.errors import UserError

DeviceName = Literal["cpu", "cuda"]
DeviceChoice = Literal["auto", "cpu", "cuda"]

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}

_FATAL, _WARNING = 4, 2


@dataclass(frozen=True, slots=True)
class Device:
    name: DeviceName
    reason: str

    def __str__(self) -> str:
        return f"The models run on the {'GPU' if self.name == 'cuda' else 'CPU'}: {self.reason}."


def choose_device(choice: DeviceChoice) -> Device:
    if choice == "cpu":
        return Device("cpu", "it was asked for")
    obstacle = _obstacle_to_cuda()
    if obstacle is None:
        return Device("cuda", "CUDA works here")
    if choice == "cuda":
        raise UserError(f"--device cuda cannot be used: {obstacle}. Or give --device cpu.")
    return Device("cpu", obstacle)


@cache
def _obstacle_to_cuda() -> str | None:
    """ONNX Runtime lists CUDA even where there is none, so a tiny graph is loaded to find out."""
    if PROVIDERS["cuda"] not in onnxruntime.get_available_providers():
        return "this build of ONNX Runtime has no CUDA"
    onnxruntime.set_default_logger_severity(_FATAL)
    with redirect_stdout(io.StringIO()) as complaints:
        onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(
            get_example("sigmoid.onnx"), providers=[PROVIDERS["cuda"]]
        )
    onnxruntime.set_default_logger_severity(_WARNING)
    if PROVIDERS["cuda"] in session.get_providers():
        return None
    if "Failed to load" in complaints.getvalue():
        return "the CUDA libraries are missing (the `gpu` extra has them)"
    return "CUDA finds no NVIDIA GPU with a recent driver"
