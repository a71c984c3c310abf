#include "output/pdf/join.h"

#include "input/pdf/streams.h"

enum { MAX_NAME_TREE_DEPTH = 32, MAX_OBJECT_NUMBER = 1 << 26 };

typedef struct {
    pdf_objects *o;
    pdf_file *file;
    int page_tree;
    PDF_LIST(int) numbers; /* in the output, by the number in the input; 0 for none yet */
    PDF_LIST(pdf_id) queue;
} copier;

/* The slot for an object's number in the output. NULL without memory. */
static int *slot_of(copier *c, pdf_id id)
{
    size_t index = (size_t)id.number;
    if (index >= c->numbers.count) {
        size_t more = index + 1 - c->numbers.count;
        if (index > MAX_OBJECT_NUMBER || !PDF_RESERVE(&c->numbers, more)) {
            c->file->no_memory = true;
            return NULL;
        }
        memset(c->numbers.items + c->numbers.count, 0, more * sizeof(int));
        c->numbers.count += more;
    }
    return &c->numbers.items[index];
}

/* An indirect object's number in the output, to which it will be copied. 0 for another. */
static int number_of(copier *c, qpdf_oh object)
{
    pdf_id id = pdf_id_of(c->o, object);
    int *slot = id.number ? slot_of(c, id) : NULL;
    if (slot && !*slot) {
        *slot = pdf_reserve(c->file);
        c->file->no_memory |= !PDF_PUSH(&c->queue, id);
    }
    return slot ? *slot : 0;
}

static void put_text(copier *c, const char *text)
{
    pdf_write(c->file, text, strlen(text));
    pdf_write(c->file, " ", 1);
}

static int compare_string(pdf_objects *o, qpdf_oh string, const pdf_buffer *name)
{
    size_t size = 0;
    const char *bytes =
        pdf_type(o, string) == ot_string ? QPDF(o, oh_get_binary_string_value, string, &size) : "";
    int order = memcmp(bytes, name->items, OCR_MIN(size, name->count));
    return order ? order : OCR_ORDER(size, name->count);
}

static qpdf_oh find_in_tree(pdf_objects *o, qpdf_oh node, const pdf_buffer *name)
{
    for (int depth = 0; depth < MAX_NAME_TREE_DEPTH && pdf_key(o, node, "/Kids"); depth++) {
        qpdf_oh kids = pdf_key(o, node, "/Kids");
        for (int i = 0, count = pdf_count(o, kids); i < count; i++) {
            node = pdf_item(o, kids, i);
            if (compare_string(o, pdf_item(o, pdf_key(o, node, "/Limits"), 1), name) >= 0)
                break;
        }
    }
    qpdf_oh names = pdf_key(o, node, "/Names");
    for (int low = 0, high = pdf_count(o, names) / 2; low < high;) {
        int middle = (low + high) / 2,
            order = compare_string(o, pdf_item(o, names, 2 * middle), name);
        if (order == 0)
            return pdf_item(o, names, 2 * middle + 1);
        *(order < 0 ? &low : &high) = middle + (order < 0);
    }
    return 0;
}

/* Two inputs may use the same names for their destinations, so the names are resolved. */
static qpdf_oh resolve_destination(copier *c, qpdf_oh destination)
{
    pdf_objects *o = c->o;
    qpdf_oh root = QPDF0(o, get_root), found = 0;
    bool is_name = pdf_type(o, destination) == ot_name;
    if (!is_name && pdf_type(o, destination) != ot_string)
        return destination;
    size_t size = strlen(pdf_name(o, destination));
    const char *text = is_name ? pdf_name(o, destination)
                               : QPDF(o, oh_get_binary_string_value, destination, &size);
    pdf_buffer name = {0};
    if (!pdf_append(&name, text, size))
        c->file->no_memory = true;
    else if (is_name)
        found = pdf_key(o, pdf_key(o, root, "/Dests"), (const char *)name.items);
    else
        found = find_in_tree(o, pdf_key(o, pdf_key(o, root, "/Names"), "/Dests"), &name);
    free(name.items);
    return pdf_key(o, found, "/D") ? pdf_key(o, found, "/D") : found;
}

