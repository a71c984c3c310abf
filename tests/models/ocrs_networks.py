"""Networks with the architecture of ocrs, trained for seconds to read four digits in one face.

The published weights are not ours to ship. These stand in for them: every layer is trained, but on
a label for each column and not with CTC, which needs thousands of steps before it reads anything.
"""

import itertools
import random
import sys
from pathlib import Path

import numpy as np
import onnx
import torch
import torch.nn.functional as F
from PIL import Image, ImageDraw, ImageFont
from torch import nn

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "models" / "train"))
from alphabet import REFERENCE_ALPHABET  # noqa: E402
from export import to_onnx  # noqa: E402
from nets import Reference  # noqa: E402

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
DIGITS = "0247"  # none looks like a part of another, as a 1 does in a 4
GOOD_STEPS, FALLING_STEPS, MAX_STEPS = 8, 60, 1000


def to_tensor(images):
    return torch.from_numpy(np.stack(images) / np.float32(255) - 0.5)[:, None].contiguous(
        memory_format=torch.channels_last
    )


def fit(net, batch, loss, rate, has_learnt):
    """At the full rate until has_learnt(step, outputs, labels) holds for a run of steps, which
    takes longer on some processors than on others. Then the rate falls to nothing."""
    optimizer = torch.optim.Adam(net.parameters(), rate, betas=(0.8, 0.95), fused=True)
    for layer in net.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.momentum = 0.2
    good, left = 0, FALLING_STEPS
    for step in range(MAX_STEPS):
        # The statistics of batches this small are noisy, so they are fixed early.
        net.train(step < 20)
        images, labels = batch()
        optimizer.zero_grad()
        loss(outputs := net(images), labels).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 1)
        optimizer.step()
        good = good + 1 if good >= GOOD_STEPS or has_learnt(step, outputs, labels) else 0
        left -= good >= GOOD_STEPS
        if left == 0:
            return net.eval()
        optimizer.param_groups[0]["lr"] = rate * left / FALLING_STEPS
    raise SystemExit(f"{type(net).__name__} has not learnt in {MAX_STEPS} steps")


def digit_line(rng, width=128):
    """A 64-px line, and the class of each step: a character's in its middle, else the blank."""
    font = ImageFont.truetype(FONT, rng.randint(52, 68))
    image, labels = Image.new("L", (width, 64), 255), [0] * (width // 4 + 1)
    x, y = rng.uniform(0, 20), rng.uniform(26, 35)
    while x + (advance := font.getlength("0")) < width:
        char = rng.choice(DIGITS)
        ImageDraw.Draw(image).text((x, y), char, 0, font, anchor="lm")
        for step in range(round((x + 0.3 * advance) / 4), round((x + 0.7 * advance) / 4) + 1):
            labels[step] = 1 + REFERENCE_ALPHABET.index(char)
        x += advance
    return np.asarray(image), labels


def train_recognizer():
    rng = random.Random(0)
    torch.manual_seed(0)

    def batch():
        images, labels = zip(*(digit_line(rng) for _ in range(3)), strict=True)
        return to_tensor(images), torch.tensor(labels)

    net = Reference().to(memory_format=torch.channels_last)
    for name, bias in net.grus.named_parameters():
        if "bias_ih" in name:  # a nearly shut update gate keeps each step to its own columns
            nn.init.constant_(bias.chunk(3)[1], -2)

    def tells_digits_apart(_, outputs, labels):
        return ((outputs[..., 1:].argmax(2) + 1 == labels) | (labels == 0)).all()

    return fit(net, batch, lambda y, t: F.nll_loss(y.transpose(1, 2), t), 1e-3, tells_digits_apart)


def separable_twice(inputs, outputs):
    layers = []
    for width in (inputs, outputs):
        layers += [
            nn.Conv2d(width, width, 3, padding=1, groups=width, bias=False),
            nn.Conv2d(width, outputs, 1, bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(),
        ]
    return nn.Sequential(*layers)


class WordDetector(nn.Module):
    """A U-Net of separable convolutions, from grey pixels to the probability of a word."""

    def __init__(self):
        super().__init__()
        pairs = list(itertools.pairwise([8, 16, 32, 32, 64, 128, 256]))
        self.first = separable_twice(1, 8)
        self.down = nn.ModuleList(separable_twice(fine, coarse) for fine, coarse in pairs)
        self.grow = nn.ModuleList(nn.ConvTranspose2d(coarse, fine, 3, 2) for fine, coarse in pairs)
        self.merge = nn.ModuleList(separable_twice(2 * fine, fine) for fine, _ in pairs)
        self.last = nn.Conv2d(8, 1, 1)

    def forward(self, image):
        levels = [self.first(image)]
        for down in self.down:
            levels.append(F.max_pool2d(down(levels[-1]), 2))
        x = levels.pop()
        for grow, merge in zip(self.grow[::-1], self.merge[::-1], strict=True):
            skip = levels.pop()
            x = merge(torch.cat([grow(x)[:, :, : skip.shape[2], : skip.shape[3]], skip], 1))
        return self.last(x).sigmoid()


def word_tile(rng):
    """Numbers on a page, and their boxes shrunk by 3 pixels."""
    image, mask = Image.new("L", (192, 128), 255), Image.new("F", (192, 128))
    font = ImageFont.truetype(FONT, rng.randint(20, 34))
    for y in range(rng.randint(-10, 30), 128, rng.randint(42, 90)):
        x = rng.randint(-40, 120)
        while x < 192:
            word = str(rng.randrange(10 ** rng.randint(2, 5)))
            ImageDraw.Draw(image).text((x, y), word, 0, font, anchor="lm")
            width, half = font.getlength(word), font.size / 2
            ImageDraw.Draw(mask).rectangle((x + 3, y - half + 3, x + width - 4, y + half - 4), 1)
            x += width + rng.choice([half, half, 200])
    return np.asarray(image), np.asarray(mask)


def train_detector():
    rng = random.Random(0)
    torch.manual_seed(0)

    def batch():
        images, masks = zip(*(word_tile(rng) for _ in range(2)), strict=True)
        return to_tensor(images), torch.from_numpy(np.stack(masks))[:, None]

    net = WordDetector().to(memory_format=torch.channels_last)
    return fit(net, batch, F.binary_cross_entropy, 1e-2, lambda step, *_: step > 40)


def main():
    """Writes the two files into a folder, under the publisher's names."""
    folder = Path(sys.argv[1])
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.onnx.export(
        train_detector(),
        (torch.zeros(1, 1, 800, 600),),
        folder / "text-detection.onnx",
        input_names=["image"],
        output_names=["mask"],
        dynamic_axes={"image": {0: "batch"}},
        opset_version=16,
        dynamo=False,
    )
    onnx.save(to_onnx(train_recognizer(), int8=False), folder / "text-recognition.onnx")


if __name__ == "__main__":
    main()
