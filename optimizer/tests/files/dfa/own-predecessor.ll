; A path of one block: the determinator holds the switch and is its own predecessor, by two edges.
; flags: -passes=dfa-jump-threading

define i32 @f(i32 %input) {
entry:
  br label %loop
loop:
  %state = phi i32 [ %input, %entry ], [ 1, %loop ], [ 1, %loop ], [ 2, %one ]
  %count = phi i32 [ 0, %entry ], [ %more, %loop ], [ %more, %loop ], [ %more, %one ]
  %more = add i32 %count, %state
  switch i32 %state, label %loop [
    i32 0, label %loop
    i32 1, label %one
    i32 2, label %exit
  ]
one:
  br label %loop
exit:
  ret i32 %more
}

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %result = call i32 @f(i32 1234567)
  call i32 (ptr, ...) @printf(ptr @format, i32 %result)
  ret i32 0
}
