; Each function copies four columns from one row of a table to another, which may be the same row.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

; Different columns never overlap, so this is vectorized.
define void @different_columns(ptr %table, i64 %i, i64 %j) {
  %from.offset = mul nsw i64 %i, 68
  %to.offset = mul nsw i64 %j, 68
  %from = getelementptr inbounds i8, ptr %table, i64 %from.offset
  %to = getelementptr inbounds i8, ptr %table, i64 %to.offset
  %p0 = getelementptr inbounds i8, ptr %from, i64 0
  %q0 = getelementptr inbounds i8, ptr %to, i64 0
  %x0 = load i32, ptr %p0
  store i32 %x0, ptr %q0
  %p1 = getelementptr inbounds i8, ptr %from, i64 4
  %q1 = getelementptr inbounds i8, ptr %to, i64 4
  %x1 = load i32, ptr %p1
  store i32 %x1, ptr %q1
  %p2 = getelementptr inbounds i8, ptr %from, i64 8
  %q2 = getelementptr inbounds i8, ptr %to, i64 8
  %x2 = load i32, ptr %p2
  store i32 %x2, ptr %q2
  %p3 = getelementptr inbounds i8, ptr %from, i64 12
  %q3 = getelementptr inbounds i8, ptr %to, i64 12
  %x3 = load i32, ptr %p3
  store i32 %x3, ptr %q3
  ret void
}

; The offset of a row may be any multiple of 4.
define void @product_may_wrap(ptr %table, i64 %i, i64 %j) {
  %from.offset = mul i64 %i, 68
  %to.offset = mul i64 %j, 68
  %from = getelementptr inbounds i8, ptr %table, i64 %from.offset
  %to = getelementptr inbounds i8, ptr %table, i64 %to.offset
  %p0 = getelementptr inbounds i8, ptr %from, i64 0
  %q0 = getelementptr inbounds i8, ptr %to, i64 0
  %x0 = load i32, ptr %p0
  store i32 %x0, ptr %q0
  %p1 = getelementptr inbounds i8, ptr %from, i64 4
  %q1 = getelementptr inbounds i8, ptr %to, i64 4
  %x1 = load i32, ptr %p1
  store i32 %x1, ptr %q1
  %p2 = getelementptr inbounds i8, ptr %from, i64 8
  %q2 = getelementptr inbounds i8, ptr %to, i64 8
  %x2 = load i32, ptr %p2
  store i32 %x2, ptr %q2
  %p3 = getelementptr inbounds i8, ptr %from, i64 12
  %q3 = getelementptr inbounds i8, ptr %to, i64 12
  %x3 = load i32, ptr %p3
  store i32 %x3, ptr %q3
  ret void
}

; The address may wrap around.
define void @address_may_wrap(ptr %table, i64 %i, i64 %j) {
  %from.offset = mul nsw i64 %i, 68
  %to.offset = mul nsw i64 %j, 68
  %from = getelementptr i8, ptr %table, i64 %from.offset
  %to = getelementptr i8, ptr %table, i64 %to.offset
  %p0 = getelementptr inbounds i8, ptr %from, i64 0
  %q0 = getelementptr inbounds i8, ptr %to, i64 0
  %x0 = load i32, ptr %p0
  store i32 %x0, ptr %q0
  %p1 = getelementptr inbounds i8, ptr %from, i64 4
  %q1 = getelementptr inbounds i8, ptr %to, i64 4
  %x1 = load i32, ptr %p1
  store i32 %x1, ptr %q1
  %p2 = getelementptr inbounds i8, ptr %from, i64 8
  %q2 = getelementptr inbounds i8, ptr %to, i64 8
  %x2 = load i32, ptr %p2
  store i32 %x2, ptr %q2
  %p3 = getelementptr inbounds i8, ptr %from, i64 12
  %q3 = getelementptr inbounds i8, ptr %to, i64 12
  %x3 = load i32, ptr %p3
  store i32 %x3, ptr %q3
  ret void
}

; The rows are closer than they are long.
define void @rows_overlap(ptr %table, i64 %i, i64 %j) {
  %from.offset = mul nsw i64 %i, 4
  %to.offset = mul nsw i64 %j, 4
  %from = getelementptr inbounds i8, ptr %table, i64 %from.offset
  %to = getelementptr inbounds i8, ptr %table, i64 %to.offset
  %p0 = getelementptr inbounds i8, ptr %from, i64 0
  %q0 = getelementptr inbounds i8, ptr %to, i64 0
  %x0 = load i32, ptr %p0
  store i32 %x0, ptr %q0
  %p1 = getelementptr inbounds i8, ptr %from, i64 4
  %q1 = getelementptr inbounds i8, ptr %to, i64 4
  %x1 = load i32, ptr %p1
  store i32 %x1, ptr %q1
  %p2 = getelementptr inbounds i8, ptr %from, i64 8
  %q2 = getelementptr inbounds i8, ptr %to, i64 8
  %x2 = load i32, ptr %p2
  store i32 %x2, ptr %q2
  %p3 = getelementptr inbounds i8, ptr %from, i64 12
  %q3 = getelementptr inbounds i8, ptr %to, i64 12
  %x3 = load i32, ptr %p3
  store i32 %x3, ptr %q3
  ret void
}
