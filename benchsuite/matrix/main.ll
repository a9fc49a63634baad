; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Vector = type { float, float, float, float }
%struct.Complex = type { double, double }
%struct.Rng = type { i64 }
%struct.Matrix = type { [4 x %struct.Vector] }

@.str = private unnamed_addr constant [7 x i8] c"matrix\00", align 1
@__const.pose.turn = private unnamed_addr constant %struct.Vector { float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 1.000000e+00 }, align 4
@__const.spectrum.turn = private unnamed_addr constant %struct.Complex { double 6.000000e-01, double -8.000000e-01 }, align 8
@.str.1 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
  %1 = alloca %struct.Rng, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #9
  store i64 9, ptr %1, align 8
  br label %4

2:                                                ; preds = %4
  %3 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.1, ptr noundef nonnull @.str, i64 noundef %9)
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #9
  ret i32 0

4:                                                ; preds = %0, %4
  %5 = phi i32 [ 0, %0 ], [ %10, %4 ]
  %6 = phi i64 [ 0, %0 ], [ %9, %4 ]
  %7 = call fastcc i64 @pose(i64 noundef %6, ptr noundef %1)
  %8 = call fastcc i64 @spectrum(i64 noundef %7, ptr noundef %1)
  %9 = call fastcc i64 @code_block(i64 noundef %8, ptr noundef %1)
  %10 = add nuw nsw i32 %5, 1
  %11 = icmp eq i32 %10, 40000
  br i1 %11, label %2, label %4, !llvm.loop !8
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

; Function Attrs: noinline nounwind uwtable
define internal fastcc i64 @pose(i64 noundef %0, ptr noundef nonnull captures(none) %1) unnamed_addr #3 {
  %3 = alloca %struct.Vector, align 4
  %4 = alloca [2 x %struct.Vector], align 16
  %5 = alloca %struct.Matrix, align 4
  %6 = alloca %struct.Matrix, align 4
  %7 = alloca %struct.Matrix, align 4
  %8 = alloca %struct.Vector, align 4
  %9 = alloca %struct.Vector, align 4
  %10 = alloca %struct.Vector, align 4
  %11 = alloca %struct.Vector, align 4
  %12 = alloca %struct.Vector, align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #9
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(16) %3, ptr noundef nonnull align 4 dereferenceable(16) @__const.pose.turn, i64 16, i1 false)
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #9
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(32) %4, i8 0, i64 32, i1 false)
  call void @llvm.lifetime.start.p0(ptr nonnull %5) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %6) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %7) #9
  call void @rotation(ptr noundef nonnull %5, ptr noundef nonnull %3) #9
  %13 = getelementptr inbounds nuw i8, ptr %6, i64 48
  %14 = getelementptr inbounds nuw i8, ptr %4, i64 16
  br label %17

15:                                               ; preds = %17
  %16 = call fastcc i64 @mix_bytes(i64 noundef %22, ptr noundef %4, i64 noundef 32)
  call void @llvm.lifetime.end.p0(ptr nonnull %7) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %6) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %5) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #9
  ret i64 %16

17:                                               ; preds = %2, %17
  %18 = phi i32 [ 0, %2 ], [ %23, %17 ]
  %19 = phi i64 [ %0, %2 ], [ %22, %17 ]
  call void @llvm.lifetime.start.p0(ptr nonnull %8) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %9) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %10) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %11) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %12) #9
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(16) %12, ptr noundef nonnull align 4 dereferenceable(16) %3, i64 16, i1 false), !tbaa.struct !10
  call fastcc void @random_vector(ptr noundef %8, ptr noundef %1)
  call fastcc void @random_vector(ptr noundef %9, ptr noundef %1)
  %20 = uitofp nneg i32 %18 to float
  %21 = fmul float %20, 1.250000e-01
  call void @interpolate(ptr noundef nonnull %10, ptr noundef nonnull %8, ptr noundef nonnull %9, float noundef %21) #9
  call void @compose(ptr noundef nonnull %3, ptr noundef nonnull %12, ptr noundef nonnull %10) #9
  call void @rotation(ptr noundef nonnull %6, ptr noundef nonnull %3) #9
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(16) %13, ptr noundef nonnull align 4 dereferenceable(16) %9, i64 16, i1 false), !tbaa.struct !10
  call void @multiply(ptr noundef nonnull %7, ptr noundef nonnull %5, ptr noundef nonnull %6) #9
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 4 dereferenceable(64) %5, ptr noundef nonnull align 4 dereferenceable(64) %7, i64 64, i1 false), !tbaa.struct !13
  call void @transform(ptr noundef nonnull %11, ptr noundef nonnull %5, ptr noundef nonnull %8) #9
  call void @bound(ptr noundef nonnull %4, ptr noundef nonnull %14, ptr noundef nonnull %11) #9
  %22 = call fastcc i64 @mix_bytes(i64 noundef %19, ptr noundef %11, i64 noundef 16)
  call void @llvm.lifetime.end.p0(ptr nonnull %12) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %11) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %10) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %9) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %8) #9
  %23 = add nuw nsw i32 %18, 1
  %24 = icmp eq i32 %23, 8
  br i1 %24, label %15, label %17, !llvm.loop !15
}

