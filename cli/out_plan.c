#include "cli/out_plan.h"

#include "cli/names.h"

#include <fcntl.h>
#include <string.h>

#define PAGE_INFIX ".page"

typedef struct {
    char *name; /* relative, without the format's suffix */
    cli_input *item;
    size_t position;
} entry;

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static int compare_entries(const void *a, const void *b)
{
    int order = compare_names(a, b);
    return order ? order : CLI_ORDER(((const entry *)a)->position, ((const entry *)b)->position);
}

char *cli_page_file_name(const char *relative_name, int page)
{
    return cli_format("%s" PAGE_INFIX "%d.png", relative_name, page);
}

static const entry *find(const entry *entries, size_t count, const char *name, size_t length)
{
    entry key = {.name = cli_checked(strndup(name, length))};
    const entry *found = bsearch(&key, entries, count, sizeof *entries, compare_names);
    free(key.name);
    return found;
}

/* The input whose later pages take names like that of this input's picture. */
static const entry *page_name_owner(const entry *entries, size_t count, const char *name)
{
    const char *dot = strrchr(name, '.');
    size_t infix = strlen(PAGE_INFIX);
    if (!dot || strncmp(dot, PAGE_INFIX, infix) != 0 || dot[infix] < '1' || dot[infix] > '9')
        return NULL;
    return find(entries, count, name, (size_t)(dot - name));
}

static void settle_collision(const cli_input *first, cli_input *later)
{
    struct stat a, b;
    if (stat(first->name, &a) == 0 && stat(later->name, &b) == 0 && cli_same_file(&a, &b))
        later->skipped = true;
    else
        cli_input_refuse(later, "its result would have the same name as that of %s", first->name);
}

static bool has_result(int root, const char *name, const char *suffix, struct stat *info)
{
    char *path = cli_format("%s%s", name, suffix);
    bool exists = fstatat(root, path, info, 0) == 0 && S_ISREG(info->st_mode);
    free(path);
    return exists;
}

/* With `-O . -f pdf scans`, results lie among the inputs, where a resumed run finds them. */
static void skip_earlier_results(const entry *entries, size_t count, int root, const char *suffix)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = entries[i].name, *dot = strrchr(name, '.');
        struct stat input, result;
        if (entries[i].item->searched && dot && strcmp(dot, suffix) == 0 &&
            find(entries, count, name, (size_t)(dot - name)) &&
            has_result(root, name, "", &result) && stat(entries[i].item->name, &input) == 0 &&
            cli_same_file(&input, &result))
            entries[i].item->skipped = true;
    }
}

static void settle(cli_inputs *inputs, const entry *entries, size_t count, int root)
{
    const cli_options *options = inputs->options;
    const char *suffix = ocr_format_suffix(options->format);
    if (options->skip_existing)
        skip_earlier_results(entries, count, root, suffix);
    for (size_t i = 0, first = 0; i < count; i++) {
        cli_input *item = entries[i].item;
        if (compare_names(&entries[first], &entries[i]) != 0)
            first = i;
        if (item->skipped)
            continue;
        const entry *rival = first != i ? &entries[first] : NULL;
        if (!rival && options->format == OCR_FORMAT_PNG)
            rival = page_name_owner(entries, count, entries[i].name);
        struct stat result;
        if (rival)
            settle_collision(rival->item, item);
        else if (options->skip_existing)
            item->skipped = has_result(root, entries[i].name, suffix, &result);
        else if (has_result(root, entries[i].name, suffix, &result) &&
                 cli_inputs_include(inputs, &result))
            cli_input_refuse(item, "its result would replace the input %s%s", entries[i].name,
                             suffix);
    }
}

void cli_plan_outputs(cli_inputs *inputs, int root)
{
    entry *entries = cli_checked(calloc(inputs->all.count + 1, sizeof *entries));
    size_t count = 0;
    for (size_t i = 0; i < inputs->all.count; i++) {
        cli_input *item = inputs->all.items[i];
        if (!item->input.error)
            entries[count++] = (entry){cli_relative_name(item->name), item, i};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    settle(inputs, entries, count, root);
    for (size_t i = 0; i < count; i++)
        free(entries[i].name);
    free(entries);
}
