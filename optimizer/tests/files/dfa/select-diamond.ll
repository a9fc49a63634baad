; Selects on both sides unfold into a diamond. Its start block must leave every phi of the end block, not only the
; state's. Each condition may be poison, so each is frozen.
; flags: -passes=dfa-jump-threading

define i32 @f(i32 %input) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ %next, %zero ], [ 0, %one ]
  %left = phi i32 [ %input, %entry ], [ %half, %zero ], [ %half, %one ]
  %half = lshr i32 %left, 1
  %odd = trunc i32 %left to i1
  switch i32 %state, label %exit [
    i32 0, label %zero
    i32 1, label %one
  ]
zero:
  %large = icmp ugt i32 %left, 1000
  %if.odd = select i1 %large, i32 1, i32 2
  %if.even = select i1 %large, i32 0, i32 1
  %next = select i1 %odd, i32 %if.odd, i32 %if.even, !prof !0
  br label %loop
one:
  br label %loop
exit:
  ret i32 %left
}

!0 = !{!"branch_weights", i32 3, i32 1}

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = call i32 @f(i32 1234567)
  call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  ret i32 0
}
