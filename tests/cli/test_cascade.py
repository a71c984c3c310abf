"""Which of a model's recognisers reads what. A network with the scores of "e" and "o" swapped
shows where it had the last word."""

import json
import shutil

import numpy as np
import onnx
import pytest
from conftest import ROOT

CJK = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
SWAP = str.maketrans("eo", "oe")
PAGE = [
    "The harbour lights were lit at seven and the last",
    "ferry left with twelve people and a dog on board.",
    "Snow had closed the upper pass since the morning,",
    "so the post came round by sea for the second time.",
    "Nobody on the quay could remember a colder week,",
    "and the school sent the children home before noon.",
    "The baker opened late and sold out within the hour.",
    "Only the lighthouse keeper seemed to be pleased.",
]


@pytest.fixture
def read(ocr, render, tmp_path):
    """read(lines, *flags) -> the JSON record, with no model downloaded."""

    def run(lines, *flags, **style):
        render("\n".join(lines), **style).save(page := tmp_path / "page.png")
        return json.loads(ocr("--json", *flags, page, env={"XDG_CACHE_HOME": str(tmp_path)}).stdout)

    return run


@pytest.fixture
def model(tmp_path):
    """model(field, source, operator, operand, **other fields) -> the flags for the built-in models,
    with a network in `field` that applies the operator to the scores of `source`."""
    folder = shutil.copytree(ROOT / "models" / "builtin", tmp_path / "model")
    description = json.loads((folder / "model.json").read_text("utf-8"))

    def make(field, source, operator, operand, **fields):
        network = onnx.load(ROOT / "models" / "builtin" / f"{source}.onnx")
        graph, attributes = network.graph, {"axis": 2} if operator == "Gather" else {}
        graph.node[-1].output[0] = "own"
        graph.initializer.append(onnx.numpy_helper.from_array(operand, "operand"))
        names = ["own", "operand"], [graph.output[0].name]
        graph.node.append(onnx.helper.make_node(operator, *names, **attributes))
        onnx.save(network, folder / f"{field}.onnx")
        description["recognizer"] |= {field: f"{field}.onnx", **fields}
        (folder / "model.json").write_text(json.dumps(description))
        return "--model", folder

    return make


def swapping(classes):
    order, (e, o) = np.arange(classes), (ord(c) - ord(" ") + 1 for c in "eo")
    order[[e, o]] = o, e
    return "Gather", order


def texts(page):
    return [line["text"] for line in page["lines"]]


@pytest.mark.parametrize("doubt, text", [(0.01, "open the door"), (1, "epon tho deer")])
def test_a_careful_network_has_the_last_word_on_doubts(read, model, doubt, text):
    flags = model("careful", "recognizer", *swapping(580), doubt=doubt, latin=None)
    assert read(["open the door"], *flags)["text"] == text


def test_beside_a_latin_network_the_careful_one_leads_only_for_the_best(read, model):
    doubting = model("careful", "recognizer", *swapping(580), doubt=1)
    assert read(["open the door"], *doubting)["text"] == "open the door"
    trusting = model("careful", "recognizer", *swapping(580), doubt=0)
    assert read(["open the door"], "--best", *trusting)["text"] == "epon tho deer"


def test_the_careful_network_votes_on_poor_pages_and_where_text_is_little(read, model):
    flags = model("careful", "recognizer", *swapping(580))
    for lines in [line[:24] for line in PAGE], 2 * PAGE:
        own, swapped = (read(lines, "--min-confidence", 0, *f, size=6) for f in ([], flags))
        assert own["lines"] != swapped["lines"]
    assert read(2 * PAGE, *flags, size=9)["lines"] == read(2 * PAGE, size=9)["lines"]


def test_the_swift_network_reads_clean_pages_but_not_snippets_or_for_the_best(read, model):
    flags = model("swift", "swift", *swapping(298))
    swapped = set(" ".join(PAGE).translate(SWAP).split()) - set(" ".join(PAGE).split())
    assert len(swapped & set(read(PAGE, *flags)["text"].split())) > 0.8 * len(swapped)
    assert texts(read(PAGE[:1], *flags)) == PAGE[:1]
    assert texts(read(PAGE, "--best", *flags)) == PAGE


def test_a_swift_network_that_doubts_everything_changes_nothing(read, model):
    flags = model("swift", "swift", "Add", np.float32([-0.5]))
    doubting, without = (
        read(PAGE, *flags),
        read(PAGE, *model("swift", "swift", "Add", np.float32([-9]))),
    )
    assert texts(doubting) == PAGE and doubting["lines"] == without["lines"]


@pytest.mark.parametrize(
    "line",
    [
        "Она живёт в доме у реки.",
        "The sign over the door said Москва in red paint.",
        "A resistor of 47 kΩ stood beside the lamp.",
        "The field measured about 10⁶ square metres.",
        "She had learned tiếng Việt at the school.",
    ],
)
def test_a_latin_page_keeps_what_the_swift_network_has_no_class_for(read, line):
    lines = [*PAGE[:3], line, *PAGE[3:]]
    assert texts(read(lines)) == lines


def test_lone_marks_on_a_latin_page_keep_their_shapes(read):
    rows = [f"Room {number}{' ' * 12}{mark}" for number, mark in enumerate("✗✓✗✗✓✗✓✗", 11)]
    assert read(PAGE + rows)["text"].split() == " ".join(PAGE + rows).split()


def test_a_latin_page_names_one_line_of_another_script(read):
    page = read([*PAGE[:3], "今天天气很好，我们去公园散步。", *PAGE[3:]], font=CJK)
    assert texts(page) == PAGE and [unread["script"] for unread in page["unread"]] == ["Hani"]
