; The back end turns each function into one access and a byte swap, so all are left alone.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3
define i32 @read_be32(ptr %p) {
  %b0 = load i8, ptr %p
  %p1 = getelementptr inbounds i8, ptr %p, i64 1
  %b1 = load i8, ptr %p1
  %p2 = getelementptr inbounds i8, ptr %p, i64 2
  %b2 = load i8, ptr %p2
  %p3 = getelementptr inbounds i8, ptr %p, i64 3
  %b3 = load i8, ptr %p3
  %w0 = zext i8 %b0 to i32
  %w1 = zext i8 %b1 to i32
  %w2 = zext i8 %b2 to i32
  %w3 = zext i8 %b3 to i32
  %s0 = shl nuw i32 %w0, 24
  %s1 = shl nuw nsw i32 %w1, 16
  %s2 = shl nuw nsw i32 %w2, 8
  %top = or disjoint i32 %s0, %s1
  %most = or disjoint i32 %top, %s2
  %all = or disjoint i32 %most, %w3
  ret i32 %all
}

define i64 @read_be64(ptr %p) {
  %p0 = getelementptr inbounds i8, ptr %p, i64 0
  %b0 = load i8, ptr %p0
  %w0 = zext i8 %b0 to i64
  %s0 = shl nuw i64 %w0, 56
  %p1 = getelementptr inbounds i8, ptr %p, i64 1
  %b1 = load i8, ptr %p1
  %w1 = zext i8 %b1 to i64
  %s1 = shl nuw i64 %w1, 48
  %o1 = or disjoint i64 %s0, %s1
  %p2 = getelementptr inbounds i8, ptr %p, i64 2
  %b2 = load i8, ptr %p2
  %w2 = zext i8 %b2 to i64
  %s2 = shl nuw i64 %w2, 40
  %o2 = or disjoint i64 %o1, %s2
  %p3 = getelementptr inbounds i8, ptr %p, i64 3
  %b3 = load i8, ptr %p3
  %w3 = zext i8 %b3 to i64
  %s3 = shl nuw i64 %w3, 32
  %o3 = or disjoint i64 %o2, %s3
  %p4 = getelementptr inbounds i8, ptr %p, i64 4
  %b4 = load i8, ptr %p4
  %w4 = zext i8 %b4 to i64
  %s4 = shl nuw i64 %w4, 24
  %o4 = or disjoint i64 %o3, %s4
  %p5 = getelementptr inbounds i8, ptr %p, i64 5
  %b5 = load i8, ptr %p5
  %w5 = zext i8 %b5 to i64
  %s5 = shl nuw i64 %w5, 16
  %o5 = or disjoint i64 %o4, %s5
  %p6 = getelementptr inbounds i8, ptr %p, i64 6
  %b6 = load i8, ptr %p6
  %w6 = zext i8 %b6 to i64
  %s6 = shl nuw i64 %w6, 8
  %o6 = or disjoint i64 %o5, %s6
  %p7 = getelementptr inbounds i8, ptr %p, i64 7
  %b7 = load i8, ptr %p7
  %w7 = zext i8 %b7 to i64
  %o7 = or disjoint i64 %o6, %w7
  ret i64 %o7
}

define void @write_be32(ptr %p, i32 %x) {
  %s0 = lshr i32 %x, 24
  %b0 = trunc i32 %s0 to i8
  %p0 = getelementptr inbounds i8, ptr %p, i64 0
  store i8 %b0, ptr %p0
  %s1 = lshr i32 %x, 16
  %b1 = trunc i32 %s1 to i8
  %p1 = getelementptr inbounds i8, ptr %p, i64 1
  store i8 %b1, ptr %p1
  %s2 = lshr i32 %x, 8
  %b2 = trunc i32 %s2 to i8
  %p2 = getelementptr inbounds i8, ptr %p, i64 2
  store i8 %b2, ptr %p2
  %b3 = trunc i32 %x to i8
  %p3 = getelementptr inbounds i8, ptr %p, i64 3
  store i8 %b3, ptr %p3
  ret void
}
