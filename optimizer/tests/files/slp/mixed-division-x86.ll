; The same bundle is more expensive than its scalars here.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

define void @mixed(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r0 = udiv i32 %x0, 3
  %r1 = lshr i32 %x1, 2
  %r2 = udiv i32 %x2, 7
  %r3 = lshr i32 %x3, 4
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}
