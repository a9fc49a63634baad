; This mode sees no call.
; flags: -passes=slp-vectorizer -slp-spill-cost=none
target triple = "x86_64-linux-gnu"

declare void @work()

define void @in_the_block(ptr %in, ptr %out, i1 %c) {
entry:
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  call void @work()
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}
