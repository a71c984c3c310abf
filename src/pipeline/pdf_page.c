/* One page of a PDF: its own text where that is sound, and its pixels for the rest. */
#include "input/canvas.h"
#include "pipeline/arrange.h"
#include "pipeline/pdf_job.h"

/* A page is a scan where we read this many times the words that it has of its own. */
enum { SCAN_RATIO = 4 };
/* In pixels: how far around an outlined letter its neighbours are looked for. */
static const float MAX_GLYPH_REACH = 36 * PDF_POINT;

poppler_job pipeline_poppler_job(const pdf_document *pdf, const read_options *options)
{
    return (poppler_job){pdf_descriptor(pdf), options->decode.max_pixels, options->cancelled,
                         options->cancel_context};
}

static bool takes_own_text(const read_options *options)
{
    return options->pdf_text != OCR_PDF_TEXT_NEVER && !options->single_line;
}

/* A page with images counts the pixels that are read, whatever size it claims. */
static ocr_status set_area(pdf_job *job)
{
    ocr_page *page = job->page;
    ocr_box box, region = job->options->region;
    ocr_status status = pdf_page_box(&job->content.frame, &box, &page->error);
    if (status == OCR_OK && job->content.images.count == 0)
        status = ocr_check_size(&job->options->decode, (uint64_t)box.right, (uint64_t)box.bottom,
                                &page->error);
    if (status)
        return status;
    page->image = (ocr_image){NULL, box.right, box.bottom, 1, PDF_DPI, PDF_DPI};
    if (region.left >= box.right || region.top >= box.bottom)
        return ocr_fail(&page->error, OCR_ERR_IO,
                        "the region lies outside the image, which is %d x %d", box.right,
                        box.bottom);
    if (region.right > 0)
        box = (ocr_box){region.left, region.top, OCR_MIN(region.right, box.right),
                        OCR_MIN(region.bottom, box.bottom)};
    job->area = (ocr_rect){(float)box.left, (float)box.top, (float)box.right, (float)box.bottom};
    return OCR_OK;
}

static ocr_status read_content(pdf_job *job)
{
    ocr_error *err = &job->page->error;
    if (takes_own_text(job->options) && pdf_objects_status(job->pdf, err) == OCR_ERR_UNSUPPORTED)
        return OCR_ERR_UNSUPPORTED;
    ocr_status status = pdf_page_content(job->pdf, job->page->number, &job->content, err);
    job->content_unknown = status == OCR_ERR_UNSUPPORTED || status == OCR_ERR_LIMIT;
    if (status && !job->content_unknown)
        return status;
    *err = (ocr_error){0};
    if (job->content_unknown)
        pdf_content_clear(&job->content);
    return set_area(job);
}

static bool has_text(const pdf_job *job, bool hidden_too)
{
    for (size_t i = 0; i < job->content.spans.count; i++) {
        const pdf_span *span = &job->content.spans.items[i];
        if (hidden_too ||
            pdf_span_visibility(&job->content, span, pdf_span_box(span)) != PDF_HIDDEN)
            return true;
    }
    return job->content.has_fields;
}

/* Sets *any if some word is kept. */
static ocr_status take_words(pdf_job *job, bool *any)
{
    ocr_page *page = job->page;
    bool always = job->options->pdf_text == OCR_PDF_TEXT_ALWAYS;
    if (!has_text(job, always))
        return OCR_OK;
    ocr_status status =
        pdf_page_words(job->pdf, &job->poppler, page->number, &job->words, &page->error);
    if (status)
        return status;
    if (!pdf_place_words(job))
        return ocr_no_memory(&page->error);
    for (size_t i = 0; i < job->own.count; i++) {
        pdf_own_word *word = &job->own.items[i];
        if (!rect_holds(job->area, rect_centre(word->box)))
            word->visibility = PDF_CLIPPED;
        bool kept = always ? word->visibility != PDF_CLIPPED : word->visibility == PDF_VISIBLE;
        word->standing = kept ? PDF_TRUSTED : PDF_DROPPED;
        *any |= kept;
    }
    return OCR_OK;
}

