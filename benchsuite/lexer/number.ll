; ModuleID = 'number.c'
source_filename = "number.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i64 @number_value(ptr noundef readonly captures(none) %0, i64 noundef %1) local_unnamed_addr #0 {
  %3 = icmp eq i64 %1, 0
  br i1 %3, label %109, label %4

4:                                                ; preds = %2, %96
  %5 = phi i64 [ %101, %96 ], [ 0, %2 ]
  %6 = phi i64 [ %100, %96 ], [ 0, %2 ]
  %7 = phi i64 [ %99, %96 ], [ 0, %2 ]
  %8 = phi i64 [ %98, %96 ], [ 0, %2 ]
  %9 = phi i32 [ %97, %96 ], [ 2, %2 ]
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 %5
  %11 = load i8, ptr %10, align 1, !tbaa !8
  %12 = zext i8 %11 to i32
  switch i32 %9, label %96 [
    i32 2, label %13
    i32 3, label %18
    i32 4, label %29
    i32 5, label %38
    i32 6, label %55
    i32 7, label %68
    i32 8, label %80
    i32 9, label %87
  ]

13:                                               ; preds = %4
  %14 = add nsw i32 %12, -48
  %15 = zext i32 %14 to i64
  %16 = icmp eq i8 %11, 48
  %17 = select i1 %16, i32 3, i32 6
  br label %96

18:                                               ; preds = %4
  %19 = add nsw i32 %12, -48
  %20 = icmp ult i32 %19, 8
  br i1 %20, label %21, label %23

21:                                               ; preds = %18
  %22 = zext nneg i32 %19 to i64
  br label %96

23:                                               ; preds = %18
  switch i8 %11, label %27 [
    i8 120, label %24
    i8 46, label %24
  ]

24:                                               ; preds = %23, %23
  %25 = icmp eq i8 %11, 120
  %26 = select i1 %25, i32 5, i32 7
  br label %96

27:                                               ; preds = %23
  %28 = xor i64 %5, 1
  br label %115

29:                                               ; preds = %4
  %30 = add nsw i32 %12, -48
  %31 = icmp ugt i32 %30, 7
  br i1 %31, label %32, label %34

32:                                               ; preds = %29
  %33 = xor i64 %5, 2
  br label %115

34:                                               ; preds = %29
  %35 = shl i64 %8, 3
  %36 = zext nneg i32 %30 to i64
  %37 = or disjoint i64 %35, %36
  br label %96

38:                                               ; preds = %4
  %39 = add i8 %11, -58
  %40 = icmp ult i8 %39, -10
  %41 = or i32 %12, 32
  %42 = add nsw i32 %41, -103
  %43 = icmp ult i32 %42, -6
  %44 = select i1 %40, i1 %43, i1 false
  br i1 %44, label %45, label %47

45:                                               ; preds = %38
  %46 = xor i64 %5, 3
  br label %115

47:                                               ; preds = %38
  %48 = shl i64 %8, 4
  %49 = and i32 %12, 15
  %50 = lshr i32 %12, 6
  %51 = mul nuw nsw i32 %50, 9
  %52 = add nuw nsw i32 %51, %49
  %53 = zext nneg i32 %52 to i64
  %54 = add i64 %48, %53
  br label %96

55:                                               ; preds = %4
  %56 = add nsw i32 %12, -48
  %57 = icmp ugt i32 %56, 9
  br i1 %57, label %62, label %58

58:                                               ; preds = %55
  %59 = mul i64 %8, 10
  %60 = zext nneg i32 %56 to i64
  %61 = add i64 %59, %60
  br label %96

62:                                               ; preds = %55
  switch i8 %11, label %66 [
    i8 101, label %63
    i8 46, label %63
  ]

63:                                               ; preds = %62, %62
  %64 = icmp eq i8 %11, 46
  %65 = select i1 %64, i32 7, i32 8
  br label %96

66:                                               ; preds = %62
  %67 = xor i64 %5, 4
  br label %115

68:                                               ; preds = %4
  %69 = icmp eq i8 %11, 101
  br i1 %69, label %96, label %70

