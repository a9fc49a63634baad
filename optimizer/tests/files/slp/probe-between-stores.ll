; A probe generates no code, so the stores around it are packed.
; flags: -passes=slp-vectorizer
target triple = "x86_64-unknown-linux-gnu"
declare void @llvm.pseudoprobe(i64, i64, i32, i64)
define void @f(ptr noalias %q, ptr noalias %p) {
  %a = load double, ptr %p
  %x = fmul double %a, 3.0
  store double %x, ptr %q
  call void @llvm.pseudoprobe(i64 11, i64 2, i32 0, i64 -1)
  %p1 = getelementptr double, ptr %p, i64 1
  %b = load double, ptr %p1
  %y = fmul double %b, 5.0
  %q1 = getelementptr double, ptr %q, i64 1
  store double %y, ptr %q1
  ret void
}
