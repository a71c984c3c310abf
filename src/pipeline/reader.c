#include "pipeline/reader.h"

#include "base/util.h"
#include "detect/detect.h"
#include "image/resize.h"
#include "layout/layout.h"
#include "pipeline/job.h"

#include <stdlib.h>
#include <string.h>

struct ocr_reader {
    ocr_model *model;
    model_network detector;
    recognizer recognizer;
    ocr_pool *pool;
    float min_confidence;
    bool sift, single_line;
    ocr_box region;
};

static ocr_status allow_only(recognizer *r, const char *characters, ocr_error *err)
{
    r->allowed = calloc(r->model->classes, sizeof *r->allowed);
    if (!r->allowed)
        return ocr_no_memory(err);
    bool any = false;
    for (size_t c = 0; c < r->model->classes; c++) {
        const char *text = r->model->alphabet[c];
        bool blank = strspn(text, " ") == strlen(text);
        r->allowed[c] = blank || strstr(characters, text);
        any |= r->allowed[c] && !blank;
    }
    if (!any)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "the model reads none of the allowed characters");
    return OCR_OK;
}

typedef struct {
    ocr_reader *reader;
    ocr_error errors[2];
} opening;

static void open_network(void *context, size_t index)
{
    opening *o = context;
    ocr_reader *r = o->reader;
    ocr_error *err = &o->errors[index];
    if (index == 0 && model_network_open(&r->recognizer.quick, err) == OCR_OK)
        model_fit_recognizer(&r->model->recognizer, r->recognizer.quick.model, err);
    if (index == 1 && model_network_open(&r->detector, err) == OCR_OK)
        model_fit_detector(&r->model->detector, r->detector.model, err);
}

static ocr_status open_models(ocr_reader *r, const ocr_reader_options *options, ocr_error *err)
{
    const nn_kernels *kernels = nn_kernels_select(options->isa);
    if (!kernels)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "unknown instruction set %s", options->isa);
    ocr_status status = model_open(&r->model, options->model, err);
    if (status)
        return status;
    const model_recognizer *described = &r->model->recognizer;
    r->detector = model_network_of(r->model->detector.file, kernels);
    r->recognizer = (recognizer){.model = described,
                                 .quick = model_network_of(described->file, kernels),
                                 .careful = model_network_of(described->careful, kernels)};
    opening o = {.reader = r};
    ocr_pool_for(r->pool, r->single_line ? 1 : 2, open_network, &o);
    const ocr_error *failure = &o.errors[o.errors[0].code == OCR_OK];
    if (failure->code)
        return ocr_fail(err, failure->code, "%s", failure->message);
    r->sift = r->min_confidence < 0 && !r->single_line && r->model->detector.map == MODEL_BANDS;
    if (r->min_confidence < 0)
        r->min_confidence = r->single_line ? 0 : described->min_confidence;
    return options->allow ? allow_only(&r->recognizer, options->allow, err) : OCR_OK;
}

ocr_status ocr_reader_open(ocr_reader **out, const ocr_reader_options *options, ocr_pool *pool,
                           ocr_error *err)
{
    *out = NULL;
    ocr_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return ocr_no_memory(err);
    *reader = (ocr_reader){.pool = pool,
                           .min_confidence = options->min_confidence,
                           .single_line = options->single_line,
                           .region = options->region};
    ocr_status status = open_models(reader, options, err);
    if (status)
        ocr_reader_close(reader);
    else
        *out = reader;
    return status;
}

void ocr_reader_close(ocr_reader *reader)
{
    if (!reader)
        return;
    model_network_close(&reader->detector);
    model_network_close(&reader->recognizer.quick);
    model_network_close(&reader->recognizer.careful);
    free(reader->recognizer.allowed);
    model_close(reader->model);
    free(reader);
}

const char *ocr_reader_model_name(const ocr_reader *reader)
{
    return reader->model->name;
}

const char *ocr_reader_isa(const ocr_reader *reader)
{
    return nn_kernels_name(reader->detector.kernels);
}

/* The part of a page that is read, with square pixels. */
typedef struct {
    ocr_image image;
    ocr_box box;
    ocr_point scale;
} view;

