#include "pipeline/arrange.h"

#include "base/util.h"
#include "detect/survey.h"
#include "layout/layout.h"
#include "page/front.h"
#include "page/script.h"

#include <stdlib.h>

static ocr_status survey(const read_options *options, ocr_page *page)
{
    double start = ocr_now();
    ocr_status status = pipeline_check_cancel(options, &page->error);
    if (status == OCR_OK && !options->single_line && !(detect_fonts(page) && detect_graphics(page)))
        status = ocr_no_memory(&page->error);
    page->seconds[OCR_STAGE_LAYOUT] += ocr_now() - start;
    return status;
}

static ocr_status arrange(const read_options *options, ocr_page *page)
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

static ocr_status from_the_front(ocr_status (*step)(const read_options *, ocr_page *),
                                 const read_options *options, ocr_page *page)
{
    if (page->front.image.width == 0)
        return step(options, page);
    ocr_page faced = ocr_page_face(page);
    ocr_status status = step(options, &faced);
    ocr_page_take_back(page, &faced);
    return status;
}

ocr_status pipeline_survey(const read_options *options, ocr_page *page)
{
    ocr_status status = from_the_front(survey, options, page);
    free(page->front.image.pixels);
    page->front.image.pixels = NULL;
    return status;
}

ocr_status pipeline_arrange(const read_options *options, ocr_page *page)
{
    return from_the_front(arrange, options, page);
}
