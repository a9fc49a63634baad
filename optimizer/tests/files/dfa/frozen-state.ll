; Both sides of the select lead to one case, which may rely on the frozen state being 1 or 2. So the select's condition
; is frozen, though nothing branches on it.
; flags: -passes=dfa-jump-threading

define i32 @f(i1 %maybe.poison) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 3, %entry ], [ %next, %three ]
  %frozen = freeze i32 %state
  switch i32 %frozen, label %exit [ i32 1, label %small i32 2, label %small i32 3, label %three ]
three:
  %next = select i1 %maybe.poison, i32 1, i32 2
  br label %loop
small:
  ret i32 %frozen
exit:
  ret i32 0
}
