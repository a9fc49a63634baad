; ModuleID = 'compile.c'
source_filename = "compile.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@symbols = internal unnamed_addr constant <{ [95 x i8], [33 x i8] }> <{ [95 x i8] c"\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\0A\08\00\09\0E\0B\00\00\00\00\00\00\00\00\00\00\0D\0F\0C\00\00\00\07\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00\06\05", [33 x i8] zeroinitializer }>, align 16

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local i32 @vm_compile(ptr noundef readonly captures(none) %0, i64 noundef %1, ptr noundef writeonly captures(none) initializes((0, 256)) %2) local_unnamed_addr #0 {
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 1 dereferenceable(256) %2, i8 16, i64 256, i1 false)
  %4 = icmp eq i64 %1, 0
  br i1 %4, label %5, label %7

5:                                                ; preds = %110, %3
  %6 = phi i32 [ 0, %3 ], [ %114, %110 ]
  ret i32 %6

7:                                                ; preds = %3, %110
  %8 = phi i32 [ %116, %110 ], [ 2, %3 ]
  %9 = phi i64 [ %115, %110 ], [ 0, %3 ]
  %10 = phi i32 [ %114, %110 ], [ 0, %3 ]
  %11 = phi i32 [ %113, %110 ], [ 0, %3 ]
  %12 = phi i32 [ %112, %110 ], [ 0, %3 ]
  %13 = phi i32 [ %111, %110 ], [ 0, %3 ]
  %14 = getelementptr inbounds nuw i8, ptr %0, i64 %9
  %15 = load i8, ptr %14, align 1, !tbaa !8
  %16 = zext i8 %15 to i32
  switch i32 %8, label %109 [
    i32 2, label %17
    i32 3, label %44
    i32 4, label %64
    i32 5, label %81
    i32 6, label %102
    i32 7, label %106
  ]

17:                                               ; preds = %7
  %18 = add i8 %15, -58
  %19 = icmp ult i8 %18, -10
  br i1 %19, label %20, label %110

20:                                               ; preds = %17
  %21 = or i32 %16, 32
  %22 = add nsw i32 %21, -123
  %23 = icmp ult i32 %22, -26
  br i1 %23, label %35, label %24

24:                                               ; preds = %20
  %25 = add nuw i64 %9, 1
  %26 = add i32 %13, -254
  %27 = icmp ult i32 %26, -256
  br i1 %27, label %110, label %28

28:                                               ; preds = %24
  %29 = add nsw i32 %13, 1
  %30 = zext i32 %13 to i64
  %31 = getelementptr inbounds nuw i8, ptr %2, i64 %30
  store i8 3, ptr %31, align 1, !tbaa !8
  %32 = add nsw i32 %13, 2
  %33 = zext i32 %29 to i64
  %34 = getelementptr inbounds nuw i8, ptr %2, i64 %33
  store i8 %15, ptr %34, align 1, !tbaa !8
  br label %110

35:                                               ; preds = %20
  switch i8 %15, label %110 [
    i8 61, label %36
    i8 40, label %36
    i8 91, label %40
    i8 32, label %40
  ]

36:                                               ; preds = %35, %35
  %37 = icmp eq i8 %15, 61
  %38 = add nuw i64 %9, 1
  %39 = select i1 %37, i32 4, i32 6
  br label %110

40:                                               ; preds = %35, %35
  %41 = icmp eq i8 %15, 91
  %42 = select i1 %41, i32 %13, i32 %12
  %43 = add nuw i64 %9, 1
  br label %110

44:                                               ; preds = %7
  %45 = add nsw i32 %16, -48
  %46 = icmp ugt i32 %45, 9
  br i1 %46, label %53, label %47

47:                                               ; preds = %44
  %48 = mul i32 %11, 10
  %49 = add nuw i64 %9, 1
  %50 = add i32 %45, %48
  %51 = icmp ugt i32 %50, 255
  %52 = select i1 %51, i32 7, i32 3
  br label %110

53:                                               ; preds = %44
  %54 = add i32 %13, -254
  %55 = icmp ult i32 %54, -256
  br i1 %55, label %110, label %56

56:                                               ; preds = %53
  %57 = add nsw i32 %13, 1
  %58 = zext i32 %13 to i64
  %59 = getelementptr inbounds nuw i8, ptr %2, i64 %58
  store i8 2, ptr %59, align 1, !tbaa !8
  %60 = trunc i32 %11 to i8
  %61 = add nsw i32 %13, 2
  %62 = zext i32 %57 to i64
  %63 = getelementptr inbounds nuw i8, ptr %2, i64 %62
  store i8 %60, ptr %63, align 1, !tbaa !8
  br label %110

64:                                               ; preds = %7
  %65 = add nuw i64 %9, 1
  %66 = add i32 %13, -254
  %67 = icmp ult i32 %66, -256
  br i1 %67, label %75, label %68

68:                                               ; preds = %64
  %69 = add nsw i32 %13, 1
  %70 = zext i32 %13 to i64
  %71 = getelementptr inbounds nuw i8, ptr %2, i64 %70
  store i8 4, ptr %71, align 1, !tbaa !8
  %72 = add nsw i32 %13, 2
  %73 = zext i32 %69 to i64
  %74 = getelementptr inbounds nuw i8, ptr %2, i64 %73
  store i8 %15, ptr %74, align 1, !tbaa !8
  br label %75

