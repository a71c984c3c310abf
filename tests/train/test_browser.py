import random
import shutil

import material
import pytest
import validate
import weights
from alphabet import ASCII
from prepare import browser
from synth import lines, real


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browsers_lines_lie_where_their_labels_say(monkeypatch):
    random.seed(0)
    monkeypatch.setattr(browser, "ROWS", 12)
    monkeypatch.setattr(browser.texts, "sample", lambda *_, **__: "Lights were lit at <seven> &")
    fonts = {material.FONTS / f"DejaVuSans{kind}.ttf": set(ASCII) for kind in ("", "Mono")}
    entries = list(browser.page_lines("chromium", fonts))
    parts = [real.excerpt(entry, 1, 12) for entry in entries]
    assert [part.text for part in parts] == ["were lit at"] * 12
    net = weights.load("recognizer", weights.COMMITTED).eval()
    assert validate.error_rate(net, [(lines.exact_crop(part), part.text) for part in parts]) < 5
