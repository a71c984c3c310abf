#include "input/pdf/objects.h"

#include <limits.h>
#include <stdio.h>

/* Ends a chain of /Parent entries that loops. */
enum { MAX_TREE_DEPTH = 64 };

static ocr_status start(pdf_objects *o, ocr_error *err)
{
    static const ocr_library library = {
        {"libqpdf.so.30", "libqpdf.so.29"}, "PDF", "qpdf", QPDF_FUNCTIONS(OCR_NAME)};
    *o = (pdf_objects){0};
    ocr_status status = ocr_library_load(&library, o, err);
    if (status)
        return status;
    o->data = o->qpdf_init();
    QPDF0(o, silence_errors);
    QPDF(o, set_suppress_warnings, QPDF_TRUE);
    return OCR_OK;
}

static ocr_status finish_opening(pdf_objects *o, ocr_error *err)
{
    if (!QPDF0(o, has_error))
        QPDF0(o, get_num_pages);
    o->repaired = QPDF0(o, more_warnings);
    return pdf_objects_check(o, err);
}

ocr_status pdf_objects_open(pdf_objects *o, int fd, ocr_error *err)
{
    ocr_status status = start(o, err);
    if (status)
        return status;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    QPDF(o, read, path, NULL);
    return finish_opening(o, err);
}

ocr_status pdf_objects_open_memory(pdf_objects *o, const void *bytes, size_t size, ocr_error *err)
{
    ocr_status status = start(o, err);
    if (status)
        return status;
    QPDF(o, read_memory, "memory", bytes, size, NULL);
    return finish_opening(o, err);
}

void pdf_objects_close(pdf_objects *o)
{
    if (!o->data)
        return;
    pdf_objects_release(o); /* qpdf prints an error that nobody took */
    o->qpdf_cleanup(&o->data);
    o->data = NULL;
}

ocr_status pdf_objects_check(pdf_objects *o, ocr_error *err)
{
    if (!QPDF0(o, has_error))
        return OCR_OK;
    qpdf_error error = QPDF0(o, get_error);
    enum qpdf_error_code_e code = QPDF(o, get_error_code, error);
    const char *detail = QPDF(o, get_error_message_detail, error);
    if (strstr(detail, "bad_alloc"))
        return ocr_no_memory(err);
    if (code == qpdf_e_system)
        return ocr_fail(err, OCR_ERR_IO, "%s", detail);
    return ocr_fail(err, OCR_ERR_CORRUPT, "damaged PDF: %s", detail);
}

void pdf_objects_release(pdf_objects *o)
{
    QPDF0(o, oh_release_all);
    QPDF0(o, get_error);
    o->repaired |= QPDF0(o, more_warnings);
    while (QPDF0(o, more_warnings))
        QPDF0(o, next_warning);
}

enum qpdf_object_type_e pdf_type(pdf_objects *o, qpdf_oh object)
{
    return object ? QPDF(o, oh_get_type_code, object) : ot_null;
}

static qpdf_oh unless_null(pdf_objects *o, qpdf_oh object)
{
    return pdf_type(o, object) > ot_null ? object : 0;
}

qpdf_oh pdf_key(pdf_objects *o, qpdf_oh dictionary_or_stream, const char *key)
{
    qpdf_oh object = dictionary_or_stream;
    enum qpdf_object_type_e type = pdf_type(o, object);
    if (type == ot_stream)
        object = QPDF(o, oh_get_dict, object);
    else if (type != ot_dictionary)
        return 0;
    return unless_null(o, QPDF(o, oh_get_key, object, key));
}

qpdf_oh pdf_inherited(pdf_objects *o, qpdf_oh page, const char *key)
{
    for (int depth = 0; page && depth < MAX_TREE_DEPTH; depth++) {
        qpdf_oh value = pdf_key(o, page, key);
        if (value)
            return value;
        page = pdf_key(o, page, "/Parent");
    }
    return 0;
}

int pdf_count(pdf_objects *o, qpdf_oh array)
{
    return pdf_type(o, array) == ot_array ? QPDF(o, oh_get_array_n_items, array) : 0;
}

qpdf_oh pdf_item(pdf_objects *o, qpdf_oh array, int index)
{
    return index < pdf_count(o, array) ? unless_null(o, QPDF(o, oh_get_array_item, array, index))
                                       : 0;
}

int pdf_count_each(pdf_objects *o, qpdf_oh object)
{
    return pdf_type(o, object) == ot_array ? pdf_count(o, object) : object != 0;
}

qpdf_oh pdf_each(pdf_objects *o, qpdf_oh object, int index)
{
    if (pdf_type(o, object) == ot_array)
        return pdf_item(o, object, index);
    return index == 0 ? object : 0;
}

double pdf_number(pdf_objects *o, qpdf_oh object, double fallback)
{
    double value;
    return object && QPDF(o, oh_get_value_as_number, object, &value) ? value : fallback;
}

