; A vector instruction gets only the metadata that holds for all of its lanes.
; flags: -passes=slp-vectorizer -slp-threshold=-100
target triple = "aarch64"

; The copied lane has to come out exact, so the division may not be approximate.
define void @copied_lane(ptr %out, float %x, float %y, i32 %n) {
  %rough = fdiv float %x, %y, !fpmath !0
  %exact = sitofp i32 %n to float
  store float %rough, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store float %exact, ptr %out.1, align 4
  ret void
}

define void @no_copied_lane(ptr %out, float %x, float %y) {
  %first = fdiv float %x, %y, !fpmath !0
  %second = fdiv float %y, %x, !fpmath !0
  store float %first, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store float %second, ptr %out.1, align 4
  ret void
}

; In the oldest form of tag, the second item is the type's parent and not what is accessed.
define void @scalar_tags(ptr %out) {
  store i32 1, ptr %out, align 4, !tbaa !2
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store i32 2, ptr %out.1, align 4, !tbaa !3
  ret void
}

!0 = !{float 2.5}
!1 = !{!"root"}
!2 = !{!"int", !1, i64 0}
!3 = !{!"enum", !1, i64 0}
