#include "recognize/vote.h"

#include "base/util.h"
#include "recognize/vote_weights.h"

enum { UNITS = OCR_COUNT(VOTE_OUTPUT) };
_Static_assert(OCR_COUNT(VOTE_DIRECT) == VOTE_CLUES, "the clues have changed: make fit-vote");

float vote_score(const vote_clues *clues)
{
    float score = 0, sums[UNITS];
    memcpy(sums, VOTE_BIASES, sizeof sums);
    for (size_t i = 0; i < VOTE_CLUES; i++) {
        float value = clues->values[i];
        score += VOTE_DIRECT[i] * value;
        if (value != 0) /* most clues are as for the first reading */
            for (size_t unit = 0; unit < UNITS; unit++)
                sums[unit] += VOTE_HIDDEN[i][unit] * value;
    }
    for (size_t unit = 0; unit < UNITS; unit++)
        score += VOTE_OUTPUT[unit] * sums[unit] / (1 + fabsf(sums[unit])); /* softsign */
    return score;
}
