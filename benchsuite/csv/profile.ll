; ModuleID = 'profile.c'
source_filename = "profile.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @csv_profile(ptr noundef readonly captures(none) %0, i64 noundef %1, ptr noundef captures(none) %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %1, 0
  br i1 %4, label %15, label %5

5:                                                ; preds = %3
  %6 = getelementptr inbounds nuw i8, ptr %2, i64 1024
  %7 = getelementptr inbounds nuw i8, ptr %2, i64 2048
  %8 = getelementptr inbounds nuw i8, ptr %2, i64 2112
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 2116
  %10 = getelementptr inbounds nuw i8, ptr %2, i64 2120
  %11 = getelementptr inbounds nuw i8, ptr %2, i64 2124
  %12 = getelementptr inbounds nuw i8, ptr %2, i64 2128
  %13 = getelementptr inbounds nuw i8, ptr %2, i64 2132
  %14 = getelementptr inbounds nuw i8, ptr %2, i64 2136
  br label %16

15:                                               ; preds = %46, %3
  ret void

16:                                               ; preds = %5, %46
  %17 = phi i32 [ 2, %5 ], [ %48, %46 ]
  %18 = phi i64 [ 0, %5 ], [ %97, %46 ]
  %19 = phi i32 [ 0, %5 ], [ %23, %46 ]
  %20 = phi i32 [ 0, %5 ], [ %47, %46 ]
  %21 = getelementptr inbounds nuw i8, ptr %0, i64 %18
  %22 = load i8, ptr %21, align 1, !tbaa !8
  %23 = zext i8 %22 to i32
  switch i32 %17, label %45 [
    i32 2, label %24
    i32 5, label %32
    i32 9, label %37
  ]

24:                                               ; preds = %16
  %25 = icmp eq i8 %22, 10
  %26 = icmp eq i8 %22, 44
  %27 = zext i1 %26 to i32
  %28 = add i32 %20, %27
  %29 = select i1 %25, i32 0, i32 %28
  %30 = icmp eq i8 %22, 34
  %31 = select i1 %30, i32 5, i32 2
  br label %46

32:                                               ; preds = %16
  %33 = icmp eq i8 %22, 44
  %34 = select i1 %33, i32 3, i32 2
  %35 = icmp eq i8 %22, 34
  %36 = select i1 %35, i32 9, i32 5
  br label %46

37:                                               ; preds = %16
  %38 = icmp eq i8 %22, 10
  %39 = icmp ne i8 %22, 34
  %40 = zext i1 %39 to i32
  %41 = add i32 %20, %40
  %42 = select i1 %38, i32 0, i32 %41
  %43 = icmp eq i8 %22, 34
  %44 = select i1 %43, i32 5, i32 2
  br label %46

45:                                               ; preds = %16
  unreachable

46:                                               ; preds = %37, %32, %24
  %47 = phi i32 [ %42, %37 ], [ %29, %24 ], [ %20, %32 ]
  %48 = phi i32 [ %44, %37 ], [ %31, %24 ], [ %36, %32 ]
  %49 = phi i32 [ 5, %37 ], [ 1, %24 ], [ %34, %32 ]
  %50 = zext i8 %22 to i64
  %51 = getelementptr inbounds nuw i32, ptr %2, i64 %50
  %52 = load i32, ptr %51, align 4, !tbaa !4
  %53 = add i32 %52, %49
  store i32 %53, ptr %51, align 4, !tbaa !4
  %54 = mul nuw nsw i32 %19, 29
  %55 = add nuw nsw i32 %54, %23
  %56 = and i32 %55, 255
  %57 = zext nneg i32 %56 to i64
  %58 = getelementptr inbounds nuw i32, ptr %6, i64 %57
  %59 = load i32, ptr %58, align 4, !tbaa !4
  %60 = add i32 %59, %49
  store i32 %60, ptr %58, align 4, !tbaa !4
  %61 = and i32 %47, 15
  %62 = zext nneg i32 %61 to i64
  %63 = getelementptr inbounds nuw i32, ptr %7, i64 %62
  %64 = load i32, ptr %63, align 4, !tbaa !4
  %65 = add i32 %64, %49
  store i32 %65, ptr %63, align 4, !tbaa !4
  %66 = load i32, ptr %8, align 4, !tbaa !9
  %67 = mul nuw nsw i32 %49, %23
  %68 = add i32 %66, %67
  %69 = urem i32 %68, 65003
  store i32 %69, ptr %8, align 4, !tbaa !9
  %70 = load i32, ptr %9, align 4, !tbaa !11
  %71 = add i32 %70, %69
  %72 = urem i32 %71, 65003
  store i32 %72, ptr %9, align 4, !tbaa !11
  %73 = load i32, ptr %10, align 4, !tbaa !12
  %74 = shl i32 %73, 5
  %75 = mul i32 %23, 26412119
  %76 = xor i32 %74, %75
  store i32 %76, ptr %10, align 4, !tbaa !12
  %77 = mul i32 %76, 1799596469
  %78 = lshr i32 %77, 15
  %79 = xor i32 %78, %77
  %80 = load i32, ptr %11, align 4, !tbaa !4
  %81 = tail call i32 @llvm.umin.i32(i32 %79, i32 %80)
  store i32 %81, ptr %11, align 4, !tbaa !4
  %82 = mul i32 %76, 495865383
  %83 = lshr i32 %82, 15
  %84 = xor i32 %83, %82
  %85 = load i32, ptr %12, align 4, !tbaa !4
  %86 = tail call i32 @llvm.umin.i32(i32 %84, i32 %85)
  store i32 %86, ptr %12, align 4, !tbaa !4
  %87 = mul i32 %76, -1024435613
  %88 = lshr i32 %87, 15
  %89 = xor i32 %88, %87
  %90 = load i32, ptr %13, align 4, !tbaa !4
  %91 = tail call i32 @llvm.umin.i32(i32 %89, i32 %90)
  store i32 %91, ptr %13, align 4, !tbaa !4
  %92 = mul i32 %76, 1943124047
  %93 = lshr i32 %92, 15
  %94 = xor i32 %93, %92
  %95 = load i32, ptr %14, align 4, !tbaa !4
  %96 = tail call i32 @llvm.umin.i32(i32 %94, i32 %95)
  store i32 %96, ptr %14, align 4, !tbaa !4
  %97 = add nuw i64 %18, 1
  %98 = icmp eq i64 %97, %1
  br i1 %98, label %15, label %16, !llvm.loop !13
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umin.i32(i32, i32) #1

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
!8 = !{!6, !6, i64 0}
!9 = !{!10, !5, i64 2112}
!10 = !{!"", !6, i64 0, !6, i64 1024, !6, i64 2048, !5, i64 2112, !5, i64 2116, !5, i64 2120, !6, i64 2124}
!11 = !{!10, !5, i64 2116}
!12 = !{!10, !5, i64 2120}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.mustprogress"}
