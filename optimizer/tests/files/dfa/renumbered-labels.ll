; Threading renumbers blocks that constants name: before the function, in it, and in another. Look-alikes stay.
; flags: -passes=dfa-jump-threading

@before = global [2 x ptr] [ptr blockaddress(@f, %8), ptr blockaddress(@f, %9)]
@string = constant [20 x i8] c"blockaddress(@f, %8)"

define ptr @other() {
  ret ptr blockaddress(@f, %9)
}

define i32 @f(i32 %0) {
  br label %2
2:
  %3 = phi i32 [ %0, %1 ], [ 1, %4 ]
  %twice = add i32 %3, %3
  switch i32 %3, label %5 [ i32 0, label %4 ]
4:
  br label %2
5:
  %6 = trunc i32 %twice to i1
  %7 = select i1 %6, ptr blockaddress(@f, %9), ptr blockaddress(@f, %8)
  indirectbr ptr %7, [label %8, label %9]
8:
  ret i32 8
9:
  ret i32 9
}
