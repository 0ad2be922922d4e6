"""How every ONNX graph is opened."""

from pathlib import Path

import onnxruntime


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Separate utterances run side by side, which wastes less than splitting one over threads,
    # and gives the same numbers on any count of cores.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    # No two inputs are the same length, so planned and pooled memory would only pile up.
    options.enable_mem_pattern = False
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
