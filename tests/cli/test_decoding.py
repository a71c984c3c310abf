"""The pixels that each decoder gives, against those that were saved."""

import io
import random
import resource
import struct
import subprocess
import zlib

import image_files as files
import pytest
from image_files import save
from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat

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


def assert_close(got, want, mean_error=0):
    assert got.size == want.size
    difference = ImageChops.difference(got.convert("RGB"), want.convert("RGB"))
    assert max(ImageStat.Stat(difference).mean) <= mean_error


def is_corrupt(done):
    """By the last line, since Debian's libjxl prints its own complaints."""
    return done.returncode == 1 and done.stderr.splitlines()[-1].startswith(b"corrupt: ")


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
    ("colour", "-colorspace CMYK -depth 16 -interlace Plane tif:-", 1),
    ("colour", "-colorspace CMYK -alpha on tif:-", 1),
    ("colour", "-type TrueColor -depth 12 tif:-", 1),
    ("colour", "-type TrueColor -interlace Plane -define tiff:tile-geometry=64x32 tif:-", 0),
    ("grey", "-depth 24 -define tiff:endian=msb tif:-", 0),
    ("grey", "-depth 32 -define quantum:format=floating-point -compress Zip tif:-", 0),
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


def odd_tiffs(grey):
    """Each shows the grey picture: the arguments of files.tiff after the size."""
    values = list(grey.tobytes())
    zeros, ink = [0] * len(values), [255 - v for v in values]

    def times(factor, plane=values):
        return [v * factor for v in plane]

    unspecified, premultiplied, alpha = ({files.EXTRA_SAMPLES: [kind]} for kind in range(3))
    signed, floats = ({files.SAMPLE_FORMAT: [kind]} for kind in (2, 3))
    ramp = list(range(255, -1, -1))
    return {
        "rgb-padded": ([values] * 3 + [zeros], 8, files.RGB, unspecified),
        "rgb-with-a-selection": ([values] * 3 + [values[::-1]], 8, files.RGB, unspecified),
        "rgb-unnamed-alpha": ([zeros] * 3 + [ink], 8, files.RGB),
        "rgb-with-infrared": ([values] * 3 + [[90] * len(values)], 8, files.RGB, unspecified),
        "grey-padded": ([values, zeros], 8, files.GREY, unspecified),
        "grey-padded-planar": ([values, zeros], 8, files.GREY, unspecified, True),
        "10-in-16": ([times(4)], 16, files.GREY),
        "12-in-16-rgb": ([times(16)] * 3, 16, files.RGB),
        "12-in-16-inverted": ([times(16, ink)], 16, files.WHITE_IS_ZERO),
        "12-in-16-alpha": ([times(16), [4095] * len(values)], 16, files.GREY, alpha),
        "8-in-32": ([values], 32, files.GREY, signed),
        "signed": ([[v * 257 - 32768 for v in values]], 16, files.GREY, signed),
        "half-float": ([times(1 / 255)], 16, files.GREY, floats),
        "float-to-255": ([times(1.0)], 64, files.GREY, floats),
        "grey-alpha-16": ([zeros, times(257, ink)], 16, files.GREY, alpha),
        "grey-premultiplied": ([zeros, ink], 8, files.GREY, premultiplied),
        "cmyk-16": ([zeros] * 3 + [times(257, ink)], 16, files.CMYK),
        "palette-of-bytes": ([ink], 8, files.PALETTE, {files.COLOUR_MAP: ramp * 3}),
        "ycbcr-planar": ([values, zeros, zeros], 8, files.YCBCR, {files.SUBSAMPLING: [2, 2]}, True),
    }


@pytest.mark.parametrize("name", odd_tiffs(Image.new("L", (1, 1))))
def test_odd_tiffs(decode, pictures, name):
    grey = pictures["grey"]
    assert_close(decode(files.tiff(grey.size, *odd_tiffs(grey)[name])), grey)


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("bits", [1, 2, 4, 6])
def test_tiff_with_few_bits_of_rgb(decode, pictures, bits, planar):
    colour, top = pictures["colour"], 2**bits - 1
    planes = [[v >> 8 - bits for v in plane.tobytes()] for plane in colour.split()]
    want = colour.point(lambda v: round((v >> 8 - bits) * 255 / top))
    assert_close(decode(files.tiff(colour.size, planes, bits, files.RGB, planar=planar)), want)


