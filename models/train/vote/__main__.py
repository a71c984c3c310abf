"""Makes pages, reads them, fits the vote to their doubted spans and writes its weights."""

import random
import zlib
from collections.abc import Iterator
from pathlib import Path

import cv2
import torch
from read_images import Reader, fit_arguments
from synth.chance import chance

from vote import fit, pages
from vote.ballots import Ballot, labelled

HELD_BACK = 5  # one source in this many only checks the fit
MAX_BALLOTS = 200  # of a page, so that the illegible ones do not make up most
BEST_SHARE = 0.08  # of the pages, which are read as under --best


def collect(program: Path, model: Path | None, count: int) -> Iterator[tuple[bool, Ballot]]:
    """Each with whether it is held back."""
    with Reader(program, model) as reader:
        for _ in range(count):
            page = pages.draw()
            held = zlib.crc32(page.source.encode()) % HELD_BACK == 0
            ballots = list(labelled(page, reader.read(page.image, chance(BEST_SHARE))))
            for ballot in random.sample(ballots, min(len(ballots), MAX_BALLOTS)):
                yield held, ballot


def report(vote: fit.Vote, ballots: list[Ballot]) -> None:
    for looks in sorted({ballot.looks for ballot in ballots}):
        probabilities, right = vote.probabilities([b for b in ballots if b.looks == looks])
        leads, leaders = probabilities.max(1, keepdim=True)
        print(
            f"held back, {len(right)} spans after {looks} looks:",
            f"the first reading is wrong in {(~right[:, 0]).sum()}",
            f"and the vote in {(~right.gather(1, leaders)).sum()};",
            f"it expects {(1 - leads).sum():.0f}",
        )


def main() -> None:
    args = fit_arguments("vote", __doc__, 18_000)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    ballots = list(collect(args.program, args.model, args.pages))
    trial = fit.cautious_fit([ballot for held, ballot in ballots if not held])
    report(trial, [ballot for held, ballot in ballots if held])
    args.header.write_text(fit.header(fit.cautious_fit([ballot for _, ballot in ballots])))


if __name__ == "__main__":
    main()
