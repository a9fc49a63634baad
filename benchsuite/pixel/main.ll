; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Pixel = type { i8, i8, i8, i8 }
%struct.Wide = type { i32, i32, i32, i32 }
%struct.Moments = type { i64, i64 }
%struct.Trace = type { i32, [16 x i32], %struct.Wide, %struct.Wide }

@sum = internal unnamed_addr global i64 0, align 8
@canvas = internal global [3072 x %struct.Pixel] zeroinitializer, align 16
@layer = internal global [3072 x %struct.Pixel] zeroinitializer, align 16
@small = internal global [1536 x %struct.Pixel] zeroinitializer, align 16
@.str = private unnamed_addr constant [6 x i8] c"pixel\00", align 1
@first = internal global [3072 x %struct.Wide] zeroinitializer, align 16
@second = internal global [3072 x %struct.Wide] zeroinitializer, align 16
@.str.1 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define dso_local void @note_glare(i64 noundef %0) local_unnamed_addr #0 {
  %2 = load i64, ptr @sum, align 8, !tbaa !8
  %3 = xor i64 %2, %0
  %4 = mul i64 %3, -6535674981071522169
  %5 = lshr i64 %4, 31
  %6 = xor i64 %5, %4
  store i64 %6, ptr @sum, align 8, !tbaa !8
  ret void
}

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #1 {
  %1 = alloca %struct.Wide, align 4
  %2 = alloca %struct.Moments, align 8
  %3 = alloca %struct.Moments, align 8
  %4 = alloca %struct.Trace, align 4
  br label %5

5:                                                ; preds = %5, %0
  %6 = phi i64 [ 0, %0 ], [ %36, %5 ]
  %7 = phi i64 [ -4675568972772767377, %0 ], [ %12, %5 ]
  %8 = trunc nuw nsw i64 %6 to i32
  %9 = and i32 %8, 63
  %10 = lshr i32 %8, 6
  %11 = mul i64 %7, -5196132140153214731
  %12 = add i64 %11, 1033847239
  %13 = lshr i64 %12, 32
  %14 = trunc nuw i64 %13 to i32
  %15 = mul nuw nsw i32 %9, 6
  %16 = and i32 %14, 15
  %17 = add nuw nsw i32 %16, %15
  %18 = trunc i32 %17 to i8
  %19 = getelementptr inbounds nuw %struct.Pixel, ptr @canvas, i64 %6
  store i8 %18, ptr %19, align 4, !tbaa !10
  %20 = add nuw nsw i32 %9, %10
  %21 = mul nuw nsw i32 %20, 6
  %22 = lshr i32 %14, 4
  %23 = and i32 %22, 63
  %24 = add nuw nsw i32 %23, %21
  %25 = trunc i32 %24 to i8
  %26 = getelementptr inbounds nuw i8, ptr %19, i64 1
  store i8 %25, ptr %26, align 1, !tbaa !12
  %27 = mul nuw nsw i32 %10, 6
  %28 = lshr i32 %14, 12
  %29 = and i32 %28, 15
  %30 = add nuw nsw i32 %29, %27
  %31 = trunc i32 %30 to i8
  %32 = getelementptr inbounds nuw i8, ptr %19, i64 2
  store i8 %31, ptr %32, align 2, !tbaa !13
  %33 = lshr i64 %12, 56
  %34 = trunc nuw i64 %33 to i8
  %35 = getelementptr inbounds nuw i8, ptr %19, i64 3
  store i8 %34, ptr %35, align 1, !tbaa !14
  %36 = add nuw nsw i64 %6, 1
  %37 = icmp eq i64 %36, 3072
  br i1 %37, label %38, label %5, !llvm.loop !15

38:                                               ; preds = %5
  %39 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %40 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %41 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %42 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %43 = getelementptr inbounds nuw i8, ptr %3, i64 8
  br label %46

