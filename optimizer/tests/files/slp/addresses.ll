; An index that may wrap gives no neighbour. A missing alignment is that of the element. Padded types stay scalar.
; flags: -passes=slp-vectorizer
target triple = "x86_64-linux-gnu"

define void @nsw(ptr %in, ptr %out, i32 %i) {
  %j = add nsw i32 %i, 1
  %i.wide = sext i32 %i to i64
  %j.wide = sext i32 %j to i64
  %first = getelementptr i64, ptr %in, i64 %i.wide
  %second = getelementptr i64, ptr %in, i64 %j.wide
  %x0 = load i64, ptr %first
  %x1 = load i64, ptr %second
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @nuw(ptr %in, ptr %out, i32 %i) {
  %j = add nuw i32 %i, 1
  %i.wide = zext i32 %i to i64
  %j.wide = zext i32 %j to i64
  %first = getelementptr i64, ptr %in, i64 %i.wide
  %second = getelementptr i64, ptr %in, i64 %j.wide
  %x0 = load i64, ptr %first
  %x1 = load i64, ptr %second
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @may_wrap(ptr %in, ptr %out, i32 %i) {
  %j = add nuw i32 %i, 1
  %i.wide = sext i32 %i to i64
  %j.wide = sext i32 %j to i64
  %first = getelementptr i64, ptr %in, i64 %i.wide
  %second = getelementptr i64, ptr %in, i64 %j.wide
  %x0 = load i64, ptr %first
  %x1 = load i64, ptr %second
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @fields(ptr %in, ptr %out) {
  %first = getelementptr { i8, i64, i64 }, ptr %in, i64 1, i32 1
  %second = getelementptr i8, ptr %in, i64 40
  %x0 = load i64, ptr %first
  %x1 = load i64, ptr %second
  store i64 %x0, ptr %out, align 8
  %out.1 = getelementptr inbounds i8, ptr %out, i64 8
  store i64 %x1, ptr %out.1, align 8
  ret void
}

define void @bits(ptr %in, ptr %out) {
  %x0 = load i1, ptr %in, align 1
  %in.1 = getelementptr inbounds i8, ptr %in, i64 1
  %x1 = load i1, ptr %in.1, align 1
  %in.2 = getelementptr inbounds i8, ptr %in, i64 2
  %x2 = load i1, ptr %in.2, align 1
  %in.3 = getelementptr inbounds i8, ptr %in, i64 3
  %x3 = load i1, ptr %in.3, align 1
  store i1 %x0, ptr %out, align 1
  %out.1 = getelementptr inbounds i8, ptr %out, i64 1
  store i1 %x1, ptr %out.1, align 1
  %out.2 = getelementptr inbounds i8, ptr %out, i64 2
  store i1 %x2, ptr %out.2, align 1
  %out.3 = getelementptr inbounds i8, ptr %out, i64 3
  store i1 %x3, ptr %out.3, align 1
  ret void
}

define void @three_bytes(ptr %in, ptr %out) {
  %x0 = load i24, ptr %in, align 1
  %in.1 = getelementptr inbounds i8, ptr %in, i64 3
  %x1 = load i24, ptr %in.1, align 1
  %in.2 = getelementptr inbounds i8, ptr %in, i64 6
  %x2 = load i24, ptr %in.2, align 1
  %in.3 = getelementptr inbounds i8, ptr %in, i64 9
  %x3 = load i24, ptr %in.3, align 1
  store i24 %x0, ptr %out, align 1
  %out.1 = getelementptr inbounds i8, ptr %out, i64 3
  store i24 %x1, ptr %out.1, align 1
  %out.2 = getelementptr inbounds i8, ptr %out, i64 6
  store i24 %x2, ptr %out.2, align 1
  %out.3 = getelementptr inbounds i8, ptr %out, i64 9
  store i24 %x3, ptr %out.3, align 1
  ret void
}
