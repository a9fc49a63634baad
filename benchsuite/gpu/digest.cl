// A 64-bit hash of a group's shared words. All of it is uniform, and all of it starts in vector registers.
#include "gpu.h"

static inline ulong rotate_left(ulong word, uint by) { return word << by | word >> (64 - by); }

__kernel void digest(__global const ulong *words, __global ulong *out, __local ulong *shared, ulong seed, int count) {
    shared[local_id()] = words[global_id()];
    group_barrier();
    ulong hash = seed, parity = 0;
    for (int i = 0; i < count; i++) {
        ulong word = shared[i & (GROUP_SIZE - 1)];
        hash = rotate_left(hash ^ word, 23) * 0x9e3779b97f4a7c15UL - (long)(short)word;
        parity = ~(parity ^ word) & ~(hash >> 17);
        if (__builtin_popcountl(word) > 40)
            hash += parity | ~seed;
    }
    out[global_id()] = hash + parity + local_id();
}
