#include "cli/models.h"

#include "cli/message.h"

#include <string.h>
#include <unistd.h>

/* What to do about a value of --model that names no folder. */
static const char *advice_for(const char *model)
{
    if (!model || strchr(model, '/') || access(model, F_OK) == 0 || ocr_model_is_present(model))
        return "";
    return ocr_model_size(model) ? cli_format("; run: ocr --fetch-model %s", model)
                                 : "; see --list-models";
}

ocr_engine *cli_open_engine(const cli_options *options)
{
    const char *model = options->engine.model;
    ocr_engine *engine;
    ocr_error err;
    if (ocr_engine_open(&engine, &options->engine, &err) != OCR_OK ||
        ocr_read_check(engine, &options->read, &err) != OCR_OK)
        cli_die(CLI_FAILED, model, cli_format("%s%s", err.message, advice_for(model)));
    return engine;
}

void cli_list_models(void)
{
    printf("%-20s  %-30s  %7s  %-12s  %s\n", "NAME", "SCRIPTS", "SIZE", "LICENCE", "PRESENT");
    const char *name;
    for (size_t i = 0; (name = ocr_model_name(i)); i++)
        printf("%-20s  %-30s  %4.1f MB  %-12s  %s\n", name, ocr_model_scripts(name),
               (double)ocr_model_size(name) / 1e6, ocr_model_licence(name),
               ocr_model_is_present(name) ? "yes" : "no");
}

static int draw_progress(void *context, const char *file, uint64_t received, uint64_t size)
{
    bool *line_is_open = context;
    *line_is_open = received < size;
    fprintf(stderr, "\r%s: %3d%% of %.1f MB%s", file, (int)(100 * received / size),
            (double)size / 1e6, *line_is_open ? "" : "\n");
    return 0;
}

void cli_fetch_model(const char *name, bool progress)
{
    bool line_is_open = false;
    ocr_error err;
    ocr_status status = ocr_model_fetch(name, progress ? draw_progress : NULL, &line_is_open, &err);
    if (line_is_open)
        fputc('\n', stderr);
    if (status == OCR_ERR_ARGUMENT)
        cli_die(CLI_BAD_USAGE, name, "no such model; see --list-models");
    if (status)
        cli_die(CLI_FAILED, name, err.message);
}
