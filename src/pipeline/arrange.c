#include "pipeline/arrange.h"

#include "base/util.h"
#include "detect/survey.h"
#include "layout/layout.h"
#include "page/script.h"

ocr_status pipeline_survey(const read_options *options, ocr_page *page)
{
    double start = ocr_now();
    ocr_status status = pipeline_check_cancel(options, &page->error);
    if (status == OCR_OK && !options->single_line && !(detect_fonts(page) && detect_graphics(page)))
        status = ocr_no_memory(&page->error);
    page->seconds[OCR_STAGE_LAYOUT] += ocr_now() - start;
    return status;
}

ocr_status pipeline_arrange(const read_options *options, ocr_page *page)
{
    double start = ocr_now();
    ocr_status status = pipeline_check_cancel(options, &page->error);
    if (status == OCR_OK)
        status =
            layout_page(page, &(layout_options){.by_rows = options->single_block}, &page->error);
    if (status == OCR_OK)
        ocr_page_name_scripts(page);
    page->seconds[OCR_STAGE_LAYOUT] += ocr_now() - start;
    return status;
}