/* Outlines may be letters, and a pattern or a mask may show anything. */
static bool add_painted_regions(pdf_job *job)
{
    const pdf_mark *marks = job->content.marks.items;
    size_t weight = 0;
    for (size_t i = 0; i < job->content.marks.count; i++)
        weight += (size_t)marks[i].weight;
    for (size_t i = 0; i < job->content.marks.count; i++) {
        bool may_be_text = marks[i].kind == PDF_MARK_UNKNOWN ||
                           (marks[i].kind == PDF_MARK_GLYPHS && weight >= PDF_TEXT_WEIGHT);
        /* A word's I, l or 0 may be too plain to have been noted. */
        ocr_rect box = marks[i].box;
        float reach = OCR_MIN(OCR_MAX(rect_width(box), rect_height(box)), MAX_GLYPH_REACH);
        if (may_be_text && !PDF_PUSH(&job->regions, rect_grow(box, reach)))
            return false;
    }
    return true;
}

static bool choose_regions(pdf_job *job)
{
    if (job->content_unknown || (!takes_own_text(job->options) && has_text(job, false))) {
        job->needs_fonts = true;
        return PDF_PUSH(&job->regions, job->area);
    }
    return add_painted_regions(job) && (!takes_own_text(job->options) || pdf_find_suspects(job));
}

static size_t count_words(const ocr_page *page)
{
    size_t count = 0;
    for (size_t i = 0; i < page->line_count; i++)
        count += page->lines[i].word_count;
    return count;
}

/* The turn that sets most of the page's words upright. */
static void set_rotation(ocr_page *page)
{
    size_t votes[4] = {0}, best = 0;
    for (size_t i = 0; i < page->line_count; i++) {
        ocr_point run = ocr_minus(page->lines[i].quad.p[1], page->lines[i].quad.p[0]);
        int turns = fabsf(run.x) >= fabsf(run.y) ? (run.x >= 0 ? 0 : 2) : (run.y < 0 ? 1 : 3);
        votes[turns] += strlen(page->lines[i].text);
    }
    for (size_t turns = 1; turns < 4; turns++)
        best = votes[turns] > votes[best] ? turns : best;
    page->rotation = 90 * (int)best;
    page->rotation_confidence =
        (float)votes[best] / (float)(votes[0] + votes[1] + votes[2] + votes[3]);
    page->skew = 0;
}

static ocr_status gather(pdf_job *job)
{
    ocr_page *page = job->page;
    double start = ocr_now();
    bool has_words = false;
    ocr_status status = read_content(job);
    if (status == OCR_OK && takes_own_text(job->options))
        status = take_words(job, &has_words);
    page->seconds[OCR_STAGE_DECODE] += ocr_now() - start;
    if (status == OCR_OK && !(has_words && job->options->pdf_text == OCR_PDF_TEXT_ALWAYS))
        status = choose_regions(job) ? pdf_read_pixels(job) : ocr_no_memory(&page->error);
    if (status == OCR_OK && !pdf_settle_words(job))
        status = ocr_no_memory(&page->error);
    size_t read = count_words(page);
    if (status == OCR_OK)
        status = pdf_add_own_lines(job);
    if (status)
        return status;
    size_t own = count_words(page) - read;
    if (own > 0)
        page->front = (ocr_front){0};
    bool scan = read > SCAN_RATIO * own;
    if (page->line_count == 0) {
        page->rotation = 0;
        page->skew = page->rotation_confidence = 0;
    } else if (!scan) {
        set_rotation(page);
    }
    return pdf_add_graphics(job, scan) ? OCR_OK : ocr_no_memory(&page->error);
}

ocr_status pipeline_read_pdf(ocr_reader *reader, pdf_document *pdf, const read_options *options,
                             ocr_page *page)
{
    pdf_job job = {.reader = reader,
                   .options = options,
                   .pdf = pdf,
                   .poppler = pipeline_poppler_job(pdf, options),
                   .page = page};
    ocr_status status = pipeline_check_cancel(options, &page->error);
    if (status == OCR_OK)
        status = gather(&job);
    pdf_content_clear(&job.content);
    pdf_words_clear(&job.words);
    free(job.own.items);
    free(job.regions.items);
    if (status == OCR_OK)
        status = pipeline_arrange(options, page);
    if (status)
        ocr_page_clear_contents(page);
    return status;
}
