; ModuleID = 'glob.c'
source_filename = "glob.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local range(i32 -1, 2) i32 @glob_match(ptr noundef readonly captures(address) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %80, label %5

5:                                                ; preds = %3, %70
  %6 = phi ptr [ %78, %70 ], [ %0, %3 ]
  %7 = phi i32 [ %77, %70 ], [ 0, %3 ]
  %8 = phi i32 [ %76, %70 ], [ 0, %3 ]
  %9 = phi i32 [ %75, %70 ], [ 0, %3 ]
  %10 = phi i64 [ %74, %70 ], [ 0, %3 ]
  %11 = phi i64 [ %73, %70 ], [ 0, %3 ]
  %12 = phi ptr [ %72, %70 ], [ null, %3 ]
  %13 = phi i32 [ %71, %70 ], [ 2, %3 ]
  %14 = load i8, ptr %6, align 1, !tbaa !8
  %15 = sext i8 %14 to i32
  %16 = getelementptr inbounds nuw i8, ptr %1, i64 %11
  %17 = load i8, ptr %16, align 1, !tbaa !8
  %18 = zext i8 %17 to i32
  switch i32 %13, label %69 [
    i32 2, label %19
    i32 3, label %30
    i32 4, label %36
    i32 5, label %41
    i32 6, label %52
    i32 7, label %63
    i32 8, label %65
  ]

19:                                               ; preds = %5
  switch i8 %14, label %26 [
    i8 0, label %70
    i8 42, label %20
    i8 91, label %22
    i8 63, label %22
  ]

20:                                               ; preds = %19
  %21 = getelementptr inbounds nuw i8, ptr %6, i64 1
  br label %70

22:                                               ; preds = %19, %19
  %23 = icmp eq i8 %14, 63
  %24 = getelementptr inbounds nuw i8, ptr %6, i64 1
  %25 = select i1 %23, i32 7, i32 4
  br label %70

26:                                               ; preds = %19
  %27 = icmp eq i8 %14, 92
  %28 = zext i1 %27 to i64
  %29 = getelementptr inbounds nuw i8, ptr %6, i64 %28
  br label %70

30:                                               ; preds = %5
  %31 = icmp eq i8 %14, 0
  br i1 %31, label %90, label %32

32:                                               ; preds = %30
  %33 = getelementptr inbounds nuw i8, ptr %6, i64 1
  %34 = icmp eq i32 %15, %18
  %35 = select i1 %34, i32 7, i32 8
  br label %70

36:                                               ; preds = %5
  %37 = icmp eq i8 %14, 33
  %38 = zext i1 %37 to i32
  %39 = zext i1 %37 to i64
  %40 = getelementptr inbounds nuw i8, ptr %6, i64 %39
  br label %70

41:                                               ; preds = %5
  %42 = icmp eq i8 %14, 0
  br i1 %42, label %90, label %43

43:                                               ; preds = %41
  %44 = getelementptr inbounds nuw i8, ptr %6, i64 1
  switch i8 %14, label %48 [
    i8 93, label %45
    i8 45, label %70
  ]

45:                                               ; preds = %43
  %46 = icmp eq i32 %8, %7
  %47 = select i1 %46, i32 8, i32 7
  br label %70

48:                                               ; preds = %43
  %49 = icmp eq i32 %15, %18
  %50 = zext i1 %49 to i32
  %51 = or i32 %8, %50
  br label %70

52:                                               ; preds = %5
  %53 = icmp eq i8 %14, 0
  %54 = icmp sgt i32 %9, %15
  %55 = select i1 %53, i1 true, i1 %54
  br i1 %55, label %90, label %56

56:                                               ; preds = %52
  %57 = getelementptr inbounds nuw i8, ptr %6, i64 1
  %58 = icmp sle i32 %9, %18
  %59 = icmp sle i32 %18, %15
  %60 = select i1 %58, i1 %59, i1 false
  %61 = zext i1 %60 to i32
  %62 = or i32 %8, %61
  br label %70

63:                                               ; preds = %5
  %64 = add nuw i64 %11, 1
  br label %70