44:                                               ; preds = %169
  %45 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.1, ptr noundef nonnull @.str, i64 noundef %197)
  ret i32 0

46:                                               ; preds = %38, %169
  %47 = phi i32 [ 0, %38 ], [ %198, %169 ]
  %48 = phi i64 [ %12, %38 ], [ %177, %169 ]
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #7
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(100) %4, i8 0, i64 100, i1 false)
  %49 = mul i64 %48, -5196132140153214731
  %50 = add i64 %49, 1033847239
  %51 = lshr i64 %50, 32
  %52 = mul nuw nsw i64 %51, 7
  %53 = lshr i64 %52, 32
  %54 = trunc nuw nsw i64 %53 to i32
  %55 = add nuw nsw i32 %54, 1
  br label %56

56:                                               ; preds = %56, %46
  %57 = phi i64 [ 0, %46 ], [ %87, %56 ]
  %58 = phi i64 [ %50, %46 ], [ %63, %56 ]
  %59 = trunc nuw nsw i64 %57 to i32
  %60 = and i32 %59, 63
  %61 = lshr i32 %59, 6
  %62 = mul i64 %58, -5196132140153214731
  %63 = add i64 %62, 1033847239
  %64 = lshr i64 %63, 32
  %65 = trunc nuw i64 %64 to i32
  %66 = mul nuw nsw i32 %60, %55
  %67 = and i32 %65, 15
  %68 = add nuw nsw i32 %67, %66
  %69 = trunc i32 %68 to i8
  %70 = getelementptr inbounds nuw %struct.Pixel, ptr @layer, i64 %57
  store i8 %69, ptr %70, align 4, !tbaa !10
  %71 = add nuw nsw i32 %60, %61
  %72 = mul nuw nsw i32 %71, %55
  %73 = lshr i32 %65, 4
  %74 = and i32 %73, 63
  %75 = add nuw nsw i32 %74, %72
  %76 = trunc i32 %75 to i8
  %77 = getelementptr inbounds nuw i8, ptr %70, i64 1
  store i8 %76, ptr %77, align 1, !tbaa !12
  %78 = mul nuw nsw i32 %61, %55
  %79 = lshr i32 %65, 12
  %80 = and i32 %79, 15
  %81 = add nuw nsw i32 %80, %78
  %82 = trunc i32 %81 to i8
  %83 = getelementptr inbounds nuw i8, ptr %70, i64 2
  store i8 %82, ptr %83, align 2, !tbaa !13
  %84 = lshr i64 %63, 56
  %85 = trunc nuw i64 %84 to i8
  %86 = getelementptr inbounds nuw i8, ptr %70, i64 3
  store i8 %85, ptr %86, align 1, !tbaa !14
  %87 = add nuw nsw i64 %57, 1
  %88 = icmp eq i64 %87, 3072
  br i1 %88, label %89, label %56, !llvm.loop !15

89:                                               ; preds = %56
  %90 = load i64, ptr @sum, align 8, !tbaa !8
  br label %156

91:                                               ; preds = %156, %91
  %92 = phi i64 [ %101, %91 ], [ %166, %156 ]
  %93 = phi i64 [ %102, %91 ], [ 2048, %156 ]
  %94 = getelementptr inbounds nuw i8, ptr @canvas, i64 %93
  %95 = getelementptr inbounds nuw i8, ptr @layer, i64 %93
  %96 = call i32 @block_difference(ptr noundef nonnull %94, ptr noundef nonnull %95, i64 noundef 256) #7
  %97 = zext i32 %96 to i64
  %98 = xor i64 %92, %97
  %99 = mul i64 %98, -6535674981071522169
  %100 = lshr i64 %99, 31
  %101 = xor i64 %100, %99
  store i64 %101, ptr @sum, align 8, !tbaa !8
  %102 = add nuw nsw i64 %93, 8
  %103 = icmp samesign ult i64 %93, 2296
  br i1 %103, label %91, label %104, !llvm.loop !17

