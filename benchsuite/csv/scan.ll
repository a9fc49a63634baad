; ModuleID = 'scan.c'
source_filename = "scan.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i64 @csv_scan(ptr noundef readonly captures(none) %0, i64 noundef %1) local_unnamed_addr #0 {
  %3 = icmp eq i64 %1, 0
  br i1 %3, label %9, label %13

4:                                                ; preds = %77
  %5 = zext nneg i32 %82 to i64
  %6 = add i64 %79, %5
  %7 = xor i64 %6, %78
  %8 = mul i64 %7, -6535674981071522169
  br label %9

9:                                                ; preds = %4, %2
  %10 = phi i64 [ 5375394111566507278, %2 ], [ %8, %4 ]
  %11 = lshr i64 %10, 31
  %12 = xor i64 %11, %10
  ret i64 %12

13:                                               ; preds = %2, %77
  %14 = phi i32 [ %82, %77 ], [ 2, %2 ]
  %15 = phi i64 [ %81, %77 ], [ 0, %2 ]
  %16 = phi i32 [ %80, %77 ], [ 0, %2 ]
  %17 = phi i64 [ %79, %77 ], [ 0, %2 ]
  %18 = phi i64 [ %78, %77 ], [ 0, %2 ]
  %19 = getelementptr inbounds nuw i8, ptr %0, i64 %15
  %20 = load i8, ptr %19, align 1, !tbaa !8
  switch i32 %14, label %76 [
    i32 2, label %21
    i32 3, label %29
    i32 4, label %34
    i32 5, label %42
    i32 6, label %49
    i32 7, label %54
    i32 8, label %66
    i32 9, label %70
  ]

21:                                               ; preds = %13
  %22 = zext i32 %16 to i64
  %23 = xor i64 %18, %22
  %24 = mul i64 %23, -6535674981071522169
  %25 = lshr i64 %24, 31
  %26 = xor i64 %25, %24
  %27 = icmp eq i8 %20, 35
  %28 = select i1 %27, i32 9, i32 3
  br label %77

29:                                               ; preds = %13
  %30 = icmp eq i8 %20, 34
  %31 = zext i1 %30 to i64
  %32 = add nuw i64 %15, %31
  %33 = select i1 %30, i32 5, i32 4
  br label %77

34:                                               ; preds = %13
  switch i8 %20, label %35 [
    i8 44, label %77
    i8 13, label %77
    i8 10, label %77
  ]

35:                                               ; preds = %34
  %36 = mul i64 %17, 131
  %37 = add nuw i64 %15, 1
  %38 = zext i8 %20 to i64
  %39 = add i64 %36, %38
  %40 = icmp eq i8 %20, 34
  %41 = select i1 %40, i32 9, i32 4
  br label %77

42:                                               ; preds = %13
  %43 = mul i64 %17, 137
  %44 = add nuw i64 %15, 1
  %45 = zext i8 %20 to i64
  %46 = add i64 %43, %45
  %47 = icmp eq i8 %20, 34
  %48 = select i1 %47, i32 6, i32 5
  br label %77

49:                                               ; preds = %13
  %50 = icmp eq i8 %20, 34
  %51 = zext i1 %50 to i64
  %52 = add nuw i64 %15, %51
  %53 = select i1 %50, i32 5, i32 7
  br label %77

54:                                               ; preds = %13
  %55 = add i32 %16, 1
  %56 = zext i32 %16 to i64
  %57 = add i64 %17, %56
  %58 = xor i64 %57, %18
  %59 = mul i64 %58, -6535674981071522169
  %60 = lshr i64 %59, 31
  %61 = xor i64 %60, %59
  %62 = add nuw i64 %15, 1
  switch i8 %20, label %65 [
    i8 44, label %77
    i8 13, label %63
    i8 10, label %64
  ]

63:                                               ; preds = %54
  br label %77

64:                                               ; preds = %54
  br label %77

65:                                               ; preds = %54
  br label %77

66:                                               ; preds = %13
  %67 = icmp eq i8 %20, 10
  %68 = zext i1 %67 to i64
  %69 = add nuw i64 %15, %68
  br label %77

