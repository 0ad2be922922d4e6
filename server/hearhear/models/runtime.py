"""How every ONNX graph is opened."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidProtobuf

from hearhear.errors import UserError
from hearhear.models.device import PROVIDERS, DeviceName

_VNNI = "AVX512_CLX"  # NumPy's name for the set of instructions that has it


def open_session(
    path: Path, device: DeviceName = "cpu", *, tf32: bool = True
) -> onnxruntime.InferenceSession:
    """`tf32` lets a GPU round float32 products to ten bits."""
    options = onnxruntime.SessionOptions()
    # Separate utterances run side by side, which wastes less than splitting one over threads,
    # and gives the same numbers on any count of cores.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    # No two inputs are the same length, so planned and pooled memory would only pile up.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False
    build: Any = np.show_config("dicts")  # type: ignore[call-arg, func-returns-value]
    # On x86 without VNNI, int8 products overflow unless this is set. It doubles their time.
    if _VNNI not in build["SIMD Extensions"].get("found", ()):
        options.add_session_config_entry("session.x64quantprecision", "1")
    # cuDNN would otherwise time all its convolutions again for each new length.
    cuda = {"cudnn_conv_algo_search": "HEURISTIC", "use_tf32": str(int(tf32))}
    settings = cuda if device == "cuda" else {}
    try:
        session = onnxruntime.InferenceSession(
            path, options, providers=[(PROVIDERS[device], settings)], enable_fallback=False
        )
    except InvalidProtobuf as error:
        raise UserError(f"{path} is damaged. Delete it, and it will be made again.") from error
    if PROVIDERS[device] not in session.get_providers():
        raise UserError(f"{path} does not load on {device}, for the reason above.")
    return session
