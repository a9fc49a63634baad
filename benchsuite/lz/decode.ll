; ModuleID = 'decode.c'
source_filename = "decode.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local i64 @lz_decode(ptr noundef captures(none) %0, ptr noundef captures(none) %1, ptr noundef %2, ptr noundef writeonly captures(none) %3, i64 noundef %4) local_unnamed_addr #0 {
  %6 = load i32, ptr %0, align 4, !tbaa !8
  %7 = load ptr, ptr %1, align 8, !tbaa !10
  %8 = icmp ult ptr %7, %2
  %9 = icmp ne i64 %4, 0
  %10 = and i1 %8, %9
  br i1 %10, label %11, label %154

11:                                               ; preds = %5
  %12 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %13 = getelementptr inbounds nuw i8, ptr %0, i64 20
  %14 = getelementptr inbounds nuw i8, ptr %0, i64 24
  %15 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %16 = getelementptr inbounds nuw i8, ptr %0, i64 12
  %17 = getelementptr inbounds nuw i8, ptr %0, i64 4
  br label %18

18:                                               ; preds = %11, %147
  %19 = phi i64 [ 0, %11 ], [ %150, %147 ]
  %20 = phi ptr [ %7, %11 ], [ %149, %147 ]
  %21 = phi i32 [ %6, %11 ], [ %148, %147 ]
  switch i32 %21, label %147 [
    i32 2, label %24
    i32 3, label %29
    i32 4, label %39
    i32 5, label %45
    i32 6, label %56
    i32 7, label %74
    i32 8, label %92
    i32 9, label %96
    i32 10, label %22
    i32 11, label %136
    i32 12, label %144
    i32 13, label %154
  ]

22:                                               ; preds = %18
  %23 = load i32, ptr %15, align 4, !tbaa !13
  br label %109

24:                                               ; preds = %18
  %25 = getelementptr inbounds nuw i8, ptr %20, i64 1
  %26 = load i8, ptr %20, align 1, !tbaa !14
  %27 = icmp eq i8 %26, -41
  %28 = select i1 %27, i32 3, i32 13
  br label %147

29:                                               ; preds = %18
  %30 = load i8, ptr %20, align 1, !tbaa !14
  %31 = lshr i8 %30, 6
  %32 = zext nneg i8 %31 to i32
  store i32 %32, ptr %17, align 4, !tbaa !15
  %33 = getelementptr inbounds nuw i8, ptr %20, i64 1
  %34 = load i8, ptr %20, align 1, !tbaa !14
  %35 = and i8 %34, 63
  %36 = zext nneg i8 %35 to i32
  store i32 %36, ptr %12, align 4, !tbaa !16
  %37 = icmp eq i8 %35, 63
  %38 = select i1 %37, i32 4, i32 5
  br label %147

39:                                               ; preds = %18
  %40 = getelementptr inbounds nuw i8, ptr %20, i64 1
  %41 = load i8, ptr %20, align 1, !tbaa !14
  %42 = zext i8 %41 to i32
  %43 = load i32, ptr %12, align 4, !tbaa !16
  %44 = add i32 %43, %42
  store i32 %44, ptr %12, align 4, !tbaa !16
  br label %147

45:                                               ; preds = %18
  %46 = load i32, ptr %17, align 4, !tbaa !15
  %47 = icmp eq i32 %46, 3
  br i1 %47, label %147, label %48

48:                                               ; preds = %45
  %49 = load i32, ptr %12, align 4, !tbaa !16
  %50 = icmp eq i32 %49, 0
  br i1 %50, label %147, label %51

51:                                               ; preds = %48
  %52 = icmp eq i32 %46, 2
  br i1 %52, label %147, label %53

53:                                               ; preds = %51
  %54 = icmp eq i32 %46, 1
  %55 = select i1 %54, i32 7, i32 6
  br label %147

