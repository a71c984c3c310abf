"""Source code and terminals come out as they were typed."""

import re

import pytest
from conftest import MONO, write
from PIL import Image, ImageDraw, ImageFont

LOW_CAPITALS = "/usr/share/fonts/truetype/liberation/LiberationMono-Regular.ttf"

CODE = '''\
def __len__(self, _base):
    """Count the entries.

    """
    # --- totals ----------------
    kids = node.get(Name.Kids)
    return sum(
        size_ for size_ in kids
    )'''


RULERS = """\
/* ------------------------- */
select name, price from items;
+----------+--------+
| name     |  price |
|----------|-------:|
| pliers   |   8.00 |
=====================
# ----------------------------
source --------> target"""


BANNERS = """\
/**********************************
 * Settings for the network
 **********************************/
# ##############################
echo "Starting the server"
%%%%%%%%%%%%%%%%%%%%
import collections
^^^^^^^^^^^^^^^^^^
################################"""

UNDERLINES = """\
Copyright the project authors
~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
def load(path, mode="r"):
    ...
for name in sorted(names):
____________________
Total: 14 files, 3 skipped
....................
>"""


@pytest.mark.parametrize(
    "code", [CODE, RULERS, BANNERS, UNDERLINES], ids=["code", "rulers", "banners", "underlines"]
)
@pytest.mark.parametrize(("size", "ground", "ink"), [(14, 255, 0), (24, 30, 220)])
def test_a_listing_is_read_as_typed(read, code, size, ground, ink):
    shot = Image.new("L", (26 * size, 15 * size), ground)
    for row, line in enumerate(code.split("\n")):
        write(shot, (size, size + row * round(1.4 * size)), line, size, MONO, ink)
    assert read(shot, "-f", "layout").split("\n")[:9] == code.split("\n")


def test_a_listing_goes_on_over_rows_of_one_letter(read):
    lines = ["'re': 'nnnn',", "# path painting"]
    lines += [f"'{key}': ''," for key in ["S", "s", "f", "F", "f*", "B", "B*", "b", "b*"]]
    shot = Image.new("L", (400, 290), 20)
    for row, line in enumerate(lines):
        write(shot, (16, 16 + 22 * row), line, 16, MONO, 220)
    assert read(shot, "-f", "layout").split("\n")[:11] == lines


def test_a_faint_point_in_monospaced_print_costs_no_digit(read):
    lines = ["Total gross 86.00", "Visa card 1100.25", "Petrol pump 40.00", "Rounded to 700.10"]
    page = Image.new("L", (420, 190), 255)
    for row, line in enumerate(lines):
        write(page, (30, 20 + 38 * row), line, 28, MONO, 205)
        write(page, (30, 20 + 38 * row), line.replace(".", " "), 28, MONO)
    assert re.sub(r"[ .]", "", read(page)).split() == [re.sub(r"[ .]", "", x) for x in lines]


def test_a_rule_under_monospaced_words_is_no_row_of_underscores(read):
    lines = ["Copyright the project authors", "import collections", "for name in sorted(names):"]
    shot = Image.new("L", (480, 150), 255)
    for row, line in enumerate(lines):
        write(shot, (20, 20 + 30 * row), line, 20, MONO)
    ImageDraw.Draw(shot).line((20, 73, 20 + 18 * 12, 73), 0)
    ImageDraw.Draw(shot).line((5, 133, 475, 133), 0)
    assert read(shot).split() == " ".join(lines).split()


@pytest.mark.parametrize("end", [190, 196, 208])
def test_the_rules_of_a_table_beside_a_listing_are_no_dashes(read, end):
    lines = ["Copyright the project authors", "import collections", "for name in sorted(names):"]
    shot = Image.new("L", (700, 150), 255)
    for row, (line, y) in enumerate(zip(lines, (33, 71, 93), strict=True)):
        write(shot, (280, 20 + 30 * row), line, 20, MONO)
        ImageDraw.Draw(shot).line((5, y, end, y), 0)
    assert read(shot).split() == " ".join(lines).split()


