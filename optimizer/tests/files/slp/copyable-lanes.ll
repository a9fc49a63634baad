; A lane without the operation takes its identity.
; flags: -passes=slp-vectorizer
target triple = "aarch64"

define void @add(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = add nsw i32 %x0, 1
  %r2 = add nsw i32 %x2, 3
  %r3 = add nsw i32 %x3, 4
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %x1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}

define void @udiv(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = udiv i32 %x0, 3
  %r1 = udiv i32 %x1, 5
  %r3 = udiv i32 %x3, 7
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %x2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}

define void @a_loaded_float_keeps_its_bits(ptr %in, ptr %out) {
  %x0 = load float, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load float, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load float, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load float, ptr %in.3, align 4
  %r0 = fadd fast float %x0, 1.0
  %r2 = fadd fast float %x2, 3.0
  %r3 = fadd fast float %x3, 4.0
  store float %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store float %x1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store float %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store float %r3, ptr %out.3, align 4
  ret void
}

define void @a_computed_float_needs_no_blend(ptr %in, ptr %out) {
  %x0 = load double, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load double, ptr %in.1, align 8
  %m0 = fmul double %x0, 3.0
  %r1 = fmul double %x1, 5.0
  %r0 = fadd nnan ninf nsz double %m0, 1.0
  store double %r0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store double %r1, ptr %out.1, align 8
  ret void
}
