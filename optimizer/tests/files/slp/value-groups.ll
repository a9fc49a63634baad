; These seeds have only scalar users.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

define i32 @sums(ptr %in, i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum0 = phi i32 [ 0, %entry ], [ %next0, %loop ]
  %sum1 = phi i32 [ 0, %entry ], [ %next1, %loop ]
  %sum2 = phi i32 [ 0, %entry ], [ %next2, %loop ]
  %sum3 = phi i32 [ 0, %entry ], [ %next3, %loop ]
  %row = getelementptr inbounds [4 x i32], ptr %in, i64 %i
  %p0 = getelementptr inbounds i8, ptr %row, i64 12
  %x0 = load i32, ptr %p0
  %next0 = add i32 %sum0, %x0
  %p1 = getelementptr inbounds i8, ptr %row, i64 8
  %x1 = load i32, ptr %p1
  %next1 = add i32 %sum1, %x1
  %p2 = getelementptr inbounds i8, ptr %row, i64 4
  %x2 = load i32, ptr %p2
  %next2 = add i32 %sum2, %x2
  %p3 = getelementptr inbounds i8, ptr %row, i64 0
  %x3 = load i32, ptr %p3
  %next3 = add i32 %sum3, %x3
  %i.next = add i64 %i, 1
  %done = icmp eq i64 %i.next, %count
  br i1 %done, label %exit, label %loop
exit:
  %result = call i32 @use(i32 %next0, i32 %next1, i32 %next2, i32 %next3)
  ret i32 %result
}

declare i32 @use(i32, i32, i32, i32)

define { double, double } @returned_pair(ptr %a, ptr %b) {
  %pa0 = getelementptr inbounds i8, ptr %a, i64 0
  %pb0 = getelementptr inbounds i8, ptr %b, i64 0
  %a0 = load double, ptr %pa0
  %b0 = load double, ptr %pb0
  %sum0 = fadd double %a0, %b0
  %pa1 = getelementptr inbounds i8, ptr %a, i64 8
  %pb1 = getelementptr inbounds i8, ptr %b, i64 8
  %a1 = load double, ptr %pa1
  %b1 = load double, ptr %pb1
  %sum1 = fadd double %a1, %b1
  %half = insertvalue { double, double } poison, double %sum0, 0
  %pair = insertvalue { double, double } %half, double %sum1, 1
  ret { double, double } %pair
}

define double @dot_product(ptr %a, ptr %b) {
  %pa0 = getelementptr inbounds i8, ptr %a, i64 0
  %pb0 = getelementptr inbounds i8, ptr %b, i64 0
  %a0 = load double, ptr %pa0
  %b0 = load double, ptr %pb0
  %product0 = fmul double %a0, %b0
  %pa1 = getelementptr inbounds i8, ptr %a, i64 8
  %pb1 = getelementptr inbounds i8, ptr %b, i64 8
  %a1 = load double, ptr %pa1
  %b1 = load double, ptr %pb1
  %product1 = fmul double %a1, %b1
  %sum = fadd double %product0, %product1
  ret double %sum
}
