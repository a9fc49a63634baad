; The debug intrinsics of older files are records too: they cost nothing and keep nothing alive.
; flags: -passes=dfa-jump-threading

declare i32 @work()
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i32 @f(i32 %start) !dbg !3 {
entry:
  br label %loop
loop:
  %state = phi i32 [ %start, %entry ], [ 1, %zero ]
  %kept = call i32 @work(), !dbg !5
  %unused = call i32 @work(), !dbg !5
  call void @llvm.dbg.value(metadata i32 %unused, metadata !4, metadata !DIExpression()), !dbg !5
  switch i32 %state, label %exit [ i32 0, label %zero ], !dbg !5
zero:
  call void @llvm.dbg.value(metadata i32 %unused, metadata !4, metadata !DIExpression()), !dbg !5
  br label %loop
exit:
  call void @llvm.dbg.value(metadata !DIArgList(i32 %kept, i32 %unused), metadata !4, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus)), !dbg !5
  ret i32 %kept
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "machine.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 12, column: 5, scope: !3)
