#include "cli/walk.h"

#include "cli/file_set.h"
#include "cli/list.h"
#include "cli/names.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

typedef struct {
    const cli_walk_options *options;
    cli_list directories, links; /* paths still to be entered */
    cli_file_set entered;
} walk;

/* A file with an image's suffix is taken unseen, so that a damaged one is reported. */
static bool is_wanted(const char *path, const char *name)
{
    /* macOS puts its metadata for a.png in ._a.png. */
    bool metadata = strncmp(name, "._", 2) == 0;
    return !cli_is_temporary_name(name) &&
           ((!metadata && ocr_is_input_name(name)) || ocr_is_input_file(path));
}

static void visit(walk *w, const char *directory, const struct dirent *entry)
{
    const cli_walk_options *options = w->options;
    const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
    char *path = cli_format("%s%s%s", directory, slash, entry->d_name);
    struct stat info = {.st_mode = DTTOIF(entry->d_type)};
    if (entry->d_type == DT_UNKNOWN || entry->d_ino == options->out_file.st_ino)
        lstat(path, &info);
    bool link = S_ISLNK(info.st_mode), dangling = link && stat(path, &info) != 0;
    if (S_ISDIR(info.st_mode)) {
        cli_list_add(link ? &w->links : &w->directories, path);
        return;
    }
    bool is_output = info.st_ino != 0 && cli_same_file(&info, &options->out_file);
    bool is_file = S_ISREG(info.st_mode) || dangling || info.st_mode == 0;
    if (is_file && !is_output && is_wanted(path, entry->d_name))
        options->found(options->context, path, 0);
    free(path);
}

/* Returns 0 or an errno value. */
static int enter(walk *w, const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0)
        return errno;
    if (cli_same_file(&info, &w->options->out_dir) || !cli_file_set_add(&w->entered, &info))
        return 0;
    DIR *directory = opendir(path);
    if (!directory)
        return errno;
    for (const struct dirent *entry; errno = 0, entry = readdir(directory);)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(w, path, entry);
    int problem = errno;
    closedir(directory);
    return problem;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Takes the path over. Links that it meets are left for later. */
static void enter_tree(walk *w, char *root)
{
    cli_list_add(&w->directories, root);
    while (w->directories.count > 0) {
        char *path = w->directories.items[--w->directories.count];
        int problem = enter(w, path);
        if (problem)
            w->options->found(w->options->context, path, problem);
        free(path);
    }
}

void cli_walk(const char *root, const cli_walk_options *options)
{
    walk w = {.options = options};
    enter_tree(&w, cli_checked(strdup(root)));
    /* In sorted rounds, so that the result does not depend on the file system's order. */
    for (size_t next = 0; next < w.links.count;) {
        cli_list_sort(&w.links, next, compare_paths);
        for (size_t end = w.links.count; next < end; next++)
            enter_tree(&w, w.links.items[next]);
    }
    free(w.directories.items);
    free(w.links.items);
    cli_file_set_clear(&w.entered);
}
