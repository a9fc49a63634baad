; ModuleID = 'integer.c'
source_filename = "integer.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable
define dso_local void @hadamard(ptr noundef captures(none) %0, i64 noundef %1) local_unnamed_addr #0 {
  %3 = icmp ugt i64 %1, 4
  br i1 %3, label %4, label %7

4:                                                ; preds = %2, %12
  %5 = phi i64 [ %6, %12 ], [ 4, %2 ]
  %6 = shl i64 %5, 1
  br label %8

7:                                                ; preds = %12, %2
  ret void

8:                                                ; preds = %4, %14
  %9 = phi i64 [ 0, %4 ], [ %15, %14 ]
  %10 = add i64 %9, %5
  %11 = icmp ult i64 %9, %10
  br i1 %11, label %17, label %14

12:                                               ; preds = %14
  %13 = icmp ult i64 %6, %1
  br i1 %13, label %4, label %7, !llvm.loop !8

14:                                               ; preds = %17, %8
  %15 = add i64 %9, %6
  %16 = icmp ult i64 %15, %1
  br i1 %16, label %8, label %12, !llvm.loop !10

17:                                               ; preds = %8, %17
  %18 = phi i64 [ %43, %17 ], [ %9, %8 ]
  %19 = getelementptr inbounds nuw i32, ptr %0, i64 %18
  %20 = getelementptr inbounds nuw i32, ptr %19, i64 %5
  tail call void @llvm.experimental.noalias.scope.decl(metadata !11)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !14)
  %21 = load i32, ptr %19, align 4, !tbaa !4, !alias.scope !11, !noalias !14
  %22 = getelementptr inbounds nuw i8, ptr %19, i64 4
  %23 = load i32, ptr %22, align 4, !tbaa !4, !alias.scope !11, !noalias !14
  %24 = getelementptr inbounds nuw i8, ptr %19, i64 8
  %25 = load i32, ptr %24, align 4, !tbaa !4, !alias.scope !11, !noalias !14
  %26 = getelementptr inbounds nuw i8, ptr %19, i64 12
  %27 = load i32, ptr %26, align 4, !tbaa !4, !alias.scope !11, !noalias !14
  %28 = load i32, ptr %20, align 4, !tbaa !4, !alias.scope !14, !noalias !11
  %29 = add i32 %28, %21
  store i32 %29, ptr %19, align 4, !tbaa !4, !alias.scope !11, !noalias !14
  %30 = getelementptr inbounds nuw i8, ptr %20, i64 4
  %31 = load i32, ptr %30, align 4, !tbaa !4, !alias.scope !14, !noalias !11
  %32 = add i32 %31, %23
  store i32 %32, ptr %22, align 4, !tbaa !4, !alias.scope !11, !noalias !14
  %33 = getelementptr inbounds nuw i8, ptr %20, i64 8
  %34 = load i32, ptr %33, align 4, !tbaa !4, !alias.scope !14, !noalias !11
  %35 = add i32 %34, %25
  store i32 %35, ptr %24, align 4, !tbaa !4, !alias.scope !11, !noalias !14
  %36 = getelementptr inbounds nuw i8, ptr %20, i64 12
  %37 = load i32, ptr %36, align 4, !tbaa !4, !alias.scope !14, !noalias !11
  %38 = add i32 %37, %27
  store i32 %38, ptr %26, align 4, !tbaa !4, !alias.scope !11, !noalias !14
  %39 = sub i32 %21, %28
  store i32 %39, ptr %20, align 4, !tbaa !4, !alias.scope !14, !noalias !11
  %40 = sub i32 %23, %31
  store i32 %40, ptr %30, align 4, !tbaa !4, !alias.scope !14, !noalias !11
  %41 = sub i32 %25, %34
  store i32 %41, ptr %33, align 4, !tbaa !4, !alias.scope !14, !noalias !11
  %42 = sub i32 %27, %37
  store i32 %42, ptr %36, align 4, !tbaa !4, !alias.scope !14, !noalias !11
  %43 = add nuw i64 %18, 4
  %44 = icmp ult i64 %43, %10
  br i1 %44, label %17, label %14, !llvm.loop !16
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @lift(ptr noalias noundef writeonly captures(none) initializes((0, 32)) %0, ptr noalias noundef readonly captures(none) %1, ptr noalias noundef readonly captures(none) %2) local_unnamed_addr #1 {
  %4 = load i32, ptr %1, align 4, !tbaa !4
  %5 = load i32, ptr %2, align 4, !tbaa !4
  %6 = lshr i32 %5, 1
  %7 = add i32 %6, %4
  store i32 %7, ptr %0, align 4, !tbaa !4
  %8 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %9 = load i32, ptr %8, align 4, !tbaa !4
  %10 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %11 = load i32, ptr %10, align 4, !tbaa !4
  %12 = lshr i32 %11, 1
  %13 = sub i32 %9, %12
  %14 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store i32 %13, ptr %14, align 4, !tbaa !4
  %15 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %16 = load i32, ptr %15, align 4, !tbaa !4
  %17 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %18 = load i32, ptr %17, align 4, !tbaa !4
  %19 = lshr i32 %18, 1
  %20 = add i32 %19, %16
  %21 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store i32 %20, ptr %21, align 4, !tbaa !4
  %22 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %23 = load i32, ptr %22, align 4, !tbaa !4
  %24 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %25 = load i32, ptr %24, align 4, !tbaa !4
  %26 = lshr i32 %25, 1
  %27 = sub i32 %23, %26
  %28 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store i32 %27, ptr %28, align 4, !tbaa !4
  %29 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %30 = load i32, ptr %29, align 4, !tbaa !4
  %31 = getelementptr inbounds nuw i8, ptr %2, i64 16
  %32 = load i32, ptr %31, align 4, !tbaa !4
  %33 = lshr i32 %32, 1
  %34 = add i32 %33, %30
  %35 = getelementptr inbounds nuw i8, ptr %0, i64 16
  store i32 %34, ptr %35, align 4, !tbaa !4
  %36 = getelementptr inbounds nuw i8, ptr %1, i64 20
  %37 = load i32, ptr %36, align 4, !tbaa !4
  %38 = getelementptr inbounds nuw i8, ptr %2, i64 20
  %39 = load i32, ptr %38, align 4, !tbaa !4
  %40 = lshr i32 %39, 1
  %41 = sub i32 %37, %40
  %42 = getelementptr inbounds nuw i8, ptr %0, i64 20
  store i32 %41, ptr %42, align 4, !tbaa !4
  %43 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %44 = load i32, ptr %43, align 4, !tbaa !4
  %45 = getelementptr inbounds nuw i8, ptr %2, i64 24
  %46 = load i32, ptr %45, align 4, !tbaa !4
  %47 = lshr i32 %46, 1
  %48 = add i32 %47, %44
  %49 = getelementptr inbounds nuw i8, ptr %0, i64 24
  store i32 %48, ptr %49, align 4, !tbaa !4
  %50 = getelementptr inbounds nuw i8, ptr %1, i64 28
  %51 = load i32, ptr %50, align 4, !tbaa !4
  %52 = getelementptr inbounds nuw i8, ptr %2, i64 28
  %53 = load i32, ptr %52, align 4, !tbaa !4
  %54 = lshr i32 %53, 1
  %55 = sub i32 %51, %54
  %56 = getelementptr inbounds nuw i8, ptr %0, i64 28
  store i32 %55, ptr %56, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @quantize(ptr noalias noundef writeonly captures(none) initializes((0, 32)) %0, ptr noalias noundef readonly captures(none) %1) local_unnamed_addr #1 {
  %3 = load i32, ptr %1, align 4, !tbaa !4
  %4 = add i32 %3, 1
  %5 = udiv i32 %4, 3
  store i32 %5, ptr %0, align 4, !tbaa !4
  %6 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %7 = load i32, ptr %6, align 4, !tbaa !4
  %8 = add i32 %7, 2
  %9 = lshr i32 %8, 2
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store i32 %9, ptr %10, align 4, !tbaa !4
  %11 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %12 = load i32, ptr %11, align 4, !tbaa !4
  %13 = add i32 %12, 3
  %14 = udiv i32 %13, 7
  %15 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store i32 %14, ptr %15, align 4, !tbaa !4
  %16 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %17 = load i32, ptr %16, align 4, !tbaa !4
  %18 = add i32 %17, 8
  %19 = lshr i32 %18, 4
  %20 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store i32 %19, ptr %20, align 4, !tbaa !4
  %21 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %22 = load i32, ptr %21, align 4, !tbaa !4
  %23 = add i32 %22, 9
  %24 = udiv i32 %23, 19
  %25 = getelementptr inbounds nuw i8, ptr %0, i64 16
  store i32 %24, ptr %25, align 4, !tbaa !4
  %26 = getelementptr inbounds nuw i8, ptr %1, i64 20
  %27 = load i32, ptr %26, align 4, !tbaa !4
  %28 = add i32 %27, 16
  %29 = lshr i32 %28, 5
  %30 = getelementptr inbounds nuw i8, ptr %0, i64 20
  store i32 %29, ptr %30, align 4, !tbaa !4
  %31 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %32 = load i32, ptr %31, align 4, !tbaa !4
  %33 = add i32 %32, 22
  %34 = udiv i32 %33, 45
  %35 = getelementptr inbounds nuw i8, ptr %0, i64 24
  store i32 %34, ptr %35, align 4, !tbaa !4
  %36 = getelementptr inbounds nuw i8, ptr %1, i64 28
  %37 = load i32, ptr %36, align 4, !tbaa !4
  %38 = add i32 %37, 32
  %39 = lshr i32 %38, 6
  %40 = getelementptr inbounds nuw i8, ptr %0, i64 28
  store i32 %39, ptr %40, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @dequantize(ptr noalias noundef writeonly captures(none) initializes((0, 32)) %0, ptr noalias noundef readonly captures(none) %1) local_unnamed_addr #1 {
  %3 = load i32, ptr %1, align 4, !tbaa !4
  %4 = mul i32 %3, 3
  store i32 %4, ptr %0, align 4, !tbaa !4
  %5 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %6 = load i32, ptr %5, align 4, !tbaa !4
  %7 = shl i32 %6, 2
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store i32 %7, ptr %8, align 4, !tbaa !4
  %9 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %10 = load i32, ptr %9, align 4, !tbaa !4
  %11 = mul i32 %10, 7
  %12 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store i32 %11, ptr %12, align 4, !tbaa !4
  %13 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %14 = load i32, ptr %13, align 4, !tbaa !4
  %15 = shl i32 %14, 4
  %16 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store i32 %15, ptr %16, align 4, !tbaa !4
  %17 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %18 = load i32, ptr %17, align 4, !tbaa !4
  %19 = mul i32 %18, 19
  %20 = getelementptr inbounds nuw i8, ptr %0, i64 16
  store i32 %19, ptr %20, align 4, !tbaa !4
  %21 = getelementptr inbounds nuw i8, ptr %1, i64 20
  %22 = load i32, ptr %21, align 4, !tbaa !4
  %23 = shl i32 %22, 5
  %24 = getelementptr inbounds nuw i8, ptr %0, i64 20
  store i32 %23, ptr %24, align 4, !tbaa !4
  %25 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %26 = load i32, ptr %25, align 4, !tbaa !4
  %27 = mul i32 %26, 45
  %28 = getelementptr inbounds nuw i8, ptr %0, i64 24
  store i32 %27, ptr %28, align 4, !tbaa !4
  %29 = getelementptr inbounds nuw i8, ptr %1, i64 28
  %30 = load i32, ptr %29, align 4, !tbaa !4
  %31 = shl i32 %30, 6
  %32 = getelementptr inbounds nuw i8, ptr %0, i64 28
  store i32 %31, ptr %32, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define dso_local i32 @dot(ptr noundef readonly captures(none) %0, ptr noundef readonly captures(none) %1) local_unnamed_addr #2 {
  %3 = load i16, ptr %0, align 2, !tbaa !17
  %4 = sext i16 %3 to i32
  %5 = load i16, ptr %1, align 2, !tbaa !17
  %6 = sext i16 %5 to i32
  %7 = mul nsw i32 %6, %4
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 2
  %9 = load i16, ptr %8, align 2, !tbaa !17
  %10 = sext i16 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %1, i64 2
  %12 = load i16, ptr %11, align 2, !tbaa !17
  %13 = sext i16 %12 to i32
  %14 = mul nsw i32 %13, %10
  %15 = add nsw i32 %14, %7
  %16 = getelementptr inbounds nuw i8, ptr %0, i64 4
  %17 = load i16, ptr %16, align 2, !tbaa !17
  %18 = sext i16 %17 to i32
  %19 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %20 = load i16, ptr %19, align 2, !tbaa !17
  %21 = sext i16 %20 to i32
  %22 = mul nsw i32 %21, %18
  %23 = add nsw i32 %15, %22
  %24 = getelementptr inbounds nuw i8, ptr %0, i64 6
  %25 = load i16, ptr %24, align 2, !tbaa !17
  %26 = sext i16 %25 to i32
  %27 = getelementptr inbounds nuw i8, ptr %1, i64 6
  %28 = load i16, ptr %27, align 2, !tbaa !17
  %29 = sext i16 %28 to i32
  %30 = mul nsw i32 %29, %26
  %31 = add nsw i32 %23, %30
  %32 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %33 = load i16, ptr %32, align 2, !tbaa !17
  %34 = sext i16 %33 to i32
  %35 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %36 = load i16, ptr %35, align 2, !tbaa !17
  %37 = sext i16 %36 to i32
  %38 = mul nsw i32 %37, %34
  %39 = add nsw i32 %31, %38
  %40 = getelementptr inbounds nuw i8, ptr %0, i64 10
  %41 = load i16, ptr %40, align 2, !tbaa !17
  %42 = sext i16 %41 to i32
  %43 = getelementptr inbounds nuw i8, ptr %1, i64 10
  %44 = load i16, ptr %43, align 2, !tbaa !17
  %45 = sext i16 %44 to i32
  %46 = mul nsw i32 %45, %42
  %47 = add nsw i32 %39, %46
  %48 = getelementptr inbounds nuw i8, ptr %0, i64 12
  %49 = load i16, ptr %48, align 2, !tbaa !17
  %50 = sext i16 %49 to i32
  %51 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %52 = load i16, ptr %51, align 2, !tbaa !17
  %53 = sext i16 %52 to i32
  %54 = mul nsw i32 %53, %50
  %55 = add nsw i32 %47, %54
  %56 = getelementptr inbounds nuw i8, ptr %0, i64 14
  %57 = load i16, ptr %56, align 2, !tbaa !17
  %58 = sext i16 %57 to i32
  %59 = getelementptr inbounds nuw i8, ptr %1, i64 14
  %60 = load i16, ptr %59, align 2, !tbaa !17
  %61 = sext i16 %60 to i32
  %62 = mul nsw i32 %61, %58
  %63 = add nsw i32 %55, %62
  ret i32 %63
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @square(ptr noalias noundef writeonly captures(none) initializes((0, 64)) %0, ptr noalias noundef readonly captures(none) %1) local_unnamed_addr #1 {
  %3 = load i32, ptr %1, align 4, !tbaa !4
  %4 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %5 = load i32, ptr %4, align 4, !tbaa !4
  %6 = getelementptr inbounds nuw i8, ptr %1, i64 32
  %7 = load i32, ptr %6, align 4, !tbaa !4
  %8 = getelementptr inbounds nuw i8, ptr %1, i64 48
  %9 = load i32, ptr %8, align 4, !tbaa !4
  %10 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %11 = load i32, ptr %10, align 4, !tbaa !4
  %12 = getelementptr inbounds nuw i8, ptr %1, i64 20
  %13 = load i32, ptr %12, align 4, !tbaa !4
  %14 = getelementptr inbounds nuw i8, ptr %1, i64 36
  %15 = load i32, ptr %14, align 4, !tbaa !4
  %16 = getelementptr inbounds nuw i8, ptr %1, i64 52
  %17 = load i32, ptr %16, align 4, !tbaa !4
  %18 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %19 = load i32, ptr %18, align 4, !tbaa !4
  %20 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %21 = load i32, ptr %20, align 4, !tbaa !4
  %22 = getelementptr inbounds nuw i8, ptr %1, i64 40
  %23 = load i32, ptr %22, align 4, !tbaa !4
  %24 = getelementptr inbounds nuw i8, ptr %1, i64 56
  %25 = load i32, ptr %24, align 4, !tbaa !4
  %26 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %27 = load i32, ptr %26, align 4, !tbaa !4
  %28 = getelementptr inbounds nuw i8, ptr %1, i64 28
  %29 = load i32, ptr %28, align 4, !tbaa !4
  %30 = getelementptr inbounds nuw i8, ptr %1, i64 44
  %31 = load i32, ptr %30, align 4, !tbaa !4
  %32 = getelementptr inbounds nuw i8, ptr %1, i64 60
  %33 = load i32, ptr %32, align 4, !tbaa !4
  %34 = mul i32 %3, %3
  %35 = mul i32 %5, %11
  %36 = add i32 %35, %34
  %37 = mul i32 %7, %19
  %38 = add i32 %36, %37
  %39 = mul i32 %9, %27
  %40 = add i32 %38, %39
  store i32 %40, ptr %0, align 4, !tbaa !4
  %41 = add i32 %13, %3
  %42 = mul i32 %41, %11
  %43 = mul i32 %15, %19
  %44 = add i32 %42, %43
  %45 = mul i32 %17, %27
  %46 = add i32 %44, %45
  %47 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store i32 %46, ptr %47, align 4, !tbaa !4
  %48 = mul i32 %19, %3
  %49 = mul i32 %21, %11
  %50 = add i32 %49, %48
  %51 = mul i32 %23, %19
  %52 = add i32 %50, %51
  %53 = mul i32 %25, %27
  %54 = add i32 %52, %53
  %55 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store i32 %54, ptr %55, align 4, !tbaa !4
  %56 = mul i32 %27, %3
  %57 = mul i32 %29, %11
  %58 = add i32 %57, %56
  %59 = mul i32 %31, %19
  %60 = add i32 %58, %59
  %61 = mul i32 %33, %27
  %62 = add i32 %60, %61
  %63 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store i32 %62, ptr %63, align 4, !tbaa !4
  %64 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %65 = add i32 %13, %3
  %66 = mul i32 %5, %65
  %67 = mul i32 %7, %21
  %68 = add i32 %66, %67
  %69 = mul i32 %9, %29
  %70 = add i32 %68, %69
  store i32 %70, ptr %64, align 4, !tbaa !4
  %71 = mul i32 %13, %13
  %72 = add i32 %71, %35
  %73 = mul i32 %15, %21
  %74 = add i32 %72, %73
  %75 = mul i32 %17, %29
  %76 = add i32 %74, %75
  %77 = getelementptr inbounds nuw i8, ptr %0, i64 20
  store i32 %76, ptr %77, align 4, !tbaa !4
  %78 = mul i32 %19, %5
  %79 = mul i32 %21, %13
  %80 = add i32 %79, %78
  %81 = mul i32 %23, %21
  %82 = add i32 %80, %81
  %83 = mul i32 %25, %29
  %84 = add i32 %82, %83
  %85 = getelementptr inbounds nuw i8, ptr %0, i64 24
  store i32 %84, ptr %85, align 4, !tbaa !4
  %86 = mul i32 %27, %5
  %87 = mul i32 %29, %13
  %88 = add i32 %87, %86
  %89 = mul i32 %31, %21
  %90 = add i32 %88, %89
  %91 = mul i32 %33, %29
  %92 = add i32 %90, %91
  %93 = getelementptr inbounds nuw i8, ptr %0, i64 28
  store i32 %92, ptr %93, align 4, !tbaa !4
  %94 = getelementptr inbounds nuw i8, ptr %0, i64 32
  %95 = load i32, ptr %6, align 4, !tbaa !4
  %96 = mul i32 %3, %95
  %97 = mul i32 %5, %15
  %98 = add i32 %97, %96
  %99 = mul i32 %7, %23
  %100 = add i32 %98, %99
  %101 = mul i32 %9, %31
  %102 = add i32 %100, %101
  store i32 %102, ptr %94, align 4, !tbaa !4
  %103 = mul i32 %11, %95
  %104 = mul i32 %13, %15
  %105 = add i32 %104, %103
  %106 = mul i32 %15, %23
  %107 = add i32 %105, %106
  %108 = mul i32 %17, %31
  %109 = add i32 %107, %108
  %110 = getelementptr inbounds nuw i8, ptr %0, i64 36
  store i32 %109, ptr %110, align 4, !tbaa !4
  %111 = mul i32 %19, %95
  %112 = add i32 %73, %111
  %113 = mul i32 %23, %23
  %114 = add i32 %112, %113
  %115 = mul i32 %25, %31
  %116 = add i32 %114, %115
  %117 = getelementptr inbounds nuw i8, ptr %0, i64 40
  store i32 %116, ptr %117, align 4, !tbaa !4
  %118 = mul i32 %27, %95
  %119 = mul i32 %29, %15
  %120 = add i32 %119, %118
  %121 = mul i32 %31, %23
  %122 = add i32 %120, %121
  %123 = mul i32 %33, %31
  %124 = add i32 %122, %123
  %125 = getelementptr inbounds nuw i8, ptr %0, i64 44
  store i32 %124, ptr %125, align 4, !tbaa !4
  %126 = getelementptr inbounds nuw i8, ptr %0, i64 48
  %127 = load i32, ptr %8, align 4, !tbaa !4
  %128 = mul i32 %3, %127
  %129 = getelementptr inbounds nuw i8, ptr %1, i64 52
  %130 = load i32, ptr %129, align 4, !tbaa !4
  %131 = mul i32 %5, %130
  %132 = add i32 %131, %128
  %133 = getelementptr inbounds nuw i8, ptr %1, i64 56
  %134 = load i32, ptr %133, align 4, !tbaa !4
  %135 = mul i32 %7, %134
  %136 = add i32 %132, %135
  %137 = getelementptr inbounds nuw i8, ptr %1, i64 60
  %138 = load i32, ptr %137, align 4, !tbaa !4
  %139 = mul i32 %9, %138
  %140 = add i32 %136, %139
  store i32 %140, ptr %126, align 4, !tbaa !4
  %141 = mul i32 %11, %127
  %142 = mul i32 %13, %130
  %143 = add i32 %142, %141
  %144 = mul i32 %15, %134
  %145 = add i32 %143, %144
  %146 = mul i32 %17, %138
  %147 = add i32 %145, %146
  %148 = getelementptr inbounds nuw i8, ptr %0, i64 52
  store i32 %147, ptr %148, align 4, !tbaa !4
  %149 = mul i32 %19, %127
  %150 = mul i32 %21, %130
  %151 = add i32 %150, %149
  %152 = mul i32 %23, %134
  %153 = add i32 %151, %152
  %154 = mul i32 %25, %138
  %155 = add i32 %153, %154
  %156 = getelementptr inbounds nuw i8, ptr %0, i64 56
  store i32 %155, ptr %156, align 4, !tbaa !4
  %157 = mul i32 %27, %127
  %158 = mul i32 %29, %130
  %159 = add i32 %158, %157
  %160 = mul i32 %31, %134
  %161 = add i32 %159, %160
  %162 = mul i32 %33, %138
  %163 = add i32 %161, %162
  %164 = getelementptr inbounds nuw i8, ptr %0, i64 60
  store i32 %163, ptr %164, align 4, !tbaa !4
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #3

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #2 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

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
!10 = distinct !{!10, !9}
!11 = !{!12}
!12 = distinct !{!12, !13, !"butterflies: argument 0"}
!13 = distinct !{!13, !"butterflies"}
!14 = !{!15}
!15 = distinct !{!15, !13, !"butterflies: argument 1"}
!16 = distinct !{!16, !9}
!17 = !{!18, !18, i64 0}
!18 = !{!"short", !6, i64 0}
