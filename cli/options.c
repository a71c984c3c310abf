#include "cli/options.h"

#include "cli/message.h"

#include <ctype.h>
#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FORMAT_NAMES "text, layout, markdown, csv, xlsx, json, tsv, hocr, alto, pdf or png"

enum {
    JSON = 256,
    FORCE,
    SKIP_EXISTING,
    FILES_FROM,
    SHARD,
    PAGES,
    REGION,
    HEADERS,
    NO_HEADERS,
    PDF_TEXT,
    BEST,
    LINE,
    ALLOW,
    MIN_CONFIDENCE,
    MODEL,
    FETCH_MODEL,
    LIST_MODELS,
    MAX_PIXELS,
    TIMINGS,
    VERSION,
};

static const struct option table[] = {
    {"format", required_argument, NULL, 'f'},
    {"json", no_argument, NULL, JSON},
    {"output", required_argument, NULL, 'o'},
    {"out-dir", required_argument, NULL, 'O'},
    {"force", no_argument, NULL, FORCE},
    {"skip-existing", no_argument, NULL, SKIP_EXISTING},
    {"files-from", required_argument, NULL, FILES_FROM},
    {"null", no_argument, NULL, '0'},
    {"shard", required_argument, NULL, SHARD},
    {"pages", required_argument, NULL, PAGES},
    {"region", required_argument, NULL, REGION},
    {"headers", no_argument, NULL, HEADERS},
    {"no-headers", no_argument, NULL, NO_HEADERS},
    {"pdf-text", required_argument, NULL, PDF_TEXT},
    {"best", no_argument, NULL, BEST},
    {"line", no_argument, NULL, LINE},
    {"allow", required_argument, NULL, ALLOW},
    {"min-confidence", required_argument, NULL, MIN_CONFIDENCE},
    {"model", required_argument, NULL, MODEL},
    {"fetch-model", required_argument, NULL, FETCH_MODEL},
    {"list-models", no_argument, NULL, LIST_MODELS},
    {"threads", required_argument, NULL, 't'},
    {"max-pixels", required_argument, NULL, MAX_PIXELS},
    {"timings", no_argument, NULL, TIMINGS},
    {"quiet", no_argument, NULL, 'q'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {0},
};

/* Exactly `count` whole numbers up to INT_MAX, with a separator between them. */
static bool parse_numbers(const char *text, char separator, int *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        text += strspn(text, " ");
        char *end;
        long long value = strtoll(text, &end, 10);
        if (!isdigit((unsigned char)*text) || value > INT_MAX ||
            *end != (i + 1 < count ? separator : '\0'))
            return false;
        numbers[i] = (int)value;
        text = end + 1;
    }
    return true;
}

/* NAN for anything else. */
static double parse_real(const char *text)
{
    char *end;
    double value = strtod(text, &end);
    return end == text || *end ? NAN : value;
}

static void set_format(cli_options *o, const char *name)
{
    if (!ocr_format_from_name(name, &o->format))
        cli_bad_usage("unknown format '%s'; choose " FORMAT_NAMES, name);
    o->format_given = true;
}

static void set_pdf_text(cli_options *o, const char *name)
{
    static const char *const names[] = {[OCR_PDF_TEXT_AUTO] = "auto",
                                        [OCR_PDF_TEXT_ALWAYS] = "always",
                                        [OCR_PDF_TEXT_NEVER] = "never"};
    for (size_t i = 0; i < CLI_COUNT(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            o->read.pdf_text = (ocr_pdf_text)i;
            return;
        }
    }
    cli_bad_usage("--pdf-text takes auto, always or never, not '%s'", name);
}

static void set_shard(cli_options *o, const char *text)
{
    int n[2];
    if (!parse_numbers(text, '/', n, 2) || n[0] < 1 || n[0] > n[1])
        cli_bad_usage("--shard takes I/N with I from 1 to N, not '%s'", text);
    o->shard = (unsigned)n[0] - 1;
    o->shards = (unsigned)n[1];
}

