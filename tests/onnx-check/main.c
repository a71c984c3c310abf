/* onnx-check: runs ONNX test cases on the engine's tuned path. */
#include "case.h"
#include "peak.h"
#include "timing.h"

#include "nn/tensor.h"

#include <dirent.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: onnx-check [OPTION]... DIR...\n"
    "Runs each DIR's model.onnx on its test_data_set_*/input_N.pb and compares with output_N.pb.\n"
    "  --bench RUNS   also print DIR and the median milliseconds of RUNS runs on one thread\n"
    "  --profile      with --bench, print the time to load and of each node\n"
    "  --lines N      with --bench, time N copies of the input as one batch of runs\n"
    "  --threads N    check that N threads and a batch of runs give the same bits\n"
    "  --spread X     allow X of a tensor's largest magnitude, instead of 1e-4\n"
    "  --rounded      multiply large float matrices in 16 bits, as ocr does\n"
    "  --peak         print the arithmetic peaks of one core, and nothing else\n"
    "OCR_ISA=portable|avx2|avx512|vnni|neon caps the instruction set.\n";

typedef struct {
    const nn_kernels *kernels;
    nn_precision precision;
    size_t runs, lines;
    bool profile;
    double spread;
    ocr_pool *pool;
} options;

typedef struct {
    const options *options;
    const char *folder;
    nn_model *model;
    nn_session *session, *second;
    nn_tensor *inputs, *outputs; /* room for several runs */
} test;

static void repeat_inputs(const test *t, const tensor_files *inputs, size_t copies)
{
    for (size_t i = 0; i < copies * inputs->count; i++)
        t->inputs[i] = inputs->tensors[i % inputs->count];
}

/* Two runs in a batch, on several threads, against the single run in t->outputs. */
static ocr_status check_repeatable(const test *t, const tensor_files *inputs, ocr_error *err)
{
    size_t count = nn_model_output_count(t->model);
    nn_tensor *again = t->outputs + count;
    repeat_inputs(t, inputs, 2);
    NN_TRY(nn_run_many(t->second, t->options->pool, 2, t->inputs, again, err));
    for (size_t i = 0; i < 2 * count; i++) {
        const nn_tensor *first = &t->outputs[i % count];
        if (!nn_same_shape(first, &again[i]) ||
            memcmp(first->data, again[i].data, nn_bytes(first)) != 0)
            return ocr_fail(err, OCR_ERR_CORRUPT, "output %zu depends on threads or batch",
                            i % count);
    }
    return OCR_OK;
}

static ocr_status bench(const test *t, const tensor_files *inputs, ocr_error *err)
{
    workload work = {t->session, t->options->lines, t->inputs, t->outputs};
    double milliseconds;
    repeat_inputs(t, inputs, work.lines);
    NN_TRY(median_time(&work, t->options->runs, &milliseconds, err));
    if (t->options->profile)
        NN_TRY(print_profile(&work, t->options->runs, err));
    printf("%s %.3f\n", t->folder, milliseconds);
    return OCR_OK;
}

static ocr_status check_outputs(const test *t, const tensor_files *inputs,
                                const tensor_files *wanted, ocr_error *err)
{
    NN_TRY(nn_run(t->session, NULL, inputs->tensors, t->outputs, err));
    for (size_t i = 0; i < wanted->count; i++)
        NN_TRY(compare_tensors(&t->outputs[i], &wanted->tensors[i], i, t->options->spread, err));
    return t->options->pool ? check_repeatable(t, inputs, err) : OCR_OK;
}

static ocr_status check_data_set(const test *t, const char *folder, bool timed, ocr_error *err)
{
    tensor_files inputs, wanted = {0};
    ocr_status status =
        tensor_files_read(&inputs, folder, "input", nn_model_input_count(t->model), err);
    if (status == OCR_OK)
        status = tensor_files_read(&wanted, folder, "output", nn_model_output_count(t->model), err);
    if (status == OCR_OK)
        status = check_outputs(t, &inputs, &wanted, err);
    if (status == OCR_OK && timed)
        status = bench(t, &inputs, err);
    tensor_files_free(&inputs);
    tensor_files_free(&wanted);
    return status;
}

static int is_data_set(const struct dirent *entry)
{
    return strncmp(entry->d_name, "test_data_set_", strlen("test_data_set_")) == 0;
}

