/* Removes the hidden text that earlier OCR left on a page, and nothing that can be seen. */
#include "input/pdf/streams.h"
#include "output/pdf/layer.h"

static bool touches_our_text(const pdf_editing *e, ocr_rect box)
{
    for (size_t i = 0; i < e->page.line_count; i++)
        if (rect_touch(rect_around(&e->page.lines[i].quad), box))
            return true;
    return false;
}

/* Hidden text goes where we have read the pixels. It stays where they hold a script that we cannot
 * read, and on a typed page, where it is not from OCR. */
static bool is_replaced(const pdf_editing *e, const pdf_span *span, bool scan)
{
    ocr_rect box = pdf_span_box(span);
    ocr_box region = e->source->region;
    ocr_rect area = {(float)region.left, (float)region.top, (float)region.right,
                     (float)region.bottom};
    if (pdf_span_visibility(&e->content, span, box) != PDF_HIDDEN ||
        (region.right > 0 && !rect_holds(area, rect_centre(box))))
        return false;
    if (!span->invisible) { /* under an image, at both ends too */
        ocr_quad quad = pdf_span_quad(span, span->from, span->to);
        for (int i = 0; i < 4; i++)
            if (pdf_span_visibility(&e->content, span, rect_extend(OCR_NO_RECT, quad.p[i])) ==
                PDF_VISIBLE)
                return false;
    }
    for (size_t i = 0; i < e->page.unread_count; i++)
        if (rect_holds(rect_around(&e->page.unread[i].quad), rect_centre(box)))
            return false;
    return scan || touches_our_text(e, box);
}

/* One use of a text-showing operator. A form may be drawn several times. */
typedef struct {
    const pdf_span *span;
    bool replaced;
} cut;

static int by_stream_and_place(const void *a, const void *b)
{
    const cut *x = a, *y = b;
    if (x->span->stream.number != y->span->stream.number)
        return OCR_ORDER(x->span->stream.number, y->span->stream.number);
    return x->span->start != y->span->start ? OCR_ORDER(x->span->start, y->span->start)
                                            : x->replaced - y->replaced;
}

/* The length of our own layer at the start of the content, if all of it is to go. */
static size_t own_layer_size(const pdf_buffer *old, const cut *cuts, size_t count)
{
    const uint8_t *end = memmem(old->items, old->count, PDF_LAYER_END, strlen(PDF_LAYER_END));
    if (!end || strncmp((const char *)old->items, PDF_LAYER_START, strlen(PDF_LAYER_START)) != 0)
        return 0;
    size_t size = (size_t)(end - old->items) + strlen(PDF_LAYER_END);
    for (size_t i = 0; i < count && cuts[i].span->start < size; i++)
        if (!cuts[i].replaced)
            return 0;
    return size;
}

/* An operator gives way to one that moves as far and shows nothing. */
static bool splice(const pdf_buffer *old, size_t from, const cut *cuts, size_t count,
                   pdf_buffer *out, bool *any)
{
    bool fine = true;
    for (size_t i = 0; i < count && fine; i++) {
        const pdf_span *span = cuts[i].span;
        if (!cuts[i].replaced || span->start < from || span->end > old->count ||
            (i > 0 && cuts[i - 1].span->start == span->start))
            continue;
        uint8_t last = old->items[span->end - 1];
        char text[64];
        snprintf(text, sizeof text, "%s[%.2f]TJ",
                 last == '"'    ? "()\""
                 : last == '\'' ? "()'"
                                : "",
                 OCR_CLAMP(span->advance, -1e9, 1e9));
        fine = pdf_append(out, old->items + from, span->start - from) &&
               pdf_append(out, text, strlen(text));
        from = span->end;
        *any = true;
    }
    return fine && pdf_append(out, old->items + from, old->count - from);
}

/* Our layer is its own stream, unless another program has joined the page's streams. */
static bool drop_own_stream(pdf_editing *e, size_t size)
{
    pdf_objects *o = e->o;
    qpdf_oh contents = pdf_key(o, e->object, "/Contents");
    pdf_buffer first = {0};
    bool alone = pdf_item(o, contents, 0) &&
                 pdf_stream_content(o, pdf_item(o, contents, 0), &first, NULL) == OCR_OK &&
                 first.count == size + 1;
    free(first.items);
    if (!alone)
        return false;
    qpdf_oh rest = QPDF0(o, oh_new_array);
    for (int i = 1; i < pdf_count(o, contents); i++)
        QPDF(o, oh_append_item, rest, pdf_item(o, contents, i));
    QPDF(o, oh_replace_key, e->object, "/Contents", rest);
    return true;
}

static ocr_status rewrite_stream(pdf_editing *e, const cut *cuts, size_t count, ocr_error *err)
{
    pdf_objects *o = e->o;
    qpdf_oh owner = pdf_object(o, cuts->span->stream);
    bool is_page = pdf_type(o, owner) != ot_stream, spliced = false;
    pdf_buffer old = {0}, fresh = {0};
    ocr_status status = pdf_stream_content(o, owner, &old, err);
    size_t own = status == OCR_OK && is_page && old.count ? own_layer_size(&old, cuts, count) : 0;
    if (status == OCR_OK && old.count && !splice(&old, own, cuts, count, &fresh, &spliced))
        status = ocr_no_memory(err);
    e->layer_removed |= own > 0;
    if (status == OCR_OK && (spliced || (own && !drop_own_stream(e, own)))) {
        qpdf_oh stream = is_page ? QPDF0(o, oh_new_stream) : owner;
        status = pdf_set_stream(o, stream, fresh.items, fresh.count, err);
        if (is_page)
            QPDF(o, oh_replace_key, owner, "/Contents", stream);
    }
    free(old.items);
    free(fresh.items);
    return status;
}

ocr_status pdf_remove_old_text(pdf_editing *e, bool scan, ocr_error *err)
{
    size_t count = e->content.spans.count;
    cut *cuts = calloc(count + 1, sizeof *cuts);
    if (!cuts)
        return ocr_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        const pdf_span *span = &e->content.spans.items[i];
        cuts[i] = (cut){span, is_replaced(e, span, scan)};
    }
    qsort(cuts, count, sizeof *cuts, by_stream_and_place);
    ocr_status status = OCR_OK;
    for (size_t first = 0, end = 0; first < count && status == OCR_OK; first = end) {
        bool any = false;
        for (; end < count && cuts[end].span->stream.number == cuts[first].span->stream.number;
             end++)
            any |= cuts[end].replaced;
        if (any)
            status = rewrite_stream(e, cuts + first, end - first, err);
    }
    free(cuts);
    return status;
}
