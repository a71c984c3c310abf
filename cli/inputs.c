#include "cli/inputs.h"

#include "cli/names.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

void cli_input_refuse(cli_input *item, const char *format, ...)
{
    if (item->input.error)
        return;
    ocr_error *error = cli_checked(malloc(sizeof *error));
    error->code = OCR_ERR_IO;
    va_list args;
    va_start(args, format);
    vsnprintf(error->message, sizeof error->message, format, args);
    va_end(args);
    item->input.error = error;
}

/* By name, not by position: hosts agree even where they list the files in another order, and a file
 * keeps its shard when others are added. Inputs whose outputs collide meet in one shard. */
static bool is_in_shard(const cli_options *options, const char *path)
{
    if (options->shards == 1)
        return true;
    char *name = cli_relative_name(path);
    bool mine = cli_hash_name(name) % options->shards == options->shard;
    free(name);
    return mine;
}

static cli_input *add(cli_inputs *inputs, const char *path)
{
    size_t size = strlen(path) + 1;
    cli_input *item = cli_checked(calloc(1, sizeof *item + size));
    item->input.path = memcpy(item->name, path, size);
    item->skipped = !is_in_shard(inputs->options, path);
    cli_list_add(&inputs->all, item);
    return item;
}

/* What a directory would have held may belong to any shard, so each of them reports it. */
static void refuse_directory(cli_input *item, const char *cause)
{
    item->skipped = false;
    cli_input_refuse(item, "%s", cause);
}

static void add_found(void *context, const char *path, int problem)
{
    cli_input *item = add(context, path);
    item->searched = true;
    if (problem)
        refuse_directory(item, strerror(problem));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(cli_input *const *)a)->name, (*(cli_input *const *)b)->name);
}

static void add_path(cli_inputs *inputs, const char *path)
{
    struct stat info;
    int problem = stat(path, &info) == 0 ? 0 : errno;
    if (problem || !S_ISDIR(info.st_mode)) {
        cli_input *item = add(inputs, path);
        if (problem && ocr_is_input_name(path))
            cli_input_refuse(item, "%s", strerror(problem));
        else if (problem)
            refuse_directory(item, strerror(problem));
        return;
    }
    size_t first = inputs->all.count;
    cli_walk(path, &inputs->walk);
    cli_list_sort(&inputs->all, first, compare_names);
    if (inputs->all.count == first)
        refuse_directory(add(inputs, path),
                         cli_same_file(&info, &inputs->walk.out_dir)
                             ? "this is the output directory, which is never searched for inputs"
                             : "the directory holds no image");
}

/* Lists written on Windows have a byte order mark and carriage returns. */
static const char *trim_line(char *line, size_t size)
{
    if (size > 0 && line[size - 1] == '\n')
        line[--size] = '\0';
    if (size > 0 && line[size - 1] == '\r')
        line[size - 1] = '\0';
    return strncmp(line, "\xef\xbb\xbf", 3) == 0 ? line + 3 : line;
}

static void close_list(cli_inputs *inputs)
{
    if (inputs->pending && inputs->pending != stdin)
        fclose(inputs->pending);
    inputs->pending = NULL;
}

static void add_from_list(cli_inputs *inputs)
{
    const cli_options *options = inputs->options;
    char *line = NULL;
    size_t room = 0;
    ssize_t size = getdelim(&line, &room, options->null_separated ? '\0' : '\n', inputs->pending);
    if (size < 0) {
        if (!feof(inputs->pending))
            cli_die(CLI_FAILED, options->files_from, strerror(errno));
        close_list(inputs);
    } else if (options->null_separated) {
        if (*line)
            add_path(inputs, line);
    } else {
        if (memchr(line, '\0', (size_t)size) || strncmp(line, "\x89PNG", 4) == 0)
            cli_die(CLI_BAD_USAGE, options->files_from,
                    "not a list of names, one on each line: use -0 if they end in NUL, and save "
                    "a UTF-16 list as UTF-8");
        const char *name = trim_line(line, (size_t)size);
        if (name[strspn(name, " \t")])
            add_path(inputs, name);
    }
    free(line);
}

static void open_list(cli_inputs *inputs)
{
    const cli_options *options = inputs->options;
    struct stat info;
    inputs->pending =
        strcmp(options->files_from, "-") == 0 ? stdin : fopen(options->files_from, "re");
    if (!inputs->pending || fstat(fileno(inputs->pending), &info) != 0)
        cli_die(CLI_FAILED, options->files_from, strerror(errno));
    cli_file_set_add(&inputs->files, &info);
    /* No file may be written before it is known not to be an input. */
    if (S_ISREG(info.st_mode) || options->output || options->out_dir ||
        options->format == OCR_FORMAT_PNG)
        while (inputs->pending)
            add_from_list(inputs);
}

void cli_inputs_open(cli_inputs *inputs, const cli_options *options)
{
    *inputs = (cli_inputs){.options = options, .walk = {.found = add_found, .context = inputs}};
    if (options->out_dir)
        stat(options->out_dir, &inputs->walk.out_dir);
    fstat(STDOUT_FILENO, &inputs->walk.out_file);

    for (int i = 0; i < options->name_count; i++)
        if (strcmp(options->names[i], "-") == 0)
            add(inputs, "-")->input.is_stdin = true;
        else
            add_path(inputs, options->names[i]);
    if (options->files_from)
        open_list(inputs);
    else if (options->name_count == 0)
        add(inputs, "-")->input.is_stdin = true;
    inputs->many = options->files_from || options->name_count > 1 ||
                   ((cli_input *)inputs->all.items[0])->searched;
}

void cli_inputs_close(cli_inputs *inputs)
{
    for (size_t i = 0; i < inputs->all.count; i++) {
        cli_input *item = inputs->all.items[i];
        free((void *)item->input.error);
        free(item);
    }
    free(inputs->all.items);
    close_list(inputs);
    cli_file_set_clear(&inputs->files);
}

bool cli_inputs_next(cli_inputs *inputs, ocr_input *input)
{
    for (;;) {
        while (inputs->cursor == inputs->all.count && inputs->pending)
            add_from_list(inputs);
        if (inputs->cursor == inputs->all.count)
            return false;
        const cli_input *item = inputs->all.items[inputs->cursor++];
        *input = item->input;
        if (!item->skipped)
            return true;
    }
}

size_t cli_inputs_count(const cli_inputs *inputs)
{
    size_t count = 0;
    for (size_t i = 0; i < inputs->all.count && !inputs->pending; i++)
        count += !((const cli_input *)inputs->all.items[i])->skipped;
    return count;
}

bool cli_inputs_include(cli_inputs *inputs, const struct stat *file)
{
    for (size_t i = 0; i < inputs->all.count && !inputs->identified; i++) {
        const cli_input *item = inputs->all.items[i];
        struct stat info;
        if ((item->input.is_stdin ? fstat(STDIN_FILENO, &info) : stat(item->name, &info)) == 0)
            cli_file_set_add(&inputs->files, &info);
    }
    inputs->identified = true;
    return cli_file_set_has(&inputs->files, file);
}
