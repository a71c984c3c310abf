/* decode_image FILE [PAGE]: prints the pixels that the reader would get, as PNM with the resolution
 * in a comment. With it the decoders are tested exactly, and without models. */
#include "input/document.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    int page = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1;
    input_document *document;
    ocr_decoded decoded = {0};
    ocr_error err;
    ocr_status status = input_open(&document, argv[1], &err);
    if (status == OCR_OK)
        status = input_decode(document, page, &(ocr_decode_options){0}, &decoded, &err);
    input_close(document);
    if (status != OCR_OK) {
        fprintf(stderr, "%s: %s\n", ocr_status_name(status), err.message);
        return 1;
    }
    const ocr_image *image = &decoded.image;
    printf("P%d\n# %g %g\n%d %d\n255\n", image->channels == 1 ? 5 : 6, image->dpi_x, image->dpi_y,
           image->width, image->height);
    fwrite(image->pixels, (size_t)image->width * (size_t)image->channels, (size_t)image->height,
           stdout);
    free(image->pixels);
    return 0;
}
