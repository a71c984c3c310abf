/* A PDF's objects, through qpdf. One thread at a time may use them. */
#ifndef OCR_INPUT_PDF_OBJECTS_H
#define OCR_INPUT_PDF_OBJECTS_H

#include "base/library.h"
#include "input/pdf/geometry.h"
#include "input/pdf/list.h"

#include <qpdf/qpdf-c.h>

/* clang-format off */
#define QPDF_FUNCTIONS(X) \
    X(qpdf_init) X(qpdf_cleanup) X(qpdf_silence_errors) X(qpdf_set_suppress_warnings) \
    X(qpdf_read) X(qpdf_read_memory) X(qpdf_has_error) X(qpdf_get_error) X(qpdf_get_error_code) \
    X(qpdf_get_error_message_detail) X(qpdf_more_warnings) X(qpdf_next_warning) \
    X(qpdf_is_encrypted) X(qpdf_get_root) X(qpdf_get_trailer) X(qpdf_get_num_pages) \
    X(qpdf_get_page_n) X(qpdf_remove_page) X(qpdf_get_object_by_id) X(qpdf_replace_object) \
    X(qpdf_make_indirect_object) X(qpdf_oh_release_all) \
    X(qpdf_oh_get_type_code) X(qpdf_oh_get_object_id) X(qpdf_oh_get_generation) \
    X(qpdf_oh_get_dict) X(qpdf_oh_get_key) X(qpdf_oh_get_array_n_items) X(qpdf_oh_get_array_item) \
    X(qpdf_oh_get_value_as_number) X(qpdf_oh_get_value_as_bool) X(qpdf_oh_get_name) \
    X(qpdf_oh_get_binary_string_value) X(qpdf_oh_begin_dict_key_iter) X(qpdf_oh_dict_more_keys) \
    X(qpdf_oh_dict_next_key) X(qpdf_oh_unparse_resolved) X(qpdf_oh_unparse) \
    X(qpdf_oh_new_null) X(qpdf_oh_new_integer) X(qpdf_oh_new_name) X(qpdf_oh_new_array) \
    X(qpdf_oh_new_dictionary) X(qpdf_oh_new_stream) X(qpdf_oh_append_item) X(qpdf_oh_replace_key) \
    X(qpdf_oh_get_stream_data) X(qpdf_oh_replace_stream_data) \
    X(qpdf_oh_copy_foreign_object) X(qpdf_init_write) X(qpdf_set_decode_level) \
    X(qpdf_set_compress_streams) X(qpdf_set_newline_before_endstream) \
    X(qpdf_set_deterministic_ID) X(qpdf_set_static_ID) X(qpdf_write)
/* clang-format on */

typedef struct {
    QPDF_FUNCTIONS(OCR_POINTER)
    qpdf_data data;
    bool repaired; /* qpdf has found faults in what it has read so far */
    int scratch;   /* the number of a stream of ours that nothing refers to, or 0 */
} pdf_objects;

/* QPDF(o, oh_get_key, a, b) is qpdf_oh_get_key(o->data, a, b). */
#define QPDF(o, function, ...) (o)->qpdf_##function((o)->data, __VA_ARGS__)
#define QPDF0(o, function) (o)->qpdf_##function((o)->data)

/* Names an indirect object for longer than a handle lasts. A direct object has number 0. */
typedef struct {
    int number, generation;
} pdf_id;

/* Both leave `o` to be closed, also after a failure. The bytes must outlive it. */
ocr_status pdf_objects_open(pdf_objects *o, int fd, ocr_error *err);
ocr_status pdf_objects_open_memory(pdf_objects *o, const void *bytes, size_t size, ocr_error *err);
void pdf_objects_close(pdf_objects *o);

/* Takes qpdf's pending error, if there is one. */
ocr_status pdf_objects_check(pdf_objects *o, ocr_error *err);
/* Ends all handles, and forgets warnings and errors. */
void pdf_objects_release(pdf_objects *o);

/* The getters take any object, or 0. They give 0, or the fallback, for what is not there. */
enum qpdf_object_type_e pdf_type(pdf_objects *o, qpdf_oh object);
qpdf_oh pdf_key(pdf_objects *o, qpdf_oh dictionary_or_stream, const char *key);
qpdf_oh pdf_inherited(pdf_objects *o, qpdf_oh page, const char *key);
int pdf_count(pdf_objects *o, qpdf_oh array);
qpdf_oh pdf_item(pdf_objects *o, qpdf_oh array, int index);
double pdf_number(pdf_objects *o, qpdf_oh object, double fallback);
int pdf_integer(pdf_objects *o, qpdf_oh object, int fallback);
bool pdf_is_true(pdf_objects *o, qpdf_oh object);
/* With its slash; "" for another type. It lasts until the next call of qpdf. */
const char *pdf_name(pdf_objects *o, qpdf_oh object);
bool pdf_is(pdf_objects *o, qpdf_oh object, const char *name);
/* False, with `numbers` unchanged, unless the array starts with `count` of them, at most 6. */
bool pdf_numbers(pdf_objects *o, qpdf_oh array, double *numbers, int count);
pdf_matrix pdf_matrix_of(pdf_objects *o, qpdf_oh array);
pdf_id pdf_id_of(pdf_objects *o, qpdf_oh object);
qpdf_oh pdf_object(pdf_objects *o, pdf_id id);

/* For entries that hold one thing or an array of them, such as /Filter and /Contents. */
int pdf_count_each(pdf_objects *o, qpdf_oh object);
qpdf_oh pdf_each(pdf_objects *o, qpdf_oh object, int index);

/* Appends a dictionary's keys, each ending in a NUL. False without memory. */
bool pdf_keys(pdf_objects *o, qpdf_oh dictionary, pdf_buffer *keys);
/* Gives `to` the values of `from`, which both then share. False without memory. */
bool pdf_copy_entries(pdf_objects *o, qpdf_oh from, qpdf_oh to);

typedef struct {
    pdf_matrix to_page;   /* from default user space */
    double width, height; /* in pixels, not rounded */
    double user_unit;
    int rotate; /* 0, 90, 180 or 270 */
} pdf_frame;

pdf_frame pdf_frame_of(pdf_objects *o, qpdf_oh page);

#endif
