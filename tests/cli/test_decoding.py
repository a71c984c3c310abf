"""The pixels that each decoder gives, against those that were saved."""

import io
import struct
import subprocess
import zlib

import pytest
from PIL import Image, ImageChops, ImageOps, ImageStat

T = Image.Transpose
# How pixels are stored so that each EXIF orientation shows them upright.
STORED = {
    2: T.FLIP_LEFT_RIGHT,
    3: T.ROTATE_180,
    4: T.FLIP_TOP_BOTTOM,
    5: T.TRANSPOSE,
    6: T.ROTATE_90,
    7: T.TRANSVERSE,
    8: T.ROTATE_270,
}


@pytest.fixture(scope="module")
def run_decoder(ocr_path):
    def run(data, page=1):
        command = [ocr_path.with_name("decode_image"), "/dev/stdin", str(page)]
        return subprocess.run(command, input=data, capture_output=True, timeout=60)

    return run


@pytest.fixture(scope="module")
def decode(run_decoder):
    def run(data, page=1):
        done = run_decoder(data, page)
        assert (done.returncode, done.stderr) == (0, b"")
        image = Image.open(io.BytesIO(done.stdout))
        image.info["dpi"] = tuple(map(float, done.stdout.split(b"\n", 2)[1].split()[1:]))
        return image

    return run


@pytest.fixture(scope="module")
def pictures(render):
    grey = render("Pack 12 boxes\nby Friday.", size=24, margin=11)
    colour = ImageOps.colorize(grey, "#1010a0", "#fff0a0")
    return {
        "grey": grey,
        "colour": colour,
        "bilevel": grey.point(lambda v: 255 * (v > 127), "1"),
        "palette": colour.quantize(16),
    }