; Function Attrs: noinline nounwind uwtable
define internal fastcc i64 @spectrum(i64 noundef %0, ptr noundef nonnull captures(none) %1) unnamed_addr #3 {
  %3 = alloca [8 x %struct.Complex], align 16
  %4 = alloca %struct.Complex, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #9
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %4, ptr noundef nonnull align 8 dereferenceable(16) @__const.spectrum.turn, i64 16, i1 false)
  %5 = load i64, ptr %1, align 8, !tbaa !16
  %6 = mul i64 %5, -5196132140153214731
  %7 = add i64 %6, 1033847239
  %8 = lshr i64 %7, 52
  %9 = trunc nuw nsw i64 %8 to i32
  %10 = add nuw nsw i32 %9, 1024
  %11 = uitofp nneg i32 %10 to float
  %12 = fmul float %11, 0x3F30000000000000
  %13 = fpext float %12 to double
  store double %13, ptr %3, align 16, !tbaa !19
  %14 = mul i64 %7, -5196132140153214731
  %15 = add i64 %14, 1033847239
  %16 = lshr i64 %15, 52
  %17 = trunc nuw nsw i64 %16 to i32
  %18 = add nuw nsw i32 %17, 1024
  %19 = uitofp nneg i32 %18 to float
  %20 = fmul float %19, 0x3F30000000000000
  %21 = fpext float %20 to double
  %22 = getelementptr inbounds nuw i8, ptr %3, i64 8
  store double %21, ptr %22, align 8, !tbaa !22
  %23 = mul i64 %15, -5196132140153214731
  %24 = add i64 %23, 1033847239
  %25 = lshr i64 %24, 52
  %26 = trunc nuw nsw i64 %25 to i32
  %27 = add nuw nsw i32 %26, 1024
  %28 = uitofp nneg i32 %27 to float
  %29 = fmul float %28, 0x3F30000000000000
  %30 = fpext float %29 to double
  %31 = getelementptr inbounds nuw i8, ptr %3, i64 16
  store double %30, ptr %31, align 16, !tbaa !19
  %32 = mul i64 %24, -5196132140153214731
  %33 = add i64 %32, 1033847239
  %34 = lshr i64 %33, 52
  %35 = trunc nuw nsw i64 %34 to i32
  %36 = add nuw nsw i32 %35, 1024
  %37 = uitofp nneg i32 %36 to float
  %38 = fmul float %37, 0x3F30000000000000
  %39 = fpext float %38 to double
  %40 = getelementptr inbounds nuw i8, ptr %3, i64 24
  store double %39, ptr %40, align 8, !tbaa !22
  %41 = mul i64 %33, -5196132140153214731
  %42 = add i64 %41, 1033847239
  %43 = lshr i64 %42, 52
  %44 = trunc nuw nsw i64 %43 to i32
  %45 = add nuw nsw i32 %44, 1024
  %46 = uitofp nneg i32 %45 to float
  %47 = fmul float %46, 0x3F30000000000000
  %48 = fpext float %47 to double
  %49 = getelementptr inbounds nuw i8, ptr %3, i64 32
  store double %48, ptr %49, align 16, !tbaa !19
  %50 = mul i64 %42, -5196132140153214731
  %51 = add i64 %50, 1033847239
  %52 = lshr i64 %51, 52
  %53 = trunc nuw nsw i64 %52 to i32
  %54 = add nuw nsw i32 %53, 1024
  %55 = uitofp nneg i32 %54 to float
  %56 = fmul float %55, 0x3F30000000000000
  %57 = fpext float %56 to double
  %58 = getelementptr inbounds nuw i8, ptr %3, i64 40
  store double %57, ptr %58, align 8, !tbaa !22
  %59 = mul i64 %51, -5196132140153214731
  %60 = add i64 %59, 1033847239
  %61 = lshr i64 %60, 52
  %62 = trunc nuw nsw i64 %61 to i32
  %63 = add nuw nsw i32 %62, 1024
  %64 = uitofp nneg i32 %63 to float
  %65 = fmul float %64, 0x3F30000000000000
  %66 = fpext float %65 to double
  %67 = getelementptr inbounds nuw i8, ptr %3, i64 48
  store double %66, ptr %67, align 16, !tbaa !19
  %68 = mul i64 %60, -5196132140153214731
  %69 = add i64 %68, 1033847239
  %70 = lshr i64 %69, 52
  %71 = trunc nuw nsw i64 %70 to i32
  %72 = add nuw nsw i32 %71, 1024
  %73 = uitofp nneg i32 %72 to float
  %74 = fmul float %73, 0x3F30000000000000
  %75 = fpext float %74 to double
  %76 = getelementptr inbounds nuw i8, ptr %3, i64 56
  store double %75, ptr %76, align 8, !tbaa !22
  %77 = mul i64 %69, -5196132140153214731
  %78 = add i64 %77, 1033847239
  %79 = lshr i64 %78, 52
  %80 = trunc nuw nsw i64 %79 to i32
  %81 = add nuw nsw i32 %80, 1024
  %82 = uitofp nneg i32 %81 to float
  %83 = fmul float %82, 0x3F30000000000000
  %84 = fpext float %83 to double
  %85 = getelementptr inbounds nuw i8, ptr %3, i64 64
  store double %84, ptr %85, align 16, !tbaa !19
  %86 = mul i64 %78, -5196132140153214731
  %87 = add i64 %86, 1033847239
  %88 = lshr i64 %87, 52
  %89 = trunc nuw nsw i64 %88 to i32
  %90 = add nuw nsw i32 %89, 1024
  %91 = uitofp nneg i32 %90 to float
  %92 = fmul float %91, 0x3F30000000000000
  %93 = fpext float %92 to double
  %94 = getelementptr inbounds nuw i8, ptr %3, i64 72
  store double %93, ptr %94, align 8, !tbaa !22
  %95 = mul i64 %87, -5196132140153214731
  %96 = add i64 %95, 1033847239
  %97 = lshr i64 %96, 52
  %98 = trunc nuw nsw i64 %97 to i32
  %99 = add nuw nsw i32 %98, 1024
  %100 = uitofp nneg i32 %99 to float
  %101 = fmul float %100, 0x3F30000000000000
  %102 = fpext float %101 to double
  %103 = getelementptr inbounds nuw i8, ptr %3, i64 80
  store double %102, ptr %103, align 16, !tbaa !19
  %104 = mul i64 %96, -5196132140153214731
  %105 = add i64 %104, 1033847239
  %106 = lshr i64 %105, 52
  %107 = trunc nuw nsw i64 %106 to i32
  %108 = add nuw nsw i32 %107, 1024
  %109 = uitofp nneg i32 %108 to float
  %110 = fmul float %109, 0x3F30000000000000
  %111 = fpext float %110 to double
  %112 = getelementptr inbounds nuw i8, ptr %3, i64 88
  store double %111, ptr %112, align 8, !tbaa !22
  %113 = mul i64 %105, -5196132140153214731
  %114 = add i64 %113, 1033847239
  %115 = lshr i64 %114, 52
  %116 = trunc nuw nsw i64 %115 to i32
  %117 = add nuw nsw i32 %116, 1024
  %118 = uitofp nneg i32 %117 to float
  %119 = fmul float %118, 0x3F30000000000000
  %120 = fpext float %119 to double
  %121 = getelementptr inbounds nuw i8, ptr %3, i64 96
  store double %120, ptr %121, align 16, !tbaa !19
  %122 = mul i64 %114, -5196132140153214731
  %123 = add i64 %122, 1033847239
  %124 = lshr i64 %123, 52
  %125 = trunc nuw nsw i64 %124 to i32
  %126 = add nuw nsw i32 %125, 1024
  %127 = uitofp nneg i32 %126 to float
  %128 = fmul float %127, 0x3F30000000000000
  %129 = fpext float %128 to double
  %130 = getelementptr inbounds nuw i8, ptr %3, i64 104
  store double %129, ptr %130, align 8, !tbaa !22
  %131 = mul i64 %123, -5196132140153214731
  %132 = add i64 %131, 1033847239
  %133 = lshr i64 %132, 52
  %134 = trunc nuw nsw i64 %133 to i32
  %135 = add nuw nsw i32 %134, 1024
  %136 = uitofp nneg i32 %135 to float
  %137 = fmul float %136, 0x3F30000000000000
  %138 = fpext float %137 to double
  %139 = getelementptr inbounds nuw i8, ptr %3, i64 112
  store double %138, ptr %139, align 16, !tbaa !19
  %140 = mul i64 %132, -5196132140153214731
  %141 = add i64 %140, 1033847239
  %142 = lshr i64 %141, 52
  %143 = trunc nuw nsw i64 %142 to i32
  %144 = add nuw nsw i32 %143, 1024
  %145 = uitofp nneg i32 %144 to float
  %146 = fmul float %145, 0x3F30000000000000
  %147 = fpext float %146 to double
  %148 = getelementptr inbounds nuw i8, ptr %3, i64 120
  store double %147, ptr %148, align 8, !tbaa !22
  store i64 %141, ptr %1, align 8, !tbaa !16
  call void @twiddle(ptr noundef nonnull %3, ptr noundef nonnull %85, ptr noundef nonnull %4, i64 noundef 4) #9
  call void @twiddle(ptr noundef nonnull %3, ptr noundef nonnull %49, ptr noundef nonnull %4, i64 noundef 2) #9
  call void @twiddle(ptr noundef nonnull %3, ptr noundef nonnull %31, ptr noundef nonnull %4, i64 noundef 1) #9
  %149 = call fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef %3, i64 noundef 128)
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #9
  ret i64 %149
}

