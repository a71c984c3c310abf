#include "cli/process.h"

#include "cli/util.h"

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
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
    /* Each thread's arena reserves 64 MiB of address space, which `ulimit -v` counts as used. */
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1 + (int)CLI_MIN(space.rlim_cur >> 30, OCR_MAX_THREADS));
#endif
}

void cli_prepare_process(void)
{
    occupy_closed_streams();
    tune_allocator();
    /* Failed writes are handled where they happen. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Where a parent ignores it, the exit statuses of the programs that we run would be lost. */
    signal(SIGCHLD, SIG_DFL);
}
