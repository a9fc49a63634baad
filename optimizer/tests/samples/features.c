/* Makes clang write as much of LLVM's syntax as C can reach. It needs no headers, so it compiles for any target. */
typedef float floats __attribute__((vector_size(16)));
struct __attribute__((packed)) packed { char tag; long value; unsigned bits : 3; };
struct big { double parts[9]; };

_Atomic long counter;
_Atomic float level;
const struct packed table[2] = {{'a', -1, 5}};
char text[] = "quote \" brace } semicolon ; /* \xff";
char *inside = text + 3;
double limits[] = {0.1, -0.0, 1e308, __builtin_inf(), __builtin_nan("7")};
long double extended = 1.1L;
_Float16 half = 1.5;
__bf16 brain = 2.5;
unsigned __int128 wide = (unsigned __int128)1 << 100;
int spaced __asm__("a name with spaces") __attribute__((section("custom"), aligned(64))) = 1;
__attribute__((weak)) extern int maybe;
void take(const void *, ...);

long atomics(long expected) {
  __c11_atomic_compare_exchange_weak(&counter, &expected, 2, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
  __c11_atomic_fetch_add(&level, 1.0f, __ATOMIC_RELAXED);
  __c11_atomic_signal_fence(__ATOMIC_SEQ_CST);
  counter = __c11_atomic_fetch_max(&counter, maybe, __ATOMIC_RELEASE);
  return counter;
}

unsigned __int128 integers(_BitInt(77) a, int b) {
  int sum;
  return __builtin_add_overflow(b, spaced, &sum) ? wide + ((unsigned __int128)3 << 90) : a * sum / 7;
}

floats vectors(floats a, floats *b, int lane) {
#pragma clang fp reassociate(on) contract(fast)
  b = __builtin_assume_aligned(b, 32);
  a[lane] = -a[1] + half * brain + extended;
  return __builtin_shufflevector(a, *b, 0, 5, -1, 2) * a + 1.0f;
}

struct big aggregates(struct big value, _Complex double z, int length) {
  volatile char buffer[length];
  buffer[0] = table[length].bits;
  take((const void *)buffer, z * z, value);
  return value;
}

int variadic(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  while (count < 100) count += __builtin_va_arg(list, int);
  return count;
}

void loops(float *restrict a, const float *b, int n) {
  for (int i = 0; i < n; i++) a[i] = b[i] > 0 ? b[i] * 3 : a[i];
}

/* A state machine ahead of address-taken labels, so that threading renumbers them. */
int machine(const unsigned char *input) {
  int state = 0, total = 0;
  for (; *input; input++) {
    switch (state) {
      case 0: take(input); state = *input == 'a' ? 1 : 2; break;
      case 1: take(text, total += *input); state = 3; break;
      case 2: take(inside, total *= 3, 1); state = 0; break;
      default: take(0, 1, 2, 3); state = total & 1 ? 0 : 2;
    }
  }
#ifndef __AMDGCN__
  static const void *const labels[] = {&&more, &&done, &&twice};
  __asm__ volatile("" : "+r"(total) : : "memory");
  __asm__ goto("" : "+r"(total) : : : done);
more:
  take(&&twice);
  goto *labels[*++input];
twice:
  total *= 2;
  goto *labels[*++input];
done:
#endif
  return total;
}

#if defined __linux__
_Thread_local int local;
int alias(int, ...) __attribute__((alias("variadic")));
static void *resolve(void) { return loops; }
void chosen(float *, const float *, int) __attribute__((ifunc("resolve")));
int tail(const unsigned char *input) { local++; [[clang::musttail]] return machine(input); }
__asm__("# module-level assembly");
#endif

#if defined __aarch64__
__SVFloat32_t scalable(__SVFloat32_t a, __SVFloat32_t b) { return a * b + 2.0f; }
__SVCount_t opaque(__SVCount_t count) { return count; }
#elif defined __riscv
__rvv_int32m1x2_t scalable(__rvv_int32m1x2_t *pair) { return *pair; }
#elif defined __AMDGCN__
__attribute__((amdgpu_kernel)) void kernel(__attribute__((address_space(3))) int *shared, int *out) {
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  *out = shared[__builtin_amdgcn_workitem_id_x()];
}
#elif defined __linux__
__float128 quad = 1.25Q;
#endif