static void set_region(cli_options *o, const char *text)
{
    int n[4];
    if (!parse_numbers(text, ',', n, 4) || n[0] >= n[2] || n[1] >= n[3])
        cli_bad_usage("--region takes LEFT,TOP,RIGHT,BOTTOM in pixels, with LEFT < RIGHT and "
                      "TOP < BOTTOM, not '%s'",
                      text);
    o->read.region = (ocr_box){n[0], n[1], n[2], n[3]};
}

static void set_number(cli_options *o, int option, const char *text)
{
    double value = parse_real(text);
    if (option == 't') {
        int threads;
        if (!parse_numbers(text, '\0', &threads, 1) || threads < 1 || threads > OCR_MAX_THREADS)
            cli_bad_usage("--threads takes a number from 1 to %d, not '%s'", OCR_MAX_THREADS, text);
        o->engine.threads = threads;
    } else if (option == MIN_CONFIDENCE) {
        if (!(value >= 0 && value <= 1))
            cli_bad_usage("--min-confidence takes a number from 0 to 1, such as 0.8, not '%s'",
                          text);
        o->read.min_confidence = (float)value > 0 ? (float)value : OCR_KEEP_ALL;
    } else {
        o->engine.max_pixels = value >= 1 ? (uint64_t)CLI_MIN(value, 1e18) : 0;
        if (!(value >= 1) || (double)o->engine.max_pixels != CLI_MIN(value, 1e18))
            cli_bad_usage("--max-pixels takes a number such as 50000000 or 5e7, not '%s'", text);
    }
}

static void set_once(const char **slot, const char *name, const char *value)
{
    if (*slot)
        cli_bad_usage("%s is given twice", name);
    if (!*value)
        cli_bad_usage("the value of %s is empty", name);
    *slot = value;
}

static void take_value(cli_options *o, int option, const char *value)
{
    switch (option) {
    case 'f':
        set_format(o, value);
        break;
    case 'o':
        set_once(&o->output, "--output", value);
        break;
    case 'O':
        set_once(&o->out_dir, "--out-dir", value);
        break;
    case FILES_FROM:
        set_once(&o->files_from, "--files-from", value);
        break;
    case SHARD:
        set_shard(o, value);
        break;
    case PAGES:
        set_once(&o->pages, "--pages", value);
        if (!ocr_ranges_valid(value))
            cli_bad_usage("--pages takes pages from 1, as 1-3,7 or 5-, not '%s'", value);
        break;
    case REGION:
        set_region(o, value);
        break;
    case PDF_TEXT:
        set_pdf_text(o, value);
        break;
    case ALLOW:
        set_once(&o->read.allow, "--allow", value);
        break;
    case MODEL:
        set_once(&o->engine.model, "--model", value);
        break;
    case FETCH_MODEL:
        set_once(&o->fetch_model, "--fetch-model", value);
        o->action = CLI_FETCH_MODEL;
        break;
    default:
        set_number(o, option, value);
    }
}

static void take_flag(cli_options *o, int option)
{
    o->force |= option == FORCE;
    o->skip_existing |= option == SKIP_EXISTING;
    o->null_separated |= option == '0';
    o->read.single_line |= option == LINE;
    o->read.best |= option == BEST;
    o->timings |= option == TIMINGS;
    o->quiet |= option == 'q';
    if (option == JSON)
        set_format(o, "json");
    else if (option == HEADERS || option == NO_HEADERS)
        o->headers = option == HEADERS ? CLI_HEADERS_ALWAYS : CLI_HEADERS_NEVER;
    else if (option == LIST_MODELS)
        o->action = CLI_LIST_MODELS;
    else if (option == VERSION)
        o->action = CLI_VERSION;
    else if (option == 'h')
        o->action = CLI_HELP;
}

