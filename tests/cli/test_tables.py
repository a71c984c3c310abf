"""Tables, and what only looks like one: on drawn pages, and from pixels."""

import csv
import io
import json
import random
import xml.etree.ElementTree as ET
import zipfile

import pytest
from conftest import FONT, ROOT
from drawn import SHADE, draw, write_pages
from PIL import Image, ImageChops, ImageDraw, ImageFont

CASES = ROOT / "test-images" / "structure"
SHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"

SPANNING = """
      ┼────────┼─────────────────┼
    B │ Region │      Sales      │
      │        ┼────────┼────────┼
    B │        │ 2023   │ 2024   │
      ┼────────┼────────┼────────┼
      │ North  │ 00123  │ -5.50  │
      │        ┼────────┼────────┼
      │        │ 1,200  │ =1+1   │
      ┼────────┼────────┼────────┼
"""
TABLES = {
    "typed in a frame of dashes": (
        """
        M +----+-------------+------+
        M | id | name        | note |
        M +----+-------------+------+
        M |  1 | claw hammer |      |
        M | 13 |             | -    |
        M +----+-------------+------+
        M 2 rows in set
        """,
        "id|name|note/1|claw hammer|/13||-",
    ),
    "names from a program, in proportional type": (
        """
          Field         Type       Default
          user_id       Number     None
          first_name    Text       Empty
          last_seen     Date       Today
        """,
        "Field|Type|Default/user_id|Number|None/first_name|Text|Empty/last_seen|Date|Today",
    ),
    "typed without a frame": (
        """
        M  id | login | active
        M ----+-------+--------
        M   1 | alice | t
        M     | bob   |
        """,
        "id|login|active/1|alice|t/|bob|",
    ),
    "between columns of prose, under a heading of their size": (
        """
          The ferry made forty crossings     two crossings were lost to the
          in March, and carried more than    weather, both of them in the
          in any month since the new quay    week when the pass was closed
          was built. Only                    by snow.
        B Freight
          ─────────────────────────────────────────────────────────────────
        B Cargo                       Out              In           Tonnes
          ─────────────────────────────────────────────────────────────────
          Mail                         40              38              2.5
          Lemons                       12               3             18.0
          Timber                        5               7            140.2
          ─────────────────────────────────────────────────────────────────
          Repairs began in April with the    ropes on the slipway and then
          north crane, which had not been    the lamps at the harbour mouth
          painted for years. Next came the   were replaced by the same crew.
        """,
        "Cargo|Out|In|Tonnes/Mail|40|38|2.5/Lemons|12|3|18.0/Timber|5|7|140.2",
    ),
    "unruled, mostly empty": (
        """
        B Date     Details          Out      In   Balance
          01/03    Opening                         450.00
          02/03    Rent          400.00             50.00
          03/03    Pay                   900.00    950.00
        """,
        "Date|Details|Out|In|Balance/01/03|Opening|||450.00/02/03|Rent|400.00||50.00/"
        "03/03|Pay||900.00|950.00",
    ),
    "a cell of two lines": (
        """
        B Code   Item                          Price
          A1     Oak table with two deep      120.00
                 drawers and a lock
          B2     Pine shelf                    35.50
          C3     Ash stool                     18.00
        """,
        "Code|Item|Price/A1|Oak table with two deep drawers and a lock|120.00/"
        "B2|Pine shelf|35.50/C3|Ash stool|18.00",
    ),
    "a header of two lines, and signs apart from amounts": (
        """
                       Unit         Total
          Part         cost          cost
          Bolt     $   1.50     $   15.00
          Nut      $   0.25     $    2.50
          Washer   $   0.10     $    1.00
        """,
        "Part|Unit cost|Total cost/Bolt|$ 1.50|$ 15.00/Nut|$ 0.25|$ 2.50/Washer|$ 0.10|$ 1.00",
    ),
    "a header to the left of its figures": (
        """
        B Town       Homes            Shops
          Weir              120                 4
          Ash                75                 2
          Mill              310                11
        """,
        "Town|Homes|Shops/Weir|120|4/Ash|75|2/Mill|310|11",
    ),
    "three rules, and groups of columns": (
        """
          ─────────────────────────────────────
                       Spring          Autumn
                    ────────────    ───────────
          Field     Oats     Rye    Oats    Rye
          ─────────────────────────────────────
          Upper      1.5     2.5     3.5    4.5
          Lower      5.5     6.5     7.5    8.5
          ─────────────────────────────────────
        """,
        "Field^2|Spring<2|Autumn<2/Oats|Rye|Oats|Rye/Upper|1.5|2.5|3.5|4.5/Lower|5.5|6.5|7.5|8.5",
    ),
    "paragraphs between rules": (
        """
          ──────────────────────────────────────────────────────────
        B What we saw                    What we did
          ──────────────────────────────────────────────────────────
          The ferry left the harbour     We waited on the quay until
          At dawn with all the mail      It came back in the evening
          ──────────────────────────────────────────────────────────
          The wind took the roof off     We built it up again in May
          ──────────────────────────────────────────────────────────
          The pass was shut by snow      We went round by the coast
          ──────────────────────────────────────────────────────────
        """,
        "What we saw|What we did/The ferry left the harbour At dawn with all the mail|"
        "We waited on the quay until It came back in the evening/"
        "The wind took the roof off|We built it up again in May/"
        "The pass was shut by snow|We went round by the coast",
    ),
    "labels between the rows": (
        """
                              2023       2024
          Assets
            Cash               120        140
            Stock               30         35
          Debts
            Loans               80         60
        """,
        "|2023|2024/Assets||/Cash|120|140/Stock|30|35/Debts||/Loans|80|60",
    ),
    "spans in a lattice": (SPANNING, "Region^2|Sales<2/2023|2024/North^2|00123|-5.50/1,200|=1+1"),
    "a lattice to fill in": (
        """
          ┼───────┼────────┼────────┼
          │ Tube  │ Start  │ End    │
          ┼───────┼────────┼────────┼
          │       │        │        │
          ┼───────┼────────┼────────┼
          │       │        │        │
          ┼───────┼────────┼────────┼
        """,
        "Tube|Start|End/||/||",
    ),
}
NO_TABLES = {
    "a compiler's message": """
        M 12 | let total = first + second;
        M    |             --------------
        M 13 | print(total);
    """,
    "contents": """
          1   A long walk to the coast        5
          2   Winter in the cottage          63
          3   What the ferryman told us      78
          4   The road home                 902
    """,
    "contents with leaders": """
          1   A long walk   .   .   .   .    5
          2   Winter    .   .   .   .   .   63
          3   The road home .   .   .   .   78
    """,
    "a list": """
          1.    Oat milk
          2.    Apples
          3.    Brown bread
    """,
    "a list with dashes at two indents": """
          –    Dairy
                       –    Oat milk
                       –    Butter
                       –    Blue cheese
          –    Bakery
                       –    Brown bread
    """,
    "a form": """
          Name:        Ada Quill
          Street:      12 Mill Lane
          Arrived:     3 May
    """,
    "columns between a head rule and a foot rule": """
          ─────────────────────────────────────────────────────────────
          The ferry left the harbour at     The bakers open at six and
          dawn with the mail and a few      close when the last of the
          crates of lemons for all of       rye bread has gone from the
          the islands in the far west.      shelves in the front shop.
          ─────────────────────────────────────────────────────────────
    """,
    "equations": """
          a = b + c             (1)
          d = e + f             (2)
          g = h + i             (3)
    """,
}


