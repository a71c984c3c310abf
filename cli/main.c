#include "cli/message.h"
#include "cli/models/models.h"
#include "cli/process.h"
#include "cli/run.h"
#include "cli/tesseract/tesseract.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void print_version(const cli_options *options)
{
    ocr_reader *reader = cli_open_reader(options, NULL);
    printf("ocr %s\nmodels: %s\ninstruction set: %s\n", OCR_VERSION, ocr_reader_model_name(reader),
           ocr_reader_isa(reader));
    ocr_reader_close(reader);
}

static void fetch_model(const cli_options *options)
{
    ocr_error err;
    const char *name = options->fetch_model;
    if (cli_models_fetch(name, !options->quiet && isatty(STDERR_FILENO), &err) != OCR_OK)
        cli_die(cli_models_knows(name) ? CLI_FAILED : CLI_BAD_USAGE, name, err.message);
}

int main(int argc, char **argv)
{
    cli_prepare_process();
    if (cli_is_tesseract(argv[0]))
        return cli_tesseract_main(argc, argv);
    cli_options options = cli_parse_options(argc, argv);
    switch (options.action) {
    case CLI_READ:
        if (options.name_count > 0 || options.files_from || !isatty(STDIN_FILENO))
            return cli_run(&options);
        cli_print_help(stderr);
        return CLI_BAD_USAGE;
    case CLI_HELP:
        cli_print_help(stdout);
        break;
    case CLI_VERSION:
        print_version(&options);
        break;
    case CLI_LIST_MODELS:
        cli_models_list();
        break;
    case CLI_FETCH_MODEL:
        fetch_model(&options);
        break;
    }
    if (fclose(stdout) != 0)
        cli_die(CLI_FAILED, "standard output", strerror(errno));
    return 0;
}
