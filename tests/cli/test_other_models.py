"""--model with PP-OCR's real weights, and with networks of ocrs's architecture."""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import yaml
from PIL import Image

TESTS = Path(__file__).resolve().parents[1]
RAPIDOCR = Path(distribution("rapidocr").locate_file("rapidocr/models"))
DETECTOR, RECOGNIZER = (RAPIDOCR / f"PP-OCRv6_{part}_small.onnx" for part in ("det", "rec"))
CJK_FONT = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
NUMBERS = "2047720742\n4207274\n47202470402"


@pytest.fixture
def read(ocr, tmp_path):
    def run(image, model, *options):
        image.save(tmp_path / "page.png")
        return ocr("--model", model, *options, tmp_path / "page.png").stdout.strip()

    return run


@pytest.fixture(scope="module")
def dictionary():
    metadata = {entry.key: entry.value for entry in onnx.load(RECOGNIZER).metadata_props}
    return metadata["character"].split("\n")


@pytest.fixture(scope="module")
def paddle(tmp_path_factory, dictionary):
    """The layout of PaddlePaddle's repositories, where inference.yml holds the alphabet."""
    folder = tmp_path_factory.mktemp("paddle")
    normalize = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225], "scale": "1./255."}
    regions = {"name": "DBPostProcess", "thresh": 0.2, "box_thresh": 0.45, "unclip_ratio": 1.4}
    ctc = {"name": "CTCLabelDecode", "character_dict": dictionary}
    for name, source, step, after in (
        ("det", DETECTOR, {"NormalizeImage": normalize}, regions),
        ("rec", RECOGNIZER, {"RecResizeImg": {"image_shape": [3, 48, 320]}}, ctc),
    ):
        (folder / name).mkdir()
        network = onnx.load(source)
        del network.metadata_props[:]
        onnx.save(network, folder / name / "inference.onnx")
        steps = [{"DecodeImage": {"img_mode": "BGR"}}, step]
        config = {"PreProcess": {"transform_ops": steps}, "PostProcess": after}
        text = yaml.dump(config, allow_unicode=True, encoding="utf-8")
        (folder / name / "inference.yml").write_bytes(text)
    return folder


@pytest.fixture(scope="module")
def ocrs(request):
    """Trained once, and kept in pytest's cache until the code that makes it changes."""
    script = TESTS / "models" / "ocrs_networks.py"
    trainer = [TESTS.parent / "models" / "train" / f"{n}.py" for n in ("nets", "export", "graph")]
    key = hashlib.sha256(b"".join(path.read_bytes() for path in [script, *trainer])).hexdigest()
    folder = request.config.cache.mkdir(f"ocrs-{key[:12]}")
    with (folder / "lock").open("w") as lock:  # the sanitizers' run may want them at the same time
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "text-recognition.onnx").exists():
            subprocess.run([sys.executable, script, folder], check=True)
    return folder


def describe(folder, network, **fields):
    """A model.json around PP-OCR's recogniser."""
    (folder / "net.onnx").symlink_to(network)
    pixels = {"channels": "bgr", "mean": 0.5, "std": 0.5}
    recognizer = {"file": "net.onnx", "pixels": pixels, "height": 48, "scores": "softmax", **fields}
    (folder / "model.json").write_text(json.dumps({"version": 1, "recognizer": recognizer}))
    return folder


def test_chinese_page(read, render, paddle):
    text = "今天天气很好，我们去公园散步。\n会议于2024年3月15日在北京举行。\n学而时习之"
    assert read(render(text, font=CJK_FONT), paddle) == text


@pytest.fixture(scope="module")
def cache(tmp_path_factory, paddle):
    """The environment after --fetch-model ppocr-v6-small: its files, filled up to their sizes."""
    root = tmp_path_factory.mktemp("cache")
    folder = shutil.copytree(paddle, root / "ocr/models/ppocr-v6-small")
    network = onnx.load(folder / "rec/inference.onnx")
    for node in network.graph.node:
        node.ClearField("name")
    for _ in range(3):  # the string's own length takes bytes too
        network.doc_string = " " * (len(network.doc_string) + 21_159_378 - network.ByteSize())
    onnx.save(network, folder / "rec/inference.onnx")
    os.truncate(folder / "det/inference.onnx", 9_880_512)  # the built-in detector finds the lines
    for name, size in ("det/inference.yml", 885), ("rec/inference.yml", 150_579):
        (folder / name).write_bytes((folder / name).read_bytes().ljust(size, b"\n"))
    return {"XDG_CACHE_HOME": str(root)}


def test_a_downloaded_model_reads_the_lines_of_its_script(ocr, render, cache, tmp_path):
    chinese = ["今天天气很好，我们去公园散步。", "会议于2024年3月15日在北京举行。"]
    lines = ["Minutes of the meeting", *chinese, "Протокол собрания"]
    render(
        "\n".join([*lines, "", "회의는 서울에서 열렸습니다 모두 감사합니다"]), font=CJK_FONT
    ).save(tmp_path / "page.png")
    done = ocr("--json", tmp_path / "page.png", env=cache)
    page = json.loads(done.stdout)
    assert [line["text"] for line in page["lines"]] == lines
    assert [line["script"] for line in page["lines"]] == ["Latn", "Hani", "Hani", "Cyrl"]
    assert {unread["script"] for unread in page["unread"]} == {"Hang"}
    assert "--fetch-model ppocr-v5-korean" in done.stderr


