; A scope whose declaration is cloned is retired; the other scope stays.
; flags: -passes=dfa-jump-threading

declare void @llvm.experimental.noalias.scope.decl(metadata)

define void @f(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %a = load i32, ptr %p, !alias.scope !3, !noalias !4
  store i32 %a, ptr %q, !alias.scope !4, !noalias !3
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0, !"outer"}
!3 = !{!1}
!4 = !{!2}