104:                                              ; preds = %91, %104
  %105 = phi i64 [ %114, %104 ], [ %101, %91 ]
  %106 = phi i64 [ %115, %104 ], [ 4096, %91 ]
  %107 = getelementptr inbounds nuw i8, ptr @canvas, i64 %106
  %108 = getelementptr inbounds nuw i8, ptr @layer, i64 %106
  %109 = call i32 @block_difference(ptr noundef nonnull %107, ptr noundef nonnull %108, i64 noundef 256) #7
  %110 = zext i32 %109 to i64
  %111 = xor i64 %105, %110
  %112 = mul i64 %111, -6535674981071522169
  %113 = lshr i64 %112, 31
  %114 = xor i64 %113, %112
  store i64 %114, ptr @sum, align 8, !tbaa !8
  %115 = add nuw nsw i64 %106, 8
  %116 = icmp samesign ult i64 %106, 4344
  br i1 %116, label %104, label %117, !llvm.loop !17

117:                                              ; preds = %104, %117
  %118 = phi i64 [ %127, %117 ], [ %114, %104 ]
  %119 = phi i64 [ %128, %117 ], [ 6144, %104 ]
  %120 = getelementptr inbounds nuw i8, ptr @canvas, i64 %119
  %121 = getelementptr inbounds nuw i8, ptr @layer, i64 %119
  %122 = call i32 @block_difference(ptr noundef nonnull %120, ptr noundef nonnull %121, i64 noundef 256) #7
  %123 = zext i32 %122 to i64
  %124 = xor i64 %118, %123
  %125 = mul i64 %124, -6535674981071522169
  %126 = lshr i64 %125, 31
  %127 = xor i64 %126, %125
  store i64 %127, ptr @sum, align 8, !tbaa !8
  %128 = add nuw nsw i64 %119, 8
  %129 = icmp samesign ult i64 %119, 6392
  br i1 %129, label %117, label %130, !llvm.loop !17

130:                                              ; preds = %117, %130
  %131 = phi i64 [ %140, %130 ], [ %127, %117 ]
  %132 = phi i64 [ %141, %130 ], [ 8192, %117 ]
  %133 = getelementptr inbounds nuw i8, ptr @canvas, i64 %132
  %134 = getelementptr inbounds nuw i8, ptr @layer, i64 %132
  %135 = call i32 @block_difference(ptr noundef nonnull %133, ptr noundef nonnull %134, i64 noundef 256) #7
  %136 = zext i32 %135 to i64
  %137 = xor i64 %131, %136
  %138 = mul i64 %137, -6535674981071522169
  %139 = lshr i64 %138, 31
  %140 = xor i64 %139, %138
  store i64 %140, ptr @sum, align 8, !tbaa !8
  %141 = add nuw nsw i64 %132, 8
  %142 = icmp samesign ult i64 %132, 8440
  br i1 %142, label %130, label %143, !llvm.loop !17

143:                                              ; preds = %130, %143
  %144 = phi i64 [ %153, %143 ], [ %140, %130 ]
  %145 = phi i64 [ %154, %143 ], [ 10240, %130 ]
  %146 = getelementptr inbounds nuw i8, ptr @canvas, i64 %145
  %147 = getelementptr inbounds nuw i8, ptr @layer, i64 %145
  %148 = call i32 @block_difference(ptr noundef nonnull %146, ptr noundef nonnull %147, i64 noundef 256) #7
  %149 = zext i32 %148 to i64
  %150 = xor i64 %144, %149
  %151 = mul i64 %150, -6535674981071522169
  %152 = lshr i64 %151, 31
  %153 = xor i64 %152, %151
  store i64 %153, ptr @sum, align 8, !tbaa !8
  %154 = add nuw nsw i64 %145, 8
  %155 = icmp samesign ult i64 %145, 10488
  br i1 %155, label %143, label %169, !llvm.loop !17

