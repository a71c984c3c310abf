#include "base/homography.h"

ocr_quad ocr_map_quad(const ocr_homography *h, ocr_quad quad)
{
    for (ocr_point *p = quad.p; p < quad.p + 4; p++)
        *p = ocr_map_point(h, *p);
    return quad;
}

ocr_rect ocr_map_bounds(const ocr_homography *h, ocr_rect rect)
{
    ocr_quad quad = ocr_map_quad(h, rect_corners(rect));
    return rect_around(&quad);
}

ocr_homography ocr_map_chain(ocr_homography first, ocr_homography second)
{
    ocr_homography both = {{{0}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int i = 0; i < 3; i++)
                both.m[row][column] += second.m[row][i] * first.m[i][column];
    return both;
}

static double cofactor(const ocr_homography *h, int row, int column)
{
    const double *a = h->m[(row + 1) % 3], *b = h->m[(row + 2) % 3];
    return a[(column + 1) % 3] * b[(column + 2) % 3] - a[(column + 2) % 3] * b[(column + 1) % 3];
}

ocr_homography ocr_map_inverse(const ocr_homography *h)
{
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += h->m[0][i] * cofactor(h, 0, i);
    ocr_homography inverse;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inverse.m[i][j] = cofactor(h, j, i) / determinant;
    return inverse;
}
