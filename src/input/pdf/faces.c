#include "input/pdf/faces.h"

#include "input/pdf/standard_widths.h"

#include <stdio.h>

/* Bits of a font descriptor's /Flags. */
enum { FIXED_PITCH = 1, SYMBOLIC = 4, ITALIC = 64, FORCE_BOLD = 1 << 18 };
enum { REGULAR = 400, BOLD = 700, MAX_RANGES = 65536 };
/* In ems: about the mean width of a Latin letter. */
static const float MEAN_WIDTH = 0.5f, COURIER_WIDTH = 0.6f;

static bool has_any(const char *name, const char *parts)
{
    for (; *parts; parts += strlen(parts) + 1)
        if (strcasestr(name, parts))
            return true;
    return false;
}

static bool starts_with_any(const char *name, const char *starts)
{
    for (; *starts; starts += strlen(starts) + 1)
        if (strncasecmp(name, starts, strlen(starts)) == 0)
            return true;
    return false;
}

/* The name is the surest sign: /StemV and /FontWeight are often made up. The names of TeX's fonts,
 * and URW's "Medi", have conventions of their own. */
static int weight_of(const char *name, int stated, int flags)
{
    static const struct {
        const char *words;
        int weight;
    } names[] = {{"black\0heavy\0extrabold\0ultrabold\0", 900},
                 {"semibold\0demi\0-smbd\0-sb\0", 600},
                 {"bold\0-bd\0NimbusRomNo9L-Medi\0LinLibertineTB\0LinBiolinumTB\0", BOLD},
                 {"medium\0-md\0", 500},
                 {"light\0thin\0", 300},
                 {"regular\0roman\0book\0", REGULAR}};
    if (starts_with_any(name, "CMB\0CMSSBX\0CMMIB\0SFBX\0SFSX\0SFBI\0SFRB\0ECBX\0"))
        return BOLD;
    for (size_t i = 0; i < OCR_COUNT(names); i++)
        if (has_any(name, names[i].words))
            return names[i].weight;
    return (flags & FORCE_BOLD) || (stated >= BOLD && stated <= 900) ? BOLD : REGULAR;
}

static void read_style(pdf_face *face, pdf_objects *o, qpdf_oh descriptor, const char *name)
{
    int flags = pdf_integer(o, pdf_key(o, descriptor, "/Flags"), 0);
    face->style = (ocr_font){
        .size = 1,
        .weight = weight_of(name, pdf_integer(o, pdf_key(o, descriptor, "/FontWeight"), 0), flags),
        .italic = (flags & ITALIC) || pdf_integer(o, pdf_key(o, descriptor, "/ItalicAngle"), 0) ||
                  has_any(name, "italic\0oblique\0"),
        .monospace = (has_any(name, "mono\0courier\0consol\0menlo\0NimbusMon\0typewriter\0") &&
                      !has_any(name, "monotype\0")) ||
                     starts_with_any(name, "CMTT\0CMSLTT\0CMITT\0SFTT\0txtt\0t1xtt\0")};
}

static void use_standard_widths(pdf_face *face, const char *name)
{
    int family = !has_any(name, "times\0") ? PDF_HELVETICA
                 : face->style.italic      ? PDF_TIMES_ITALIC
                                           : PDF_TIMES;
    const uint16_t *widths = pdf_standard_widths[family + (face->style.weight >= BOLD)];
    for (int code = 0; code < 256; code++) {
        int like = code >= ' ' && code <= '~' ? code : 'o';
        face->widths[code] =
            face->style.monospace ? COURIER_WIDTH : (float)widths[like - ' '] / 1000;
    }
}

