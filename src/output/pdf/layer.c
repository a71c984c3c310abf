/* The invisible text on a page of the original. It goes before the page's own content, which may
 * leave the graphics state in any condition. */
#include "output/pdf/layer.h"

/* A page is turned from this confidence. */
static const float MIN_ROTATION_CONFIDENCE = 0.5f;

static bool has_span_at(const pdf_editing *e, ocr_point at, pdf_visibility wanted)
{
    for (size_t i = 0; i < e->content.spans.count; i++) {
        const pdf_span *span = &e->content.spans.items[i];
        ocr_rect box = pdf_span_box(span);
        if (rect_holds(box, at) && pdf_span_visibility(&e->content, span, box) == wanted)
            return true;
    }
    return false;
}

/* Whether the page has half of the line's words already, in their places. */
static bool is_typed(const pdf_editing *e, const pdf_words *words, const ocr_line *line)
{
    float scale = (float)e->content.frame.user_unit * PDF_POINT;
    size_t found = 0;
    for (size_t i = 0; i < line->word_count; i++) {
        ocr_point at = rect_centre(rect_around(&line->words[i].quad));
        for (size_t j = 0; j < words->words.count; j++) {
            const pdf_word *word = &words->words.items[j];
            found += rect_holds(word->box, (ocr_point){at.x / scale, at.y / scale}) &&
                     strcmp((const char *)words->text.items + word->text, line->words[i].text) == 0;
        }
    }
    return 2 * found >= line->word_count;
}

/* Where all of a page was read from pixels, its sound text must still not be doubled. */
static ocr_status choose_lines(pdf_editing *e, const ocr_page *page, ocr_error *err)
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
        ocr_point at = rect_centre(rect_around(&line->words[line->word_count / 2].quad));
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

ocr_status pdf_set_stream(pdf_objects *o, qpdf_oh stream, const void *bytes, size_t size,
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

/* Other pages may share the resources, so this one gets a copy. */
static bool add_font(pdf_editing *e, char *name, size_t size)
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

static void write_layer(pdf_editing *e, const char *font_name, FILE *stream)
{
    pdf_objects *o = e->o;
    /* All content of a tagged file must have a tag, or be an artifact. */
    bool tagged = pdf_key(o, QPDF0(o, get_root), "/StructTreeRoot");
    double pixels = (double)PDF_DPI / 72;
    pdf_matrix m = pdf_concat((pdf_matrix){pixels, 0, 0, -pixels, 0, e->page.image.height},
                              pdf_invert(e->content.frame.to_page));
    pdf_file file = {.stream = stream};
    pdf_print(&file, "%s%sq %.6f %.6f %.6f %.6f %.3f %.3f cm\n", PDF_LAYER_START,
              tagged ? "/Artifact BMC " : "", m.a + 0, m.b + 0, m.c + 0, m.d + 0, m.e, m.f);
    pdf_write_text(&file, e->original->font, font_name, &e->page,
                   (ocr_point){1 / PDF_POINT, 1 / PDF_POINT});
    pdf_print(&file, "Q%s\n%s", tagged ? " EMC" : "", PDF_LAYER_END);
}

static ocr_status add_text(pdf_editing *e, ocr_error *err)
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
    ocr_status status = fclose(stream) != 0 || failed ? ocr_no_memory(err)
                                                      : pdf_set_stream(o, layer, bytes, size, err);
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
    pdf_editing e = {.original = original,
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
        status = pdf_remove_old_text(&e, scan, err);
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
