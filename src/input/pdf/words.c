#include "input/pdf/words.h"

#include "base/utf8.h"
#include "input/pdf/lexer.h"

#include <stdio.h>

/* In pages. The first run is short, since one page may be all that is wanted, and runs grow while
 * the pages are asked for in order. Starting pdftotext costs as much as a few pages do. */
enum { FIRST_RUN = 8, RUN_GROWTH = 4, LONGEST_RUN = 128 };
enum { MAX_PAGE_BYTES = 128 << 20 };

struct pdf_word_slot {
    pdf_words words;
    enum { EMPTY, READY, TAKEN } state;
};

typedef struct {
    pdf_word_store *store;
    int next, last; /* pages */
    pdf_buffer pending;
} fetching;

void pdf_words_clear(pdf_words *words)
{
    free(words->words.items);
    free(words->text.items);
    *words = (pdf_words){0};
}

static const char *find(const char *from, const char *end, const char *text)
{
    return memmem(from, (size_t)(end - from), text, strlen(text));
}

static bool append_text(pdf_buffer *text, const char *at, const char *end)
{
    static const char *const entities[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&apos;"};
    /* A stray byte becomes the three of U+FFFD. */
    if (!PDF_RESERVE(text, 3 * (size_t)(end - at) + 1))
        return false;
    while (at < end) {
        uint32_t c = 0;
        for (size_t i = 0; *at == '&' && !c && i < OCR_COUNT(entities); i++) {
            const char *name = &entities[i][1];
            size_t size = strlen(name);
            if (strncmp(at, name, size) == 0) {
                c = (uint32_t)entities[i][0];
                at += size;
            }
        }
        if (!c && !*at) {
            c = OCR_REPLACEMENT;
            at++;
        }
        c = c ? c : ocr_utf8_next(&at);
        text->count += ocr_utf8_put(c, (char *)text->items + text->count);
    }
    text->items[text->count++] = '\0';
    return true;
}

/* Takes each <word xMin="1.0" yMin="2.0" xMax="3.0" yMax="4.0">text</word>. */
static bool parse_page(const char *at, const char *end, pdf_words *out)
{
    while ((at = find(at, end, "<word "))) {
        const char *text = find(at, end, ">"), *close = text ? find(text, end, "<") : NULL;
        if (!close)
            break;
        float n[4] = {0};
        for (int i = 0; i < 4 && (at = memchr(at, '=', (size_t)(text - at))); i++) {
            pdf_lexer value = {(const uint8_t *)++at + 1, (const uint8_t *)text + 1};
            double number = pdf_next_token(&value).number;
            n[i] = (float)OCR_CLAMP(number, -1e7, 1e7);
        }
        pdf_word word = {{n[0], n[1], n[2], n[3]}, out->text.count};
        if (!append_text(&out->text, text + 1, close) || !PDF_PUSH(&out->words, word))
            return false;
        at = close;
    }
    return true;
}

static ocr_status take_bytes(void *context, const uint8_t *bytes, size_t size, ocr_error *err)
{
    static const char page_end[] = "</page>";
    fetching *f = context;
    size_t searched = f->pending.count - OCR_MIN(f->pending.count, sizeof page_end);
    if (f->pending.count > MAX_PAGE_BYTES)
        return ocr_fail(err, OCR_ERR_LIMIT, "the page has too much text");
    if (!pdf_append(&f->pending, bytes, size))
        return ocr_no_memory(err);
    const char *start = (const char *)f->pending.items, *end = start + f->pending.count;
    for (const char *at = start + searched; f->next <= f->last && (at = find(at, end, page_end));) {
        struct pdf_word_slot *slot = &f->store->slots[f->next - 1];
        if (!parse_page(start, at, &slot->words)) {
            pdf_words_clear(&slot->words);
            return ocr_no_memory(err);
        }
        slot->state = READY;
        f->next++;
        start = ++at;
    }
    f->pending.count = (size_t)(end - start);
    memmove(f->pending.items, start, f->pending.count);
    return OCR_OK;
}

static ocr_status fetch(pdf_word_store *store, const poppler_job *job, int first, int last,
                        ocr_error *err)
{
    char from[16], to[16];
    snprintf(from, sizeof from, "%d", first);
    snprintf(to, sizeof to, "%d", last);
    const char *const argv[] = {"pdftotext", "-bbox", "-cropbox", "-enc",       "UTF-8", "-f",
                                from,        "-l",    to,         "/dev/stdin", "-",     NULL};
    fetching f = {store, first, last, {0}};
    ocr_status status =
        poppler_run(job, (ocr_command){.argv = argv, .output = take_bytes, .context = &f}, err);
    free(f.pending.items);
    /* A later page that fails does so again in its own turn. */
    if (f.next > first && status != OCR_ERR_CANCELLED)
        return OCR_OK;
    return status ? status : ocr_fail(err, OCR_ERR_IO, "pdftotext ended before the page did");
}

static void drop_distant(pdf_word_store *store, int page)
{
    for (int i = 0; i < store->pages; i++) {
        if (store->slots[i].state == READY && abs(i + 1 - page) > LONGEST_RUN) {
            pdf_words_clear(&store->slots[i].words);
            store->slots[i].state = EMPTY;
        }
    }
}

static ocr_status fetch_from(pdf_word_store *store, const poppler_job *job, int page,
                             ocr_error *err)
{
    drop_distant(store, page);
    bool in_order = store->run_end && abs(page - store->run_end) <= store->run_length;
    store->run_length = in_order ? OCR_MIN(RUN_GROWTH * store->run_length, LONGEST_RUN) : FIRST_RUN;
    int last = page;
    while (last < store->pages && last + 1 - page < store->run_length &&
           store->slots[last].state == EMPTY)
        last++;
    store->run_end = last;
    ocr_status status = fetch(store, job, page, last, err);
    /* Output that was still in its buffer is lost when pdftotext dies on a later page. */
    if (status && status != OCR_ERR_CANCELLED && last > page)
        status = fetch(store, job, page, page, err);
    return status;
}

ocr_status pdf_word_store_take(pdf_word_store *store, const poppler_job *job, int page, int pages,
                               pdf_words *words, ocr_error *err)
{
    *words = (pdf_words){0};
    if (!store->slots) {
        store->slots = calloc((size_t)pages, sizeof *store->slots);
        if (!store->slots)
            return ocr_no_memory(err);
        store->pages = pages;
    }
    struct pdf_word_slot *slot = &store->slots[page - 1];
    ocr_error problem;
    if (slot->state != READY && fetch_from(store, job, page, &problem))
        return ocr_fail(err, problem.code, "%s", problem.message);
    *words = slot->words;
    *slot = (struct pdf_word_slot){.state = TAKEN};
    return OCR_OK;
}

void pdf_word_store_clear(pdf_word_store *store)
{
    for (int i = 0; i < store->pages; i++)
        pdf_words_clear(&store->slots[i].words);
    free(store->slots);
    *store = (pdf_word_store){0};
}
