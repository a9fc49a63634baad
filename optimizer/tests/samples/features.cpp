// Makes clang write exceptions, comdats, virtual tables and quoted names. It needs no headers.
void step(int);

namespace shapes {
struct Guard { Guard(); ~Guard(); };
struct Base { virtual ~Base() = default; virtual int area() const = 0; };
struct Named { virtual const char *name() { return "named"; } };
template <class T, int N> struct Box : virtual Base, Named {
  static inline T made = N;
  T sides[N]{};
  int area() const override { return [this](auto... k) { return (sides[k] * ...); }(0, N - 1) + made; }
};
}  // namespace shapes

shapes::Guard global;
int (shapes::Base::*member)() const = &shapes::Base::area;

shapes::Base *make(bool big) {
  if (big) return new shapes::Box<double, 8>;
  return new shapes::Box<short, 2>;
}

int parse(const char *input) {
  int state = 0;
  for (; *input; input++) {
    shapes::Guard guard;
#ifndef __AMDGCN__
    try {
#endif
      switch (state) {
        case 0: step(1); state = *input == '(' ? 1 : 2; break;
        case 1: state = 3; delete make(*input & 1); break;
        case 2: step((make(true)->*member)()); state = 0; break;
        default: step(*input); step(4); state = 1;
      }
#ifndef __AMDGCN__
    } catch (const shapes::Base &) {
      state = 2;
    } catch (...) {
      if (state) throw;
    }
#endif
  }
  return state;
}
