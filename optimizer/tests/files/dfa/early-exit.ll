; An unpredictable state from the same loop ends the attempt.
; flags: -passes=dfa-jump-threading

define i32 @f(i32 %input) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ], [ %computed, %one ]
  %left = phi i32 [ %input, %entry ], [ %half, %zero ], [ %half, %one ]
  %half = lshr i32 %left, 1
  %odd = trunc i32 %left to i1
  switch i32 %state, label %exit [
    i32 0, label %zero
    i32 1, label %one
  ]
zero:
  br label %loop
one:
  %computed = and i32 %half, 3
  br label %loop
exit:
  ret i32 %left
}
