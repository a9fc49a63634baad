; flags: -passes=structurizecfg
; A record gets its value beyond the loop if a real use takes it there, and poison if not. A hoisted instruction
; loses its location and leaves its record behind.
declare i32 @next()

define i32 @f(<2 x i32> %v, i1 %c) !dbg !3 {
entry:
  br label %loop, !dbg !5
loop:
  br i1 %c, label %body, label %never, !dbg !5
body:
  %used = call i32 @next(), !dbg !5
  %unused = call i32 @next(), !dbg !5
  %again = trunc i32 %used to i1, !dbg !5
  br i1 %again, label %loop, label %after, !dbg !5
never:
  unreachable, !dbg !5
after:
    #dbg_value(i32 %used, !4, !DIExpression(), !5)
    #dbg_value(i32 %unused, !4, !DIExpression(), !5)
  br i1 %c, label %then, label %else, !dbg !5
then:
  br label %join, !dbg !5
else:
  %lane = extractelement <2 x i32> %v, i32 0, !dbg !5
    #dbg_value(i32 %lane, !4, !DIExpression(), !5)
  br label %join, !dbg !5
join:
  %x = phi i32 [ %used, %then ], [ %lane, %else ]
    #dbg_value(i32 %x, !4, !DIExpression(), !5)
  ret i32 %x, !dbg !5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !6, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "x", scope: !3, type: !7)
!5 = !DILocation(line: 4, column: 2, scope: !3)
!6 = !DISubroutineType(types: !{})
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
