; Another switch on a path costs one for each of its cases, so that a large one is turned down before its edges are
; walked.
; flags: -passes=dfa-jump-threading -dfa-cost-threshold=3

define void @f(i32 %input) {
entry:
  br label %loop
loop:
  %state = phi i32 [ %input, %entry ], [ 1, %zero ]
  switch i32 %input, label %dispatch [ i32 1, label %exit i32 2, label %exit i32 3, label %exit i32 4, label %exit ]
dispatch:
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}
