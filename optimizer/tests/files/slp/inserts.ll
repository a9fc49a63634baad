; Lanes that are not inserted keep what they had.
; flags: -passes=slp-vectorizer
target triple = "x86_64-linux-gnu"

define <4 x float> @all(ptr %in, <4 x float> %base) {
  %x0 = load float, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load float, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load float, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load float, ptr %in.3, align 4
  %r0 = fmul float %x0, %x3
  %v0 = insertelement <4 x float> poison, float %r0, i32 0
  %r1 = fmul float %x1, %x2
  %v1 = insertelement <4 x float> %v0, float %r1, i32 1
  %r2 = fmul float %x2, %x1
  %v2 = insertelement <4 x float> %v1, float %r2, i32 2
  %r3 = fmul float %x3, %x0
  %v3 = insertelement <4 x float> %v2, float %r3, i32 3
  ret <4 x float> %v3
}

define <4 x float> @onto_a_vector(ptr %in, <4 x float> %base) {
  %x0 = load float, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load float, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load float, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load float, ptr %in.3, align 4
  %r0 = fmul float %x0, %x3
  %v0 = insertelement <4 x float> %base, float %r0, i32 0
  %r1 = fmul float %x1, %x2
  %v1 = insertelement <4 x float> %v0, float %r1, i32 1
  %r2 = fmul float %x2, %x1
  %v2 = insertelement <4 x float> %v1, float %r2, i32 2
  ret <4 x float> %v2
}

define <4 x float> @onto_undef(ptr %in, <4 x float> %base) {
  %x0 = load float, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load float, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load float, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load float, ptr %in.3, align 4
  %r0 = fmul float %x0, %x3
  %v0 = insertelement <4 x float> undef, float %r0, i32 0
  %r1 = fmul float %x1, %x2
  %v1 = insertelement <4 x float> %v0, float %r1, i32 1
  %r2 = fmul float %x2, %x1
  %v2 = insertelement <4 x float> %v1, float %r2, i32 2
  ret <4 x float> %v2
}
