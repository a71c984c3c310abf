/* PDF, through Poppler's programs. They get the document as their standard input, so no file name
 * ever stands on a command line. */
#include "base/util.h"
#include "input/decoders.h"
#include "input/file.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define DPI 300
#define MAX_CPU_SECONDS 300
#define QUOTE(value) #value
#define AS_TEXT(macro) QUOTE(macro)

/* Returns 0 or an errno value. */
static int spawn_and_wait(const char *const *argv, const int fds[3], int *exit_status)
{
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem)
        return problem;
    for (int i = 0; i < 3 && !problem; i++)
        problem = posix_spawn_file_actions_adddup2(&actions, fds[i], i);
    pid_t child;
    if (!problem)
        problem = posix_spawnp(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (problem)
        return problem;
    prlimit(child, RLIMIT_CPU, &(struct rlimit){MAX_CPU_SECONDS, MAX_CPU_SECONDS + 1}, NULL);
    return waitpid(child, exit_status, 0) < 0 ? errno : 0;
}

static ocr_status explain(const char *program, int exit_status, int log, ocr_error *err)
{
    char said[200] = "";
    if (pread(log, said, sizeof said - 1, 0) > 0)
        said[strcspn(said, "\n")] = '\0';
    if (strstr(said, "Incorrect password"))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "the PDF is locked with a password; unlock it first, for example with "
                        "qpdf --decrypt --password=PASSWORD IN OUT");
    if (WIFSIGNALED(exit_status) && WTERMSIG(exit_status) == SIGXCPU)
        return ocr_fail(err, OCR_ERR_LIMIT, "%s took more than %d seconds, which is the limit",
                        program, MAX_CPU_SECONDS);
    if (WIFSIGNALED(exit_status))
        return ocr_fail(err, OCR_ERR_IO, "%s was ended by signal %d", program,
                        WTERMSIG(exit_status));
    return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: %s", said[0] ? said : "no readable page");
}

/* Leaves what the program printed in `output`, which the caller closes, also after a failure. */
static ocr_status run(const char *const *argv, int pdf, ocr_file *output, ocr_error *err)
{
    ocr_file log = {.fd = -1};
    ocr_status status = ocr_file_scratch(output, err);
    if (status == OCR_OK)
        status = ocr_file_scratch(&log, err);
    if (status != OCR_OK)
        return status;
    int exit_status = 0;
    int problem = spawn_and_wait(argv, (int[]){pdf, output->fd, log.fd}, &exit_status);
    if (problem == ENOENT || (WIFEXITED(exit_status) && WEXITSTATUS(exit_status) == 127))
        status = ocr_fail(err, OCR_ERR_UNSUPPORTED,
                          "reading PDF needs the programs pdftoppm and pdfinfo; install the "
                          "package poppler-utils");
    else if (problem)
        status = ocr_fail(err, OCR_ERR_IO, "cannot run %s: %s", argv[0], strerror(problem));
    else if (exit_status != 0)
        status = explain(argv[0], exit_status, log.fd, err);
    else
        status = ocr_file_load(output, err);
    ocr_file_close(&log);
    return status;
}

static uint64_t points_to_pixels(double points)
{
    return points > 0 ? (uint64_t)OCR_MIN(ceil(points * DPI / 72), 1e15) : 0;
}

/* Takes a line such as "Page    3 size: 612 x 792 pts". */
static void read_page_size(const char *line, ocr_page_index *index)
{
    char *rest;
    long number = strtol(line + strlen("Page "), &rest, 10);
    if (number < 1 || number > index->count || strncmp(rest, " size:", 6) != 0)
        return;
    ocr_page_entry *entry = &index->entries[number - 1];
    entry->width = points_to_pixels(strtod(rest + 6, &rest));
    if (strncmp(rest, " x", 2) == 0)
        entry->height = points_to_pixels(strtod(rest + 2, NULL));
}

static ocr_status read_report(const char *report, ocr_page_index *index, ocr_error *err)
{
    /* The last such line, since the document's title, which may hold anything, comes first. */
    const char *line = NULL;
    for (const char *at = report; (at = strstr(at, "\nPages:")); at++)
        line = at + 1;
    long count = line ? strtol(line + strlen("Pages:"), NULL, 10) : 0;
    if (count < 1)
        return ocr_fail(err, OCR_ERR_CORRUPT, "the PDF has no pages");
    if (count > OCR_MAX_PAGES)
        return ocr_too_many_pages(err);
    index->entries = calloc((size_t)count, sizeof *index->entries);
    if (!index->entries)
        return ocr_no_memory(err);
    index->count = (int)count;
    while ((line = strstr(line, "\nPage ")))
        read_page_size(++line, index);
    return OCR_OK;
}

ocr_status ocr_index_pdf(int fd, ocr_page_index *index, ocr_error *err)
{
    const char *const argv[] = {"pdfinfo", "-l", AS_TEXT(OCR_MAX_PAGES), "/dev/stdin", NULL};
    ocr_file output;
    ocr_status status = run(argv, fd, &output, err);
    char *report = status == OCR_OK ? calloc(1, output.bytes.size + 2) : NULL;
    if (report) {
        report[0] = '\n';
        for (size_t i = 0; i < output.bytes.size; i++) /* titles may hold NULs */
            report[i + 1] = (char)(output.bytes.data[i] ? output.bytes.data[i] : ' ');
        status = read_report(report, index, err);
    } else if (status == OCR_OK) {
        status = ocr_no_memory(err);
    }
    free(report);
    ocr_file_close(&output);
    return status;
}

ocr_status ocr_decode_pdf(int fd, int number, const ocr_page_entry *page, ocr_canvas *canvas,
                          ocr_error *err)
{
    if (page->width == 0 || page->height == 0)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: the page cannot be found");
    ocr_status status = ocr_check_size(&canvas->options, page->width, page->height, err);
    if (status != OCR_OK)
        return status;
    char which[16];
    snprintf(which, sizeof which, "%d", number);
    const char *const argv[] = {"pdftoppm", "-r", AS_TEXT(DPI), "-cropbox",   "-f",
                                which,      "-l", which,        "/dev/stdin", NULL};
    ocr_file output;
    status = run(argv, fd, &output, err);
    /* Rendering is slow, so one result must serve both for reading and for showing. */
    canvas->options.keep_tints = true;
    canvas->result.image.dpi_x = canvas->result.image.dpi_y = DPI;
    if (status == OCR_OK)
        status = ocr_decode_pnm(output.bytes, canvas, err);
    ocr_file_close(&output);
    /* pdftoppm gives a single pixel, and no error, for a page that it cannot allocate. */
    const ocr_image *image = &canvas->result.image;
    if (status == OCR_OK && image->width == 1 && image->height == 1 && page->width > 2)
        return ocr_fail(err, OCR_ERR_MEMORY, "the page is too large for pdftoppm");
    return status;
}