@pytest.mark.parametrize("size", [13, 17, 22])
def test_a_highlighted_row_hides_none_beside_it(read, size):
    lines = ["USER       PID  CPU  MEM    VSZ   RSS STAT START   COMMAND"]
    for pid in range(2, 9):
        lines.append(f"daemon       {pid}  0.0  0.0      0     0 S    04:31   workqueue")
    pitch = round(1.2 * size)
    shot = Image.new("L", (40 * size, 10 * pitch), 25)
    ImageDraw.Draw(shot).rectangle((0, 5 * pitch, shot.width, 6 * pitch - 1), 210)
    for row, line in enumerate(lines, 1):
        write(shot, (size, row * pitch), line, size, MONO, 25 if row == 5 else 210)
    assert sorted(read(shot).split()) == sorted(" ".join(lines).split())


@pytest.mark.parametrize("skip", [0.2, 0.3, -0.2])
def test_a_row_off_the_leading_keeps_its_letters(read, skip):
    rows = [f"size = compute(first, second) + {i};" for i in range(9)]
    rows[6] = "z = gerepile(ltop, lbot, gadd(x2, y2));"
    page = Image.new("L", (620, 400), 255)
    for i, row in enumerate(rows):
        write(page, (20, 20 + 36 * i + 24 * skip * (i == 6)), row, 24, MONO)
    assert read(page).split() == " ".join(rows).split()


def test_prose_beside_code_keeps_its_spaces(read):
    code, prose = "const char *closure_codestr(GEN value)", "is an array of all its letters"
    page = Image.new("L", (1000, 190), 255)
    for i in range(4):
        write(page, (20, 20 + 36 * i), code, 24, MONO)
    write(page, (585, 56), prose, 24)
    assert prose in read(page)


CONSOLE = """\
> totals <- aggregate(prices, by = month,
+             FUN = mean, na.rm = TRUE)
> print(totals[1:3, ])
            A  B   C
2010-10-13 23 12 124
2010-10-14 43 54  65
> for (name in names(totals)) {
+
+             print(name)
+ }"""

MATRIX = """\
> contrasts(design$treatment)
     [,1] [,2] [,3]
[1,]    1    1   -1
[2,]    1   -1    1
[3,]    1    1   -1
[4,]    1   -1    1
> summary(design$response)"""


def console(text, size, leading):
    shot = Image.new("L", (46 * size, 17 * size), 255)
    for row, line in enumerate(text.split("\n")):
        write(shot, (size, size + row * round(leading * size)), line, size, MONO)
    return shot


@pytest.mark.parametrize("size", [15, 19, 26])
def test_a_consoles_lone_prompts_and_headings_stay(read, size):
    assert sorted(read(console(CONSOLE, size, 1.1)).split()) == sorted(CONSOLE.split())


@pytest.mark.parametrize("size", [19, 22, 24, 29])
@pytest.mark.parametrize("leading", [1.1, 1.2])
def test_rows_of_figures_between_two_commands_show_the_leading(read, size, leading):
    shot = console(MATRIX, 2 * size, leading).reduce(2)
    assert read(shot, "-f", "layout").split() == MATRIX.split()


COMMANDS = """\
$ wc -l build/total.txt
  214 build/total.txt
$ head -1 values.log
$ grep -l alpha notes/*
$ hexdump small.bin
0000320 1e 1a 47 29 0f 0b 23"""


@pytest.mark.parametrize("size", [13, 14, 16, 18, 20, 28])
def test_l_and_1_are_told_apart_by_their_twins_in_the_listing(read, size):
    assert read(console(COMMANDS, size, 1.3), "-f", "layout").split() == COMMANDS.split()


def test_a_row_of_like_words_keeps_them_all(read):
    dump = "$ hexdump small.bin | head\n0000000 f2 d4 8d 00 a6 00 00 00 00 00 db 00"
    dump += "\n0000010 ec bd 63 e1 3d 00 00 c0 00 00 ea 00"
    for size in range(13, 30, 4):
        assert read(console(dump, size, 1.3)).split() == dump.split()


def test_a_hyphen_as_long_as_a_dash_stays_a_hyphen(read):
    code = "totals <– aggregate(prices)\nprint(totals –– short)\nremove(totals, prices)"
    assert read(console(code, 22, 1.3)).split() == code.replace("–", "-").split()


