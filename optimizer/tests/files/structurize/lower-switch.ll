; flags: -passes=lower-switch
@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @ranges(i8 %n) {
entry:
  switch i8 %n, label %other [ i8 -128, label %a  i8 -127, label %a  i8 -1, label %b  i8 0, label %b  i8 1, label %b
                               i8 5, label %other  i8 9, label %end  i8 126, label %a  i8 127, label %a ]
a:
  br label %end
b:
  br label %end
other:
  br label %end
end:
  %x = phi i32 [ 0, %entry ], [ 1, %a ], [ 2, %b ], [ 3, %other ]
  ret i32 %x
}

define i32 @wide_then_covered(i128 %n, i1 %c) {
entry:
  switch i128 %n, label %narrow [ i128 18446744073709551616, label %end  i128 -1, label %end ]
narrow:
  switch i1 %c, label %never [ i1 false, label %end  i1 true, label %yes ]
never:
  %zero = phi i32 [ 0, %narrow ]
  br label %end
yes:
  br label %end
end:
  %x = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %narrow ], [ %zero, %never ], [ 3, %yes ]
  ret i32 %x
}

define i32 @main() {
entry:
  br label %loop
loop:
  %n = phi i8 [ 0, %entry ], [ %next, %loop ]
  %a = call i32 @ranges(i8 %n)
  %wide = sext i8 %n to i128
  %odd = trunc i8 %n to i1
  %b = call i32 @wide_then_covered(i128 %wide, i1 %odd)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  %next = add i8 %n, 1
  %done = icmp eq i8 %next, 0
  br i1 %done, label %end, label %loop
end:
  ret i32 0
}
