; What people and older compilers write: typed pointers, gaps in the numbering, odd names, comments anywhere.
%pair = type { i32, %pair* }
%word = type i16

@"odd name" = global %pair zeroinitializer
@0 = constant i8* bitcast (%pair* @"odd name" to i8*)

declare void @take(i8* nocapture readonly, ...) argmemonly

define %word @"\66"(i8* %0, i32, i32 %7, i32 (i32)* %"call back") { ; a } in a comment
  %10 = getelementptr inbounds %pair, %pair* @"odd\20name", i32 0, i32 1 /* and } here */
  load %pair*, %pair** %10
  call void (i8*, ...) @take(i8* %0, ; within a call
                             i32 %1)
  %"quoted" = add nsw nuw i8 255, u0x10
  br label %"2nd"
2nd:
  %"0" = call i32 %"call back"(i32 %7)
  %wide = xor i128 -170141183460469231731687303715884105728, 18446744073709551615
  %sum = fadd nnan ninf nsz arcp contract afn reassoc double 0x3FF0000000000000, 1.5e+3
  %narrow = zext i8 %quoted to %word
  ret %word %narrow
  unreachable
}

define i32 @ordered(i32 %5) { %7 = add i32 %5, 1  %9 = mul i32 %5, %7  ret i32 %9  uselistorder i32 %5, { 1, 0 } }
