; In the first two functions, the vector adds 1 to the cost of %body, and saves 3 in %exit.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

; This pays.
define void @once(ptr noalias %out, ptr noalias %in) {
entry:
  br label %body
body:
  %x0 = load volatile i32, ptr %in
  %x1 = load volatile i32, ptr %in
  %x2 = load volatile i32, ptr %in
  %x3 = load volatile i32, ptr %in
  %y0 = xor i32 %x0, 3
  %y1 = xor i32 %x1, 5
  %y2 = xor i32 %x2, 7
  %y3 = xor i32 %x3, 9
  %done = load volatile i1, ptr %in
  br label %exit
exit:
  %q0 = getelementptr inbounds i8, ptr %out, i64 0
  store i32 %y0, ptr %q0
  %q1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %y1, ptr %q1
  %q2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %y2, ptr %q2
  %q3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %y3, ptr %q3
  ret void
}

; This would slow the loop down.
define void @in_a_loop(ptr noalias %out, ptr noalias %in) {
entry:
  br label %body
body:
  %x0 = load volatile i32, ptr %in
  %x1 = load volatile i32, ptr %in
  %x2 = load volatile i32, ptr %in
  %x3 = load volatile i32, ptr %in
  %y0 = xor i32 %x0, 3
  %y1 = xor i32 %x1, 5
  %y2 = xor i32 %x2, 7
  %y3 = xor i32 %x3, 9
  %done = load volatile i1, ptr %in
  br i1 %done, label %exit, label %body
exit:
  %q0 = getelementptr inbounds i8, ptr %out, i64 0
  store i32 %y0, ptr %q0
  %q1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %y1, ptr %q1
  %q2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %y2, ptr %q2
  %q3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %y3, ptr %q3
  ret void
}

; The pair has two users, but is tried only once. Its gain outside the loop does not pay for its loss inside.
define void @tried_once(ptr %a, ptr %out, i1 %again) {
entry:
  %a.at = getelementptr double, ptr %a, i64 1
  %x = load double, ptr %a
  %y = load double, ptr %a.at
  %x.square = fmul double %x, %x
  %y.square = fmul double %y, %y
  br label %loop
loop:
  %u = load volatile double, ptr %out
  %v = load volatile double, ptr %out
  %left = fadd double %x.square, %u
  %right = fadd double %y.square, %v
  %less = fcmp olt double %left, %right
  store volatile i1 %less, ptr %out
  %same = fcmp oeq double %left, %right
  store volatile i1 %same, ptr %out
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
