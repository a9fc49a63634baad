; Three calls are cloned for each state. That costs 3 where one comparison is saved, 1 where three are, and 0 beside a
; jump table of six entries. The edge from the entry would double it, and is left.
; flags: -passes=dfa-jump-threading -dfa-cost-threshold=0

declare void @work()

define void @comparison() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @work()
  call void @work()
  call void @work()
  switch i32 %state, label %exit [ i32 0, label %zero ]
zero:
  br label %loop
exit:
  ret void
}

define void @table() {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @work()
  call void @work()
  call void @work()
  switch i32 %state, label %exit [ i32 0, label %zero i32 2, label %exit i32 3, label %exit i32 5, label %exit ]
zero:
  br label %loop
exit:
  ret void
}

define void @no_table() "no-jump-tables"="true" {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ 1, %zero ]
  call void @work()
  call void @work()
  call void @work()
  switch i32 %state, label %exit [ i32 0, label %zero i32 2, label %exit i32 3, label %exit i32 5, label %exit ]
zero:
  br label %loop
exit:
  ret void
}
