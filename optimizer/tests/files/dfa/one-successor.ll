; A switch with one successor has nothing to thread, with or without cases.
; flags: -passes=dfa-jump-threading

define void @f(i1 %more) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %latch ]
  switch i32 %state, label %next []
next:
  switch i32 %state, label %latch [ i32 1, label %latch ]
latch:
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
