; flags: -passes=structurizecfg
; The else side's extract moves to the entry, and the Flow phi carries it in place of poison.
define i32 @f(<4 x i32> %v, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %first = extractelement <4 x i32> %v, i32 0
  br label %join
else:
  %second = extractelement <4 x i32> %v, i32 1
  br label %join
join:
  %x = phi i32 [ %first, %then ], [ %second, %else ]
  ret i32 %x
}
