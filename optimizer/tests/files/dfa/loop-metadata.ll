; Only the inner loop, of one trip, is parallel. Threading leaves its latch closing the outer cycle, so its metadata
; must go. The small loop at the end stays the loop that it was, and keeps its own.
; flags: -passes=dfa-jump-threading

define void @f(ptr %from, ptr %to, i64 %count) {
entry:
  br label %outer
outer:
  %first = phi i32 [ 1, %entry ], [ 0, %outer.latch ]
  %index = phi i64 [ -1, %entry ], [ %next, %outer.latch ]
  br label %inner
inner:
  %state = phi i32 [ %first, %outer ], [ 1, %inner.latch ]
  switch i32 %state, label %after [ i32 0, label %inner.latch ]
inner.latch:
  %source = getelementptr i32, ptr %from, i64 %index
  %target = getelementptr i32, ptr %to, i64 %index
  %value = load i32, ptr %source, !llvm.access.group !2
  store i32 %value, ptr %target, !llvm.access.group !2
  br label %inner, !llvm.loop !0
after:
  br label %wait
wait:
  %busy = load volatile i1, ptr %from
  br i1 %busy, label %wait, label %outer.latch, !llvm.loop !3
outer.latch:
  %next = add i64 %index, 1
  %more = icmp slt i64 %next, %count
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}
!3 = distinct !{!3, !{!"llvm.loop.unroll.disable"}}
