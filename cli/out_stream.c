#include "cli/out_stream.h"

#include "cli/report.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *name_of(const cli_out_stream *out)
{
    return out->path ? out->path : "standard output";
}

static _Noreturn void fail(cli_out_stream *out, const char *cause)
{
    cli_atomic_discard(&out->replacement);
    /* As in `ocr DIR | head`, where the user has seen enough and wants no message. */
    if (strcmp(cause, strerror(EPIPE)) == 0)
        _exit(CLI_FAILED);
    cli_die(CLI_FAILED, name_of(out), cause);
}

/* A slip such as `ocr -o *.png` must not cost a scan. */
static void check_replaceable(const char *path, cli_inputs *inputs)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return;
    if (cli_inputs_include(inputs, &info))
        cli_die(CLI_BAD_USAGE, path, "the output file is also an input");
    bool image = ocr_is_input_file(path) || (ocr_is_input_name(path) && info.st_size > 0);
    if (image && !inputs->options->force)
        cli_die(CLI_BAD_USAGE, path, "an image or PDF exists there; --force replaces it");
}

/* Opened now, to fail early, but emptied only when there is something to put in its place. */
static void open_file(cli_out_stream *out)
{
    int fd = open(out->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    out->created = fd >= 0;
    if (fd < 0 && errno == EEXIST)
        fd = open(out->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 && errno == EISDIR)
        fail(out, "this is a directory; --out-dir writes a file for each input into one");
    out->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!out->stream)
        fail(out, strerror(errno));
}

/* Half a PDF is worth nothing, so it is written beside the file and takes its place at the end. A
 * link, a device, a mounted file and one in a read-only directory are written in place. */
static void write_beside(cli_out_stream *out)
{
    struct stat file, folder;
    if (lstat(out->path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_nlink > 1)
        return;
    char *path = cli_checked(strdup(out->path));
    const char *slash = strrchr(out->path, '/');
    int directory = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(path);
    if (directory < 0)
        return;
    bool opened = fstat(directory, &folder) == 0 && folder.st_dev == file.st_dev &&
                  !cli_atomic_open(&out->replacement, directory, slash ? slash + 1 : out->path);
    close(directory);
    if (!opened)
        return;
    int fd = fileno(out->replacement.stream);
    if (fchown(fd, file.st_uid, file.st_gid) != 0 || fchmod(fd, file.st_mode & 0777) != 0) {
        cli_atomic_discard(&out->replacement);
        return;
    }
    fclose(out->stream);
    out->stream = out->replacement.stream;
    if (out->created)
        unlink(out->path);
}

void cli_out_stream_open(cli_out_stream *out, const char *path, ocr_format format,
                         const ocr_output_options *options, cli_inputs *inputs)
{
    *out = (cli_out_stream){.path = path, .stream = stdout, .format = format, .options = *options};
    if (path) {
        check_replaceable(path, inputs);
        open_file(out);
        if (ocr_format_is_binary(format))
            write_beside(out);
    }
    int fd = fileno(out->stream);
    if (ocr_format_is_binary(format) && isatty(fd))
        cli_bad_usage("%s is not written to a terminal; use -o FILE, or redirect it",
                      ocr_format_name(format));
    if ((fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY && !inputs->options->out_dir)
        fail(out, "it is closed");
}

static void begin(cli_out_stream *out)
{
    struct stat info;
    int fd = fileno(out->stream);
    if (out->path && fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && ftruncate(fd, 0) != 0)
        fail(out, strerror(errno));
    ocr_error err;
    if (ocr_output_open(&out->output, out->stream, out->format, &out->options, &err) != OCR_OK)
        fail(out, cli_explain(&err));
}

bool cli_starts_output(const ocr_page_info *page, ocr_format format)
{
    return !page->error || (format == OCR_FORMAT_PDF && page->ordinal < page->count);
}

void cli_out_stream_write(cli_out_stream *out, const ocr_page *page)
{
    const ocr_page_info *info = ocr_page_describe(page);
    out->any_read |= !info->error;
    if (!out->output) {
        if (!cli_starts_output(info, out->format) && out->format != OCR_FORMAT_JSON)
            return;
        begin(out);
    }
    ocr_error err;
    if (ocr_output_add(out->output, page, &err) != OCR_OK)
        fail(out, cli_explain(&err));
    if (fflush(out->stream) != 0)
        fail(out, strerror(errno));
}

FILE *cli_out_stream_raw(cli_out_stream *out)
{
    if (!out->output)
        begin(out);
    return out->stream;
}

void cli_out_stream_close(cli_out_stream *out, bool failed)
{
    /* An empty shard or list has an empty result, where the format has such a thing. */
    if (!out->output && !failed && !ocr_format_is_binary(out->format))
        begin(out);
    ocr_error err;
    if (ocr_output_close(out->output, &err) != OCR_OK)
        fail(out, cli_explain(&err));
    if (out->replacement.stream) {
        int problem = out->any_read ? cli_atomic_commit(&out->replacement, "") : 0;
        if (problem)
            fail(out, strerror(problem));
        cli_atomic_discard(&out->replacement);
        return;
    }
    if (fclose(out->stream) != 0)
        fail(out, strerror(errno));
    if (out->created && !out->output)
        unlink(out->path);
}
