#include "input/pdf/poppler.h"

#include "input/decoders.h"
#include "input/pdf/lexer.h"

#include <signal.h>

enum { MAX_CPU_SECONDS = 300, MAX_ELAPSED_SECONDS = 900, MAX_REPORT_BYTES = 64 << 20 };
/* Room for the program itself, and for a page in colour with a few transparency groups. */
static const uint64_t BASE_MEMORY = UINT64_C(2) << 30, MEMORY_PER_PIXEL = 16;

#define QUOTE(value) #value
#define AS_TEXT(macro) QUOTE(macro)

typedef struct {
    const ocr_command *inner;
    bool locked, no_memory;
} listener;

static void hear(void *context, const char *line)
{
    listener *l = context;
    l->locked |= strstr(line, "Incorrect password") != NULL;
    l->no_memory |= strcasestr(line, "out of memory") || strstr(line, "bad_alloc") ||
                    strcasestr(line, "cannot allocate") || strstr(line, "Insufficient memory") ||
                    strstr(line, "failed to map segment") || strstr(line, "cannot map zero-fill");
    if (l->inner->message)
        l->inner->message(l->inner->context, line);
}

static ocr_status pass_output(void *context, const uint8_t *bytes, size_t size, ocr_error *err)
{
    const ocr_command *inner = ((listener *)context)->inner;
    return inner->output(inner->context, bytes, size, err);
}

ocr_status poppler_run(const poppler_job *job, ocr_command command, ocr_error *err)
{
    enum { EXIT_NOT_LOADED = 127 };
    uint64_t pixels = OCR_CLAMP(job->max_pixels, OCR_DEFAULT_MAX_PIXELS, UINT64_C(1) << 40);
    listener l = {.inner = &command};
    const ocr_command limited = {.argv = command.argv,
                                 .package = "poppler-utils",
                                 .input = job->fd,
                                 .cpu_seconds = MAX_CPU_SECONDS,
                                 .elapsed_seconds = MAX_ELAPSED_SECONDS,
                                 .memory_bytes = BASE_MEMORY + MEMORY_PER_PIXEL * pixels,
                                 .output = pass_output,
                                 .message = hear,
                                 .context = &l,
                                 .cancelled = job->cancelled,
                                 .cancel_context = job->cancel_context};
    const char *program = command.argv[0];
    ocr_outcome outcome;
    ocr_status status = ocr_process_run(&limited, &outcome, err);
    if (l.no_memory)
        return ocr_fail(err, OCR_ERR_MEMORY, "%s ran out of memory", program);
    if (l.locked)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "the PDF is locked with a password; unlock it first, for example with "
                        "qpdf --decrypt --password=PASSWORD IN OUT");
    if (status)
        return status;
    if (outcome.signal)
        return ocr_fail(err, OCR_ERR_IO, "%s was ended by signal %d%s", program, outcome.signal,
                        outcome.signal == SIGKILL ? ", perhaps for lack of memory" : "");
    if (outcome.exit_code == EXIT_NOT_LOADED)
        return ocr_fail(err, OCR_ERR_IO, "cannot run %s", outcome.first_message);
    if (outcome.exit_code)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: %s",
                        outcome.first_message[0] ? outcome.first_message : "no readable page");
    return OCR_OK;
}

static ocr_status keep_report(void *context, const uint8_t *bytes, size_t size, ocr_error *err)
{
    pdf_buffer *report = context;
    if (report->count > MAX_REPORT_BYTES)
        return ocr_fail(err, OCR_ERR_LIMIT, "the PDF's metadata is too long");
    if (!pdf_append(report, bytes, size))
        return ocr_no_memory(err);
    for (size_t i = report->count - size; i < report->count; i++)
        if (report->items[i] == 0) /* titles may hold NULs */
            report->items[i] = ' ';
    return OCR_OK;
}

static double number_at(const char *text)
{
    const uint8_t *at = (const uint8_t *)text;
    return pdf_next_token(&(pdf_lexer){at, at + strcspn(text, "\n")}).number;
}

/* Takes the lines "Page    3 size: 612 x 792 pts" and "Page    3 rot:  90", in that order. */
static void read_page_line(const char *line, pdf_frame *frames, int count)
{
    char *rest;
    long number = strtol(line + strlen("Page "), &rest, 10);
    if (number < 1 || number > count)
        return;
    pdf_frame *frame = &frames[number - 1], before = *frame;
    if (strncmp(rest, " size:", 6) == 0 && strstr(rest, " x "))
        *frame = (pdf_frame){.width = number_at(rest + 6) * PDF_DPI / 72,
                             .height = number_at(strstr(rest, " x ") + 3) * PDF_DPI / 72,
                             .user_unit = 1};
    if (strncmp(rest, " rot:", 5) == 0 && fmod(number_at(rest + 5), 180) != 0) {
        frame->width = before.height;
        frame->height = before.width;
    }
}

static ocr_status read_report(const char *report, pdf_frame **frames, int *count, ocr_error *err)
{
    /* The last such line, since the document's title, which may hold anything, comes first. */
    const char *line = NULL;
    for (const char *at = report; (at = strstr(at, "\nPages:")); at++)
        line = at + 1;
    long pages = line ? strtol(line + strlen("Pages:"), NULL, 10) : 0;
    if (pages < 1)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: it has no pages");
    if (pages > OCR_MAX_PAGES)
        return ocr_too_many_pages(err);
    *frames = calloc((size_t)pages, sizeof **frames);
    if (!*frames)
        return ocr_no_memory(err);
    *count = (int)pages;
    while ((line = strstr(line, "\nPage ")))
        read_page_line(++line, *frames, *count);
    return OCR_OK;
}

ocr_status poppler_frames(const poppler_job *job, pdf_frame **frames, int *count, ocr_error *err)
{
    const char *const argv[] = {"pdfinfo", "-l", AS_TEXT(OCR_MAX_PAGES), "/dev/stdin", NULL};
    pdf_buffer report = {0};
    *frames = NULL;
    if (!pdf_append(&report, "\n", 1))
        return ocr_no_memory(err);
    ocr_status status = poppler_run(
        job, (ocr_command){.argv = argv, .output = keep_report, .context = &report}, err);
    if (status == OCR_OK)
        status = read_report((const char *)report.items, frames, count, err);
    free(report.items);
    return status;
}
