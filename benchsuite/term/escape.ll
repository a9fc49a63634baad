; ModuleID = 'escape.c'
source_filename = "escape.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@after_escape = internal unnamed_addr constant <{ [100 x i32], [28 x i32] }> <{ [100 x i32] [i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 2, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 8, i32 8, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 3, i32 0, i32 6, i32 0, i32 0, i32 0, i32 0, i32 0, i32 9], [28 x i32] zeroinitializer }>, align 16

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @term_write(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = alloca [4 x i32], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #7
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(16) %4, i8 0, i64 16, i1 false)
  %5 = icmp eq i64 %2, 0
  br i1 %5, label %13, label %6

6:                                                ; preds = %3
  %7 = getelementptr inbounds nuw i8, ptr %0, i64 1032
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 1028
  %9 = getelementptr inbounds nuw i8, ptr %0, i64 1024
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 1036
  %11 = getelementptr inbounds nuw i8, ptr %0, i64 1040
  %12 = getelementptr inbounds nuw i8, ptr %0, i64 512
  br label %18

13:                                               ; preds = %98, %3
  %14 = phi i32 [ 0, %3 ], [ %101, %98 ]
  %15 = getelementptr inbounds nuw i8, ptr %0, i64 1040
  %16 = load i32, ptr %15, align 4, !tbaa !8
  %17 = add i32 %16, %14
  store i32 %17, ptr %15, align 4, !tbaa !8
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #7
  ret void

18:                                               ; preds = %6, %98
  %19 = phi i32 [ 0, %6 ], [ %101, %98 ]
  %20 = phi i64 [ 0, %6 ], [ %100, %98 ]
  %21 = phi i32 [ 0, %6 ], [ %99, %98 ]
  %22 = add nuw i64 %20, 1
  %23 = getelementptr inbounds nuw i8, ptr %1, i64 %20
  %24 = load i8, ptr %23, align 1, !tbaa !10
  %25 = zext i8 %24 to i32
  switch i32 %19, label %98 [
    i32 0, label %26
    i32 2, label %52
    i32 3, label %57
    i32 4, label %60
    i32 5, label %76
    i32 6, label %83
    i32 7, label %91
    i32 8, label %94
    i32 9, label %97
  ]

26:                                               ; preds = %18
  %27 = icmp eq i8 %24, 27
  br i1 %27, label %98, label %28

28:                                               ; preds = %26
  %29 = icmp ugt i8 %24, 31
  br i1 %29, label %30, label %49

30:                                               ; preds = %28
  %31 = load i32, ptr %9, align 4, !tbaa !11
  %32 = zext i32 %31 to i64
  %33 = getelementptr inbounds nuw [32 x i8], ptr %0, i64 %32
  %34 = load i32, ptr %8, align 4, !tbaa !12
  %35 = zext i32 %34 to i64
  %36 = getelementptr inbounds nuw i8, ptr %33, i64 %35
  store i8 %24, ptr %36, align 1, !tbaa !10
  %37 = load i32, ptr %7, align 4, !tbaa !13
  %38 = trunc i32 %37 to i8
  %39 = load i32, ptr %9, align 4, !tbaa !11
  %40 = zext i32 %39 to i64
  %41 = getelementptr inbounds nuw [32 x i8], ptr %12, i64 %40
  %42 = load i32, ptr %8, align 4, !tbaa !12
  %43 = zext i32 %42 to i64
  %44 = getelementptr inbounds nuw i8, ptr %41, i64 %43
  store i8 %38, ptr %44, align 1, !tbaa !10
  %45 = load i32, ptr %8, align 4, !tbaa !12
  %46 = add i32 %45, 1
  store i32 %46, ptr %8, align 4, !tbaa !12
  %47 = icmp eq i32 %46, 32
  br i1 %47, label %48, label %98

48:                                               ; preds = %30
  tail call fastcc void @line_feed(ptr noundef nonnull %0)
  br label %98

