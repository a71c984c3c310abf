/* Written by `make fit-filter`. The weights follow evidence_kind; a unit's bias comes last. */
#ifndef OCR_PIPELINE_FILTER_WEIGHTS_H
#define OCR_PIPELINE_FILTER_WEIGHTS_H

// clang-format off
static const float FILTER_BIAS = -6.664f;
static const float FILTER_DIRECT[] = {
       1.177f,   0.756f,   0.808f,   2.027f,   0.527f,   0.995f,  -0.226f,   0.887f,  -0.248f,
       0.143f,  -0.065f,  -1.028f,  -0.551f,   1.359f,  -0.651f,   0.064f,   0.464f,   1.679f};
static const float FILTER_HIDDEN[][19] = {
    {  0.254f,   0.061f,  -0.371f,  -0.307f,   0.798f,   1.767f,  -0.443f,   0.015f,   0.697f,
       0.421f,   0.278f,   0.996f,  -1.301f,  -0.193f,   0.308f,   1.304f,   0.086f,  -0.852f,
      -2.212f},
    { -0.721f,  -0.303f,   0.024f,   0.449f,   0.746f,  -0.930f,  -0.431f,  -0.038f,   0.379f,
      -0.980f,  -0.225f,   0.452f,   0.575f,   0.913f,  -0.012f,  -1.339f,  -1.209f,   0.643f,
       0.935f},
    { -0.182f,   0.537f,  -0.052f,   0.074f,   0.424f,   2.393f,  -0.701f,  -1.172f,  -0.902f,
      -0.312f,   0.167f,   2.052f,  -1.011f,  -0.497f,   0.385f,   0.859f,   0.076f,   0.139f,
      -1.644f},
    { -1.170f,   0.507f,   0.234f,   0.649f,   0.040f,   1.505f,  -0.529f,  -0.472f,  -1.268f,
       0.293f,   0.128f,   0.667f,   0.009f,  -0.276f,   0.279f,   0.010f,  -0.072f,   0.449f,
       0.065f},
    {  2.316f,  -0.154f,   0.439f,  -0.533f,   0.460f,   0.025f,   0.394f,  -1.009f,  -0.101f,
      -0.183f,   0.270f,   1.323f,   0.083f,  -0.654f,   0.120f,   0.474f,   0.364f,  -0.452f,
      -2.872f},
    {  0.151f,   0.326f,   0.576f,  -0.062f,   0.739f,  -0.002f,   0.162f,   0.805f,  -0.402f,
       0.847f,  -0.232f,   0.041f,  -0.089f,   1.593f,   0.066f,  -1.231f,  -1.581f,   1.382f,
      -1.241f},
};
static const float FILTER_OUTPUT[] = {
       2.705f,   3.225f,  -3.293f,   2.758f,   2.185f,  -2.658f};
// clang-format on

#endif
