; Planning has a budget of edges, so that a wide switch on a path is not walked for each of many narrow ones.
; flags: -passes=dfa-jump-threading -dfa-max-num-visited-paths=3

define void @f(i32 %input) {
entry:
  br label %loop
loop:
  %state = phi i32 [ %input, %entry ], [ 1, %zero ]
  switch i32 %input, label %dispatch [
    i32 1, label %exit i32 2, label %exit i32 3, label %exit i32 4, label %exit
    i32 5, label %exit i32 6, label %exit i32 7, label %exit i32 8, label %exit
    i32 9, label %exit i32 10, label %exit i32 11, label %exit i32 12, label %exit
  ]
dispatch:
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}
