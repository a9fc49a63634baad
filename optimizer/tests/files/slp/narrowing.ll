; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

; The largest product is 65,535.
define void @fits_16_bits(ptr noalias %out, ptr noalias %in) {
  %p0 = getelementptr inbounds i8, ptr %in, i64 0
  %q0 = getelementptr inbounds i8, ptr %out, i64 0
  %x0 = load i8, ptr %p0
  %wide0 = zext i8 %x0 to i32
  %product0 = mul nuw nsw i32 %wide0, 257
  %scaled0 = lshr i32 %product0, 9
  %y0 = trunc i32 %scaled0 to i8
  store i8 %y0, ptr %q0
  %p1 = getelementptr inbounds i8, ptr %in, i64 1
  %q1 = getelementptr inbounds i8, ptr %out, i64 1
  %x1 = load i8, ptr %p1
  %wide1 = zext i8 %x1 to i32
  %product1 = mul nuw nsw i32 %wide1, 257
  %scaled1 = lshr i32 %product1, 9
  %y1 = trunc i32 %scaled1 to i8
  store i8 %y1, ptr %q1
  %p2 = getelementptr inbounds i8, ptr %in, i64 2
  %q2 = getelementptr inbounds i8, ptr %out, i64 2
  %x2 = load i8, ptr %p2
  %wide2 = zext i8 %x2 to i32
  %product2 = mul nuw nsw i32 %wide2, 257
  %scaled2 = lshr i32 %product2, 9
  %y2 = trunc i32 %scaled2 to i8
  store i8 %y2, ptr %q2
  %p3 = getelementptr inbounds i8, ptr %in, i64 3
  %q3 = getelementptr inbounds i8, ptr %out, i64 3
  %x3 = load i8, ptr %p3
  %wide3 = zext i8 %x3 to i32
  %product3 = mul nuw nsw i32 %wide3, 257
  %scaled3 = lshr i32 %product3, 9
  %y3 = trunc i32 %scaled3 to i8
  store i8 %y3, ptr %q3
  %p4 = getelementptr inbounds i8, ptr %in, i64 4
  %q4 = getelementptr inbounds i8, ptr %out, i64 4
  %x4 = load i8, ptr %p4
  %wide4 = zext i8 %x4 to i32
  %product4 = mul nuw nsw i32 %wide4, 257
  %scaled4 = lshr i32 %product4, 9
  %y4 = trunc i32 %scaled4 to i8
  store i8 %y4, ptr %q4
  %p5 = getelementptr inbounds i8, ptr %in, i64 5
  %q5 = getelementptr inbounds i8, ptr %out, i64 5
  %x5 = load i8, ptr %p5
  %wide5 = zext i8 %x5 to i32
  %product5 = mul nuw nsw i32 %wide5, 257
  %scaled5 = lshr i32 %product5, 9
  %y5 = trunc i32 %scaled5 to i8
  store i8 %y5, ptr %q5
  %p6 = getelementptr inbounds i8, ptr %in, i64 6
  %q6 = getelementptr inbounds i8, ptr %out, i64 6
  %x6 = load i8, ptr %p6
  %wide6 = zext i8 %x6 to i32
  %product6 = mul nuw nsw i32 %wide6, 257
  %scaled6 = lshr i32 %product6, 9
  %y6 = trunc i32 %scaled6 to i8
  store i8 %y6, ptr %q6
  %p7 = getelementptr inbounds i8, ptr %in, i64 7
  %q7 = getelementptr inbounds i8, ptr %out, i64 7
  %x7 = load i8, ptr %p7
  %wide7 = zext i8 %x7 to i32
  %product7 = mul nuw nsw i32 %wide7, 257
  %scaled7 = lshr i32 %product7, 9
  %y7 = trunc i32 %scaled7 to i8
  store i8 %y7, ptr %q7
  ret void
}

; The largest product is 65,790.
define void @needs_17_bits(ptr noalias %out, ptr noalias %in) {
  %p0 = getelementptr inbounds i8, ptr %in, i64 0
  %q0 = getelementptr inbounds i8, ptr %out, i64 0
  %x0 = load i8, ptr %p0
  %wide0 = zext i8 %x0 to i32
  %product0 = mul nuw nsw i32 %wide0, 258
  %scaled0 = lshr i32 %product0, 9
  %y0 = trunc i32 %scaled0 to i8
  store i8 %y0, ptr %q0
  %p1 = getelementptr inbounds i8, ptr %in, i64 1
  %q1 = getelementptr inbounds i8, ptr %out, i64 1
  %x1 = load i8, ptr %p1
  %wide1 = zext i8 %x1 to i32
  %product1 = mul nuw nsw i32 %wide1, 258
  %scaled1 = lshr i32 %product1, 9
  %y1 = trunc i32 %scaled1 to i8
  store i8 %y1, ptr %q1
  %p2 = getelementptr inbounds i8, ptr %in, i64 2
  %q2 = getelementptr inbounds i8, ptr %out, i64 2
  %x2 = load i8, ptr %p2
  %wide2 = zext i8 %x2 to i32
  %product2 = mul nuw nsw i32 %wide2, 258
  %scaled2 = lshr i32 %product2, 9
  %y2 = trunc i32 %scaled2 to i8
  store i8 %y2, ptr %q2
  %p3 = getelementptr inbounds i8, ptr %in, i64 3
  %q3 = getelementptr inbounds i8, ptr %out, i64 3
  %x3 = load i8, ptr %p3
  %wide3 = zext i8 %x3 to i32
  %product3 = mul nuw nsw i32 %wide3, 258
  %scaled3 = lshr i32 %product3, 9
  %y3 = trunc i32 %scaled3 to i8
  store i8 %y3, ptr %q3
  %p4 = getelementptr inbounds i8, ptr %in, i64 4
  %q4 = getelementptr inbounds i8, ptr %out, i64 4
  %x4 = load i8, ptr %p4
  %wide4 = zext i8 %x4 to i32
  %product4 = mul nuw nsw i32 %wide4, 258
  %scaled4 = lshr i32 %product4, 9
  %y4 = trunc i32 %scaled4 to i8
  store i8 %y4, ptr %q4
  %p5 = getelementptr inbounds i8, ptr %in, i64 5
  %q5 = getelementptr inbounds i8, ptr %out, i64 5
  %x5 = load i8, ptr %p5
  %wide5 = zext i8 %x5 to i32
  %product5 = mul nuw nsw i32 %wide5, 258
  %scaled5 = lshr i32 %product5, 9
  %y5 = trunc i32 %scaled5 to i8
  store i8 %y5, ptr %q5
  %p6 = getelementptr inbounds i8, ptr %in, i64 6
  %q6 = getelementptr inbounds i8, ptr %out, i64 6
  %x6 = load i8, ptr %p6
  %wide6 = zext i8 %x6 to i32
  %product6 = mul nuw nsw i32 %wide6, 258
  %scaled6 = lshr i32 %product6, 9
  %y6 = trunc i32 %scaled6 to i8
  store i8 %y6, ptr %q6
  %p7 = getelementptr inbounds i8, ptr %in, i64 7
  %q7 = getelementptr inbounds i8, ptr %out, i64 7
  %x7 = load i8, ptr %p7
  %wide7 = zext i8 %x7 to i32
  %product7 = mul nuw nsw i32 %wide7, 258
  %scaled7 = lshr i32 %product7, 9
  %y7 = trunc i32 %scaled7 to i8
  store i8 %y7, ptr %q7
  ret void
}
