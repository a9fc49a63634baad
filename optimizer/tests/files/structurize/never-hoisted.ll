; flags: -passes=structurizecfg
define i32 @not_free_or_not_ready(<2 x i32> %v, ptr %p, i32 %n, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  %variable = extractelement <2 x i32> %v, i32 %n
  %loaded = load <2 x i32>, ptr %p, align 8
  %late = extractelement <2 x i32> %loaded, i32 0
  %traps = udiv i32 1, %n
  br label %join
join:
  %x = phi i32 [ 0, %then ], [ %variable, %else ]
  %y = phi i32 [ 1, %then ], [ %late, %else ]
  %z = phi i32 [ 2, %then ], [ %traps, %else ]
  %xy = add i32 %x, %y
  %xyz = add i32 %xy, %z
  ret i32 %xyz
}

define i32 @three_predecessors(<2 x i32> %v, i1 %c, i1 %d) {
entry:
  br i1 %d, label %head, label %join
head:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  %lane = extractelement <2 x i32> %v, i32 0
  br label %join
join:
  %x = phi i32 [ 0, %entry ], [ 1, %then ], [ %lane, %else ]
  ret i32 %x
}

define i32 @a_phi_in_the_side(i32 %n, i1 %c) {
entry:
  br i1 %c, label %then, label %else
then:
  br label %join
else:
  %same = phi i32 [ %n, %entry ]
  br label %join
join:
  %x = phi i32 [ 1, %then ], [ %same, %else ]
  ret i32 %x
}
