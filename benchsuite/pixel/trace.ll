; ModuleID = 'trace.c'
source_filename = "trace.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Pixel = type { i8, i8, i8, i8 }

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @trace(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %15, label %5

5:                                                ; preds = %3
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 68
  %7 = getelementptr inbounds nuw i8, ptr %0, i64 84
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 72
  %9 = getelementptr inbounds nuw i8, ptr %0, i64 88
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 76
  %11 = getelementptr inbounds nuw i8, ptr %0, i64 92
  %12 = getelementptr inbounds nuw i8, ptr %0, i64 80
  %13 = getelementptr inbounds nuw i8, ptr %0, i64 96
  %14 = getelementptr inbounds nuw i8, ptr %0, i64 4
  br label %16

15:                                               ; preds = %38, %3
  ret void

16:                                               ; preds = %5, %38
  %17 = phi i32 [ 2, %5 ], [ %39, %38 ]
  %18 = phi i64 [ 0, %5 ], [ %95, %38 ]
  %19 = getelementptr inbounds nuw %struct.Pixel, ptr %1, i64 %18
  %20 = getelementptr inbounds nuw i8, ptr %19, i64 1
  %21 = load i8, ptr %20, align 1, !tbaa !8
  %22 = zext i8 %21 to i32
  switch i32 %17, label %37 [
    i32 2, label %23
    i32 5, label %26
    i32 9, label %32
  ]

23:                                               ; preds = %16
  %24 = icmp ugt i8 %21, -106
  %25 = select i1 %24, i32 5, i32 2
  br label %38

26:                                               ; preds = %16
  %27 = icmp ugt i8 %21, -106
  %28 = zext i1 %27 to i32
  %29 = load i32, ptr %0, align 4, !tbaa !10
  %30 = add i32 %29, %28
  store i32 %30, ptr %0, align 4, !tbaa !10
  %31 = select i1 %27, i32 9, i32 2
  br label %38

32:                                               ; preds = %16
  %33 = lshr i32 %22, 6
  %34 = add nuw nsw i32 %33, 3
  %35 = icmp ult i8 %21, 90
  %36 = select i1 %35, i32 2, i32 9
  br label %38

37:                                               ; preds = %16
  unreachable

38:                                               ; preds = %32, %26, %23
  %39 = phi i32 [ %36, %32 ], [ %25, %23 ], [ %31, %26 ]
  %40 = phi i32 [ %34, %32 ], [ 1, %23 ], [ 24, %26 ]
  %41 = load i8, ptr %19, align 1, !tbaa !13
  %42 = zext i8 %41 to i32
  %43 = load i32, ptr %6, align 4, !tbaa !4
  %44 = sub nuw nsw i32 64, %40
  %45 = mul i32 %43, %44
  %46 = shl nuw nsw i32 %40, 8
  %47 = mul nuw nsw i32 %46, %42
  %48 = add i32 %47, %45
  %49 = lshr i32 %48, 6
  store i32 %49, ptr %6, align 4, !tbaa !4
  %50 = load i32, ptr %7, align 4, !tbaa !4
  %51 = lshr i32 %50, 7
  %52 = sub i32 %50, %51
  %53 = tail call i32 @llvm.umax.i32(i32 %49, i32 %52)
  store i32 %53, ptr %7, align 4, !tbaa !4
  %54 = load i32, ptr %8, align 4, !tbaa !4
  %55 = mul i32 %54, %44
  %56 = shl nuw nsw i32 %22, 8
  %57 = mul nuw nsw i32 %56, %40
  %58 = add i32 %55, %57
  %59 = lshr i32 %58, 6
  store i32 %59, ptr %8, align 4, !tbaa !4
  %60 = load i32, ptr %9, align 4, !tbaa !4
  %61 = lshr i32 %60, 7
  %62 = sub i32 %60, %61
  %63 = tail call i32 @llvm.umax.i32(i32 %59, i32 %62)
  store i32 %63, ptr %9, align 4, !tbaa !4
  %64 = getelementptr inbounds nuw i8, ptr %19, i64 2
  %65 = load i8, ptr %64, align 1, !tbaa !14
  %66 = zext i8 %65 to i32
  %67 = load i32, ptr %10, align 4, !tbaa !4
  %68 = mul i32 %67, %44
  %69 = mul nuw nsw i32 %46, %66
  %70 = add i32 %69, %68
  %71 = lshr i32 %70, 6
  store i32 %71, ptr %10, align 4, !tbaa !4
  %72 = load i32, ptr %11, align 4, !tbaa !4
  %73 = lshr i32 %72, 7
  %74 = sub i32 %72, %73
  %75 = tail call i32 @llvm.umax.i32(i32 %71, i32 %74)
  store i32 %75, ptr %11, align 4, !tbaa !4
  %76 = getelementptr inbounds nuw i8, ptr %19, i64 3
  %77 = load i8, ptr %76, align 1, !tbaa !15
  %78 = zext i8 %77 to i32
  %79 = load i32, ptr %12, align 4, !tbaa !4
  %80 = mul i32 %79, %44
  %81 = mul nuw nsw i32 %46, %78
  %82 = add i32 %81, %80
  %83 = lshr i32 %82, 6
  store i32 %83, ptr %12, align 4, !tbaa !4
  %84 = load i32, ptr %13, align 4, !tbaa !4
  %85 = lshr i32 %84, 7
  %86 = sub i32 %84, %85
  %87 = tail call i32 @llvm.umax.i32(i32 %83, i32 %86)
  store i32 %87, ptr %13, align 4, !tbaa !4
  %88 = add i32 %63, %53
  %89 = add i32 %88, %75
  %90 = lshr i32 %22, 4
  %91 = zext nneg i32 %90 to i64
  %92 = getelementptr inbounds nuw i32, ptr %14, i64 %91
  %93 = load i32, ptr %92, align 4, !tbaa !4
  %94 = add i32 %89, %93
  store i32 %94, ptr %92, align 4, !tbaa !4
  %95 = add nuw i64 %18, 1
  %96 = icmp eq i64 %95, %2
  br i1 %96, label %15, label %16, !llvm.loop !16
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umax.i32(i32, i32) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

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
!8 = !{!9, !6, i64 1}
!9 = !{!"", !6, i64 0, !6, i64 1, !6, i64 2, !6, i64 3}
!10 = !{!11, !5, i64 0}
!11 = !{!"", !5, i64 0, !6, i64 4, !12, i64 68, !12, i64 84}
!12 = !{!"", !5, i64 0, !5, i64 4, !5, i64 8, !5, i64 12}
!13 = !{!9, !6, i64 0}
!14 = !{!9, !6, i64 2}
!15 = !{!9, !6, i64 3}
!16 = distinct !{!16, !17}
!17 = !{!"llvm.loop.mustprogress"}