def tables_in(record):
    return [block for block in json.loads(record)["blocks"] if block["kind"] == "table"]


def spelled(table):
    """Rows part at a slash and cells at a bar. ^2 spans two rows, and <2 two columns."""
    rows = [[] for _ in range(table["rows"])]
    for cell in table["cells"]:
        spans = [f"{sign}{cell[key]}" for sign, key in (("^", "row_span"), ("<", "column_span"))]
        rows[cell["row"]].append(cell["text"] + "".join(s for s in spans if s[1:] != "1"))
    return "/".join(map("|".join, rows))


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode(), newline="")))


@pytest.mark.parametrize("name", TABLES)
def test_tables(ocr_path, name):
    drawing, wanted = TABLES[name]
    assert list(map(spelled, tables_in(write_pages(ocr_path, "json", draw(drawing))))) == [wanted]


@pytest.mark.parametrize("name", NO_TABLES)
def test_what_is_no_table(ocr_path, name):
    assert tables_in(write_pages(ocr_path, "json", draw(NO_TABLES[name]))) == []


def test_a_bar_chart_is_a_figure(ocr_path):
    page = draw("""
          30

          20

          10

           0
                2021     2022     2023
                 12%      25%      18%
    """)
    page["graphics"] += [
        [SHADE, 150 + 81 * i, top, 190 + 81 * i, 280] for i, top in enumerate((200, 130, 170))
    ]
    blocks = json.loads(write_pages(ocr_path, "json", page))["blocks"]
    assert [block["kind"] for block in blocks] == ["figure"]


