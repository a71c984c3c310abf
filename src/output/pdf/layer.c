/* The invisible text on a page of the original. It goes before the page's own content, which may
 * leave the graphics state in any condition. */
#include "input/pdf/streams.h"
#include "output/pdf/original.h"
#include "page/place.h"

/* Comments around our layer, by which a later run knows it. */
static const char layer_start[] = "% OCR text\n", layer_end[] = "% End of OCR text\n";
/* A page is turned from this confidence. */
static const float MIN_ROTATION_CONFIDENCE = 0.5f;

typedef struct {
    pdf_original *original;
    pdf_objects *o;
    const ocr_source *source;
    qpdf_oh object;
    ocr_page page; /* with only the lines to add; it owns just their array */
    pdf_content content;
    bool layer_removed; /* one of ours, whole */
} editing;

static pdf_rect box_of(const pdf_span *span)
{
    ocr_quad quad = pdf_span_quad(span, span->from, span->to);
    return pdf_around(&quad);
}

static bool has_span_at(const editing *e, ocr_point at, pdf_visibility wanted)
{
    for (size_t i = 0; i < e->content.spans.count; i++) {
        const pdf_span *span = &e->content.spans.items[i];
        pdf_rect box = box_of(span);
        if (pdf_holds(box, at) && pdf_span_visibility(&e->content, span, box) == wanted)
            return true;
    }
    return false;
}

/* Whether the page has half of the line's words already, in their places. */
static bool is_typed(const editing *e, const pdf_words *words, const ocr_line *line)
{
    float scale = (float)e->content.frame.user_unit * PDF_POINT;
    size_t found = 0;
    for (size_t i = 0; i < line->word_count; i++) {
        ocr_point at = pdf_centre(pdf_around(&line->words[i].quad));
        for (size_t j = 0; j < words->words.count; j++) {
            const pdf_word *word = &words->words.items[j];
            found += pdf_holds(word->box, (ocr_point){at.x / scale, at.y / scale}) &&
                     strcmp((const char *)words->text.items + word->text, line->words[i].text) == 0;
        }
    }
    return 2 * found >= line->word_count;
}

/* Where all of a page was read from pixels, its sound text must still not be doubled. */
static ocr_status choose_lines(editing *e, const ocr_page *page, ocr_error *err)
{
    e->page.lines = calloc(page->line_count + 1, sizeof *page->lines);
    e->page.line_count = 0;
    if (!e->page.lines)
        return ocr_no_memory(err);
    pdf_words words = {0};
    bool fetched = false;
    for (const ocr_line *line = page->lines; line < page->lines + page->line_count; line++) {
        if (line->source != OCR_SOURCE_OCR)
            continue;
        ocr_point at = pdf_centre(pdf_around(&line->words[line->word_count / 2].quad));
        bool on_text = has_span_at(e, at, PDF_VISIBLE) && !has_span_at(e, at, PDF_HIDDEN);
        if (on_text && !fetched) {
            fetched = true; /* without the words, the line is added */
            pdf_page_words(input_pdf(e->source->document), &(poppler_job){.fd = e->original->fd},
                           page->number, &words, NULL);
        }
        if (!on_text || !is_typed(e, &words, line))
            e->page.lines[e->page.line_count++] = *line;
    }
    pdf_words_clear(&words);
    return OCR_OK;
}

static bool touches_our_text(const editing *e, pdf_rect box)
{
    for (size_t i = 0; i < e->page.line_count; i++)
        if (pdf_touch(pdf_around(&e->page.lines[i].quad), box))
            return true;
    return false;
}

/* Hidden text goes where we have read the pixels. It stays where they hold a script that we cannot
 * read, and on a typed page, where it is not from OCR. */
static bool is_replaced(const editing *e, const pdf_span *span, bool scan)
{
    pdf_rect box = box_of(span);
    ocr_box region = e->source->region;
    pdf_rect area = {(float)region.left, (float)region.top, (float)region.right,
                     (float)region.bottom};
    if (pdf_span_visibility(&e->content, span, box) != PDF_HIDDEN ||
        (region.right > 0 && !pdf_holds(area, pdf_centre(box))))
        return false;
    if (!span->invisible) { /* under an image, at both ends too */
        ocr_quad quad = pdf_span_quad(span, span->from, span->to);
        for (int i = 0; i < 4; i++)
            if (pdf_span_visibility(&e->content, span, pdf_extend(PDF_NO_RECT, quad.p[i])) ==
                PDF_VISIBLE)
                return false;
    }
    for (size_t i = 0; i < e->page.unread_count; i++)
        if (pdf_holds(pdf_around(&e->page.unread[i].quad), pdf_centre(box)))
            return false;
    return scan || touches_our_text(e, box);
}

static ocr_status set_stream(pdf_objects *o, qpdf_oh stream, const void *bytes, size_t size,
                             ocr_error *err)
{
    uLongf packed_size = compressBound(size);
    uint8_t *packed = malloc(packed_size);
    bool fine = packed && compress(packed, &packed_size, bytes, size) == Z_OK;
    if (fine)
        QPDF(o, oh_replace_stream_data, stream, packed, packed_size,
             QPDF(o, oh_new_name, "/FlateDecode"), QPDF0(o, oh_new_null));
    free(packed);
    return fine ? OCR_OK : ocr_no_memory(err);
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
    const uint8_t *end = memmem(old->items, old->count, layer_end, strlen(layer_end));
    if (!end || strncmp((const char *)old->items, layer_start, strlen(layer_start)) != 0)
        return 0;
    size_t size = (size_t)(end - old->items) + strlen(layer_end);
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
static bool drop_own_stream(editing *e, size_t size)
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

static ocr_status rewrite_stream(editing *e, const cut *cuts, size_t count, ocr_error *err)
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
        status = set_stream(o, stream, fresh.items, fresh.count, err);
        if (is_page)
            QPDF(o, oh_replace_key, owner, "/Contents", stream);
    }
    free(old.items);
    free(fresh.items);
    return status;
}

