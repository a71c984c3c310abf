#include "cli/run.h"

#include "cli/models/models.h"
#include "cli/out_dir.h"
#include "cli/out_plan.h"
#include "cli/out_stream.h"
#include "cli/progress.h"

#include <unistd.h>

typedef struct {
    const cli_options *options;
    cli_inputs inputs;
    cli_out_stream stream; /* with --out-dir it only takes JSON's error records */
    cli_out_dir directory;
    cli_progress progress;
    bool failed;
    double opening, stages[OCR_STAGE_COUNT], writing; /* seconds */
} run;

ocr_reader *cli_open_reader(const cli_options *options, ocr_pool *pool)
{
    ocr_reader_options wanted = options->reader;
    char folder[PATH_MAX];
    ocr_error err;
    if (wanted.model && model_locate(wanted.model, folder, &err) != OCR_OK)
        cli_die(CLI_FAILED, wanted.model, err.message);
    if (wanted.model)
        wanted.model = folder;
    ocr_reader *reader;
    if (ocr_reader_open(&reader, &wanted, pool, &err) != OCR_OK ||
        ocr_reader_check(reader, &options->read, &err) != OCR_OK)
        cli_die(CLI_FAILED, options->reader.model, err.message);
    return reader;
}

static const ocr_input *next_input(void *context)
{
    return cli_inputs_next(&((run *)context)->inputs);
}

void cli_report_failure(const ocr_result *result)
{
    const ocr_page *page = &result->page;
    if (result->pages_in_file > 1)
        cli_complain(result->input->name, "page %d: %s", page->number, page->error.message);
    else
        cli_complain(result->input->name, "%s", page->error.message);
}

static void write_result(run *r, const ocr_result *result)
{
    const cli_options *options = r->options;
    bool unread = result->page.error.code != OCR_OK;
    if (options->out_dir) {
        r->failed |= !cli_out_dir_write(&r->directory, result);
        if (unread && options->format == OCR_FORMAT_JSON)
            cli_out_stream_write(&r->stream, result);
        return;
    }
    if (options->format == OCR_FORMAT_PNG && result->count > 1) {
        cli_out_stream_close(&r->stream, true);
        cli_die(CLI_BAD_USAGE, result->input->name,
                "png takes one page; choose it with --pages, or use --out-dir");
    }
    cli_out_stream_write(&r->stream, result);
}

static bool deliver(void *context, const ocr_result *result)
{
    run *r = context;
    double start = ocr_now();
    cli_progress_hide(&r->progress);
    if (result->page.error.code != OCR_OK) {
        cli_report_failure(result);
        r->failed = true;
    }
    write_result(r, result);
    cli_progress_advance(&r->progress, result);
    for (int stage = 0; stage < OCR_STAGE_COUNT; stage++)
        r->stages[stage] += result->page.seconds[stage];
    r->writing += ocr_now() - start;
    return true;
}

static void warn(void *context, const char *file, const char *message)
{
    (void)context;
    cli_complain(file, "%s", message);
}

static void open_outputs(run *r)
{
    const cli_options *options = r->options;
    ocr_writer_options writer = {
        .format = options->format, .headers = options->headers == CLI_HEADERS_ALWAYS, .warn = warn};
    if (options->out_dir) {
        r->directory.path = options->out_dir;
        r->directory.options = writer;
        r->directory.inputs = &r->inputs;
        cli_plan_outputs(&r->inputs, r->directory.root);
        writer.format = OCR_FORMAT_JSON;
    } else if (options->format == OCR_FORMAT_PNG && cli_inputs_count(&r->inputs) > 1) {
        cli_bad_usage("png takes one page; use --out-dir for more");
    }
    writer.headers |= options->headers == CLI_HEADERS_IF_MANY && r->inputs.many;
    cli_out_stream_open(&r->stream, options->output, &writer, &r->inputs);
}

static void print_timings(const run *r, double total)
{
    static const char *const names[OCR_STAGE_COUNT] = {"decode", "detect", "recognize", "layout"};
    const char *const row = "%-10s%10.1f ms\n";
    fprintf(stderr, row, "load", 1e3 * r->opening);
    for (int stage = 0; stage < OCR_STAGE_COUNT; stage++)
        fprintf(stderr, row, names[stage], 1e3 * r->stages[stage]);
    fprintf(stderr, row, "write", 1e3 * r->writing);
    fprintf(stderr, row, "total", 1e3 * total);
}

static void read_all(run *r, ocr_reader *reader, ocr_pool *pool)
{
    const cli_options *options = r->options;
    size_t count = cli_inputs_count(&r->inputs);
    ocr_batch_options batch = {.next_input = next_input,
                               .deliver = deliver,
                               .context = r,
                               .pages = options->pages,
                               .read = options->read,
                               .one_input = count == 1};
    batch.read.keep_pixels = ocr_format_describe(options->format)->needs_pixels;
    batch.read.copies_pdfs = options->format == OCR_FORMAT_PDF;
    r->progress =
        cli_progress_start(count, options->quiet, options->out_dir ? NULL : r->stream.stream);
    ocr_error err;
    if (ocr_batch_run(reader, pool, &batch, &err) != OCR_OK)
        cli_die(CLI_FAILED, NULL, err.message);
    cli_progress_hide(&r->progress);
}

int cli_run(const cli_options *options)
{
    run r = {.options = options};
    double start = ocr_now();
    ocr_pool *pool = cli_checked(ocr_pool_new(options->threads));
    ocr_reader *reader = cli_open_reader(options, pool);
    r.opening = ocr_now() - start;

    /* Before the search, which must know it even if another shard is the one to make it. */
    r.directory.root = options->out_dir ? cli_out_dir_create(options->out_dir) : -1;
    cli_inputs_open(&r.inputs, options);
    open_outputs(&r);
    read_all(&r, reader, pool);
    cli_out_stream_close(&r.stream, r.failed);
    if (options->timings)
        print_timings(&r, ocr_now() - start);

    if (options->out_dir)
        close(r.directory.root);
    cli_inputs_close(&r.inputs);
    ocr_reader_close(reader);
    ocr_pool_free(pool);
    return r.failed ? CLI_FAILED : 0;
}
