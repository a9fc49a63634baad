; The second load must pass the first store.
; flags: -passes=slp-vectorizer
target triple = "x86_64-linux-gnu"

declare void @work()

@a = global [2 x i64] zeroinitializer
@b = global [2 x i64] zeroinitializer
@same = alias [2 x i64], ptr @a

define void @may_alias(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @noalias(ptr noalias %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @call_between(ptr noalias %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  call void @work()
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @volatile_between(ptr noalias %in, ptr %out, ptr %port) {
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  store volatile i8 0, ptr %port
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @overlap(ptr %in) {
  %out = getelementptr i8, ptr %in, i64 8
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @disjoint_offsets(ptr %in) {
  %out = getelementptr i8, ptr %in, i64 16
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @two_variables() {
  %in = getelementptr i8, ptr @a, i64 0
  %out = getelementptr i8, ptr @b, i64 0
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @an_alias(i64 %i) {
  %in = getelementptr i8, ptr @a, i64 0
  %out = getelementptr i8, ptr @same, i64 %i
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @private_alloca(ptr %p) {
  %out = alloca [2 x i64]
  %in = load ptr, ptr %p
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @captured_alloca(ptr %p) {
  %out = alloca [3 x i64]
  store ptr %out, ptr %p
  %in = load ptr, ptr %p
  %x0 = load i64, ptr %in, align 8
  store i64 %x0, ptr %out, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @other_type(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8, !tbaa !4
  store i64 %x0, ptr %out, align 8, !tbaa !5
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8, !tbaa !4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8, !tbaa !5
  ret void
}

define void @char(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8, !tbaa !6
  store i64 %x0, ptr %out, align 8, !tbaa !5
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8, !tbaa !6
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8, !tbaa !5
  ret void
}

define void @other_field(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8, !tbaa !8
  store i64 %x0, ptr %out, align 8, !tbaa !9
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8, !tbaa !8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8, !tbaa !9
  ret void
}

define void @field_and_its_type(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8, !tbaa !8
  store i64 %x0, ptr %out, align 8, !tbaa !4
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8, !tbaa !8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8, !tbaa !4
  ret void
}

define void @scopes(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8, !alias.scope !12
  store i64 %x0, ptr %out, align 8, !noalias !12
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8, !alias.scope !12
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8, !noalias !12
  ret void
}

define void @same_scope(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8, !alias.scope !12
  store i64 %x0, ptr %out, align 8, !alias.scope !12
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8, !alias.scope !12
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8, !alias.scope !12
  ret void
}

define void @fields_share_a_tag(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8, !tbaa !8, !range !13, !nontemporal !14
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8, !tbaa !9, !range !13
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"long", !1, i64 0}
!3 = !{!"long long", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{!"pair", !2, i64 0, !2, i64 8}
!8 = !{!7, !2, i64 0}
!9 = !{!7, !2, i64 8}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = !{!11}
!13 = !{i64 0, i64 9}
!14 = !{i32 1}
