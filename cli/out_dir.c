#include "cli/out_dir.h"

#include "cli/names.h"
#include "cli/out_plan.h"
#include "cli/out_stream.h"
#include "cli/report.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* What was read of a damaged document is kept, under a name that does not count as done. */
#define PARTIAL ".partial"

int cli_out_dir_create(const char *path)
{
    char *parents = cli_checked(strdup(path));
    for (char *slash = parents; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parents, 0777);
        *slash = '/';
    }
    free(parents);
    int problem = mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
    int root = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        cli_die(CLI_FAILED, path, strerror(problem ? problem : errno));
    return root;
}

static void discard(cli_out_file *file)
{
    ocr_output_close(file->output, NULL);
    cli_atomic_discard(&file->file);
    free(file->path);
    *file = (cli_out_file){0};
}

static bool fail(cli_out_dir *out, cli_out_file *file, const char *cause)
{
    char *path = cli_format("%s/%s", out->path, file->path);
    cli_complain(path, "%s", cause);
    free(path);
    bool full = strcmp(cause, strerror(ENOSPC)) == 0 || strcmp(cause, strerror(EDQUOT)) == 0;
    discard(file);
    discard(&out->current);
    if (full)
        _exit(CLI_FAILED);
    out->abandoned = true;
    return false;
}

static bool exists(const cli_out_dir *out, const char *path, const char *suffix, struct stat *info)
{
    char *name = cli_format("%s%s", path, suffix);
    bool found = fstatat(out->root, name, info, 0) == 0;
    free(name);
    return found;
}

/* Takes the path over. */
static bool begin(cli_out_dir *out, cli_out_file *file, char *path)
{
    *file = (cli_out_file){.path = path};
    int problem = cli_atomic_open(&file->file, out->root, path);
    if (problem == ELOOP)
        return fail(out, file, "a symbolic link on this path might lead out of the directory");
    if (problem)
        return fail(out, file, strerror(problem));
    ocr_error err;
    return ocr_output_open(&file->output, file->file.stream, out->format, &out->options, &err) ==
               OCR_OK ||
           fail(out, file, cli_explain(&err));
}

static bool put(cli_out_dir *out, cli_out_file *file, const ocr_page *page)
{
    ocr_error err;
    return ocr_output_add(file->output, page, &err) == OCR_OK || fail(out, file, cli_explain(&err));
}

static void remove_partial(const cli_out_dir *out, const cli_out_file *file)
{
    struct stat info;
    if (!exists(out, file->path, PARTIAL, &info) || cli_inputs_include(out->inputs, &info))
        return;
    char *name = cli_format("%s" PARTIAL, file->file.name);
    unlinkat(file->file.directory, name, 0);
    free(name);
}

static bool finish(cli_out_dir *out, cli_out_file *file, bool complete)
{
    ocr_error err;
    ocr_status status = ocr_output_close(file->output, &err);
    file->output = NULL;
    if (status != OCR_OK)
        return fail(out, file, cli_explain(&err));
    const char *suffix = complete ? "" : PARTIAL;
    struct stat info;
    if (exists(out, file->path, suffix, &info) && cli_inputs_include(out->inputs, &info))
        return fail(out, file, "this is an input, and is never replaced");
    if (complete)
        remove_partial(out, file);
    int problem = cli_atomic_commit(&file->file, suffix);
    if (problem)
        return fail(out, file, strerror(problem));
    discard(file);
    return true;
}

/* A PNG holds one page, so later ones get files of their own. The first is named last, and so marks
 * the input as done. */
static bool write_page(cli_out_dir *out, const ocr_page *page)
{
    const ocr_page_info *info = ocr_page_describe(page);
    bool started = out->current.path != NULL;
    bool picture = out->format == OCR_FORMAT_PNG;
    if (!cli_starts_output(info, out->format) && (!started || picture))
        return true;
    if (started && !picture)
        return put(out, &out->current, page);

    char *name = cli_relative_name(info->file);
    char *path = started ? cli_page_file_name(name, info->number)
                         : cli_format("%s%s", name, ocr_format_suffix(out->format));
    free(name);
    cli_out_file later, *file = started ? &later : &out->current;
    return begin(out, file, path) && put(out, file, page) && (!started || finish(out, file, true));
}

bool cli_out_dir_write(cli_out_dir *out, const ocr_page *page)
{
    const ocr_page_info *info = ocr_page_describe(page);
    if (info->ordinal == 1)
        out->any_read = out->pages_missing = out->abandoned = false;
    out->any_read |= !info->error;
    out->pages_missing |= info->error != NULL;
    if (out->abandoned || !write_page(out, page))
        return false;
    if (info->ordinal == info->count && !out->any_read)
        discard(&out->current);
    if (info->ordinal < info->count || !out->current.path)
        return true;
    return finish(out, &out->current, !out->pages_missing);
}
