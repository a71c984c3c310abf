"""A JBIG2 page of one generic region, arithmetically coded (ITU-T T.88, annex E)."""

import struct

# fmt: off
ESTIMATES = [
    0x5601, 0x3401, 0x1801, 0x0AC1, 0x0521, 0x0221, 0x5601, 0x5401, 0x4801, 0x3801, 0x3001, 0x2401,
    0x1C01, 0x1601, 0x5601, 0x5401, 0x5101, 0x4801, 0x3801, 0x3401, 0x3001, 0x2801, 0x2401, 0x2201,
    0x1C01, 0x1801, 0x1601, 0x1401, 0x1201, 0x1101, 0x0AC1, 0x09C1, 0x08A1, 0x0521, 0x0441, 0x02A1,
    0x0221, 0x0141, 0x0111, 0x0085, 0x0049, 0x0025, 0x0015, 0x0009, 0x0005, 0x0001,
]
AFTER_LIKELY = [1, 2, 3, 4, 5, 38, *range(7, 14), 29, *range(15, 46), 45]
AFTER_UNLIKELY = [1, 6, 9, 12, 29, 33, 6, 14, 14, 14, 17, 18, 20, 21, 14, 14, *range(15, 20),
                  *range(19, 44)]
# fmt: on


class Encoder:
    def __init__(self):
        self.interval, self.code, self.room, self.out = 0x8000, 0, 12, bytearray(1)
        self.states = {}

    def emit(self):
        if self.out[-1] != 0xFF and self.code >> 27:
            self.out[-1] += 1
            self.code &= (1 << 27) - 1
        shift = 20 if self.out[-1] == 0xFF else 19
        self.out.append(self.code >> shift)
        self.code, self.room = self.code & (1 << shift) - 1, 27 - shift

    def put(self, context, bit):
        state, likely = self.states.get(context, (0, 0))
        estimate = ESTIMATES[state]
        self.interval -= estimate
        if (bit == likely) == (self.interval >= estimate):
            self.code += estimate
        else:
            self.interval = estimate
        if bit != likely:
            self.states[context] = AFTER_UNLIKELY[state], likely ^ (state in (0, 6, 14))
        elif self.interval < 0x8000:
            self.states[context] = AFTER_LIKELY[state], likely
        while self.interval < 0x8000:
            self.interval, self.code, self.room = self.interval << 1, self.code << 1, self.room - 1
            if self.room == 0:
                self.emit()

    def finish(self):
        top, self.code = self.code + self.interval, self.code | 0xFFFF
        self.code -= 0x8000 * (self.code >= top)
        for _ in range(2):
            self.code <<= self.room
            self.emit()
        return bytes(self.out[1:]).removesuffix(b"\xff") + b"\xff\xac"


def encode(image):
    ink, width = image.convert("L").point(lambda v: v < 128).tobytes(), image.width
    rows = [bytes(width + 4)] * 2
    rows += [b"\0\0" + ink[at : at + width] + b"\0\0" for at in range(0, len(ink), width)]
    encoder = Encoder()
    for far, near, row in zip(rows, rows[1:], rows[2:], strict=False):
        for x in range(width):
            encoder.put(far[x + 1 : x + 4] + near[x : x + 5] + row[x : x + 2], row[x + 2])
    page = struct.pack(">IIIIBH", *image.size, 0, 0, 0, 0)
    template_2 = struct.pack(">Bbb", 2 << 1, 2, -1)
    region = struct.pack(">IIIIB", *image.size, 0, 0, 0) + template_2 + encoder.finish()
    segments = enumerate([(48, page), (38, region)])
    return b"".join(struct.pack(">IBBBI", n, kind, 0, 1, len(d)) + d for n, (kind, d) in segments)