; Function Attrs: noinline nounwind uwtable
define internal fastcc i64 @code_block(i64 noundef %0, ptr noundef nonnull captures(none) %1) unnamed_addr #3 {
  %3 = alloca [64 x i32], align 16
  %4 = alloca [8 x i32], align 16
  %5 = alloca [8 x i32], align 16
  %6 = alloca [16 x i32], align 16
  %7 = alloca [64 x i16], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %5) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %6) #9
  call void @llvm.lifetime.start.p0(ptr nonnull %7) #9
  %8 = load i64, ptr %1, align 8, !tbaa !16
  br label %10

9:                                                ; preds = %10
  store i64 %41, ptr %1, align 8, !tbaa !16
  call void @hadamard(ptr noundef nonnull %3, i64 noundef 64) #9
  br label %53

10:                                               ; preds = %10, %2
  %11 = phi i64 [ 0, %2 ], [ %48, %10 ]
  %12 = phi i64 [ %8, %2 ], [ %41, %10 ]
  %13 = mul i64 %12, -5196132140153214731
  %14 = add i64 %13, 1033847239
  %15 = lshr i64 %14, 52
  %16 = trunc nuw nsw i64 %15 to i32
  %17 = getelementptr inbounds nuw i32, ptr %3, i64 %11
  store i32 %16, ptr %17, align 16, !tbaa !4
  %18 = trunc nuw nsw i64 %15 to i16
  %19 = add nsw i16 %18, -2048
  %20 = getelementptr inbounds nuw i16, ptr %7, i64 %11
  store i16 %19, ptr %20, align 8, !tbaa !23
  %21 = or disjoint i64 %11, 1
  %22 = mul i64 %14, -5196132140153214731
  %23 = add i64 %22, 1033847239
  %24 = lshr i64 %23, 52
  %25 = trunc nuw nsw i64 %24 to i32
  %26 = getelementptr inbounds nuw i32, ptr %3, i64 %21
  store i32 %25, ptr %26, align 4, !tbaa !4
  %27 = trunc nuw nsw i64 %24 to i16
  %28 = add nsw i16 %27, -2048
  %29 = getelementptr inbounds nuw i16, ptr %7, i64 %21
  store i16 %28, ptr %29, align 2, !tbaa !23
  %30 = or disjoint i64 %11, 2
  %31 = mul i64 %23, -5196132140153214731
  %32 = add i64 %31, 1033847239
  %33 = lshr i64 %32, 52
  %34 = trunc nuw nsw i64 %33 to i32
  %35 = getelementptr inbounds nuw i32, ptr %3, i64 %30
  store i32 %34, ptr %35, align 8, !tbaa !4
  %36 = trunc nuw nsw i64 %33 to i16
  %37 = add nsw i16 %36, -2048
  %38 = getelementptr inbounds nuw i16, ptr %7, i64 %30
  store i16 %37, ptr %38, align 4, !tbaa !23
  %39 = or disjoint i64 %11, 3
  %40 = mul i64 %32, -5196132140153214731
  %41 = add i64 %40, 1033847239
  %42 = lshr i64 %41, 52
  %43 = trunc nuw nsw i64 %42 to i32
  %44 = getelementptr inbounds nuw i32, ptr %3, i64 %39
  store i32 %43, ptr %44, align 4, !tbaa !4
  %45 = trunc nuw nsw i64 %42 to i16
  %46 = add nsw i16 %45, -2048
  %47 = getelementptr inbounds nuw i16, ptr %7, i64 %39
  store i16 %46, ptr %47, align 2, !tbaa !23
  %48 = add nuw nsw i64 %11, 4
  %49 = icmp eq i64 %48, 64
  br i1 %49, label %9, label %10, !llvm.loop !25

