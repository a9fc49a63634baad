; flags: -passes=structurizecfg
@address = global ptr blockaddress(@dead_blocks, %taken)

declare void @work()

define void @endless() {
entry:
  br label %loop
loop:
  call void @work()
  br label %loop
}

define i32 @every_kind_of_end(i8 %n) {
Flow:
  switch i8 %n, label %loop [ i8 0, label %Flow1
                              i8 1, label %never ]
loop:
  br label %loop
Flow1:
  ret i32 1
never:
  unreachable
}

define i32 @dead_blocks(i1 %c) {
entry:
  br i1 %c, label %end, label %end
dead:
  %self = add i32 %self, 1
  br i1 %c, label %dead, label %end
taken:
  br label %end
end:
  %x = phi i32 [ 1, %entry ], [ 1, %entry ], [ %self, %dead ], [ 3, %taken ]
  ret i32 %x
}
