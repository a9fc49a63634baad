; flags: -passes=structurizecfg
; A loop keeps its metadata, on its new latch, only if all its back edges had the same. Branch weights stay only on a
; branch that still makes the same choice.
declare i1 @more()

define void @moves_to_the_new_latch() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %a = call i1 @more()
  br i1 %a, label %body, label %exit, !prof !3
body:
  %b = call i1 @more()
  br i1 %b, label %inner, label %next, !llvm.loop !0, !prof !3
next:
  br label %outer, !llvm.loop !1
exit:
  ret void
}

define void @two_loops_with_one_header() {
entry:
  br label %header
header:
  %a = call i1 @more()
  br i1 %a, label %header, label %rest, !llvm.loop !0
rest:
  %b = call i1 @more()
  br i1 %b, label %header, label %exit, !llvm.loop !1
exit:
  ret void
}

define void @irreducible(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = call i1 @more()
  br i1 %a, label %right, label %exit
right:
  br label %left, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1}
!2 = !{!"llvm.loop.mustprogress"}
!3 = !{!"branch_weights", i32 9, i32 1}