50:                                               ; preds = %53
  call void @square(ptr noundef nonnull %6, ptr noundef nonnull %3) #9
  %51 = call fastcc i64 @mix_bytes(i64 noundef %67, ptr noundef %3, i64 noundef 256)
  %52 = call fastcc i64 @mix_bytes(i64 noundef %51, ptr noundef %6, i64 noundef 64)
  call void @llvm.lifetime.end.p0(ptr nonnull %7) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %6) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %5) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #9
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #9
  ret i64 %52

53:                                               ; preds = %9, %53
  %54 = phi i64 [ 0, %9 ], [ %57, %53 ]
  %55 = phi i64 [ %0, %9 ], [ %67, %53 ]
  %56 = getelementptr inbounds nuw i32, ptr %3, i64 %54
  %57 = add nuw nsw i64 %54, 8
  %58 = and i64 %57, 56
  %59 = getelementptr inbounds nuw i32, ptr %3, i64 %58
  call void @lift(ptr noundef nonnull %4, ptr noundef nonnull %56, ptr noundef nonnull %59) #9
  %60 = call fastcc i64 @mix_bytes(i64 noundef %55, ptr noundef %4, i64 noundef 32)
  call void @quantize(ptr noundef nonnull %5, ptr noundef nonnull %4) #9
  call void @dequantize(ptr noundef nonnull %56, ptr noundef nonnull %5) #9
  %61 = getelementptr inbounds nuw i16, ptr %7, i64 %54
  %62 = call i32 @dot(ptr noundef nonnull %7, ptr noundef nonnull %61) #9
  %63 = zext i32 %62 to i64
  %64 = xor i64 %60, %63
  %65 = mul i64 %64, -6535674981071522169
  %66 = lshr i64 %65, 31
  %67 = xor i64 %66, %65
  %68 = icmp samesign ult i64 %54, 56
  br i1 %68, label %53, label %50, !llvm.loop !26
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

