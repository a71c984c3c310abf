#include "cli/process.h"

#include "internal.h"

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* The next file opened would take the place of a closed standard stream, and get its output. The
 * stand-ins are open the wrong way round, so that using them still fails. */
static void occupy_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Freed memory is kept for the next stage or page: fresh pages cost a fault each. */
static void tune_allocator(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
#endif
}

void cli_prepare_process(void)
{
    occupy_closed_streams();
    tune_allocator();
    /* Failed writes are handled where they happen. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Where a parent ignores it, the exit status of pdftoppm would be lost. */
    signal(SIGCHLD, SIG_DFL);
}

/* 0 without a quota. */
static int quota_in_cores(void)
{
    char text[64] = "", *rest;
    int fd = open("/sys/fs/cgroup/cpu.max", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    ssize_t size = read(fd, text, sizeof text - 1);
    close(fd);
    long quota = strtol(text, &rest, 10), period = strtol(rest, NULL, 10);
    return size > 0 && quota > 0 && period > 0 ? (int)((quota + period - 1) / period) : 0;
}

int cli_usable_cores(void)
{
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                    ? CPU_COUNT(&allowed)
                    : (int)sysconf(_SC_NPROCESSORS_ONLN);
    int quota = quota_in_cores();
    return OCR_MAX(quota ? OCR_MIN(cores, quota) : cores, 1);
}
