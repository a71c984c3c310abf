#include "cli/run.h"

#include "cli/models.h"
#include "cli/out_dir.h"
#include "cli/out_plan.h"
#include "cli/out_stream.h"
#include "cli/progress.h"
#include "cli/report.h"

#include <unistd.h>

typedef struct {
    const cli_options *options;
    cli_inputs inputs;
    cli_out_stream stream; /* with --out-dir it only takes JSON's error records */
    cli_out_dir directory;
    cli_progress progress;
    cli_report report;
    bool failed;
    double load, decode, detect, recognize, layout, write; /* seconds */
} run;

static bool next_input(void *context, ocr_input *input)
{
    return cli_inputs_next(&((run *)context)->inputs, input);
}

static void write_page(run *r, const ocr_page *page)
{
    const cli_options *options = r->options;
    const ocr_page_info *info = ocr_page_describe(page);
    if (options->out_dir) {
        r->failed |= !cli_out_dir_write(&r->directory, page);
        if (info->error && options->format == OCR_FORMAT_JSON)
            cli_out_stream_write(&r->stream, page);
        return;
    }
    if (options->format == OCR_FORMAT_PNG && info->count > 1) {
        cli_out_stream_close(&r->stream, true);
        cli_die(CLI_BAD_USAGE, info->file,
                "png takes one page; choose it with --pages, or use --out-dir");
    }
    cli_out_stream_write(&r->stream, page);
}

static bool deliver(void *context, const ocr_page *page)
{
    run *r = context;
    const ocr_page_info *info = ocr_page_describe(page);
    double start = cli_now();
    cli_progress_hide(&r->progress);
    r->failed |= !cli_report_page(&r->report, page);
    write_page(r, page);
    cli_progress_advance(&r->progress, info);
    r->decode += info->decode_seconds;
    r->detect += info->detect_seconds;
    r->recognize += info->recognize_seconds;
    r->layout += info->layout_seconds;
    r->write += cli_now() - start;
    return true;
}

static void open_outputs(run *r)
{
    const cli_options *options = r->options;
    ocr_format format = options->format;
    ocr_output_options output = OCR_OUTPUT_OPTIONS_INIT;
    output.headers = options->headers == CLI_HEADERS_ALWAYS;
    output.warn = cli_report_warning;
    if (options->out_dir) {
        r->directory.path = options->out_dir;
        r->directory.format = format;
        r->directory.options = output;
        r->directory.inputs = &r->inputs;
        cli_plan_outputs(&r->inputs, r->directory.root);
        format = OCR_FORMAT_JSON;
    } else if (format == OCR_FORMAT_PNG && cli_inputs_count(&r->inputs) > 1) {
        cli_bad_usage("png takes one page; use --out-dir for more");
    }
    output.headers |= options->headers == CLI_HEADERS_IF_MANY && r->inputs.many;
    cli_out_stream_open(&r->stream, options->output, format, &output, &r->inputs);
}

static void print_timings(const run *r, double total)
{
    static const char *const names[] = {"load",   "decode", "detect", "recognize",
                                        "layout", "write",  "total"};
    const double seconds[] = {r->load,   r->decode, r->detect, r->recognize,
                              r->layout, r->write,  total};
    for (size_t i = 0; i < CLI_COUNT(names); i++)
        fprintf(stderr, "%-10s%10.1f ms\n", names[i], 1e3 * seconds[i]);
}

static void read_all(run *r, ocr_engine *engine)
{
    const cli_options *options = r->options;
    size_t count = cli_inputs_count(&r->inputs);
    ocr_batch batch = {.size = sizeof batch,
                       .next_input = next_input,
                       .deliver = deliver,
                       .context = r,
                       .pages = options->pages,
                       .input_count = count};
    r->progress =
        cli_progress_start(count, options->quiet, options->out_dir ? NULL : r->stream.stream);
    ocr_error err;
    if (ocr_read_batch(engine, &batch, &options->read, &err) != OCR_OK)
        cli_die(CLI_FAILED, NULL, err.message);
    cli_progress_hide(&r->progress);
}

int cli_run(const cli_options *options)
{
    run r = {.options = options};
    double start = cli_now();
    ocr_engine *engine = cli_open_engine(options);
    r.load = cli_now() - start;

    /* Before the search, which must know it even if another shard is the one to make it. */
    r.directory.root = options->out_dir ? cli_out_dir_create(options->out_dir) : -1;
    cli_inputs_open(&r.inputs, options);
    open_outputs(&r);
    read_all(&r, engine);
    cli_out_stream_close(&r.stream, r.failed);
    if (options->timings)
        print_timings(&r, cli_now() - start);

    if (options->out_dir)
        close(r.directory.root);
    cli_inputs_close(&r.inputs);
    ocr_engine_close(engine);
    return r.failed ? CLI_FAILED : 0;
}
