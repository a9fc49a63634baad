; Every next state is a constant, so the switch goes. The counter and the sum need phis in each case.
; flags: -passes=dfa-jump-threading

define i32 @f(i32 %input) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ %next, %latch ]
  %left = phi i32 [ %input, %entry ], [ %half, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %new, %latch ]
  switch i32 %state, label %other [
    i32 0, label %zero
    i32 1, label %one
  ]
zero:
  %added = add i32 %sum, %left
  br label %latch
one:
  %tripled = mul i32 %sum, 3
  br label %latch
other:
  br label %latch
latch:
  %next = phi i32 [ 1, %zero ], [ 2, %one ], [ 0, %other ]
  %new = phi i32 [ %added, %zero ], [ %tripled, %one ], [ %sum, %other ]
  %half = lshr i32 %left, 1
  %done = icmp eq i32 %half, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %new
}

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = call i32 @f(i32 1234567)
  call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  ret i32 0
}
