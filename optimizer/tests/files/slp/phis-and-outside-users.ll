; Phis with alternating opcodes, and lanes that are needed as scalars too.
; flags: -passes=slp-vectorizer -mcpu=x86-64-v3
target triple = "x86_64-linux-gnu"

define void @accumulators(ptr %in, ptr %out) {
entry:
  br label %loop
loop:
  %s0 = phi double [ 0.0, %entry ], [ %r0, %loop ]
  %s1 = phi double [ 0.0, %entry ], [ %r1, %loop ]
  %s2 = phi double [ 0.0, %entry ], [ %r2, %loop ]
  %s3 = phi double [ 0.0, %entry ], [ %r3, %loop ]
  %x0 = load double, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load double, ptr %in.1, align 8
  %in.2 = getelementptr inbounds i8, ptr %in, i64 16
  %x2 = load double, ptr %in.2, align 8
  %in.3 = getelementptr inbounds i8, ptr %in, i64 24
  %x3 = load double, ptr %in.3, align 8
  %r0 = fadd double %s0, %x0
  %r1 = fsub double %s1, %x1
  %r2 = fadd double %s2, %x2
  %r3 = fsub double %s3, %x3
  %more = fcmp olt double %s1, 9.0
  br i1 %more, label %loop, label %done
done:
  store double %r0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store double %r1, ptr %out.1, align 8
  %out.2 = getelementptr inbounds i8, ptr %out, i64 16
  store double %r2, ptr %out.2, align 8
  %out.3 = getelementptr inbounds i8, ptr %out, i64 24
  store double %r3, ptr %out.3, align 8
  ret void
}

define i32 @early_user_moves_down(ptr noalias %in, ptr %out) {
  %x0 = load i32, ptr %in, align 4
  %r0 = call i32 @llvm.abs.i32(i32 %x0, i1 false)
  %twice = shl i32 %r0, 1
  store i32 %r0, ptr %out, align 4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 4
  %x1 = load i32, ptr %in.1, align 4
  %r1 = call i32 @llvm.abs.i32(i32 %x1, i1 true)
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 %r1, ptr %out.1, align 4
  %in.2 = getelementptr inbounds i8, ptr %in, i64 8
  %x2 = load i32, ptr %in.2, align 4
  %r2 = call i32 @llvm.abs.i32(i32 %x2, i1 true)
  %out.2 = getelementptr inbounds i8, ptr %out, i64 8
  store i32 %r2, ptr %out.2, align 4
  %in.3 = getelementptr inbounds i8, ptr %in, i64 12
  %x3 = load i32, ptr %in.3, align 4
  %r3 = call i32 @llvm.abs.i32(i32 %x3, i1 true)
  %out.3 = getelementptr inbounds i8, ptr %out, i64 12
  store i32 %r3, ptr %out.3, align 4
  ret i32 %twice
}