int pdf_integer(pdf_objects *o, qpdf_oh object, int fallback)
{
    double value = pdf_number(o, object, fallback);
    return fabs(value) < INT_MAX ? (int)value : fallback;
}

bool pdf_is_true(pdf_objects *o, qpdf_oh object)
{
    QPDF_BOOL value;
    return object && QPDF(o, oh_get_value_as_bool, object, &value) && value;
}

const char *pdf_name(pdf_objects *o, qpdf_oh object)
{
    return pdf_type(o, object) == ot_name ? QPDF(o, oh_get_name, object) : "";
}

bool pdf_is(pdf_objects *o, qpdf_oh object, const char *name)
{
    return strcmp(pdf_name(o, object), name) == 0;
}

bool pdf_numbers(pdf_objects *o, qpdf_oh array, double *numbers, int count)
{
    double found[6];
    for (int i = 0; i < count; i++) {
        found[i] = pdf_number(o, pdf_item(o, array, i), NAN);
        if (!isfinite(found[i]))
            return false;
    }
    memcpy(numbers, found, (size_t)count * sizeof *found);
    return true;
}

pdf_matrix pdf_matrix_of(pdf_objects *o, qpdf_oh array)
{
    double m[6] = {1, 0, 0, 1, 0, 0};
    pdf_numbers(o, array, m, 6);
    return (pdf_matrix){m[0], m[1], m[2], m[3], m[4], m[5]};
}

pdf_id pdf_id_of(pdf_objects *o, qpdf_oh object)
{
    if (!object)
        return (pdf_id){0};
    return (pdf_id){QPDF(o, oh_get_object_id, object), QPDF(o, oh_get_generation, object)};
}

qpdf_oh pdf_object(pdf_objects *o, pdf_id id)
{
    return id.number ? unless_null(o, QPDF(o, get_object_by_id, id.number, id.generation)) : 0;
}

bool pdf_keys(pdf_objects *o, qpdf_oh dictionary, pdf_buffer *keys)
{
    if (pdf_type(o, dictionary) != ot_dictionary)
        return true;
    QPDF(o, oh_begin_dict_key_iter, dictionary);
    while (QPDF0(o, oh_dict_more_keys)) {
        const char *key = QPDF0(o, oh_dict_next_key);
        if (!pdf_append(keys, key, strlen(key) + 1))
            return false;
    }
    return true;
}

bool pdf_copy_entries(pdf_objects *o, qpdf_oh from, qpdf_oh to)
{
    pdf_buffer keys = {0};
    bool fine = pdf_keys(o, from, &keys);
    for (size_t at = 0; fine && at < keys.count; at += strlen((char *)keys.items + at) + 1) {
        const char *key = (const char *)keys.items + at;
        QPDF(o, oh_replace_key, to, key, QPDF(o, oh_get_key, from, key));
    }
    free(keys.items);
    return fine;
}

/* As left, bottom, right and top. It leaves `box` as it is where the page has none with an area. */
static void read_box(pdf_objects *o, qpdf_oh page, const char *key, double box[4])
{
    double b[4];
    if (!pdf_numbers(o, pdf_inherited(o, page, key), b, 4) || b[0] == b[2] || b[1] == b[3])
        return;
    for (int i = 0; i < 2; i++) {
        box[i] = fmin(b[i], b[i + 2]);
        box[i + 2] = fmax(b[i], b[i + 2]);
    }
}

pdf_frame pdf_frame_of(pdf_objects *o, qpdf_oh page)
{
    double media[4] = {0, 0, 612, 792}, box[4];
    read_box(o, page, "/MediaBox", media);
    memcpy(box, media, sizeof box);
    read_box(o, page, "/CropBox", box);
    for (int i = 0; i < 4; i++)
        box[i] = OCR_CLAMP(box[i], media[i % 2], media[i % 2 + 2]);

    double unit = pdf_number(o, pdf_key(o, page, "/UserUnit"), 1);
    int turns = (pdf_integer(o, pdf_inherited(o, page, "/Rotate"), 0) % 360 + 360) % 360 / 90;
    pdf_frame frame = {.user_unit = unit > 0 ? unit : 1, .rotate = 90 * turns};
    double k = frame.user_unit * PDF_DPI / 72;
    const pdf_matrix by_turns[] = {{k, 0, 0, -k, -k * box[0], k * box[3]},
                                   {0, k, k, 0, -k * box[1], -k * box[0]},
                                   {-k, 0, 0, k, k * box[2], -k * box[1]},
                                   {0, -k, -k, 0, k * box[3], k * box[2]}};
    frame.to_page = by_turns[turns];
    frame.width = k * (box[2 + turns % 2] - box[turns % 2]);
    frame.height = k * (box[3 - turns % 2] - box[1 - turns % 2]);
    return frame;
}
