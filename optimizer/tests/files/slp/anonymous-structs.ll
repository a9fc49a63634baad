; Structs that have only a typedef have no name in their metadata.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

; The store between the lanes is to a struct with other fields, so one vector is stored.
define void @different_fields(ptr noalias %in, ptr %out, ptr %other) {
  %p0 = getelementptr inbounds i8, ptr %in, i64 0
  %q0 = getelementptr inbounds i8, ptr %out, i64 0
  %x0 = load float, ptr %p0
  store float %x0, ptr %q0, !tbaa !10
  %p1 = getelementptr inbounds i8, ptr %in, i64 4
  %q1 = getelementptr inbounds i8, ptr %out, i64 4
  %x1 = load float, ptr %p1
  store float %x1, ptr %q1, !tbaa !11
  store i64 0, ptr %other, !tbaa !20
  %p2 = getelementptr inbounds i8, ptr %in, i64 8
  %q2 = getelementptr inbounds i8, ptr %out, i64 8
  %x2 = load float, ptr %p2
  store float %x2, ptr %q2, !tbaa !12
  %p3 = getelementptr inbounds i8, ptr %in, i64 12
  %q3 = getelementptr inbounds i8, ptr %out, i64 12
  %x3 = load float, ptr %p3
  store float %x3, ptr %q3, !tbaa !13
  ret void
}

; The same struct is written a second time in the metadata, so the store may overwrite the first lane.
define void @same_fields(ptr noalias %in, ptr %out, ptr %other) {
  %p0 = getelementptr inbounds i8, ptr %in, i64 0
  %q0 = getelementptr inbounds i8, ptr %out, i64 0
  %x0 = load float, ptr %p0
  store float %x0, ptr %q0, !tbaa !10
  %p1 = getelementptr inbounds i8, ptr %in, i64 4
  %q1 = getelementptr inbounds i8, ptr %out, i64 4
  %x1 = load float, ptr %p1
  store float %x1, ptr %q1, !tbaa !11
  store float 0.0, ptr %other, !tbaa !21
  %p2 = getelementptr inbounds i8, ptr %in, i64 8
  %q2 = getelementptr inbounds i8, ptr %out, i64 8
  %x2 = load float, ptr %p2
  store float %x2, ptr %q2, !tbaa !12
  %p3 = getelementptr inbounds i8, ptr %in, i64 12
  %q3 = getelementptr inbounds i8, ptr %out, i64 12
  %x3 = load float, ptr %p3
  store float %x3, ptr %q3, !tbaa !13
  ret void
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"long", !0, i64 0}
!3 = !{!"", !1, i64 0, !1, i64 4, !1, i64 8, !1, i64 12}
!4 = !{!"", !2, i64 0}
!5 = !{!"", !1, i64 00, !1, i64 4, !1, i64 8, !1, i64 12}
!10 = !{!3, !1, i64 0}
!11 = !{!3, !1, i64 4}
!12 = !{!3, !1, i64 8}
!13 = !{!3, !1, i64 12}
!20 = !{!4, !2, i64 0}
!21 = !{!5, !1, i64 0}
