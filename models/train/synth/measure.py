"""The baseline and ascent of a picture of one line, from the profile of its ink."""

import cv2
import numpy as np

from synth.typeset import Line

MAX_ASCENT = 40  # pixels; a crop shows no more
BODY = 0.35  # rows with this share of the fullest row's stroke edges lie between baseline and x
TIPS = 0.04  # and ascenders still have this much


def measured_line(grey: np.ndarray, text: str) -> Line:
    _, light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)
    ink = light != (light.mean() > 0.5)
    # Edges, not ink, so that an underline or a serif counts for little.
    profile = (ink[:, 1:] != ink[:, :-1]).sum(1)
    if not profile.any():
        raise ValueError("its image is blank")
    body = np.flatnonzero(profile >= BODY * profile.max())
    top, baseline = body[0], body[-1] + 1
    while top > 0 and profile[top - 1] > TIPS * profile.max():
        top -= 1
    ascent = max(3, int(baseline - top))
    columns = np.flatnonzero(ink[top:baseline].any(0))
    padded = np.pad(grey, ascent, constant_values=int(np.median(grey[~ink])))
    edges = float(columns[0] + ascent), float(columns[-1] + 1 + ascent)
    line = Line(padded, text, float(baseline + ascent), ascent, [edges])
    factor = min(1, MAX_ASCENT / ascent)
    return line.scaled(factor, factor)