56:                                               ; preds = %18
  %57 = getelementptr inbounds nuw i8, ptr %20, i64 1
  %58 = load i8, ptr %20, align 1, !tbaa !14
  %59 = getelementptr inbounds nuw i8, ptr %3, i64 %19
  store i8 %58, ptr %59, align 1, !tbaa !14
  %60 = add nuw i64 %19, 1
  %61 = load i32, ptr %15, align 4, !tbaa !13
  %62 = add i32 %61, 1
  store i32 %62, ptr %15, align 4, !tbaa !13
  %63 = and i32 %61, 4095
  %64 = zext nneg i32 %63 to i64
  %65 = getelementptr inbounds nuw i8, ptr %14, i64 %64
  store i8 %58, ptr %65, align 1, !tbaa !14
  %66 = load i32, ptr %13, align 4, !tbaa !17
  %67 = mul i32 %66, 5
  %68 = zext i8 %58 to i32
  %69 = add i32 %67, %68
  store i32 %69, ptr %13, align 4, !tbaa !17
  %70 = load i32, ptr %12, align 4, !tbaa !16
  %71 = add i32 %70, -1
  store i32 %71, ptr %12, align 4, !tbaa !16
  %72 = icmp eq i32 %71, 0
  %73 = select i1 %72, i32 3, i32 6
  br label %147

74:                                               ; preds = %18
  %75 = getelementptr inbounds nuw i8, ptr %20, i64 1
  %76 = load i8, ptr %20, align 1, !tbaa !14
  %77 = getelementptr inbounds nuw i8, ptr %3, i64 %19
  store i8 %76, ptr %77, align 1, !tbaa !14
  %78 = add nuw i64 %19, 1
  %79 = load i32, ptr %15, align 4, !tbaa !13
  %80 = add i32 %79, 1
  store i32 %80, ptr %15, align 4, !tbaa !13
  %81 = and i32 %79, 4095
  %82 = zext nneg i32 %81 to i64
  %83 = getelementptr inbounds nuw i8, ptr %14, i64 %82
  store i8 %76, ptr %83, align 1, !tbaa !14
  %84 = load i32, ptr %13, align 4, !tbaa !17
  %85 = mul i32 %84, 5
  %86 = zext i8 %76 to i32
  %87 = add i32 %85, %86
  store i32 %87, ptr %13, align 4, !tbaa !17
  store i32 1, ptr %16, align 4, !tbaa !18
  %88 = load i32, ptr %12, align 4, !tbaa !16
  %89 = add i32 %88, -1
  store i32 %89, ptr %12, align 4, !tbaa !16
  %90 = icmp eq i32 %89, 0
  %91 = select i1 %90, i32 3, i32 10
  br label %147

92:                                               ; preds = %18
  %93 = getelementptr inbounds nuw i8, ptr %20, i64 1
  %94 = load i8, ptr %20, align 1, !tbaa !14
  %95 = zext i8 %94 to i32
  store i32 %95, ptr %16, align 4, !tbaa !18
  br label %147

96:                                               ; preds = %18
  %97 = getelementptr inbounds nuw i8, ptr %20, i64 1
  %98 = load i8, ptr %20, align 1, !tbaa !14
  %99 = zext i8 %98 to i32
  %100 = shl nuw nsw i32 %99, 8
  %101 = load i32, ptr %16, align 4, !tbaa !18
  %102 = or i32 %100, %101
  store i32 %102, ptr %16, align 4, !tbaa !18
  %103 = add i32 %102, -4097
  %104 = icmp ult i32 %103, -4096
  br i1 %104, label %147, label %105

105:                                              ; preds = %96
  %106 = load i32, ptr %15, align 4, !tbaa !13
  %107 = icmp ugt i32 %102, %106
  %108 = select i1 %107, i32 13, i32 10
  br label %147

109:                                              ; preds = %22, %109
  %110 = phi i32 [ %121, %109 ], [ %23, %22 ]
  %111 = phi i64 [ %119, %109 ], [ %19, %22 ]
  %112 = load i32, ptr %16, align 4, !tbaa !18
  %113 = sub i32 %110, %112
  %114 = and i32 %113, 4095
  %115 = zext nneg i32 %114 to i64
  %116 = getelementptr inbounds nuw i8, ptr %14, i64 %115
  %117 = load i8, ptr %116, align 1, !tbaa !14
  %118 = getelementptr inbounds nuw i8, ptr %3, i64 %111
  store i8 %117, ptr %118, align 1, !tbaa !14
  %119 = add nuw i64 %111, 1
  %120 = load i32, ptr %15, align 4, !tbaa !13
  %121 = add i32 %120, 1
  store i32 %121, ptr %15, align 4, !tbaa !13
  %122 = and i32 %120, 4095
  %123 = zext nneg i32 %122 to i64
  %124 = getelementptr inbounds nuw i8, ptr %14, i64 %123
  store i8 %117, ptr %124, align 1, !tbaa !14
  %125 = load i32, ptr %13, align 4, !tbaa !17
  %126 = mul i32 %125, 5
  %127 = zext i8 %117 to i32
  %128 = add i32 %126, %127
  store i32 %128, ptr %13, align 4, !tbaa !17
  %129 = load i32, ptr %12, align 4, !tbaa !16
  %130 = add i32 %129, -1
  store i32 %130, ptr %12, align 4, !tbaa !16
  %131 = icmp ne i32 %130, 0
  %132 = icmp ult i64 %119, %4
  %133 = and i1 %132, %131
  br i1 %133, label %109, label %134, !llvm.loop !19

