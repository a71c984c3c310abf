"""A softmax over each ballot's candidates, and its weights as a C header. A candidate's score is
linear in its clues, with one small hidden layer beside that."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from vote.ballots import Ballot

HIDDEN = 32
STEPS, BATCH, RATE = 20_000, 1200, 0.01
DECAY = 4e-5
WRONG_TRUTH = 0.002  # a probability: the vote need not learn what a PDF's text has wrong
# The first clue, the looks' mean opinion, gets this much more weight than the fit gives it. That
# costs these pages little, and spares names and codes, which other pages have more of.
CAUTION = 0.2


class Vote(nn.Module):
    def __init__(self, sample: Tensor) -> None:
        """The clues are standardised as in the sample, but a rare one is not blown up."""
        super().__init__()
        self.mean, self.scale = sample.mean(0), sample.std(0).clamp(min=0.7)
        self.direct = nn.Linear(len(self.mean), 1, bias=False)
        self.hidden = nn.Linear(len(self.mean), HIDDEN)
        self.output = nn.Linear(HIDDEN, 1, bias=False)

    def forward(self, clues: Tensor) -> Tensor:
        x = (clues - self.mean) / self.scale
        return (self.direct(x) + self.output(F.softsign(self.hidden(x))))[:, 0]

    def probabilities(self, ballots: list[Ballot]) -> tuple[Tensor, Tensor]:
        """Of each ballot's candidates, and whether they are right; padded with zeros."""
        counts = torch.tensor([len(ballot.right) for ballot in ballots])
        used = torch.arange(int(counts.max())) < counts[:, None]
        scores = self(torch.from_numpy(np.concatenate([b.clues for b in ballots])).float())
        right = torch.from_numpy(np.concatenate([ballot.right for ballot in ballots]))
        padded = torch.full(used.shape, -torch.inf).masked_scatter(used, scores)
        return padded.softmax(1), torch.zeros_like(used).masked_scatter(used, right)


def fit(ballots: list[Ballot], steps: int = STEPS) -> Vote:
    torch.manual_seed(0)
    vote = Vote(torch.from_numpy(np.concatenate([b.clues for b in ballots[::20]])).float())
    adam = torch.optim.Adam(vote.parameters())
    for step in range(steps):
        batch = [ballots[i] for i in torch.randint(len(ballots), (BATCH,)).tolist()]
        probabilities, right = vote.probabilities(batch)
        loss = -((probabilities * right).sum(1) + WRONG_TRUTH).log().mean()
        for layer in vote.direct, vote.hidden, vote.output:
            loss += DECAY * layer.weight.square().sum()
        adam.param_groups[0]["lr"] = RATE * (1 - step / steps)
        adam.zero_grad()
        loss.backward()
        adam.step()
    return vote.requires_grad_(False)


def cautious_fit(ballots: list[Ballot]) -> Vote:
    vote = fit(ballots)
    vote.direct.weight[0, 0] += CAUTION * vote.scale[0]
    return vote


def header(vote: Vote) -> str:
    def numbers(values: Tensor) -> str:
        rows = (", ".join(f"{v:7.4f}f" for v in row) for row in values.flatten().split(8))
        return "{" + ",\n     ".join(rows) + "}"

    hidden = vote.hidden.weight / vote.scale
    rows = "".join(f"    {numbers(row)},\n" for row in hidden.T)
    return f"""\
/* Written by `make fit-vote`. The weights follow vote_clues. */
#ifndef OCR_RECOGNIZE_VOTE_WEIGHTS_H
#define OCR_RECOGNIZE_VOTE_WEIGHTS_H

// clang-format off
static const float VOTE_DIRECT[] =
    {numbers(vote.direct.weight / vote.scale)};
static const float VOTE_BIASES[] =
    {numbers(vote.hidden.bias - hidden @ vote.mean)};
static const float VOTE_HIDDEN[][{HIDDEN}] = {{
{rows}}};
static const float VOTE_OUTPUT[] =
    {numbers(vote.output.weight)};
// clang-format on

#endif
"""