def save(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def assert_close(got, want, mean_error=0):
    assert got.size == want.size
    difference = ImageChops.difference(got.convert("RGB"), want.convert("RGB"))
    assert max(ImageStat.Stat(difference).mean) <= mean_error


def cutout(grey, ink):
    return Image.merge("RGBA", [Image.new("L", grey.size, ink)] * 3 + [ImageOps.invert(grey)])


# The picture, the arguments of ImageMagick's convert, and the mean error allowed.
CONVERSIONS = [
    ("grey", "png:-", 0),
    ("colour", "png24:-", 0),
    ("colour", "png32:-", 0),
    ("colour", "png48:-", 0),
    ("colour", "png64:-", 0),
    ("colour", "-interlace PNG png24:-", 0),
    ("palette", "png8:-", 0),
    ("bilevel", "png:-", 0),
    ("bilevel", "-interlace PNG png:-", 0),
    ("grey", "-depth 4 png:-", 4),
    ("grey", "-depth 16 -define png:bit-depth=16 png:-", 0),
    ("grey", "-quality 95 jpg:-", 1),
    ("colour", "-quality 95 jpg:-", 3),
    ("colour", "-quality 95 -interlace JPEG jpg:-", 3),
    ("colour", "-quality 95 -colorspace CMYK jpg:-", 3),
    ("bilevel", "-compress Group4 tif:-", 0),
    ("bilevel", "-compress Fax -define tiff:fill-order=lsb tif:-", 0),
    ("bilevel", "-compress Group4 -define tiff:tile-geometry=64x32 tif:-", 0),
    ("bilevel", "-compress None -depth 1 -define tiff:rows-per-strip=7 tif:-", 0),
    ("grey", "-compress LZW -define tiff:rows-per-strip=7 tif:-", 0),
    ("grey", "-negate -define quantum:polarity=min-is-white tif:-", 0),
    ("grey", "-depth 4 tif:-", 4),
    ("grey", "-depth 16 -define tiff:endian=msb tif:-", 0),
    ("colour", "-type TrueColor -compress Zip tif:-", 0),
    ("colour", "-type TrueColor -define tiff:tile-geometry=64x32 tif:-", 0),
    ("colour", "-type TrueColor -interlace Plane -define tiff:rows-per-strip=7 tif:-", 0),
    ("colour", "-type TrueColor -depth 16 tif:-", 0),
    ("colour", "-type TrueColor -compress JPEG -quality 95 tif:-", 3),
    ("colour", "-colorspace CMYK tif:-", 1),
    ("colour", "tiff64:-", 0),
    ("palette", "-type Palette -compress RLE tif:-", 0),
    ("colour", "-define webp:lossless=true webp:-", 0),
    ("grey", "-quality 95 webp:-", 2),
    ("colour", "-type TrueColor bmp:-", 0),
    ("colour", "-type TrueColor bmp2:-", 0),
    ("colour", "-type TrueColorAlpha bmp:-", 0),
    ("colour", "-type TrueColor -define bmp:subtype=RGB565 bmp:-", 5),
    ("palette", "-type Palette -compress RLE bmp3:-", 0),
    ("palette", "-type Palette -compress None bmp3:-", 0),
    ("palette", "-type Palette bmp2:-", 0),
    ("bilevel", "bmp:-", 0),
    ("palette", "gif:-", 0),
    ("palette", "-interlace GIF gif:-", 0),
    ("bilevel", "pbm:-", 0),
    ("bilevel", "-compress None pbm:-", 0),
    ("grey", "-set comment scanned pgm:-", 0),
    ("grey", "-depth 12 pgm:-", 1),
    ("colour", "ppm:-", 0),
    ("colour", "-compress None ppm:-", 0),
]


@pytest.mark.parametrize(("picture", "arguments", "error"), CONVERSIONS)
def test_every_kind_of_file(decode, pictures, picture, arguments, error):
    command = ["convert", "png:-", *arguments.split()]
    data = subprocess.check_output(command, input=save(pictures[picture], "PNG"))
    got = decode(data)
    assert_close(got, pictures[picture], error)
    assert got.mode == ("L" if picture in ("grey", "bilevel") else "RGB")


@pytest.mark.parametrize("flags", [[], ["-A"], ["-b", "10"]])
def test_heic_and_avif(decode, pictures, tmp_path, flags):
    want = pictures["colour"].resize((192, 96))
    depth = "png48" if "-b" in flags else "png24"
    subprocess.run(["convert", "-", f"{depth}:{tmp_path}/a.png"], input=save(want, "PNG"))
    subprocess.check_call(["heif-enc", "-q", "90", *flags, "a.png", "-o", "a.x"], cwd=tmp_path)
    assert_close(decode((tmp_path / "a.x").read_bytes()), want, 12)


def test_bmp_with_runs_of_four_bits(decode):
    # The bottom row: a run and a literal. The top row: a jump and a run.
    runs = bytes([3, 0x12, 0, 3, 0x21, 0x20, 0, 0, 0, 2, 4, 0, 2, 0x11, 0, 1])
    palette = bytes([0] * 4 + [100] * 4 + [200] * 4)
    header = struct.pack("<IiiHHIIiiII", 40, 6, 2, 1, 4, 2, len(runs), 0, 0, 3, 0)
    got = decode(b"BM" + struct.pack("<III", 0, 0, 66) + header + palette + runs)
    assert list(got.tobytes()) == [0, 0, 0, 0, 100, 100, 100, 200, 100, 200, 100, 200]


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_an_animation_gives_its_first_frame(decode, pictures, kind):
    first = pictures["grey"]
    data = save(first, kind, save_all=True, append_images=[ImageOps.invert(first)], lossless=True)
    assert_close(decode(data), first)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize(
    ("kind", "picture"),
    [("PNG", "grey"), ("JPEG", "grey"), ("WEBP", "colour"), ("TIFF", "palette")],
)
def test_orientation(decode, pictures, kind, picture, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    stored = pictures[picture].transpose(STORED[orientation])
    lossy = {"quality": 95} if kind == "JPEG" else {}
    got = decode(save(stored, kind, exif=exif, lossless=True, **lossy))
    assert_close(got, pictures[picture], 1 if lossy else 0)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP"])
def test_resolution(decode, pictures, kind):
    assert decode(save(pictures["grey"], kind, dpi=(204, 98))).info["dpi"] == (204, 98)
    assert decode(save(pictures["grey"], kind, dpi=(1, 1))).info["dpi"] == (0, 0)


def test_resolution_from_exif_turns_with_the_image(decode, pictures):
    exif = Image.Exif()
    exif.update({0x112: 6, 0x11A: 200.0, 0x11B: 100.0, 0x128: 2})
    assert decode(save(pictures["grey"], "JPEG", exif=exif)).info["dpi"] == (100, 200)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "TIFF"])
