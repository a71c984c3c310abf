#include "cli/atomic_file.h"

#include "cli/file_set.h"
#include "cli/message.h"
#include "cli/names.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Closes the parent. Returns a descriptor or a negative errno value. */
static int descend(int parent, const char *name)
{
    int problem = mkdirat(parent, name, 0777) == 0 || errno == EEXIST ? 0 : errno;
    int child = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat info;
    if (child < 0) {
        child = problem ? -problem : -errno;
        if (fstatat(parent, name, &info, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(info.st_mode))
            child = -ELOOP;
    }
    close(parent);
    return child;
}

static bool still_has_name(int fd, int directory, const char *name)
{
    struct stat held, named;
    return fstat(fd, &held) == 0 && fstatat(directory, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           cli_same_file(&held, &named);
}

/* A file that is there already was left by a killed run, or belongs to a live one with the same
 * input, as when a job is retried on another host. The lock tells which. Returns a descriptor or a
 * negative errno value. */
static int create_locked(int directory, const char *name)
{
    const int flags = O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
    for (;;) {
        int fd = openat(directory, name, flags | O_CREAT | O_EXCL, 0666);
        bool fresh = fd >= 0;
        if (!fresh && errno == EEXIST && (fd = openat(directory, name, flags)) < 0 &&
            errno == ENOENT)
            continue;
        if (fd < 0)
            return -errno;
        flock(fd, LOCK_EX);
        bool ours = still_has_name(fd, directory, name);
        if (ours && fresh)
            return fd;
        int problem = ours && unlinkat(directory, name, 0) != 0 ? errno : 0;
        close(fd);
        if (problem)
            return -problem;
    }
}

static void release(cli_atomic_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->directory >= 0)
        close(file->directory);
    free(file->name);
    free(file->temporary);
    *file = (cli_atomic_file){.directory = -1};
}

int cli_atomic_open(cli_atomic_file *file, int root, const char *relative_path)
{
    int directory = fcntl(root, F_DUPFD_CLOEXEC, 0);
    if (directory < 0)
        return errno;
    for (const char *slash; directory >= 0 && (slash = strchr(relative_path, '/'));) {
        char *part = cli_checked(strndup(relative_path, (size_t)(slash - relative_path)));
        directory = descend(directory, part);
        free(part);
        relative_path = slash + 1;
    }
    if (directory < 0)
        return -directory;
    *file = (cli_atomic_file){.directory = directory,
                              .name = cli_checked(strdup(relative_path)),
                              .temporary = cli_temporary_name(relative_path)};
    int fd = create_locked(directory, file->temporary);
    if (fd < 0) {
        release(file);
        return -fd;
    }
    file->stream = cli_checked(fdopen(fd, "w"));
    return 0;
}

/* The data is on the disk before the name is, or a power cut could leave an empty file that
 * --skip-existing takes for done. A network file system reports a full disk only here, too. */
int cli_atomic_commit(cli_atomic_file *file, const char *suffix)
{
    char *name = cli_format("%s%s", file->name, suffix);
    bool good = fflush(file->stream) == 0 &&
                (fdatasync(fileno(file->stream)) == 0 || errno == EINVAL) &&
                renameat(file->directory, file->temporary, file->directory, name) == 0;
    int problem = good ? 0 : errno;
    free(name);
    if (good)
        release(file);
    else
        cli_atomic_discard(file);
    return problem;
}

void cli_atomic_discard(cli_atomic_file *file)
{
    if (!file->stream)
        return;
    unlinkat(file->directory, file->temporary, 0);
    release(file);
}
