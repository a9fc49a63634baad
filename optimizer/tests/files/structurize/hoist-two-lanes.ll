; flags: -passes=structurizecfg
; Each lane is changed on one side and only extracted on the other.
define i32 @f(<2 x i32> %v, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %x.old = extractelement <2 x i32> %v, i32 0
  %x.new = add i32 %x.old, 1
  %y.same = extractelement <2 x i32> %v, i32 1
  br label %join
else:
  %x.same = extractelement <2 x i32> %v, i32 0
  %y.old = extractelement <2 x i32> %v, i32 1
  %y.new = add i32 %y.old, 1
  br label %join
join:
  %x = phi i32 [ %x.new, %then ], [ %x.same, %else ]
  %y = phi i32 [ %y.same, %then ], [ %y.new, %else ]
  %product = mul i32 %x, %y
  ret i32 %product
}
