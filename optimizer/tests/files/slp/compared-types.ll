; Each element is compared twice, as different types. The comparisons of each type make one vector.
; flags: -passes=slp-vectorizer -mtriple=x86_64 -mcpu=x86-64-v3

define i1 @finds(ptr %in, i32 %wanted) {
  %a0.at = getelementptr inbounds i16, ptr %in, i64 0
  %a0 = load i16, ptr %a0.at
  %wide0 = sext i16 %a0 to i32
  %same0 = icmp eq i32 %wide0, %wanted
  %any0 = icmp eq i16 %a0, -2
  %hit0 = or i1 %same0, %any0
  %a1.at = getelementptr inbounds i16, ptr %in, i64 1
  %a1 = load i16, ptr %a1.at
  %wide1 = sext i16 %a1 to i32
  %same1 = icmp eq i32 %wide1, %wanted
  %any1 = icmp eq i16 %a1, -2
  %hit1 = or i1 %same1, %any1
  %a2.at = getelementptr inbounds i16, ptr %in, i64 2
  %a2 = load i16, ptr %a2.at
  %wide2 = sext i16 %a2 to i32
  %same2 = icmp eq i32 %wide2, %wanted
  %any2 = icmp eq i16 %a2, -2
  %hit2 = or i1 %same2, %any2
  %a3.at = getelementptr inbounds i16, ptr %in, i64 3
  %a3 = load i16, ptr %a3.at
  %wide3 = sext i16 %a3 to i32
  %same3 = icmp eq i32 %wide3, %wanted
  %any3 = icmp eq i16 %a3, -2
  %hit3 = or i1 %same3, %any3
  %low = or i1 %hit0, %hit1
  %high = or i1 %hit2, %hit3
  %all = or i1 %low, %high
  ret i1 %all
}
