import itertools
import os
import random
import subprocess
import sys
from pathlib import Path

import augment
import export
import gru
import losses
import material
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
import weights
from alphabet import ALPHABET, readable
from prepare.fonts import truthful
from revision import Revision
from synth import fonts, lines, tiles
from synth.typeset import Style, typeset

ROOT = Path(__file__).resolve().parents[2]
BUILT_IN = sorted(path.stem for path in weights.COMMITTED.glob("*.npz"))


@pytest.fixture(scope="module", autouse=True)
def data(tmp_path_factory):
    material.prepare(folder := tmp_path_factory.mktemp("material"))
    return folder


@pytest.fixture(scope="module")
def trainer(data):
    """trainer(module, *args) runs one of the trainer's programs."""

    def run(module, *args):
        env = os.environ | {"PYTHONPATH": str(ROOT / "models/train"), "OCR_TRAIN_DATA": str(data)}
        subprocess.run([sys.executable, "-m", module, *map(str, args)], env=env, check=True)

    return run


def test_lines_fit_their_labels():
    random.seed(1)
    for crop, text in itertools.islice(lines.samples(), 200):
        assert crop.dtype == np.uint8 and crop.shape[0] == 64 and crop.shape[1] in lines.WIDTHS
        assert readable(text) and len(text) <= crop.shape[1] // 4


def test_a_band_marks_the_middle_height_and_direction_of_its_line():
    top_and_bottom = [[[x, 80], [x, 128]] for x in range(40, 281, 60)]
    band, size, turn = np.moveaxis(tiles.target([np.float32(top_and_bottom)]), 2, 0)
    rows, columns = np.nonzero(band > 127)
    assert (columns.min(), columns.max()) == pytest.approx((20, 139.5), abs=0.5)
    assert rows.mean() == pytest.approx(51.5, abs=0.5)
    assert np.ptp(rows) + 1 == pytest.approx(24 * tiles.BAND, abs=1)
    assert tiles.LEAST_HEIGHT * 2 ** (size[52, 80] / tiles.HEIGHT_STEPS) == pytest.approx(48, 0.02)
    assert turn[52, 80] == 0


def test_a_few_steps_resume_from_the_committed_weights_and_still_read(trainer, tmp_path):
    nets = ["--nets", "detector", "recognizer"]
    trainer("train", "--minutes", 5, "--steps", 3, "--seed", 1, "--out", tmp_path, *nets)
    for name in nets[1:]:
        before, after = (weights.load(name, at).head.weight for at in (weights.COMMITTED, tmp_path))
        assert 0 < (before - after).abs().max() < 0.01
    trainer("export", "--weights", tmp_path, tmp_path / "model")
    ocr, image = os.environ.get("OCR", ROOT / "build/ocr"), ROOT / "test-images/cases/shadow.png"
    read = subprocess.check_output([ocr, "--model", tmp_path / "model", image], text=True)
    assert read.split() == image.with_suffix(".gt.txt").read_text().split()


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_graphs_compute_what_the_networks_do(name):
    random.seed(2)
    torch.manual_seed(2)
    if name == "detector":
        x = augment.tiles(torch.from_numpy(next(tiles.samples())[0].copy())[None])
    else:
        crop = next(crop for crop, text in lines.samples(easy=99) if len(text) > 4)
        x = augment.standardize(torch.from_numpy(crop)[None, None].float())
    net = weights.load(name, weights.COMMITTED).eval()
    exact = export.to_onnx(net, int8=False).SerializeToString()
    (found,) = onnxruntime.InferenceSession(exact).run(None, {"image": x.numpy()})
    np.testing.assert_allclose(found, net(x).detach(), atol=2e-3)


def test_the_built_in_models_are_exported_from_the_committed_weights(trainer, tmp_path):
    trainer("export", tmp_path)
    built_in = ROOT / "models" / "builtin"
    assert (tmp_path / "model.json").read_bytes() == (built_in / "model.json").read_bytes()
    for name in BUILT_IN:
        new, old = (onnx.load(at / f"{name}.onnx").graph for at in (tmp_path, built_in))
        assert new.node == old.node
        ours, theirs = (
            np.concatenate([onnx.numpy_helper.to_array(c).ravel() for c in graph.initializer])
            for graph in (new, old)
        )
        # Processors differ in the last bit, which rounds a few weights to the next level.
        assert np.isclose(ours, theirs, rtol=1e-4, atol=1e-6).mean() > 0.998


