"""Writing ONNX graphs by hand, with the fused and quantised operators of ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from quoth.types.arrays import Floats

Value = str
"""The name of a tensor in a graph. The empty name leaves out an optional input."""
Operand = Value | NDArray[Any]

MICROSOFT = "com.microsoft"
OPSET = 20
IR_VERSION = 9
WEIGHT_LEVELS = 63
"""Seven bits: with eight, AVX2 saturates as it adds pairs of products in 16 bits."""


def quantise(weight: Floats) -> tuple[NDArray[np.int8], Floats]:
    """A layer's `[out, in]` weights as `[in, out]` integers, and a scale for each output channel."""
    scale = np.maximum(np.abs(weight).max(axis=1), 1e-12) / WEIGHT_LEVELS
    return np.rint(weight / scale[:, None]).astype(np.int8).T, scale.astype(np.float32)


def scalar(value: float) -> Floats:
    """A constant operand."""
    return np.array(value, np.float32)


class Graph:
    """An ONNX graph under construction. Operands are earlier values, or arrays that become constants."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []

    def input(self, name: str, shape: Sequence[int | str], dtype: DTypeLike = np.float32) -> Value:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: Value) -> None:
        self._nodes.append(helper.make_node("Identity", [value], [name]))
        self._outputs.append(helper.make_empty_tensor_value_info(name))

    def constant(self, array: NDArray[Any]) -> Value:
        name = f"c{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def ops(
        self, count: int, kind: str, *operands: Operand, domain: str = "", **attributes: Any
    ) -> list[Value]:
        """Add a node with `count` outputs."""
        inputs = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        outputs = [f"n{len(self._nodes)}_{index}" for index in range(count)]
        self._nodes.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def op(self, kind: str, *operands: Operand, domain: str = "", **attributes: Any) -> Value:
        return self.ops(1, kind, *operands, domain=domain, **attributes)[0]

    def linear(
        self, x: Value, weight: Floats, bias: Floats | None = None, *, quantised: bool = True
    ) -> Value:
        """`x @ weight.T + bias`. Quantised, it takes one scale for the whole of `x`."""
        if quantised:
            optional: list[Operand] = ["", bias] if bias is not None and bias.any() else []
            return self.op("DynamicQuantizeMatMul", x, *quantise(weight), *optional, domain=MICROSOFT)
        product = self.op("MatMul", x, weight.T)
        return product if bias is None else self.op("Add", product, bias)

    def to_bytes(self) -> bytes:
        graph = helper.make_graph(self._nodes, "quoth", self._inputs, self._outputs, self._constants)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        return bytes(model.SerializeToString())

    def save(self, path: Path) -> None:
        path.write_bytes(self.to_bytes())