def test_spaced_out_chinese_gets_no_spaces(read, render):
    assert (
        read(render("中 华 人 民 共 和 国", font=CJK_FONT), RAPIDOCR, "--line") == "中华人民共和国"
    )


def test_skewed_english_has_word_boxes(read, render):
    text = "Fresh bread every morning\nOpen from 7 to 19"
    image = render(text).rotate(10, Image.BICUBIC, expand=True, fillcolor=255)
    page = json.loads(read(image, RAPIDOCR, "--json"))
    assert page["text"] == text
    boxes = np.array([word["box"] for word in page["lines"][0]["words"]])
    assert (np.diff(boxes[:, 0]) > 0).all() and (np.diff(boxes[:, 3]) < 0).all()


def test_a_recogniser_alone_uses_the_built_in_detector(read, render, paddle):
    assert read(render("Only a recogniser"), paddle / "rec") == "Only a recogniser"


def test_right_to_left_comes_out_in_logical_order(read, render, dictionary, tmp_path):
    """The description names each small Latin letter as a Hebrew one."""
    hebrew = {ord("a") + i: 0x05D0 + i for i in range(26)}
    model = describe(tmp_path, RECOGNIZER, alphabet=[c.translate(hebrew) for c in dictionary])
    page = json.loads(read(render("stop 365 live"), model, "--line", "--json"))
    assert page["text"] == "evil 365 pots".translate(hebrew)
    lefts = [word["box"][0] for word in page["lines"][0]["words"]]
    assert len(lefts) == 3 and lefts == sorted(lefts, reverse=True)


@pytest.mark.parametrize(
    ("network", "fields", "cause"),
    [
        (RECOGNIZER, {"alphabet": "abc"}, "3 characters and the blank, but the recogniser has 187"),
        (RECOGNIZER, {"height": 64}, "takes lines 48 high, but is described with 64"),
        (RECOGNIZER, {"pixels": {}}, "takes 3 channels, but is described with 1"),
        (DETECTOR, {}, "output has 4 axes, not 3"),
        (Path(__file__), {}, "not an ONNX model"),
    ],
)
def test_mismatch_is_named(ocr, tmp_path, network, fields, cause):
    model = describe(tmp_path, network, **fields)
    message = ocr("--model", model, "-", status=1).stderr
    assert message.startswith(f"ocr: {model}: ") and cause in message


def test_recogniser_without_its_alphabet(ocr, paddle, tmp_path):
    model = describe(tmp_path, paddle / "rec" / "inference.onnx")
    assert "needs its inference.yml" in ocr("--model", model, "-", status=1).stderr


@pytest.mark.torch
def test_ocrs_page(read, render, ocrs):
    assert read(render(NUMBERS, size=28), ocrs) == NUMBERS


@pytest.mark.torch
@pytest.mark.parametrize("batch_first", [False, True])
@pytest.mark.parametrize("logits", [False, True])
def test_every_export_of_the_reference_graph(read, render, ocrs, tmp_path, batch_first, logits):
    network = onnx.load(ocrs / "text-recognition.onnx")
    last, output = network.graph.node[-1], network.graph.output[0]
    assert last.op_type == "LogSoftmax"
    if logits:
        last.op_type = "Identity"
        del last.attribute[:]
    if batch_first:
        last.output[0] = "steps_first"
        turn = onnx.helper.make_node("Transpose", ["steps_first"], [output.name], perm=[1, 0, 2])
        network.graph.node.append(turn)
    onnx.save(network, tmp_path / "text-recognition.onnx")
    assert read(render("27704024", margin=4), tmp_path, "--line") == "27704024"


@pytest.mark.torch
def test_outputs_equal_onnx_runtime(ocr_path, ocrs, render, tmp_path):
    page = render(NUMBERS)
    for network, shape in (
        (DETECTOR, (1, 3, 160, 288)),
        (RECOGNIZER, (1, 3, 48, 328)),
        (ocrs / "text-detection.onnx", (1, 1, 800, 600)),
        (ocrs / "text-recognition.onnx", (2, 1, 64, 150)),
    ):
        case = tmp_path / network.stem / "test_data_set_0"
        case.mkdir(parents=True)
        os.symlink(network, case.parent / "model.onnx")
        pixels = np.asarray(page.resize((shape[3], shape[2])), np.float32) / 255 - 0.5
        image = np.broadcast_to(pixels, shape).copy()
        session = onnxruntime.InferenceSession(network)
        expected = session.run(None, {session.get_inputs()[0].name: image})[0]
        for name, array in (("input", image), ("output", expected)):
            onnx.save_tensor(onnx.numpy_helper.from_array(array), case / f"{name}_0.pb")
    command = [ocr_path.with_name("onnx-check"), *tmp_path.iterdir()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.endswith("4 passed, 0 failed\n"), done.stdout + done.stderr