def test_unnamed_alpha_keeps_black_text_beside_a_logo(decode, pictures):
    image = cutout(pictures["grey"], 0)
    image.paste((200, 0, 0, 255), (0, 0, 8, 8))
    data = files.tiff(image.size, [list(p.tobytes()) for p in image.split()], 8, files.RGB)
    assert_close(decode(data), Image.alpha_composite(Image.new("RGBA", image.size, "white"), image))


def test_tiff_with_planes_of_ycbcr(decode, pictures):
    colour = pictures["colour"]
    planes = [list(plane.tobytes()) for plane in colour.convert("YCbCr").split()]
    data = files.tiff(colour.size, planes, 8, files.YCBCR, {files.SUBSAMPLING: [1, 1]}, True)
    assert_close(decode(data), colour, 2)


@pytest.mark.parametrize("kind", ["PNG", "PPM", "JPEG2000", "JXL"])
def test_ten_bits_in_sixteen(decode, pictures, kind):
    grey = pictures["grey"]
    samples = files.pack_rows([4 * v for v in grey.tobytes()], grey.width, 16)
    deep = Image.frombytes("I;16", grey.size, samples)
    data = files.jpeg_xl(deep, "-d", "0") if kind == "JXL" else save(deep, kind)
    assert_close(decode(data), grey)


@pytest.mark.parametrize(
    ("mode", "options", "error"),
    [
        ("L", {}, 0),
        ("RGB", {"no_jp2": True}, 0),
        ("RGB", {"tile_size": (64, 32)}, 0),
        ("RGB", {"irreversible": True, "mct": 1, "quality_layers": [20, 3]}, 2),
        ("YCbCr", {}, 2),
        ("CMYK", {}, 0),
    ],
)
def test_jpeg_2000(decode, pictures, mode, options, error):
    want = pictures["grey" if mode == "L" else "colour"]
    assert_close(decode(save(want.convert(mode), "JPEG2000", **options)), want, error)


def test_jpeg_2000_with_subsampled_colour(decode, pictures):
    want = pictures["colour"].resize((192, 96))
    luma, *chroma = want.convert("YCbCr").split()
    raw = luma.tobytes() + b"".join(plane.reduce(2).tobytes() for plane in chroma)
    layout = "-F", "192,96,3,8,u@1x1:2x2:2x2", "-mct", "0"
    assert_close(decode(files.encode("opj_compress", raw, (".raw", ".jp2"), *layout)), want, 10)


def test_jpeg_2000_resolution(decode, pictures):
    data = save(pictures["grey"], "JPEG2000")
    at = data.index(b"jp2h") - 4
    end = at + int.from_bytes(data[at : at + 4], "big")
    box = struct.pack(">I4sI4s4H2b", 26, b"res ", 18, b"resc", 200, 254, 300, 254, 4, 4)
    data = data[:at] + struct.pack(">I", end - at + 26) + data[at + 4 : end] + box + data[end:]
    assert decode(data).info["dpi"] == (300, 200)


@pytest.mark.parametrize("picture", ["grey", "colour"])
@pytest.mark.parametrize(("options", "error"), [("-d 0", 0), ("-d 0.5 --container=1", 5)])
def test_jpeg_xl(decode, pictures, picture, options, error):
    want = pictures[picture]
    assert_close(decode(files.jpeg_xl(want, *options.split())), want, error)


def test_jpeg_xl_from_a_turned_jpeg(decode, pictures):
    exif = Image.Exif()
    exif[0x112] = 6
    jpeg = save(pictures["grey"].transpose(STORED[6]), "JPEG", exif=exif, quality=95)
    assert_close(decode(files.encode("cjxl", jpeg, (".jpg", ".jxl"))), pictures["grey"], 1)


@pytest.mark.parametrize("gap", [2, 1024, 5000])
@pytest.mark.parametrize("kind", ["bmp3:-", "-alpha on bmp:-", "-define bmp:subtype=RGB565 bmp:-"])
def test_bmp_with_a_palette_beside_true_colour(decode, pictures, kind, gap):
    command = ["convert", "png:-", "-type", "TrueColor", *kind.split()]
    data = subprocess.check_output(command, input=save(pictures["colour"], "PNG"))
    assert_close(decode(files.with_gap(data, gap)), decode(data))


