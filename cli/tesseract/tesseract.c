#include "cli/tesseract/tesseract.h"

#include "cli/models.h"
#include "cli/out_stream.h"
#include "cli/report.h"
#include "cli/tesseract/reports.h"
#include "cli/tesseract/request.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *suffix;
    ocr_format format;
    tesseract_report *report; /* in place of the format */
} kinds[TESSERACT_OUTPUTS] = {
    [TESSERACT_TXT] = {".txt", OCR_FORMAT_TEXT, NULL},
    [TESSERACT_TSV] = {".tsv", OCR_FORMAT_TSV, NULL},
    [TESSERACT_HOCR] = {".hocr", OCR_FORMAT_HOCR, NULL},
    [TESSERACT_ALTO] = {".xml", OCR_FORMAT_ALTO, NULL},
    [TESSERACT_PDF] = {".pdf", OCR_FORMAT_PDF, NULL},
    [TESSERACT_BOX] = {".box", OCR_FORMAT_TEXT, tesseract_put_boxes},
    [TESSERACT_OSD] = {".osd", OCR_FORMAT_TEXT, tesseract_put_orientation},
};

static const char usage[] =
    "Usage: tesseract IMAGE BASE [OPTION]... [CONFIG]...\n"
    "       tesseract --help | --version | --list-langs | --print-parameters\n"
    "This is ocr " OCR_VERSION ", taking Tesseract's command line.\n"
    "\n"
    "IMAGE is a file, a text file that lists images, or - for standard input.\n"
    "BASE is the output's name without its suffix, or - for standard output.\n"
    "CONFIG is txt (the default), tsv, hocr, alto, pdf, makebox, digits or a file of\n"
    "parameters.\n"
    "\n"
    "  -l LANG[+LANG]  fail unless one of these languages can be read\n"
    "  --psm N|NAME    0: only the orientation; 2: only the skew; 6: row by row across\n"
    "                  the page; 7, 8, 10, 13: the image is one line; others: a page\n"
    "  --dpi N         the image's resolution\n"
    "  -c NAME=VALUE   set one of --print-parameters\n"
    "--oem, --tessdata-dir, --user-words, --user-patterns, --loglevel and other\n"
    "parameters are accepted and have no effect.\n";

typedef struct {
    const tesseract_request *request;
    cli_inputs inputs;
    cli_out_stream streams[TESSERACT_OUTPUTS];
    char *paths[TESSERACT_OUTPUTS];
    cli_report report;
    int pages;
    bool failed;
} run;

bool cli_is_tesseract(const char *program_path)
{
    return program_path && strcmp(basename(program_path), "tesseract") == 0;
}

static bool is_standard_stream(const char *name, const char *word)
{
    return strcmp(name, "-") == 0 || strcmp(name, word) == 0;
}

/* Tesseract takes any file that is no image for a list. Ours must start with the name of a file,
 * so that a broken image is reported as one. */
static bool is_list(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || ocr_is_input_file(path))
        return false;
    char line[PATH_MAX];
    FILE *file = fopen(path, "re");
    bool found = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    if (!found)
        return false;
    line[strcspn(line, "\r\n")] = '\0';
    return access(line, F_OK) == 0 || (ocr_is_input_name(line) && !ocr_is_input_name(path));
}

static int thread_count(void)
{
    const char *text = getenv("OMP_THREAD_LIMIT");
    long limit = text ? strtol(text, NULL, 10) : 0;
    int cores = ocr_usable_cores();
    return limit > 0 && limit < cores ? (int)limit : cores;
}

static void open_outputs(run *r)
{
    const tesseract_request *request = r->request;
    bool to_stdout = is_standard_stream(request->base, "stdout"), first = true;
    for (int i = 0; i < TESSERACT_OUTPUTS; i++) {
        if (!request->outputs[i])
            continue;
        if (to_stdout && !first)
            cli_die(CLI_FAILED, NULL, "standard output takes one format; give a BASE for more");
        first = false;
        ocr_output_options options = {
            .size = sizeof options, .warn = cli_report_warning, .text_only = request->text_only};
        ocr_format format =
            i == TESSERACT_TXT && request->keep_spaces ? OCR_FORMAT_LAYOUT : kinds[i].format;
        r->paths[i] = to_stdout ? NULL : cli_format("%s%s", request->base, kinds[i].suffix);
        cli_out_stream_open(&r->streams[i], r->paths[i], format, &options, &r->inputs);
    }
}

static void close_outputs(run *r)
{
    for (int i = 0; i < TESSERACT_OUTPUTS; i++) {
        if (r->request->outputs[i])
            cli_out_stream_close(&r->streams[i], r->failed);
        free(r->paths[i]);
    }
}

