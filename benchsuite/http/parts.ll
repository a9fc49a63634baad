; ModuleID = 'parts.c'
source_filename = "parts.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local range(i32 3, 14) i32 @http_target(ptr noundef readonly captures(none) %0, i64 noundef %1, ptr noundef captures(none) %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %1, 0
  br i1 %4, label %110, label %5

5:                                                ; preds = %3
  %6 = getelementptr inbounds nuw i8, ptr %2, i64 28
  %7 = getelementptr inbounds nuw i8, ptr %2, i64 32
  %8 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 36
  br label %13

10:                                               ; preds = %99
  %11 = add nuw nsw i64 %14, 1
  %12 = icmp eq i64 %11, %1
  br i1 %12, label %105, label %13, !llvm.loop !8

13:                                               ; preds = %5, %10
  %14 = phi i64 [ 0, %5 ], [ %11, %10 ]
  %15 = phi i32 [ 0, %5 ], [ %80, %10 ]
  %16 = phi i32 [ 2, %5 ], [ %79, %10 ]
  %17 = getelementptr inbounds nuw i8, ptr %0, i64 %14
  %18 = load i8, ptr %17, align 1, !tbaa !10
  %19 = zext i8 %18 to i32
  switch i32 %16, label %77 [
    i32 2, label %20
    i32 3, label %23
    i32 4, label %30
    i32 5, label %45
    i32 6, label %58
    i32 7, label %63
    i32 8, label %72
    i32 9, label %74
  ]

20:                                               ; preds = %13
  %21 = icmp eq i8 %18, 47
  %22 = select i1 %21, i32 3, i32 9
  br label %78

23:                                               ; preds = %13
  switch i8 %18, label %27 [
    i8 63, label %24
    i8 37, label %24
  ]

24:                                               ; preds = %23, %23
  %25 = icmp eq i8 %18, 37
  %26 = select i1 %25, i32 4, i32 6
  br label %78

27:                                               ; preds = %23
  %28 = mul i32 %15, 37
  %29 = add i32 %28, %19
  br label %78

30:                                               ; preds = %13
  %31 = mul i32 %15, 37
  %32 = and i32 %19, 15
  %33 = lshr i32 %19, 6
  %34 = mul nuw nsw i32 %33, 9
  %35 = add nuw nsw i32 %34, %32
  %36 = shl nuw nsw i32 %35, 4
  %37 = add i32 %36, %31
  %38 = add i8 %18, -58
  %39 = icmp ult i8 %38, -10
  %40 = or i32 %19, 32
  %41 = add nsw i32 %40, -103
  %42 = icmp ult i32 %41, -6
  %43 = select i1 %39, i1 %42, i1 false
  %44 = select i1 %43, i32 9, i32 5
  br label %78

45:                                               ; preds = %13
  %46 = and i32 %19, 15
  %47 = lshr i32 %19, 6
  %48 = mul nuw nsw i32 %47, 9
  %49 = add i32 %46, %15
  %50 = add i32 %49, %48
  %51 = add i8 %18, -58
  %52 = icmp ult i8 %51, -10
  %53 = or i32 %19, 32
  %54 = add nsw i32 %53, -103
  %55 = icmp ult i32 %54, -6
  %56 = select i1 %52, i1 %55, i1 false
  %57 = select i1 %56, i32 9, i32 3
  br label %78

58:                                               ; preds = %13
  %59 = mul i32 %15, 41
  %60 = add i32 %59, %19
  %61 = icmp eq i8 %18, 61
  %62 = select i1 %61, i32 7, i32 6
  br label %78

63:                                               ; preds = %13
  switch i8 %18, label %67 [
    i8 38, label %64
    i8 35, label %64
  ]

64:                                               ; preds = %63, %63
  %65 = icmp eq i8 %18, 38
  %66 = select i1 %65, i32 6, i32 8
  br label %78

67:                                               ; preds = %63
  %68 = mul i32 %15, 43
  %69 = icmp eq i8 %18, 43
  %70 = select i1 %69, i32 32, i32 %19
  %71 = add i32 %70, %68
  br label %78

72:                                               ; preds = %13
  %73 = xor i32 %15, %19
  br label %78

