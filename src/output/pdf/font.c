#include "output/pdf/font.h"

#include "base/util.h"

unsigned pdf_font_code(pdf_font *font, uint32_t character)
{
    if (!font->codes[character] && font->count < OCR_COUNT(font->characters)) {
        font->characters[font->count++] = character;
        font->codes[character] = (uint16_t)font->count;
    }
    return font->codes[character];
}

/* The TrueType tables, as 16-bit words. Glyph 0 is the "missing" glyph, and has no outline. Glyph 1
 * has a contour without area from corner to corner, so that viewers which highlight by outline see
 * the whole cell. */
#define WORD(value) ((uint16_t)(value))
#define BOUNDS 0, WORD(PDF_DESCENT), PDF_GLYPH_WIDTH, PDF_ASCENT

/* clang-format off */
static const uint16_t glyf[] = {
    1, BOUNDS,                  /* contours */
    1, 0, 0x0101,               /* last point, no instructions, both points on the curve */
    0, PDF_GLYPH_WIDTH,         /* steps in x */
    WORD(PDF_DESCENT), 1000,    /* steps in y */
};
static const uint16_t head[] = {
    1, 0, 1, 0, 0, 0,           /* version, revision, checksum adjustment */
    0x5F0F, 0x3CF5, 3, 1000,    /* magic number, flags, units to the em */
    0, 0, 0, 0, 0, 0, 0, 0,     /* dates */
    BOUNDS, 0, 3, 2, 0, 0,      /* style, least size, direction, short offsets, glyph format */
};
static const uint16_t hhea[] = {
    1, 0, PDF_ASCENT, WORD(PDF_DESCENT), 0, /* version; the 0 is the line gap */
    PDF_GLYPH_WIDTH, 0, 0, PDF_GLYPH_WIDTH, /* widest advance, least bearings, extent */
    1, 0, 0, 0, 0, 0, 0, 0, 2,              /* upright caret, reserved, format, metrics */
};
static const uint16_t hmtx[] = {PDF_GLYPH_WIDTH, 0, PDF_GLYPH_WIDTH, 0};
static const uint16_t loca[] = {0, 0, OCR_COUNT(glyf)};
static const uint16_t maxp[16] = {1, 0, 2, 2, 1, 0, 0, 1}; /* glyphs, points, contours; zones */
/* clang-format on */

static const struct {
    char tag[5];
    const uint16_t *words;
    size_t count;
} tables[] = {
    {"glyf", glyf, OCR_COUNT(glyf)}, {"head", head, OCR_COUNT(head)},
    {"hhea", hhea, OCR_COUNT(hhea)}, {"hmtx", hmtx, OCR_COUNT(hmtx)},
    {"loca", loca, OCR_COUNT(loca)}, {"maxp", maxp, OCR_COUNT(maxp)},
};

static void put_word(pdf_file *pdf, size_t value)
{
    const uint8_t bytes[] = {(uint8_t)(value >> 8), (uint8_t)value};
    pdf_write(pdf, bytes, sizeof bytes);
}

static void put_long(pdf_file *pdf, size_t value)
{
    put_word(pdf, value >> 16);
    put_word(pdf, value);
}

/* Where a table starts in the font file. Each is padded to four bytes. */
static size_t table_offset(size_t table)
{
    size_t offset = 12 + 16 * OCR_COUNT(tables);
    for (size_t i = 0; i < table; i++)
        offset += (tables[i].count + 1) / 2 * 4;
    return offset;
}