def test_transparency_gets_the_opposite_background(decode, pictures, kind):
    grey = pictures["grey"]
    assert_close(decode(save(cutout(grey, 0), kind, lossless=True)), grey)
    assert_close(decode(save(cutout(grey, 255), kind, lossless=True)), ImageOps.invert(grey))


def test_dark_and_light_text_on_transparency_both_show(decode, pictures):
    grey = pictures["grey"]
    both = Image.new("RGBA", (grey.width, 2 * grey.height))
    both.paste(cutout(grey, 0), (0, 0))
    both.paste(cutout(grey, 255), (0, grey.height))
    got = decode(save(both, "PNG"))
    assert (got.getpixel((0, 0)), got.getextrema()) == (128, (0, 255))


@pytest.mark.parametrize("kind", ["PNG", "GIF"])
def test_white_that_was_cut_out_comes_back(decode, pictures, kind):
    indexed = Image.frombytes("P", pictures["grey"].size, pictures["grey"].tobytes())
    indexed.putpalette([v for v in range(256) for _ in range(3)])
    assert_close(decode(save(indexed, kind, transparency=255, optimize=False)), pictures["grey"])


def test_tinted_paper_turns_grey_but_late_colour_is_kept(decode, pictures):
    page = ImageOps.colorize(pictures["grey"], "#000000", "#fcf8ee")
    got = decode(save(page, "PNG"))
    assert got.mode == "L"
    assert_close(got, page.convert("L"), 1)
    page = pictures["grey"].convert("RGB")
    page.putpixel((5, page.height - 2), (255, 40, 40))
    assert_close(decode(save(page, "PNG")), page)


def test_tiff_pages_leave_out_thumbnails(decode, pictures, tmp_path):
    pictures["grey"].save(tmp_path / "1.tif")
    pictures["grey"].resize((20, 9)).save(tmp_path / "2.tif", tiffinfo={254: 1})
    pictures["colour"].save(tmp_path / "3.tif")
    subprocess.check_call(["tiffcp", "1.tif", "2.tif", "3.tif", "all.tif"], cwd=tmp_path)
    assert_close(decode((tmp_path / "all.tif").read_bytes(), 2), pictures["colour"])


def test_harmless_damage_is_passed_over(decode, pictures):
    grey = pictures["grey"]
    png, jpeg = save(grey, "PNG"), save(grey, "JPEG", quality=95)
    assert_close(decode(png + b"trailing bytes"), grey)
    assert_close(decode(png[:-12]), grey)
    bad_comment = struct.pack(">I", 3) + b"tEXta\0b" + bytes(4)
    assert_close(decode(png[:33] + bad_comment + png[33:]), grey)
    assert_close(decode(jpeg[:-2]), grey, 1)
    assert_close(decode(jpeg[:20] + b"\0\0\0" + jpeg[20:]), grey, 1)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "PPM"])
@pytest.mark.parametrize("picture", ["grey", "colour"])
def test_a_truncated_file_is_corrupt(run_decoder, pictures, kind, picture):
    data = save(pictures[picture], kind)
    for size in 24, len(data) * 3 // 4, len(data) - 60:
        done = run_decoder(data[:size])
        assert done.returncode == 1 and done.stderr.startswith(b"corrupt: "), (size, done.stderr)


def test_a_changed_byte_in_png_pixels_is_corrupt(run_decoder, pictures):
    data = bytearray(save(pictures["grey"], "PNG", compress_level=0))
    data[-100] ^= 1
    assert run_decoder(bytes(data)).stderr.startswith(b"corrupt: ")
    start = data.index(b"IDAT")
    data[-16:-12] = struct.pack(">I", zlib.crc32(data[start:-16]))
    assert run_decoder(bytes(data)).stderr.startswith(b"corrupt: ")
