; Without a target there are no costs.
; flags: -passes=slp-vectorizer

define void @copy(ptr %in, ptr %out) {
  %x0 = load i64, ptr %in, align 8
  %in.1 = getelementptr inbounds i8, ptr %in, i64 8
  %x1 = load i64, ptr %in.1, align 8
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}
