; A swifterror alloca cannot leave its loop through a phi.
; flags: -passes=unify-loop-exits,structurizecfg
target triple = "x86_64-unknown-linux-gnu"
declare swiftcc void @fail(ptr swifterror)
define void @run(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %body ]
  %end = icmp eq i32 %i, %n
  br i1 %end, label %out, label %body
body:
  %err = alloca swifterror ptr
  %j = add i32 %i, 1
  %bad = icmp eq i32 %j, 7
  br i1 %bad, label %raise, label %loop
raise:
  call swiftcc void @fail(ptr swifterror %err)
  br label %out
out:
  ret void
}