static bool next_input(void *context, ocr_input *input)
{
    return cli_inputs_next(&((run *)context)->inputs, input);
}

static void put_separated(cli_out_stream *out, const ocr_page *page, const char *separator)
{
    char *text;
    ocr_error err;
    if (ocr_page_write(page, out->format, &text, NULL, &err) != OCR_OK)
        cli_die(CLI_FAILED, NULL, err.message);
    const char *before = out->output ? separator : "";
    fprintf(cli_out_stream_raw(out), "%s%s", before, text);
    ocr_free(text);
}

static bool deliver(void *context, const ocr_page *page)
{
    run *r = context;
    const tesseract_request *request = r->request;
    int index = r->pages++;
    bool read = cli_report_page(&r->report, page);
    r->failed |= !read;
    if (read && request->mode == TESSERACT_LAYOUT_ONLY)
        tesseract_put_skew(stderr, page, index);
    for (int i = 0; i < TESSERACT_OUTPUTS; i++) {
        if (!request->outputs[i])
            continue;
        bool separated = i == TESSERACT_TXT && request->page_separator;
        if (!kinds[i].report && !separated)
            cli_out_stream_write(&r->streams[i], page);
        else if (read && separated)
            put_separated(&r->streams[i], page, request->page_separator);
        else if (read)
            kinds[i].report(cli_out_stream_raw(&r->streams[i]), page, index);
    }
    return true;
}

static cli_options options_for(const tesseract_request *request, char **name)
{
    int mode = request->mode;
    bool list = strcmp(*name, "-") != 0 && is_list(*name);
    bool needs_image = request->outputs[TESSERACT_PDF] && !request->text_only;
    return (cli_options){
        .names = name,
        .name_count = !list,
        .files_from = list ? *name : NULL,
        .shards = 1,
        .force = true,
        .engine = {.size = sizeof(ocr_options), .threads = thread_count()},
        .read = {.size = sizeof(ocr_read_options),
                 .ignore_orientation = true, /* clients draw on the pixels as stored */
                 .format = needs_image ? OCR_FORMAT_PDF : OCR_FORMAT_TEXT,
                 .allow = request->whitelist,
                 .dpi = (float)request->dpi,
                 .single_block = mode == TESSERACT_BLOCK,
                 .single_line = mode == TESSERACT_LINE || mode == TESSERACT_WORD ||
                                mode == TESSERACT_CHARACTER || mode == TESSERACT_RAW_LINE},
    };
}

static int read_image(const tesseract_request *request)
{
    char dash[] = "-", page[16];
    char *name = is_standard_stream(request->image, "stdin") ? dash : request->image;
    cli_options options = options_for(request, &name);
    ocr_engine *engine = cli_open_engine(&options);
    run r = {.request = request};
    cli_inputs_open(&r.inputs, &options);
    open_outputs(&r);

    snprintf(page, sizeof page, "%d", request->page + 1);
    ocr_batch batch = {.size = sizeof batch,
                       .next_input = next_input,
                       .deliver = deliver,
                       .context = &r,
                       .pages = request->page < 0 ? NULL : page,
                       .input_count = cli_inputs_count(&r.inputs)};
    ocr_error err;
    if (ocr_read_batch(engine, &batch, &options.read, &err) != OCR_OK)
        cli_die(CLI_FAILED, NULL, err.message);

    close_outputs(&r);
    cli_inputs_close(&r.inputs);
    ocr_engine_close(engine);
    return r.failed ? CLI_FAILED : 0;
}

static int answer(const tesseract_request *request)
{
    switch (request->action) {
    case TESSERACT_READ:
        if (request->base)
            return read_image(request);
        fputs(usage, stderr);
        return CLI_FAILED;
    case TESSERACT_HELP:
        fputs(usage, stdout);
        break;
    case TESSERACT_VERSION:
        /* Clients parse all of the first line, and pytesseract reads on to the next space. */
        fputs("tesseract 5.3.0\n ocr " OCR_VERSION ", standing in for Tesseract\n", stdout);
        break;
    case TESSERACT_LANGUAGES:
        tesseract_print_languages();
        break;
    case TESSERACT_PARAMETERS:
        tesseract_print_parameters();
        break;
    }
    if (fclose(stdout) != 0)
        cli_die(CLI_FAILED, "standard output", strerror(errno));
    return 0;
}

int cli_tesseract_main(int argc, char **argv)
{
    tesseract_request request = tesseract_parse(argc, argv);
    int status = answer(&request);
    free(request.whitelist);
    free(request.page_separator);
    return status;
}