70:                                               ; preds = %68
  %71 = add nsw i32 %12, -48
  %72 = icmp ugt i32 %71, 9
  br i1 %72, label %73, label %75

73:                                               ; preds = %70
  %74 = xor i64 %5, 5
  br label %115

75:                                               ; preds = %70
  %76 = mul i64 %8, 10
  %77 = zext nneg i32 %71 to i64
  %78 = add i64 %76, %77
  %79 = add i64 %7, 1
  br label %96

80:                                               ; preds = %4
  %81 = add nsw i32 %12, -48
  %82 = icmp ugt i32 %81, 9
  %83 = zext i32 %81 to i64
  %84 = zext i8 %11 to i64
  %85 = shl nuw nsw i64 %84, 16
  %86 = select i1 %82, i64 %85, i64 %83
  br label %96

87:                                               ; preds = %4
  %88 = add nsw i32 %12, -48
  %89 = icmp ugt i32 %88, 9
  br i1 %89, label %90, label %92

90:                                               ; preds = %87
  %91 = xor i64 %5, 6
  br label %115

92:                                               ; preds = %87
  %93 = mul i64 %6, 10
  %94 = zext nneg i32 %88 to i64
  %95 = add i64 %93, %94
  br label %96

96:                                               ; preds = %68, %58, %63, %21, %24, %4, %92, %80, %75, %47, %34, %13
  %97 = phi i32 [ 8, %68 ], [ 9, %80 ], [ 7, %75 ], [ 9, %92 ], [ %65, %63 ], [ 6, %58 ], [ 5, %47 ], [ 4, %34 ], [ %26, %24 ], [ 4, %21 ], [ %17, %13 ], [ %9, %4 ]
  %98 = phi i64 [ %8, %68 ], [ %8, %80 ], [ %78, %75 ], [ %8, %92 ], [ %8, %63 ], [ %61, %58 ], [ %54, %47 ], [ %37, %34 ], [ %8, %24 ], [ %22, %21 ], [ %15, %13 ], [ %8, %4 ]
  %99 = phi i64 [ %7, %68 ], [ %7, %80 ], [ %79, %75 ], [ %7, %92 ], [ %7, %63 ], [ %7, %58 ], [ %7, %47 ], [ %7, %34 ], [ %7, %24 ], [ %7, %21 ], [ %7, %13 ], [ %7, %4 ]
  %100 = phi i64 [ %6, %68 ], [ %86, %80 ], [ %6, %75 ], [ %95, %92 ], [ %6, %63 ], [ %6, %58 ], [ %6, %47 ], [ %6, %34 ], [ %6, %24 ], [ %6, %21 ], [ %6, %13 ], [ %6, %4 ]
  %101 = add nuw i64 %5, 1
  %102 = icmp eq i64 %101, %1
  br i1 %102, label %103, label %4, !llvm.loop !9

103:                                              ; preds = %96
  %104 = xor i64 %99, %98
  %105 = mul i64 %104, -6535674981071522169
  %106 = shl i64 %100, 4
  %107 = zext nneg i32 %97 to i64
  %108 = or disjoint i64 %106, %107
  br label %109

109:                                              ; preds = %103, %2
  %110 = phi i64 [ 0, %2 ], [ %105, %103 ]
  %111 = phi i64 [ 2, %2 ], [ %108, %103 ]
  %112 = lshr i64 %110, 31
  %113 = xor i64 %111, %112
  %114 = xor i64 %113, %110
  br label %115

115:                                              ; preds = %90, %73, %66, %45, %32, %27, %109
  %116 = phi i64 [ %91, %90 ], [ %74, %73 ], [ %67, %66 ], [ %46, %45 ], [ %33, %32 ], [ %28, %27 ], [ %114, %109 ]
  %117 = mul i64 %116, -6535674981071522169
  %118 = lshr i64 %117, 31
  %119 = xor i64 %118, %117
  ret i64 %119
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }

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
!8 = !{!6, !6, i64 0}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.mustprogress"}
