"""Steps of several networks at once, each on its own stream where there is CUDA."""

import contextlib
import copy
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import augment
import losses
import samples
import torch
import weights
from alphabet import LATIN, reference_classes
from description import CROP_HEIGHT
from learner import LAYOUT, Learner
from replay import Replay
from synth.lines import DIETS, KINDS, WIDTHS
from synth.views import SIDE
from torch import Tensor, nn

# Each learns also from the first that is in the run, whose frames it copies.
FAMILY = ("careful", "recognizer", "swift", "latin")
READERS = (*FAMILY, "reference")
CALIBRATION_COLUMNS, CALIBRATION_TILES = 16_000, 8  # of a batch


class Run:
    def __init__(
        self,
        nets: dict[str, nn.Module],
        teacher: nn.Module | None,
        alphabet: str,
        replays: dict[str, Replay],
        device: torch.device,
        lesson: bool = False,
    ) -> None:
        """With a `lesson`, the detector is held to its first self on all other tiles."""
        self.replays, self.cuda = replays, device.type == "cuda"
        self.learners = {
            name: Learner(net, device, frozen=lesson and name == "detector")
            for name, net in nets.items()
        }
        self.anchor = copy.deepcopy(nets["detector"]).eval() if lesson else None
        self.readers = [name for name in READERS if name in nets]
        self.teacher = teacher.to(device).to(memory_format=LAYOUT).eval() if teacher else None
        self.reference_classes = torch.tensor(reference_classes(alphabet), device=device)
        self.factors = {
            name: torch.tensor([DIETS[name].factors.get(kind, 1.0) for kind in KINDS]).to(device)
            for name in self.readers
            if name in DIETS and len(self.readers) > 1
        }
        self.streams = {name: torch.cuda.Stream() for name in nets} if self.cuda else {}
        self.losses: dict[str, list[Tensor]] = defaultdict(list)
        self.in_use: deque[object] = deque(maxlen=3)  # tensors that other streams may still read

    def on(self, name: str) -> AbstractContextManager[Any]:
        return torch.cuda.stream(self.streams[name]) if self.cuda else contextlib.nullcontext()

    def follow(self, name: str | None, other: str | None) -> None:
        """Makes a network's stream wait for another's. None is the default stream."""
        if self.cuda:
            own, ahead = (
                self.streams[n] if n else torch.cuda.default_stream() for n in (name, other)
            )
            own.wait_stream(ahead)

    def synchronize(self) -> None:
        if self.cuda:
            torch.cuda.synchronize()

    def shapes(self, name: str) -> list[tuple[int, ...]]:
        if name == "detector":
            return [(self.replays["tiles"].size, 3, SIDE, SIDE)]
        return [(self.replays["lines"].batch_rows(w), 1, CROP_HEIGHT, w) for w in WIDTHS]

    def capture(self, names: Iterable[str]) -> None:
        for name in names:
            for shape in self.shapes(name):
                self.learners[name].capture(shape)
                for replay in self.replays.values():  # so that the rendering does not wait
                    replay.take_in(0)
        self.synchronize()

    def fill(self, lines: int, tiles: int) -> None:
        """Waits for the first samples."""
        for name, replay in self.replays.items():
            while (wanted := (tiles if name == "tiles" else lines) - replay.rendered) > 0:
                replay.take_in(wanted)
                time.sleep(0.01)
        self.synchronize()

    def line_losses(self, name: str, scores: Tensor, labels: Tensor, lengths: Tensor) -> Tensor:
        if name in ("swift", "latin"):  # lines that they cannot spell are left to a teacher
            spelt = labels.amax(1) <= len(LATIN)
            return losses.ctc_loss(scores, labels.clamp(max=len(LATIN)), lengths) * spelt
        own = self.reference_classes[labels] if name == "reference" else labels
        return losses.ctc_loss(scores, own, lengths)

    def shares(self, name: str, lines: samples.Lines) -> Tensor | None:
        """How much each line counts, where the samples were not drawn for this recogniser."""
        if name not in self.factors:
            return None
        beyond = torch.where(lines.labels.amax(1) > len(LATIN), DIETS[name].beyond_latin, 1.0)
        return (self.factors[name][lines.origins] * beyond)[:, None, None]

    def read(self, rate: float) -> None:
        batch = self.replays["lines"].draw()
        lines = samples.unpack_lines(batch.rows, batch.kind)
        lengths, x, scores = lines.lengths.cpu(), augment.crops(lines.crops), {}
        with torch.no_grad():
            taught = self.teacher(x.contiguous(memory_format=LAYOUT)) if self.teacher else None
        for name in self.readers:
            self.follow(name, None)
            with self.on(name):
                scores[name] = self.learners[name].forward(x)
        first = self.readers[0]
        # What the large one reads at once may still teach its pupils.
        judge = "recognizer" if "recognizer" in self.readers else first
        for name in self.readers[1:]:
            self.follow(name, first)
        for name in self.readers:
            with self.on(name):
                each = self.line_losses(name, scores[name], lines.labels, lengths)
                value = losses.robust_mean(each, lengths)
                self.losses[name].append(value.detach())
                if name in FAMILY and (taught is not None or name != first):
                    target = scores[first].detach() if taught is None else taught
                    if name == "latin":  # it has no class for the rest
                        target = target[..., : len(LATIN) + 1].log_softmax(2)
                    value = value + losses.distillation_loss(scores[name], target, lengths)
                self.learners[name].backward(value, scores[name], rate, self.shares(name, lines))
                if name == judge:
                    spread = lines.lengths + losses.SPARE_LENGTH
                    self.replays["lines"].shown(batch, each.detach() / spread)
        self.in_use.append((batch, x, lines, scores, taught))

    def detect(self, rate: float) -> None:
        with self.on("detector"):
            batch = self.replays["tiles"].draw()
            images, target, new = samples.unpack_tiles(batch.rows)
            maps = self.learners["detector"].forward(x := augment.tiles(images))
            if self.anchor:
                with torch.no_grad(), self.learners["detector"].autocast():
                    taught = self.anchor(x[~new].contiguous(memory_format=LAYOUT))
                value = losses.lesson_loss(maps, target, taught, new)
            else:
                value = losses.detection_loss(maps, target)
            self.learners["detector"].backward(value, maps, rate)
            self.losses["detector"].append(value.detach())
            self.replays["tiles"].shown(batch)

    def step(self, rate: float) -> None:
        if "lines" in self.replays:
            self.read(rate)
        if "tiles" in self.replays:
            self.detect(rate)

    def report(self, seconds: float, step: int) -> None:
        self.synchronize()
        means = {name: torch.stack(values).mean() for name, values in self.losses.items()}
        counts = (f"{replay.rendered} {name}" for name, replay in self.replays.items())
        figures = (f"{name} {mean:.4f}" for name, mean in means.items())
        print(f"{seconds:5.0f} s, step {step}:", *figures, "from", *counts, flush=True)
        if not all(values[-1].isfinite() for values in self.losses.values()):
            raise SystemExit("the loss is no longer a number: try a lower --rate")
        self.losses.clear()

    def calibration_batch(self, name: str) -> Tensor:
        """An even draw, not the hard samples."""
        if name == "detector":
            rows = self.replays["tiles"].draw(evenly=True).rows[:CALIBRATION_TILES]
            return augment.tiles(samples.unpack_tiles(rows).images)
        width, _, rows = self.replays["lines"].draw(evenly=True)
        return augment.crops(samples.unpack_lines(rows[: CALIBRATION_COLUMNS // width], width)[0])

    def save(self, folder: Path, batches: int) -> None:
        self.synchronize()
        for name, learner in self.learners.items():
            net = learner.finish([self.calibration_batch(name) for _ in range(batches)])
            weights.save(net, name, folder)
        self.synchronize()
