/* host SCENE FILE...: reads the files in a process that is as awkward as real hosts are, and prints
 * the results. tests/cli/test_library.py compares them with the command's. */
#include "ocr.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 8, FORKS = 40, MAX_FILES = 8 };

typedef struct {
    ocr_engine *engine;
    ocr_document *documents[MAX_FILES];
    int count;
    atomic_bool stop;
} shared;

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "host: %s\n", what);
    _exit(1);
}

/* Every page of every document, as one document from malloc. */
static char *read_all(const shared *s, ocr_format format, size_t *size)
{
    char *bytes = NULL;
    FILE *stream = open_memstream(&bytes, size);
    ocr_read_options options = {.size = sizeof options, .format = format};
    ocr_output *output;
    ocr_error err;
    require(!ocr_output_open(&output, stream, format, NULL, &err), err.message);
    for (int i = 0; i < s->count; i++) {
        for (int index = 0; index < ocr_document_pages(s->documents[i]); index++) {
            ocr_page *page;
            require(!ocr_read_page(s->engine, s->documents[i], index, &options, &page, &err) &&
                        !ocr_output_add(output, page, &err),
                    err.message);
            ocr_page_free(page);
        }
    }
    require(!ocr_output_close(output, &err), err.message);
    fclose(stream);
    return bytes;
}

static void print_all(const shared *s, ocr_format format)
{
    size_t size;
    char *bytes = read_all(s, format, &size);
    for (ssize_t done = 0, step; (size_t)done < size; done += step)
        require((step = TEMP_FAILURE_RETRY(write(1, bytes + done, size - (size_t)done))) > 0,
                "write");
    free(bytes);
}

static void *read_json(void *context)
{
    return read_all(context, OCR_FORMAT_JSON, &(size_t){0});
}

static void read_from_threads(shared *s)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        require(!pthread_create(&threads[i], NULL, read_json, s), "pthread_create");
    for (int i = 0; i < THREADS; i++) {
        void *text;
        pthread_join(threads[i], &text);
        fputs(text, stdout);
        free(text);
    }
}

static void *keep_reading(void *context)
{
    while (!((shared *)context)->stop)
        free(read_json(context));
    return NULL;
}

/* First with the engine's threads idle, then while another thread is inside it. */
static void read_in_children(shared *s)
{
    free(read_json(s));
    pthread_t busy;
    for (int i = 0; i < FORKS; i++) {
        pid_t child = fork();
        if (child == 0) {
            alarm(120);
            print_all(s, OCR_FORMAT_JSON);
            ocr_engine_close(s->engine);
            _exit(0);
        }
        if (i == 0)
            require(!pthread_create(&busy, NULL, keep_reading, s), "pthread_create");
        int status;
        require(waitpid(child, &status, 0) == child && status == 0, "a child failed");
    }
    s->stop = true;
    pthread_join(busy, NULL);
}

static void ignore(int number)
{
    (void)number;
}

/* A handler without SA_RESTART, every millisecond, and no exit status from any child. */
static void start_interrupting(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    signal(SIGCHLD, SIG_IGN);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

static bool has_decimal_comma(void)
{
    char text[8];
    snprintf(text, sizeof text, "%.1f", 0.5);
    return strcmp(text, "0,5") == 0;
}

int main(int argc, char **argv)
{
    require(argc > 2 && argc - 2 <= MAX_FILES, "usage: host SCENE FILE...");
    const char *scene = argv[1];
    ocr_format format = OCR_FORMAT_JSON;
    bool german = ocr_format_from_name(scene, &format);
    if (german)
        require(setlocale(LC_ALL, "de_DE.UTF-8") && has_decimal_comma(), "no German locale");
    if (strcmp(scene, "signals") == 0)
        start_interrupting();

    shared s = {0};
    ocr_error err;
    ocr_options options = {.size = sizeof options, .threads = 3, .model = getenv("HOST_MODEL")};
    require(!ocr_engine_open(&s.engine, &options, &err), err.message);
    for (; s.count < argc - 2; s.count++)
        require(!ocr_document_open(&s.documents[s.count], argv[2 + s.count], &err), err.message);

    if (strcmp(scene, "threads") == 0)
        read_from_threads(&s);
    else if (strcmp(scene, "fork") == 0)
        read_in_children(&s);
    else
        print_all(&s, format);
    require(german == has_decimal_comma(), "the locale has changed");

    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    for (int i = 0; i < s.count; i++)
        ocr_document_close(s.documents[i]);
    ocr_engine_close(s.engine);
    return 0;
}
