/* One page through all stages. A failure is also left in page->error, and the page is then empty.
 */
#ifndef OCR_PIPELINE_READ_H
#define OCR_PIPELINE_READ_H

#include "output/output.h"
#include "pipeline/reader.h"

/* Reads page->image, which it leaves as it is. */
ocr_status pipeline_read_image(ocr_reader *reader, const read_options *options, ocr_page *page);

/* Reads the document's page page->number. With keep_pixels, it tells the writers through `source`
 * what they can take from the document, which must then stay open until they have. */
ocr_status pipeline_read_page(ocr_reader *reader, input_document *document,
                              const read_options *options, ocr_page *page, ocr_source *source);

#endif