49:                                               ; preds = %28
  %50 = icmp eq i8 %24, 10
  br i1 %50, label %51, label %98

51:                                               ; preds = %49
  tail call fastcc void @line_feed(ptr noundef %0)
  br label %98

52:                                               ; preds = %18
  %53 = and i32 %25, 127
  %54 = zext nneg i32 %53 to i64
  %55 = getelementptr inbounds nuw i32, ptr @after_escape, i64 %54
  %56 = load i32, ptr %55, align 4, !tbaa !4
  br label %98

57:                                               ; preds = %18
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(16) %4, i8 0, i64 16, i1 false)
  %58 = icmp eq i8 %24, 63
  %59 = select i1 %58, i32 5, i32 4
  br label %98

60:                                               ; preds = %18
  %61 = add nsw i32 %25, -48
  %62 = icmp ugt i32 %61, 9
  br i1 %62, label %69, label %63

63:                                               ; preds = %60
  %64 = zext i32 %21 to i64
  %65 = getelementptr inbounds nuw i32, ptr %4, i64 %64
  %66 = load i32, ptr %65, align 4, !tbaa !4
  %67 = mul i32 %66, 10
  %68 = add i32 %67, %61
  store i32 %68, ptr %65, align 4, !tbaa !4
  br label %98

69:                                               ; preds = %60
  %70 = icmp eq i8 %24, 59
  br i1 %70, label %71, label %75

71:                                               ; preds = %69
  %72 = add i32 %21, 1
  %73 = icmp ult i32 %72, 4
  %74 = select i1 %73, i32 4, i32 5
  br label %98

75:                                               ; preds = %69
  call fastcc void @perform(ptr noundef %0, i32 noundef %25, ptr noundef %4)
  br label %98

76:                                               ; preds = %18
  %77 = load i32, ptr %11, align 4, !tbaa !8
  %78 = add i32 %77, 1
  store i32 %78, ptr %11, align 4, !tbaa !8
  %79 = or i32 %25, 32
  %80 = add nsw i32 %79, -123
  %81 = icmp ult i32 %80, -26
  %82 = select i1 %81, i32 5, i32 0
  br label %98

83:                                               ; preds = %18
  %84 = icmp eq i8 %24, 7
  br i1 %84, label %98, label %85

85:                                               ; preds = %83
  %86 = load i32, ptr %10, align 4, !tbaa !14
  %87 = mul i32 %86, 31
  %88 = add i32 %87, %25
  store i32 %88, ptr %10, align 4, !tbaa !14
  %89 = icmp eq i8 %24, 27
  %90 = select i1 %89, i32 7, i32 6
  br label %98

91:                                               ; preds = %18
  %92 = icmp eq i8 %24, 92
  %93 = select i1 %92, i32 0, i32 6
  br label %98

94:                                               ; preds = %18
  %95 = load i32, ptr %7, align 4, !tbaa !13
  %96 = xor i32 %95, %25
  store i32 %96, ptr %7, align 4, !tbaa !13
  br label %98

97:                                               ; preds = %18
  store i32 0, ptr %7, align 4, !tbaa !13
  store i32 0, ptr %8, align 4, !tbaa !12
  store i32 0, ptr %9, align 4, !tbaa !11
  br label %98

