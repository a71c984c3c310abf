"""The trainer's networks with random weights, and PP-OCR's with their own."""

import importlib.util
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper


def image(*shape):
    return np.random.default_rng(shape).uniform(-1.5, 1.5, shape).astype(np.float32)


def exported(name, int8):
    """Calibrated on noise, so that every layer uses its range instead of fading to zero."""
    import alphabet
    import export
    import nets
    import torch

    torch.manual_seed(0)
    torch.set_num_threads(1)
    net = nets.NETS[name](alphabet.ALPHABET)
    taps = [module for module in net.modules() if isinstance(module, nets.RangeObserver)]
    for module in net.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1
    for tap in taps:
        tap.samples = []
    with torch.no_grad():
        net(torch.from_numpy(image(*((2, 3, 96, 96) if name == "detector" else (2, 1, 64, 96)))))
        for tap in taps:
            tap.limit.fill_(tap.samples[0])
    return export.to_onnx(net.eval(), int8)


def with_exact_arithmetic(model):
    """Moves scales to powers of two and biases to a coarse grid. Float sums are then exact, so two
    engines round every activation alike, where otherwise one step's difference would spread."""
    constants = {tensor.name: tensor for tensor in model.graph.initializer}

    def change(name, function):
        array = function(numpy_helper.to_array(constants[name])).astype(np.float32)
        constants[name].CopyFrom(numpy_helper.from_array(np.asarray(array), name))

    for node in model.graph.node:
        if node.op_type == "DequantizeLinear":
            change(node.input[1], lambda scale: 2 ** np.log2(scale).round())
        elif node.op_type == "Conv":
            change(node.input[2], lambda bias: (bias * 64).round() / 64)
    return model


def also_giving(model, *operators):
    """Makes the results of these operators outputs too."""
    inner = [node.output[0] for node in model.graph.node if node.op_type in operators]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in inner)
    return model


def ppocr(part):
    """`part` is det, rec or cls."""
    package = Path(importlib.util.find_spec("rapidocr").origin).parent
    return onnx.load(next((package / "models").glob(f"*_{part}_*.onnx")))
