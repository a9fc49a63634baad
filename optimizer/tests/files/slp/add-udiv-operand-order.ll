; Whichever way round the additions are written, there is one load of four lanes and the cost is the same.
; flags: -passes=slp-vectorizer -mcpu=x86-64-v3
target triple = "x86_64-linux-gnu"

define void @loads_first(ptr %in, ptr %out, i32 %a0, i32 %a1, i32 %a2, i32 %a3) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %y0 = add nsw i32 %a0, 1146
  %y1 = add nsw i32 %a1, 146
  %y2 = add nsw i32 %a2, 42
  %y3 = add nsw i32 %a3, 7
  %r0 = add nsw i32 %x0, %y0
  %r1 = add nsw i32 %x1, %y1
  %r2 = udiv i32 %x2, %y2
  %r3 = add nsw i32 %x3, %y3
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}

define void @loads_second(ptr %in, ptr %out, i32 %a0, i32 %a1, i32 %a2, i32 %a3) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %y0 = add nsw i32 %a0, 1146
  %y1 = add nsw i32 %a1, 146
  %y2 = add nsw i32 %a2, 42
  %y3 = add nsw i32 %a3, 7
  %r0 = add nsw i32 %y0, %x0
  %r1 = add nsw i32 %y1, %x1
  %r2 = udiv i32 %x2, %y2
  %r3 = add nsw i32 %y3, %x3
  store i32 %r0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret void
}
