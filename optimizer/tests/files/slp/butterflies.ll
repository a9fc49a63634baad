; Each layer of Hadamard's transform is one `add` and one `sub` of eight lanes. Only the sums keep `nsw`.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

define void @two_layers(ptr noalias %in, ptr noalias %out) {
  %x0.at = getelementptr inbounds i32, ptr %in, i64 0
  %x0 = load i32, ptr %x0.at
  %x1.at = getelementptr inbounds i32, ptr %in, i64 1
  %x1 = load i32, ptr %x1.at
  %x2.at = getelementptr inbounds i32, ptr %in, i64 2
  %x2 = load i32, ptr %x2.at
  %x3.at = getelementptr inbounds i32, ptr %in, i64 3
  %x3 = load i32, ptr %x3.at
  %x4.at = getelementptr inbounds i32, ptr %in, i64 4
  %x4 = load i32, ptr %x4.at
  %x5.at = getelementptr inbounds i32, ptr %in, i64 5
  %x5 = load i32, ptr %x5.at
  %x6.at = getelementptr inbounds i32, ptr %in, i64 6
  %x6 = load i32, ptr %x6.at
  %x7.at = getelementptr inbounds i32, ptr %in, i64 7
  %x7 = load i32, ptr %x7.at
  %x8.at = getelementptr inbounds i32, ptr %in, i64 8
  %x8 = load i32, ptr %x8.at
  %x9.at = getelementptr inbounds i32, ptr %in, i64 9
  %x9 = load i32, ptr %x9.at
  %x10.at = getelementptr inbounds i32, ptr %in, i64 10
  %x10 = load i32, ptr %x10.at
  %x11.at = getelementptr inbounds i32, ptr %in, i64 11
  %x11 = load i32, ptr %x11.at
  %x12.at = getelementptr inbounds i32, ptr %in, i64 12
  %x12 = load i32, ptr %x12.at
  %x13.at = getelementptr inbounds i32, ptr %in, i64 13
  %x13 = load i32, ptr %x13.at
  %x14.at = getelementptr inbounds i32, ptr %in, i64 14
  %x14 = load i32, ptr %x14.at
  %x15.at = getelementptr inbounds i32, ptr %in, i64 15
  %x15 = load i32, ptr %x15.at
  %y0 = add nsw i32 %x4, %x0
  %y4 = sub i32 %x0, %x4
  %y1 = add nsw i32 %x5, %x1
  %y5 = sub i32 %x1, %x5
  %y2 = add nsw i32 %x6, %x2
  %y6 = sub i32 %x2, %x6
  %y3 = add nsw i32 %x7, %x3
  %y7 = sub i32 %x3, %x7
  %y8 = add nsw i32 %x12, %x8
  %y12 = sub i32 %x8, %x12
  %y9 = add nsw i32 %x13, %x9
  %y13 = sub i32 %x9, %x13
  %y10 = add nsw i32 %x14, %x10
  %y14 = sub i32 %x10, %x14
  %y11 = add nsw i32 %x15, %x11
  %y15 = sub i32 %x11, %x15
  %z0 = add nsw i32 %y8, %y0
  %z8 = sub i32 %y0, %y8
  %z1 = add nsw i32 %y9, %y1
  %z9 = sub i32 %y1, %y9
  %z2 = add nsw i32 %y10, %y2
  %z10 = sub i32 %y2, %y10
  %z3 = add nsw i32 %y11, %y3
  %z11 = sub i32 %y3, %y11
  %z4 = add nsw i32 %y12, %y4
  %z12 = sub i32 %y4, %y12
  %z5 = add nsw i32 %y13, %y5
  %z13 = sub i32 %y5, %y13
  %z6 = add nsw i32 %y14, %y6
  %z14 = sub i32 %y6, %y14
  %z7 = add nsw i32 %y15, %y7
  %z15 = sub i32 %y7, %y15
  %t0 = trunc i32 %z0 to i16
  %t0.to = getelementptr inbounds i16, ptr %out, i64 0
  store i16 %t0, ptr %t0.to
  %t1 = trunc i32 %z1 to i16
  %t1.to = getelementptr inbounds i16, ptr %out, i64 1
  store i16 %t1, ptr %t1.to
  %t2 = trunc i32 %z2 to i16
  %t2.to = getelementptr inbounds i16, ptr %out, i64 2
  store i16 %t2, ptr %t2.to
  %t3 = trunc i32 %z3 to i16
  %t3.to = getelementptr inbounds i16, ptr %out, i64 3
  store i16 %t3, ptr %t3.to
  %t4 = trunc i32 %z4 to i16
  %t4.to = getelementptr inbounds i16, ptr %out, i64 4
  store i16 %t4, ptr %t4.to
  %t5 = trunc i32 %z5 to i16
  %t5.to = getelementptr inbounds i16, ptr %out, i64 5
  store i16 %t5, ptr %t5.to
  %t6 = trunc i32 %z6 to i16
  %t6.to = getelementptr inbounds i16, ptr %out, i64 6
  store i16 %t6, ptr %t6.to
  %t7 = trunc i32 %z7 to i16
  %t7.to = getelementptr inbounds i16, ptr %out, i64 7
  store i16 %t7, ptr %t7.to
  %t8 = trunc i32 %z8 to i16
  %t8.to = getelementptr inbounds i16, ptr %out, i64 8
  store i16 %t8, ptr %t8.to
  %t9 = trunc i32 %z9 to i16
  %t9.to = getelementptr inbounds i16, ptr %out, i64 9
  store i16 %t9, ptr %t9.to
  %t10 = trunc i32 %z10 to i16
  %t10.to = getelementptr inbounds i16, ptr %out, i64 10
  store i16 %t10, ptr %t10.to
  %t11 = trunc i32 %z11 to i16
  %t11.to = getelementptr inbounds i16, ptr %out, i64 11
  store i16 %t11, ptr %t11.to
  %t12 = trunc i32 %z12 to i16
  %t12.to = getelementptr inbounds i16, ptr %out, i64 12
  store i16 %t12, ptr %t12.to
  %t13 = trunc i32 %z13 to i16
  %t13.to = getelementptr inbounds i16, ptr %out, i64 13
  store i16 %t13, ptr %t13.to
  %t14 = trunc i32 %z14 to i16
  %t14.to = getelementptr inbounds i16, ptr %out, i64 14
  store i16 %t14, ptr %t14.to
  %t15 = trunc i32 %z15 to i16
  %t15.to = getelementptr inbounds i16, ptr %out, i64 15
  store i16 %t15, ptr %t15.to
  ret void
}
