; ModuleID = 'kernels.c'
source_filename = "kernels.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Pixel = type { i8, i8, i8, i8 }
%struct.Wide = type { i32, i32, i32, i32 }

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @blend(ptr noalias noundef captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %5, label %6

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %57, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds nuw %struct.Pixel, ptr %1, i64 %7
  %9 = getelementptr inbounds nuw i8, ptr %8, i64 3
  %10 = load i8, ptr %9, align 1, !tbaa !8
  %11 = zext i8 %10 to i32
  %12 = getelementptr inbounds nuw %struct.Pixel, ptr %0, i64 %7
  %13 = load i8, ptr %12, align 1, !tbaa !10
  %14 = zext i8 %13 to i32
  %15 = load i8, ptr %8, align 1, !tbaa !10
  %16 = zext i8 %15 to i32
  %17 = sub nuw nsw i32 256, %11
  %18 = mul nuw nsw i32 %17, %14
  %19 = mul nuw nsw i32 %16, %11
  %20 = add nuw nsw i32 %18, 128
  %21 = add nuw nsw i32 %20, %19
  %22 = lshr i32 %21, 8
  %23 = trunc i32 %22 to i8
  store i8 %23, ptr %12, align 1, !tbaa !10
  %24 = getelementptr inbounds nuw i8, ptr %12, i64 1
  %25 = load i8, ptr %24, align 1, !tbaa !11
  %26 = zext i8 %25 to i32
  %27 = getelementptr inbounds nuw i8, ptr %8, i64 1
  %28 = load i8, ptr %27, align 1, !tbaa !11
  %29 = zext i8 %28 to i32
  %30 = mul nuw nsw i32 %17, %26
  %31 = mul nuw nsw i32 %29, %11
  %32 = add nuw nsw i32 %30, 128
  %33 = add nuw nsw i32 %32, %31
  %34 = lshr i32 %33, 8
  %35 = trunc i32 %34 to i8
  store i8 %35, ptr %24, align 1, !tbaa !11
  %36 = getelementptr inbounds nuw i8, ptr %12, i64 2
  %37 = load i8, ptr %36, align 1, !tbaa !12
  %38 = zext i8 %37 to i32
  %39 = getelementptr inbounds nuw i8, ptr %8, i64 2
  %40 = load i8, ptr %39, align 1, !tbaa !12
  %41 = zext i8 %40 to i32
  %42 = mul nuw nsw i32 %17, %38
  %43 = mul nuw nsw i32 %41, %11
  %44 = add nuw nsw i32 %42, 128
  %45 = add nuw nsw i32 %44, %43
  %46 = lshr i32 %45, 8
  %47 = trunc i32 %46 to i8
  store i8 %47, ptr %36, align 1, !tbaa !12
  %48 = getelementptr inbounds nuw i8, ptr %12, i64 3
  %49 = load i8, ptr %48, align 1, !tbaa !8
  %50 = zext i8 %49 to i32
  %51 = mul nuw nsw i32 %17, %50
  %52 = mul nuw nsw i32 %11, %11
  %53 = add nuw nsw i32 %52, 128
  %54 = add nuw nsw i32 %53, %51
  %55 = lshr i32 %54, 8
  %56 = trunc i32 %55 to i8
  store i8 %56, ptr %48, align 1, !tbaa !8
  %57 = add nuw i64 %7, 1
  %58 = icmp eq i64 %57, %2
  br i1 %58, label %5, label %6, !llvm.loop !13
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @to_luma_chroma(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %5, label %6

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %48, %6 ], [ 0, %3 ]
  %8 = getelementptr inbounds nuw %struct.Pixel, ptr %1, i64 %7
  %9 = load i8, ptr %8, align 1, !tbaa !10
  %10 = zext i8 %9 to i32
  %11 = getelementptr inbounds nuw i8, ptr %8, i64 1
  %12 = load i8, ptr %11, align 1, !tbaa !11
  %13 = zext i8 %12 to i32
  %14 = getelementptr inbounds nuw i8, ptr %8, i64 2
  %15 = load i8, ptr %14, align 1, !tbaa !12
  %16 = zext i8 %15 to i32
  %17 = mul nuw nsw i32 %10, 70
  %18 = mul nuw nsw i32 %13, 156
  %19 = mul nuw nsw i32 %16, 30
  %20 = add nuw nsw i32 %17, 128
  %21 = add nuw nsw i32 %20, %18
  %22 = add nuw nsw i32 %21, %19
  %23 = lshr i32 %22, 8
  %24 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %7
  store i32 %23, ptr %24, align 4, !tbaa !15
  %25 = mul nsw i32 %10, -41
  %26 = mul nsw i32 %13, -86
  %27 = mul nuw nsw i32 %16, 127
  %28 = add nsw i32 %25, 32896
  %29 = add nsw i32 %28, %26
  %30 = add nuw nsw i32 %29, %27
  %31 = lshr i32 %30, 8
  %32 = getelementptr inbounds nuw i8, ptr %24, i64 4
  store i32 %31, ptr %32, align 4, !tbaa !17
  %33 = mul nuw nsw i32 %10, 127
  %34 = mul nsw i32 %13, -105
  %35 = mul nsw i32 %16, -22
  %36 = add nuw nsw i32 %33, 32896
  %37 = add nsw i32 %36, %34
  %38 = add nsw i32 %37, %35
  %39 = lshr i32 %38, 8
  %40 = getelementptr inbounds nuw i8, ptr %24, i64 8
  store i32 %39, ptr %40, align 4, !tbaa !18
  %41 = mul nuw nsw i32 %13, 86
  %42 = add nuw nsw i32 %16, %10
  %43 = mul nuw nsw i32 %42, 85
  %44 = add nuw nsw i32 %41, 128
  %45 = add nuw nsw i32 %44, %43
  %46 = lshr i32 %45, 8
  %47 = getelementptr inbounds nuw i8, ptr %24, i64 12
  store i32 %46, ptr %47, align 4, !tbaa !19
  %48 = add nuw i64 %7, 1
  %49 = icmp eq i64 %48, %2
  br i1 %49, label %5, label %6, !llvm.loop !20
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @halve(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %5, label %6

5:                                                ; preds = %6, %3
  ret void

6:                                                ; preds = %3, %6
  %7 = phi i64 [ %52, %6 ], [ 0, %3 ]
  %8 = phi ptr [ %53, %6 ], [ %1, %3 ]
  %9 = load i8, ptr %8, align 1, !tbaa !10
  %10 = zext i8 %9 to i16
  %11 = getelementptr inbounds nuw i8, ptr %8, i64 4
  %12 = load i8, ptr %11, align 1, !tbaa !10
  %13 = zext i8 %12 to i16
  %14 = add nuw nsw i16 %10, 1
  %15 = add nuw nsw i16 %14, %13
  %16 = lshr i16 %15, 1
  %17 = trunc nuw i16 %16 to i8
  %18 = getelementptr inbounds nuw %struct.Pixel, ptr %0, i64 %7
  store i8 %17, ptr %18, align 1, !tbaa !10
  %19 = getelementptr inbounds nuw i8, ptr %8, i64 1
  %20 = load i8, ptr %19, align 1, !tbaa !11
  %21 = zext i8 %20 to i16
  %22 = getelementptr inbounds nuw i8, ptr %8, i64 5
  %23 = load i8, ptr %22, align 1, !tbaa !11
  %24 = zext i8 %23 to i16
  %25 = add nuw nsw i16 %21, 1
  %26 = add nuw nsw i16 %25, %24
  %27 = lshr i16 %26, 1
  %28 = trunc nuw i16 %27 to i8
  %29 = getelementptr inbounds nuw i8, ptr %18, i64 1
  store i8 %28, ptr %29, align 1, !tbaa !11
  %30 = getelementptr inbounds nuw i8, ptr %8, i64 2
  %31 = load i8, ptr %30, align 1, !tbaa !12
  %32 = zext i8 %31 to i16
  %33 = getelementptr inbounds nuw i8, ptr %8, i64 6
  %34 = load i8, ptr %33, align 1, !tbaa !12
  %35 = zext i8 %34 to i16
  %36 = add nuw nsw i16 %32, 1
  %37 = add nuw nsw i16 %36, %35
  %38 = lshr i16 %37, 1
  %39 = trunc nuw i16 %38 to i8
  %40 = getelementptr inbounds nuw i8, ptr %18, i64 2
  store i8 %39, ptr %40, align 1, !tbaa !12
  %41 = getelementptr inbounds nuw i8, ptr %8, i64 3
  %42 = load i8, ptr %41, align 1, !tbaa !8
  %43 = zext i8 %42 to i16
  %44 = getelementptr inbounds nuw i8, ptr %8, i64 7
  %45 = load i8, ptr %44, align 1, !tbaa !8
  %46 = zext i8 %45 to i16
  %47 = add nuw nsw i16 %43, 1
  %48 = add nuw nsw i16 %47, %46
  %49 = lshr i16 %48, 1
  %50 = trunc nuw i16 %49 to i8
  %51 = getelementptr inbounds nuw i8, ptr %18, i64 3
  store i8 %50, ptr %51, align 1, !tbaa !8
  %52 = add nuw i64 %7, 1
  %53 = getelementptr inbounds nuw i8, ptr %8, i64 8
  %54 = icmp eq i64 %52, %2
  br i1 %54, label %5, label %6, !llvm.loop !21
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @negative(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %30, label %5

5:                                                ; preds = %3
  %6 = and i64 %2, 1
  %7 = icmp eq i64 %2, 1
  br i1 %7, label %12, label %8

8:                                                ; preds = %5
  %9 = and i64 %2, -2
  br label %31

10:                                               ; preds = %31
  %11 = icmp eq i64 %6, 0
  br i1 %11, label %30, label %12

12:                                               ; preds = %10, %5
  %13 = phi i64 [ 0, %5 ], [ %65, %10 ]
  %14 = icmp ne i64 %6, 0
  tail call void @llvm.assume(i1 %14)
  %15 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %13
  %16 = getelementptr inbounds nuw i8, ptr %15, i64 8
  %17 = load i32, ptr %16, align 4, !tbaa !18
  %18 = xor i32 %17, 255
  %19 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %13
  store i32 %18, ptr %19, align 4, !tbaa !15
  %20 = getelementptr inbounds nuw i8, ptr %15, i64 4
  %21 = load i32, ptr %20, align 4, !tbaa !17
  %22 = xor i32 %21, 255
  %23 = getelementptr inbounds nuw i8, ptr %19, i64 4
  store i32 %22, ptr %23, align 4, !tbaa !17
  %24 = load i32, ptr %15, align 4, !tbaa !15
  %25 = xor i32 %24, 255
  %26 = getelementptr inbounds nuw i8, ptr %19, i64 8
  store i32 %25, ptr %26, align 4, !tbaa !18
  %27 = getelementptr inbounds nuw i8, ptr %15, i64 12
  %28 = load i32, ptr %27, align 4, !tbaa !19
  %29 = getelementptr inbounds nuw i8, ptr %19, i64 12
  store i32 %28, ptr %29, align 4, !tbaa !19
  br label %30

30:                                               ; preds = %12, %10, %3
  ret void

31:                                               ; preds = %31, %8
  %32 = phi i64 [ 0, %8 ], [ %65, %31 ]
  %33 = phi i64 [ 0, %8 ], [ %66, %31 ]
  %34 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %32
  %35 = getelementptr inbounds nuw i8, ptr %34, i64 8
  %36 = load i32, ptr %35, align 4, !tbaa !18
  %37 = xor i32 %36, 255
  %38 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %32
  store i32 %37, ptr %38, align 4, !tbaa !15
  %39 = getelementptr inbounds nuw i8, ptr %34, i64 4
  %40 = load i32, ptr %39, align 4, !tbaa !17
  %41 = xor i32 %40, 255
  %42 = getelementptr inbounds nuw i8, ptr %38, i64 4
  store i32 %41, ptr %42, align 4, !tbaa !17
  %43 = load i32, ptr %34, align 4, !tbaa !15
  %44 = xor i32 %43, 255
  %45 = getelementptr inbounds nuw i8, ptr %38, i64 8
  store i32 %44, ptr %45, align 4, !tbaa !18
  %46 = getelementptr inbounds nuw i8, ptr %34, i64 12
  %47 = load i32, ptr %46, align 4, !tbaa !19
  %48 = getelementptr inbounds nuw i8, ptr %38, i64 12
  store i32 %47, ptr %48, align 4, !tbaa !19
  %49 = or disjoint i64 %32, 1
  %50 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %49
  %51 = getelementptr inbounds nuw i8, ptr %50, i64 8
  %52 = load i32, ptr %51, align 4, !tbaa !18
  %53 = xor i32 %52, 255
  %54 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %49
  store i32 %53, ptr %54, align 4, !tbaa !15
  %55 = getelementptr inbounds nuw i8, ptr %50, i64 4
  %56 = load i32, ptr %55, align 4, !tbaa !17
  %57 = xor i32 %56, 255
  %58 = getelementptr inbounds nuw i8, ptr %54, i64 4
  store i32 %57, ptr %58, align 4, !tbaa !17
  %59 = load i32, ptr %50, align 4, !tbaa !15
  %60 = xor i32 %59, 255
  %61 = getelementptr inbounds nuw i8, ptr %54, i64 8
  store i32 %60, ptr %61, align 4, !tbaa !18
  %62 = getelementptr inbounds nuw i8, ptr %50, i64 12
  %63 = load i32, ptr %62, align 4, !tbaa !19
  %64 = getelementptr inbounds nuw i8, ptr %54, i64 12
  store i32 %63, ptr %64, align 4, !tbaa !19
  %65 = add nuw i64 %32, 2
  %66 = add i64 %33, 2
  %67 = icmp eq i64 %66, %9
  br i1 %67, label %10, label %31, !llvm.loop !22
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @tint(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %31, label %5

5:                                                ; preds = %3
  %6 = and i64 %2, 1
  %7 = icmp eq i64 %2, 1
  br i1 %7, label %12, label %8

8:                                                ; preds = %5
  %9 = and i64 %2, -2
  br label %32

10:                                               ; preds = %32
  %11 = icmp eq i64 %6, 0
  br i1 %11, label %31, label %12

12:                                               ; preds = %10, %5
  %13 = phi i64 [ 0, %5 ], [ %68, %10 ]
  %14 = icmp ne i64 %6, 0
  tail call void @llvm.assume(i1 %14)
  %15 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %13
  %16 = load i32, ptr %15, align 4, !tbaa !15
  %17 = udiv i32 %16, 3
  %18 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %13
  store i32 %17, ptr %18, align 4, !tbaa !15
  %19 = getelementptr inbounds nuw i8, ptr %15, i64 4
  %20 = load i32, ptr %19, align 4, !tbaa !17
  %21 = lshr i32 %20, 2
  %22 = getelementptr inbounds nuw i8, ptr %18, i64 4
  store i32 %21, ptr %22, align 4, !tbaa !17
  %23 = getelementptr inbounds nuw i8, ptr %15, i64 8
  %24 = load i32, ptr %23, align 4, !tbaa !18
  %25 = udiv i32 %24, 7
  %26 = getelementptr inbounds nuw i8, ptr %18, i64 8
  store i32 %25, ptr %26, align 4, !tbaa !18
  %27 = getelementptr inbounds nuw i8, ptr %15, i64 12
  %28 = load i32, ptr %27, align 4, !tbaa !19
  %29 = lshr i32 %28, 4
  %30 = getelementptr inbounds nuw i8, ptr %18, i64 12
  store i32 %29, ptr %30, align 4, !tbaa !19
  br label %31

31:                                               ; preds = %12, %10, %3
  ret void

32:                                               ; preds = %32, %8
  %33 = phi i64 [ 0, %8 ], [ %68, %32 ]
  %34 = phi i64 [ 0, %8 ], [ %69, %32 ]
  %35 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %33
  %36 = load i32, ptr %35, align 4, !tbaa !15
  %37 = udiv i32 %36, 3
  %38 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %33
  store i32 %37, ptr %38, align 4, !tbaa !15
  %39 = getelementptr inbounds nuw i8, ptr %35, i64 4
  %40 = load i32, ptr %39, align 4, !tbaa !17
  %41 = lshr i32 %40, 2
  %42 = getelementptr inbounds nuw i8, ptr %38, i64 4
  store i32 %41, ptr %42, align 4, !tbaa !17
  %43 = getelementptr inbounds nuw i8, ptr %35, i64 8
  %44 = load i32, ptr %43, align 4, !tbaa !18
  %45 = udiv i32 %44, 7
  %46 = getelementptr inbounds nuw i8, ptr %38, i64 8
  store i32 %45, ptr %46, align 4, !tbaa !18
  %47 = getelementptr inbounds nuw i8, ptr %35, i64 12
  %48 = load i32, ptr %47, align 4, !tbaa !19
  %49 = lshr i32 %48, 4
  %50 = getelementptr inbounds nuw i8, ptr %38, i64 12
  store i32 %49, ptr %50, align 4, !tbaa !19
  %51 = or disjoint i64 %33, 1
  %52 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %51
  %53 = load i32, ptr %52, align 4, !tbaa !15
  %54 = udiv i32 %53, 3
  %55 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %51
  store i32 %54, ptr %55, align 4, !tbaa !15
  %56 = getelementptr inbounds nuw i8, ptr %52, i64 4
  %57 = load i32, ptr %56, align 4, !tbaa !17
  %58 = lshr i32 %57, 2
  %59 = getelementptr inbounds nuw i8, ptr %55, i64 4
  store i32 %58, ptr %59, align 4, !tbaa !17
  %60 = getelementptr inbounds nuw i8, ptr %52, i64 8
  %61 = load i32, ptr %60, align 4, !tbaa !18
  %62 = udiv i32 %61, 7
  %63 = getelementptr inbounds nuw i8, ptr %55, i64 8
  store i32 %62, ptr %63, align 4, !tbaa !18
  %64 = getelementptr inbounds nuw i8, ptr %52, i64 12
  %65 = load i32, ptr %64, align 4, !tbaa !19
  %66 = lshr i32 %65, 4
  %67 = getelementptr inbounds nuw i8, ptr %55, i64 12
  store i32 %66, ptr %67, align 4, !tbaa !19
  %68 = add nuw i64 %33, 2
  %69 = add i64 %34, 2
  %70 = icmp eq i64 %69, %9
  br i1 %70, label %10, label %32, !llvm.loop !23
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @amplify(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %31, label %5

5:                                                ; preds = %3
  %6 = and i64 %2, 1
  %7 = icmp eq i64 %2, 1
  br i1 %7, label %12, label %8

8:                                                ; preds = %5
  %9 = and i64 %2, -2
  br label %32

10:                                               ; preds = %32
  %11 = icmp eq i64 %6, 0
  br i1 %11, label %31, label %12

12:                                               ; preds = %10, %5
  %13 = phi i64 [ 0, %5 ], [ %68, %10 ]
  %14 = icmp ne i64 %6, 0
  tail call void @llvm.assume(i1 %14)
  %15 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %13
  %16 = load i32, ptr %15, align 4, !tbaa !15
  %17 = mul i32 %16, 11
  %18 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %13
  store i32 %17, ptr %18, align 4, !tbaa !15
  %19 = getelementptr inbounds nuw i8, ptr %15, i64 4
  %20 = load i32, ptr %19, align 4, !tbaa !17
  %21 = shl i32 %20, 3
  %22 = getelementptr inbounds nuw i8, ptr %18, i64 4
  store i32 %21, ptr %22, align 4, !tbaa !17
  %23 = getelementptr inbounds nuw i8, ptr %15, i64 8
  %24 = load i32, ptr %23, align 4, !tbaa !18
  %25 = mul i32 %24, 25
  %26 = getelementptr inbounds nuw i8, ptr %18, i64 8
  store i32 %25, ptr %26, align 4, !tbaa !18
  %27 = getelementptr inbounds nuw i8, ptr %15, i64 12
  %28 = load i32, ptr %27, align 4, !tbaa !19
  %29 = shl i32 %28, 5
  %30 = getelementptr inbounds nuw i8, ptr %18, i64 12
  store i32 %29, ptr %30, align 4, !tbaa !19
  br label %31

31:                                               ; preds = %12, %10, %3
  ret void

32:                                               ; preds = %32, %8
  %33 = phi i64 [ 0, %8 ], [ %68, %32 ]
  %34 = phi i64 [ 0, %8 ], [ %69, %32 ]
  %35 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %33
  %36 = load i32, ptr %35, align 4, !tbaa !15
  %37 = mul i32 %36, 11
  %38 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %33
  store i32 %37, ptr %38, align 4, !tbaa !15
  %39 = getelementptr inbounds nuw i8, ptr %35, i64 4
  %40 = load i32, ptr %39, align 4, !tbaa !17
  %41 = shl i32 %40, 3
  %42 = getelementptr inbounds nuw i8, ptr %38, i64 4
  store i32 %41, ptr %42, align 4, !tbaa !17
  %43 = getelementptr inbounds nuw i8, ptr %35, i64 8
  %44 = load i32, ptr %43, align 4, !tbaa !18
  %45 = mul i32 %44, 25
  %46 = getelementptr inbounds nuw i8, ptr %38, i64 8
  store i32 %45, ptr %46, align 4, !tbaa !18
  %47 = getelementptr inbounds nuw i8, ptr %35, i64 12
  %48 = load i32, ptr %47, align 4, !tbaa !19
  %49 = shl i32 %48, 5
  %50 = getelementptr inbounds nuw i8, ptr %38, i64 12
  store i32 %49, ptr %50, align 4, !tbaa !19
  %51 = or disjoint i64 %33, 1
  %52 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %51
  %53 = load i32, ptr %52, align 4, !tbaa !15
  %54 = mul i32 %53, 11
  %55 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %51
  store i32 %54, ptr %55, align 4, !tbaa !15
  %56 = getelementptr inbounds nuw i8, ptr %52, i64 4
  %57 = load i32, ptr %56, align 4, !tbaa !17
  %58 = shl i32 %57, 3
  %59 = getelementptr inbounds nuw i8, ptr %55, i64 4
  store i32 %58, ptr %59, align 4, !tbaa !17
  %60 = getelementptr inbounds nuw i8, ptr %52, i64 8
  %61 = load i32, ptr %60, align 4, !tbaa !18
  %62 = mul i32 %61, 25
  %63 = getelementptr inbounds nuw i8, ptr %55, i64 8
  store i32 %62, ptr %63, align 4, !tbaa !18
  %64 = getelementptr inbounds nuw i8, ptr %52, i64 12
  %65 = load i32, ptr %64, align 4, !tbaa !19
  %66 = shl i32 %65, 5
  %67 = getelementptr inbounds nuw i8, ptr %55, i64 12
  store i32 %66, ptr %67, align 4, !tbaa !19
  %68 = add nuw i64 %33, 2
  %69 = add i64 %34, 2
  %70 = icmp eq i64 %69, %9
  br i1 %70, label %10, label %32, !llvm.loop !24
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @bias(ptr noalias noundef captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %2, 0
  br i1 %4, label %38, label %5

5:                                                ; preds = %3
  %6 = and i64 %2, 1
  %7 = icmp eq i64 %2, 1
  br i1 %7, label %12, label %8

8:                                                ; preds = %5
  %9 = and i64 %2, -2
  br label %39

10:                                               ; preds = %39
  %11 = icmp eq i64 %6, 0
  br i1 %11, label %38, label %12

12:                                               ; preds = %10, %5
  %13 = phi i64 [ 0, %5 ], [ %89, %10 ]
  %14 = icmp ne i64 %6, 0
  tail call void @llvm.assume(i1 %14)
  %15 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %13
  %16 = load i32, ptr %15, align 4, !tbaa !15
  %17 = add i32 %16, 16
  %18 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %13
  %19 = load i32, ptr %18, align 4, !tbaa !15
  %20 = add i32 %17, %19
  store i32 %20, ptr %18, align 4, !tbaa !15
  %21 = getelementptr inbounds nuw i8, ptr %15, i64 4
  %22 = load i32, ptr %21, align 4, !tbaa !17
  %23 = add i32 %22, -9
  %24 = getelementptr inbounds nuw i8, ptr %18, i64 4
  %25 = load i32, ptr %24, align 4, !tbaa !17
  %26 = add i32 %23, %25
  store i32 %26, ptr %24, align 4, !tbaa !17
  %27 = getelementptr inbounds nuw i8, ptr %15, i64 8
  %28 = load i32, ptr %27, align 4, !tbaa !18
  %29 = getelementptr inbounds nuw i8, ptr %18, i64 8
  %30 = load i32, ptr %29, align 4, !tbaa !18
  %31 = add i32 %30, %28
  store i32 %31, ptr %29, align 4, !tbaa !18
  %32 = getelementptr inbounds nuw i8, ptr %15, i64 12
  %33 = load i32, ptr %32, align 4, !tbaa !19
  %34 = add i32 %33, -3
  %35 = getelementptr inbounds nuw i8, ptr %18, i64 12
  %36 = load i32, ptr %35, align 4, !tbaa !19
  %37 = add i32 %34, %36
  store i32 %37, ptr %35, align 4, !tbaa !19
  br label %38

38:                                               ; preds = %12, %10, %3
  ret void

39:                                               ; preds = %39, %8
  %40 = phi i64 [ 0, %8 ], [ %89, %39 ]
  %41 = phi i64 [ 0, %8 ], [ %90, %39 ]
  %42 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %40
  %43 = load i32, ptr %42, align 4, !tbaa !15
  %44 = add i32 %43, 16
  %45 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %40
  %46 = load i32, ptr %45, align 4, !tbaa !15
  %47 = add i32 %44, %46
  store i32 %47, ptr %45, align 4, !tbaa !15
  %48 = getelementptr inbounds nuw i8, ptr %42, i64 4
  %49 = load i32, ptr %48, align 4, !tbaa !17
  %50 = add i32 %49, -9
  %51 = getelementptr inbounds nuw i8, ptr %45, i64 4
  %52 = load i32, ptr %51, align 4, !tbaa !17
  %53 = add i32 %50, %52
  store i32 %53, ptr %51, align 4, !tbaa !17
  %54 = getelementptr inbounds nuw i8, ptr %42, i64 8
  %55 = load i32, ptr %54, align 4, !tbaa !18
  %56 = getelementptr inbounds nuw i8, ptr %45, i64 8
  %57 = load i32, ptr %56, align 4, !tbaa !18
  %58 = add i32 %57, %55
  store i32 %58, ptr %56, align 4, !tbaa !18
  %59 = getelementptr inbounds nuw i8, ptr %42, i64 12
  %60 = load i32, ptr %59, align 4, !tbaa !19
  %61 = add i32 %60, -3
  %62 = getelementptr inbounds nuw i8, ptr %45, i64 12
  %63 = load i32, ptr %62, align 4, !tbaa !19
  %64 = add i32 %61, %63
  store i32 %64, ptr %62, align 4, !tbaa !19
  %65 = or disjoint i64 %40, 1
  %66 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %65
  %67 = load i32, ptr %66, align 4, !tbaa !15
  %68 = add i32 %67, 16
  %69 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %65
  %70 = load i32, ptr %69, align 4, !tbaa !15
  %71 = add i32 %68, %70
  store i32 %71, ptr %69, align 4, !tbaa !15
  %72 = getelementptr inbounds nuw i8, ptr %66, i64 4
  %73 = load i32, ptr %72, align 4, !tbaa !17
  %74 = add i32 %73, -9
  %75 = getelementptr inbounds nuw i8, ptr %69, i64 4
  %76 = load i32, ptr %75, align 4, !tbaa !17
  %77 = add i32 %74, %76
  store i32 %77, ptr %75, align 4, !tbaa !17
  %78 = getelementptr inbounds nuw i8, ptr %66, i64 8
  %79 = load i32, ptr %78, align 4, !tbaa !18
  %80 = getelementptr inbounds nuw i8, ptr %69, i64 8
  %81 = load i32, ptr %80, align 4, !tbaa !18
  %82 = add i32 %81, %79
  store i32 %82, ptr %80, align 4, !tbaa !18
  %83 = getelementptr inbounds nuw i8, ptr %66, i64 12
  %84 = load i32, ptr %83, align 4, !tbaa !19
  %85 = add i32 %84, -3
  %86 = getelementptr inbounds nuw i8, ptr %69, i64 12
  %87 = load i32, ptr %86, align 4, !tbaa !19
  %88 = add i32 %85, %87
  store i32 %88, ptr %86, align 4, !tbaa !19
  %89 = add nuw i64 %40, 2
  %90 = add i64 %41, 2
  %91 = icmp eq i64 %90, %9
  br i1 %91, label %10, label %39, !llvm.loop !25
}

; Function Attrs: nounwind uwtable
define dso_local void @expose(ptr noalias noundef writeonly captures(none) %0, ptr noalias noundef readonly captures(none) %1, i64 noundef %2, ptr noundef readonly captures(none) %3) local_unnamed_addr #1 {
  %5 = icmp eq i64 %2, 0
  br i1 %5, label %10, label %6

6:                                                ; preds = %4
  %7 = getelementptr inbounds nuw i8, ptr %3, i64 4
  %8 = getelementptr inbounds nuw i8, ptr %3, i64 8
  %9 = getelementptr inbounds nuw i8, ptr %3, i64 12
  br label %11

10:                                               ; preds = %38, %4
  ret void

11:                                               ; preds = %6, %38
  %12 = phi i64 [ 0, %6 ], [ %43, %38 ]
  %13 = getelementptr inbounds nuw %struct.Wide, ptr %1, i64 %12
  %14 = load i32, ptr %13, align 4, !tbaa !15
  %15 = load i32, ptr %3, align 4, !tbaa !15
  %16 = mul i32 %15, %14
  %17 = lshr i32 %16, 6
  %18 = getelementptr inbounds nuw i8, ptr %13, i64 4
  %19 = load i32, ptr %18, align 4, !tbaa !17
  %20 = load i32, ptr %7, align 4, !tbaa !17
  %21 = mul i32 %20, %19
  %22 = lshr i32 %21, 6
  %23 = getelementptr inbounds nuw i8, ptr %13, i64 8
  %24 = load i32, ptr %23, align 4, !tbaa !18
  %25 = load i32, ptr %8, align 4, !tbaa !18
  %26 = mul i32 %25, %24
  %27 = lshr i32 %26, 6
  %28 = getelementptr inbounds nuw i8, ptr %13, i64 12
  %29 = load i32, ptr %28, align 4, !tbaa !19
  %30 = load i32, ptr %9, align 4, !tbaa !19
  %31 = mul i32 %30, %29
  %32 = lshr i32 %31, 6
  %33 = add nuw nsw i32 %22, %17
  %34 = add nuw nsw i32 %33, %27
  %35 = add nuw nsw i32 %34, %32
  %36 = icmp samesign ugt i32 %35, 6000
  br i1 %36, label %37, label %38

37:                                               ; preds = %11
  tail call void @note_glare(i64 noundef %12) #5
  br label %38

38:                                               ; preds = %37, %11
  %39 = getelementptr inbounds nuw %struct.Wide, ptr %0, i64 %12
  store i32 %17, ptr %39, align 4, !tbaa !15
  %40 = getelementptr inbounds nuw i8, ptr %39, i64 4
  store i32 %22, ptr %40, align 4, !tbaa !17
  %41 = getelementptr inbounds nuw i8, ptr %39, i64 8
  store i32 %27, ptr %41, align 4, !tbaa !18
  %42 = getelementptr inbounds nuw i8, ptr %39, i64 12
  store i32 %32, ptr %42, align 4, !tbaa !19
  %43 = add nuw i64 %12, 1
  %44 = icmp eq i64 %43, %2
  br i1 %44, label %10, label %11, !llvm.loop !26
}

declare void @note_glare(i64 noundef) local_unnamed_addr #2

; Function Attrs: nounwind uwtable
define dso_local void @remember(ptr noundef writeonly captures(none) initializes((0, 16)) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #1 {
  %4 = load i64, ptr %1, align 8, !tbaa !27
  %5 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %6 = load i64, ptr %5, align 8, !tbaa !30
  %7 = and i64 %2, 63
  %8 = icmp eq i64 %7, 0
  br i1 %8, label %9, label %10

9:                                                ; preds = %3
  tail call void @note_glare(i64 noundef %2) #5
  br label %10

10:                                               ; preds = %9, %3
  store i64 %4, ptr %0, align 8, !tbaa !27
  %11 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store i64 %6, ptr %11, align 8, !tbaa !30
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i32 @block_difference(ptr noundef readonly captures(none) %0, ptr noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #3 {
  br label %5

4:                                                ; preds = %5
  ret i32 %95

5:                                                ; preds = %3, %5
  %6 = phi i32 [ 0, %3 ], [ %96, %5 ]
  %7 = phi i32 [ 0, %3 ], [ %95, %5 ]
  %8 = phi ptr [ %0, %3 ], [ %97, %5 ]
  %9 = phi ptr [ %1, %3 ], [ %98, %5 ]
  %10 = load i8, ptr %8, align 1, !tbaa !31
  %11 = zext i8 %10 to i32
  %12 = load i8, ptr %9, align 1, !tbaa !31
  %13 = zext i8 %12 to i32
  %14 = icmp ugt i8 %10, %12
  %15 = sub nuw nsw i32 %11, %13
  %16 = sub nuw nsw i32 %13, %11
  %17 = select i1 %14, i32 %15, i32 %16
  %18 = getelementptr inbounds nuw i8, ptr %8, i64 1
  %19 = load i8, ptr %18, align 1, !tbaa !31
  %20 = zext i8 %19 to i32
  %21 = getelementptr inbounds nuw i8, ptr %9, i64 1
  %22 = load i8, ptr %21, align 1, !tbaa !31
  %23 = zext i8 %22 to i32
  %24 = icmp ugt i8 %19, %22
  %25 = sub nuw nsw i32 %20, %23
  %26 = sub nuw nsw i32 %23, %20
  %27 = select i1 %24, i32 %25, i32 %26
  %28 = getelementptr inbounds nuw i8, ptr %8, i64 2
  %29 = load i8, ptr %28, align 1, !tbaa !31
  %30 = zext i8 %29 to i32
  %31 = getelementptr inbounds nuw i8, ptr %9, i64 2
  %32 = load i8, ptr %31, align 1, !tbaa !31
  %33 = zext i8 %32 to i32
  %34 = icmp ugt i8 %29, %32
  %35 = sub nuw nsw i32 %30, %33
  %36 = sub nuw nsw i32 %33, %30
  %37 = select i1 %34, i32 %35, i32 %36
  %38 = getelementptr inbounds nuw i8, ptr %8, i64 3
  %39 = load i8, ptr %38, align 1, !tbaa !31
  %40 = zext i8 %39 to i32
  %41 = getelementptr inbounds nuw i8, ptr %9, i64 3
  %42 = load i8, ptr %41, align 1, !tbaa !31
  %43 = zext i8 %42 to i32
  %44 = icmp ugt i8 %39, %42
  %45 = sub nuw nsw i32 %40, %43
  %46 = sub nuw nsw i32 %43, %40
  %47 = select i1 %44, i32 %45, i32 %46
  %48 = getelementptr inbounds nuw i8, ptr %8, i64 4
  %49 = load i8, ptr %48, align 1, !tbaa !31
  %50 = zext i8 %49 to i32
  %51 = getelementptr inbounds nuw i8, ptr %9, i64 4
  %52 = load i8, ptr %51, align 1, !tbaa !31
  %53 = zext i8 %52 to i32
  %54 = icmp ugt i8 %49, %52
  %55 = sub nuw nsw i32 %50, %53
  %56 = sub nuw nsw i32 %53, %50
  %57 = select i1 %54, i32 %55, i32 %56
  %58 = getelementptr inbounds nuw i8, ptr %8, i64 5
  %59 = load i8, ptr %58, align 1, !tbaa !31
  %60 = zext i8 %59 to i32
  %61 = getelementptr inbounds nuw i8, ptr %9, i64 5
  %62 = load i8, ptr %61, align 1, !tbaa !31
  %63 = zext i8 %62 to i32
  %64 = icmp ugt i8 %59, %62
  %65 = sub nuw nsw i32 %60, %63
  %66 = sub nuw nsw i32 %63, %60
  %67 = select i1 %64, i32 %65, i32 %66
  %68 = getelementptr inbounds nuw i8, ptr %8, i64 6
  %69 = load i8, ptr %68, align 1, !tbaa !31
  %70 = zext i8 %69 to i32
  %71 = getelementptr inbounds nuw i8, ptr %9, i64 6
  %72 = load i8, ptr %71, align 1, !tbaa !31
  %73 = zext i8 %72 to i32
  %74 = icmp ugt i8 %69, %72
  %75 = sub nuw nsw i32 %70, %73
  %76 = sub nuw nsw i32 %73, %70
  %77 = select i1 %74, i32 %75, i32 %76
  %78 = getelementptr inbounds nuw i8, ptr %8, i64 7
  %79 = load i8, ptr %78, align 1, !tbaa !31
  %80 = zext i8 %79 to i32
  %81 = getelementptr inbounds nuw i8, ptr %9, i64 7
  %82 = load i8, ptr %81, align 1, !tbaa !31
  %83 = zext i8 %82 to i32
  %84 = icmp ugt i8 %79, %82
  %85 = sub nuw nsw i32 %80, %83
  %86 = sub nuw nsw i32 %83, %80
  %87 = select i1 %84, i32 %85, i32 %86
  %88 = add i32 %17, %7
  %89 = add i32 %88, %27
  %90 = add i32 %89, %37
  %91 = add i32 %90, %47
  %92 = add i32 %91, %57
  %93 = add i32 %92, %67
  %94 = add i32 %93, %77
  %95 = add i32 %94, %87
  %96 = add nuw nsw i32 %6, 1
  %97 = getelementptr inbounds nuw i8, ptr %8, i64 %2
  %98 = getelementptr inbounds nuw i8, ptr %9, i64 %2
  %99 = icmp eq i32 %96, 8
  br i1 %99, label %4, label %5, !llvm.loop !32
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #4

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #5 = { nounwind }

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
!8 = !{!9, !6, i64 3}
!9 = !{!"", !6, i64 0, !6, i64 1, !6, i64 2, !6, i64 3}
!10 = !{!9, !6, i64 0}
!11 = !{!9, !6, i64 1}
!12 = !{!9, !6, i64 2}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{!16, !5, i64 0}
!16 = !{!"", !5, i64 0, !5, i64 4, !5, i64 8, !5, i64 12}
!17 = !{!16, !5, i64 4}
!18 = !{!16, !5, i64 8}
!19 = !{!16, !5, i64 12}
!20 = distinct !{!20, !14}
!21 = distinct !{!21, !14}
!22 = distinct !{!22, !14}
!23 = distinct !{!23, !14}
!24 = distinct !{!24, !14}
!25 = distinct !{!25, !14}
!26 = distinct !{!26, !14}
!27 = !{!28, !29, i64 0}
!28 = !{!"", !29, i64 0, !29, i64 8}
!29 = !{!"long", !6, i64 0}
!30 = !{!28, !29, i64 8}
!31 = !{!6, !6, i64 0}
!32 = distinct !{!32, !14}