def test_an_animated_webp_keeps_its_canvas(decode, pictures):
    want = Image.new("L", (400, 200), 255)
    want.paste(pictures["grey"], (30, 50))
    frame = cutout(pictures["grey"], 0)
    assert_close(decode(files.animated_webp(frame, (30, 50), want.size)), want)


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


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "TIFF", "JPEG2000", "JXL"])
def test_transparency_gets_the_opposite_background(decode, pictures, kind):
    grey = pictures["grey"]
    for ink, want in (0, grey), (255, ImageOps.invert(grey)):
        image = cutout(grey, ink)
        data = (
            files.jpeg_xl(image, "-d", "0") if kind == "JXL" else save(image, kind, lossless=True)
        )
        assert_close(decode(data), want)


def outlined(grey, fill, outline, width):
    image = Image.new("RGB", grey.size, tuple(outline))
    image.paste(tuple(fill), mask=ImageOps.invert(grey))
    image.putalpha(ImageOps.invert(grey.filter(ImageFilter.MinFilter(2 * width + 1))))
    return image


@pytest.mark.parametrize(("size", "width"), [(20, 1), (24, 2), (48, 2), (60, 6)])
@pytest.mark.parametrize(
    ("fill", "outline", "ground"),
    [
        ((235, 235, 235), (16, 16, 16), 0),
        ((255, 255, 0), (0, 0, 0), 0),
        ((140, 140, 140), (0, 0, 0), 0),
        ((60, 60, 60), (255, 255, 255), 255),
    ],
)
def test_outlined_letters_get_their_outline_as_ground(
    decode, render, fill, outline, ground, size, width
):
    image = outlined(render("- Is it, sir?\nI'll go...", size=size), fill, outline, width)
    assert decode(save(image, "PNG")).convert("L").getpixel((0, 0)) == ground


def test_plain_dark_text_beside_outlined_text_still_shows(decode, render):
    image = outlined(
        render("We took the last boat\nhome at last", margin=60), [255] * 3, [0] * 3, 2
    )
    image.alpha_composite(cutout(render("Part 2", margin=2), 0))
    assert decode(save(image, "PNG")).getpixel((0, 0)) >= 128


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