74:                                               ; preds = %13
  %75 = load i32, ptr %8, align 4, !tbaa !11
  %76 = add i32 %75, 1
  store i32 %76, ptr %8, align 4, !tbaa !11
  br label %117

77:                                               ; preds = %13
  unreachable

78:                                               ; preds = %64, %67, %24, %27, %72, %58, %45, %30, %20
  %79 = phi i32 [ 8, %72 ], [ %22, %20 ], [ %26, %24 ], [ 3, %27 ], [ %44, %30 ], [ %57, %45 ], [ %62, %58 ], [ %66, %64 ], [ 7, %67 ]
  %80 = phi i32 [ %73, %72 ], [ %15, %20 ], [ %15, %24 ], [ %29, %27 ], [ %37, %30 ], [ %50, %45 ], [ %60, %58 ], [ %15, %64 ], [ %71, %67 ]
  %81 = icmp eq i64 %14, 56
  br i1 %81, label %117, label %82

82:                                               ; preds = %78
  %83 = icmp eq i8 %18, 47
  %84 = sext i1 %83 to i32
  %85 = load i32, ptr %6, align 4, !tbaa !4
  %86 = add i32 %85, %84
  store i32 %86, ptr %6, align 4, !tbaa !4
  %87 = icmp sgt i32 %86, -1
  br i1 %87, label %88, label %117

88:                                               ; preds = %82
  %89 = icmp ugt i8 %18, 126
  br i1 %89, label %117, label %90

90:                                               ; preds = %88
  %91 = icmp eq i8 %18, 46
  %92 = sext i1 %91 to i32
  %93 = load i32, ptr %7, align 4, !tbaa !4
  %94 = add i32 %93, %92
  store i32 %94, ptr %7, align 4, !tbaa !4
  %95 = icmp sgt i32 %94, -1
  br i1 %95, label %96, label %117

96:                                               ; preds = %90
  %97 = load i32, ptr %8, align 4, !tbaa !11
  %98 = icmp ugt i32 %97, 750
  br i1 %98, label %117, label %99

99:                                               ; preds = %96
  %100 = icmp eq i8 %18, 37
  %101 = sext i1 %100 to i32
  %102 = load i32, ptr %9, align 4, !tbaa !4
  %103 = add i32 %102, %101
  store i32 %103, ptr %9, align 4, !tbaa !4
  %104 = icmp sgt i32 %103, -1
  br i1 %104, label %10, label %117

105:                                              ; preds = %10
  %106 = zext i32 %80 to i64
  %107 = shl nuw nsw i64 %106, 8
  %108 = zext nneg i32 %79 to i64
  %109 = or disjoint i64 %107, %108
  br label %110

110:                                              ; preds = %105, %3
  %111 = phi i64 [ 2, %3 ], [ %109, %105 ]
  %112 = load i64, ptr %2, align 8, !tbaa !14
  %113 = xor i64 %112, %111
  %114 = mul i64 %113, -6535674981071522169
  %115 = lshr i64 %114, 31
  %116 = xor i64 %115, %114
  store i64 %116, ptr %2, align 8, !tbaa !14
  br label %117

