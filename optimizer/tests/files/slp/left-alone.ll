; Each of these is left alone, with a remark.
; flags: -passes=slp-vectorizer
target triple = "x86_64-linux-gnu"

define void @optnone(ptr %in, ptr %out) noinline optnone {
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @kernel(ptr %in, ptr %out) noimplicitfloat {
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @no_sse(ptr %in, ptr %out) "target-features"="-sse" {
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}
