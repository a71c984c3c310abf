import itertools
import json
import os
import random
import re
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
import own_lines
import products
import pytest
import samples
import torch
import validate
import weights
from alphabet import AFTER_MARKERS, ALPHABET, CLASS_OF, LATIN, SWIFT_ALPHABET, readable
from description import describe
from feed import Inline, Workers
from learner import Learner
from nets import Recognizer
from PIL import Image, ImageDraw, ImageFont
from prepare.fonts import truthful
from replay import Replay
from run import Run
from synth import blocks, damage, decoys, documents, fonts, lines, numerals, plots, signs, tiles
from synth.typeset import VARIABLE, Style, typeset
from synth.vocabulary import QUOTES, curled

ROOT = Path(__file__).resolve().parents[2]
OCR = os.environ.get("OCR", ROOT / "build/ocr")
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
        if module == "train":
            args += ("--minutes", 5, "--batch", 0.1, "--seed", 1)
        command = [sys.executable, "-m", module, *map(str, args)]
        return subprocess.check_output(command, env=env, text=True)

    return run


def test_lines_fit_their_labels():
    random.seed(1)
    for crop, text, _ in itertools.islice(lines.samples(), 200):
        assert crop.dtype == np.uint8 and crop.shape[0] == 64 and crop.shape[1] in lines.WIDTHS
        assert readable(text) and len(text) <= crop.shape[1] // 4


@pytest.mark.parametrize(
    ("language", "straight", "typeset_as"),
    [
        ("en", """"'It is Ann's,'" he said ("so").""", "“‘It is Ann’s,’” he said (“so”)."),
        ("de", 'Er sagte "ja".', "Er sagte „ja“."),
        ("fr", 'C\'est "oui"', "C’est « oui »"),
    ],
)
def test_quotation_marks_open_and_close_as_a_language_sets_them(language, straight, typeset_as):
    assert curled(straight, QUOTES.get(language, "“”")) == typeset_as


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
    trainer("train", "--steps", 3, "--out", tmp_path, *nets)
    for name in nets[1:]:
        before, after = (
            weights.load(name, at, ALPHABET).head.weight for at in (weights.COMMITTED, tmp_path)
        )
        assert 0 < (before - after).abs().max() < 0.01
    trainer("export", "--weights", tmp_path, tmp_path / "model")
    image = ROOT / "test-images/cases/shadow.png"
    read = subprocess.check_output([OCR, "--model", tmp_path / "model", image], text=True)
    assert read.split() == image.with_suffix(".gt.txt").read_text().split()


@pytest.mark.parametrize("content", [plots.plot, plots.turned_headings])
def test_the_lines_of_a_plot_lie_on_ink_and_some_run_up(content):
    random.seed(14)
    upward = 0
    for _ in range(10):
        content(block := blocks.Block(np.zeros((300, 300), np.uint8)), 14)
        for line in block.lines:
            (left, top), (right, bottom) = line.min((0, 1)).clip(0), line.max((0, 1))
            assert block.ink[int(top) : int(bottom), int(left) : int(right) + 1].any()
            across, down = line[-1, 0] - line[0, 0]
            upward += down < -abs(across)
    assert upward > 10


def test_in_a_lesson_only_its_tiles_learn_from_the_truth():
    torch.manual_seed(15)
    maps, new = torch.randn(2, 6, 8, 8, requires_grad=True), torch.tensor([True, False])
    target = torch.full((2, 8, 8, 3), 200)
    for drift in 0, 0.5:
        value = losses.lesson_loss(maps, target, maps[1:].detach() + drift, new)
        pull = torch.autograd.grad(value, maps)[0].abs().sum((1, 2, 3))
        assert pull[0] > 0.1 and (pull[1] > 1e-4) == bool(drift)


