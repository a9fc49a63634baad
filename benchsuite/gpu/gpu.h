// What the kernels need of OpenCL's library, from the compiler's builtins, so that nothing has to be linked.
#pragma once

#define GROUP_SIZE 64
#define INLINE static inline __attribute__((always_inline))

INLINE uint local_id(void) { return __builtin_amdgcn_workitem_id_x(); }

INLINE uint global_id(void) { return __builtin_amdgcn_workgroup_id_x() * GROUP_SIZE + local_id(); }

INLINE void group_barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