156:                                              ; preds = %156, %89
  %157 = phi i64 [ %166, %156 ], [ %90, %89 ]
  %158 = phi i64 [ %167, %156 ], [ 0, %89 ]
  %159 = getelementptr inbounds nuw i8, ptr @canvas, i64 %158
  %160 = getelementptr inbounds nuw i8, ptr @layer, i64 %158
  %161 = call i32 @block_difference(ptr noundef nonnull %159, ptr noundef nonnull %160, i64 noundef 256) #7
  %162 = zext i32 %161 to i64
  %163 = xor i64 %157, %162
  %164 = mul i64 %163, -6535674981071522169
  %165 = lshr i64 %164, 31
  %166 = xor i64 %165, %164
  store i64 %166, ptr @sum, align 8, !tbaa !8
  %167 = add nuw nsw i64 %158, 8
  %168 = icmp samesign ult i64 %158, 248
  br i1 %168, label %156, label %91, !llvm.loop !17

169:                                              ; preds = %143
  call void @blend(ptr noundef nonnull @canvas, ptr noundef nonnull @layer, i64 noundef 3072) #7
  %170 = load i64, ptr @sum, align 8, !tbaa !8
  %171 = call fastcc i64 @mix_bytes(i64 noundef %170, ptr noundef nonnull @canvas, i64 noundef 12288)
  store i64 %171, ptr @sum, align 8, !tbaa !8
  call void @halve(ptr noundef nonnull @small, ptr noundef nonnull @canvas, i64 noundef 1536) #7
  %172 = load i64, ptr @sum, align 8, !tbaa !8
  %173 = call fastcc i64 @mix_bytes(i64 noundef %172, ptr noundef nonnull @small, i64 noundef 6144)
  store i64 %173, ptr @sum, align 8, !tbaa !8
  call void @trace(ptr noundef nonnull %4, ptr noundef nonnull @small, i64 noundef 1536) #7
  %174 = load i64, ptr @sum, align 8, !tbaa !8
  %175 = call fastcc i64 @mix_bytes(i64 noundef %174, ptr noundef nonnull %4, i64 noundef 100)
  store i64 %175, ptr @sum, align 8, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #7
  %176 = mul i64 %63, -5196132140153214731
  %177 = add i64 %176, 1033847239
  %178 = lshr i64 %177, 57
  %179 = trunc nuw nsw i64 %178 to i32
  %180 = add nuw nsw i32 %179, 64
  store i32 %180, ptr %1, align 4, !tbaa !18
  store i32 96, ptr %39, align 4, !tbaa !20
  store i32 80, ptr %40, align 4, !tbaa !21
  store i32 40, ptr %41, align 4, !tbaa !22
  call void @to_luma_chroma(ptr noundef nonnull @first, ptr noundef nonnull @canvas, i64 noundef 3072) #7
  call void @amplify(ptr noundef nonnull @second, ptr noundef nonnull @first, i64 noundef 3072) #7
  call void @bias(ptr noundef nonnull @second, ptr noundef nonnull @first, i64 noundef 3072) #7
  %181 = load i64, ptr @sum, align 8, !tbaa !8
  %182 = call fastcc i64 @mix_bytes(i64 noundef %181, ptr noundef nonnull @second, i64 noundef 49152)
  store i64 %182, ptr @sum, align 8, !tbaa !8
  call void @expose(ptr noundef nonnull @first, ptr noundef nonnull @second, i64 noundef 3072, ptr noundef nonnull %1) #7
  %183 = load i64, ptr @sum, align 8, !tbaa !8
  %184 = call fastcc i64 @mix_bytes(i64 noundef %183, ptr noundef nonnull @first, i64 noundef 49152)
  store i64 %184, ptr @sum, align 8, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr nonnull %2) #7
  %185 = load i32, ptr %1, align 4, !tbaa !18
  %186 = zext i32 %185 to i64
  store i64 %186, ptr %2, align 8, !tbaa !23
  %187 = mul nuw i64 %186, %186
  store i64 %187, ptr %42, align 8, !tbaa !25
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #7
  call void @remember(ptr noundef nonnull %3, ptr noundef nonnull %2, i64 noundef %186) #7
  %188 = load i64, ptr @sum, align 8, !tbaa !8
  %189 = load i64, ptr %3, align 8, !tbaa !23
  %190 = load i64, ptr %43, align 8, !tbaa !25
  %191 = add i64 %190, %189
  %192 = xor i64 %191, %188
  %193 = mul i64 %192, -6535674981071522169
  %194 = lshr i64 %193, 31
  %195 = xor i64 %194, %193
  store i64 %195, ptr @sum, align 8, !tbaa !8
  call void @tint(ptr noundef nonnull @second, ptr noundef nonnull @first, i64 noundef 3072) #7
  call void @negative(ptr noundef nonnull @first, ptr noundef nonnull @second, i64 noundef 3072) #7
  %196 = load i64, ptr @sum, align 8, !tbaa !8
  %197 = call fastcc i64 @mix_bytes(i64 noundef %196, ptr noundef nonnull @first, i64 noundef 49152)
  store i64 %197, ptr @sum, align 8, !tbaa !8
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #7
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #7
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #7
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #7
  %198 = add nuw nsw i32 %47, 1
  %199 = icmp eq i32 %198, 300
  br i1 %199, label %44, label %46, !llvm.loop !26
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