static void read_simple_widths(pdf_face *face, pdf_objects *o, qpdf_oh font, float unit)
{
    qpdf_oh widths = pdf_key(o, font, "/Widths");
    int first = OCR_CLAMP(pdf_integer(o, pdf_key(o, font, "/FirstChar"), 0), 0, 255);
    int count = OCR_MIN(pdf_count(o, widths), 256 - first), used = 0;
    float sum = 0;
    for (int i = 0; i < count; i++) {
        double width = unit * pdf_number(o, pdf_item(o, widths, i), 0);
        face->widths[first + i] = (float)OCR_CLAMP(width, -1e6, 1e6);
        sum += fabsf(face->widths[first + i]);
        used += width != 0;
    }
    /* A narrow letter and a wide one. A subset in another order has neither, or not both alike. */
    const float *w = face->widths;
    face->style.monospace |= w['i'] > 0 && w['i'] == w['m'] && w['i'] == w['e'] && w['i'] == w['t'];
    float mean = used ? sum / (float)used : MEAN_WIDTH;
    if (pdf_is(o, pdf_key(o, font, "/Subtype"), "/Type3") &&
        (mean < MEAN_WIDTH / 2 || mean > 3 * MEAN_WIDTH))
        face->style.size = mean / MEAN_WIDTH;
}

/* A name such as /g12, /C045 or /a65 only numbers its glyph. /uni0041 and /afii10017 say more. */
static bool is_serial_name(const char *name)
{
    size_t letters = strcspn(name, "0123456789.");
    return name[letters] && name[letters] != '.' && !starts_with_any(name, "/uni\0/afii\0/u1\0");
}

static bool has_serial_names(pdf_objects *o, qpdf_oh encoding)
{
    qpdf_oh differences = pdf_key(o, encoding, "/Differences");
    int lead = 0;
    for (int i = 0, count = pdf_count(o, differences); i < count; i++) {
        const char *name = pdf_name(o, pdf_item(o, differences, i));
        if (*name && strcmp(name, "/.notdef") != 0)
            lead += is_serial_name(name) ? 1 : -1;
    }
    return lead > 0;
}

static void read_simple(pdf_face *face, pdf_objects *o, qpdf_oh font, const char *name)
{
    qpdf_oh descriptor = pdf_key(o, font, "/FontDescriptor"), type = pdf_key(o, font, "/Subtype");
    qpdf_oh encoding = pdf_key(o, font, "/Encoding");
    read_style(face, o, descriptor, name);
    if (pdf_is(o, type, "/Type3"))
        read_simple_widths(face, o, font,
                           (float)pdf_matrix_of(o, pdf_key(o, font, "/FontMatrix")).a);
    else if (pdf_key(o, font, "/Widths"))
        read_simple_widths(face, o, font, 0.001f);
    else
        use_standard_widths(face, name);
    bool symbolic = pdf_integer(o, pdf_key(o, descriptor, "/Flags"), 0) & SYMBOLIC;
    face->unmapped =
        encoding ? has_serial_names(o, encoding) : symbolic && pdf_is(o, type, "/TrueType");
}

static int by_first_code(const void *a, const void *b)
{
    return OCR_ORDER(((const pdf_width_range *)a)->first, ((const pdf_width_range *)b)->first);
}

static bool add_range(pdf_face *face, pdf_objects *o, unsigned first, unsigned last, qpdf_oh width)
{
    double ems = pdf_number(o, width, 0) / 1000;
    pdf_width_range range = {first, last, (float)OCR_CLAMP(ems, -1e6, 1e6)};
    return face->ranges.count >= MAX_RANGES || PDF_PUSH(&face->ranges, range);
}

/* /W holds "first [width ...]" and "first last width". */
static bool read_ranges(pdf_face *face, pdf_objects *o, qpdf_oh array)
{
    bool fine = true;
    for (int i = 0, count = pdf_count(o, array); i + 1 < count && fine; i += 2) {
        unsigned first = (unsigned)pdf_integer(o, pdf_item(o, array, i), 0);
        qpdf_oh next = pdf_item(o, array, i + 1);
        if (pdf_type(o, next) != ot_array)
            fine = add_range(face, o, first, (unsigned)pdf_integer(o, next, 0),
                             pdf_item(o, array, ++i + 1));
        for (int j = 0, n = pdf_count(o, next); j < n && fine; j++)
            fine =
                add_range(face, o, first + (unsigned)j, first + (unsigned)j, pdf_item(o, next, j));
        if (face->ranges.count >= MAX_RANGES)
            break;
    }
    if (face->ranges.count)
        qsort(face->ranges.items, face->ranges.count, sizeof(pdf_width_range), by_first_code);
    return fine;
}

