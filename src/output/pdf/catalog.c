/* The objects that end a file of images, or of several inputs. */
#include "output/pdf/join.h"

static void put_list(pdf_file *pdf, const char *key, const pdf_object_list *list)
{
    pdf_print(pdf, "%s[", key);
    for (size_t i = 0; i < list->count; i++)
        pdf_print(pdf, "%d 0 R\n", list->items[i]);
    pdf_print(pdf, "]");
}

/* Returns the number of its root. */
static int put_outline(const pdf_joined *joined, pdf_file *pdf)
{
    const pdf_joined_outline *items = joined->outlines.items;
    size_t count = joined->outlines.count;
    int root = pdf_reserve(pdf);
    for (size_t i = 0; i < count; i++) {
        pdf_begin_object(pdf, items[i].number);
        pdf_print(pdf, "<</Title");
        pdf_write_string(pdf, items[i].title);
        pdf_print(pdf, "/Parent %d 0 R/First %d 0 R/Last %d 0 R/Count -%d", root, items[i].first,
                  items[i].last, OCR_MAX(items[i].count, 1));
        if (i > 0)
            pdf_print(pdf, "/Prev %d 0 R", items[i - 1].number);
        if (i + 1 < count)
            pdf_print(pdf, "/Next %d 0 R", items[i + 1].number);
        pdf_print(pdf, ">>");
        pdf_end_object(pdf);
    }
    pdf_begin_object(pdf, root);
    pdf_print(pdf, "<</Type/Outlines/First %d 0 R/Last %d 0 R/Count %zu>>", items[0].number,
              items[count - 1].number, count);
    pdf_end_object(pdf);
    return root;
}

void pdf_write_catalog(pdf_joined *joined, pdf_file *pdf, int catalog, int page_tree)
{
    pdf_begin_object(pdf, page_tree);
    pdf_print(pdf, "<</Type/Pages/Count %zu", joined->pages.count);
    put_list(pdf, "/Kids", &joined->pages);
    pdf_print(pdf, ">>");
    pdf_end_object(pdf);

    int outline = joined->outlines.count ? put_outline(joined, pdf) : 0;
    pdf_begin_object(pdf, catalog);
    pdf_print(pdf, "<</Type/Catalog/Pages %d 0 R%s", page_tree,
              joined->has_pdfs ? "/Version/1.7" : "");
    if (outline)
        pdf_print(pdf, "/Outlines %d 0 R", outline);
    if (joined->fields.count) {
        put_list(pdf, "/AcroForm<</Fields", &joined->fields);
        if (joined->form_resources)
            pdf_print(pdf, "/DR %d 0 R", joined->form_resources);
        pdf_print(pdf, "%s>>", joined->needs_appearances ? "/NeedAppearances true" : "");
    }
    if (joined->layers.count) {
        put_list(pdf, "/OCProperties<</OCGs", &joined->layers);
        put_list(pdf, "/D<</Order", &joined->layers);
        put_list(pdf, "/OFF", &joined->hidden_layers);
        pdf_print(pdf, ">>>>");
    }
    pdf_print(pdf, ">>");
    pdf_end_object(pdf);

    for (size_t i = 0; i < joined->outlines.count; i++)
        free(joined->outlines.items[i].title);
    free(joined->outlines.items);
    free(joined->pages.items);
    free(joined->fields.items);
    free(joined->layers.items);
    free(joined->hidden_layers.items);
}
