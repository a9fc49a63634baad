; What must not be cloned, and functions that are not to grow. Each remark gives the reason.
; flags: -passes=dfa-jump-threading

@label = global ptr blockaddress(@address_taken, %loop)
declare void @barrier() convergent
declare void @plain()
declare void @takes(ptr preallocated(i32))
declare target("spirv.Image") @handle()
declare token @llvm.experimental.convergence.entry()
attributes #0 = { noduplicate }
attributes #1 = { noinline optnone }

define void @convergent() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @barrier()
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @through_cast() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void bitcast (void ()* @barrier to void (i32)*)(i32 0)
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @quoted_intrinsic() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @"llvm.amdgcn.wave.barrier"() nounwind
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @annotation() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @llvm.codeview.annotation(metadata !{!"once"})
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @target_type() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  %handle = call target("spirv.Image") @handle()
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @token_user() {
entry:
  %token = call token @llvm.call.preallocated.setup(i32 1)
  %argument = call ptr @llvm.call.preallocated.arg(token %token, i32 0) preallocated(i32)
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @takes(ptr preallocated(i32) %argument) [ "preallocated"(token %token) ]
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @implied_by_intrinsic() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @llvm.amdgcn.s.barrier()
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @noduplicate() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @plain() #0
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @address_taken() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @alloca() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  %slot = alloca i32
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @optsize() optsize {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @minsize() minsize {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @optnone() #1 {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @tokens() convergent {
entry:
  %token = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}
