#include "cli/progress.h"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define ERASE_LINE "\033[K"

cli_progress cli_progress_start(size_t total, bool quiet, FILE *results)
{
    cli_progress progress = {
        .enabled = !quiet && isatty(STDERR_FILENO), .total = total, .start = cli_now()};
    /* The next program in a pipeline may print over the line, so a short run does without. */
    struct stat info;
    if (results && fstat(fileno(results), &info) == 0 && S_ISFIFO(info.st_mode))
        progress.next_draw = progress.start + 1;
    return progress;
}

void cli_progress_hide(cli_progress *progress)
{
    if (progress->visible)
        fputs(ERASE_LINE, stderr);
    progress->visible = false;
}

static void describe(const cli_progress *progress, const ocr_page_info *page, double elapsed,
                     char *line, size_t room)
{
    double rate = (double)progress->pages / elapsed;
    if (progress->total == 0) {
        snprintf(line, room, "%zu files, %.1f pages/s", progress->inputs, rate);
        return;
    }
    bool one_file = progress->total == 1;
    double done = (double)progress->inputs + (double)(page->ordinal % page->count) / page->count;
    long left = (long)(elapsed * ((double)progress->total - done) / done + 0.5);
    snprintf(line, room, "%zu/%zu %s, %.1f pages/s, %ld:%02ld:%02ld left",
             one_file ? (size_t)page->ordinal : progress->inputs,
             one_file ? (size_t)page->count : progress->total, one_file ? "pages" : "files", rate,
             left / 3600, left / 60 % 60, left % 60);
}

void cli_progress_advance(cli_progress *progress, const ocr_page_info *page)
{
    progress->pages++;
    progress->inputs += page->ordinal == page->count;
    double now = cli_now();
    if (!progress->enabled || progress->inputs == progress->total || now < progress->next_draw)
        return;
    char line[128];
    describe(progress, page, now - progress->start, line, sizeof line);
    /* A line that wraps could not be erased. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "%.*s" ERASE_LINE "\r", window.ws_col ? window.ws_col - 1 : 79, line);
    progress->visible = true;
}
