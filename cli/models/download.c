#include "cli/models/download.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t pid;
    FILE *output;
    int messages; /* its stderr, in memory */
} child;

/* Starts a program, with no shell, that reads `input` unless that is negative. */
static ocr_status start(child *out, const char *const argv[], int input, ocr_error *err)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return ocr_fail(err, OCR_ERR_IO, "cannot run %s: %m", argv[0]);
    *out = (child){.output = fdopen(ends[0], "rb"), .messages = memfd_create("", MFD_CLOEXEC)};
    posix_spawn_file_actions_t actions;
    int error =
        out->output && out->messages >= 0 ? posix_spawn_file_actions_init(&actions) : ENOMEM;
    if (!error) {
        if (input >= 0)
            posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, out->messages, STDERR_FILENO);
        error = posix_spawnp(&out->pid, argv[0], &actions, NULL, (char *const *)argv, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    if (!error)
        return OCR_OK;
    if (out->output)
        fclose(out->output);
    if (out->messages >= 0)
        close(out->messages);
    if (error == ENOENT)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "downloading needs the %s program; install it",
                        argv[0]);
    return ocr_fail(err, OCR_ERR_IO, "cannot run %s: %s", argv[0], strerror(error));
}

/* Waits for the program. A failure's cause is the first line of its stderr. */
static ocr_status finish(child *program, const char *name, ocr_error *err)
{
    int status = -1;
    char message[200] = "";
    fclose(program->output);
    waitpid(program->pid, &status, 0);
    bool spoke = pread(program->messages, message, sizeof message - 1, 0) > 0;
    close(program->messages);
    if (status == 0)
        return OCR_OK;
    message[strcspn(message, "\n")] = '\0';
    return ocr_fail(err, OCR_ERR_IO, "%s: %s", name, spoke ? message : "the transfer was stopped");
}

static ocr_status check_hash(int fd, const catalog_file *file, ocr_error *err)
{
    child program;
    char line[80] = "";
    lseek(fd, 0, SEEK_SET);
    ocr_status status = start(&program, (const char *[]){"sha256sum", NULL}, fd, err);
    if (status)
        return status;
    bool same = fgets(line, sizeof line, program.output) && strncmp(line, file->sha256, 64) == 0;
    status = finish(&program, file->name, err);
    if (status || same)
        return status;
    return ocr_fail(err, OCR_ERR_CORRUPT, "%s: SHA-256 is %.64s, not the pinned %s", file->name,
                    line, file->sha256);
}

static ocr_status copy_body(FILE *from, FILE *to, const catalog_file *file, const char *label,
                            size_t *received, ocr_error *err)
{
    char block[1 << 16];
    for (size_t count; (count = fread(block, 1, sizeof block, from)) > 0;) {
        *received += count;
        if (*received > file->size)
            return ocr_fail(err, OCR_ERR_CORRUPT, "%s: the server sent more than its %zu bytes",
                            file->name, file->size);
        if (fwrite(block, 1, count, to) != count)
            return ocr_fail(err, OCR_ERR_IO, "%s: %m", file->name);
        if (label)
            fprintf(stderr, "\r%s: %3zu%% of %.1f MB", label, 100 * *received / file->size,
                    (double)file->size / 1e6);
    }
    if (fflush(to) != 0 || fsync(fileno(to)) != 0)
        return ocr_fail(err, OCR_ERR_IO, "%s: %m", file->name);
    return OCR_OK;
}

static ocr_status transfer(const char *url, FILE *to, const catalog_file *file, const char *label,
                           ocr_error *err)
{
    /* -q passes over ~/.curlrc, whose options could change what is written. The speed limit ends a
     * transfer that stalls for a minute. */
    const char *argv[] = {"curl",        "-q",
                          "--silent",    "--show-error",
                          "--fail",      "--location",
                          "--globoff",   "--proto",
                          "=http,https", "--connect-timeout",
                          "30",          "--speed-limit",
                          "1",           "--speed-time",
                          "60",          "--url",
                          url,           NULL};
    child curl;
    ocr_status status = start(&curl, argv, -1, err);
    if (status)
        return status;
    size_t received = 0;
    status = copy_body(curl.output, to, file, label, &received, err);
    if (label && received)
        fputc('\n', stderr);
    if (status) {
        kill(curl.pid, SIGTERM);
        finish(&curl, file->name, NULL);
        return status;
    }
    status = finish(&curl, file->name, err);
    if (status == OCR_OK && received < file->size)
        return ocr_fail(err, OCR_ERR_IO, "%s: the transfer ended after %zu of %zu bytes",
                        file->name, received, file->size);
    return status;
}

static bool is_intact(int folder, const catalog_file *file)
{
    int fd = openat(folder, file->name, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool intact = check_hash(fd, file, NULL) == OCR_OK;
    close(fd);
    return intact;
}

ocr_status cli_download(const char *url, int folder, const catalog_file *file, const char *label,
                        ocr_error *err)
{
    /* The caller locks the folder, so one name serves, and what a killed run left is reused. */
    static const char partial[] = ".partial";
    if (is_intact(folder, file))
        return OCR_OK;
    int fd = openat(folder, partial, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0)
        return ocr_fail(err, OCR_ERR_IO, "%s: %m", file->name);
    FILE *to = fdopen(fd, "wb");
    if (!to) {
        close(fd);
        return ocr_no_memory(err);
    }
    ocr_status status = transfer(url, to, file, label, err);
    if (status == OCR_OK)
        status = check_hash(fd, file, err);
    fclose(to);
    if (status == OCR_OK && renameat(folder, partial, folder, file->name) != 0)
        status = ocr_fail(err, OCR_ERR_IO, "%s: %m", file->name);
    if (status)
        unlinkat(folder, partial, 0);
    return status;
}
