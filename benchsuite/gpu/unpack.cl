// A run-length decoder that resumes in the middle of its loop, which makes that loop irreducible.
#include "gpu.h"

enum { AT_HEADER, IN_RUN, IN_LITERALS };

__kernel void unpack(__global const uchar *in, __global uchar *out, __global int4 *saved, int room) {
    int4 state = saved[global_id()];
    int from = state.y, left = state.z, value = state.w, written = 0;
    out += global_id() * room;
    if (state.x == IN_RUN)
        goto run;
    if (state.x == IN_LITERALS)
        goto literals;
    while ((left = in[from++]) != 0) {
        if (left & 128) {
            left &= 127;
            value = in[from++];
        run:
            for (; left > 0; left--) {
                if (written == room) {
                    saved[global_id()] = (int4)(IN_RUN, from, left, value);
                    return;
                }
                out[written++] = value;
            }
        } else {
        literals:
            for (; left > 0; left--) {
                if (written == room) {
                    saved[global_id()] = (int4)(IN_LITERALS, from, left, 0);
                    return;
                }
                out[written++] = in[from++];
            }
        }
    }
    saved[global_id()] = (int4)(AT_HEADER, from, 0, written);
}
