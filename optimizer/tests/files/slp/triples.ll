; The vectors have three and six lanes, and no access reaches past the last point.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

define void @point(ptr noalias %in, ptr noalias %out) {
  %a0.at = getelementptr inbounds float, ptr %in, i64 0
  %a0 = load float, ptr %a0.at
  %b0 = fmul float %a0, %a0
  %c0 = fadd float %b0, 1.0
  %d0 = fmul float %c0, %a0
  %e0 = fsub float %d0, %b0
  %e0.to = getelementptr inbounds float, ptr %out, i64 0
  store float %e0, ptr %e0.to
  %a1.at = getelementptr inbounds float, ptr %in, i64 1
  %a1 = load float, ptr %a1.at
  %b1 = fmul float %a1, %a1
  %c1 = fadd float %b1, 1.0
  %d1 = fmul float %c1, %a1
  %e1 = fsub float %d1, %b1
  %e1.to = getelementptr inbounds float, ptr %out, i64 1
  store float %e1, ptr %e1.to
  %a2.at = getelementptr inbounds float, ptr %in, i64 2
  %a2 = load float, ptr %a2.at
  %b2 = fmul float %a2, %a2
  %c2 = fadd float %b2, 1.0
  %d2 = fmul float %c2, %a2
  %e2 = fsub float %d2, %b2
  %e2.to = getelementptr inbounds float, ptr %out, i64 2
  store float %e2, ptr %e2.to
  ret void
}

define void @two_points(ptr noalias %in, ptr noalias %out) {
  %a0.at = getelementptr inbounds float, ptr %in, i64 0
  %a0 = load float, ptr %a0.at
  %b0 = fmul float %a0, %a0
  %c0 = fadd float %b0, 1.0
  %d0 = fmul float %c0, %a0
  %e0 = fsub float %d0, %b0
  %e0.to = getelementptr inbounds float, ptr %out, i64 0
  store float %e0, ptr %e0.to
  %a1.at = getelementptr inbounds float, ptr %in, i64 1
  %a1 = load float, ptr %a1.at
  %b1 = fmul float %a1, %a1
  %c1 = fadd float %b1, 1.0
  %d1 = fmul float %c1, %a1
  %e1 = fsub float %d1, %b1
  %e1.to = getelementptr inbounds float, ptr %out, i64 1
  store float %e1, ptr %e1.to
  %a2.at = getelementptr inbounds float, ptr %in, i64 2
  %a2 = load float, ptr %a2.at
  %b2 = fmul float %a2, %a2
  %c2 = fadd float %b2, 1.0
  %d2 = fmul float %c2, %a2
  %e2 = fsub float %d2, %b2
  %e2.to = getelementptr inbounds float, ptr %out, i64 2
  store float %e2, ptr %e2.to
  %a3.at = getelementptr inbounds float, ptr %in, i64 3
  %a3 = load float, ptr %a3.at
  %b3 = fmul float %a3, %a3
  %c3 = fadd float %b3, 1.0
  %d3 = fmul float %c3, %a3
  %e3 = fsub float %d3, %b3
  %e3.to = getelementptr inbounds float, ptr %out, i64 3
  store float %e3, ptr %e3.to
  %a4.at = getelementptr inbounds float, ptr %in, i64 4
  %a4 = load float, ptr %a4.at
  %b4 = fmul float %a4, %a4
  %c4 = fadd float %b4, 1.0
  %d4 = fmul float %c4, %a4
  %e4 = fsub float %d4, %b4
  %e4.to = getelementptr inbounds float, ptr %out, i64 4
  store float %e4, ptr %e4.to
  %a5.at = getelementptr inbounds float, ptr %in, i64 5
  %a5 = load float, ptr %a5.at
  %b5 = fmul float %a5, %a5
  %c5 = fadd float %b5, 1.0
  %d5 = fmul float %c5, %a5
  %e5 = fsub float %d5, %b5
  %e5.to = getelementptr inbounds float, ptr %out, i64 5
  store float %e5, ptr %e5.to
  ret void
}