static void write_truetype(pdf_file *pdf, int number)
{
    /* The version, the number of tables, and three hints for searching among them. */
    static const uint16_t start[] = {1, 0, OCR_COUNT(tables), 64, 2, 16 * OCR_COUNT(tables) - 64};
    pdf_begin_object(pdf, number);
    pdf_print(pdf, "<</Length1 %zu", table_offset(OCR_COUNT(tables)));
    pdf_begin_stream(pdf);
    for (size_t i = 0; i < OCR_COUNT(start); i++)
        put_word(pdf, start[i]);
    for (size_t t = 0; t < OCR_COUNT(tables); t++) {
        uint32_t checksum = 0;
        for (size_t i = 0; i < tables[t].count; i++)
            checksum += (uint32_t)tables[t].words[i] << (i % 2 ? 0 : 16);
        pdf_write(pdf, tables[t].tag, 4);
        put_long(pdf, checksum);
        put_long(pdf, table_offset(t));
        put_long(pdf, 2 * tables[t].count);
    }
    for (size_t t = 0; t < OCR_COUNT(tables); t++) {
        for (size_t i = 0; i < tables[t].count; i++)
            put_word(pdf, tables[t].words[i]);
        if (tables[t].count % 2)
            put_word(pdf, 0);
    }
    pdf_end_stream(pdf);
}

static void write_glyph_map(const pdf_font *font, pdf_file *pdf, int number)
{
    pdf_begin_object(pdf, number);
    pdf_print(pdf, "<<");
    pdf_begin_stream(pdf);
    for (size_t code = 0; code <= font->count; code++)
        put_word(pdf, code > 0);
    pdf_end_stream(pdf);
}

static void write_unicode_map(const pdf_font *font, pdf_file *pdf, int number)
{
    enum { SECTION = 100 }; /* the most entries that a CMap allows in one */
    pdf_begin_object(pdf, number);
    pdf_print(pdf, "<<");
    pdf_begin_stream(pdf);
    pdf_print(pdf, "/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n"
                   "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
                   "/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n"
                   "1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n");
    for (size_t from = 0; from < font->count; from += SECTION) {
        size_t to = OCR_MIN(from + SECTION, font->count);
        pdf_print(pdf, "%zu beginbfchar\n", to - from);
        for (size_t i = from; i < to; i++)
            pdf_print(pdf, "<%04zX> <%04X>\n", i + 1, pdf_utf16(font->characters[i]));
        pdf_print(pdf, "endbfchar\n");
    }
    pdf_print(pdf, "endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend\n");
    pdf_end_stream(pdf);
}

void pdf_font_write(const pdf_font *font, pdf_file *pdf, int number)
{
    int glyphs = pdf_reserve(pdf), descriptor = pdf_reserve(pdf), truetype = pdf_reserve(pdf);
    int glyph_map = pdf_reserve(pdf), unicode_map = pdf_reserve(pdf);
    /* Tools that remove an earlier OCR layer know it by this name. */
    const char *name = "GlyphLessFont";

    pdf_begin_object(pdf, number);
    pdf_print(pdf,
              "<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H"
              "/DescendantFonts[%d 0 R]/ToUnicode %d 0 R>>",
              name, glyphs, unicode_map);
    pdf_end_object(pdf);
    pdf_begin_object(pdf, glyphs);
    pdf_print(pdf,
              "<</Type/Font/Subtype/CIDFontType2/BaseFont/%s/DW %d"
              "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
              "/FontDescriptor %d 0 R/CIDToGIDMap %d 0 R>>",
              name, PDF_GLYPH_WIDTH, descriptor, glyph_map);
    pdf_end_object(pdf);
    pdf_begin_object(pdf, descriptor);
    pdf_print(pdf,
              "<</Type/FontDescriptor/FontName/%s/Flags 5/FontBBox[0 %d %d %d]/ItalicAngle 0"
              "/Ascent %d/Descent %d/CapHeight %d/StemV 80/FontFile2 %d 0 R>>",
              name, PDF_DESCENT, PDF_GLYPH_WIDTH, PDF_ASCENT, PDF_ASCENT, PDF_DESCENT, PDF_ASCENT,
              truetype);
    pdf_end_object(pdf);
    write_truetype(pdf, truetype);
    write_glyph_map(font, pdf, glyph_map);
    write_unicode_map(font, pdf, unicode_map);
}
