"""Pictures without text: photographs for backgrounds, cut-out objects and icons."""

import io
import random
import re
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from prepare import debian

SAMPLES = "astronaut brick camera chelsea coffee coins grass gravel motorcycle_left rocket"
# Icons are taught as nothing, so Font Awesome is used without its letters, ticks, crosses, boxes,
# stars, arrows and bullets.
LIKE_CHARACTERS = {*range(0xF031, 0xF036), 0xF0CC, 0xF0CD, 0xF0D5, 0xF0E1, 0xF128, 0xF12B, 0xF12C}
LIKE_CHARACTERS |= {0xF00C, 0xF00D, 0xF046, 0xF058, 0xF05D, 0xF067, 0xF069, 0xF096, 0xF14A}
LIKE_CHARACTERS |= {0xF005, *range(0xF060, 0xF064), 0xF04B, 0xF04D, 0xF0C8, 0xF10C, 0xF111}
OBJECTS = re.compile(
    r"/(animals|clothes|food|hobbies|household|people|plants|sports|vehicles|houses|monuments"
    r"|buildings|decorations|tools|transportation|containers)/"
)


def encode(image: Image.Image, side: int, quality: int) -> bytes:
    image.thumbnail((side, side))
    image.save(out := io.BytesIO(), "WEBP", quality=quality, alpha_quality=40)
    return out.getvalue()


def photo_files() -> Iterator[Path]:
    for package in "mate-backgrounds", "lomiri-wallpapers-16.04", "ukui-wallpapers":
        yield from debian.files(package, "*.jpg")
    yield from debian.files("plasma-workspace-wallpapers", "images/2560x1600.jpg")
    yield from debian.files("python3-skimage", *(f"data/{name}.*g" for name in SAMPLES.split()))
    yield from (
        p for p in debian.files("wesnoth-1.16-data", "story/**/*.jpg") if "map" not in p.name
    )


def photos() -> Iterator[bytes]:
    for path in photo_files():
        image = Image.open(path)
        image.draft("RGB", (800, 800))
        yield encode(image.convert("RGB"), 720, 55)


def objects(package: str, count: int) -> Iterator[bytes]:
    paths = [
        path
        for path in debian.files(package, "*.png")
        if OBJECTS.search(str(path)) and 3000 < path.stat().st_size < 200_000
    ]
    for path in random.Random(0).sample(paths, min(count, len(paths))):
        yield encode(Image.open(path).convert("RGBA"), 160, 50)


def icons() -> Iterator[bytes]:
    for path in debian.files("fonts-font-awesome", "FontAwesome.otf"):
        font = ImageFont.truetype(path, 40)
        # Later icons are mostly logos, which hold letters.
        for code in range(0xF000, 0xF150):
            image = Image.new("RGBA", (52, 52))
            ImageDraw.Draw(image).text((26, 26), chr(code), "black", font, anchor="mm")
            if image.getbbox() and code not in LIKE_CHARACTERS:
                yield encode(image.crop(image.getbbox()), 52, 50)


def collect() -> dict[str, list[bytes]]:
    return {
        "photos": list(photos()),
        "objects": [*objects("tuxpaint-stamps-default", 450), *objects("openclipart-png", 400)],
        "icons": list(icons()),
    }
