#include "base/process.h"

#include "base/util.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT, MESSAGES, START_FAILURE, PIPES };
enum { POLL_MILLISECONDS = 100, EXIT_NOT_STARTED = 127 };

typedef struct {
    const ocr_command *command;
    ocr_outcome *outcome;
    int pipes[PIPES][2];
    pid_t pid;
    char line[256];
    size_t line_size;
} child;

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void lower_limit(int resource, rlim_t soft, rlim_t hard)
{
    struct rlimit now;
    if (soft && getrlimit(resource, &now) == 0)
        setrlimit(resource,
                  &(struct rlimit){OCR_MIN(soft, now.rlim_cur), OCR_MIN(hard, now.rlim_max)});
}

/* Runs in the child, on the parent's memory: system calls only. */
static _Noreturn void become_program(const child *c, pid_t parent)
{
    const ocr_command *command = c->command;
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
            (action.sa_handler != SIG_IGN || number == SIGXCPU))
            sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    lower_limit(RLIMIT_CPU, (rlim_t)command->cpu_seconds, (rlim_t)command->cpu_seconds + 1);
    lower_limit(RLIMIT_AS, command->memory_bytes, command->memory_bytes);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    /* A host with closed standard streams may have given us their numbers, so all move up first. */
    int fds[] = {command->input >= 0 ? command->input : open("/dev/null", O_RDONLY | O_CLOEXEC),
                 c->pipes[OUTPUT][1], c->pipes[MESSAGES][1], c->pipes[START_FAILURE][1]};
    for (size_t i = 0; i < OCR_COUNT(fds); i++)
        fds[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, 3);
    sigset_t none;
    sigemptyset(&none);
    if (getppid() == parent && dup2(fds[0], 0) == 0 && dup2(fds[1], 1) == 1 &&
        dup2(fds[2], 2) == 2 && sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execvp(command->argv[0], (char *const *)command->argv);
    int problem = errno;
    _exit(write(fds[3], &problem, sizeof problem) > 0 ? EXIT_NOT_STARTED : 1);
}

/* posix_spawn can set neither limits nor a signal for the parent's death, and fork would copy the
 * page tables of a large host. Returns 0 or an errno value. */
static int spawn(child *c)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t parent = getpid();
    pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (pid == 0)
        become_program(c, parent); // NOLINT(clang-analyzer-unix.Vfork)
    int problem = pid < 0 ? errno : 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    c->pid = pid;
    return problem;
}

static ocr_status not_started(const ocr_command *command, int problem, ocr_error *err)
{
    if (problem == ENOENT)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "the program %s is needed; install the package %s", command->argv[0],
                        command->package);
    return ocr_fail(err, problem == ENOMEM ? OCR_ERR_MEMORY : OCR_ERR_IO, "cannot run %s: %s",
                    command->argv[0], strerror(problem));
}

static void end_line(child *c)
{
    if (c->line_size == 0)
        return;
    c->line[c->line_size] = '\0';
    if (!c->outcome->first_message[0])
        memcpy(c->outcome->first_message, c->line, c->line_size + 1);
    if (c->command->message)
        c->command->message(c->command->context, c->line);
    c->line_size = 0;
}

static ocr_status drain(child *c, int which, ocr_error *err)
{
    uint8_t bytes[1 << 16];
    ssize_t got = read(c->pipes[which][0], bytes, sizeof bytes);
    if (got == 0 || (got < 0 && errno != EINTR))
        close_end(&c->pipes[which][0]);
    if (got <= 0)
        return OCR_OK;
    if (which == OUTPUT)
        return c->command->output(c->command->context, bytes, (size_t)got, err);
    if (which == START_FAILURE) {
        int problem;
        memcpy(&problem, bytes, sizeof problem);
        return not_started(c->command, problem, err);
    }
    for (ssize_t i = 0; i < got; i++) {
        if (bytes[i] == '\n')
            end_line(c);
        else if (c->line_size < sizeof c->line - 1)
            c->line[c->line_size++] = (char)bytes[i];
    }
    return OCR_OK;
}

/* True once the child has ended. */
static bool reap(child *c, int flags)
{
    int status = 0;
    pid_t got;
    do
        got = waitpid(c->pid, &status, flags);
    while (got < 0 && errno == EINTR);
    if (got == 0)
        return false;
    c->outcome->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    c->outcome->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    c->pid = 0;
    return true;
}

static ocr_status too_slow(const ocr_command *command, int seconds, ocr_error *err)
{
    return ocr_fail(err, OCR_ERR_LIMIT, "%s took more than %d seconds, which is the limit",
                    command->argv[0], seconds);
}

static ocr_status attend(child *c, ocr_error *err)
{
    const ocr_command *command = c->command;
    for (double elapsed = 0, before = ocr_now();;) {
        struct pollfd fds[PIPES];
        bool silent = true;
        for (int i = 0; i < PIPES; i++) {
            fds[i] = (struct pollfd){.fd = c->pipes[i][0], .events = POLLIN};
            silent &= fds[i].fd < 0;
        }
        /* The pipes close a moment before the child ends. A fork of the host may also hold them
         * open after it, so a quiet spell is the other time to look. */
        bool ended = c->pid == 0;
        int ready = poll(fds, PIPES, ended ? 0 : silent ? 1 : POLL_MILLISECONDS);
        if (ended ? ready == 0 : ready <= 0 && reap(c, WNOHANG) && silent)
            return OCR_OK;
        for (int i = 0; i < PIPES && ready > 0; i++) {
            ocr_status status = fds[i].revents ? drain(c, i, err) : OCR_OK;
            if (status)
                return status;
        }
        if (command->cancelled && command->cancelled(command->cancel_context))
            return ocr_fail(err, OCR_ERR_CANCELLED, "the read was cancelled");
        /* A longer step than this is time during which we were stopped, and the child too. */
        double now = ocr_now();
        elapsed += OCR_MIN(now - before, 1);
        before = now;
        if (command->elapsed_seconds && elapsed > command->elapsed_seconds)
            return too_slow(command, command->elapsed_seconds, err);
    }
}

ocr_status ocr_process_run(const ocr_command *command, ocr_outcome *outcome, ocr_error *err)
{
    *outcome = (ocr_outcome){0};
    child c = {.command = command, .outcome = outcome, .pipes = {{-1, -1}, {-1, -1}, {-1, -1}}};
    int problem = 0;
    for (int i = 0; i < PIPES && !problem; i++)
        problem = pipe2(c.pipes[i], O_CLOEXEC) == 0 ? 0 : errno;
    if (!problem)
        problem = spawn(&c);
    for (int i = 0; i < PIPES; i++)
        close_end(&c.pipes[i][1]);
    ocr_status status = problem ? not_started(command, problem, err) : attend(&c, err);
    end_line(&c);
    if (c.pid > 0 && !reap(&c, WNOHANG)) {
        kill(c.pid, SIGKILL);
        reap(&c, 0);
    }
    for (int i = 0; i < PIPES; i++)
        close_end(&c.pipes[i][0]);
    if (status == OCR_OK && outcome->signal == SIGXCPU && command->cpu_seconds)
        return too_slow(command, command->cpu_seconds, err);
    return status;
}