declare void @rotation(ptr noundef, ptr noundef) local_unnamed_addr #5

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define internal fastcc void @random_vector(ptr noundef nonnull writeonly captures(none) initializes((0, 16)) %0, ptr noundef nonnull captures(none) %1) unnamed_addr #6 {
  %3 = load i64, ptr %1, align 8, !tbaa !16
  %4 = mul i64 %3, -5196132140153214731
  %5 = add i64 %4, 1033847239
  %6 = lshr i64 %5, 52
  %7 = trunc nuw nsw i64 %6 to i32
  %8 = add nuw nsw i32 %7, 1024
  %9 = uitofp nneg i32 %8 to float
  %10 = fmul float %9, 0x3F30000000000000
  store float %10, ptr %0, align 4, !tbaa !27
  %11 = mul i64 %5, -5196132140153214731
  %12 = add i64 %11, 1033847239
  %13 = lshr i64 %12, 52
  %14 = trunc nuw nsw i64 %13 to i32
  %15 = add nuw nsw i32 %14, 1024
  %16 = uitofp nneg i32 %15 to float
  %17 = fmul float %16, 0xBF30000000000000
  %18 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store float %17, ptr %18, align 4, !tbaa !29
  %19 = mul i64 %12, -5196132140153214731
  %20 = add i64 %19, 1033847239
  %21 = lshr i64 %20, 52
  %22 = trunc nuw nsw i64 %21 to i32
  %23 = add nuw nsw i32 %22, 1024
  %24 = uitofp nneg i32 %23 to float
  %25 = fmul float %24, 0x3F30000000000000
  %26 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store float %25, ptr %26, align 4, !tbaa !30
  %27 = mul i64 %20, -5196132140153214731
  %28 = add i64 %27, 1033847239
  store i64 %28, ptr %1, align 8, !tbaa !16
  %29 = lshr i64 %28, 52
  %30 = trunc nuw nsw i64 %29 to i32
  %31 = add nuw nsw i32 %30, 1024
  %32 = uitofp nneg i32 %31 to float
  %33 = fmul float %32, 0x3F30000000000000
  %34 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store float %33, ptr %34, align 4, !tbaa !31
  ret void
}

