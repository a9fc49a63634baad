; ModuleID = 'scalar.c'
source_filename = "scalar.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local i64 @json_string(ptr noundef readonly captures(none) %0, i64 noundef %1, ptr noundef captures(none) %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %1, 0
  br i1 %4, label %74, label %5

5:                                                ; preds = %3, %68
  %6 = phi i64 [ %72, %68 ], [ 0, %3 ]
  %7 = phi i32 [ %71, %68 ], [ 0, %3 ]
  %8 = phi i32 [ %70, %68 ], [ 0, %3 ]
  %9 = phi i32 [ %69, %68 ], [ 2, %3 ]
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 %6
  %11 = load i8, ptr %10, align 1, !tbaa !8
  %12 = zext i8 %11 to i32
  switch i32 %9, label %68 [
    i32 2, label %13
    i32 3, label %28
    i32 4, label %37
    i32 5, label %64
    i32 6, label %66
  ]

13:                                               ; preds = %5
  %14 = icmp eq i8 %11, 34
  br i1 %14, label %15, label %17

15:                                               ; preds = %13
  %16 = add nuw i64 %6, 1
  br label %74

17:                                               ; preds = %13
  %18 = icmp ult i8 %11, 32
  br i1 %18, label %74, label %19

19:                                               ; preds = %17
  %20 = load i64, ptr %2, align 8, !tbaa !9
  %21 = zext i8 %11 to i64
  %22 = xor i64 %20, %21
  %23 = mul i64 %22, -6535674981071522169
  %24 = lshr i64 %23, 31
  %25 = xor i64 %24, %23
  store i64 %25, ptr %2, align 8, !tbaa !9
  %26 = icmp eq i8 %11, 92
  %27 = select i1 %26, i32 3, i32 2
  br label %68

28:                                               ; preds = %5
  switch i8 %11, label %74 [
    i8 117, label %68
    i8 116, label %29
    i8 114, label %29
    i8 110, label %29
    i8 102, label %29
    i8 98, label %29
    i8 92, label %29
    i8 47, label %29
    i8 34, label %29
  ]

29:                                               ; preds = %28, %28, %28, %28, %28, %28, %28, %28
  %30 = load i64, ptr %2, align 8, !tbaa !9
  %31 = shl nuw nsw i32 %12, 8
  %32 = zext nneg i32 %31 to i64
  %33 = xor i64 %30, %32
  %34 = mul i64 %33, -6535674981071522169
  %35 = lshr i64 %34, 31
  %36 = xor i64 %35, %34
  store i64 %36, ptr %2, align 8, !tbaa !9
  br label %68

37:                                               ; preds = %5
  %38 = add i8 %11, -58
  %39 = icmp ult i8 %38, -10
  %40 = or i32 %12, 32
  %41 = add nsw i32 %40, -103
  %42 = icmp ult i32 %41, -6
  %43 = select i1 %39, i1 %42, i1 false
  br i1 %43, label %74, label %44

44:                                               ; preds = %37
  %45 = shl i32 %8, 4
  %46 = and i32 %12, 15
  %47 = lshr i32 %12, 6
  %48 = mul nuw nsw i32 %47, 9
  %49 = add nuw nsw i32 %48, %46
  %50 = or i32 %49, %45
  %51 = add i32 %7, 1
  %52 = and i32 %51, 3
  %53 = icmp eq i32 %52, 0
  br i1 %53, label %54, label %68

54:                                               ; preds = %44
  %55 = load i64, ptr %2, align 8, !tbaa !9
  %56 = zext i32 %50 to i64
  %57 = xor i64 %55, %56
  %58 = mul i64 %57, -6535674981071522169
  %59 = lshr i64 %58, 31
  %60 = xor i64 %59, %58
  store i64 %60, ptr %2, align 8, !tbaa !9
  %61 = and i32 %8, 268435392
  %62 = icmp eq i32 %61, 3456
  %63 = select i1 %62, i32 5, i32 2
  br label %68

64:                                               ; preds = %5
  %65 = icmp eq i8 %11, 92
  br i1 %65, label %68, label %74

66:                                               ; preds = %5
  %67 = icmp eq i8 %11, 117
  br i1 %67, label %68, label %74

