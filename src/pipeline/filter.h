/* The one decision, "is this text?": a network of one small hidden layer over a strip's evidence.
 */
#ifndef OCR_PIPELINE_FILTER_H
#define OCR_PIPELINE_FILTER_H

#include "pipeline/evidence.h"

float filter_probability(const evidence *e);

/* Adds the strips that are not `kept`, and are lines of text by the detector's word alone. False
 * without memory. */
bool filter_find_illegible(const page_job *job, const bool *kept, ocr_strips *out);
/* Adds to the page's unread text such strips as were dropped, where no kept one lies, and leaves
 * only those. False without memory. */
bool filter_report_illegible(page_job *job, ocr_strips *dropped);

/* Adds the strips that are pieces of a broken formula. False without memory. */
bool filter_find_formulas(const page_job *job, const bool *kept, const evidence *all,
                          ocr_strips *out);
/* Adds to the page's unread text, and to `reported`, the signs around such pieces that no kept or
 * reported strip covers. False without memory. */
bool filter_report_formulas(page_job *job, const ocr_strips *pieces, ocr_strips *reported);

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

/* Keeps a number that a leader leads to, whose last dot makes it unsure. False without memory. */
bool filter_keep_led_to(const page_job *job, bool *kept);

#endif
