/* Each thread in turn takes the next page, reads it, and puts it in a ring. Whoever completes the
 * oldest page delivers it and all that are ready behind it. */
#include "pipeline/batch.h"

#include "base/util.h"
#include "pipeline/ranges.h"
#include "pipeline/read.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* How far each thread may run ahead of a slow page. */
#define PAGES_AHEAD 16
#define PAGES_AHEAD_WITH_PIXELS 2

/* A document, shared by the jobs for its pages. */
typedef struct {
    input_document *document;
    atomic_int users;
} shared;

typedef struct {
    ocr_result result;
    shared *file; /* NULL after a failure to open it, and once it is not needed */
    bool ready;
} job;

typedef struct {
    ocr_reader *reader;
    const ocr_batch_options *options;

    pthread_mutex_t taking; /* guards these, and is held while an input is awaited or opened */
    job upcoming; /* the next page of the current input; its result's input is NULL if none */
    bool exhausted;
    size_t taken;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t advanced;
    job *ring;
    size_t ring_size, delivered;
    bool delivering, stopped;
} batch;

static void release(job *j)
{
    if (j->file && atomic_fetch_sub(&j->file->users, 1) == 1) {
        input_close(j->file->document);
        free(j->file);
    }
    j->file = NULL;
}

static void select_pages(job *j, const char *ranges)
{
    ocr_result *result = &j->result;
    int last = result->pages_in_file = input_pages(j->file->document);
    int first = ocr_ranges_next(ranges, 0, last);
    if (first == 0) {
        ocr_set_error(&result->page.error, OCR_ERR_IO, "it has %d page%s, and none is in %s", last,
                      last == 1 ? "" : "s", ranges);
        result->pages_in_file = 0;
        release(j);
        return;
    }
    result->page.number = first;
    for (int page = first; (page = ocr_ranges_next(ranges, page, last));)
        result->count++;
}

/* The job for the first page of an input. */
static job open_input(const ocr_input *input, const char *ranges)
{
    job j = {.result = {.input = input,
                        .source = {.file = input->name, .first = true, .orientation = 1},
                        .page.number = 1,
                        .ordinal = 1,
                        .count = 1}};
    ocr_error *err = &j.result.page.error;
    input_document *document;
    if (input->error) {
        *err = *input->error;
    } else if (input_open(&document, input->is_stdin ? NULL : input->name, err) == OCR_OK) {
        j.file = malloc(sizeof *j.file);
        if (j.file) {
            j.file->document = document;
            atomic_init(&j.file->users, 1);
            select_pages(&j, ranges);
        } else {
            input_close(document);
            (void)ocr_no_memory(err);
        }
    }
    return j;
}

/* Makes sure that there is an upcoming job, unless the inputs have run out. */
static bool look_ahead(batch *b)
{
    if (!b->upcoming.result.input && !b->exhausted) {
        const ocr_input *input = b->options->next_input(b->options->context);
        if (input)
            b->upcoming = open_input(input, b->options->pages);
        b->exhausted = !input;
    }
    return !b->exhausted;
}

static void step_to_next_page(batch *b)
{
    ocr_result *next = &b->upcoming.result;
    if (next->ordinal == next->count) {
        b->upcoming = (job){0};
        return;
    }
    atomic_fetch_add(&b->upcoming.file->users, 1);
    next->ordinal++;
    next->source.first = false;
    next->page.number = ocr_ranges_next(b->options->pages, next->page.number, next->pages_in_file);
}

static bool wait_for_room(batch *b)
{
    pthread_mutex_lock(&b->lock);
    while (!b->stopped && b->taken - b->delivered == b->ring_size)
        pthread_cond_wait(&b->advanced, &b->lock);
    bool go_on = !b->stopped;
    pthread_mutex_unlock(&b->lock);
    return go_on;
}

static job *take(batch *b)
{
    job *j = NULL;
    pthread_mutex_lock(&b->taking);
    if (!b->exhausted && wait_for_room(b) && look_ahead(b)) {
        j = &b->ring[b->taken++ % b->ring_size];
        j->result = b->upcoming.result;
        j->result.source.last = j->result.ordinal == j->result.count;
        j->result.source.pages = j->result.pages_in_file;
        j->file = b->upcoming.file;
        step_to_next_page(b);
    }
    pthread_mutex_unlock(&b->taking);
    return j;
}

static void read_page(const batch *b, job *j)
{
    const read_options *options = &b->options->read;
    ocr_result *result = &j->result;
    if (options->keep_pixels)
        result->source.document = j->file->document;
    pipeline_read_page(b->reader, j->file->document, options, &result->page, &result->source);
    if (!options->keep_pixels)
        release(j);
}

static void clear(job *j)
{
    release(j);
    ocr_page_clear(&j->result.page);
}

static void complete(batch *b, job *done)
{
    pthread_mutex_lock(&b->lock);
    done->ready = true;
    while (!b->delivering && !b->stopped && b->ring[b->delivered % b->ring_size].ready) {
        job *j = &b->ring[b->delivered % b->ring_size];
        b->delivering = true;
        pthread_mutex_unlock(&b->lock);
        bool go_on = b->options->deliver(b->options->context, &j->result);
        clear(j);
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
    batch *b = context;
    for (job *j; (j = take(b));) {
        if (j->file)
            read_page(b, j);
        complete(b, j);
    }
}

ocr_status ocr_batch_run(ocr_reader *reader, ocr_pool *pool, const ocr_batch_options *options,
                         ocr_error *err)
{
    batch b = {.reader = reader,
               .options = options,
               .taking = PTHREAD_MUTEX_INITIALIZER,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .advanced = PTHREAD_COND_INITIALIZER};
    size_t workers = (size_t)ocr_pool_threads(pool);
    if (options->one_input && look_ahead(&b))
        workers = OCR_MIN(workers, (size_t)b.upcoming.result.count);
    b.ring_size = workers * (options->read.keep_pixels ? PAGES_AHEAD_WITH_PIXELS : PAGES_AHEAD);
    b.ring = calloc(b.ring_size, sizeof *b.ring);
    ocr_status status = b.ring ? OCR_OK : ocr_no_memory(err);
    if (b.ring)
        ocr_pool_for(pool, workers, work, &b);
    for (size_t i = b.delivered; b.ring && i < b.taken; i++)
        clear(&b.ring[i % b.ring_size]);
    clear(&b.upcoming);
    free(b.ring);
    pthread_cond_destroy(&b.advanced);
    pthread_mutex_destroy(&b.lock);
    pthread_mutex_destroy(&b.taking);
    return status;
}
