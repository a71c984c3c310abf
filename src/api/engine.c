#include "api/engine.h"

#include "api/arguments.h"
#include "base/c_locale.h"
#include "base/utf8.h"
#include "model/cache.h"
#include "output/output.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Beyond any scanner, and low enough that a page keeps a size in points. */
#define MAX_DPI 100000

/* The threads and networks of one process. After fork() the threads are gone, and may have held any
 * lock, so a child never touches its parent's runtime: it opens one of its own. */
typedef struct runtime {
    pid_t process;
    ocr_pool *pool;
    ocr_reader *reader;
    struct runtime *inherited;
} runtime;

struct ocr_engine {
    _Atomic(runtime *) runtime;
    char folder[PATH_MAX]; /* absolute; "" for the built-in models */
    char isa[16];          /* "" for the best */
    uint64_t max_pixels;
};

const char *ocr_version(void)
{
    return OCR_VERSION;
}

static void close_runtime(runtime *r)
{
    ocr_reader_close(r->reader);
    ocr_pool_free(r->pool);
    free(r);
}

static ocr_status open_runtime(runtime **out, const ocr_reader_options *options, int threads,
                               ocr_error *err)
{
    runtime *r = calloc(1, sizeof *r);
    if (!r)
        return ocr_no_memory(err);
    r->process = getpid();
    r->pool = ocr_pool_new(threads);
    ocr_status status =
        r->pool ? ocr_reader_open(&r->reader, options, r->pool, err) : ocr_no_memory(err);
    if (status)
        close_runtime(r);
    else
        *out = r;
    return status;
}

static ocr_status open_engine(ocr_engine *engine, const ocr_options *options, ocr_error *err)
{
    if (options->threads < 0 || options->threads > OCR_MAX_THREADS)
        return api_bad_argument(err, "threads is %" PRId64 "; it runs from 1 to %d",
                                options->threads, OCR_MAX_THREADS);
    char folder[PATH_MAX];
    ocr_status status = options->model ? model_locate(options->model, folder, err) : OCR_OK;
    if (status)
        return status;
    if (options->model && !realpath(folder, engine->folder))
        return ocr_fail(err, OCR_ERR_IO, "%m");
    ocr_reader_options wanted = {.model = options->model ? folder : NULL, .isa = options->isa};
    runtime *r = NULL;
    status = open_runtime(&r, &wanted,
                          options->threads ? (int)options->threads : ocr_usable_cores(), err);
    atomic_init(&engine->runtime, r);
    snprintf(engine->isa, sizeof engine->isa, "%s", options->isa ? options->isa : "");
    engine->max_pixels = options->max_pixels;
    return status;
}

ocr_status ocr_engine_open(ocr_engine **out, const ocr_options *options, ocr_error *err)
{
    if (!out)
        return api_null_argument(err, "out");
    *out = NULL;
    ocr_options given;
    ocr_status status = API_COPY_OPTIONS(&given, options, threads, err);
    if (status)
        return status;
    ocr_engine *engine = calloc(1, sizeof *engine);
    if (!engine)
        return ocr_no_memory(err);
    locale_t host = ocr_c_locale_enter();
    status = open_engine(engine, &given, err);
    ocr_c_locale_leave(host);
    if (status)
        free(engine);
    else
        *out = engine;
    return status;
}

void ocr_engine_close(ocr_engine *engine)
{
    if (engine && engine->runtime->process == getpid())
        close_runtime(engine->runtime);
    free(engine);
}

const char *ocr_engine_model(const ocr_engine *engine)
{
    return engine ? ocr_reader_model_name(engine->runtime->reader) : NULL;
}

const char *ocr_engine_isa(const ocr_engine *engine)
{
    return engine ? ocr_reader_isa(engine->runtime->reader) : NULL;
}

int ocr_engine_threads(const ocr_engine *engine)
{
    return engine ? ocr_pool_threads(engine->runtime->pool) : 0;
}

