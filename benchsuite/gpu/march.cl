// Rays through a grid of cells: nested loops with several exits, and a switch in a loop.
#include "gpu.h"

enum { EMPTY, WALL, MIRROR_X, MIRROR_Y, FOG, LAMP };

__kernel void march(__global const uchar *cells, __global const float4 *rays, __global float *light, int side,
                    int bounces) {
    float4 ray = rays[global_id()];
    float strength = 1.0f;
    for (int bounce = 0; bounce < bounces; bounce++) {
        for (;;) {
            ray.xy += ray.zw;
            int column = (int)ray.x, row = (int)ray.y;
            if (column < 0 || row < 0 || column >= side || row >= side)
                return;
            switch (cells[row * side + column]) {
            case WALL:
                light[global_id()] = 0.0f;
                return;
            case MIRROR_X:
                ray.z = -ray.z;
                break;
            case MIRROR_Y:
                ray.w = -ray.w;
                break;
            case FOG:
                strength *= 0.9f;
                if (strength < 0.01f)
                    goto done;
                continue;
            case LAMP:
                light[global_id()] += strength;
                goto done;
            default:
                continue;
            }
            break;
        }
        strength *= 0.8f;
    }
done:
    light[global_id()] *= strength;
}
