; Each interchange keeps the flags that still hold, and no others.
; flags: -passes=slp-vectorizer
target triple = "aarch64"

define void @powers_of_two_become_a_shift(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = udiv exact i32 %x0, 4
  %r1 = lshr exact i32 %x1, 1
  %r2 = udiv exact i32 %x2, -2147483648
  %r3 = udiv exact i32 %x3, 8
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}

define void @sub_loses_nuw(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = add nuw nsw i32 %x0, 1
  %r1 = sub nuw nsw i32 %x1, 2
  %r2 = add nuw nsw i32 %x2, 3
  %r3 = sub nuw nsw i32 %x3, 4
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}

define void @the_least_constant_loses_nsw(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = add nsw i32 %x0, 1
  %r1 = sub nsw i32 %x1, -2147483648
  %r2 = add nsw i32 %x2, 3
  %r3 = add nsw i32 %x3, 4
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}

define void @shl_keeps_both(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = mul nuw nsw i32 %x0, 3
  %r1 = shl nuw nsw i32 %x1, 30
  %r2 = mul nuw nsw i32 %x2, 5
  %r3 = mul nuw nsw i32 %x3, 7
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}

define void @shl_into_the_sign_loses_nsw(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = mul nuw nsw i32 %x0, 3
  %r1 = shl nuw nsw i32 %x1, 31
  %r2 = mul nuw nsw i32 %x2, 5
  %r3 = mul nuw nsw i32 %x3, 7
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}

define void @a_shift_by_the_width_has_no_divisor(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = udiv i32 %x0, 3
  %r1 = lshr i32 %x1, 32
  %r2 = udiv i32 %x2, 5
  %r3 = udiv i32 %x3, 7
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}
