#include "pipeline/reader.h"

#include "base/util.h"
#include "detect/detect.h"
#include "image/orient.h"
#include "image/resize.h"
#include "image/warp.h"
#include "page/front.h"
#include "pipeline/foreign.h"
#include "pipeline/job.h"
#include "pipeline/perspective.h"
#include "pipeline/salvage.h"
#include "recognize/allow.h"

#include <stdlib.h>
#include <string.h>

struct ocr_reader {
    ocr_model *model;
    model_runtime runtime;
    model_network detector;
    model_recognizer_networks networks;
    script_readers others;
    ocr_pool *pool;
};

ocr_status ocr_reader_check(const ocr_reader *reader, const read_options *options, ocr_error *err)
{
    if (options->allow && !recognize_reads_any(&reader->model->recognizer, options->allow))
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
    if (index == 0)
        model_recognizer_open(&r->networks, &r->model->recognizer, &r->runtime, err);
    if (index == 1 && model_network_open(&r->detector, err) == OCR_OK)
        model_validate_detector(&r->model->detector, r->detector.model, err);
}

static ocr_status open_models(ocr_reader *r, const ocr_reader_options *options, ocr_error *err)
{
    r->runtime.kernels = nn_kernels_select(options->isa);
    if (!r->runtime.kernels)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "unknown instruction set %s", options->isa);
    ocr_status status = model_open(&r->model, options->model, err);
    if (status)
        return status;
    r->detector = model_network_of(r->model->detector.file, &r->runtime);
    opening o = {.reader = r};
    ocr_pool_for(r->pool, 2, open_network, &o);
    const ocr_error *failure = &o.errors[o.errors[0].code == OCR_OK];
    if (failure->code)
        return ocr_fail(err, failure->code, "%s", failure->message);
    return OCR_OK;
}

ocr_status ocr_reader_open(ocr_reader **out, const ocr_reader_options *options, ocr_pool *pool,
                           ocr_error *err)
{
    *out = NULL;
    ocr_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return ocr_no_memory(err);
    *reader = (ocr_reader){.runtime.lock = PTHREAD_MUTEX_INITIALIZER,
                           .others.lock = PTHREAD_MUTEX_INITIALIZER,
                           .pool = pool};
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
    model_recognizer_close(&reader->networks);
    script_readers_close(&reader->others);
    model_runtime_clear(&reader->runtime);
    model_close(reader->model);
    free(reader);
}

const char *ocr_reader_model_name(const ocr_reader *reader)
{
    return reader->model->name;
}

const char *ocr_reader_isa(const ocr_reader *reader)
{
    return nn_kernels_name(reader->runtime.kernels);
}

/* The part of a page that is read, with square pixels. */
typedef struct {
    ocr_image image;
    ocr_box box;
    ocr_point scale;
} view;