98:                                               ; preds = %76, %83, %26, %85, %63, %75, %71, %49, %51, %30, %48, %18, %97, %94, %91, %57, %52
  %99 = phi i32 [ %21, %18 ], [ %21, %97 ], [ %21, %48 ], [ %21, %30 ], [ %21, %51 ], [ %21, %49 ], [ %21, %52 ], [ 0, %57 ], [ %21, %63 ], [ %72, %71 ], [ %21, %75 ], [ %21, %26 ], [ %21, %83 ], [ %21, %76 ], [ %21, %85 ], [ %21, %91 ], [ %21, %94 ]
  %100 = phi i64 [ %22, %18 ], [ %20, %97 ], [ %22, %48 ], [ %22, %30 ], [ %22, %51 ], [ %22, %49 ], [ %22, %52 ], [ %20, %57 ], [ %22, %63 ], [ %22, %71 ], [ %22, %75 ], [ %22, %26 ], [ %22, %83 ], [ %22, %76 ], [ %22, %85 ], [ %22, %91 ], [ %22, %94 ]
  %101 = phi i32 [ %19, %18 ], [ 0, %97 ], [ 0, %48 ], [ 0, %30 ], [ 0, %51 ], [ 0, %49 ], [ %56, %52 ], [ %59, %57 ], [ 4, %63 ], [ %74, %71 ], [ 0, %75 ], [ 2, %26 ], [ 0, %83 ], [ %82, %76 ], [ %90, %85 ], [ %93, %91 ], [ 0, %94 ]
  %102 = icmp ult i64 %100, %2
  br i1 %102, label %18, label %13, !llvm.loop !15
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define internal fastcc void @line_feed(ptr noundef captures(none) initializes((1028, 1032)) %0) unnamed_addr #3 {
  %2 = getelementptr inbounds nuw i8, ptr %0, i64 1028
  store i32 0, ptr %2, align 4, !tbaa !12
  %3 = getelementptr inbounds nuw i8, ptr %0, i64 1024
  %4 = load i32, ptr %3, align 4, !tbaa !11
  %5 = add i32 %4, 1
  store i32 %5, ptr %3, align 4, !tbaa !11
  %6 = icmp ult i32 %5, 16
  br i1 %6, label %20, label %7

7:                                                ; preds = %1
  store i32 15, ptr %3, align 4, !tbaa !11
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 1036
  %9 = load i32, ptr %8, align 4, !tbaa !14
  %10 = zext i32 %9 to i64
  %11 = tail call fastcc i64 @mix_bytes(i64 noundef %10, ptr noundef nonnull %0)
  %12 = trunc i64 %11 to i32
  store i32 %12, ptr %8, align 4, !tbaa !14
  %13 = and i64 %11, 4294967295
  %14 = getelementptr inbounds nuw i8, ptr %0, i64 512
  %15 = tail call fastcc i64 @mix_bytes(i64 noundef %13, ptr noundef nonnull %14)
  %16 = trunc i64 %15 to i32
  store i32 %16, ptr %8, align 4, !tbaa !14
  %17 = getelementptr inbounds nuw i8, ptr %0, i64 32
  tail call void @llvm.memmove.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(480) %0, ptr noundef nonnull align 4 dereferenceable(480) %17, i64 480, i1 false)
  %18 = getelementptr inbounds nuw i8, ptr %0, i64 544
  tail call void @llvm.memmove.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(480) %14, ptr noundef nonnull align 4 dereferenceable(480) %18, i64 480, i1 false)
  %19 = getelementptr inbounds nuw i8, ptr %0, i64 480
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(32) %19, i8 32, i64 32, i1 false)
  br label %20

20:                                               ; preds = %1, %7
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define internal fastcc void @perform(ptr noundef captures(none) %0, i32 noundef range(i32 0, 256) %1, ptr noundef nonnull readonly captures(none) %2) unnamed_addr #3 {
  %4 = trunc nuw i32 %1 to i8
  switch i8 %4, label %43 [
    i8 72, label %5
    i8 65, label %13
    i8 75, label %18
    i8 109, label %29
  ]

5:                                                ; preds = %3
  %6 = load i32, ptr %2, align 4, !tbaa !4
  %7 = and i32 %6, 15
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 1024
  store i32 %7, ptr %8, align 4, !tbaa !11
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %10 = load i32, ptr %9, align 4, !tbaa !4
  %11 = and i32 %10, 31
  %12 = getelementptr inbounds nuw i8, ptr %0, i64 1028
  store i32 %11, ptr %12, align 4, !tbaa !12
  br label %47

