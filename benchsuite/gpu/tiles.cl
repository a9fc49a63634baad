// A group agrees on its tile's bounds in local memory; scalar code then chooses a quantizer from constant memory.
#include "gpu.h"

__kernel void quantize(__global const int *samples, __global uint *out, __local int *shared, __constant int *steps,
                       int bias) {
    int sample = samples[global_id()];
    shared[local_id()] = sample;
    group_barrier();
    int low = shared[0], high = shared[0], activity = 0;
#pragma unroll 2
    for (int i = 1; i < GROUP_SIZE; i++) {
        int value = shared[i];
        low = value < low ? value : low;
        high = value > high ? value : high;
        activity += __builtin_abs(value - shared[i - 1]);
    }
    if (high == low) {
        out[global_id()] = (ushort)low;
        return;
    }
    int step = steps[31 - __builtin_clz(high - low)] + (activity > bias ? (char)activity : 0);
    short2 header = (short2)((short)low, (short)step) + (short2)((short)bias, 1);
    out[global_id()] = local_id() == 0 ? __builtin_astype(header, uint) : (uint)(sample - low) * step >> 12;
}