static ocr_status follow_fork(ocr_engine *engine, ocr_error *err)
{
    runtime *inherited = engine->runtime, *own;
    if (inherited->process == getpid())
        return OCR_OK;
    ocr_reader_options wanted = {.model = *engine->folder ? engine->folder : NULL,
                                 .isa = *engine->isa ? engine->isa : NULL};
    ocr_status status = open_runtime(&own, &wanted, ocr_pool_threads(inherited->pool), err);
    if (status)
        return status;
    own->inherited = inherited;
    if (!atomic_compare_exchange_strong(&engine->runtime, &inherited, own))
        close_runtime(own);
    return OCR_OK;
}

static bool is_utf8(const char *text)
{
    for (const char *start = text; *text; start = text)
        if (ocr_utf8_next(&text) == OCR_REPLACEMENT && text == start + 1)
            return false;
    return true;
}

static ocr_status check_options(const ocr_read_options *o, ocr_error *err)
{
    ocr_box r = o->region;
    bool whole = !r.left && !r.top && !r.right && !r.bottom;
    if (!whole && (r.left < 0 || r.top < 0 || r.left >= r.right || r.top >= r.bottom))
        return api_bad_argument(err, "the region needs 0 <= left < right and 0 <= top < bottom");
    if (!(o->min_confidence >= 0 && o->min_confidence <= 1) && o->min_confidence != OCR_KEEP_ALL)
        return api_bad_argument(err, "min_confidence is %g; it runs from 0 to 1",
                                o->min_confidence);
    if (!(o->dpi == 0 || (o->dpi >= 1 && o->dpi <= MAX_DPI)))
        return api_bad_argument(err, "dpi is %g; it runs from 1 to %d", o->dpi, MAX_DPI);
    if ((unsigned)o->pdf_text > OCR_PDF_TEXT_NEVER)
        return api_bad_argument(err, "%d is no value of pdf_text", (int)o->pdf_text);
    if (o->allow && !is_utf8(o->allow))
        return api_bad_argument(err, "the allowed characters are not UTF-8");
    return api_check_format(o->format, err);
}

static int ask_host_to_cancel(void *context)
{
    const ocr_read_options *given = context;
    int cancelled;
    OCR_IN_HOST_LOCALE(cancelled = given->cancel(given->cancel_context));
    return cancelled;
}

static read_options translate(ocr_read_options *o, uint64_t max_pixels)
{
    /* The pipeline's own filter is chosen by a negative value, and 0 keeps every line. */
    float min_confidence = o->min_confidence == 0 ? -1 : fmaxf(o->min_confidence, 0);
    return (read_options){
        .allow = o->allow,
        .min_confidence = min_confidence,
        .single_line = o->single_line,
        .single_block = o->single_block,
        .best = o->best,
        .region = o->region,
        .pdf_text = o->pdf_text,
        .decode = {.max_pixels = max_pixels, .ignore_orientation = o->ignore_orientation},
        .keep_pixels = ocr_format_describe(o->format)->needs_pixels,
        .copies_pdfs = o->format == OCR_FORMAT_PDF,
        .cancelled = o->cancel ? ask_host_to_cancel : NULL,
        .cancel_context = o,
    };
}

ocr_status api_reading_begin(api_reading *reading, ocr_engine *engine,
                             const ocr_read_options *options, ocr_error *err)
{
    if (!engine)
        return api_null_argument(err, "engine");
    ocr_status status = API_COPY_OPTIONS(&reading->given, options, ignore_orientation, err);
    if (status == OCR_OK)
        status = check_options(&reading->given, err);
    if (status == OCR_OK)
        status = follow_fork(engine, err);
    if (status)
        return status;
    reading->reader = engine->runtime->reader;
    reading->pool = engine->runtime->pool;
    reading->options = translate(&reading->given, engine->max_pixels);
    return ocr_reader_check(reading->reader, &reading->options, err);
}

ocr_status ocr_read_check(ocr_engine *engine, const ocr_read_options *options, ocr_error *err)
{
    api_reading reading;
    locale_t host = ocr_c_locale_enter();
    ocr_status status = api_reading_begin(&reading, engine, options, err);
    ocr_c_locale_leave(host);
    return status;
}
