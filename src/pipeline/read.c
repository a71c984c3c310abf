#include "pipeline/read.h"

#include "base/util.h"
#include "pipeline/arrange.h"
#include "pipeline/pdf_job.h"

#include <stdlib.h>

ocr_status pipeline_read_image(ocr_reader *reader, const read_options *options, ocr_page *page)
{
    ocr_status status = ocr_reader_read(reader, options, page);
    if (status == OCR_OK)
        status = pipeline_survey(options, page);
    if (status == OCR_OK)
        status = pipeline_arrange(options, page);
    if (status)
        ocr_page_clear_contents(page);
    return status;
}

static ocr_status decode(input_document *document, const ocr_decode_options *options,
                         ocr_page *page, ocr_decoded *decoded)
{
    double start = ocr_now();
    free(page->image.pixels);
    ocr_status status = input_decode(document, page->number, options, decoded, &page->error);
    page->image = decoded->image;
    page->seconds[OCR_STAGE_DECODE] += ocr_now() - start;
    return status;
}

static ocr_status read_pdf_page(ocr_reader *reader, pdf_document *pdf, const read_options *options,
                                ocr_page *page)
{
    ocr_status status = pipeline_read_pdf(reader, pdf, options, page);
    bool copied = options->copies_pdfs && pdf_objects_status(pdf, NULL) == OCR_OK;
    if (status || !options->keep_pixels || copied)
        return status;
    poppler_job job = pipeline_poppler_job(pdf, options);
    status = pdf_render_page(pdf, &job, page->number, &page->image, &page->error);
    if (status)
        ocr_page_clear_contents(page);
    return status;
}

ocr_status pipeline_read_page(ocr_reader *reader, input_document *document,
                              const read_options *options, ocr_page *page, ocr_source *source)
{
    if (input_check_page(document, page->number, &page->error))
        return page->error.code;
    source->region = options->region;
    if (input_pdf(document))
        return read_pdf_page(reader, input_pdf(document), options, page);
    ocr_decode_options decoding = options->decode;
    ocr_decoded decoded;
    ocr_status status = decode(document, &decoding, page, &decoded);
    if (status == OCR_OK)
        status = pipeline_read_image(reader, options, page);
    if (status || !options->keep_pixels) {
        free(page->image.pixels);
        page->image.pixels = NULL;
        return status;
    }
    source->jpeg = input_jpeg(document, &source->jpeg_size);
    source->orientation = decoded.orientation;
    /* The reader always sees the same pixels, so the text does not depend on the format. */
    decoding.keep_tints = true;
    return decoded.lost_tints ? decode(document, &decoding, page, &decoded) : OCR_OK;
}
