"""The layers that Whisper and Wav2Vec2 are both made of, written into an ONNX graph."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import helper, numpy_helper

Weights = Mapping[str, NDArray[Any]]
Value = str
Precision = Literal["fp16", "int8 blocks", "int8 rows"]
"""In int8 each row has a scale of its own, so that it does not depend on the rows beside it.

A scale for each block of a row also tolerates outliers, but takes twice the time on many rows.
"""

_CONTRIB = "com.microsoft"
_BLOCK = 128
_INT8_ACTIVATIONS = 4
_MIDDLE = np.uint8(128)
_TO_THE_END = np.iinfo(np.int64).max


class Graph:
    """Values are unbatched: rows of time by columns of features."""

    def __init__(self, weights: Weights, precision: Precision) -> None:
        self.weights = weights
        self.precision = precision
        self._quantised: dict[Value, tuple[Value, Value]] = {}
        self._graph = onnx.GraphProto(name="graph")
        self._names = (f"v{number}" for number in count())

    def input(self, name: str, dtype: type[np.generic], rank: int) -> Value:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, [None] * rank))
        return name

    def output(self, name: str, value: Value) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def save(self, path: Path) -> None:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        onnx.save(helper.make_model(self._graph, opset_imports=opsets, ir_version=9), path)

    def op(self, kind: str, *inputs: Value | ArrayLike, **attributes: Any) -> Value:
        """Add a node. Inputs that are not values become constants."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = next(self._names)
        self._graph.node.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def top(self, x: Value, count: int) -> Value:
        """The columns of each row's largest values."""
        values, columns = next(self._names), next(self._names)
        inputs = [x, self._constant([count])]
        self._graph.node.append(helper.make_node("TopK", inputs, [values, columns], sorted=0))
        return columns

    def _constant(self, value: ArrayLike) -> Value:
        array = np.asarray(value)
        if array.dtype == np.float64:
            array = array.astype(np.float32)
        elif isinstance(value, list):
            array = array.astype(np.int64)  # NumPy's own choice is int32 on Windows
        name = next(self._names)
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def project(self, x: Value, weight: NDArray[Any], bias: NDArray[Any] | None = None) -> Value:
        """x times weight transposed. All else is in fp32."""
        multiply = {
            "fp16": self._in_fp16,
            "int8 blocks": self.in_blocks,
            "int8 rows": self._in_int8_rows,
        }[self.precision]
        product = multiply(x, weight)
        return product if bias is None else self.op("Add", product, bias)

    def _in_fp16(self, x: Value, weight: NDArray[Any]) -> Value:
        x = self.op("Cast", x, to=onnx.TensorProto.FLOAT16)
        product = self.op("MatMul", x, weight.T.astype(np.float16))
        return self.op("Cast", product, to=onnx.TensorProto.FLOAT)

    def in_blocks(self, x: Value, weight: NDArray[Any], bits: Literal[4, 8] = 8) -> Value:
        columns, depth = weight.shape
        blocks = np.pad(weight, [(0, 0), (0, -depth % _BLOCK)]).reshape(columns, -1, _BLOCK)
        middle = 2 ** (bits - 1)
        scales = np.maximum(np.abs(blocks).max(axis=2), 1e-12) / (middle - 1)
        levels = (np.round(blocks / scales[..., None]) + middle).astype(np.uint8)
        if bits == 4:
            levels = levels[..., ::2] | levels[..., 1::2] << 4
        return self.op(
            "MatMulNBits", x, levels, scales, domain=_CONTRIB,
            K=depth, N=columns, bits=bits, block_size=_BLOCK, accuracy_level=_INT8_ACTIVATIONS,
        )  # fmt: skip

    def _in_int8_rows(self, x: Value, weight: NDArray[Any]) -> Value:
        if x not in self._quantised:
            lows = self.op("Neg", self.op("ReduceMin", x, [1]))
            peaks = self.op("Max", self.op("ReduceMax", x, [1]), lows)
            row_scales = self.op("Max", self.op("Mul", peaks, 1 / 127), 1e-12)
            flat = self.op("Squeeze", row_scales, [1])
            middles = self.op("Expand", _MIDDLE, self.op("Shape", flat))
            levels = self.op("QuantizeLinear", x, flat, middles, axis=0)
            self._quantised[x] = levels, row_scales
        levels, row_scales = self._quantised[x]
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / 127
        product = self.op(
            "MatMulIntegerToFloat", levels, np.round(weight.T / scales).astype(np.int8),
            1.0, scales, _MIDDLE, np.int8(0), domain=_CONTRIB,
        )  # fmt: skip
        return self.op("Mul", product, row_scales)

    def linear(self, x: Value, name: str) -> Value:
        return self.project(x, self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias"))

    def convolve(self, x: Value, name: str, stride: int) -> Value:
        """An unpadded convolution over time, as a product, which int8 kernels run far faster."""
        kernel = self.weights[f"{name}.weight"]
        flat = kernel.transpose(0, 2, 1).reshape(len(kernel), -1)
        taps = self.taps(x, kernel.shape[2], stride)
        return self.project(taps, flat, self.weights.get(f"{name}.bias"))

    def taps(self, x: Value, width: int, stride: int) -> Value:
        """The rows that a convolution sees at each step, side by side."""
        taps = [
            self.op("Slice", x, [tap], [tap + 1 - width or _TO_THE_END], [0], [stride])
            for tap in range(width)
        ]
        return self.op("Concat", *taps, axis=1)

    def norm(self, x: Value, name: str) -> Value:
        gain, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.op("LayerNormalization", x, gain, bias, epsilon=1e-5)

    def gelu(self, x: Value) -> Value:
        return self.op("Gelu", x, domain=_CONTRIB)

    def feed_forward(self, x: Value, widen: str, narrow: str) -> Value:
        return self.linear(self.gelu(self.linear(x, widen)), narrow)

    def keys_and_values(self, x: Value, name: str, heads: int) -> Sequence[Value]:
        """Each is laid out by head, time and feature."""
        return [self._by_head(self.linear(x, f"{name}.{part}_proj"), heads) for part in "kv"]

    def attend(
        self, x: Value, name: str, heads: int, memory: Sequence[Value], bias: Value | None = None
    ) -> Value:
        keys, values = memory
        return self.mix(self.attention(x, name, heads, keys, bias), values, name)

    def attention(self, x: Value, name: str, heads: int, keys: Value, bias: Value | None) -> Value:
        queries = self._by_head(self.linear(x, f"{name}.q_proj"), heads)
        scale = (len(self.weights[f"{name}.q_proj.weight"]) / heads) ** -0.5
        scores = self.op("FusedMatMul", queries, keys, domain=_CONTRIB, transB=1, alpha=scale)
        if bias is not None:
            scores = self.op("Add", scores, bias)
        return self.op("Softmax", scores)

    def mix(self, attention: Value, values: Value, name: str) -> Value:
        mixed = self.op("MatMul", attention, values)
        by_time = self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [0, -1])
        return self.linear(by_time, f"{name}.out_proj")

    def _by_head(self, x: Value, heads: int) -> Value:
        return self.op("Transpose", self.op("Reshape", x, [0, heads, -1]), perm=[1, 0, 2])
