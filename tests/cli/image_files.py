"""Writers for the kinds of image file that common tools do not make on request."""

import io
import struct
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

WHITE_IS_ZERO, GREY, RGB, PALETTE, CMYK, YCBCR = 0, 1, 2, 3, 5, 6
EXTRA_SAMPLES, SAMPLE_FORMAT, SUBSAMPLING, COLOUR_MAP = 338, 339, 530, 320


def save(image, kind, **options):
    image.copy().save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def pack_rows(values, length, bits):
    """Samples as a little-endian TIFF stores them, each row of `length` ending on a whole byte."""
    if isinstance(values[0], float):
        return struct.pack(f"<{len(values)}{ {16: 'e', 32: 'f', 64: 'd'}[bits] }", *values)
    if bits % 8 == 0:
        return b"".join(v.to_bytes(bits // 8, "little", signed=v < 0) for v in values)
    rows = (values[at : at + length] for at in range(0, len(values), length))
    digits = ("".join(f"{v:0{bits}b}" for v in row) + "0" * (-length * bits % 8) for row in rows)
    return b"".join(int(row, 2).to_bytes(len(row) // 8, "big") for row in digits)


def tiff(size, planes, bits, photometric, tags=None, planar=False):
    """An uncompressed TIFF from a list of values for each sample. `tags` holds lists of shorts."""
    width, height = size
    if planar:
        strips = [pack_rows(plane, width, bits) for plane in planes]
    else:
        mixed = [value for pixel in zip(*planes, strict=True) for value in pixel]
        strips = [pack_rows(mixed, width * len(planes), bits)]
    sizes = list(map(len, strips))
    longs = {273: [8 + sum(sizes[:i]) for i in range(len(sizes))], 279: sizes}
    shorts = {256: [width], 257: [height], 258: [bits] * len(planes), 259: [1], 262: [photometric]}
    shorts |= {277: [len(planes)], 278: [height], 284: [1 + planar]} | (tags or {})
    body, entries = b"".join(strips) + bytes(sum(sizes) % 2), []
    for tag, values in sorted((shorts | longs).items()):
        stored = struct.pack(f"<{len(values)}{'I' if tag in longs else 'H'}", *values)
        if len(stored) > 4:
            stored, body = struct.pack("<I", 8 + len(body)), body + stored
        entries.append(struct.pack("<HHI4s", tag, 4 if tag in longs else 3, len(values), stored))
    directory = struct.pack("<H", len(entries)) + b"".join(entries) + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(body)) + body + directory


def encode(program, data, suffixes, *options):
    """What cjxl or opj_compress makes of a file."""
    with tempfile.TemporaryDirectory() as folder:
        source, result = (Path(folder, "a").with_suffix(suffix) for suffix in suffixes)
        source.write_bytes(data)
        names = [source, result] if program == "cjxl" else ["-i", source, "-o", result]
        subprocess.run([program, *names, *options], check=True, capture_output=True)
        return result.read_bytes()


def jpeg_xl(image, *options):
    return encode("cjxl", save(image, "PNG"), (".png", ".jxl"), "-e", "3", *options)


def with_gap(bmp, size):
    """A BMP with so many more bytes before its pixels."""
    (start,) = struct.unpack_from("<I", bmp, 10)
    return bmp[:10] + struct.pack("<I", start + size) + bmp[14:start] + b"\x80" * size + bmp[start:]


def animated_webp(frame, corner, size):
    """One frame on a larger canvas."""

    def chunk(name, body):
        return name + struct.pack("<I", len(body)) + body

    def numbers(*values):
        return b"".join(value.to_bytes(3, "little") for value in values)

    place = numbers(corner[0] // 2, corner[1] // 2, frame.width - 1, frame.height - 1, 100)
    picture = save(frame, "WEBP", lossless=True)[12:]
    header = chunk(b"VP8X", b"\x12\0\0\0" + numbers(size[0] - 1, size[1] - 1))
    frames = chunk(b"ANIM", bytes(6)) + chunk(b"ANMF", place + b"\0" + picture)
    return chunk(b"RIFF", b"WEBP" + header + frames)


def strips_of(data):
    """(offset, size) of each strip of a TIFF's first page."""
    with Image.open(io.BytesIO(data)) as image:
        return list(zip(image.tag_v2[273], image.tag_v2[279], strict=True))


def zeroed(data, start, size):
    return data[:start] + bytes(min(size, len(data) - start)) + data[start + size :]
