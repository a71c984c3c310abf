#include "input/pdf/ligatures.h"

#include "base/utf8.h"
#include "base/util.h"
#include "input/pdf/streams.h"

#include <utf8proc.h>

enum { MAX_TOKEN = 64, BYTE_ORDER_MARK = 0xFEFF, MAX_RANGE = 16 /* lam with the alefs spans 6 */ };

static unsigned code_of(const uint8_t *bytes, size_t size)
{
    unsigned code = 0;
    for (size_t i = 0; i < size; i++)
        code = code << 8 | bytes[i];
    return code;
}

/* None for a longer string, or another token. */
static size_t bytes_of(pdf_token string, uint8_t bytes[MAX_TOKEN])
{
    bool fits = string.kind == PDF_STRING && string.end - string.start <= MAX_TOKEN;
    return fits ? pdf_string_bytes(string, bytes) : 0;
}

pdf_ligature pdf_ligature_of(pdf_token string)
{
    uint8_t bytes[MAX_TOKEN];
    pdf_ligature ligature = {0};
    bool has_letter = false;
    for (size_t at = 0, size = bytes_of(string, bytes); at + 1 < size; at += 2) {
        unsigned c = code_of(bytes + at, 2);
        if (c == BYTE_ORDER_MARK)
            continue;
        int bidi = utf8proc_get_property((utf8proc_int32_t)c)->bidi_class;
        bool letter = ocr_is_right_to_left(c);
        has_letter |= letter;
        if (ligature.count == PDF_MAX_LIGATURE ||
            !(letter || bidi == UTF8PROC_BIDI_CLASS_NSM || bidi == UTF8PROC_BIDI_CLASS_BN))
            return (pdf_ligature){0};
        ligature.letters[ligature.count++] = (uint16_t)c;
    }
    return has_letter && ligature.count > 1 ? ligature : (pdf_ligature){0};
}

/* `target` is an array with a string for each code, or one string whose last letter counts up. */
static bool add_range(pdf_ligatures *out, unsigned first, unsigned last, pdf_token target)
{
    pdf_lexer items = {target.start + 1, target.end};
    for (unsigned step = 0; first <= last && step <= last - first; step++) {
        bool listed = target.kind == PDF_GROUP;
        pdf_token string = listed ? pdf_next_token(&items) : target;
        pdf_ligature ligature = pdf_ligature_of(string);
        if (listed ? string.kind != PDF_STRING : ligature.count == 0 || step == MAX_RANGE)
            break;
        if (ligature.count == 0 || out->count == PDF_MAX_LIGATURES)
            continue;
        ligature.code = first + step;
        ligature.letters[ligature.count - 1] += listed ? 0 : step;
        if (!PDF_PUSH(out, ligature))
            return false;
    }
    return true;
}

static bool add_mappings(pdf_ligatures *out, pdf_lexer lexer)
{
    unsigned codes[2] = {0};
    int wanted = 0, count = 0; /* the codes before each target */
    for (pdf_token token; (token = pdf_next_token(&lexer)).kind != PDF_END;) {
        uint8_t bytes[MAX_TOKEN];
        if (token.kind == PDF_OPERATOR) {
            wanted = pdf_token_is(token, "beginbfchar")    ? 1
                     : pdf_token_is(token, "beginbfrange") ? 2
                                                           : 0;
            count = 0;
        } else if (count < wanted) {
            codes[count++] = code_of(bytes, bytes_of(token, bytes));
        } else if (wanted) {
            count = 0;
            if (!add_range(out, codes[0], codes[wanted - 1], token))
                return false;
        }
    }
    return true;
}

static int by_code(const void *a, const void *b)
{
    return OCR_ORDER(((const pdf_ligature *)a)->code, ((const pdf_ligature *)b)->code);
}

bool pdf_ligatures_read(pdf_ligatures *out, pdf_objects *o, qpdf_oh to_unicode, size_t *bytes_read)
{
    if (pdf_type(o, to_unicode) != ot_stream)
        return true;
    pdf_buffer map = {0};
    ocr_error err; /* poppler reports a damaged one */
    ocr_status status = pdf_stream_content(o, to_unicode, &map, &err);
    bool done =
        status != OCR_ERR_MEMORY &&
        (status || !map.count || add_mappings(out, (pdf_lexer){map.items, map.items + map.count}));
    *bytes_read += map.count;
    free(map.items);
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, by_code);
    return done;
}

const pdf_ligature *pdf_ligatures_find(const pdf_ligatures *all, const uint8_t *bytes, size_t size)
{
    pdf_ligature key = {.code = code_of(bytes, size)};
    return all->count ? bsearch(&key, all->items, all->count, sizeof key, by_code) : NULL;
}