static void put_direct(copier *c, qpdf_oh object);

static void put_value(copier *c, qpdf_oh object)
{
    int number = number_of(c, object);
    if (number)
        pdf_print(c->file, "%d 0 R ", number);
    else
        put_direct(c, object);
}

static void put_entries(copier *c, qpdf_oh dictionary, const char *but)
{
    pdf_objects *o = c->o;
    pdf_buffer keys = {0};
    c->file->no_memory |= !pdf_keys(o, dictionary, &keys);
    bool jumps = pdf_is(o, pdf_key(o, dictionary, "/S"), "/GoTo");
    for (size_t at = 0; at < keys.count; at += strlen((char *)keys.items + at) + 1) {
        const char *key = (const char *)keys.items + at;
        /* These lead into the tree of tags, which is not copied. */
        if (strcmp(key, but) == 0 || strncmp(key, "/StructParent", 13) == 0 ||
            strcmp(key, "/SE") == 0)
            continue;
        qpdf_oh value = pdf_key(o, dictionary, key);
        put_text(c, QPDF(o, oh_unparse, QPDF(o, oh_new_name, key)));
        put_value(c,
                  strcmp(key, jumps ? "/D" : "/Dest") == 0 ? resolve_destination(c, value) : value);
    }
    free(keys.items);
}

/* qpdf limits how deeply direct objects nest. */
static void put_direct(copier *c, qpdf_oh object)
{
    pdf_objects *o = c->o;
    if (pdf_type(o, object) == ot_array) {
        pdf_print(c->file, "[");
        for (int i = 0, count = pdf_count(o, object); i < count; i++)
            put_value(c, pdf_item(o, object, i));
        pdf_print(c->file, "]");
    } else if (pdf_type(o, object) == ot_dictionary) {
        pdf_print(c->file, "<<");
        put_entries(c, object, "");
        pdf_print(c->file, ">> ");
    } else {
        put_text(c, object ? QPDF(o, oh_unparse_resolved, object) : "null");
    }
}

static void put_page(copier *c, qpdf_oh page)
{
    static const char *const inheritable[] = {"/Resources", "/MediaBox", "/CropBox", "/Rotate"};
    pdf_print(c->file, "<</Parent %d 0 R", c->page_tree);
    put_entries(c, page, "/Parent");
    for (size_t i = 0; i < OCR_COUNT(inheritable); i++) {
        qpdf_oh value = pdf_inherited(c->o, page, inheritable[i]);
        if (value && !pdf_key(c->o, page, inheritable[i])) {
            put_text(c, inheritable[i]);
            put_value(c, value);
        }
    }
    pdf_print(c->file, ">>");
}

static ocr_status put_stream(copier *c, qpdf_oh stream, ocr_error *err)
{
    pdf_buffer data;
    ocr_status status = pdf_stream_decode(c->o, stream, 0, 0, &data, err);
    pdf_print(c->file, "<</Length %zu", data.count);
    put_entries(c, QPDF(c->o, oh_get_dict, stream), "/Length");
    pdf_print(c->file, ">>\nstream\n");
    if (data.count)
        pdf_write(c->file, data.items, data.count);
    pdf_print(c->file, "\nendstream");
    free(data.items);
    return status == OCR_ERR_CORRUPT ? OCR_OK : status; /* its page was reported as it was read */
}

static ocr_status put_object(copier *c, pdf_id id, ocr_error *err)
{
    pdf_objects *o = c->o;
    qpdf_oh object = pdf_object(o, id), type = pdf_key(o, object, "/Type");
    ocr_status status = OCR_OK;
    pdf_begin_object(c->file, c->numbers.items[id.number]);
    if (pdf_type(o, object) == ot_stream)
        status = put_stream(c, object, err);
    else if (pdf_is(o, type, "/Page"))
        put_page(c, object);
    else
        put_direct(c, pdf_is(o, type, "/Catalog") || pdf_is(o, type, "/Pages") ? 0 : object);
    pdf_end_object(c->file);
    pdf_objects_release(o);
    return status;
}