declare void @blend(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef readonly captures(none) %1, i64 noundef range(i64 100, 49153) %2) unnamed_addr #5 {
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
  br i1 %23, label %24, label %10, !llvm.loop !27

24:                                               ; preds = %3, %10
  %25 = phi i64 [ %0, %3 ], [ %19, %10 ]
  %26 = phi ptr [ %1, %3 ], [ %21, %10 ]
  %27 = phi i64 [ %2, %3 ], [ %20, %10 ]
  br label %54

28:                                               ; preds = %54
  %29 = icmp eq i64 %105, 0
  br i1 %29, label %170, label %30

30:                                               ; preds = %28
  %31 = and i64 %105, 7
  %32 = icmp eq i64 %31, 0
  br i1 %32, label %48, label %33

33:                                               ; preds = %30, %33
  %34 = phi i64 [ %44, %33 ], [ %104, %30 ]
  %35 = phi ptr [ %38, %33 ], [ %106, %30 ]
  %36 = phi i64 [ %45, %33 ], [ %105, %30 ]
  %37 = phi i64 [ %46, %33 ], [ 0, %30 ]
  %38 = getelementptr inbounds nuw i8, ptr %35, i64 1
  %39 = load i8, ptr %35, align 1, !tbaa !29
  %40 = zext i8 %39 to i64
  %41 = xor i64 %34, %40
  %42 = mul i64 %41, -6535674981071522169
  %43 = lshr i64 %42, 31
  %44 = xor i64 %43, %42
  %45 = add nsw i64 %36, -1
  %46 = add i64 %37, 1
  %47 = icmp eq i64 %46, %31
  br i1 %47, label %48, label %33, !llvm.loop !30

48:                                               ; preds = %33, %30
  %49 = phi i64 [ poison, %30 ], [ %44, %33 ]
  %50 = phi i64 [ %104, %30 ], [ %44, %33 ]
  %51 = phi ptr [ %106, %30 ], [ %38, %33 ]
  %52 = phi i64 [ %105, %30 ], [ %45, %33 ]
  %53 = icmp ult i64 %105, 8
  br i1 %53, label %170, label %108