65:                                               ; preds = %5
  %66 = icmp eq ptr %12, null
  br i1 %66, label %90, label %67

67:                                               ; preds = %65
  %68 = add i64 %10, 1
  br label %70

69:                                               ; preds = %5
  unreachable

70:                                               ; preds = %19, %32, %36, %56, %63, %67, %20, %26, %22, %48, %45, %43
  %71 = phi i32 [ 8, %19 ], [ 5, %48 ], [ 5, %56 ], [ 6, %43 ], [ 2, %67 ], [ 2, %63 ], [ 2, %20 ], [ %25, %22 ], [ 3, %26 ], [ %35, %32 ], [ 5, %36 ], [ %47, %45 ]
  %72 = phi ptr [ %12, %19 ], [ %12, %48 ], [ %12, %56 ], [ %12, %43 ], [ %12, %67 ], [ %12, %63 ], [ %21, %20 ], [ %12, %22 ], [ %12, %26 ], [ %12, %32 ], [ %12, %36 ], [ %12, %45 ]
  %73 = phi i64 [ %11, %19 ], [ %11, %48 ], [ %11, %56 ], [ %11, %43 ], [ %68, %67 ], [ %64, %63 ], [ %11, %20 ], [ %11, %22 ], [ %11, %26 ], [ %11, %32 ], [ %11, %36 ], [ %11, %45 ]
  %74 = phi i64 [ %10, %19 ], [ %10, %48 ], [ %10, %56 ], [ %10, %43 ], [ %68, %67 ], [ %10, %63 ], [ %11, %20 ], [ %10, %22 ], [ %10, %26 ], [ %10, %32 ], [ %10, %36 ], [ %10, %45 ]
  %75 = phi i32 [ %9, %19 ], [ %15, %48 ], [ %9, %56 ], [ %9, %43 ], [ %9, %67 ], [ %9, %63 ], [ %9, %20 ], [ %9, %22 ], [ %9, %26 ], [ %9, %32 ], [ %9, %36 ], [ %9, %45 ]
  %76 = phi i32 [ %8, %19 ], [ %51, %48 ], [ %62, %56 ], [ %8, %43 ], [ %8, %67 ], [ %8, %63 ], [ %8, %20 ], [ %8, %22 ], [ %8, %26 ], [ %8, %32 ], [ 0, %36 ], [ %8, %45 ]
  %77 = phi i32 [ %7, %19 ], [ %7, %48 ], [ %7, %56 ], [ %7, %43 ], [ %7, %67 ], [ %7, %63 ], [ %7, %20 ], [ %7, %22 ], [ %7, %26 ], [ %7, %32 ], [ %38, %36 ], [ %7, %45 ]
  %78 = phi ptr [ %6, %19 ], [ %44, %48 ], [ %57, %56 ], [ %44, %43 ], [ %12, %67 ], [ %6, %63 ], [ %21, %20 ], [ %24, %22 ], [ %29, %26 ], [ %33, %32 ], [ %40, %36 ], [ %44, %45 ]
  %79 = icmp ult i64 %73, %2
  br i1 %79, label %5, label %80, !llvm.loop !9

80:                                               ; preds = %70, %3
  %81 = phi ptr [ %0, %3 ], [ %78, %70 ]
  br label %82

82:                                               ; preds = %80, %82
  %83 = phi ptr [ %86, %82 ], [ %81, %80 ]
  %84 = load i8, ptr %83, align 1, !tbaa !8
  %85 = icmp eq i8 %84, 42
  %86 = getelementptr inbounds nuw i8, ptr %83, i64 1
  br i1 %85, label %82, label %87, !llvm.loop !11

87:                                               ; preds = %82
  %88 = icmp eq i8 %84, 0
  %89 = zext i1 %88 to i32
  br label %90

90:                                               ; preds = %41, %30, %52, %65, %87
  %91 = phi i32 [ %89, %87 ], [ 0, %65 ], [ -1, %52 ], [ -1, %30 ], [ -1, %41 ]
  ret i32 %91
}

attributes #0 = { nofree norecurse nosync nounwind memory(read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }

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
!11 = distinct !{!11, !10}
