/* What the steps of reading one page share. */
#ifndef OCR_PIPELINE_JOB_H
#define OCR_PIPELINE_JOB_H

#include "base/rect.h"
#include "image/colour.h"
#include "pipeline/options.h"
#include "recognize/recognize.h"

/* The amount of text, as the sum of its lines' aspect ratios, that makes a page dense: about four
 * lines of a book. */
#define PIPELINE_MIN_DENSE 150
/* The share of the smaller from which two strips that overlap show one text. */
#define PIPELINE_SAME_TEXT 0.35f
/* The share of their union from which a close-up's strip is the line that it was taken of. */
#define PIPELINE_SAME_LINE 0.2f

typedef struct {
    const read_options *options;
    const model_detector *detector;
    model_network *network; /* the detector's */
    recognizer *recognizer;
    ocr_pool *pool;
    const ocr_image *image; /* with square pixels */
    ocr_strips strips;      /* places that may hold a line; some overlap */
    ocr_line *lines;        /* what was read in each */
    ocr_point direction;    /* in which the page's rows run, once they have been read */
    ocr_page *page;
} page_job;

/* Fills job->strips from the scales that suit the text. */
ocr_status pipeline_find(page_job *job, ocr_error *err);

/* Turns the strips the right way up, corrects and completes them, fills job->lines, and sets the
 * page's rotation and skew. */
ocr_status pipeline_read_upright(page_job *job, ocr_error *err);

/* A shorter strip may be one character, and does not show its direction. */
#define PIPELINE_MAX_LONE_ASPECT 1.3f
/* The strip of such a character along another direction. */
ocr_strip pipeline_lone_strip(const ocr_strip *found, ocr_point direction);
/* Turns the direction in which the lines were read, if they are single characters that read far
 * better another way. */
ocr_status pipeline_turn_lone(const page_job *job, ocr_point *direction, ocr_error *err);

/* Turns the lines that are upside down on a page that is not. */
ocr_status pipeline_turn_inverted(page_job *job, ocr_error *err);
/* Whether a line reads too well to be upside down. */
bool pipeline_shows_its_way(const ocr_line *line);

/* Reads the one strip that the ink's profile gave, or a better one, into job->lines. */
ocr_status pipeline_read_only_line(page_job *job, ocr_error *err);

/* Corrects the heights of strips that point along job->direction by their neighbours'. False
 * without memory. */
bool pipeline_agree_heights(page_job *job);

/* Lengthens strips over the underscores at their ends. False without memory. */
bool pipeline_extend_ends(page_job *job);

/* Drops, corrects and adds strips by what the lines that were read give away, in the steps below.
 * A line that they replace is left empty. */
ocr_status pipeline_revisit(page_job *job, ocr_error *err);
ocr_status pipeline_drop_show_through(page_job *job, ocr_error *err);
ocr_status pipeline_read_under_colour(page_job *job, ocr_error *err);
ocr_status pipeline_read_stamps(page_job *job, ocr_error *err);
ocr_status pipeline_read_close_ups(page_job *job, ocr_error *err);
ocr_status pipeline_read_oblique(page_job *job, ocr_error *err);
/* Adds the lines that run up or down an upright page, as the detector sees them when turned. */
ocr_status pipeline_read_turned_text(page_job *job, ocr_error *err);
ocr_status pipeline_read_mixed_sizes(page_job *job, ocr_error *err);
ocr_status pipeline_read_stray_capitals(page_job *job, ocr_error *err);
ocr_status pipeline_read_listings(page_job *job, ocr_error *err);
ocr_status pipeline_read_initials(page_job *job, ocr_error *err);
ocr_status pipeline_read_combs(page_job *job, ocr_error *err);
ocr_status pipeline_read_spaced_letters(page_job *job, ocr_error *err);
ocr_status pipeline_read_rows(page_job *job, ocr_error *err);
/* These four are false without memory. */
bool pipeline_settle_cells(page_job *job);
bool pipeline_settle_spaced_letters(page_job *job);
bool pipeline_restore_points(page_job *job);
bool pipeline_restore_stars(page_job *job);

float pipeline_amount_of_text(const page_job *job); /* see PIPELINE_MIN_DENSE */
/* Whether black and coloured ink lie on a strip. */
typedef struct {
    bool print, colour;
} pipeline_inks;
pipeline_inks pipeline_inks_of(const ocr_image *image, const ocr_strip *strip);
ocr_rect pipeline_rect_of(const ocr_strip *strip); /* around its four corners */
/* Whether a line reads too well for a closer look to pay. */
bool pipeline_is_settled(const ocr_line *line);
/* The scale that best shows lines of this height to the detector. */
float pipeline_close_up_scale(float height);
/* Adds the strips in a part of the image, at that scale. */
ocr_status pipeline_detect_close(const page_job *job, ocr_box box, float height, ocr_strips *found,
                                 ocr_error *err);

/* One round of recognition, unless the read has been cancelled. */
ocr_status pipeline_read_strips(const page_job *job, const ocr_strip *strips, size_t count,
                                ocr_line *lines, ocr_error *err);
/* Appends strips to the job's, and their readings to its lines. */
ocr_status pipeline_read_more(page_job *job, const ocr_strips *more, ocr_error *err);
/* Appends a strip that has been read, and takes over what its line holds. False without memory. */
bool pipeline_add_line(page_job *job, const ocr_strip *strip, ocr_line *line);
/* Reads one strip in place of each of the job's, or none where its length is 0. The caller frees
 * the lines, also after a failure. */
ocr_status pipeline_read_some(const page_job *job, const ocr_strip *strips, ocr_line **out,
                              ocr_error *err);
void pipeline_free_lines(const page_job *job, ocr_line *lines); /* one for each strip, or NULL */
/* Whether a rival reading is clearly worth more. */
bool pipeline_is_better(const ocr_line *rival, const ocr_line *line);
/* Reads such strips, and lets each that wins take the place of the job's. */
ocr_status pipeline_read_rivals(page_job *job, const ocr_strip *rivals,
                                bool (*wins)(const ocr_line *rival, const ocr_line *line),
                                ocr_error *err);
/* Puts another strip and its reading in the place of one, whose reading `line` gets. */
void pipeline_swap(page_job *job, size_t index, const ocr_strip *strip, ocr_line *line);
/* Drops the strips and lines that are not `kept`. */
void pipeline_keep(page_job *job, const bool *kept);

/* The page's direction, made exact by the rows that its lines form. */
ocr_point pipeline_align_rows(const ocr_strips *strips, ocr_point direction);

/* Moves to the page the lines that are text, and read best where several overlap. job->strips are
 * then theirs, index for index. */
ocr_status pipeline_filter(page_job *job, ocr_error *err);

/* Gives a page without lines the character or short word that is all of its ink, or reports it. */
ocr_status pipeline_read_cut_out(page_job *job, ocr_error *err);

#define PIPELINE_SURE_WORD 0.9f /* a confidence; see the calibration in the model card */
/* Whether a line has words, and each is very likely right. */
bool pipeline_is_sure(const ocr_line *line);

/* How much text a line surely holds: about one for each certain character. A word in a script that
 * the recogniser only marks counts `marker_weight` for each character that would fit in it. */
float pipeline_text_score(const ocr_line *line, float marker_weight);
/* The same for each character of a line that has any. */
float pipeline_word_confidence(const ocr_line *line);
/* The score less a cost for each character, so that a longer reading must also be sure to be worth
 * more. Nonsense is worth less than nothing. */
float pipeline_text_worth(const ocr_line *line);

#endif
