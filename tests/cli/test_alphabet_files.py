"""Alphabets as editors save them and as PP-OCR publishes them."""

import json
from importlib.metadata import distribution
from pathlib import Path

import onnx
import pytest

BUILT_IN = Path(__file__).resolve().parents[2] / "models" / "builtin"
PP_OCR = distribution("rapidocr").locate_file("rapidocr/models/PP-OCRv6_rec_small.onnx")
TEXT = "Hello there, 42"


@pytest.fixture
def read(ocr, render, tmp_path):
    def run(status=0):
        render(TEXT, margin=6).save(tmp_path / "line.png")
        return ocr("--model", tmp_path, "--line", tmp_path / "line.png", status=status)

    return run


def describe_built_in(folder, spell):
    """The built-in recogniser, with the alphabet file that `spell` makes of its classes."""
    recognizer = json.loads((BUILT_IN / "model.json").read_text())["recognizer"]
    (folder / "keys.txt").write_bytes(spell(list(recognizer.pop("alphabet"))).encode())
    for file in *BUILT_IN.glob("*.onnx"), BUILT_IN / recognizer["language"]:
        (folder / file.name).symlink_to(file)
    description = {"version": 1, "recognizer": recognizer | {"alphabet_file": "keys.txt"}}
    (folder / "model.json").write_text(json.dumps(description))


@pytest.mark.parametrize("ending", ["\n", " \n", "  \r\n", "\t\n", "\r"])
def test_line_endings(read, tmp_path, ending):
    describe_built_in(tmp_path, lambda classes: ending.join(classes) + ending)
    assert read().stdout == TEXT + "\n"


def test_the_space_that_an_editor_trimmed(read, tmp_path):
    describe_built_in(tmp_path, lambda classes: "\n".join(c.strip(" ") for c in classes))
    assert read().stdout == TEXT + "\n"


def test_a_lost_character_is_not_made_up_for_with_a_space(read, tmp_path):
    describe_built_in(tmp_path, lambda classes: "\n".join(c for c in classes if c != "A"))
    assert "characters and the blank, but the recogniser has" in read(status=1).stderr


@pytest.mark.parametrize("place", [0, -1])
def test_a_pp_ocr_dictionary_that_has_a_space(read, tmp_path, place):
    metadata = {entry.key: entry.value for entry in onnx.load(PP_OCR).metadata_props}
    dictionary = metadata["character"].split("\n")
    assert dictionary[place] not in TEXT
    dictionary[place] = " "
    settings = {"PostProcess": {"name": "CTCLabelDecode", "character_dict": dictionary}}
    (tmp_path / "inference.yml").write_text(json.dumps(settings, ensure_ascii=False))
    (tmp_path / "inference.onnx").symlink_to(PP_OCR)
    assert read().stdout == TEXT + "\n"


def test_an_inference_yml_of_another_kind_is_named(read, tmp_path):
    (tmp_path / "inference.yml").write_text("PostProcess:\n  name: NRTRLabelDecode\n")
    assert "PostProcess must be CTCLabelDecode" in read(status=1).stderr