declare void @interpolate(ptr noundef, ptr noundef, ptr noundef, float noundef) local_unnamed_addr #5

declare void @compose(ptr noundef, ptr noundef, ptr noundef) local_unnamed_addr #5

declare void @multiply(ptr noundef, ptr noundef, ptr noundef) local_unnamed_addr #5

declare void @transform(ptr noundef, ptr noundef, ptr noundef) local_unnamed_addr #5

declare void @bound(ptr noundef, ptr noundef, ptr noundef) local_unnamed_addr #5

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef nonnull readonly captures(none) %1, i64 noundef range(i64 16, 257) %2) unnamed_addr #7 {
  %4 = add nsw i64 %2, -8
  %5 = lshr i64 %4, 3
  %6 = add nuw nsw i64 %5, 1
  %7 = and i64 %6, 7
  %8 = and i64 %4, 56
  %9 = icmp eq i64 %8, 56
  br i1 %9, label %24, label %10

10:                                               ; preds = %3, %10
  %11 = phi i64 [ %19, %10 ], [ %0, %3 ]
  %12 = phi ptr [ %21, %10 ], [ %1, %3 ]
  %13 = phi i64 [ %20, %10 ], [ %2, %3 ]
  %14 = phi i64 [ %22, %10 ], [ 0, %3 ]
  %15 = load i64, ptr %12, align 1
  %16 = xor i64 %15, %11
  %17 = mul i64 %16, -6535674981071522169
  %18 = lshr i64 %17, 31
  %19 = xor i64 %18, %17
  %20 = add nsw i64 %13, -8
  %21 = getelementptr inbounds nuw i8, ptr %12, i64 8
  %22 = add i64 %14, 1
  %23 = icmp eq i64 %22, %7
  br i1 %23, label %24, label %10, !llvm.loop !32

24:                                               ; preds = %10, %3
  %25 = phi i64 [ %0, %3 ], [ %19, %10 ]
  %26 = phi ptr [ %1, %3 ], [ %21, %10 ]
  %27 = phi i64 [ %2, %3 ], [ %20, %10 ]
  %28 = phi i64 [ poison, %3 ], [ %19, %10 ]
  %29 = phi i64 [ poison, %3 ], [ %20, %10 ]
  %30 = phi ptr [ poison, %3 ], [ %21, %10 ]
  %31 = icmp samesign ult i64 %2, 64
  br i1 %31, label %32, label %61

32:                                               ; preds = %61, %24
  %33 = phi i64 [ %28, %24 ], [ %111, %61 ]
  %34 = phi i64 [ %29, %24 ], [ %112, %61 ]
  %35 = phi ptr [ %30, %24 ], [ %113, %61 ]
  %36 = icmp eq i64 %34, 0
  br i1 %36, label %177, label %37

37:                                               ; preds = %32
  %38 = and i64 %34, 7
  %39 = icmp eq i64 %38, 0
  br i1 %39, label %55, label %40

40:                                               ; preds = %37, %40
  %41 = phi i64 [ %51, %40 ], [ %33, %37 ]
  %42 = phi ptr [ %45, %40 ], [ %35, %37 ]
  %43 = phi i64 [ %52, %40 ], [ %34, %37 ]
  %44 = phi i64 [ %53, %40 ], [ 0, %37 ]
  %45 = getelementptr inbounds nuw i8, ptr %42, i64 1
  %46 = load i8, ptr %42, align 1, !tbaa !14
  %47 = zext i8 %46 to i64
  %48 = xor i64 %41, %47
  %49 = mul i64 %48, -6535674981071522169
  %50 = lshr i64 %49, 31
  %51 = xor i64 %50, %49
  %52 = add nsw i64 %43, -1
  %53 = add i64 %44, 1
  %54 = icmp eq i64 %53, %38
  br i1 %54, label %55, label %40, !llvm.loop !34