70:                                               ; preds = %13
  %71 = add nuw i64 %15, 1
  %72 = add i64 %17, %18
  %73 = add i64 %72, %15
  %74 = icmp eq i8 %20, 10
  %75 = select i1 %74, i32 2, i32 9
  br label %77

76:                                               ; preds = %13
  unreachable

77:                                               ; preds = %54, %34, %34, %34, %64, %65, %63, %35, %70, %66, %49, %42, %29, %21
  %78 = phi i64 [ %73, %70 ], [ %26, %21 ], [ %18, %29 ], [ %18, %66 ], [ %18, %35 ], [ %18, %42 ], [ %18, %49 ], [ %18, %34 ], [ %61, %63 ], [ %61, %64 ], [ %61, %65 ], [ %18, %34 ], [ %18, %34 ], [ %61, %54 ]
  %79 = phi i64 [ %17, %70 ], [ %17, %21 ], [ 0, %29 ], [ %17, %66 ], [ %39, %35 ], [ %46, %42 ], [ %17, %49 ], [ %17, %34 ], [ %17, %63 ], [ %17, %64 ], [ %17, %65 ], [ %17, %34 ], [ %17, %34 ], [ %17, %54 ]
  %80 = phi i32 [ %16, %70 ], [ 0, %21 ], [ %16, %29 ], [ %16, %66 ], [ %16, %35 ], [ %16, %42 ], [ %16, %49 ], [ %16, %34 ], [ %55, %63 ], [ %55, %64 ], [ %55, %65 ], [ %16, %34 ], [ %16, %34 ], [ %55, %54 ]
  %81 = phi i64 [ %71, %70 ], [ %15, %21 ], [ %32, %29 ], [ %69, %66 ], [ %37, %35 ], [ %44, %42 ], [ %52, %49 ], [ %15, %34 ], [ %62, %63 ], [ %62, %64 ], [ %62, %65 ], [ %15, %34 ], [ %15, %34 ], [ %62, %54 ]
  %82 = phi i32 [ %75, %70 ], [ %28, %21 ], [ %33, %29 ], [ 2, %66 ], [ %41, %35 ], [ %48, %42 ], [ %53, %49 ], [ 7, %34 ], [ 8, %63 ], [ 2, %64 ], [ 9, %65 ], [ 7, %34 ], [ 7, %34 ], [ 3, %54 ]
  %83 = icmp ult i64 %81, %1
  br i1 %83, label %13, label %4, !llvm.loop !9
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i64 @utf8_scan(ptr noundef readonly captures(none) %0, i64 noundef %1) local_unnamed_addr #0 {
  %3 = icmp eq i64 %1, 0
  br i1 %3, label %8, label %12

4:                                                ; preds = %87
  %5 = zext nneg i32 %92 to i64
  %6 = xor i64 %88, %5
  %7 = mul i64 %6, -6535674981071522169
  br label %8

8:                                                ; preds = %4, %2
  %9 = phi i64 [ 5375394111566507278, %2 ], [ %7, %4 ]
  %10 = lshr i64 %9, 31
  %11 = xor i64 %10, %9
  ret i64 %11

12:                                               ; preds = %2, %87
  %13 = phi i32 [ %92, %87 ], [ 2, %2 ]
  %14 = phi i64 [ %91, %87 ], [ 0, %2 ]
  %15 = phi i32 [ %90, %87 ], [ 0, %2 ]
  %16 = phi i32 [ %89, %87 ], [ 0, %2 ]
  %17 = phi i64 [ %88, %87 ], [ 0, %2 ]
  %18 = getelementptr inbounds nuw i8, ptr %0, i64 %14
  %19 = load i8, ptr %18, align 1, !tbaa !8
  %20 = zext i8 %19 to i32
  switch i32 %13, label %86 [
    i32 2, label %21
    i32 3, label %40
    i32 4, label %49
    i32 5, label %58
    i32 6, label %67
    i32 7, label %80
  ]

21:                                               ; preds = %12
  %22 = add nuw i64 %14, 1
  %23 = icmp sgt i8 %19, -1
  br i1 %23, label %24, label %28

24:                                               ; preds = %21
  %25 = mul i64 %17, 33
  %26 = zext nneg i8 %19 to i64
  %27 = add i64 %25, %26
  br label %87

