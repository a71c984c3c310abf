/* The one decision, "is this text?": a network of one small hidden layer over a strip's evidence.
 */
#ifndef OCR_PIPELINE_FILTER_H
#define OCR_PIPELINE_FILTER_H

#include "pipeline/evidence.h"

float filter_probability(const evidence *e);

/* Whether a strip is a line of text by the detector's word alone. */
bool filter_is_plainly_a_line(const page_job *job, size_t index);
/* Adds to the page's unread text such strips as were dropped, where no kept one lies. It reorders
 * them. False without memory. */
bool filter_report_illegible(page_job *job, ocr_strips *dropped);

/* Likewise drops and reports the lines that the image's edge has cut to nonsense. */
bool filter_report_cut_off(page_job *job, bool *kept);
/* As text of no known script. False without memory. */
bool filter_report_unread(ocr_page *page, const ocr_strip *strip);

/* Keeps, of strips that overlap, the one that reads best. False without memory. */
bool filter_drop_overlaps(page_job *job, bool *kept);
/* Drops the words that two lines both read where they meet. False without memory. */
bool filter_drop_repeats(page_job *job);

/* Makes one line of an entry and the number that dots lead to. `kept` is scratch, one for each
 * strip. False without memory. */
bool filter_join_at_leaders(page_job *job, bool *kept);

/* Changes `kept` for lines that run across the page, by those beside them. False without memory. */
bool filter_settle_turned_labels(const page_job *job, bool *kept);

#endif
