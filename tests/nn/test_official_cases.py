"""ONNX's own test cases, from Debian's libonnx-testdata."""

import re
from fnmatch import fnmatch
from functools import cache
from pathlib import Path

import onnx

DATA = Path("/usr/share/libonnx-testdata/data")
MANUAL = Path(__file__).resolve().parents[2] / "docs" / "engine.md"

# The cases of supported operators that are left out, each with the words of its refusal.
LEFT_OUT = {
    "test_batchnorm_*_training_mode": "3 outputs are not supported",
    "test_cast*_BFLOAT16*": "is not supported",
    "test_cast*_STRING*": "is not supported",
    "test_identity_opt": "is not a tensor",
    "test_identity_sequence": "is not a tensor",
    "test_maxpool_2d_uint8": "element type 2 of input 0 is not supported",
    "test_maxpool_with_argmax_*": "2 outputs are not supported",
    "test_resize_*_cubic*": "mode=cubic is not supported",
    "test_resize_tf_crop_and_resize": "tf_crop_and_resize is not supported",
    "test_Softsign": "attribute broadcast is not supported",
    "test_operator_add*broadcast": "attribute broadcast is not supported",
    "test_operator_addconstant": "attribute broadcast is not supported",
}


def claimed():
    section = MANUAL.read_text().split("## Operators\n\n")[1].split("\n\n")[0]
    return set(re.findall(r"\w+", section))


@cache
def operators_by_case():
    return {
        path.parent: {node.op_type for node in onnx.load(path).graph.node}
        for path in sorted(DATA.glob("*/*/model.onnx"))
    }


def test_claimed_operators_pass(target):
    names = claimed()
    folders = [folder for folder, used in operators_by_case().items() if used <= names]
    assert len(folders) > 450
    for name, message in target.failures(folders).items():
        reasons = [words for pattern, words in LEFT_OUT.items() if fnmatch(name, pattern)]
        assert reasons and reasons[0] in message, f"{name}: {message}"


def test_other_operators_are_refused_by_name(best):
    names = claimed()
    others = {folder: used - names for folder, used in operators_by_case().items() if used - names}
    failures = best.failures(list(others))
    for folder, missing in others.items():
        refused = re.match(r"operator (?:\S+\.)?(\w+) is not supported", failures[folder.name])
        if refused:
            assert refused[1] in missing
        else:
            assert re.search("not supported|is not a tensor", failures[folder.name])
