/* The public header of the OCR library. It stands alone. */
#ifndef OCR_H
#define OCR_H

typedef enum {
    OCR_OK = 0,
    OCR_ERR_IO,
    OCR_ERR_UNSUPPORTED,
    OCR_ERR_CORRUPT,
    OCR_ERR_LIMIT,
    OCR_ERR_MEMORY,
    OCR_ERR_ARGUMENT,
    OCR_ERR_CANCELLED
} ocr_status;

typedef enum {
    OCR_FORMAT_TEXT,
    OCR_FORMAT_LAYOUT,
    OCR_FORMAT_JSON,
    OCR_FORMAT_TSV,
    OCR_FORMAT_HOCR,
    OCR_FORMAT_ALTO,
    OCR_FORMAT_PDF,
    OCR_FORMAT_PNG,
    OCR_FORMAT_MARKDOWN,
    OCR_FORMAT_CSV,
    OCR_FORMAT_XLSX
} ocr_format;

/* What becomes of a PDF's own text. */
typedef enum {
    OCR_PDF_TEXT_AUTO,   /* visible text that is sound; pixels wherever they show more */
    OCR_PDF_TEXT_ALWAYS, /* any text layer; pixels only on pages with none */
    OCR_PDF_TEXT_NEVER   /* pixels alone */
} ocr_pdf_text;

typedef enum { OCR_SOURCE_OCR, OCR_SOURCE_PDF } ocr_line_source;

typedef enum {
    OCR_BLOCK_PARAGRAPH,
    OCR_BLOCK_HEADING,
    OCR_BLOCK_LIST_ITEM,
    OCR_BLOCK_CODE,
    OCR_BLOCK_TABLE,
    OCR_BLOCK_CAPTION,
    OCR_BLOCK_FOOTNOTE,
    OCR_BLOCK_HEADER,
    OCR_BLOCK_FOOTER,
    OCR_BLOCK_FIGURE
} ocr_block_kind;

#endif
