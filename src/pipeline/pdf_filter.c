/* Keeps words from coming twice: out of the pixels before they are read, and out of the lines. */
#include "pipeline/pdf_job.h"

typedef PDF_LIST(ocr_line) line_list;

/* The words from `first` up to `end` move from the old line into a new one. */
static bool move_run(line_list *lines, ocr_line *old, size_t first, size_t end)
{
    ocr_line line = *old;
    line.text = NULL;
    line.word_count = end - first;
    if (!PDF_RESERVE(lines, 1) || !(line.words = calloc(line.word_count, sizeof *line.words)))
        return false;
    memcpy(line.words, old->words + first, line.word_count * sizeof *line.words);
    for (size_t i = first; i < end; i++)
        old->words[i].text = NULL;
    if (line.word_count < old->word_count) {
        const ocr_quad *left = &line.words[line.right_to_left ? line.word_count - 1 : 0].quad;
        const ocr_quad *right = &line.words[line.right_to_left ? 0 : line.word_count - 1].quad;
        line.quad = ocr_quad_between(left, right);
    }
    lines->items[lines->count] = line;
    return ocr_line_join_words(&lines->items[lines->count++]);
}

bool pdf_filter_words(ocr_page *page, bool (*passes)(const pdf_job *job, const ocr_word *word),
                      const pdf_job *job)
{
    line_list kept = {0};
    bool fine = true;
    for (size_t n = 0; n < page->line_count; n++) {
        ocr_line *line = &page->lines[n];
        for (size_t first = 0, i = 0; fine && i <= line->word_count; i++) {
            if (i < line->word_count && passes(job, &line->words[i]))
                continue;
            fine = i == first || move_run(&kept, line, first, i);
            first = i + 1;
        }
        ocr_line_clear(line);
    }
    free(page->lines);
    page->lines = kept.items;
    page->line_count = kept.count;
    return fine;
}

/* The ground is the median of the box's corners, and of the middles of its long sides. */
static void paint_out(ocr_image *image, ocr_rect r)
{
    enum { SAMPLES = 6 };
    ocr_box b = {OCR_MAX((int)r.left, 0), OCR_MAX((int)r.top, 0),
                 OCR_MIN((int)r.right + 1, image->width),
                 OCR_MIN((int)r.bottom + 1, image->height)};
    if (b.left >= b.right || b.top >= b.bottom)
        return;
    size_t channels = (size_t)image->channels, row = (size_t)image->width * channels;
    const uint8_t *samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        int x = b.left + (b.right - 1 - b.left) * (i / 2) / 2, y = i % 2 ? b.top : b.bottom - 1, j;
        const uint8_t *pixel = image->pixels + (size_t)y * row + (size_t)x * channels;
        for (j = i; j > 0 && samples[j - 1][channels / 2] > pixel[channels / 2]; j--)
            samples[j] = samples[j - 1];
        samples[j] = pixel;
    }
    uint8_t ground[3];
    memcpy(ground, samples[SAMPLES / 2], channels);
    for (int y = b.top; y < b.bottom; y++) {
        uint8_t *pixels = image->pixels + (size_t)y * row + (size_t)b.left * channels;
        for (size_t x = 0; x < (size_t)(b.right - b.left) * channels; x++)
            pixels[x] = ground[x % channels];
    }
}

/* The reader need not see the words that are known. Large ones, such as watermarks, stay, since
 * there may be other text under them. */
void pdf_hide_trusted_words(const pdf_job *job, ocr_image *image, ocr_rect place, float scale)
{
    const float max_size = 30 * PDF_POINT, margin = 0.08f; /* the second in ems */
    for (size_t i = 0; i < job->own.count; i++) {
        const pdf_own_word *word = &job->own.items[i];
        const pdf_span *span = pdf_span_of(job, word);
        ocr_rect r = rect_grow(word->box, margin * span->font.size);
        if (word->standing == PDF_TRUSTED && !pdf_is_diagonal(span) && span->font.size <= max_size)
            paint_out(image,
                      (ocr_rect){scale * (r.left - place.left), scale * (r.top - place.top),
                                 scale * (r.right - place.left), scale * (r.bottom - place.top)});
    }
}