55:                                               ; preds = %40, %37
  %56 = phi i64 [ poison, %37 ], [ %51, %40 ]
  %57 = phi i64 [ %33, %37 ], [ %51, %40 ]
  %58 = phi ptr [ %35, %37 ], [ %45, %40 ]
  %59 = phi i64 [ %34, %37 ], [ %52, %40 ]
  %60 = icmp ult i64 %34, 8
  br i1 %60, label %177, label %115

61:                                               ; preds = %24, %61
  %62 = phi i64 [ %111, %61 ], [ %25, %24 ]
  %63 = phi ptr [ %113, %61 ], [ %26, %24 ]
  %64 = phi i64 [ %112, %61 ], [ %27, %24 ]
  %65 = load i64, ptr %63, align 1
  %66 = xor i64 %65, %62
  %67 = mul i64 %66, -6535674981071522169
  %68 = lshr i64 %67, 31
  %69 = getelementptr inbounds nuw i8, ptr %63, i64 8
  %70 = load i64, ptr %69, align 1
  %71 = xor i64 %68, %70
  %72 = xor i64 %71, %67
  %73 = mul i64 %72, -6535674981071522169
  %74 = lshr i64 %73, 31
  %75 = getelementptr inbounds nuw i8, ptr %63, i64 16
  %76 = load i64, ptr %75, align 1
  %77 = xor i64 %74, %76
  %78 = xor i64 %77, %73
  %79 = mul i64 %78, -6535674981071522169
  %80 = lshr i64 %79, 31
  %81 = getelementptr inbounds nuw i8, ptr %63, i64 24
  %82 = load i64, ptr %81, align 1
  %83 = xor i64 %80, %82
  %84 = xor i64 %83, %79
  %85 = mul i64 %84, -6535674981071522169
  %86 = lshr i64 %85, 31
  %87 = getelementptr inbounds nuw i8, ptr %63, i64 32
  %88 = load i64, ptr %87, align 1
  %89 = xor i64 %86, %88
  %90 = xor i64 %89, %85
  %91 = mul i64 %90, -6535674981071522169
  %92 = lshr i64 %91, 31
  %93 = getelementptr inbounds nuw i8, ptr %63, i64 40
  %94 = load i64, ptr %93, align 1
  %95 = xor i64 %92, %94
  %96 = xor i64 %95, %91
  %97 = mul i64 %96, -6535674981071522169
  %98 = lshr i64 %97, 31
  %99 = getelementptr inbounds nuw i8, ptr %63, i64 48
  %100 = load i64, ptr %99, align 1
  %101 = xor i64 %98, %100
  %102 = xor i64 %101, %97
  %103 = mul i64 %102, -6535674981071522169
  %104 = lshr i64 %103, 31
  %105 = getelementptr inbounds nuw i8, ptr %63, i64 56
  %106 = load i64, ptr %105, align 1
  %107 = xor i64 %104, %106
  %108 = xor i64 %107, %103
  %109 = mul i64 %108, -6535674981071522169
  %110 = lshr i64 %109, 31
  %111 = xor i64 %110, %109
  %112 = add nsw i64 %64, -64
  %113 = getelementptr inbounds nuw i8, ptr %63, i64 64
  %114 = icmp ugt i64 %112, 7
  br i1 %114, label %61, label %32, !llvm.loop !35