54:                                               ; preds = %54, %24
  %55 = phi i64 [ %25, %24 ], [ %104, %54 ]
  %56 = phi ptr [ %26, %24 ], [ %106, %54 ]
  %57 = phi i64 [ %27, %24 ], [ %105, %54 ]
  %58 = load i64, ptr %56, align 1
  %59 = xor i64 %58, %55
  %60 = mul i64 %59, -6535674981071522169
  %61 = lshr i64 %60, 31
  %62 = getelementptr inbounds nuw i8, ptr %56, i64 8
  %63 = load i64, ptr %62, align 1
  %64 = xor i64 %61, %63
  %65 = xor i64 %64, %60
  %66 = mul i64 %65, -6535674981071522169
  %67 = lshr i64 %66, 31
  %68 = getelementptr inbounds nuw i8, ptr %56, i64 16
  %69 = load i64, ptr %68, align 1
  %70 = xor i64 %67, %69
  %71 = xor i64 %70, %66
  %72 = mul i64 %71, -6535674981071522169
  %73 = lshr i64 %72, 31
  %74 = getelementptr inbounds nuw i8, ptr %56, i64 24
  %75 = load i64, ptr %74, align 1
  %76 = xor i64 %73, %75
  %77 = xor i64 %76, %72
  %78 = mul i64 %77, -6535674981071522169
  %79 = lshr i64 %78, 31
  %80 = getelementptr inbounds nuw i8, ptr %56, i64 32
  %81 = load i64, ptr %80, align 1
  %82 = xor i64 %79, %81
  %83 = xor i64 %82, %78
  %84 = mul i64 %83, -6535674981071522169
  %85 = lshr i64 %84, 31
  %86 = getelementptr inbounds nuw i8, ptr %56, i64 40
  %87 = load i64, ptr %86, align 1
  %88 = xor i64 %85, %87
  %89 = xor i64 %88, %84
  %90 = mul i64 %89, -6535674981071522169
  %91 = lshr i64 %90, 31
  %92 = getelementptr inbounds nuw i8, ptr %56, i64 48
  %93 = load i64, ptr %92, align 1
  %94 = xor i64 %91, %93
  %95 = xor i64 %94, %90
  %96 = mul i64 %95, -6535674981071522169
  %97 = lshr i64 %96, 31
  %98 = getelementptr inbounds nuw i8, ptr %56, i64 56
  %99 = load i64, ptr %98, align 1
  %100 = xor i64 %97, %99
  %101 = xor i64 %100, %96
  %102 = mul i64 %101, -6535674981071522169
  %103 = lshr i64 %102, 31
  %104 = xor i64 %103, %102
  %105 = add nsw i64 %57, -64
  %106 = getelementptr inbounds nuw i8, ptr %56, i64 64
  %107 = icmp ugt i64 %105, 7
  br i1 %107, label %54, label %28, !llvm.loop !31