def test_csv_joins_a_table_over_pages(ocr_path):
    header = "B Town      Homes     Shops\n"
    bodies = (
        "  Weir        120         4\n  Ash          75         2",
        "  Mill        310        11\n  Elm           9         1",
    )
    other = draw("B Crop      Acres\n  Oats         12\n  Rye          30", 3, 3)
    pages = [draw(header + body, number, 3) for number, body in enumerate(bodies, 1)]
    assert write_pages(ocr_path, "csv", *pages, other) == (
        b"Town,Homes,Shops\r\nWeir,120,4\r\nAsh,75,2\r\nMill,310,11\r\nElm,9,1\r\n"
        b"\r\nCrop,Acres\r\nOats,12\r\nRye,30\r\n"
    )


def test_csv_without_a_table_has_the_rows_of_text(ocr_path):
    page = draw('Dear "Ada", hello\nName:        Quill')
    assert write_pages(ocr_path, "csv", page) == b'"Dear ""Ada"", hello",\r\nName:,Quill\r\n'


def test_no_cell_runs_as_a_formula(ocr_path):
    guarded = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "-cmd|x", "＝1"]
    plain = ["-305.58", "+7", "-1,200.50", "-$5", "-3%", "-", "a=b"]
    page = draw("\n".join(f"  {text}" for text in guarded + plain))
    found = [row[0] for row in csv_rows(write_pages(ocr_path, "csv", page))]
    assert found == [f"'{text}" for text in guarded] + plain


def sheets(data):
    """For each sheet, its cells as {place: number or text}, and its merged ranges."""
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        strings = ["".join(s.itertext()) for s in ET.fromstring(book.read("xl/sharedStrings.xml"))]
        for name in sorted(n for n in book.namelist() if n.startswith("xl/worksheets/sheet")):
            root = ET.fromstring(book.read(name))
            assert root.find(f".//{SHEET}f") is None
            cells = {
                cell.get("r"): strings[int(cell[0].text)] if cell.get("t") else float(cell[0].text)
                for cell in root.iter(SHEET + "c")
                if len(cell)
            }
            yield cells, sorted(merged.get("ref") for merged in root.iter(SHEET + "mergeCell"))


def test_xlsx(ocr_path):
    german = draw(
        "B Ware       Preis\n  Brot        2,50\n  Ofen    1.200,00\n  Salz       0,125", 2, 2
    )
    data = write_pages(ocr_path, "xlsx", draw(SPANNING, 1, 2), german)
    (first, merged), (second, _) = sheets(data)
    assert first == {
        **{"A1": "Region", "B1": "Sales", "B2": 2023, "C2": 2024, "A3": "North"},
        **{"B3": "00123", "C3": -5.5, "B4": 1200, "C4": "=1+1"},
    }
    assert merged == ["A1:A2", "A3:A4", "B1:C1"]
    assert [second[f"B{row}"] for row in (2, 3, 4)] == [2.5, 1200, 0.125]
    assert data == write_pages(ocr_path, "xlsx", draw(SPANNING, 1, 2), german)


def test_scattered_pages_lose_no_word(ocr_path):
    pages = []
    for seed in range(60):
        rng = random.Random(seed)
        parts = [
            "x",
            "x x x",
            "7x",
            "xx.",
            "- x",
            "1. x",
            "  ",
            "    ",
            "│",
            "──────",
            "░░░░░",
            "●",
        ]
        rows = [
            rng.choice("BHSM    ") + " " + " ".join(rng.choices(parts, k=rng.randrange(12)))
            for _ in range(25)
        ]
        lattice = SPANNING.replace("North", "xx xx").split("\n")
        rows[5:5] = [row[4:] + rng.choice(parts) for row in lattice if rng.random() < 0.9]
        pages.append(draw("\n".join(["B x", *rows])))
    wanted = sum(line["text"].count("x") for page in pages for line in page["lines"])
    for kind in "text", "markdown":
        assert write_pages(ocr_path, kind, *pages).count(b"x") == wanted
    for record in write_pages(ocr_path, "json", *pages).splitlines():
        for table in tables_in(record):
            area = sum(cell["row_span"] * cell["column_span"] for cell in table["cells"])
            assert area == table["rows"] * table["columns"]


@pytest.mark.parametrize("name", ["table-statement", "table-marks"])
def test_cases_cell_for_cell(ocr, name):
    truth = (CASES / f"{name}.gt.txt").read_text()
    found = ocr("-f", "csv", CASES / f"{name}.png").stdout
    same = str.maketrans("−–", "--")
    wanted = [row.split("\t") for row in truth.translate(same).splitlines()]
    assert csv_rows(found.translate(same).encode()) == wanted