def test_a_lesson_moves_the_detectors_weights_and_not_its_statistics(trainer, tmp_path):
    trainer("train", "--steps", 12, "--out", tmp_path, "--lesson", "plots", "numerals")
    before, after = (weights.load("detector", at) for at in (weights.COMMITTED, tmp_path))
    assert 0 < (before.head.weight - after.head.weight).abs().max() < 0.01
    assert torch.equal(before.last.norm.running_mean, after.last.norm.running_mean)


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_graphs_compute_what_the_networks_do(name):
    random.seed(2)
    torch.manual_seed(2)
    if name == "detector":
        x = augment.tiles(torch.from_numpy(tiles.sample()[0].copy())[None])
    else:
        crop = next(crop for crop, text, _ in lines.samples(easy=99) if len(text) > 4)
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


def test_validation_pictures_come_with_their_texts(trainer, tmp_path):
    trainer("validate", "--lines", 6, "--write", tmp_path)
    for name in "synthetic", "streets", "walls":
        images, texts = (sorted((tmp_path / name).glob(kind)) for kind in ("*.png", "*.gt.txt"))
        assert images and [image.with_suffix(".gt.txt") for image in images] == texts


def test_the_alphabet_spells_the_promised_languages():
    letters = "àâæçéèêëîïôœùûÿäößáíñóúãõìòåøðþąćęłńśźżčďěňřšťůýžĺľŕőűășțđğış"
    letters += "абвгдеёжзийклмнопрстуфхцчшщъыьэюяєіїґўђјљњћџѓќѕαβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊϋ"
    letters += "ơưăâêôạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ"
    assert set(letters + letters.upper() + "İς") <= CLASS_OF.keys()
    assert len(set(ALPHABET)) == len(ALPHABET)


def test_weights_of_an_earlier_alphabet_keep_the_language_model():
    earlier = ALPHABET.removesuffix(AFTER_MARKERS)
    assert "language" in describe(earlier, [])["recognizer"]
    assert "language" not in describe(earlier + "ə", [])["recognizer"]


@pytest.mark.parametrize(
    ("text", "label"), [("the last chapter", "THE LAST CHAPTER"), ("The End",) * 2, ("zoo",) * 2]
)
def test_small_capitals_alone_are_labelled_as_capitals(text, label):
    font = next(f for f in fonts.everything() if not f.pixels and not f.capitals)
    assert typeset(text, Style(fonts.face(font, 44), small_caps=True)).text == label


def test_a_minus_is_often_drawn_longer_than_the_hyphen_that_labels_it():
    random.seed(13)
    font = next(font for font in fonts.everything() if not font.mono and "–" in font.chars)

    def widths(text):
        drawn = [typeset(text, Style(fonts.face(font, 44, False))) for _ in range(20)]
        assert {line.text for line in drawn} == {text}
        return [line.words[0][1] - line.words[0][0] for line in drawn]

    assert np.ptp(widths("-12.5")) > 5 and np.ptp(widths("12-5")) == 0


@pytest.mark.parametrize(
    "text, variables", [("f(x₁) = xi", ["f", "x", "xi"]), ("if log n isn't 2a", ["n", "a"])]
)
def test_a_formula_slants_its_variables_and_no_words(text, variables):
    assert VARIABLE.findall(text) == variables


def test_the_quick_gru_has_the_values_and_gradients_of_pytorchs():
    torch.manual_seed(4)
    layer, x = torch.nn.GRU(5, 7, bidirectional=True), torch.randn(9, 3, 5, requires_grad=True)
    towards, inputs = torch.randn(9, 3, 14), [x, *layer.parameters()]
    ours, theirs = gru.run(layer, x), layer(x)[0]
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y, inputs, towards) for y in (ours, theirs)))


def test_the_reference_graph_trains_and_exports(trainer, tmp_path):
    trainer("train", "--steps", 1, "--out", tmp_path, "--nets", "reference")
    trainer("export", "--reference", "--weights", tmp_path, tmp_path / "model")
    x = torch.randn(2, 1, 64, 96)
    session = onnxruntime.InferenceSession(tmp_path / "model" / "reference.onnx")
    (found,) = session.run(None, {"image": x.numpy()})
    expected = weights.load("reference", tmp_path).eval()(x).detach().transpose(0, 1)
    np.testing.assert_allclose(found, expected, atol=2e-3)