13:                                               ; preds = %3
  %14 = load i32, ptr %2, align 4, !tbaa !4
  %15 = getelementptr inbounds nuw i8, ptr %0, i64 1024
  %16 = load i32, ptr %15, align 4, !tbaa !11
  %17 = tail call i32 @llvm.usub.sat.i32(i32 %16, i32 %14)
  store i32 %17, ptr %15, align 4, !tbaa !11
  br label %47

18:                                               ; preds = %3
  %19 = getelementptr inbounds nuw i8, ptr %0, i64 1024
  %20 = load i32, ptr %19, align 4, !tbaa !11
  %21 = zext i32 %20 to i64
  %22 = getelementptr inbounds nuw [32 x i8], ptr %0, i64 %21
  %23 = getelementptr inbounds nuw i8, ptr %0, i64 1028
  %24 = load i32, ptr %23, align 4, !tbaa !12
  %25 = zext i32 %24 to i64
  %26 = getelementptr inbounds nuw i8, ptr %22, i64 %25
  %27 = sub i32 32, %24
  %28 = zext i32 %27 to i64
  tail call void @llvm.memset.p0.i64(ptr align 1 %26, i8 32, i64 %28, i1 false)
  br label %47

29:                                               ; preds = %3
  %30 = load i32, ptr %2, align 4, !tbaa !4
  %31 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %32 = load i32, ptr %31, align 4, !tbaa !4
  %33 = mul i32 %32, 3
  %34 = add i32 %33, %30
  %35 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %36 = load i32, ptr %35, align 4, !tbaa !4
  %37 = mul i32 %36, 5
  %38 = add i32 %34, %37
  %39 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %40 = load i32, ptr %39, align 4, !tbaa !4
  %41 = add i32 %38, %40
  %42 = getelementptr inbounds nuw i8, ptr %0, i64 1032
  store i32 %41, ptr %42, align 4, !tbaa !13
  br label %47

43:                                               ; preds = %3
  %44 = getelementptr inbounds nuw i8, ptr %0, i64 1040
  %45 = load i32, ptr %44, align 4, !tbaa !8
  %46 = add i32 %45, %1
  store i32 %46, ptr %44, align 4, !tbaa !8
  br label %47

47:                                               ; preds = %13, %29, %43, %18, %5
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef range(i64 0, 4294967296) %0, ptr noundef readonly captures(none) %1) unnamed_addr #4 {
  %3 = load i64, ptr %1, align 1
  %4 = xor i64 %3, %0
  %5 = mul i64 %4, -6535674981071522169
  %6 = lshr i64 %5, 31
  %7 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %8 = load i64, ptr %7, align 1
  %9 = xor i64 %6, %8
  %10 = xor i64 %9, %5
  %11 = mul i64 %10, -6535674981071522169
  %12 = lshr i64 %11, 31
  %13 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %14 = load i64, ptr %13, align 1
  %15 = xor i64 %12, %14
  %16 = xor i64 %15, %11
  %17 = mul i64 %16, -6535674981071522169
  %18 = lshr i64 %17, 31
  %19 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %20 = load i64, ptr %19, align 1
  %21 = xor i64 %18, %20
  %22 = xor i64 %21, %17
  %23 = mul i64 %22, -6535674981071522169
  %24 = lshr i64 %23, 31
  %25 = xor i64 %24, %23
  ret i64 %25
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.usub.sat.i32(i32, i32) #6

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nounwind }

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
!8 = !{!9, !5, i64 1040}
!9 = !{!"", !6, i64 0, !6, i64 512, !5, i64 1024, !5, i64 1028, !5, i64 1032, !5, i64 1036, !5, i64 1040}
!10 = !{!6, !6, i64 0}
!11 = !{!9, !5, i64 1024}
!12 = !{!9, !5, i64 1028}
!13 = !{!9, !5, i64 1032}
!14 = !{!9, !5, i64 1036}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.mustprogress"}
