/* With read_images.c, prints what the filter would weigh.
 *
 * Each strip that was read gives a line of numbers: the text probability, five points along its
 * middle, its height and its evidence, then a tab and its text. Linked with
 * --wrap=evidence_gather. */
#include "pipeline/evidence.h"

#include <stdio.h>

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
