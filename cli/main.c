#include "cli/message.h"
#include "cli/models.h"
#include "cli/process.h"
#include "cli/run.h"
#include "cli/tesseract/tesseract.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void print_version(const cli_options *options)
{
    ocr_engine *engine = cli_open_engine(options);
    printf("ocr %s\nmodels: %s\ninstruction set: %s\n", ocr_version(), ocr_engine_model(engine),
           ocr_engine_isa(engine));
    ocr_engine_close(engine);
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
        cli_list_models();
        break;
    case CLI_FETCH_MODEL:
        cli_fetch_model(options.fetch_model, !options.quiet && isatty(STDERR_FILENO));
        break;
    }
    if (fclose(stdout) != 0)
        cli_die(CLI_FAILED, "standard output", strerror(errno));
    return 0;
}