115:                                              ; preds = %55, %115
  %116 = phi i64 [ %174, %115 ], [ %57, %55 ]
  %117 = phi ptr [ %167, %115 ], [ %58, %55 ]
  %118 = phi i64 [ %175, %115 ], [ %59, %55 ]
  %119 = getelementptr inbounds nuw i8, ptr %117, i64 1
  %120 = load i8, ptr %117, align 1, !tbaa !14
  %121 = zext i8 %120 to i64
  %122 = xor i64 %116, %121
  %123 = mul i64 %122, -6535674981071522169
  %124 = lshr i64 %123, 31
  %125 = getelementptr inbounds nuw i8, ptr %117, i64 2
  %126 = load i8, ptr %119, align 1, !tbaa !14
  %127 = zext i8 %126 to i64
  %128 = xor i64 %124, %127
  %129 = xor i64 %128, %123
  %130 = mul i64 %129, -6535674981071522169
  %131 = lshr i64 %130, 31
  %132 = getelementptr inbounds nuw i8, ptr %117, i64 3
  %133 = load i8, ptr %125, align 1, !tbaa !14
  %134 = zext i8 %133 to i64
  %135 = xor i64 %131, %134
  %136 = xor i64 %135, %130
  %137 = mul i64 %136, -6535674981071522169
  %138 = lshr i64 %137, 31
  %139 = getelementptr inbounds nuw i8, ptr %117, i64 4
  %140 = load i8, ptr %132, align 1, !tbaa !14
  %141 = zext i8 %140 to i64
  %142 = xor i64 %138, %141
  %143 = xor i64 %142, %137
  %144 = mul i64 %143, -6535674981071522169
  %145 = lshr i64 %144, 31
  %146 = getelementptr inbounds nuw i8, ptr %117, i64 5
  %147 = load i8, ptr %139, align 1, !tbaa !14
  %148 = zext i8 %147 to i64
  %149 = xor i64 %145, %148
  %150 = xor i64 %149, %144
  %151 = mul i64 %150, -6535674981071522169
  %152 = lshr i64 %151, 31
  %153 = getelementptr inbounds nuw i8, ptr %117, i64 6
  %154 = load i8, ptr %146, align 1, !tbaa !14
  %155 = zext i8 %154 to i64
  %156 = xor i64 %152, %155
  %157 = xor i64 %156, %151
  %158 = mul i64 %157, -6535674981071522169
  %159 = lshr i64 %158, 31
  %160 = getelementptr inbounds nuw i8, ptr %117, i64 7
  %161 = load i8, ptr %153, align 1, !tbaa !14
  %162 = zext i8 %161 to i64
  %163 = xor i64 %159, %162
  %164 = xor i64 %163, %158
  %165 = mul i64 %164, -6535674981071522169
  %166 = lshr i64 %165, 31
  %167 = getelementptr inbounds nuw i8, ptr %117, i64 8
  %168 = load i8, ptr %160, align 1, !tbaa !14
  %169 = zext i8 %168 to i64
  %170 = xor i64 %166, %169
  %171 = xor i64 %170, %165
  %172 = mul i64 %171, -6535674981071522169
  %173 = lshr i64 %172, 31
  %174 = xor i64 %173, %172
  %175 = add nsw i64 %118, -8
  %176 = icmp eq i64 %175, 0
  br i1 %176, label %177, label %115, !llvm.loop !36

177:                                              ; preds = %55, %115, %32
  %178 = phi i64 [ %33, %32 ], [ %56, %55 ], [ %174, %115 ]
  ret i64 %178
}

declare void @twiddle(ptr noundef, ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #5

declare void @hadamard(ptr noundef, i64 noundef) local_unnamed_addr #5

declare void @lift(ptr noundef, ptr noundef, ptr noundef) local_unnamed_addr #5

declare void @quantize(ptr noundef, ptr noundef) local_unnamed_addr #5

declare void @dequantize(ptr noundef, ptr noundef) local_unnamed_addr #5

declare i32 @dot(ptr noundef, ptr noundef) local_unnamed_addr #5

declare void @square(ptr noundef, ptr noundef) local_unnamed_addr #5

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #8

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #5 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #6 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #7 = { nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #8 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #9 = { nounwind }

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
!10 = !{i64 0, i64 4, !11, i64 4, i64 4, !11, i64 8, i64 4, !11, i64 12, i64 4, !11}
!11 = !{!12, !12, i64 0}
!12 = !{!"float", !6, i64 0}
!13 = !{i64 0, i64 64, !14}
!14 = !{!6, !6, i64 0}
!15 = distinct !{!15, !9}
!16 = !{!17, !18, i64 0}
!17 = !{!"", !18, i64 0}
!18 = !{!"long", !6, i64 0}
!19 = !{!20, !21, i64 0}
!20 = !{!"", !21, i64 0, !21, i64 8}
!21 = !{!"double", !6, i64 0}
!22 = !{!20, !21, i64 8}
!23 = !{!24, !24, i64 0}
!24 = !{!"short", !6, i64 0}
!25 = distinct !{!25, !9}
!26 = distinct !{!26, !9}
!27 = !{!28, !12, i64 0}
!28 = !{!"", !12, i64 0, !12, i64 4, !12, i64 8, !12, i64 12}
!29 = !{!28, !12, i64 4}
!30 = !{!28, !12, i64 8}
!31 = !{!28, !12, i64 12}
!32 = distinct !{!32, !33}
!33 = !{!"llvm.loop.unroll.disable"}
!34 = distinct !{!34, !33}
!35 = distinct !{!35, !9}
!36 = distinct !{!36, !9}
