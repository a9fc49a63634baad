; flags: -passes=mergereturn,fix-irreducible,unify-loop-exits
declare i32 @next(i32)

define i32 @two_entries_and_two_exits(i32 %n) {
entry:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %left, label %right
left:
  %a = phi i32 [ 0, %entry ], [ %b.next, %right ]
  %a.next = call i32 @next(i32 %a)
  %a.odd = trunc i32 %a.next to i1
  br i1 %a.odd, label %right, label %out.left
right:
  %b = phi i32 [ %n, %entry ], [ %a.next, %left ]
  %b.next = call i32 @next(i32 %b)
  %b.odd = trunc i32 %b.next to i1
  br i1 %b.odd, label %left, label %out.right
out.left:
  ret i32 %a
out.right:
  %last = musttail call i32 @next(i32 %b)
  ret i32 %last
}
