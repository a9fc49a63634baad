; flags: -passes=structurizecfg -structurizecfg-hoist=false -structurizecfg-order=heuristic
; The side that only extracts runs first.
define i32 @f({ i32, i32 } %pair, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  %old = extractvalue { i32, i32 } %pair, 0
  %new = add i32 %old, 1
  br label %join
else:
  %same = extractvalue { i32, i32 } %pair, 0
  br label %join
join:
  %x = phi i32 [ %new, %then ], [ %same, %else ]
  ret i32 %x
}
