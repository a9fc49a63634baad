; A vector that would live across a call is refused, and taken without the call.
; flags: -passes=slp-vectorizer
target triple = "x86_64-linux-gnu"

declare void @work()

define void @side_path_with_call(ptr %in, ptr %out, i1 %c) {
entry:
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  br i1 %c, label %side, label %join
side:
  call void @work()
  br label %join
join:
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @side_path_without_call(ptr %in, ptr %out, i1 %c) {
entry:
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @loop_between_with_call(ptr %in, ptr %out, i1 %c) {
entry:
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  br label %loop
loop:
  call void @work()
  br i1 %c, label %loop, label %after
after:
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @loop_between_without_call(ptr %in, ptr %out, i1 %c) {
entry:
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  br label %loop
loop:
  br i1 %c, label %loop, label %after
after:
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @loop_around_the_use_with_call(ptr %in, ptr %out, i1 %c) {
entry:
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  br label %loop
loop:
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  call void @work()
  br i1 %c, label %loop, label %after
after:
  ret void
}

define void @loop_around_the_use_without_call(ptr %in, ptr %out, i1 %c) {
entry:
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  br label %loop
loop:
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  br i1 %c, label %loop, label %after
after:
  ret void
}

define void @call_on_no_path_to_the_use(ptr %in, ptr %out, i1 %c) {
entry:
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  br i1 %c, label %away, label %join
away:
  call void @work()
  ret void
join:
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}
