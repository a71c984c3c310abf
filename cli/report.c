#include "cli/report.h"

#include "cli/message.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* On pages of manuals drawn at 36 to 60 dpi, a sixth of the words or more are wrong where a third
 * are below this confidence. Poor faxes and typescripts stay under that share. */
static const float MIN_CONFIDENCE = 0.5f, MAX_DOUBTED_SHARE = 1.0f / 3;
enum { MIN_WORDS = 15 };

const char *cli_explain(ocr_error *err)
{
    static const char *const limits[][2] = {{"*the limit is * pixels", " (see --max-pixels)"},
                                            {"*PDF holds at most*", "; use --out-dir"}};
    size_t length = strlen(err->message);
    for (size_t i = 0; i < CLI_COUNT(limits) && err->code == OCR_ERR_LIMIT; i++)
        if (fnmatch(limits[i][0], err->message, 0) == 0)
            snprintf(err->message + length, sizeof err->message - length, "%s", limits[i][1]);
    return err->message;
}

void cli_report_warning(void *context, const char *file, const char *message)
{
    (void)context;
    cli_complain(file, "%s", message);
}

static void count_unread(cli_report *report, const char *script)
{
    size_t i = 0;
    while (i < report->script_count && strcmp(report->scripts[i].code, script) != 0)
        i++;
    if (i == CLI_MAX_SCRIPTS)
        return;
    if (i == report->script_count)
        snprintf(report->scripts[report->script_count++].code, sizeof report->scripts[i].code, "%s",
                 script);
    report->scripts[i].places++;
}

static void put_unread(FILE *line, const char *script, size_t places)
{
    const char *model = ocr_model_for_script(script);
    bool unknown = strcmp(script, "Zzzz") == 0;
    fprintf(line, "text %sin %s (%s) was not read in %zu place%s",
            unknown ? "that is cut off, illegible, in a formula or " : "", ocr_script_name(script),
            script, places, places == 1 ? "" : "s");
    if (unknown)
        return;
    if (!model)
        fputs(", and no model in --list-models reads that script", line);
    else if (ocr_model_is_present(model))
        fprintf(line, "; try: --model %s", model);
    else
        fprintf(line, "; run: ocr --fetch-model %s", model);
}

static void report_unread(cli_report *report, const char *file)
{
    char *text = NULL;
    size_t size;
    FILE *line = cli_checked(open_memstream(&text, &size));
    for (size_t i = 0; i < report->script_count; i++) {
        fputs(i ? "; " : "", line);
        put_unread(line, report->scripts[i].code, report->scripts[i].places);
    }
    fclose(line);
    cli_complain(file, "%s", (char *)cli_checked(text));
    free(text);
}

static bool is_hard_to_read(const ocr_page *page)
{
    size_t words = 0, doubted = 0;
    const ocr_word_info *word;
    for (size_t line = 0; ocr_page_line(page, line); line++)
        for (size_t i = 0; (word = ocr_page_word(page, line, i)); i++, words++)
            doubted += word->confidence < MIN_CONFIDENCE;
    return words >= MIN_WORDS && (float)doubted > MAX_DOUBTED_SHARE * (float)words;
}

static void report_hard_pages(const cli_report *report, const ocr_page_info *info)
{
    static const char ADVICE[] = "many words may be wrong; try a larger or sharper image";
    if (info->pages == 1)
        cli_complain(info->file, "the text is hard to read, and %s", ADVICE);
    else if (report->hard_pages == 1)
        cli_complain(info->file, "page %d is hard to read, and %s", report->first_hard, ADVICE);
    else
        cli_complain(info->file, "page %d and %zu more are hard to read, and %s",
                     report->first_hard, report->hard_pages - 1, ADVICE);
}

bool cli_report_page(cli_report *report, const ocr_page *page)
{
    const ocr_page_info *info = ocr_page_describe(page);
    if (info->error) {
        ocr_error err = *info->error;
        if (info->pages > 1)
            cli_complain(info->file, "page %d: %s", info->number, cli_explain(&err));
        else
            cli_complain(info->file, "%s", cli_explain(&err));
    }
    for (size_t i = 0; i < info->unread_count; i++)
        count_unread(report, ocr_page_unread(page, i)->script);
    if (is_hard_to_read(page) && report->hard_pages++ == 0)
        report->first_hard = info->number;
    if (info->ordinal == info->count) {
        if (report->script_count > 0)
            report_unread(report, info->file);
        if (report->hard_pages > 0)
            report_hard_pages(report, info);
        *report = (cli_report){0};
    }
    return !info->error;
}