def test_an_unreadable_line_weighs_less_than_a_clear_one():
    line_losses = torch.tensor([0.01, 45.0], requires_grad=True)
    losses.robust_mean(line_losses, torch.tensor([10, 10])).backward()
    assert line_losses.grad.tolist() == pytest.approx([1 / 22, 1 / 22 / 6], 0.01)


def test_the_loss_over_the_used_classes_has_the_gradient_of_the_whole():
    torch.manual_seed(6)
    logits = torch.randn(2, 12, 40, requires_grad=True)
    labels, lengths = torch.tensor([[7, 7, 30], [2, 1, 1]]), torch.tensor([3, 1])
    ours = losses.ctc_loss(logits.log_softmax(2), labels, lengths)
    whole = torch.nn.functional.ctc_loss(
        logits.log_softmax(2).transpose(0, 1), labels, (12, 12), (3, 1), reduction="none"
    )
    torch.testing.assert_close(ours, whole)
    torch.testing.assert_close(*(torch.autograd.grad(y.sum(), logits) for y in (ours, whole)))


def numbered_rows():
    """Crops whose pixels, classes and length are all one number, from 1 to 4."""
    for number in itertools.cycle(range(1, 5)):
        label = np.full(samples.label_size(40), number, np.int16)
        yield 40, bytes([number]) * (64 * 40) + label.tobytes()


@pytest.mark.parametrize("workers", [0, 2])
def test_hard_lines_come_back_more_often_and_keep_their_labels(workers):
    random.seed(5)
    torch.manual_seed(5)
    feed = Workers(numbered_rows, workers) if workers else Inline(numbered_rows)
    replay = Replay(feed, size=1600, ring_rows=400, device=torch.device("cpu"))
    while replay.rendered < 400:
        replay.take_in(400)
    replay.take_in = lambda wanted: None
    easy_hard_hard_hopeless, counts = torch.tensor([0, 0.001, 0.2, 0.2, 3]), torch.zeros(5)
    for _ in range(200):
        crops, labels, lengths, _ = samples.unpack_lines((batch := replay.draw()).rows, 40)
        assert (crops[:, 0, 0] == lengths).all() and (labels[:, 0] == lengths).all()
        replay.shown(batch, easy_hard_hard_hopeless[lengths])
        counts += lengths.bincount(minlength=5)
    assert counts[2:4].min() > 3 * counts[[1, 4]].max()


def test_the_quick_linear_layer_has_the_values_and_gradients_of_pytorchs():
    torch.manual_seed(7)
    inputs = [torch.randn(shape, requires_grad=True) for shape in ((3, 5, 20), (9, 20), (9,))]
    ours, theirs = products.linear(*inputs), torch.nn.functional.linear(*inputs)
    towards = torch.randn(3, 5, 9)
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(*(torch.autograd.grad(y, inputs, towards) for y in (ours, theirs)))


def test_a_first_large_recogniser_computes_what_the_small_one_does(tmp_path, monkeypatch):
    torch.manual_seed(8)
    weights.save(small := weights.load("recognizer", weights.COMMITTED), "recognizer", tmp_path)
    monkeypatch.setattr(weights, "COMMITTED", tmp_path)
    large, x = weights.resume("careful", tmp_path), torch.randn(2, 1, 64, 96)
    assert large.hidden > small.hidden and len(large.blocks) > len(small.blocks)
    torch.testing.assert_close(large.eval()(x), small.eval()(x), atol=1e-3, rtol=1e-4)


def test_a_large_recogniser_keeps_the_size_that_it_was_saved_with(tmp_path):
    torch.manual_seed(12)
    saved = Recognizer(ALPHABET, (64, 128, 192), (1, 2, 2)).half().float().eval()
    weights.save(saved, "careful", tmp_path)
    x = torch.randn(1, 1, 64, 40)
    torch.testing.assert_close(weights.resume("careful", tmp_path).eval()(x), saved(x))