28:                                               ; preds = %21
  %29 = add nsw i8 %19, 8
  %30 = icmp ult i8 %29, -56
  br i1 %30, label %87, label %31

31:                                               ; preds = %28
  %32 = icmp samesign ult i8 %19, -32
  br i1 %32, label %33, label %35

33:                                               ; preds = %31
  %34 = and i32 %20, 31
  br label %87

35:                                               ; preds = %31
  %36 = and i32 %20, 15
  %37 = icmp samesign ult i8 %19, -16
  %38 = select i1 %37, i32 2048, i32 65536
  %39 = select i1 %37, i32 4, i32 3
  br label %87

40:                                               ; preds = %12
  %41 = shl i32 %16, 6
  %42 = and i32 %20, 63
  %43 = or disjoint i32 %42, %41
  %44 = and i32 %20, 192
  %45 = icmp eq i32 %44, 128
  %46 = zext i1 %45 to i64
  %47 = add nuw i64 %14, %46
  %48 = select i1 %45, i32 4, i32 7
  br label %87

49:                                               ; preds = %12
  %50 = shl i32 %16, 6
  %51 = and i32 %20, 63
  %52 = or disjoint i32 %51, %50
  %53 = and i32 %20, 192
  %54 = icmp eq i32 %53, 128
  %55 = zext i1 %54 to i64
  %56 = add nuw i64 %14, %55
  %57 = select i1 %54, i32 5, i32 7
  br label %87

58:                                               ; preds = %12
  %59 = shl i32 %16, 6
  %60 = and i32 %20, 63
  %61 = or disjoint i32 %60, %59
  %62 = and i32 %20, 192
  %63 = icmp eq i32 %62, 128
  %64 = zext i1 %63 to i64
  %65 = add nuw i64 %14, %64
  %66 = select i1 %63, i32 6, i32 7
  br label %87

67:                                               ; preds = %12
  %68 = zext i32 %16 to i64
  %69 = xor i64 %17, %68
  %70 = mul i64 %69, -6535674981071522169
  %71 = lshr i64 %70, 31
  %72 = xor i64 %71, %70
  %73 = icmp ult i32 %16, %15
  %74 = icmp ugt i32 %16, 1114111
  %75 = or i1 %74, %73
  %76 = and i32 %16, 2095104
  %77 = icmp eq i32 %76, 55296
  %78 = or i1 %77, %75
  %79 = select i1 %78, i32 7, i32 2
  br label %87

80:                                               ; preds = %12
  %81 = xor i64 %17, %14
  %82 = xor i64 %81, -1
  %83 = mul i64 %82, -6535674981071522169
  %84 = lshr i64 %83, 31
  %85 = xor i64 %84, %83
  br label %87

86:                                               ; preds = %12
  unreachable

87:                                               ; preds = %28, %24, %33, %35, %80, %67, %58, %49, %40
  %88 = phi i64 [ %85, %80 ], [ %27, %24 ], [ %72, %67 ], [ %17, %33 ], [ %17, %35 ], [ %17, %40 ], [ %17, %49 ], [ %17, %58 ], [ %17, %28 ]
  %89 = phi i32 [ %16, %80 ], [ %16, %24 ], [ %16, %67 ], [ %34, %33 ], [ %36, %35 ], [ %43, %40 ], [ %52, %49 ], [ %61, %58 ], [ %16, %28 ]
  %90 = phi i32 [ %15, %80 ], [ %15, %24 ], [ %15, %67 ], [ 128, %33 ], [ %38, %35 ], [ %15, %40 ], [ %15, %49 ], [ %15, %58 ], [ %15, %28 ]
  %91 = phi i64 [ %14, %80 ], [ %22, %24 ], [ %14, %67 ], [ %22, %33 ], [ %22, %35 ], [ %47, %40 ], [ %56, %49 ], [ %65, %58 ], [ %22, %28 ]
  %92 = phi i32 [ 2, %80 ], [ 2, %24 ], [ %79, %67 ], [ 5, %33 ], [ %39, %35 ], [ %48, %40 ], [ %57, %49 ], [ %66, %58 ], [ 7, %28 ]
  %93 = icmp ult i64 %91, %1
  br i1 %93, label %12, label %4, !llvm.loop !11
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
!11 = distinct !{!11, !10}