SCRIPT = r"""import re
FIELD = re.compile(
    r'([^"\\]|\\.)*(\s+[^\s(),]+)*\)?$|^\|+'
)
print(FIELD.match(line))"""

DIFF = """\
diff --git a/total.py b/total.py
 def total(items, shipping):
-        for item in items:
+        for item in sorted(items):
-            result += item.price
     return result + shipping"""


@pytest.mark.parametrize("code", [SCRIPT, DIFF], ids=["script", "diff"])
@pytest.mark.parametrize("size", [13, 17, 20, 24])
def test_marks_that_carry_a_rows_meaning_stay(read, code, size):
    assert read(console(code, size, 1.3), "-f", "layout").split() == code.split()


MACRO = r"""#define SWAP(first, second)      \
    do {                         \
        int held = first;        \
        first = second;          \
    } while (0)"""

DUMP = """\
00001e90 6d 6e 00 64 |mn.directory.dir|
00000860 ca 03 00 00 |................|
00000870 00 3c 01 00 |........<.......|
0001c4c0 64 20 73 6f |d.sort.by.names.|"""

FIGURES = """\
$ cat measurements.txt
1 0 0 0 17
0 1 0 0 25
0 0 1 0 34
0 0 0 1 48
1 1 0 0 52
+------+------+
0 1 1 0 67
+------+------+
}"""

SHORT_CELLS = """\
Feature table for these   odbm  ndbm  sdbm
Linkage comes with perl   no    no    no
Source comes with perl    no    no    ok
                          ----  ----  ----
Builds on other systems   no    ok    no
Easy to build and ship    ok    no    no"""

OVER_DOTS = """\
/* Opaque type for kernel pointers. We need
 * this within initial bindings, in limiting
 * such cows as use no more vacuums or saws
 * initialising timing limits in fiji mini */"""

QUOTES = r"""if name == "patch" or name == 'CodeType':
    print("currentThread", "Thread".lower())
    raise Error('system isn\'t "ready"')
# café déjà índice aquí"""

CLOSE_TYPE = {
    "continuation marks stay": MACRO,
    "points inside a word stay": DUMP,
    "the rows go on far below the last word": FIGURES,
    "short words do not speak against the grid": SHORT_CELLS,
    "the next row's dots are no points": OVER_DOTS,
    "quotes are straight and accents stay": QUOTES,
}


@pytest.mark.parametrize("case", CLOSE_TYPE)
@pytest.mark.parametrize("size", [12, 18, 25, 27])
def test_a_terminal_in_close_type_is_read_as_typed(read, case, size):
    text = CLOSE_TYPE[case]
    assert read(console(text, size, 1.05), "-f", "layout").split() == text.split()