def test_the_mean_of_two_recognisers_keeps_a_new_character_whole(trainer, tmp_path):
    torch.manual_seed(3)
    nets = {"start": "ab", "run": "axb"}
    for folder, alphabet in nets.items():
        weights.save(Recognizer(alphabet, (8, 16, 24), (1, 1, 1)), "recognizer", tmp_path / folder)
    flags = "--start", tmp_path / "start", "--share", 0.25
    trainer("average", tmp_path / "run", tmp_path / "mean", *flags)
    start, run, mean = (weights.load("recognizer", tmp_path / name) for name in (*nets, "mean"))
    assert mean.alphabet == "axb"
    old, new, mixed = (net.head.bias.view(2, -1) for net in (start, run, mean))
    torch.testing.assert_close(mixed[:, [0, 1, 3]], 0.75 * old + 0.25 * new[:, [0, 1, 3]])
    torch.testing.assert_close(mixed[:, 2], new[:, 2])
    old, new, mixed = (net.blocks[0].conv.weight for net in (start, run, mean))
    torch.testing.assert_close(mixed, 0.75 * old + 0.25 * new, atol=1e-4, rtol=1e-3)


def test_a_first_swift_recogniser_is_cut_from_the_main_one(tmp_path, monkeypatch):
    weights.save(main := weights.load("recognizer", weights.COMMITTED), "recognizer", tmp_path)
    monkeypatch.setattr(weights, "COMMITTED", tmp_path)
    swift = weights.resume("swift", tmp_path, ALPHABET)
    assert swift.alphabet == SWIFT_ALPHABET and len(swift.blocks) == len(main.blocks) - 1
    torch.testing.assert_close(swift.blocks[1].conv.weight, main.blocks[2].conv.weight[:48])
    # The second frame's Latin classes, from the backward half of the states.
    own, whole = (net.head.weight[net.classes :, net.hidden :] for net in (swift, main))
    torch.testing.assert_close(own[: len(LATIN)], whole[: len(LATIN), : swift.hidden])


def test_a_first_latin_recogniser_is_the_main_one_without_its_other_classes(tmp_path, monkeypatch):
    torch.manual_seed(10)
    weights.save(main := weights.load("recognizer", weights.COMMITTED), "recognizer", tmp_path)
    monkeypatch.setattr(weights, "COMMITTED", tmp_path)
    latin, x = weights.resume("latin", tmp_path, ALPHABET).eval(), torch.randn(2, 1, 64, 96)
    expected = main.eval()(x)[..., : len(LATIN) + 1].log_softmax(2)
    torch.testing.assert_close(latin(x), expected, atol=1e-3, rtol=1e-4)


def test_the_latin_recogniser_learns_from_short_latin_lines(trainer, tmp_path):
    random.seed(11)
    texts = [each.text for each in itertools.islice(lines.samples(diet=lines.DIETS["latin"]), 100)]
    assert set("".join(texts)) <= set(LATIN) and np.mean([len(text) for text in texts]) < 18
    trainer("train", "--steps", 2, "--out", tmp_path, "--nets", "latin")
    before, after = (weights.load("latin", at) for at in (weights.COMMITTED, tmp_path))
    assert after.alphabet == LATIN
    assert 0 < (before.head.weight - after.head.weight).abs().max() < 0.01


def test_beside_others_a_recogniser_weighs_lines_by_its_diet():
    nets = {name: weights.resume(name, weights.COMMITTED) for name in ("recognizer", "swift")}
    run = Run(nets, None, ALPHABET, {}, torch.device("cpu"))
    kinds = documents.printed, documents.printed, signs.photographed
    labels = torch.tensor([[CLASS_OF[char]] for char in "aжa"])
    batch = samples.Lines(None, labels, None, torch.tensor([*map(lines.KINDS.index, kinds)]))
    assert run.shares("swift", batch).flatten().tolist() == pytest.approx([1, 0.4, 0.2])
    assert run.shares("recognizer", batch) is None


