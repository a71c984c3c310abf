#include "base/util.h"
#include "check.h"
#include "pipeline/ranges.h"

#include <string.h>

static void expect(const char *ranges, const char *pages)
{
    char got[10] = "";
    for (int page = 0, count = 0; (page = ocr_ranges_next(ranges, page, 9));)
        got[count++] = (char)('0' + page);
    CHECK((!ranges || ocr_ranges_valid(ranges)) && strcmp(got, pages) == 0, "%s gives %s",
          ranges ? ranges : "NULL", got);
}

int main(void)
{
    expect(NULL, "123456789");
    expect("1-3,7", "1237");
    expect("7, 2 - 3,3", "237");
    expect("-2,8-", "1289");
    expect("9-99999999999999999999", "9");
    expect("10", "");
    const char *const bad[] = {"", "0", "-", "3-1", "1,", ",1", "1--2", "1-2-3", "a", "1 2", "1.5"};
    for (size_t i = 0; i < OCR_COUNT(bad); i++)
        CHECK(!ocr_ranges_valid(bad[i]), "'%s' is taken", bad[i]);
    return check_report("ranges");
}
