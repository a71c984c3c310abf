/* Each thread in turn takes the next page, reads it, and puts it in a ring. Whoever completes the
 * oldest page delivers it and all that are ready behind it. */
#include "api/arguments.h"
#include "api/document.h"
#include "api/page.h"
#include "base/c_locale.h"
#include "base/util.h"
#include "pipeline/ranges.h"

#include <pthread.h>
#include <stdlib.h>

/* How far each thread may run ahead of a slow page. */
#define PAGES_AHEAD 16
#define PAGES_AHEAD_WITH_PIXELS 2

typedef struct {
    api_page page;
    bool ready;
} job;

typedef struct {
    api_reading reading;
    ocr_batch given;

    pthread_mutex_t taking; /* guards these, and is held while an input is awaited or opened */
    api_page upcoming;      /* the next page of the current input; its number is 0 if none */
    bool exhausted;
    size_t taken;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t advanced;
    job *ring;
    size_t ring_size, delivered;
    bool delivering, stopped, cancelled;
} batch_state;

/* An input that cannot be opened, or has no page in the ranges, gives a page 1 with an error. */
static void begin_input(api_page *page, const ocr_input *input, const char *ranges)
{
    ocr_error err = input->error ? *input->error : (ocr_error){0};
    ocr_document *document = NULL;
    if (err.code == OCR_OK)
        api_document_open(&document, input->path, input->is_stdin, &err);
    int last = ocr_document_pages(document), first = ocr_ranges_next(ranges, 0, last);
    if (document && first == 0)
        ocr_set_error(&err, OCR_ERR_IO, "it has %d page%s, and none is in %s", last,
                      last == 1 ? "" : "s", ranges);
    api_page_begin(page, input->path ? input->path : "", first ? document : NULL,
                   OCR_MAX(first, 1));
    ocr_document_close(document);
    page->info.ordinal = page->info.count = 1;
    if (err.code)
        page->page.error = err;
    for (int number = first; (number = ocr_ranges_next(ranges, number, last));)
        page->info.count++;
}

/* Makes sure that there is an upcoming page, unless the inputs have run out. */
static bool look_ahead(batch_state *b)
{
    if (b->upcoming.info.number == 0 && !b->exhausted) {
        ocr_input input = {0};
        OCR_IN_HOST_LOCALE(b->exhausted = !b->given.next_input(b->given.context, &input));
        if (!b->exhausted)
            begin_input(&b->upcoming, &input, b->given.pages);
    }
    return !b->exhausted;
}

static void take_upcoming(batch_state *b, api_page *page)
{
    *page = b->upcoming;
    b->upcoming = (api_page){0};
    const ocr_page_info *info = &page->info;
    if (info->ordinal == info->count)
        return;
    api_page_begin(&b->upcoming, page->document->name, page->document,
                   ocr_ranges_next(b->given.pages, info->number, info->pages));
    b->upcoming.info.ordinal = info->ordinal + 1;
    b->upcoming.info.count = info->count;
}

static bool wait_for_room(batch_state *b)
{
    pthread_mutex_lock(&b->lock);
    while (!b->stopped && b->taken - b->delivered == b->ring_size)
        pthread_cond_wait(&b->advanced, &b->lock);
    bool go_on = !b->stopped;
    pthread_mutex_unlock(&b->lock);
    return go_on;
}

static job *take(batch_state *b)
{
    job *j = NULL;
    pthread_mutex_lock(&b->taking);
    if (!b->exhausted && wait_for_room(b) && look_ahead(b)) {
        j = &b->ring[b->taken++ % b->ring_size];
        take_upcoming(b, &j->page);
    }
    pthread_mutex_unlock(&b->taking);
    return j;
}

static void complete(batch_state *b, job *done)
{
    pthread_mutex_lock(&b->lock);
    done->ready = true;
    while (!b->delivering && !b->stopped && b->ring[b->delivered % b->ring_size].ready) {
        job *j = &b->ring[b->delivered % b->ring_size];
        const ocr_page *page = &j->page.page;
        b->cancelled = page->error.code == OCR_ERR_CANCELLED;
        b->delivering = true;
        pthread_mutex_unlock(&b->lock);
        bool go_on = false;
        if (page->error.code != OCR_ERR_CANCELLED)
            OCR_IN_HOST_LOCALE(go_on = b->given.deliver(b->given.context, page));
        api_page_clear(&j->page);
        pthread_mutex_lock(&b->lock);
        j->ready = b->delivering = false;
        b->stopped = !go_on;
        b->delivered++;
        pthread_cond_broadcast(&b->advanced);
    }
    pthread_mutex_unlock(&b->lock);
}

static void work(void *context, size_t index)
{
    (void)index;
    batch_state *b = context;
    for (job *j; (j = take(b));) {
        api_page_read(&j->page, &b->reading);
        complete(b, j);
    }
}

static ocr_status run(batch_state *b, ocr_error *err)
{
    size_t workers = (size_t)ocr_pool_threads(b->reading.pool);
    if (b->given.input_count == 1 && look_ahead(b))
        workers = OCR_MIN(workers, (size_t)b->upcoming.info.count);
    b->ring_size =
        workers * (b->reading.options.keep_pixels ? PAGES_AHEAD_WITH_PIXELS : PAGES_AHEAD);
    b->ring = calloc(b->ring_size, sizeof *b->ring);
    if (!b->ring)
        return ocr_no_memory(err);
    ocr_pool_for(b->reading.pool, workers, work, b);
    for (size_t i = b->delivered; i < b->taken; i++)
        api_page_clear(&b->ring[i % b->ring_size].page);
    free(b->ring);
    return b->cancelled ? ocr_fail(err, OCR_ERR_CANCELLED, "the batch was cancelled") : OCR_OK;
}

ocr_status ocr_read_batch(ocr_engine *engine, const ocr_batch *batch,
                          const ocr_read_options *options, ocr_error *err)
{
    batch_state b = {.taking = PTHREAD_MUTEX_INITIALIZER,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .advanced = PTHREAD_COND_INITIALIZER};
    ocr_status status = API_COPY_OPTIONS(&b.given, batch, input_count, err);
    if (status)
        return status;
    if (!b.given.next_input || !b.given.deliver)
        return api_bad_argument(err, "a batch needs next_input and deliver");
    if (b.given.pages && !ocr_ranges_valid(b.given.pages))
        return api_bad_argument(err, "pages count from 1, as in 1-3,7 or 5-, not '%s'",
                                b.given.pages);
    locale_t host = ocr_c_locale_enter();
    status = api_reading_begin(&b.reading, engine, options, err);
    if (status == OCR_OK)
        status = run(&b, err);
    ocr_c_locale_leave(host);
    api_page_clear(&b.upcoming);
    pthread_cond_destroy(&b.advanced);
    pthread_mutex_destroy(&b.lock);
    pthread_mutex_destroy(&b.taking);
    return status;
}
