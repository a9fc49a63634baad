; A reordered reduction drops its wrap flags, and floats are reordered only under reassoc.
; flags: -passes=slp-vectorizer -mattr=+avx2
target triple = "x86_64-linux-gnu"

define i32 @wraps(ptr %in) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %in.4 = getelementptr inbounds i8, ptr %in, i64 16
  %x4 = load i32, ptr %in.4, align 4
  %s1 = add nsw i32 %x0, %x1
  %s2 = add nsw i32 %s1, %x2
  %s3 = add nsw i32 %s2, %x3
  %s4 = add nsw i32 %s3, %x4
  ret i32 %s4
}

define i32 @maximum(ptr %in) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %s1 = call i32 @llvm.umax.i32(i32 %x0, i32 %x1)
  %s2 = call i32 @llvm.umax.i32(i32 %s1, i32 %x2)
  %s3 = call i32 @llvm.umax.i32(i32 %s2, i32 %x3)
  ret i32 %s3
}

define float @reassoc(ptr %in) {
  %x0 = load float, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load float, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load float, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load float, ptr %in.3, align 4
  %s1 = fadd reassoc float %x0, %x1
  %s2 = fadd reassoc float %s1, %x2
  %s3 = fadd reassoc float %s2, %x3
  ret float %s3
}

define float @strict(ptr %in) {
  %x0 = load float, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load float, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load float, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load float, ptr %in.3, align 4
  %s1 = fadd nnan float %x0, %x1
  %s2 = fadd nnan float %s1, %x2
  %s3 = fadd nnan float %s2, %x3
  ret float %s3
}

define i1 @select_needs_a_freeze(ptr %in) {
  %x0 = load i32, ptr %in, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %c0 = icmp sgt i32 %x0, 9
  %c1 = icmp sgt i32 %x1, 9
  %c2 = icmp sgt i32 %x2, 9
  %c3 = icmp sgt i32 %x3, 9
  %s1 = select i1 %c0, i1 %c1, i1 false
  %s2 = select i1 %s1, i1 %c2, i1 false
  %s3 = select i1 %s2, i1 %c3, i1 false
  ret i1 %s3
}
