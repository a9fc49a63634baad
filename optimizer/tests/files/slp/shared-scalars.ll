; The first tree leaves one lane of %a as a scalar and extracts the other. The second tree still reuses its vectors.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3
define void @butterfly(ptr noalias %a, ptr noalias %b, double %re, double %im) {
  %a.at = getelementptr inbounds i8, ptr %a, i64 8
  %b.at = getelementptr inbounds i8, ptr %b, i64 8
  %a.re = load double, ptr %a
  %a.im = load double, ptr %a.at
  %low.re = fsub double %a.re, %re
  %low.im = fsub double %a.im, %im
  store double %low.re, ptr %b
  store double %low.im, ptr %b.at
  %high.re = fadd double %a.re, %re
  %high.im = fadd double %a.im, %im
  store double %high.re, ptr %a
  store double %high.im, ptr %a.at
  ret void
}
