"""Builds an ONNX graph from PyTorch layers, in float or as int8 in QuantizeLinear form."""

from typing import Any

import numpy as np
import onnx
import torch
from nets import Block
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

# AVX2 adds pairs of byte products in 16 bits: 2 * 255 * 63 is the most that fits.
WEIGHT_LIMIT = 63


class Graph:
    def __init__(self, int8: bool) -> None:
        self.int8 = int8
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any, dtype: type = np.float32) -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else value
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(array).astype(dtype), name))
        return name

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        name = f"{op.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [name], name, **attributes))
        return name

    def reshape(self, x: str, *shape: int) -> str:
        return self.node("Reshape", x, self.constant(shape, np.int64))

    def quantize(self, x: str, limit: float, signed: bool = False) -> str:
        if not self.int8:
            return x
        scale = self.constant(limit / (127 if signed else 255))
        zero = self.constant(128 if signed else 0, np.uint8)
        quantized = self.node("QuantizeLinear", x, scale, zero)
        return self.node("DequantizeLinear", quantized, scale, zero)

    def weight(self, value: Tensor, axis: int = 0) -> str:
        """Each output channel, along `axis`, takes the scale that leaves the least error."""
        if not self.int8:
            return self.constant(value)
        moved = value.detach().movedim(axis, 0)
        rows = moved.flatten(1)
        peaks = rows.abs().amax(1, keepdim=True).clamp(min=1e-8)
        scales = torch.linspace(0.75, 1, 11).view(-1, 1, 1) * peaks / WEIGHT_LIMIT
        levels = (rows / scales).round().clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
        best = (levels * scales - rows).square().sum(2).argmin(0), torch.arange(len(rows))
        return self.node(
            "DequantizeLinear",
            self.constant(levels[best].reshape(moved.shape).movedim(0, axis), np.int8),
            self.constant(scales[best].flatten()),
            self.constant(np.zeros(len(rows)), np.int8),
            axis=axis,
        )

    def conv(self, x: str, conv: nn.Conv2d, weight: Tensor, bias: Tensor | None) -> str:
        shape = {"kernel_shape": conv.kernel_size, "strides": conv.stride, "pads": conv.padding * 2}
        return self.node("Conv", x, self.weight(weight), self.constant(bias), **shape)

    def block(self, x: str, block: Block) -> str:
        norm = block.norm
        assert norm.running_mean is not None and norm.running_var is not None
        gain = norm.weight / (norm.running_var + norm.eps).sqrt()
        weight = block.conv.weight * gain.view(-1, 1, 1, 1)
        y = self.conv(x, block.conv, weight, norm.bias - norm.running_mean * gain)
        if block.residual:
            y = self.node("Add", y, x)
        return self.quantize(self.node("Relu", y), float(block.tap.limit))

    def gru(self, x: str, gru: nn.GRU) -> str:
        """[T, N, inputs] to [T, N, 2 * hidden]."""

        def gates(name: str) -> Tensor:
            """Both directions, from PyTorch's r, z, n to ONNX's z, r, h."""
            parts = [getattr(gru, f"{name}_l0{side}").chunk(3) for side in ("", "_reverse")]
            return torch.stack([torch.cat([z, r, n]) for r, z, n in parts])

        def matrix(value: Tensor) -> str:
            if not self.int8:
                return self.constant(value)
            return self.reshape(self.weight(value.flatten(0, 1)), *value.shape)

        y = self.node(
            "GRU",
            x,
            matrix(gates("weight_ih")),
            matrix(gates("weight_hh")),
            self.constant(torch.cat([gates("bias_ih"), gates("bias_hh")], 1)),
            direction="bidirectional",
            hidden_size=gru.hidden_size,
            linear_before_reset=1,
        )
        return self.reshape(self.node("Transpose", y, perm=[0, 2, 1, 3]), 0, 0, -1)

    def linear(self, x: str, layer: nn.Linear) -> str:
        product = self.node("MatMul", x, self.weight(layer.weight.T, axis=1))
        return self.node("Add", product, self.constant(layer.bias))

    def model(self, image: list[int | str], output: list[int | str]) -> onnx.ModelProto:
        """The graph from "image" to its last node, with these shapes."""
        self.nodes[-1].output[0] = "output"
        graph = helper.make_graph(
            self.nodes,
            "ocr",
            [helper.make_tensor_value_info("image", TensorProto.FLOAT, image)],
            [helper.make_tensor_value_info("output", TensorProto.FLOAT, output)],
            self.constants,
        )
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