134:                                              ; preds = %109
  %135 = select i1 %131, i32 10, i32 3
  br label %147

136:                                              ; preds = %18
  %137 = getelementptr inbounds nuw i8, ptr %20, i64 1
  %138 = load i8, ptr %20, align 1, !tbaa !14
  %139 = zext i8 %138 to i32
  %140 = load i32, ptr %13, align 4, !tbaa !17
  %141 = urem i32 %140, 251
  %142 = icmp eq i32 %141, %139
  %143 = select i1 %142, i32 12, i32 13
  br label %147

144:                                              ; preds = %18
  %145 = load i8, ptr %20, align 1, !tbaa !14
  %146 = zext i8 %145 to i32
  store i32 %146, ptr %12, align 4, !tbaa !16
  br label %147

147:                                              ; preds = %96, %51, %48, %45, %105, %53, %18, %144, %136, %134, %92, %74, %56, %39, %29, %24
  %148 = phi i32 [ %21, %18 ], [ %28, %24 ], [ %38, %29 ], [ 5, %39 ], [ 13, %96 ], [ 11, %45 ], [ 13, %48 ], [ %55, %53 ], [ %73, %56 ], [ %91, %74 ], [ 9, %92 ], [ 8, %51 ], [ %108, %105 ], [ %135, %134 ], [ %143, %136 ], [ 13, %144 ]
  %149 = phi ptr [ %20, %18 ], [ %25, %24 ], [ %33, %29 ], [ %40, %39 ], [ %97, %96 ], [ %20, %45 ], [ %20, %48 ], [ %20, %53 ], [ %57, %56 ], [ %75, %74 ], [ %93, %92 ], [ %20, %51 ], [ %97, %105 ], [ %20, %134 ], [ %137, %136 ], [ %20, %144 ]
  %150 = phi i64 [ %19, %18 ], [ %19, %24 ], [ %19, %29 ], [ %19, %39 ], [ %19, %96 ], [ %19, %45 ], [ %19, %48 ], [ %19, %53 ], [ %60, %56 ], [ %78, %74 ], [ %19, %92 ], [ %19, %51 ], [ %19, %105 ], [ %119, %134 ], [ %19, %136 ], [ %19, %144 ]
  %151 = icmp ult ptr %149, %2
  %152 = icmp ult i64 %150, %4
  %153 = select i1 %151, i1 %152, i1 false
  br i1 %153, label %18, label %154, !llvm.loop !21

154:                                              ; preds = %18, %147, %5
  %155 = phi i32 [ %6, %5 ], [ %21, %18 ], [ %148, %147 ]
  %156 = phi ptr [ %7, %5 ], [ %2, %18 ], [ %149, %147 ]
  %157 = phi i64 [ 0, %5 ], [ %19, %18 ], [ %150, %147 ]
  store i32 %155, ptr %0, align 4, !tbaa !8
  store ptr %156, ptr %1, align 8, !tbaa !10
  ret i64 %157
}

attributes #0 = { nofree norecurse nosync nounwind memory(read, argmem: readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{!9, !5, i64 0}
!9 = !{!"", !5, i64 0, !5, i64 4, !5, i64 8, !5, i64 12, !5, i64 16, !5, i64 20, !6, i64 24}
!10 = !{!11, !11, i64 0}
!11 = !{!"p1 omnipotent char", !12, i64 0}
!12 = !{!"any pointer", !6, i64 0}
!13 = !{!9, !5, i64 16}
!14 = !{!6, !6, i64 0}
!15 = !{!9, !5, i64 4}
!16 = !{!9, !5, i64 8}
!17 = !{!9, !5, i64 20}
!18 = !{!9, !5, i64 12}
!19 = distinct !{!19, !20}
!20 = !{!"llvm.loop.mustprogress"}
!21 = distinct !{!21, !20}