static _Noreturn void refuse_option(int option, const char *word)
{
    if (option == ':')
        cli_bad_usage("%s needs a value", word);
    if (optopt == 'l' || strncmp(word, "--lang", 6) == 0)
        cli_bad_usage(
            "there is no language option: the built-in models read Latin, Cyrillic and Greek "
            "script, and --list-models has those for others");
    for (const struct option *known = table; optopt && known->name; known++)
        if (known->val == optopt)
            cli_bad_usage("--%s takes no value", known->name);
    if (optopt)
        cli_bad_usage("unknown option '-%c'", optopt);
    cli_bad_usage("unknown or ambiguous option '%s'", word);
}

static void check_combination(const cli_options *o)
{
    if (o->output && o->out_dir)
        cli_bad_usage("--output and --out-dir exclude each other");
    if (o->skip_existing && !o->out_dir)
        cli_bad_usage("--skip-existing needs --out-dir");
    if (o->null_separated && !o->files_from)
        cli_bad_usage("-0 needs --files-from");
    if ((o->action == CLI_FETCH_MODEL || o->action == CLI_LIST_MODELS) && o->name_count > 0)
        cli_bad_usage("--fetch-model and --list-models read no input; use --model for that");
    int images_on_stdin = o->name_count == 0 && !o->files_from;
    for (int i = 0; i < o->name_count; i++)
        images_on_stdin += strcmp(o->names[i], "-") == 0;
    if (images_on_stdin + (o->files_from && strcmp(o->files_from, "-") == 0) > 1)
        cli_bad_usage("standard input can be read only once");
    if (images_on_stdin && o->out_dir && o->action == CLI_READ)
        cli_bad_usage("--out-dir needs named inputs: standard input has no name");
}

static const char *isa_from_environment(void)
{
    static const char *const names[] = {"portable", "avx2", "avx512", "vnni", "neon"};
    const char *isa = getenv("OCR_ISA");
    if (!isa || !*isa)
        return NULL;
    for (size_t i = 0; i < CLI_COUNT(names); i++)
        if (strcmp(isa, names[i]) == 0)
            return isa;
    cli_bad_usage("OCR_ISA is '%s'; choose portable, avx2, avx512, vnni or neon", isa);
}

/* Suffixes that promise a format which we do not write. */
static bool names_other_format(const char *path)
{
    static const char *const suffixes[] = {
        "doc",  "docx", "odt", "rtf", "epub", "xls",  "xlsm", "ods",  "ppt",
        "pptx", "odp",  "ps",  "eps", "djvu", "xps",  "svg",  "jpg",  "jpeg",
        "tif",  "tiff", "gif", "bmp", "jp2",  "webp", "heic", "avif", "jxl",
        "pnm",  "ppm",  "pgm", "pbm", "htm",  "html", "zip",  "gz",   "parquet"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < CLI_COUNT(suffixes); i++)
        if (strcasecmp(dot + 1, suffixes[i]) == 0)
            return true;
    return false;
}

static ocr_format format_for_output(const char *path)
{
    ocr_format format = path ? ocr_format_from_path(path) : OCR_FORMAT_TEXT;
    if (path && format == OCR_FORMAT_TEXT && names_other_format(path))
        cli_complain(path, "writing plain text, since %s is not one of the formats; -f takes %s",
                     strrchr(path, '.'), FORMAT_NAMES);
    return format;
}

cli_options cli_parse_options(int argc, char **argv)
{
    cli_options o = {.shards = 1, .engine = OCR_OPTIONS_INIT, .read = OCR_READ_OPTIONS_INIT};
    for (int option; (option = getopt_long(argc, argv, ":f:o:O:t:0qh", table, NULL)) != -1;) {
        if (option == '?' || option == ':')
            refuse_option(option, argv[optind - 1]);
        if (optarg)
            take_value(&o, option, optarg);
        else
            take_flag(&o, option);
        if (o.action == CLI_HELP)
            return o;
    }
    o.names = argv + optind;
    o.name_count = argc - optind;
    check_combination(&o);
    if (o.output && strcmp(o.output, "-") == 0)
        o.output = NULL;
    if (!o.format_given)
        o.format = format_for_output(o.output);
    o.read.format = o.format;
    o.engine.isa = isa_from_environment();
    return o;
}