static ocr_status remove_old_text(editing *e, bool scan, ocr_error *err)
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

/* Other pages may share the resources, so this one gets a copy. */
static bool add_font(editing *e, char *name, size_t size)
{
    pdf_objects *o = e->o;
    pdf_original *original = e->original;
    if (!original->font_id.number)
        original->font_id =
            pdf_id_of(o, QPDF(o, make_indirect_object, QPDF0(o, oh_new_dictionary)));
    qpdf_oh shared = pdf_inherited(o, e->object, "/Resources");
    /* It may list the images of all pages, and would be written out again for each. */
    qpdf_oh images = pdf_key(o, shared, "/XObject");
    if (images && !pdf_id_of(o, images).number)
        QPDF(o, oh_replace_key, shared, "/XObject", QPDF(o, make_indirect_object, images));
    qpdf_oh resources = QPDF0(o, oh_new_dictionary), fonts = QPDF0(o, oh_new_dictionary);
    if (!pdf_copy_entries(o, shared, resources) ||
        !pdf_copy_entries(o, pdf_key(o, shared, "/Font"), fonts))
        return false;
    int serial = 0;
    do
        snprintf(name, size, "/OCR%d", serial++);
    while (pdf_key(o, fonts, name) &&
           !(e->layer_removed &&
             pdf_is(o, pdf_key(o, pdf_key(o, fonts, name), "/BaseFont"), "/GlyphLessFont")));
    QPDF(o, oh_replace_key, fonts, name, pdf_object(o, original->font_id));
    QPDF(o, oh_replace_key, resources, "/Font", fonts);
    QPDF(o, oh_replace_key, e->object, "/Resources", resources);
    return true;
}

static void write_layer(editing *e, const char *font_name, FILE *stream)
{
    pdf_objects *o = e->o;
    /* All content of a tagged file must have a tag, or be an artifact. */
    bool tagged = pdf_key(o, QPDF0(o, get_root), "/StructTreeRoot");
    double pixels = (double)PDF_DPI / 72;
    pdf_matrix m = pdf_concat((pdf_matrix){pixels, 0, 0, -pixels, 0, e->page.image.height},
                              pdf_invert(e->content.frame.to_page));
    pdf_file file = {.stream = stream};
    pdf_print(&file, "%s%sq %.6f %.6f %.6f %.6f %.3f %.3f cm\n", layer_start,
              tagged ? "/Artifact BMC " : "", m.a + 0, m.b + 0, m.c + 0, m.d + 0, m.e, m.f);
    pdf_write_text(&file, e->original->font, font_name, &e->page,
                   (ocr_point){1 / PDF_POINT, 1 / PDF_POINT});
    pdf_print(&file, "Q%s\n%s", tagged ? " EMC" : "", layer_end);
}

static ocr_status add_text(editing *e, ocr_error *err)
{
    pdf_objects *o = e->o;
    char font_name[32], *bytes = NULL;
    size_t size = 0;
    FILE *stream = add_font(e, font_name, sizeof font_name) ? open_memstream(&bytes, &size) : NULL;
    if (!stream)
        return ocr_no_memory(err);
    write_layer(e, font_name, stream);
    qpdf_oh layer = QPDF0(o, oh_new_stream), contents = QPDF0(o, oh_new_array);
    bool failed = ferror(stream);
    ocr_status status =
        fclose(stream) != 0 || failed ? ocr_no_memory(err) : set_stream(o, layer, bytes, size, err);
    free(bytes);
    qpdf_oh old = pdf_key(o, e->object, "/Contents");
    QPDF(o, oh_append_item, contents, layer);
    for (int i = 0; i < pdf_count_each(o, old); i++)
        if (pdf_each(o, old, i))
            QPDF(o, oh_append_item, contents, pdf_each(o, old, i));
    QPDF(o, oh_replace_key, e->object, "/Contents", contents);
    return status;
}

ocr_status pdf_put_layer(pdf_original *original, const ocr_source *source, const ocr_page *page,
                         ocr_error *err)
{
    bool any = false;
    for (size_t i = 0; i < page->line_count; i++)
        any |= page->lines[i].source == OCR_SOURCE_OCR;
    if (!any)
        return OCR_OK;
    pdf_objects *o = &original->objects;
    editing e = {.original = original,
                 .o = o,
                 .source = source,
                 .object = QPDF(o, get_page_n, (size_t)page->number - 1),
                 .page = *page};
    /* A page whose content we cannot follow to its end keeps whatever lies beyond. */
    if (pdf_content_read(o, &original->faces, e.object, &e.content, NULL) == OCR_ERR_MEMORY) {
        pdf_content_clear(&e.content);
        return ocr_no_memory(err);
    }
    ocr_status status = choose_lines(&e, page, err);
    bool scan = e.content.images.count > 0 && 2 * e.page.line_count > page->line_count;
    if (status == OCR_OK && e.page.line_count) {
        original->changed = true;
        status = remove_old_text(&e, scan, err);
        if (status == OCR_OK)
            status = add_text(&e, err);
        if (scan && page->rotation && page->rotation_confidence >= MIN_ROTATION_CONFIDENCE &&
            source->region.right == 0)
            QPDF(o, oh_replace_key, e.object, "/Rotate",
                 QPDF(o, oh_new_integer, (e.content.frame.rotate + page->rotation) % 360));
    }
    free(e.page.lines);
    pdf_content_clear(&e.content);
    return status;
}