@pytest.mark.parametrize("size", [16, 20])
@pytest.mark.parametrize("kind", ["squiggle", "frame"])
def test_an_editors_marks_on_words_change_no_letter(read, kind, size):
    rows = ["import collections", "raise unknown from source", "return self.parser.sections()"]
    rows += ["except ValueError as reason:", "    # remove the old scripts first"]
    page, cell = (
        Image.new("L", (24 * size, 10 * size), 255),
        ImageFont.truetype(MONO, size).getlength,
    )
    for index, row in enumerate(rows):
        write(page, (size, y := round(size * (2 + 1.5 * index))), row, size, MONO, anchor="ls")
        marked = re.search(r"collections|unknown from|return self|remove the|$", row)
        left, right = (round(size + cell(row[:end])) for end in marked.span())
        if marked[0] and kind == "frame":
            ImageDraw.Draw(page).rectangle(
                (left - 1, y - size + 1, right, y + size // 4), None, 130
            )
        elif marked[0]:
            points = [(x, y + 2 + x % 6 // 3 * 2) for x in range(left, right, 3)]
            ImageDraw.Draw(page).line(points, 80)
    assert read(page).split() == " ".join(rows).split()


def in_cells(lines, size, ground, ink_of, face=MONO):
    shot, font = Image.new("RGB", (62 * size, 31 * size), ground), ImageFont.truetype(face, size)
    for row, line in enumerate(lines):
        for column, char in enumerate(line):
            place = size + column * round(0.6 * size), size + row * round(1.4 * size)
            ImageDraw.Draw(shot).text(place, char, ink_of(char), font)
    return shot


@pytest.mark.parametrize("size", [14, 15, 16, 26])
def test_crimson_marks_on_a_dark_ground_stay(read, size):
    lines = ["# leave the pages of the source", ":attr:`pages.copy_result` in ``source``"]
    lines += ["  (minute:(second)?", "    )?", "  )?", "return the ``None`` value"]
    shot = in_cells(lines, size, "#272822", lambda char: "#ed007e" if char in "`?" else "#f8f8f2")
    assert read(shot, "-f", "layout").splitlines() == lines


@pytest.mark.parametrize("size", [19, 22, 24])
def test_an_underscore_under_a_slanted_letter_makes_it_no_capital(read, size):
    lines = ["raise ValueError(self._max_prefix)", "box_mesh_vertex base = new_index_of(pos)"]
    lines += ["return the number of objects", "for item in all_items: yield item"]
    face = LOW_CAPITALS.replace("Regular", "BoldItalic")
    shot = in_cells(lines, size, "white", lambda _: "black", face)
    assert read(shot, "-f", "layout").splitlines() == lines


def test_a_capital_that_touches_its_small_twin_stays_one(read):
    lines = ["if Name.NewWindow in self.obj:", "    del self.obj.NewWindow", "else:"]
    lines += ["    self.obj.NewWindow = value"]
    shot = in_cells(lines, 14, "#f8f8f8", lambda _: "black")
    assert read(shot, "-f", "layout").splitlines() == lines


@pytest.mark.parametrize("face", [MONO, LOW_CAPITALS], ids=["usual", "low capitals"])
@pytest.mark.parametrize("size", [20, 22, 25, 27])
def test_a_docstring_keeps_its_capital_and_its_closing_marks(read, face, size):
    lines = ["class Ferry:", '    """Crosses to the islands', "       in summer.", '    """', ""]
    lines += ["    def sail(self, port):", "        mode = port"]
    shot = in_cells(lines, size, "#282828", lambda _: "#b8bb26", face)
    assert read(shot, "-f", "layout").splitlines() == lines


COMPILER = """\
e.c:1:22: warning: pointer from integer without a cast
    1 | int main(){ int *p = 3; return 0; }
      |                      ^
e.c:2:5: error: expected a name before this token
    2 | return total;
      |        ^~~~~"""

DIRECTORY = """\
applications          fontconfig       keyrings
bash-completion       ghostscript      locale
common-licenses       gitweb           maven
debianutils           initramfs-tools  publicsuffix"""


CHECKSUMS = """\
798e5fd378a201c6e15024331bf082d98b928dc4  build/program
3b5311bf62aabc7bc7be7a952829e2da08c955b5  build/manual.pdf
2ae43971459c5256179755cd66c67514d5ed9522  source.tar.gz"""


@pytest.mark.parametrize("text", [COMPILER, DIRECTORY, CHECKSUMS], ids=["errors", "files", "sums"])
@pytest.mark.parametrize("size", [15, 20])
def test_a_terminal_keeps_its_columns(read, text, size):
    shot = in_cells(text.split("\n"), size, "black", lambda _: "#e5e5e5")
    assert read(shot, "-f", "layout").splitlines() == text.split("\n")


@pytest.mark.parametrize("size", [12, 15, 18, 22])
def test_hex_bytes_are_no_russian_words(read, size):
    lines = ["00 00 3a 00 e7 00 3e bb", "3e 3c 00 3e f6 3e 08 6a", "3e 00 6a 6a bd 00 3a 3c"]
    assert read(in_cells(lines, size, "white", lambda _: "black")).splitlines() == lines


def test_a_hex_dump_keeps_its_points(read):
    rows = [b"\3\0>\0\0\0@\0", b"\2\0\0\0\0\0\0\0", b"@\0\0\0pG\2\0", b"\x18\3\0\0\0\0\0\0"]
    lines = [
        f"{8 * i:06} {row.hex(' ')}  >{re.sub(rb'[^!-~]', b'.', row).decode()}<"
        for i, row in enumerate(rows)
    ]
    shot = in_cells(lines, 15, "white", lambda _: "black")
    assert read(shot, "-f", "layout").splitlines() == lines