75:                                               ; preds = %64, %68
  %76 = phi i32 [ %13, %64 ], [ %72, %68 ]
  %77 = or i32 %16, 32
  %78 = add nsw i32 %77, -123
  %79 = icmp ult i32 %78, -26
  %80 = select i1 %79, i32 7, i32 2
  br label %110

81:                                               ; preds = %7
  %82 = icmp sgt i8 %15, -1
  br i1 %82, label %83, label %110

83:                                               ; preds = %81
  %84 = zext nneg i8 %15 to i64
  %85 = getelementptr inbounds nuw i8, ptr @symbols, i64 %84
  %86 = load i8, ptr %85, align 1, !tbaa !8
  %87 = icmp eq i8 %86, 0
  br i1 %87, label %110, label %88

88:                                               ; preds = %83
  %89 = add nuw i64 %9, 1
  %90 = add i32 %13, -254
  %91 = icmp ult i32 %90, -256
  br i1 %91, label %110, label %92

92:                                               ; preds = %88
  %93 = add nsw i32 %13, 1
  %94 = zext i32 %13 to i64
  %95 = getelementptr inbounds nuw i8, ptr %2, i64 %94
  store i8 %86, ptr %95, align 1, !tbaa !8
  %96 = icmp ult i8 %86, 8
  br i1 %96, label %97, label %110

97:                                               ; preds = %92
  %98 = trunc i32 %12 to i8
  %99 = add nsw i32 %13, 2
  %100 = zext i32 %93 to i64
  %101 = getelementptr inbounds nuw i8, ptr %2, i64 %100
  store i8 %98, ptr %101, align 1, !tbaa !8
  br label %110

102:                                              ; preds = %7
  %103 = add nuw i64 %9, 1
  %104 = icmp eq i8 %15, 41
  %105 = select i1 %104, i32 2, i32 6
  br label %110

106:                                              ; preds = %7
  %107 = add i32 %10, 1
  %108 = add nuw i64 %9, 1
  br label %110

109:                                              ; preds = %7
  unreachable

110:                                              ; preds = %35, %97, %92, %88, %56, %53, %28, %24, %81, %83, %17, %47, %36, %40, %106, %102, %75
  %111 = phi i32 [ %13, %106 ], [ %13, %102 ], [ %13, %81 ], [ %13, %36 ], [ %13, %40 ], [ %13, %17 ], [ %13, %47 ], [ %32, %28 ], [ %76, %75 ], [ %61, %56 ], [ %13, %35 ], [ %13, %83 ], [ %13, %24 ], [ %13, %53 ], [ %13, %88 ], [ %99, %97 ], [ %93, %92 ]
  %112 = phi i32 [ %12, %106 ], [ %12, %102 ], [ %12, %81 ], [ %12, %36 ], [ %42, %40 ], [ %12, %17 ], [ %12, %47 ], [ %12, %28 ], [ %12, %75 ], [ %12, %56 ], [ %12, %35 ], [ %12, %83 ], [ %12, %24 ], [ %12, %53 ], [ %12, %88 ], [ %12, %97 ], [ %12, %92 ]
  %113 = phi i32 [ %11, %106 ], [ %11, %102 ], [ %11, %81 ], [ %11, %36 ], [ %11, %40 ], [ 0, %17 ], [ %50, %47 ], [ %11, %28 ], [ %11, %75 ], [ %11, %56 ], [ %11, %35 ], [ %11, %83 ], [ %11, %24 ], [ %11, %53 ], [ %11, %88 ], [ %11, %97 ], [ %11, %92 ]
  %114 = phi i32 [ %107, %106 ], [ %10, %102 ], [ %10, %81 ], [ %10, %36 ], [ %10, %40 ], [ %10, %17 ], [ %10, %47 ], [ %10, %28 ], [ %10, %75 ], [ %10, %56 ], [ %10, %35 ], [ %10, %83 ], [ %10, %24 ], [ %10, %53 ], [ %10, %88 ], [ %10, %97 ], [ %10, %92 ]
  %115 = phi i64 [ %108, %106 ], [ %103, %102 ], [ %9, %81 ], [ %38, %36 ], [ %43, %40 ], [ %9, %17 ], [ %49, %47 ], [ %25, %28 ], [ %65, %75 ], [ %9, %56 ], [ %9, %35 ], [ %9, %83 ], [ %25, %24 ], [ %9, %53 ], [ %89, %88 ], [ %89, %97 ], [ %89, %92 ]
  %116 = phi i32 [ 2, %106 ], [ %105, %102 ], [ 7, %81 ], [ %39, %36 ], [ 2, %40 ], [ 3, %17 ], [ %52, %47 ], [ 2, %28 ], [ %80, %75 ], [ 2, %56 ], [ 5, %35 ], [ 7, %83 ], [ 2, %24 ], [ 2, %53 ], [ 2, %88 ], [ 2, %97 ], [ 2, %92 ]
  %117 = icmp ult i64 %115, %1
  br i1 %117, label %7, label %5, !llvm.loop !9
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }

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
