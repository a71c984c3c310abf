"""Refusals, and results for which ONNX Runtime is no oracle."""

import numpy as np
import pytest
from cases import Graph, write_case

IMAGE = np.ones((1, 2, 4, 4), np.float32)
GRU_INPUTS = [np.ones(shape, np.float32) for shape in ((2, 1, 1), (1, 3, 1), (1, 3, 1))]
SCALES = [IMAGE, None, np.float32([1, 1, 2, 2])]


def verdict(target, folder, graph, expected):
    case = write_case(folder / "case", graph.model(), graph.feed, expected=[expected])
    return target.failures([case]).get("case")


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "words"),
    [
        ("LSTM", GRU_INPUTS, {}, "operator LSTM is not supported"),
        ("Relu", [IMAGE], {"domain": "com.example"}, "operator com.example.Relu is not supported"),
        ("Relu", [IMAGE], {"slope": 1}, "Relu 'Relu0_0': attribute slope is not supported"),
        ("GRU", GRU_INPUTS, {"clip": 1.0}, "attribute clip is not supported"),
        ("GRU", GRU_INPUTS, {"activations": ["Relu", "Tanh"]}, "activations=Relu Tanh is not"),
        ("GRU", GRU_INPUTS, {"direction": "up"}, "direction=up is not supported"),
        ("GridSample", [IMAGE, IMAGE], {"mode": "area"}, "mode=area is not supported"),
        ("GridSample", [IMAGE, IMAGE], {"padding_mode": "wrap"}, "padding_mode=wrap is not"),
        ("Normalizer", [IMAGE], {"domain": "ai.onnx.ml", "norm": "L3"}, "norm=L3 is not"),
        ("Resize", SCALES, {"antialias": 1}, "antialias=1 is not supported"),
        ("Conv", [IMAGE, IMAGE], {"auto_pad": "SAME"}, "auto_pad=SAME is not supported"),
        ("Conv", [IMAGE, IMAGE], {"strides": [0, 1]}, "strides is out of range"),
        ("Conv", [IMAGE, IMAGE[:, :1]], {}, "the input has 2 channels and the weights take 1"),
    ],
)
def test_refusal_names_the_cause(best, tmp_path, op, inputs, attributes, words):
    graph = Graph()
    getattr(graph, op)(graph.input(inputs[0]), *inputs[1:], **attributes)
    assert words in verdict(best, tmp_path, graph, IMAGE)


@pytest.mark.parametrize(
    ("norm", "row", "expected"),
    [
        ({}, [-4, 2], [-1, 0.5]),
        ({"norm": "l1"}, [-3, 1], [-0.75, 0.25]),
        ({"norm": "L2"}, [-3, 4], [-0.6, 0.8]),
        ({"norm": "max"}, [0, 0], [0, 0]),
        ({"norm": "MAX"}, [1e-13, 0], [0.1, 0]),
        ({"norm": "L2"}, [1e-7, 0], [0.1, 0]),
    ],
)
def test_normalizer(best, tmp_path, norm, row, expected):
    graph = Graph()
    graph.Normalizer(graph.input(np.float32([row])), domain="ai.onnx.ml", **norm)
    assert verdict(best, tmp_path, graph, np.float32([expected])) is None


@pytest.mark.torch
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("corners", [False, True])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_cubic_sampling_pads_each_tap_as_pytorch_does(best, tmp_path, padding, corners, kind):
    import torch

    graph = Graph(opset=20)
    x, grid = graph.normal(2, 2, 5, 6).astype(kind), graph.normal(2, 9, 9, 2).astype(kind)
    options = {"padding_mode": padding, "align_corners": corners}
    graph.GridSample(graph.input(x), graph.input(grid), mode="cubic", **options)
    expected = torch.grid_sampler(
        torch.tensor(x), torch.tensor(grid), 2, "zbr".index(padding[0]), corners
    )
    assert verdict(best, tmp_path, graph, expected.numpy()) is None


def test_a_wrong_value_fails(best, tmp_path):
    graph = Graph()
    graph.Relu(graph.input(IMAGE))
    assert "32 of 32 values differ" in verdict(best, tmp_path, graph, IMAGE * 1.002)
