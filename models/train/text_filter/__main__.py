"""Draws pages, reads them, fits the filter to their strips and writes its weights."""

import numpy as np
from read_images import fit_arguments

from text_filter import fit, samples

HELD_BACK = 5  # one page in this many only checks the fit


def report(probabilities: np.ndarray, is_text: np.ndarray) -> None:
    print(f"held back: {is_text.sum()} strips of text, {(~is_text).sum()} of clutter")
    for threshold in 0.3, 0.5, 0.7:
        kept = probabilities >= threshold
        lost, stray = (is_text & ~kept).sum(), (~is_text & kept).sum()
        print(f"  at {threshold}: {lost} of text lost, {stray} of clutter kept")


def main() -> None:
    args = fit_arguments("text_filter", __doc__, 3200)
    strips = samples.collect(args.program, args.model, args.pages)
    numbers, evidence, is_text = (np.array(column) for column in zip(*strips, strict=True))
    held = numbers % HELD_BACK == 0
    trial = fit.fit(evidence[~held], is_text[~held].astype(np.float32))
    report(trial.forward(evidence[held])[0], is_text[held])
    args.header.write_text(fit.header(fit.fit(evidence, is_text.astype(np.float32))))


if __name__ == "__main__":
    main()
