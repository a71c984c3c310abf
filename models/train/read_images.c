/* PROGRAM [MODEL]: reads images from stdin with the real pipeline, for a fit that wraps one of its
 * steps to print what that sees.
 *
 * An image is four native ints (its width, height and channels, and 1 for the best reading), and
 * then its bytes. An empty line ends what is printed for it. */
#include "pipeline/reader.h"

#include <stdio.h>
#include <stdlib.h>

static bool read_image(ocr_reader *reader, const int head[4])
{
    size_t bytes = (size_t)head[0] * (size_t)head[1] * (size_t)head[2];
    ocr_page page = {
        .image = {
            .pixels = malloc(bytes), .width = head[0], .height = head[1], .channels = head[2]}};
    read_options options = {.min_confidence = -1, .best = head[3]};
    bool done = page.image.pixels && fread(page.image.pixels, 1, bytes, stdin) == bytes &&
                ocr_reader_read(reader, &options, &page) == OCR_OK;
    ocr_page_clear(&page);
    return done && putchar('\n') != EOF && fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    ocr_reader *reader;
    ocr_error err;
    if (ocr_reader_open(&reader, &(ocr_reader_options){.model = argc > 1 ? argv[1] : NULL}, NULL,
                        &err)) {
        fprintf(stderr, "%s: %s\n", argv[0], err.message);
        return 1;
    }
    bool done = true;
    for (int head[4]; done && fread(head, sizeof head, 1, stdin) == 1;)
        done = read_image(reader, head);
    ocr_reader_close(reader);
    return !done;
}
