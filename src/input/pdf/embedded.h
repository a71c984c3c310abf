/* An image inside a PDF, decoded at its own resolution by the decoders of image files. */
#ifndef OCR_INPUT_PDF_EMBEDDED_H
#define OCR_INPUT_PDF_EMBEDDED_H

#include "input/pdf/content.h"
#include "input/pdf/poppler.h"

typedef struct {
    enum {
        PDF_CODEC_OTHER, /* only the renderer decodes it */
        PDF_CODEC_NONE,
        PDF_CODEC_FLATE,
        PDF_CODEC_PNG, /* Flate with PNG's predictors */
        PDF_CODEC_G4,
        PDF_CODEC_BILEVEL, /* JBIG2, and other kinds of fax code */
        PDF_CODEC_JPEG,
        PDF_CODEC_JPEG_2000
    } codec;
    pdf_buffer data;
    pdf_buffer globals; /* of JBIG2 */
    char filter[200];   /* of the bilevel codecs: their entries in an image's dictionary */
    int width, height, bits;
    int channels; /* 0 for colours that only the renderer knows */
    bool inverted;
    bool indexed;
    uint8_t palette[256][3];
} pdf_embedded;

/* Takes all that decoding needs from the objects. Clear `out` also after a failure. */
ocr_status pdf_embedded_fetch(pdf_objects *o, qpdf_oh image, uint64_t max_pixels, pdf_embedded *out,
                              ocr_error *err);
void pdf_embedded_clear(pdf_embedded *embedded);

/* The size of a row of samples, and the most that all of them can unpack to. */
size_t pdf_row_bytes(const pdf_embedded *embedded);
size_t pdf_most_bytes(const pdf_embedded *embedded);

/* Gives the pixels, turned as `matrix` lays them on the page. OCR_ERR_UNSUPPORTED means that the
 * renderer must draw the image. */
ocr_status pdf_embedded_decode(const pdf_embedded *embedded, pdf_matrix matrix,
                               const poppler_job *job, ocr_image *image, ocr_error *err);

/* Looks for the damage about which the renderer is silent. */
ocr_status pdf_embedded_check(const pdf_embedded *embedded, ocr_error *err);

/* Appends the pixels of a bilevel codec as a PBM file. OCR_ERR_UNSUPPORTED is as for decoding. */
ocr_status pdf_extract_bilevel(const pdf_embedded *embedded, const poppler_job *job,
                               pdf_buffer *file, ocr_error *err);

/* These append the data as the bytes of an image file, and are false without memory. The TIFF
 * holds `data`: G4 if that is the image's codec, or else plain samples. */
bool pdf_wrap_as_png(const pdf_embedded *embedded, pdf_buffer *file);
bool pdf_wrap_as_tiff(const pdf_embedded *embedded, const pdf_buffer *data, pdf_buffer *file);

#endif