@pytest.mark.parametrize(("paper", "ink", "rule", "degrees"), [(255, 0, 215, 4), (30, 230, 80, 0)])
def test_faint_broken_and_skewed_rules(ocr, tmp_path, paper, ink, rule, degrees):
    image = Image.new("L", (560, 330), paper)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(22)
    rows = [["Name", "Notes"], ["Weir", "Open daily\nClosed Monday"], ["Mill", ""], ["", "Sold"]]
    edges = 30, 80, 170, 230, 290
    for row, top, bottom in zip(rows, edges, edges[1:], strict=False):
        for text, left in zip(row, (30, 280), strict=True):
            pen.rectangle((left, top, left + 250, bottom), outline=rule)
            pen.text((left + 14, top + 12), text, ink, font)
    pen.rectangle((400, 160, 405, 240), paper)
    image.rotate(degrees, Image.BICUBIC, True, fillcolor=paper).save(tmp_path / "in.png")
    (table,) = tables_in(ocr("--json", tmp_path / "in.png").stdout)
    assert spelled(table) == "Name|Notes/Weir|Open daily Closed Monday/Mill|/|Sold"


LEDGER = [
    ["Name", "Ordered", "Shipped", "State"],
    ["Harbour", "2024-08-25", "2024-03-27", "open"],
    ["Meadow", "2024-05-28", "2024-07-24", "paid"],
    ["Ticket", "2024-09-19", "2024-08-14", "lost"],
    ["Engine", "2024-04-19", "2024-05-10", "paid"],
]


def ruled(pen, box):
    pen.rectangle(box, outline="#444")


def ledger(size, padding, draw_cell=ruled):
    image = Image.new("RGB", (40 * size, max(16 * size, 8 * size + 12 * padding)), "white")
    font = ImageFont.truetype(FONT, size)
    pen, left, high = ImageDraw.Draw(image), 2 * size, round(1.15 * size) + 2 * padding
    for column in zip(*LEDGER, strict=True):
        right = left + round(max(map(font.getlength, column))) + 2 * padding + 2
        for row, text in enumerate(column):
            top = 2 * size + high * row
            draw_cell(pen, (left, top, right, top + high))
            pen.text((left + padding + 1, top + high / 2), text, "black", font, "lm")
        left = right
    return image


@pytest.mark.parametrize("size", [13, 14, 16, 20])
def test_rules_that_nearly_touch_the_text_part_its_cells(read, size):
    assert csv_rows(read(ledger(size, 1), "-f", "csv").encode()) == LEDGER


@pytest.mark.parametrize(
    ("box", "colour"),
    [((20, 125, 760, 160), "#ff6"), ((20, 112, 760, 142), "#ff6"), ((210, 0, 210, 320), "#666")],
    ids=["highlighter over two rows", "highlighter along a row", "streak"],
)
def test_a_stroke_across_a_table_adds_no_row_or_column(read, box, colour):
    stroke = Image.new("RGB", (table := ledger(20, 6)).size, "white")
    ImageDraw.Draw(stroke).rectangle(box, colour)
    assert csv_rows(read(ImageChops.darker(table, stroke), "-f", "csv").encode()) == LEDGER


def ruled_in_white(pen, box):
    pen.rectangle(box, "#d9e2f3", "white")


def dotted(pen, box):
    left, top, right, bottom = box
    for y in range(top, bottom, 4):
        pen.rectangle((right, y, right + 1, y + 1), "#444")
    for x in range(left, right, 4):
        pen.rectangle((x, bottom, x + 1, bottom + 1), "#444")


def as_a_field(pen, box):
    left, top, right, bottom = box
    pen.rounded_rectangle((left + 8, top + 7, right - 8, bottom - 7), 3, outline="#888")


@pytest.mark.parametrize("size", [14, 15, 18])
@pytest.mark.parametrize("draw_cell", [ruled_in_white, dotted, as_a_field])
def test_cells_that_have_no_plain_rules(read, draw_cell, size):
    assert csv_rows(read(ledger(size, 14, draw_cell), "-f", "csv").encode()) == LEDGER


@pytest.mark.parametrize("shift", [0, 1])
def test_a_shaded_header_over_rules_of_nearly_its_tone(read, shift):
    def draw_cell(pen, box):
        pen.rectangle(box, "#eee" if box[1] == 48 else None, "#ddd")

    table = ImageChops.offset(ledger(24, 10, draw_cell), shift)
    assert csv_rows(read(table, "-f", "csv").encode()) == LEDGER


@pytest.mark.parametrize("size", [13, 14, 15, 16])
def test_a_tight_box_around_each_cell(read, size):
    def draw_cell(pen, box):
        pen.rectangle((box[0] + 1, box[1] + 1, box[2] - 2, box[3] - 2), outline="#777")

    assert csv_rows(read(ledger(size, 3, draw_cell), "-f", "csv").encode()) == LEDGER
