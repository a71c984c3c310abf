/* In these strings capitals stand for Hebrew letters, so that editors leave their order alone. */
#include "base/utf8.h"
#include "base/util.h"
#include "check.h"
#include "recognize/bidi.h"

#include <string.h>

enum { ALEF = 0x05D0, LONGEST = 64 };

static void check_order(const char *shown, const char *logical)
{
    uint32_t text[LONGEST];
    int from[LONGEST], count = (int)strlen(shown);
    for (int i = 0; i < count; i++)
        text[i] = (uint32_t)(shown[i] >= 'A' && shown[i] <= 'Z' ? shown[i] - 'A' + ALEF : shown[i]);
    ocr_error err;
    ocr_status status = recognize_logical_order(text, count, from, &(bool){false}, &err);
    CHECK(status == OCR_OK, "%s", err.message);
    char got[LONGEST] = "";
    for (int i = 0; i < count && status == OCR_OK; i++) {
        got[i] = (char)(text[i] >= ALEF ? text[i] - ALEF + 'A' : text[i]);
        CHECK(got[i] == shown[from[i]] || strchr("()", got[i]), "%s: place %d", shown, i);
    }
    CHECK(strcmp(got, logical) == 0, "'%s' gave '%s'", shown, got);
}

int main(void)
{
    check_order(".DLROW OLLEH", "HELLO WORLD.");
    check_order("SYAD 365 SAH RAEY", "YEAR HAS 365 DAYS");
    check_order("12.50 :LATOT", "TOTAL: 12.50");
    check_order("YADOT linux mint LLATSNI", "INSTALL linux mint TODAY");
    check_order("he said OLLEH to us", "he said HELLO to us");
    check_order("DNE (EDISA) TRATS", "START (ASIDE) END");
    CHECK(ocr_utf8_has_right_to_left("a\u05D0") && ocr_utf8_has_right_to_left("\u0628"), "found");
    CHECK(!ocr_utf8_has_right_to_left("aé字\u0915\u0416"), "other scripts");
    return check_report("bidi");
}
