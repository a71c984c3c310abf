"""Whole networks against ONNX Runtime."""

import networks
import numpy as np
import pytest
from cases import oracle, write_case
from networks import also_giving, exported, image, with_exact_arithmetic

LINES = [(1, 1, 64, 136), (2, 1, 64, 40), (1, 1, 64, 8)]
TILES = [(1, 3, 160, 192), (2, 3, 32, 64)]


def case(factory, model, shapes):
    feeds = [{model.graph.input[0].name: image(*shape)} for shape in shapes]
    return [write_case(factory.mktemp("network") / "case", model, *feeds)]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    model = also_giving(exported("reference", False), "AveragePool", "GRU", "Add")
    return case(tmp_path_factory, model, [(2, 1, 64, 30)])


@pytest.fixture(scope="module")
def int8_detector(tmp_path_factory):
    return case(tmp_path_factory, with_exact_arithmetic(exported("detector", True)), TILES)


@pytest.fixture(scope="module", params=["recognizer", "careful"])
def int8_recognizer(request, tmp_path_factory):
    """Up to the first GRU, and whole."""
    model = with_exact_arithmetic(exported(request.param, True))
    whole = case(tmp_path_factory, model, LINES)
    model.graph.output.pop()
    return case(tmp_path_factory, also_giving(model, "Squeeze"), LINES), whole


@pytest.fixture(scope="module", params=["det", "rec", "cls"])
def ppocr(request, tmp_path_factory):
    shape = {"det": (1, 3, 64, 96), "rec": (2, 3, 48, 72), "cls": (1, 3, 48, 192)}[request.param]
    # Noise holds no text, so the scores before the last activation say more.
    model = also_giving(networks.ppocr(request.param), "ConvTranspose", "MatMul")
    return case(tmp_path_factory, model, [shape])


@pytest.mark.torch
def test_reference_recognizer(target, reference):
    assert target.failures(reference) == {}


@pytest.mark.torch
def test_int8_detector(target, int8_detector):
    assert target.failures(int8_detector, *([] if target.launcher else ["--threads", 3])) == {}


@pytest.mark.torch
def test_int8_detector_takes_its_pixels_as_bytes(best, tmp_path):
    model = with_exact_arithmetic(exported("detector", True))
    pixels = np.random.default_rng(0).integers(0, 256, (2, 32, 64, 3), np.uint8)
    expected = oracle(model, {"image": (pixels.transpose(0, 3, 1, 2) - np.float32(128)) / 64})
    folder = write_case(tmp_path / "case", model, {"image": pixels}, expected=expected)
    assert best.failures([folder], "--threads", 2) == {}


@pytest.mark.torch
def test_int8_recognizer(native, int8_recognizer):
    convolutions, whole = int8_recognizer
    assert native.failures(convolutions) == {}
    # The engine rounds a GRU's state to bytes for its product, which ONNX Runtime does not.
    assert native.failures(whole, "--spread", 0.005, "--threads", 3) == {}


def test_ppocr(native, ppocr):
    assert native.failures(ppocr, "--threads", 2) == {}
    assert native.failures(ppocr, "--threads", 2, "--rounded", "--spread", 1e-2) == {}