static ocr_status open_view(const ocr_reader *reader, ocr_box region, const ocr_image *image,
                            view *v, ocr_error *err)
{
    *v = (view){*image, {0, 0, image->width, image->height}, {1, 1}};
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

static void end_stage(ocr_page *page, ocr_stage stage, double *clock)
{
    double now = ocr_now();
    page->seconds[stage] += now - *clock;
    *clock = now;
}

static ocr_status read_found(script_readers *others, page_job *job, ocr_error *err)
{
    ocr_status status =
        (job->options->single_line ? pipeline_read_only_line : pipeline_read_upright)(job, err);
    if (status == OCR_OK)
        status = pipeline_filter(job, err);
    return status ? status : pipeline_read_foreign(others, job, err);
}

static ocr_status run_stages(script_readers *others, page_job *job, ocr_error *err)
{
    ocr_page *page = job->page;
    double clock = ocr_now();
    ocr_status status = job->options->single_line ? detect_only_line(job->image, &job->strips, err)
                                                  : pipeline_find(job, err);
    end_stage(page, OCR_STAGE_DETECT, &clock);
    job->recognizer->sparse = pipeline_amount_of_text(job) < PIPELINE_MIN_DENSE;
    if (status == OCR_OK && job->strips.count > 0)
        status = read_found(others, job, err);
    if (status == OCR_OK && page->line_count == 0 && page->unread_count == 0) {
        page->rotation = 0;
        page->skew = page->rotation_confidence = 0;
        status = pipeline_read_cut_out(job, err);
    }
    end_stage(page, OCR_STAGE_RECOGNIZE, &clock);
    return status;
}

/* Fills the page from an image with square pixels. */
static ocr_status read_image(ocr_reader *reader, const read_options *options,
                             const ocr_image *image, ocr_page *page)
{
    recognizer r = {.model = &reader->model->recognizer,
                    .networks = &reader->networks,
                    .allow = options->allow,
                    .best = options->best,
                    .cancelled = options->cancelled,
                    .cancel_context = options->cancel_context};
    page_job job = {.options = options,
                    .detector = &reader->model->detector,
                    .network = &reader->detector,
                    .recognizer = &r,
                    .pool = reader->pool,
                    .image = image,
                    .page = page};
    ocr_status status = run_stages(&reader->others, &job, &page->error);
    pipeline_free_lines(&job, job.lines);
    ocr_strips_clear(&job.strips);
    return status;
}

/* The detector has seen mostly upright text, and breaks the lines of other pages in mid-word. So
 * such a page is read again from a copy that is set upright. */
static ocr_status read_upright_copy(ocr_reader *reader, const read_options *options,
                                    const ocr_image *image, ocr_page *page)
{
    static const int exif_orientations[] = {1, 6, 3, 8}; /* by quarter turns */
    size_t size = (size_t)image->width * (size_t)image->height * (size_t)image->channels;
    ocr_page upright = {.image = *image};
    upright.image.pixels = malloc(size);
    if (!upright.image.pixels)
        return ocr_no_memory(&page->error);
    memcpy(upright.image.pixels, image->pixels, size);
    ocr_status status =
        ocr_orient(&upright.image, exif_orientations[page->rotation / 90], &upright.error);
    if (status == OCR_OK)
        status = read_image(reader, options, &upright.image, &upright);
    ocr_page_take_report(page, &upright);
    if (status == OCR_OK && upright.rotation == 0 && upright.line_count > 0) {
        ocr_page_clear_contents(page);
        ocr_page_swap_contents(page, &upright);
        page->skew = upright.skew;
        ocr_page_turn_back(page, (ocr_point){(float)image->width, (float)image->height});
    }
    ocr_page_clear(&upright);
    return status;
}

static float score_of(const ocr_page *page)
{
    float score = 0;
    for (size_t i = 0; i < page->line_count; i++)
        score += pipeline_text_score(&page->lines[i], 1);
    return score;
}

/* A page that was photographed at an angle is read again in its front view. */
static ocr_status read_front_view(ocr_reader *reader, const read_options *options,
                                  const ocr_image *image, ocr_page *page)
{
    /* Of the first reading's sure characters. A right view of a real page gives 0.99 to 1.05. */
    static const float MIN_SCORE = 0.97f;
    ocr_front front;
    if (!pipeline_find_front(page, image, &front))
        return ocr_no_memory(&page->error);
    if (front.image.width == 0)
        return OCR_OK;
    if (!ocr_warp(&front.image, image, &front.to_page, reader->pool))
        return ocr_no_memory(&page->error);
    ocr_page faced = {.image = front.image}, first = {0};
    ocr_status status = read_image(reader, options, &front.image, &faced);
    if (status || faced.rotation != 0 || score_of(&faced) < MIN_SCORE * score_of(page)) {
        ocr_page_take_report(page, &faced);
        ocr_page_clear(&faced);
        return status;
    }
    ocr_page_swap_contents(page, &first);
    page->front = front;
    page->front.skew = faced.skew;
    ocr_page_take_back(page, &faced);
    status = pipeline_salvage(&first, image->height, page) ? OCR_OK : ocr_no_memory(&page->error);
    ocr_page_clear(&first);
    return status;
}

ocr_status ocr_reader_read(ocr_reader *reader, const read_options *options, ocr_page *page)
{
    view v;
    ocr_status status = ocr_reader_check(reader, options, &page->error);
    if (status == OCR_OK)
        status = open_view(reader, options->region, &page->image, &v, &page->error);
    if (status)
        return status;
    status = read_image(reader, options, &v.image, page);
    if (status == OCR_OK)
        status = read_front_view(reader, options, &v.image, page);
    if (status == OCR_OK && page->rotation != 0 && page->front.image.width == 0)
        status = read_upright_copy(reader, options, &v.image, page);
    if (v.image.pixels != page->image.pixels)
        free(v.image.pixels);
    if (status)
        ocr_page_clear_contents(page);
    ocr_page_transform(page, (ocr_point){1 / v.scale.x, 1 / v.scale.y},
                       (ocr_point){(float)v.box.left, (float)v.box.top});
    return status;
}
