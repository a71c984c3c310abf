/* HEIC and AVIF, through libheif. It applies the container's own turns and mirrors, which the EXIF
 * orientation in these files only repeats. */
#include "base/library.h"
#include "input/decoders.h"

#include <libheif/heif.h>

// clang-format off
#define FUNCTIONS(X)                                                                               \
    X(heif_context_alloc) X(heif_context_free) X(heif_context_read_from_memory_without_copy)       \
    X(heif_context_get_primary_image_handle) X(heif_image_handle_release)                          \
    X(heif_image_handle_get_width) X(heif_image_handle_get_height)                                 \
    X(heif_image_handle_has_alpha_channel)                                                         \
    X(heif_decoding_options_alloc) X(heif_decoding_options_free)                                   \
    X(heif_decode_image) X(heif_image_release)                                                     \
    X(heif_image_get_width) X(heif_image_get_height) X(heif_image_get_plane_readonly)
// clang-format on

typedef struct {
    struct {
        FUNCTIONS(OCR_POINTER)
    } lib;
    struct heif_context *context;
    struct heif_decoding_options *options;
    struct heif_image_handle *handle;
    struct heif_image *image;
} decoder;

static ocr_status explain(struct heif_error problem, ocr_error *err)
{
    if (problem.subcode == heif_suberror_Unsupported_codec ||
        strstr(problem.message, "plugin is not built") || strstr(problem.message, "No decoding"))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "libheif has no decoder for this file; install libheif-plugin-libde265 "
                        "for HEIC, or libheif-plugin-dav1d for AVIF");
    if (problem.subcode == heif_suberror_Security_limit_exceeded)
        return ocr_fail(err, OCR_ERR_LIMIT, "past a limit of libheif: %s", problem.message);
    if (problem.code == heif_error_Memory_allocation_error)
        return ocr_no_memory(err);
    if (problem.code == heif_error_Unsupported_feature ||
        problem.code == heif_error_Unsupported_filetype)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "libheif cannot read this file (%.150s); convert it to JPEG",
                        problem.message);
    return ocr_fail(err, OCR_ERR_CORRUPT, "damaged HEIC or AVIF: %s", problem.message);
}

/* Since version 1.14 the codecs may be plugins, which this call loads. Older ones lack it. */
static void load_plugins(ocr_library library)
{
    struct heif_error (*init)(void *parameters);
    library.functions = "heif_init\0";
    if (ocr_library_load(&library, &init, NULL) == OCR_OK)
        init(NULL);
}

static ocr_status draw(decoder *d, int channels, ocr_canvas *canvas, ocr_error *err)
{
    int width = d->lib.heif_image_get_width(d->image, heif_channel_interleaved);
    int height = d->lib.heif_image_get_height(d->image, heif_channel_interleaved);
    int stride = 0;
    const uint8_t *pixels =
        d->lib.heif_image_get_plane_readonly(d->image, heif_channel_interleaved, &stride);
    if (!pixels || width < 1 || height < 1 || stride / channels < width)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged HEIC or AVIF: it has no pixels");
    ocr_status status = ocr_canvas_begin(canvas, (uint64_t)width, (uint64_t)height, err);
    return status == OCR_OK ? ocr_canvas_put_all(canvas, pixels, (size_t)stride, channels, err)
                            : status;
}

static ocr_status decode(decoder *d, ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    struct heif_error problem =
        d->lib.heif_context_read_from_memory_without_copy(d->context, file.data, file.size, NULL);
    if (problem.code == heif_error_Ok)
        problem = d->lib.heif_context_get_primary_image_handle(d->context, &d->handle);
    if (problem.code != heif_error_Ok)
        return explain(problem, err);
    ocr_status status =
        ocr_check_size(&canvas->options, (uint32_t)d->lib.heif_image_handle_get_width(d->handle),
                       (uint32_t)d->lib.heif_image_handle_get_height(d->handle), err);
    if (status != OCR_OK)
        return status;
    bool alpha = d->lib.heif_image_handle_has_alpha_channel(d->handle);
    d->options->convert_hdr_to_8bit = true;
    problem = d->lib.heif_decode_image(
        d->handle, &d->image, heif_colorspace_RGB,
        alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, d->options);
    return problem.code == heif_error_Ok ? draw(d, alpha ? 4 : 3, canvas, err)
                                         : explain(problem, err);
}

ocr_status ocr_decode_heif(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    static const ocr_library library = {
        {"libheif.so.1"}, "HEIC and AVIF", "libheif1", FUNCTIONS(OCR_NAME)};
    decoder d = {0};
    ocr_status status = ocr_library_load(&library, &d.lib, err);
    if (status != OCR_OK)
        return status;
    load_plugins(library);
    d.context = d.lib.heif_context_alloc();
    d.options = d.lib.heif_decoding_options_alloc();
    status = decode(&d, file, canvas, err);
    if (d.image)
        d.lib.heif_image_release(d.image);
    if (d.handle)
        d.lib.heif_image_handle_release(d.handle);
    d.lib.heif_decoding_options_free(d.options);
    d.lib.heif_context_free(d.context);
    return status;
}