@pytest.mark.parametrize(
    "kind", ["PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "PPM", "JPEG2000", "JXL"]
)
@pytest.mark.parametrize("picture", ["grey", "colour"])
def test_a_truncated_file_is_corrupt(run_decoder, pictures, kind, picture):
    data = files.jpeg_xl(pictures[picture]) if kind == "JXL" else save(pictures[picture], kind)
    for size in 24, len(data) * 3 // 4, len(data) - 60:
        done = run_decoder(data[:size])
        assert is_corrupt(done), (size, done.stderr)


def test_a_changed_byte_in_png_pixels_is_corrupt(run_decoder, pictures):
    data = bytearray(save(pictures["grey"], "PNG", compress_level=0))
    data[-100] ^= 1
    assert run_decoder(bytes(data)).stderr.startswith(b"corrupt: ")
    start = data.index(b"IDAT")
    data[-16:-12] = struct.pack(">I", zlib.crc32(data[start:-16]))
    assert run_decoder(bytes(data)).stderr.startswith(b"corrupt: ")


@pytest.fixture(scope="module")
def page(render):
    words = random.Random(1).choices(
        ["river", "mountain", "invoice", "total", "1,742.50", "quick", "by"], k=120
    )
    return render("\n".join(" ".join(words[at::20]) for at in range(20)), size=24)


@pytest.mark.parametrize("compression", ["group4", "tiff_ccitt"])
@pytest.mark.parametrize("strip_size", [2048, 1 << 20])
def test_a_fax_coding_without_row_marks_reports_damage(run_decoder, page, compression, strip_size):
    bilevel = page.point(lambda v: 255 * (v > 127), "1")
    data = save(bilevel, "TIFF", compression=compression, strip_size=strip_size)
    start, size = max(files.strips_of(data), key=lambda strip: strip[1])
    assert run_decoder(data).returncode == 0
    for at in range(start + size // 5, start + size * 4 // 5, size // 5):
        assert is_corrupt(run_decoder(files.zeroed(data, at, min(512, size // 6))))


def test_a_flipped_bit_in_group_4_is_reported_or_harmless(run_decoder, page):
    bilevel = page.point(lambda v: 255 * (v < 128), "1")
    data = save(bilevel, "TIFF", compression="group4", strip_size=1 << 20)
    [(start, size)], chance = files.strips_of(data), random.Random(2)
    for _ in range(30):
        flipped = bytearray(data)
        flipped[start + chance.randrange(size)] ^= 1 << chance.randrange(8)
        if not is_corrupt(done := run_decoder(bytes(flipped))):
            got = Image.open(io.BytesIO(done.stdout))  # shifted at worst, so the ink is all there
            assert got.histogram()[255] == pytest.approx(bilevel.histogram()[255], rel=0.05)


def test_a_bad_line_of_a_fax_is_passed_over(decode, page):
    bilevel = page.point(lambda v: 255 * (v > 127), "1")
    data = bytearray(save(bilevel, "TIFF", compression="group3", strip_size=1 << 20))
    [(start, size)] = files.strips_of(data)
    data[start + size // 2] ^= 0x10
    got = decode(bytes(data))
    assert got.tobytes() != bilevel.convert("L").tobytes()
    assert_close(got, bilevel, 1)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("GIF", {}),
        ("JPEG", {}),
        ("JPEG", {"optimize": True}),
        ("JPEG", {"progressive": True}),
        ("JPEG2000", {}),
        ("JXL", {}),
        ("PNG", {}),
    ],
)
def test_a_zeroed_tail_is_corrupt(run_decoder, page, kind, options):
    data = files.jpeg_xl(page) if kind == "JXL" else save(page, kind, **options)
    for tenths in 3, 6, 8:
        assert is_corrupt(run_decoder(files.zeroed(data, len(data) * tenths // 10, len(data))))


@pytest.mark.parametrize("kind", ["GIF", "JPEG"])
def test_a_zeroed_sector_is_corrupt(run_decoder, page, kind):
    data = save(page, kind)
    for tenths in range(1, 10):
        assert is_corrupt(run_decoder(files.zeroed(data, len(data) * tenths // 10, 512)))


@pytest.mark.parametrize("picture", ["grey", "colour"])
def test_a_progressive_jpeg_cut_between_scans(run_decoder, decode, pictures, picture):
    data = save(pictures[picture], "JPEG", progressive=True)
    scans = [at for at in range(len(data)) if data.startswith(b"\xff\xda", at)]
    assert len(scans) > 5
    for at in scans[1:]:
        assert is_corrupt(run_decoder(data[:at]))
    assert is_corrupt(run_decoder(data[: scans[1]] + b"\xff\xd9"))
    assert_close(decode(data[:-2]), decode(data))


@pytest.mark.parametrize("options", [{}, {"optimize": True}, {"progressive": True}])
def test_padding_after_a_jpeg_is_no_damage(decode, page, options):
    data = save(ImageOps.expand(page, 300, 255), "JPEG", **options)
    for padded in data + bytes(900), data[:-2] + bytes(900) + data[-2:]:
        assert decode(padded).tobytes() == decode(data).tobytes()


def test_a_jpeg_2000_cut_between_tiles(run_decoder, pictures):
    data = save(pictures["grey"], "JPEG2000", tile_size=(64, 64))
    assert is_corrupt(run_decoder(data[: data.rindex(b"\xff\x90")]))


@pytest.mark.parametrize("kind", ["JPEG2000", "JXL", "GIF"])
def test_low_memory_is_not_taken_for_damage(ocr_path, tmp_path, kind):
    program = ocr_path.with_name("decode_image")
    if b"__asan_init" in program.read_bytes():
        pytest.skip("the sanitizer needs unlimited address space")
    image = Image.new("L", (4000, 3000), 255)
    data = files.jpeg_xl(image, "-d", "0", "-e", "1") if kind == "JXL" else save(image, kind)
    (tmp_path / "a").write_bytes(data)
    done = subprocess.run(
        [program, tmp_path / "a"],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (50 << 20, 50 << 20)),
    )
    assert (done.returncode, done.stderr) == (1, b"memory: out of memory\n")