68:                                               ; preds = %28, %66, %64, %44, %54, %29, %5, %19
  %69 = phi i32 [ %9, %5 ], [ %27, %19 ], [ 6, %64 ], [ 2, %29 ], [ %63, %54 ], [ 4, %44 ], [ 4, %28 ], [ 4, %66 ]
  %70 = phi i32 [ %8, %5 ], [ %8, %19 ], [ %8, %64 ], [ %8, %29 ], [ %50, %54 ], [ %50, %44 ], [ 0, %28 ], [ %8, %66 ]
  %71 = phi i32 [ %7, %5 ], [ %7, %19 ], [ %7, %64 ], [ %7, %29 ], [ %51, %54 ], [ %51, %44 ], [ 0, %28 ], [ %7, %66 ]
  %72 = add nuw i64 %6, 1
  %73 = icmp eq i64 %72, %1
  br i1 %73, label %74, label %5, !llvm.loop !11

74:                                               ; preds = %68, %64, %17, %28, %37, %66, %3, %15
  %75 = phi i64 [ %16, %15 ], [ 0, %3 ], [ 0, %66 ], [ 0, %37 ], [ 0, %28 ], [ 0, %17 ], [ 0, %64 ], [ 0, %68 ]
  ret i64 %75
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i64 @json_number(ptr noundef readonly captures(none) %0, i64 noundef %1) local_unnamed_addr #1 {
  %3 = load i8, ptr %0, align 1, !tbaa !8
  %4 = icmp eq i8 %3, 45
  %5 = zext i1 %4 to i64
  %6 = icmp ugt i64 %1, %5
  br i1 %6, label %7, label %49

7:                                                ; preds = %2, %45
  %8 = phi i64 [ %47, %45 ], [ %5, %2 ]
  %9 = phi i32 [ %46, %45 ], [ 2, %2 ]
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 %8
  %11 = load i8, ptr %10, align 1, !tbaa !8
  %12 = zext i8 %11 to i32
  switch i32 %9, label %45 [
    i32 2, label %13
    i32 4, label %19
    i32 3, label %22
    i32 5, label %29
    i32 6, label %32
    i32 7, label %38
    i32 8, label %39
    i32 9, label %42
  ]

13:                                               ; preds = %7
  %14 = add i8 %11, -58
  %15 = icmp ult i8 %14, -10
  br i1 %15, label %49, label %16

16:                                               ; preds = %13
  %17 = icmp eq i8 %11, 48
  %18 = select i1 %17, i32 3, i32 4
  br label %45

19:                                               ; preds = %7
  %20 = add i8 %11, -58
  %21 = icmp ult i8 %20, -10
  br i1 %21, label %22, label %45

22:                                               ; preds = %19, %7
  %23 = icmp eq i8 %11, 46
  %24 = and i32 %12, 223
  %25 = icmp eq i32 %24, 69
  %26 = select i1 %23, i1 true, i1 %25
  br i1 %26, label %27, label %49

27:                                               ; preds = %22
  %28 = select i1 %23, i32 5, i32 7
  br label %45

29:                                               ; preds = %7
  %30 = add i8 %11, -58
  %31 = icmp ult i8 %30, -10
  br i1 %31, label %49, label %45

32:                                               ; preds = %7
  %33 = and i32 %12, 223
  %34 = icmp eq i32 %33, 69
  br i1 %34, label %45, label %35

35:                                               ; preds = %32
  %36 = add i8 %11, -58
  %37 = icmp ult i8 %36, -10
  br i1 %37, label %49, label %45

38:                                               ; preds = %7
  switch i8 %11, label %39 [
    i8 45, label %45
    i8 43, label %45
  ]

39:                                               ; preds = %38, %7
  %40 = add i8 %11, -58
  %41 = icmp ult i8 %40, -10
  br i1 %41, label %49, label %45

42:                                               ; preds = %7
  %43 = add i8 %11, -58
  %44 = icmp ult i8 %43, -10
  br i1 %44, label %49, label %45

45:                                               ; preds = %39, %38, %38, %32, %29, %42, %35, %19, %7, %27, %16
  %46 = phi i32 [ %9, %7 ], [ %18, %16 ], [ 4, %19 ], [ %28, %27 ], [ 9, %42 ], [ 6, %29 ], [ 6, %35 ], [ 7, %32 ], [ 8, %38 ], [ 8, %38 ], [ 9, %39 ]
  %47 = add i64 %8, 1
  %48 = icmp eq i64 %47, %1
  br i1 %48, label %49, label %7, !llvm.loop !13

49:                                               ; preds = %45, %39, %13, %22, %29, %35, %42, %2
  %50 = phi i64 [ 0, %2 ], [ 0, %39 ], [ %8, %42 ], [ %8, %35 ], [ 0, %29 ], [ %8, %22 ], [ 0, %13 ], [ 0, %45 ]
  ret i64 %50
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }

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
!9 = !{!10, !10, i64 0}
!10 = !{!"long", !6, i64 0}
!11 = distinct !{!11, !12}
!12 = !{!"llvm.loop.mustprogress"}
!13 = distinct !{!13, !12}
