/* Lines in the scripts that the model names but does not read. */
#ifndef OCR_PIPELINE_FOREIGN_H
#define OCR_PIPELINE_FOREIGN_H

#include "model/script_readers.h"
#include "pipeline/job.h"

/* Leaves no marker in the page's lines, whose strips are job->strips. A line with some goes to the
 * downloaded model for its script. Where there is none, its marked words become unread text. */
ocr_status pipeline_read_foreign(script_readers *readers, page_job *job, ocr_error *err);

#endif