static ocr_status open_view(const ocr_reader *reader, const ocr_image *image, view *v,
                            ocr_error *err)
{
    *v = (view){*image, {0, 0, image->width, image->height}, {1, 1}};
    ocr_box region = reader->region;
    if (region.left >= image->width || region.top >= image->height)
        return ocr_fail(err, OCR_ERR_IO, "the region lies outside the image, which is %d x %d",
                        image->width, image->height);
    if (region.right > 0)
        v->box = (ocr_box){region.left, region.top, OCR_MIN(region.right, image->width),
                           OCR_MIN(region.bottom, image->height)};
    /* A fax has pixels up to four times as high as wide; any more is a wrong tag. */
    float ratio = image->dpi_x > 0 && image->dpi_y > 0 ? image->dpi_x / image->dpi_y : 1;
    float excess = fmaxf(ratio, 1 / ratio);
    if (excess > 1.1f && excess < 4.5f)
        v->scale = ratio > 1 ? (ocr_point){1, excess} : (ocr_point){excess, 1};
    if (region.right == 0 && v->scale.x == v->scale.y)
        return OCR_OK;
    return ocr_resize(&v->image, image, v->box, v->scale, reader->pool) ? OCR_OK
                                                                        : ocr_no_memory(err);
}

static void move_to_page(const view *v, ocr_quad *quad)
{
    for (ocr_point *p = quad->p; p < quad->p + 4; p++)
        *p = (ocr_point){p->x / v->scale.x + (float)v->box.left,
                         p->y / v->scale.y + (float)v->box.top};
}

static ocr_status read_only_line(page_job *job, ocr_error *err)
{
    job->lines = calloc(1, sizeof *job->lines);
    if (!job->lines)
        return ocr_no_memory(err);
    return recognize_lines(job->recognizer, job->image, job->strips.items, job->strips.count,
                           job->pool, job->lines, err);
}

static void end_stage(ocr_page *page, ocr_stage stage, double *clock)
{
    double now = ocr_now();
    page->seconds[stage] += now - *clock;
    *clock = now;
}

static ocr_status run_stages(const ocr_reader *reader, page_job *job, ocr_error *err)
{
    double clock = ocr_now();
    ocr_status status = reader->single_line ? detect_only_line(job->image, &job->strips, err)
                                            : pipeline_find(job, err);
    end_stage(job->page, OCR_STAGE_DETECT, &clock);
    if (status || job->strips.count == 0)
        return status;
    status = (reader->single_line ? read_only_line : pipeline_read_upright)(job, err);
    if (status == OCR_OK)
        status = pipeline_choose(job, reader->min_confidence, reader->sift, err);
    end_stage(job->page, OCR_STAGE_RECOGNIZE, &clock);
    if (job->page->line_count == 0) {
        job->page->rotation = 0;
        job->page->skew = job->page->rotation_confidence = 0;
    } else if (status == OCR_OK) {
        status = layout_page(job->page, err);
    }
    end_stage(job->page, OCR_STAGE_LAYOUT, &clock);
    return status;
}

ocr_status ocr_reader_read(ocr_reader *reader, ocr_page *page)
{
    view v;
    ocr_status status = open_view(reader, &page->image, &v, &page->error);
    if (status)
        return status;
    page_job job = {.detector = &reader->model->detector,
                    .network = &reader->detector,
                    .recognizer = &reader->recognizer,
                    .pool = reader->pool,
                    .image = &v.image,
                    .page = page};
    status = run_stages(reader, &job, &page->error);
    for (size_t i = 0; job.lines && i < job.strips.count; i++)
        ocr_line_clear(&job.lines[i]);
    free(job.lines);
    ocr_strips_clear(&job.strips);
    if (v.image.pixels != page->image.pixels)
        free(v.image.pixels);
    while (status && page->line_count > 0)
        ocr_line_clear(&page->lines[--page->line_count]);
    for (ocr_line *line = page->lines; page->lines && line < page->lines + page->line_count;
         line++) {
        move_to_page(&v, &line->quad);
        for (size_t i = 0; i < line->word_count; i++)
            move_to_page(&v, &line->words[i].quad);
    }
    return status;
}
