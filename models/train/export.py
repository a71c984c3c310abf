"""Writes trained weights as a model folder: ONNX graphs and their description."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import weights
from alphabet import REFERENCE_ALPHABET
from description import LANGUAGE, describe
from graph import Graph
from nets import CROP_LIMIT, DETECTOR_MAPS, NETS, Block, Detector, Recognizer, Reference
from torch import nn


def to_sequence(graph: Graph, x: str) -> str:
    x = graph.node("Squeeze", x, graph.constant([2], np.int64))
    return graph.node("Transpose", x, perm=[2, 0, 1])


def recognizer(graph: Graph, net: Any) -> onnx.ModelProto:
    x = graph.quantize("image", CROP_LIMIT, signed=True)
    for block in net.blocks:
        x = graph.block(x, block)
    x = to_sequence(graph, x)
    for gru, tap in zip(net.grus, net.taps, strict=True):
        x = graph.quantize(graph.node("Add", graph.gru(x, gru), x), float(tap.limit), signed=True)
    x = graph.linear(graph.node("Transpose", x, perm=[1, 0, 2]), net.head)
    graph.node("LogSoftmax", graph.reshape(x, 0, -1, net.classes), axis=2)
    return graph.model(["N", 1, 64, "W"], ["N", "frames", net.classes])


def reference(graph: Graph, net: Any) -> onnx.ModelProto:
    x = "image"
    for layer in net.blocks:
        if isinstance(layer, Block):
            x = graph.block(x, layer)
        else:
            x = graph.node("MaxPool", x, kernel_shape=layer.kernel_size, strides=layer.stride)
    x = graph.conv(x, net.last, net.last.weight, net.last.bias)
    x = to_sequence(graph, graph.node("AveragePool", x, kernel_shape=[4, 1], strides=[4, 1]))
    for gru in net.grus:
        x = graph.gru(x, gru)
    graph.node("LogSoftmax", graph.linear(x, net.head), axis=2)
    return graph.model(["N", 1, 64, "W"], ["frames", "N", net.head.out_features])


def detector(graph: Graph, net: Any) -> onnx.ModelProto:
    # Pixels arrive as (value - 128) / 64, so this scale gives the bytes back.
    x = graph.quantize("image", 127 / 64, signed=True)
    skips = []
    for level in net.down:
        for block in level:
            x = graph.block(x, block)
        skips.append(x)
    nearest = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    for block, tap, skip in zip(net.up, net.taps, skips[-2::-1], strict=True):
        x = graph.block(x, block)
        x = graph.node("Resize", x, "", graph.constant([1, 1, 2, 2]), mode="nearest", **nearest)
        x = graph.quantize(graph.node("Add", x, skip), float(tap.limit))
    x = graph.block(x, net.last)
    head = graph.constant(net.head.weight), graph.constant(net.head.bias)
    graph.node("ConvTranspose", x, *head, kernel_shape=[2, 2], strides=[2, 2])
    return graph.model(["N", 3, "H", "W"], ["N", DETECTOR_MAPS, "rows", "columns"])


def to_onnx(net: nn.Module, int8: bool) -> onnx.ModelProto:
    """The reference graph is always in float."""
    build = {Detector: detector, Recognizer: recognizer, Reference: reference}[type(net)]
    model = build(Graph(int8 and build is not reference), net)
    onnx.checker.check_model(model)
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the model folder to write")
    parser.add_argument("--weights", type=Path, default=weights.COMMITTED)
    parser.add_argument("--float", action="store_true", help="do not quantise")
    parser.add_argument("--reference", action="store_true", help="read with the reference graph")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    folders = {name: weights.find(name, args.weights) for name in NETS}
    reader = "reference" if args.reference else "recognizer"
    alphabet = REFERENCE_ALPHABET if args.reference else weights.alphabet_of(reader, args.weights)
    # These have not learnt what a run has, so its model does not take the committed ones.
    others = () if args.reference else ("careful", "latin", "swift")
    extras = [name for name in others if folders[name] == args.weights]
    for name in ["detector", reader, *extras]:
        classes = weights.FIXED_ALPHABETS.get(name, alphabet)
        net = weights.load(name, folders[name] or args.weights, classes)
        onnx.save(to_onnx(net, not args.float), args.out / f"{name}.onnx")
    description = describe(alphabet, extras)
    if name := description["recognizer"].get("language"):
        (args.out / name).write_bytes(LANGUAGE.read_bytes())
    text = json.dumps(description, ensure_ascii=False, indent=2)
    (args.out / "model.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
