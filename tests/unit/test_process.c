#include "base/process.h"
#include "check.h"

#include <signal.h>
#include <string.h>
#include <sys/time.h>

typedef struct {
    char output[64];
    int messages;
    ocr_outcome outcome;
    ocr_error err;
} result;

static ocr_status keep(void *context, const uint8_t *bytes, size_t size, ocr_error *err)
{
    result *r = context;
    if (strlen(r->output) + size >= sizeof r->output)
        return ocr_fail(err, OCR_ERR_LIMIT, "too much");
    strncat(r->output, (const char *)bytes, size);
    return OCR_OK;
}

static void count(void *context, const char *line)
{
    ((result *)context)->messages += line[0] != '\0';
}

static int at_once(void *context)
{
    return context == NULL;
}

static void ignore(int number)
{
    (void)number;
}

static ocr_status run(ocr_command command, result *r)
{
    *r = (result){0};
    command.package = "some-package";
    command.input = -1;
    command.output = keep;
    command.message = count;
    command.context = r;
    return ocr_process_run(&command, &r->outcome, &r->err);
}

#define COMMAND(...)                                                                               \
    .argv = (const char *[])                                                                       \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

int main(void)
{
    result r;
    ocr_status status = run((ocr_command){COMMAND("echo", "$HOME; *")}, &r);
    CHECK(status == OCR_OK && strcmp(r.output, "$HOME; *\n") == 0, "%s", r.output);
    status = run((ocr_command){COMMAND("sh", "-c", "echo a >&2; printf b >&2; exit 3")}, &r);
    CHECK(status == OCR_OK && r.outcome.exit_code == 3, "%d", r.outcome.exit_code);
    CHECK(r.messages == 2 && strcmp(r.outcome.first_message, "a") == 0, "%d", r.messages);
    status = run((ocr_command){COMMAND("no-such-program")}, &r);
    CHECK(status == OCR_ERR_UNSUPPORTED && strstr(r.err.message, "some-package"), "%d", status);
    status = run((ocr_command){COMMAND("yes")}, &r);
    CHECK(status == OCR_ERR_LIMIT && strcmp(r.err.message, "too much") == 0, "%d", status);
    status = run((ocr_command){COMMAND("sleep", "100"), .cancelled = at_once}, &r);
    CHECK(status == OCR_ERR_CANCELLED, "%d", status);

    /* A host that ignores its children and is interrupted all the time. */
    signal(SIGCHLD, SIG_IGN);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);
    status = run((ocr_command){COMMAND("sh", "-c", "sleep 0.05; echo late")}, &r);
    CHECK(status == OCR_OK && strcmp(r.output, "late\n") == 0, "%s", r.err.message);
    status = run((ocr_command){COMMAND("sleep", "100"), .elapsed_seconds = 1}, &r);
    CHECK(status == OCR_ERR_LIMIT && strstr(r.err.message, "sleep took"), "%s", r.err.message);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    return check_report("process");
}