def test_a_line_that_wear_has_wiped_out_is_not_taught_as_text():
    ink = np.zeros((60, 100), np.uint8)
    ink[10:20, 10:90:4] = ink[40:50, 10:90:4] = 255
    printed = ink * (np.arange(60) < 30)[:, None].astype(np.uint8)
    upper, lower = (blocks.stations(10, 80, middle, 14) for middle in (15, 45))
    assert tiles.shows(upper, printed, ink) and not tiles.shows(lower, printed, ink)


@pytest.mark.parametrize("content", tiles.NUMERALS, ids=lambda each: each.__name__)
def test_lone_numbers_are_taught_where_their_ink_is(content):
    random.seed(5)
    drawn = [blocks.Block(np.zeros((240, 300), np.uint8)) for _ in range(12)]
    for block in drawn:
        content(block, 14)
        for line in block.lines:
            (left, top), (right, bottom) = line.min((0, 1)).clip(0), line.max((0, 1))
            assert np.ptp(block.ink[int(top) : int(bottom) + 1, int(left) : int(right) + 1]) > 40
    assert sum(len(block.lines) for block in drawn) >= 8


def test_a_badge_without_a_number_is_not_taught_as_text():
    random.seed(1)
    for numbered in 0, 1:
        block, badges = blocks.Block(np.zeros((80, 80), np.uint8)), numerals.Badges(16, 3)
        badges.numbered = numbered
        badges.put(block, 0, 40, 40)
        assert block.ink.any() and len(block.lines) == numbered


def test_a_pupils_last_class_stands_for_all_that_it_lacks():
    teacher = torch.tensor([[[0.5, 0.2, 0.1, 0.2]]]).log()
    same, other = torch.tensor([[[[0.5, 0.2, 0.3]]], [[[0.6, 0.3, 0.1]]]]).log()
    assert losses.distillation_loss(same, teacher, torch.tensor([1])).abs() < 1e-6
    assert losses.distillation_loss(other, teacher, torch.tensor([1])) > 0.05


def test_decoys_read_as_nothing_and_clipped_lines_keep_their_text():
    random.seed(3)
    assert not any(decoys.nothing(length, 0.5).text for length in [1, 5, 12] * 15)
    for line in (documents.clipped(20, 0.5) for _ in range(10)):
        assert line.text and np.ptp(lines.exact_crop(line)[24:36]) > 20


@pytest.mark.parametrize("name", ["recognizer", "careful"])
def test_one_odd_batch_does_not_upset_the_statistics_of_a_short_run(name, tmp_path, monkeypatch):
    torch.manual_seed(9)
    weights.save(weights.load("recognizer", weights.COMMITTED), "recognizer", tmp_path)
    monkeypatch.setattr(weights, "COMMITTED", tmp_path)  # so that the large one starts anew
    learner = Learner(weights.resume(name, weights.COMMITTED), torch.device("cpu"))
    learner.steps = 1
    net = learner.finish([torch.randn(2, 1, 64, 40) / 10])
    text = "Snow closed the upper pass on Monday"
    crop = lines.exact_crop(own_lines.measured_line(np.asarray(line_image(text)), ""))
    assert validate.read(net, crop) == text
    small = weights.load("recognizer", weights.COMMITTED)
    torch.testing.assert_close(
        net.blocks[0].tap.limit, small.blocks[0].tap.limit, rtol=0.05, atol=0
    )


def test_the_large_recogniser_teaches_and_is_exported(trainer, tmp_path):
    nets = ["--nets", "careful", "recognizer", "swift"]
    trainer("train", "--steps", 1, "--out", tmp_path, *nets)
    taught = ["--resume", tmp_path, "--nets", "swift", "--teacher", "careful"]
    trainer("train", "--steps", 1, "--out", tmp_path, *taught)
    trainer("export", "--weights", tmp_path, tmp_path / "model")
    image = ROOT / "test-images/cases/shadow.png"
    read = subprocess.check_output([OCR, "--best", "--model", tmp_path / "model", image], text=True)
    assert read.split() == image.with_suffix(".gt.txt").read_text().split()


