; AArch64 keeps 64 bits of a vector across a call, and most intrinsics are no calls.
; flags: -passes=slp-vectorizer
target triple = "aarch64"

declare void @work()

define void @narrow(ptr %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  call void @work()
  store i32 %x0, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %x1, ptr %out.1, align 4
  ret void
}

define void @wide(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  call void @work()
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @instruction(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %root = call double @llvm.sqrt.f64(double 2.0)
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @library(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %sine = call double @llvm.sin.f64(double 2.0)
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}
