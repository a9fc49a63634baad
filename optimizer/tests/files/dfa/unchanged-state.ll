; A state that is passed on unchanged takes the same case again.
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
  %next = select i1 %odd, i32 %state, i32 1
  br label %loop
one:
  %small = icmp ult i32 %left, 100
  br i1 %small, label %exit, label %loop
exit:
  ret i32 %left
}

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = call i32 @f(i32 1234567)
  call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  ret i32 0
}