def test_weights_that_name_no_alphabet_have_the_first_classes(tmp_path):
    weights.save(weights.load("recognizer", weights.COMMITTED, LATIN), "recognizer", tmp_path)
    with np.load(path := tmp_path / "recognizer.npz") as arrays:
        np.savez(path, **{key: arrays[key] for key in arrays if key != "alphabet"})
    latin, wide = (weights.load("recognizer", tmp_path, a).eval() for a in (None, ALPHABET))
    assert latin.alphabet == LATIN and latin.classes == 297
    crop = lines.exact_crop(own_lines.measured_line(np.asarray(line_image("Quay Road 12")), ""))
    assert validate.read(latin, crop) == validate.read(wide, crop) == "Quay Road 12"


def line_image(text):
    font = ImageFont.truetype(material.FONTS / "DejaVuSans.ttf", 30)
    image = Image.new("L", (int(font.getlength(text)) + 8, 40), 255)
    ImageDraw.Draw(image).text((4, 2), text, 0, font)
    return image


def test_own_lines_are_read_as_people_save_them(tmp_path, capsys):
    image, text = line_image("Café"), "Café"
    image.save(tmp_path / "plain.png")
    image.convert("1").save(tmp_path / "ocropy.bin.png")
    Image.fromarray(np.asarray(image).astype(np.uint16) * 257).save(tmp_path / "deep.v2.TIF")
    Image.merge("LA", [image.point(lambda _: 0), image.point(lambda v: 255 - v)]).save(
        tmp_path / "clear.png"
    )
    image.save(tmp_path / "wide.png")
    saved = {"plain": text.encode(), "ocropy": f"\ufeff{text}\r\n".encode(), "lone": b"x"}
    saved |= {
        "deep.v2": "Cafe\u0301 \n".encode(),
        "clear": text.encode(),
        "wide": text.encode("utf-16"),
    }
    for name, data in saved.items():
        (tmp_path / f"{name}.gt.txt").write_bytes(data)
    found = sum(own_lines.load(tmp_path), [])
    assert [line.text for line in found] == [text] * 4
    assert [line.ascent for line in found] == pytest.approx([23] * 4, abs=1.5)
    said = capsys.readouterr().out
    assert (
        "lone.gt.txt: skipped: there is no image" in said
        and "wide.gt.txt: skipped: it must be saved as UTF-8" in said
    )


def test_own_lines_add_their_characters_to_a_model_that_reads(trainer, tmp_path):
    for number in range(10):
        line_image(text := f"The ſhip came in on day {number} with the tide").save(
            tmp_path / f"{number}.png"
        )
        (tmp_path / f"{number}.gt.txt").write_text(text, "utf-8")
    said = trainer("train", "--steps", 2, "--data", tmp_path, "--out", tmp_path / "run")
    rates = re.findall(r"(before|after): ([\d.]+)% character errors on 1 held-back", said)
    assert [when for when, _ in rates] == ["before", "after"] and 0 < float(rates[0][1]) < 10
    trainer("export", "--weights", tmp_path / "run", model := tmp_path / "model")
    assert (
        json.loads((model / "model.json").read_bytes())["recognizer"]["alphabet"] == ALPHABET + "ſ"
    )
    read = subprocess.check_output([OCR, "--model", model, tmp_path / "3.png"], text=True)
    assert read.endswith("came in on day 3 with the tide\n")


def test_glyphs_that_would_make_wrong_labels_are_left_out():
    font = (material.FONTS / "DejaVuSans.ttf").read_bytes()
    blank, same_as_minus = "\N{ZERO WIDTH SPACE}", "\N{HYPHEN}"
    assert truthful(font, f" {same_as_minus}aä{blank}(-", 60) == " aä(-"


def test_validation_names_the_weights_that_a_folder_lacks(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["validate", str(tmp_path)])
    with pytest.raises(SystemExit):
        validate.main()
    assert "has no recognizer.npz" in capsys.readouterr().err


def test_moire_darkens_a_page_in_fringes_and_leaves_it_legible():
    random.seed(1)
    for _ in range(20):
        light = damage.moire(np.full((96, 96, 3), 255, np.uint8))
        assert light.shape == (96, 96, 3) and np.ptp(light) >= 10 and light.min() >= 255 // 4