/* Under any CMap but the identity, the widths are estimates: one em, or half for a single byte. */
static bool read_composite(pdf_face *face, pdf_objects *o, qpdf_oh font, const char *name)
{
    qpdf_oh glyphs = pdf_each(o, pdf_key(o, font, "/DescendantFonts"), 0);
    qpdf_oh encoding = pdf_key(o, font, "/Encoding");
    read_style(face, o, pdf_key(o, glyphs, "/FontDescriptor"), name);
    char cmap[64];
    snprintf(cmap, sizeof cmap, "%s", pdf_name(o, encoding));
    bool identity = !*cmap || has_any(cmap, "Identity\0");
    face->vertical = (*cmap && cmap[strlen(cmap) - 1] == 'V') ||
                     pdf_integer(o, pdf_key(o, encoding, "/WMode"), 0);
    face->codes = identity || has_any(cmap, "UCS2\0UTF16\0") ? PDF_TWO_BYTES : PDF_MIXED_BYTES;
    for (int code = 0; code < 256; code++)
        face->widths[code] = MEAN_WIDTH;

    qpdf_oh ordering = pdf_key(o, pdf_key(o, glyphs, "/CIDSystemInfo"), "/Ordering");
    size_t size;
    face->unmapped = identity && (pdf_type(o, ordering) != ot_string ||
                                  !has_any(QPDF(o, oh_get_binary_string_value, ordering, &size),
                                           "Japan\0GB1\0CNS1\0Korea\0"));
    face->usual_width = 1;
    if (face->vertical)
        return true;
    if (!identity)
        return PDF_PUSH(&face->ranges, ((pdf_width_range){0, '~', MEAN_WIDTH}));
    face->usual_width = (float)pdf_integer(o, pdf_key(o, glyphs, "/DW"), 1000) / 1000;
    return read_ranges(face, o, pdf_key(o, glyphs, "/W"));
}

const pdf_face *pdf_faces_get(pdf_faces *faces, pdf_objects *o, qpdf_oh font, size_t *bytes_read)
{
    int number = pdf_id_of(o, font).number;
    for (size_t i = 0; number && i < faces->count; i++)
        if (faces->items[i]->number == number)
            return faces->items[i];
    pdf_face *face = calloc(1, sizeof *face);
    if (!face || !PDF_PUSH(faces, face)) {
        free(face);
        return NULL;
    }
    /* Without its slash, and the tag of a subset. */
    const char *full = pdf_name(o, pdf_key(o, font, "/BaseFont")), *plus = strchr(full, '+');
    char name[128];
    snprintf(name, sizeof name, "%s", plus ? plus + 1 : full + (*full != '\0'));
    if (!pdf_is(o, pdf_key(o, font, "/Subtype"), "/Type0"))
        read_simple(face, o, font, name);
    else if (!read_composite(face, o, font, name))
        return NULL;
    qpdf_oh to_unicode = pdf_key(o, font, "/ToUnicode");
    if (!pdf_ligatures_read(&face->ligatures, o, to_unicode, bytes_read))
        return NULL;
    /* Pixels would give no letters for a font of symbols either. */
    face->unmapped &=
        pdf_type(o, to_unicode) != ot_stream && !has_any(name, "symbol\0dings\0dingbats\0");
    face->number = number;
    return face;
}

void pdf_faces_clear(pdf_faces *faces)
{
    for (size_t i = 0; i < faces->count; i++) {
        free(faces->items[i]->ranges.items);
        free(faces->items[i]->ligatures.items);
        free(faces->items[i]);
    }
    free(faces->items);
    *faces = (pdf_faces){0};
}

static int find_code(const void *code, const void *item)
{
    const pdf_width_range *range = item;
    return *(const unsigned *)code < range->first ? -1 : *(const unsigned *)code > range->last;
}

float pdf_face_next(const pdf_face *face, const uint8_t *bytes, size_t size, size_t *length)
{
    *length = 1;
    if (face->codes == PDF_ONE_BYTE || size < 2 ||
        (face->codes == PDF_MIXED_BYTES && bytes[0] < 0x80))
        return face->widths[bytes[0]];
    *length = 2;
    unsigned code = 256U * bytes[0] + bytes[1];
    const pdf_width_range *range =
        face->ranges.count
            ? bsearch(&code, face->ranges.items, face->ranges.count, sizeof *range, find_code)
            : NULL;
    return range ? range->width : face->usual_width;
}