static void list_object(copier *c, pdf_object_list *list, qpdf_oh object)
{
    int number = number_of(c, object);
    c->file->no_memory |= number && !PDF_PUSH(list, number);
}

static void list_items(copier *c, pdf_object_list *list, qpdf_oh array)
{
    for (int i = 0, count = pdf_count(c->o, array); i < count; i++)
        list_object(c, list, pdf_item(c->o, array, i));
}

static void take_outline(copier *c, pdf_joined *joined, qpdf_oh root, const char *name)
{
    pdf_objects *o = c->o;
    pdf_id id = pdf_id_of(o, root);
    qpdf_oh first = pdf_key(o, root, "/First"), last = pdf_key(o, root, "/Last");
    int *slot = id.number && first && last ? slot_of(c, id) : NULL;
    if (!slot || *slot)
        return;
    pdf_joined_outline outline = {.number = *slot = pdf_reserve(c->file),
                                  .count = pdf_integer(o, pdf_key(o, root, "/Count"), 1),
                                  .title = strdup(basename(name))};
    outline.first = number_of(c, first);
    outline.last = number_of(c, last);
    if (!outline.title || !PDF_PUSH(&joined->outlines, outline)) {
        free(outline.title);
        c->file->no_memory = true;
    }
}

static void take_catalog(copier *c, pdf_joined *joined, const char *name)
{
    pdf_objects *o = c->o;
    for (int i = 0, count = QPDF0(o, get_num_pages); i < count; i++)
        list_object(c, &joined->pages, QPDF(o, get_page_n, (size_t)i));
    qpdf_oh root = QPDF0(o, get_root), form = pdf_key(o, root, "/AcroForm");
    take_outline(c, joined, pdf_key(o, root, "/Outlines"), name);
    list_items(c, &joined->fields, pdf_key(o, form, "/Fields"));
    joined->needs_appearances |= pdf_is_true(o, pdf_key(o, form, "/NeedAppearances"));
    qpdf_oh resources = pdf_key(o, form, "/DR");
    if (resources && !joined->form_resources)
        joined->form_resources =
            number_of(c, pdf_id_of(o, resources).number ? resources
                                                        : QPDF(o, make_indirect_object, resources));
    qpdf_oh layers = pdf_key(o, root, "/OCProperties");
    list_items(c, &joined->layers, pdf_key(o, layers, "/OCGs"));
    list_items(c, &joined->hidden_layers, pdf_key(o, pdf_key(o, layers, "/D"), "/OFF"));
    joined->has_pdfs = true;
}

ocr_status pdf_join(pdf_joined *joined, pdf_file *file, int page_tree, pdf_original *original,
                    ocr_error *err)
{
    copier c = {.o = &original->objects, .file = file, .page_tree = page_tree};
    take_catalog(&c, joined, original->name);
    ocr_status status = OCR_OK;
    for (size_t i = 0; i < c.queue.count && status == OCR_OK && !file->no_memory; i++)
        status = put_object(&c, c.queue.items[i], err);
    free(c.numbers.items);
    free(c.queue.items);
    return status == OCR_OK && file->no_memory ? ocr_no_memory(err) : status;
}

const char *pdf_join_loss(pdf_original *original)
{
    pdf_objects *o = &original->objects;
    qpdf_oh root = QPDF0(o, get_root);
    if (QPDF0(o, is_encrypted))
        return "its encryption and permissions";
    if (pdf_key(o, pdf_key(o, root, "/Names"), "/EmbeddedFiles"))
        return "its attachments";
    if (pdf_key(o, root, "/StructTreeRoot"))
        return "its tags";
    /* PDF/A and PDF/X need both. */
    bool conforms = pdf_key(o, root, "/OutputIntents") && pdf_key(o, root, "/Metadata");
    return conforms ? "its metadata, and any PDF/A status" : NULL;
}
