// If-elses over the lanes of a vector. Its IR is not optimized, so that each side keeps its own extracts.
#include "gpu.h"

// Each side extracts one element.
__kernel void pick_channel(__global const int4 *pixels, __global int *out, int threshold) {
    uint at = global_id();
    int4 pixel = pixels[at];
    int channel;
    if (pixel.w > threshold)
        channel = pixel.x;
    else
        channel = pixel.z;
    out[at] = channel;
}

// Each of two lanes is changed on one side and only extracted on the other.
__kernel void step_along_axis(__global int2 *points, __global const int *errors, int stride) {
    uint at = global_id();
    int2 point = points[at];
    int x, y;
    if (errors[at] < 0) {
        x = point.x + stride;
        y = point.y;
    } else {
        x = point.x;
        y = point.y + stride;
    }
    points[at] = (int2)(x, y);
}

// Only the first side changes anything, so running it second is enough.
__kernel void dim_highlights(__global const float4 *pixels, __global float *out, float limit) {
    uint at = global_id();
    float4 pixel = pixels[at];
    float luma;
    if (pixel.w > limit)
        luma = pixel.x * 0.75f;
    else
        luma = pixel.x;
    out[at] = luma;
}