def test_the_alphabet_spells_the_promised_languages():
    letters = "àâæçéèêëîïôœùûÿäößáíñóúãõìòåøðþąćęłńśźżčďěňřšťůýžĺľŕőűășțđğış"
    assert set(letters + letters.upper() + "İ") <= set(ALPHABET)
    assert len(set(ALPHABET)) == len(ALPHABET)


@pytest.mark.parametrize(
    ("text", "label"), [("the last chapter", "THE LAST CHAPTER"), ("The End",) * 2, ("zoo",) * 2]
)
def test_small_capitals_alone_are_labelled_as_capitals(text, label):
    font = next(f for f in fonts.everything() if not f.pixels and not f.capitals)
    assert typeset(text, Style(fonts.face(font, 44), small_caps=True)).text == label


def test_the_quick_gru_has_the_values_and_gradients_of_pytorchs():
    torch.manual_seed(4)
    layer, x = torch.nn.GRU(5, 7, bidirectional=True), torch.randn(9, 3, 5, requires_grad=True)
    towards, inputs = torch.randn(9, 3, 14), [x, *layer.parameters()]
    ours, theirs = gru.run(layer, x), layer(x)[0]
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y, inputs, towards) for y in (ours, theirs)))


def test_the_reference_graph_trains_and_exports(trainer, tmp_path):
    trainer("train", "--minutes", 5, "--steps", 1, "--out", tmp_path, "--nets", "reference")
    trainer("export", "--reference", "--weights", tmp_path, tmp_path / "model")
    x = torch.randn(2, 1, 64, 96)
    session = onnxruntime.InferenceSession(tmp_path / "model" / "reference.onnx")
    (found,) = session.run(None, {"image": x.numpy()})
    expected = weights.load("reference", tmp_path).eval()(x).detach().transpose(0, 1)
    np.testing.assert_allclose(found, expected, atol=2e-3)


def test_an_unreadable_line_weighs_less_than_a_clear_one():
    surprises = torch.tensor([0.01, 45.0], requires_grad=True)
    losses.reading(surprises, torch.tensor([10, 10])).backward()
    assert surprises.grad.tolist() == pytest.approx([1 / 22, 1 / 22 / 6], 0.01)


def test_the_loss_over_the_used_classes_has_the_gradient_of_the_whole():
    torch.manual_seed(6)
    logits = torch.randn(2, 12, 40, requires_grad=True)
    labels, lengths = torch.tensor([[7, 7, 30], [2, 1, 1]]), torch.tensor([3, 1])
    ours = losses.surprise(logits.log_softmax(2), labels, lengths)
    whole = torch.nn.functional.ctc_loss(
        logits.log_softmax(2).transpose(0, 1), labels, (12, 12), (3, 1), reduction="none"
    )
    torch.testing.assert_close(ours, whole)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), logits) for y in (ours, whole)))


def test_only_hard_lines_come_back_and_keep_their_labels():
    random.seed(5)
    revision, lengths = Revision(columns=320), torch.tensor([1, 2, 3, 4])
    crops = lengths.to(torch.uint8)[:, None, None].expand(4, 64, 40)
    batch = crops, lengths[:, None].expand(4, 4), lengths
    easy_hard_hard_hopeless = torch.tensor([0.01, 2, 2, 30])
    for _ in range(20):
        revision.note(batch, easy_hard_hard_hopeless, revised=False)
    seen = set()
    while due := revision.due():
        for crop, label, length in zip(*due, strict=True):
            assert label[:length].tolist() == [crop[0, 0]] * length
            seen.add(int(length))
    assert seen == {2, 3}


def test_glyphs_that_would_make_wrong_labels_are_left_out():
    font = (material.FONTS / "DejaVuSans.ttf").read_bytes()
    blank, same_as_a = "\N{ZERO WIDTH SPACE}", "\N{CYRILLIC SMALL LETTER A}"
    assert truthful(font, f" {same_as_a}aä{blank}(/", 60) == " aä(/"
