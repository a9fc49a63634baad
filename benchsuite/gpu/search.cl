// A uniform binary search of a shared index, then a divergent scan of the bucket that it finds.
#include "gpu.h"

__kernel void find(__global const long *keys, __global const long *wanted, __global int *found, __local long *index,
                   int buckets, int bucket_size) {
    for (int i = local_id(); i < buckets; i += GROUP_SIZE)
        index[i] = keys[i * bucket_size];
    group_barrier();
    long least = wanted[__builtin_amdgcn_workgroup_id_x() * GROUP_SIZE];
    int low = 0, high = buckets;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (index[middle] <= least)
            low = middle;
        else
            high = middle;
    }
    long key = wanted[global_id()];
    for (int at = low * bucket_size; at < buckets * bucket_size; at++) {
        if (keys[at] > key)
            break;
        if (keys[at] == key) {
            found[global_id()] = at;
            return;
        }
    }
    found[global_id()] = -1;
}