108:                                              ; preds = %48, %108
  %109 = phi i64 [ %167, %108 ], [ %50, %48 ]
  %110 = phi ptr [ %160, %108 ], [ %51, %48 ]
  %111 = phi i64 [ %168, %108 ], [ %52, %48 ]
  %112 = getelementptr inbounds nuw i8, ptr %110, i64 1
  %113 = load i8, ptr %110, align 1, !tbaa !29
  %114 = zext i8 %113 to i64
  %115 = xor i64 %109, %114
  %116 = mul i64 %115, -6535674981071522169
  %117 = lshr i64 %116, 31
  %118 = getelementptr inbounds nuw i8, ptr %110, i64 2
  %119 = load i8, ptr %112, align 1, !tbaa !29
  %120 = zext i8 %119 to i64
  %121 = xor i64 %117, %120
  %122 = xor i64 %121, %116
  %123 = mul i64 %122, -6535674981071522169
  %124 = lshr i64 %123, 31
  %125 = getelementptr inbounds nuw i8, ptr %110, i64 3
  %126 = load i8, ptr %118, align 1, !tbaa !29
  %127 = zext i8 %126 to i64
  %128 = xor i64 %124, %127
  %129 = xor i64 %128, %123
  %130 = mul i64 %129, -6535674981071522169
  %131 = lshr i64 %130, 31
  %132 = getelementptr inbounds nuw i8, ptr %110, i64 4
  %133 = load i8, ptr %125, align 1, !tbaa !29
  %134 = zext i8 %133 to i64
  %135 = xor i64 %131, %134
  %136 = xor i64 %135, %130
  %137 = mul i64 %136, -6535674981071522169
  %138 = lshr i64 %137, 31
  %139 = getelementptr inbounds nuw i8, ptr %110, i64 5
  %140 = load i8, ptr %132, align 1, !tbaa !29
  %141 = zext i8 %140 to i64
  %142 = xor i64 %138, %141
  %143 = xor i64 %142, %137
  %144 = mul i64 %143, -6535674981071522169
  %145 = lshr i64 %144, 31
  %146 = getelementptr inbounds nuw i8, ptr %110, i64 6
  %147 = load i8, ptr %139, align 1, !tbaa !29
  %148 = zext i8 %147 to i64
  %149 = xor i64 %145, %148
  %150 = xor i64 %149, %144
  %151 = mul i64 %150, -6535674981071522169
  %152 = lshr i64 %151, 31
  %153 = getelementptr inbounds nuw i8, ptr %110, i64 7
  %154 = load i8, ptr %146, align 1, !tbaa !29
  %155 = zext i8 %154 to i64
  %156 = xor i64 %152, %155
  %157 = xor i64 %156, %151
  %158 = mul i64 %157, -6535674981071522169
  %159 = lshr i64 %158, 31
  %160 = getelementptr inbounds nuw i8, ptr %110, i64 8
  %161 = load i8, ptr %153, align 1, !tbaa !29
  %162 = zext i8 %161 to i64
  %163 = xor i64 %159, %162
  %164 = xor i64 %163, %158
  %165 = mul i64 %164, -6535674981071522169
  %166 = lshr i64 %165, 31
  %167 = xor i64 %166, %165
  %168 = add nsw i64 %111, -8
  %169 = icmp eq i64 %168, 0
  br i1 %169, label %170, label %108, !llvm.loop !32

170:                                              ; preds = %48, %108, %28
  %171 = phi i64 [ %104, %28 ], [ %49, %48 ], [ %167, %108 ]
  ret i64 %171
}

declare void @halve(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

declare void @trace(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

declare i32 @block_difference(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

declare void @to_luma_chroma(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

declare void @amplify(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

declare void @bias(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

declare void @expose(ptr noundef, ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #4

declare void @remember(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

declare void @tint(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

declare void @negative(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #6

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #6 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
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
!8 = !{!9, !9, i64 0}
!9 = !{!"long", !6, i64 0}
!10 = !{!11, !6, i64 0}
!11 = !{!"", !6, i64 0, !6, i64 1, !6, i64 2, !6, i64 3}
!12 = !{!11, !6, i64 1}
!13 = !{!11, !6, i64 2}
!14 = !{!11, !6, i64 3}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.mustprogress"}
!17 = distinct !{!17, !16}
!18 = !{!19, !5, i64 0}
!19 = !{!"", !5, i64 0, !5, i64 4, !5, i64 8, !5, i64 12}
!20 = !{!19, !5, i64 4}
!21 = !{!19, !5, i64 8}
!22 = !{!19, !5, i64 12}
!23 = !{!24, !9, i64 0}
!24 = !{!"", !9, i64 0, !9, i64 8}
!25 = !{!24, !9, i64 8}
!26 = distinct !{!26, !16}
!27 = distinct !{!27, !28}
!28 = !{!"llvm.loop.unroll.disable"}
!29 = !{!6, !6, i64 0}
!30 = distinct !{!30, !28}
!31 = distinct !{!31, !16}
!32 = distinct !{!32, !16}