static ocr_status check_data_sets(const test *t, ocr_error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(t->folder, &entries, is_data_set, alphasort);
    ocr_status status = count > 0 ? OCR_OK : ocr_fail(err, OCR_ERR_IO, "no test_data_set_* folder");
    for (int i = 0; i < count; i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", t->folder, entries[i]->d_name);
        if (status == OCR_OK)
            status = check_data_set(t, path, t->options->runs && i == 0, err);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static ocr_status check_model(test *t, const void *bytes, size_t size, ocr_error *err)
{
    double start = cpu_milliseconds();
    NN_TRY(nn_model_open(&t->model, bytes, size, t->options->kernels, t->options->precision, err));
    if (t->options->profile)
        printf("%9.3f ms  to load, for %s\n", cpu_milliseconds() - start,
               nn_kernels_name(t->options->kernels));
    size_t copies = t->options->lines + 2;
    t->session = nn_session_new(t->model);
    t->second = nn_session_new(t->model);
    t->inputs = calloc(copies * nn_model_input_count(t->model) + 1, sizeof(nn_tensor));
    t->outputs = calloc(copies * nn_model_output_count(t->model), sizeof(nn_tensor));
    if (!t->session || !t->second || !t->inputs || !t->outputs)
        return ocr_no_memory(err);
    return check_data_sets(t, err);
}

static ocr_status check_case(const options *o, const char *folder, ocr_error *err)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/model.onnx", folder);
    test t = {.options = o, .folder = folder};
    void *bytes;
    size_t size = 0;
    ocr_status status = read_file(path, &bytes, &size, err);
    if (status == OCR_OK)
        status = check_model(&t, bytes, size, err);
    free(t.inputs);
    free(t.outputs);
    nn_session_free(t.session);
    nn_session_free(t.second);
    nn_model_close(t.model);
    free(bytes);
    return status;
}

/* 0 for anything but a number from 1 to a million. */
static size_t parse_count(const char *text)
{
    char *end;
    long value = strtol(text, &end, 10);
    return *end || value < 1 || value > 1000000 ? 0 : (size_t)value;
}

/* Returns an exit status, or -1 to go on. */
static int parse_options(int argc, char **argv, options *o, size_t *threads)
{
    static const struct option known[] = {{"bench", required_argument, NULL, 'b'},
                                          {"profile", no_argument, NULL, 'p'},
                                          {"lines", required_argument, NULL, 'l'},
                                          {"threads", required_argument, NULL, 't'},
                                          {"spread", required_argument, NULL, 's'},
                                          {"peak", no_argument, NULL, 'k'},
                                          {"rounded", no_argument, NULL, 'r'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    bool valid = true;
    for (int c; (c = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (c == 'h')
            return fputs(usage, stdout) < 0;
        if (c == 'k') {
            print_peaks();
            return 0;
        }
        if (c == 'b' || c == 'l' || c == 't')
            valid &= (*(c == 'b'   ? &o->runs
                        : c == 'l' ? &o->lines
                                   : threads) = parse_count(optarg)) > 0;
        else if (c == 's')
            valid &= (o->spread = strtod(optarg, NULL)) > 0;
        else if (c == 'r')
            o->precision = NN_ROUNDED;
        else if (c == 'p')
            o->profile = true;
        else
            valid = false;
    }
    if (valid && optind < argc && o->kernels)
        return -1;
    fputs(usage, stderr);
    return 2;
}

int main(int argc, char **argv)
{
    const char *cap = getenv("OCR_ISA");
    options o = {
        .kernels = nn_kernels_select(cap && *cap ? cap : NULL), .lines = 1, .spread = 1e-4};
    size_t threads = 0;
    int status = parse_options(argc, argv, &o, &threads), failed = 0;
    if (status >= 0)
        return status;
    o.pool = threads ? ocr_pool_new((int)threads) : NULL;
    for (int i = optind; i < argc; i++) {
        ocr_error err;
        if (check_case(&o, argv[i], &err) != OCR_OK) {
            printf("FAIL %s: %s\n", argv[i], err.message);
            failed++;
        }
    }
    ocr_pool_free(o.pool);
    printf("%d passed, %d failed\n", argc - optind - failed, failed);
    return failed > 0;
}
