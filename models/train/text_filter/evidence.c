/* evidence [MODEL]: reads images from stdin, and prints what the filter would weigh.
 *
 * An image is its width and height as two native ints, then RGB bytes. Each strip that was read
 * gives a line of numbers: the text probability, five points along its middle, its height and its
 * evidence, then a tab and its text. An empty line ends the image. Linked with
 * --wrap=evidence_gather. */
#include "pipeline/evidence.h"
#include "pipeline/reader.h"

#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 5 };

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
evidence *__real_evidence_gather(const page_job *job);
evidence *__wrap_evidence_gather(const page_job *job);

evidence *__wrap_evidence_gather(const page_job *job)
{
    evidence *all = __real_evidence_gather(job);
    for (size_t i = 0; all && i < job->strips.count; i++) {
        const ocr_strip *strip = &job->strips.items[i];
        if (job->lines[i].word_count == 0)
            continue;
        printf("%g", job->lines[i].text_probability);
        for (int k = 0; k < POINTS; k++) {
            ocr_point p =
                ocr_strip_section(strip, strip->length * ((float)k + 0.5f) / POINTS).middle;
            printf(" %g %g", p.x, p.y);
        }
        printf(" %g", ocr_strip_height(strip));
        for (size_t k = 0; k < EVIDENCE_COUNT; k++)
            printf(" %g", all[i].values[k]);
        printf("\t%s\n", job->lines[i].text);
    }
    return all;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static bool read_image(ocr_reader *reader, const int size[2])
{
    size_t bytes = 3 * (size_t)size[0] * (size_t)size[1];
    ocr_page page = {
        .image = {.pixels = malloc(bytes), .width = size[0], .height = size[1], .channels = 3}};
    bool done = page.image.pixels && fread(page.image.pixels, 1, bytes, stdin) == bytes &&
                ocr_reader_read(reader, &(read_options){.min_confidence = -1}, &page) == OCR_OK;
    ocr_page_clear(&page);
    return done && putchar('\n') != EOF && fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    ocr_reader *reader;
    ocr_error err;
    if (ocr_reader_open(&reader, &(ocr_reader_options){.model = argc > 1 ? argv[1] : NULL}, NULL,
                        &err)) {
        fprintf(stderr, "evidence: %s\n", err.message);
        return 1;
    }
    bool done = true;
    for (int size[2]; done && fread(size, sizeof size, 1, stdin) == 1;)
        done = read_image(reader, size);
    ocr_reader_close(reader);
    return !done;
}