117:                                              ; preds = %96, %90, %88, %82, %78, %99, %74, %110
  %118 = phi i32 [ 13, %110 ], [ 13, %74 ], [ 10, %78 ], [ 3, %82 ], [ 12, %88 ], [ 4, %90 ], [ 7, %96 ], [ 5, %99 ]
  ret i32 %118
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local i64 @http_chunks(ptr noundef readonly captures(none) %0, i64 noundef %1, ptr noundef captures(none) %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %1, 0
  br i1 %4, label %67, label %5

5:                                                ; preds = %3, %62
  %6 = phi i64 [ %65, %62 ], [ 0, %3 ]
  %7 = phi i32 [ %64, %62 ], [ 0, %3 ]
  %8 = phi i32 [ %63, %62 ], [ 2, %3 ]
  %9 = getelementptr inbounds nuw i8, ptr %0, i64 %6
  %10 = load i8, ptr %9, align 1, !tbaa !10
  %11 = zext i8 %10 to i32
  switch i32 %8, label %62 [
    i32 2, label %12
    i32 3, label %24
    i32 4, label %39
    i32 5, label %44
    i32 6, label %52
    i32 7, label %56
  ]

12:                                               ; preds = %5
  %13 = add i8 %10, -58
  %14 = icmp ult i8 %13, -10
  %15 = or i32 %11, 32
  %16 = add nsw i32 %15, -103
  %17 = icmp ult i32 %16, -6
  %18 = select i1 %14, i1 %17, i1 false
  br i1 %18, label %67, label %19

19:                                               ; preds = %12
  %20 = and i32 %11, 15
  %21 = lshr i32 %11, 6
  %22 = mul nuw nsw i32 %21, 9
  %23 = add nuw nsw i32 %22, %20
  br label %62

24:                                               ; preds = %5
  %25 = add i8 %10, -58
  %26 = icmp ult i8 %25, -10
  %27 = or i32 %11, 32
  %28 = add nsw i32 %27, -103
  %29 = icmp ult i32 %28, -6
  %30 = select i1 %26, i1 %29, i1 false
  br i1 %30, label %38, label %31

31:                                               ; preds = %24
  %32 = shl i32 %7, 4
  %33 = and i32 %11, 15
  %34 = lshr i32 %11, 6
  %35 = mul nuw nsw i32 %34, 9
  %36 = add nuw nsw i32 %35, %33
  %37 = or i32 %36, %32
  br label %62

38:                                               ; preds = %24
  switch i8 %10, label %67 [
    i8 59, label %62
    i8 13, label %62
  ]

39:                                               ; preds = %5
  %40 = icmp eq i8 %10, 10
  br i1 %40, label %41, label %62

41:                                               ; preds = %39
  %42 = icmp eq i32 %7, 0
  %43 = select i1 %42, i32 7, i32 5
  br label %62

44:                                               ; preds = %5
  %45 = mul i32 %7, %11
  %46 = zext i32 %45 to i64
  %47 = load i64, ptr %2, align 8, !tbaa !14
  %48 = add i64 %47, %46
  store i64 %48, ptr %2, align 8, !tbaa !14
  %49 = add i32 %7, -1
  %50 = icmp eq i32 %49, 0
  %51 = select i1 %50, i32 6, i32 5
  br label %62

52:                                               ; preds = %5
  switch i8 %10, label %67 [
    i8 13, label %53
    i8 10, label %53
  ]

53:                                               ; preds = %52, %52
  %54 = icmp eq i8 %10, 10
  %55 = select i1 %54, i32 2, i32 6
  br label %62

56:                                               ; preds = %5
  %57 = icmp eq i8 %10, 13
  br i1 %57, label %62, label %58

58:                                               ; preds = %56
  %59 = icmp eq i8 %10, 10
  %60 = add nuw i64 %6, 1
  %61 = select i1 %59, i64 %60, i64 0
  br label %67

62:                                               ; preds = %38, %38, %56, %39, %41, %31, %5, %53, %44, %19
  %63 = phi i32 [ %8, %5 ], [ %55, %53 ], [ %51, %44 ], [ 4, %39 ], [ %43, %41 ], [ 7, %56 ], [ 3, %31 ], [ 3, %19 ], [ 4, %38 ], [ 4, %38 ]
  %64 = phi i32 [ %7, %5 ], [ %7, %53 ], [ %49, %44 ], [ %7, %39 ], [ %7, %41 ], [ %7, %56 ], [ %37, %31 ], [ %23, %19 ], [ %7, %38 ], [ %7, %38 ]
  %65 = add nuw i64 %6, 1
  %66 = icmp eq i64 %65, %1
  br i1 %66, label %67, label %5, !llvm.loop !15

67:                                               ; preds = %62, %52, %38, %12, %3, %58
  %68 = phi i64 [ %61, %58 ], [ 0, %3 ], [ 0, %12 ], [ 0, %38 ], [ 0, %52 ], [ 0, %62 ]
  ret i64 %68
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }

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
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
!10 = !{!6, !6, i64 0}
!11 = !{!12, !5, i64 12}
!12 = !{!"", !13, i64 0, !5, i64 8, !5, i64 12, !6, i64 16}
!13 = !{!"long", !6, i64 0}
!14 = !{!12, !13, i64 0}
!15 = distinct !{!15, !9}
