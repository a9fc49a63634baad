; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Pixel = type { i8, i8, i8, i8 }
%struct.Wide = type { i32, i32, i32, i32 }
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
  %2 = alloca %struct.Trace, align 4
  br label %3

3:                                                ; preds = %3, %0
  %4 = phi i64 [ 0, %0 ], [ %34, %3 ]
  %5 = phi i64 [ -4675568972772767377, %0 ], [ %10, %3 ]
  %6 = trunc nuw nsw i64 %4 to i32
  %7 = and i32 %6, 63
  %8 = lshr i32 %6, 6
  %9 = mul i64 %5, -5196132140153214731
  %10 = add i64 %9, 1033847239
  %11 = lshr i64 %10, 32
  %12 = trunc nuw i64 %11 to i32
  %13 = mul nuw nsw i32 %7, 6
  %14 = and i32 %12, 15
  %15 = add nuw nsw i32 %14, %13
  %16 = trunc i32 %15 to i8
  %17 = getelementptr inbounds nuw %struct.Pixel, ptr @canvas, i64 %4
  store i8 %16, ptr %17, align 4, !tbaa !10
  %18 = add nuw nsw i32 %7, %8
  %19 = mul nuw nsw i32 %18, 6
  %20 = lshr i32 %12, 4
  %21 = and i32 %20, 63
  %22 = add nuw nsw i32 %21, %19
  %23 = trunc i32 %22 to i8
  %24 = getelementptr inbounds nuw i8, ptr %17, i64 1
  store i8 %23, ptr %24, align 1, !tbaa !12
  %25 = mul nuw nsw i32 %8, 6
  %26 = lshr i32 %12, 12
  %27 = and i32 %26, 15
  %28 = add nuw nsw i32 %27, %25
  %29 = trunc i32 %28 to i8
  %30 = getelementptr inbounds nuw i8, ptr %17, i64 2
  store i8 %29, ptr %30, align 2, !tbaa !13
  %31 = lshr i64 %10, 56
  %32 = trunc nuw i64 %31 to i8
  %33 = getelementptr inbounds nuw i8, ptr %17, i64 3
  store i8 %32, ptr %33, align 1, !tbaa !14
  %34 = add nuw nsw i64 %4, 1
  %35 = icmp eq i64 %34, 3072
  br i1 %35, label %36, label %3, !llvm.loop !15

36:                                               ; preds = %3
  %37 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %38 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %39 = getelementptr inbounds nuw i8, ptr %1, i64 12
  br label %42

40:                                               ; preds = %165
  %41 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.1, ptr noundef nonnull @.str, i64 noundef %182)
  ret i32 0

42:                                               ; preds = %36, %165
  %43 = phi i32 [ 0, %36 ], [ %183, %165 ]
  %44 = phi i64 [ %10, %36 ], [ %173, %165 ]
  call void @llvm.lifetime.start.p0(ptr nonnull %2) #7
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(100) %2, i8 0, i64 100, i1 false)
  %45 = mul i64 %44, -5196132140153214731
  %46 = add i64 %45, 1033847239
  %47 = lshr i64 %46, 32
  %48 = mul nuw nsw i64 %47, 7
  %49 = lshr i64 %48, 32
  %50 = trunc nuw nsw i64 %49 to i32
  %51 = add nuw nsw i32 %50, 1
  br label %52

52:                                               ; preds = %52, %42
  %53 = phi i64 [ 0, %42 ], [ %83, %52 ]
  %54 = phi i64 [ %46, %42 ], [ %59, %52 ]
  %55 = trunc nuw nsw i64 %53 to i32
  %56 = and i32 %55, 63
  %57 = lshr i32 %55, 6
  %58 = mul i64 %54, -5196132140153214731
  %59 = add i64 %58, 1033847239
  %60 = lshr i64 %59, 32
  %61 = trunc nuw i64 %60 to i32
  %62 = mul nuw nsw i32 %56, %51
  %63 = and i32 %61, 15
  %64 = add nuw nsw i32 %63, %62
  %65 = trunc i32 %64 to i8
  %66 = getelementptr inbounds nuw %struct.Pixel, ptr @layer, i64 %53
  store i8 %65, ptr %66, align 4, !tbaa !10
  %67 = add nuw nsw i32 %56, %57
  %68 = mul nuw nsw i32 %67, %51
  %69 = lshr i32 %61, 4
  %70 = and i32 %69, 63
  %71 = add nuw nsw i32 %70, %68
  %72 = trunc i32 %71 to i8
  %73 = getelementptr inbounds nuw i8, ptr %66, i64 1
  store i8 %72, ptr %73, align 1, !tbaa !12
  %74 = mul nuw nsw i32 %57, %51
  %75 = lshr i32 %61, 12
  %76 = and i32 %75, 15
  %77 = add nuw nsw i32 %76, %74
  %78 = trunc i32 %77 to i8
  %79 = getelementptr inbounds nuw i8, ptr %66, i64 2
  store i8 %78, ptr %79, align 2, !tbaa !13
  %80 = lshr i64 %59, 56
  %81 = trunc nuw i64 %80 to i8
  %82 = getelementptr inbounds nuw i8, ptr %66, i64 3
  store i8 %81, ptr %82, align 1, !tbaa !14
  %83 = add nuw nsw i64 %53, 1
  %84 = icmp eq i64 %83, 3072
  br i1 %84, label %85, label %52, !llvm.loop !15

85:                                               ; preds = %52
  %86 = load i64, ptr @sum, align 8, !tbaa !8
  br label %152

87:                                               ; preds = %152, %87
  %88 = phi i64 [ %97, %87 ], [ %162, %152 ]
  %89 = phi i64 [ %98, %87 ], [ 2048, %152 ]
  %90 = getelementptr inbounds nuw i8, ptr @canvas, i64 %89
  %91 = getelementptr inbounds nuw i8, ptr @layer, i64 %89
  %92 = call i32 @block_difference(ptr noundef nonnull %90, ptr noundef nonnull %91, i64 noundef 256) #7
  %93 = zext i32 %92 to i64
  %94 = xor i64 %88, %93
  %95 = mul i64 %94, -6535674981071522169
  %96 = lshr i64 %95, 31
  %97 = xor i64 %96, %95
  store i64 %97, ptr @sum, align 8, !tbaa !8
  %98 = add nuw nsw i64 %89, 8
  %99 = icmp samesign ult i64 %89, 2296
  br i1 %99, label %87, label %100, !llvm.loop !17

100:                                              ; preds = %87, %100
  %101 = phi i64 [ %110, %100 ], [ %97, %87 ]
  %102 = phi i64 [ %111, %100 ], [ 4096, %87 ]
  %103 = getelementptr inbounds nuw i8, ptr @canvas, i64 %102
  %104 = getelementptr inbounds nuw i8, ptr @layer, i64 %102
  %105 = call i32 @block_difference(ptr noundef nonnull %103, ptr noundef nonnull %104, i64 noundef 256) #7
  %106 = zext i32 %105 to i64
  %107 = xor i64 %101, %106
  %108 = mul i64 %107, -6535674981071522169
  %109 = lshr i64 %108, 31
  %110 = xor i64 %109, %108
  store i64 %110, ptr @sum, align 8, !tbaa !8
  %111 = add nuw nsw i64 %102, 8
  %112 = icmp samesign ult i64 %102, 4344
  br i1 %112, label %100, label %113, !llvm.loop !17

113:                                              ; preds = %100, %113
  %114 = phi i64 [ %123, %113 ], [ %110, %100 ]
  %115 = phi i64 [ %124, %113 ], [ 6144, %100 ]
  %116 = getelementptr inbounds nuw i8, ptr @canvas, i64 %115
  %117 = getelementptr inbounds nuw i8, ptr @layer, i64 %115
  %118 = call i32 @block_difference(ptr noundef nonnull %116, ptr noundef nonnull %117, i64 noundef 256) #7
  %119 = zext i32 %118 to i64
  %120 = xor i64 %114, %119
  %121 = mul i64 %120, -6535674981071522169
  %122 = lshr i64 %121, 31
  %123 = xor i64 %122, %121
  store i64 %123, ptr @sum, align 8, !tbaa !8
  %124 = add nuw nsw i64 %115, 8
  %125 = icmp samesign ult i64 %115, 6392
  br i1 %125, label %113, label %126, !llvm.loop !17

126:                                              ; preds = %113, %126
  %127 = phi i64 [ %136, %126 ], [ %123, %113 ]
  %128 = phi i64 [ %137, %126 ], [ 8192, %113 ]
  %129 = getelementptr inbounds nuw i8, ptr @canvas, i64 %128
  %130 = getelementptr inbounds nuw i8, ptr @layer, i64 %128
  %131 = call i32 @block_difference(ptr noundef nonnull %129, ptr noundef nonnull %130, i64 noundef 256) #7
  %132 = zext i32 %131 to i64
  %133 = xor i64 %127, %132
  %134 = mul i64 %133, -6535674981071522169
  %135 = lshr i64 %134, 31
  %136 = xor i64 %135, %134
  store i64 %136, ptr @sum, align 8, !tbaa !8
  %137 = add nuw nsw i64 %128, 8
  %138 = icmp samesign ult i64 %128, 8440
  br i1 %138, label %126, label %139, !llvm.loop !17

139:                                              ; preds = %126, %139
  %140 = phi i64 [ %149, %139 ], [ %136, %126 ]
  %141 = phi i64 [ %150, %139 ], [ 10240, %126 ]
  %142 = getelementptr inbounds nuw i8, ptr @canvas, i64 %141
  %143 = getelementptr inbounds nuw i8, ptr @layer, i64 %141
  %144 = call i32 @block_difference(ptr noundef nonnull %142, ptr noundef nonnull %143, i64 noundef 256) #7
  %145 = zext i32 %144 to i64
  %146 = xor i64 %140, %145
  %147 = mul i64 %146, -6535674981071522169
  %148 = lshr i64 %147, 31
  %149 = xor i64 %148, %147
  store i64 %149, ptr @sum, align 8, !tbaa !8
  %150 = add nuw nsw i64 %141, 8
  %151 = icmp samesign ult i64 %141, 10488
  br i1 %151, label %139, label %165, !llvm.loop !17

152:                                              ; preds = %152, %85
  %153 = phi i64 [ %162, %152 ], [ %86, %85 ]
  %154 = phi i64 [ %163, %152 ], [ 0, %85 ]
  %155 = getelementptr inbounds nuw i8, ptr @canvas, i64 %154
  %156 = getelementptr inbounds nuw i8, ptr @layer, i64 %154
  %157 = call i32 @block_difference(ptr noundef nonnull %155, ptr noundef nonnull %156, i64 noundef 256) #7
  %158 = zext i32 %157 to i64
  %159 = xor i64 %153, %158
  %160 = mul i64 %159, -6535674981071522169
  %161 = lshr i64 %160, 31
  %162 = xor i64 %161, %160
  store i64 %162, ptr @sum, align 8, !tbaa !8
  %163 = add nuw nsw i64 %154, 8
  %164 = icmp samesign ult i64 %154, 248
  br i1 %164, label %152, label %87, !llvm.loop !17

165:                                              ; preds = %139
  call void @blend(ptr noundef nonnull @canvas, ptr noundef nonnull @layer, i64 noundef 3072) #7
  %166 = load i64, ptr @sum, align 8, !tbaa !8
  %167 = call fastcc i64 @mix_bytes(i64 noundef %166, ptr noundef nonnull @canvas, i64 noundef 12288)
  store i64 %167, ptr @sum, align 8, !tbaa !8
  call void @halve(ptr noundef nonnull @small, ptr noundef nonnull @canvas, i64 noundef 1536) #7
  %168 = load i64, ptr @sum, align 8, !tbaa !8
  %169 = call fastcc i64 @mix_bytes(i64 noundef %168, ptr noundef nonnull @small, i64 noundef 6144)
  store i64 %169, ptr @sum, align 8, !tbaa !8
  call void @trace(ptr noundef nonnull %2, ptr noundef nonnull @small, i64 noundef 1536) #7
  %170 = load i64, ptr @sum, align 8, !tbaa !8
  %171 = call fastcc i64 @mix_bytes(i64 noundef %170, ptr noundef nonnull %2, i64 noundef 100)
  store i64 %171, ptr @sum, align 8, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #7
  %172 = mul i64 %59, -5196132140153214731
  %173 = add i64 %172, 1033847239
  %174 = lshr i64 %173, 57
  %175 = trunc nuw nsw i64 %174 to i32
  %176 = add nuw nsw i32 %175, 64
  store i32 %176, ptr %1, align 4, !tbaa !18
  store i32 96, ptr %37, align 4, !tbaa !20
  store i32 80, ptr %38, align 4, !tbaa !21
  store i32 40, ptr %39, align 4, !tbaa !22
  call void @to_luma_chroma(ptr noundef nonnull @first, ptr noundef nonnull @canvas, i64 noundef 3072) #7
  call void @amplify(ptr noundef nonnull @second, ptr noundef nonnull @first, i64 noundef 3072) #7
  call void @bias(ptr noundef nonnull @second, ptr noundef nonnull @first, i64 noundef 3072) #7
  %177 = load i64, ptr @sum, align 8, !tbaa !8
  %178 = call fastcc i64 @mix_bytes(i64 noundef %177, ptr noundef nonnull @second, i64 noundef 49152)
  store i64 %178, ptr @sum, align 8, !tbaa !8
  call void @expose(ptr noundef nonnull @first, ptr noundef nonnull @second, i64 noundef 3072, ptr noundef nonnull %1) #7
  %179 = load i64, ptr @sum, align 8, !tbaa !8
  %180 = call fastcc i64 @mix_bytes(i64 noundef %179, ptr noundef nonnull @first, i64 noundef 49152)
  store i64 %180, ptr @sum, align 8, !tbaa !8
  call void @tint(ptr noundef nonnull @second, ptr noundef nonnull @first, i64 noundef 3072) #7
  call void @negative(ptr noundef nonnull @first, ptr noundef nonnull @second, i64 noundef 3072) #7
  %181 = load i64, ptr @sum, align 8, !tbaa !8
  %182 = call fastcc i64 @mix_bytes(i64 noundef %181, ptr noundef nonnull @first, i64 noundef 49152)
  store i64 %182, ptr @sum, align 8, !tbaa !8
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #7
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #7
  %183 = add nuw nsw i32 %43, 1
  %184 = icmp eq i32 %183, 300
  br i1 %184, label %40, label %42, !llvm.loop !23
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
  br i1 %23, label %24, label %10, !llvm.loop !24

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
  %39 = load i8, ptr %35, align 1, !tbaa !26
  %40 = zext i8 %39 to i64
  %41 = xor i64 %34, %40
  %42 = mul i64 %41, -6535674981071522169
  %43 = lshr i64 %42, 31
  %44 = xor i64 %43, %42
  %45 = add nsw i64 %36, -1
  %46 = add i64 %37, 1
  %47 = icmp eq i64 %46, %31
  br i1 %47, label %48, label %33, !llvm.loop !27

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
  br i1 %107, label %54, label %28, !llvm.loop !28

108:                                              ; preds = %48, %108
  %109 = phi i64 [ %167, %108 ], [ %50, %48 ]
  %110 = phi ptr [ %160, %108 ], [ %51, %48 ]
  %111 = phi i64 [ %168, %108 ], [ %52, %48 ]
  %112 = getelementptr inbounds nuw i8, ptr %110, i64 1
  %113 = load i8, ptr %110, align 1, !tbaa !26
  %114 = zext i8 %113 to i64
  %115 = xor i64 %109, %114
  %116 = mul i64 %115, -6535674981071522169
  %117 = lshr i64 %116, 31
  %118 = getelementptr inbounds nuw i8, ptr %110, i64 2
  %119 = load i8, ptr %112, align 1, !tbaa !26
  %120 = zext i8 %119 to i64
  %121 = xor i64 %117, %120
  %122 = xor i64 %121, %116
  %123 = mul i64 %122, -6535674981071522169
  %124 = lshr i64 %123, 31
  %125 = getelementptr inbounds nuw i8, ptr %110, i64 3
  %126 = load i8, ptr %118, align 1, !tbaa !26
  %127 = zext i8 %126 to i64
  %128 = xor i64 %124, %127
  %129 = xor i64 %128, %123
  %130 = mul i64 %129, -6535674981071522169
  %131 = lshr i64 %130, 31
  %132 = getelementptr inbounds nuw i8, ptr %110, i64 4
  %133 = load i8, ptr %125, align 1, !tbaa !26
  %134 = zext i8 %133 to i64
  %135 = xor i64 %131, %134
  %136 = xor i64 %135, %130
  %137 = mul i64 %136, -6535674981071522169
  %138 = lshr i64 %137, 31
  %139 = getelementptr inbounds nuw i8, ptr %110, i64 5
  %140 = load i8, ptr %132, align 1, !tbaa !26
  %141 = zext i8 %140 to i64
  %142 = xor i64 %138, %141
  %143 = xor i64 %142, %137
  %144 = mul i64 %143, -6535674981071522169
  %145 = lshr i64 %144, 31
  %146 = getelementptr inbounds nuw i8, ptr %110, i64 6
  %147 = load i8, ptr %139, align 1, !tbaa !26
  %148 = zext i8 %147 to i64
  %149 = xor i64 %145, %148
  %150 = xor i64 %149, %144
  %151 = mul i64 %150, -6535674981071522169
  %152 = lshr i64 %151, 31
  %153 = getelementptr inbounds nuw i8, ptr %110, i64 7
  %154 = load i8, ptr %146, align 1, !tbaa !26
  %155 = zext i8 %154 to i64
  %156 = xor i64 %152, %155
  %157 = xor i64 %156, %151
  %158 = mul i64 %157, -6535674981071522169
  %159 = lshr i64 %158, 31
  %160 = getelementptr inbounds nuw i8, ptr %110, i64 8
  %161 = load i8, ptr %153, align 1, !tbaa !26
  %162 = zext i8 %161 to i64
  %163 = xor i64 %159, %162
  %164 = xor i64 %163, %158
  %165 = mul i64 %164, -6535674981071522169
  %166 = lshr i64 %165, 31
  %167 = xor i64 %166, %165
  %168 = add nsw i64 %111, -8
  %169 = icmp eq i64 %168, 0
  br i1 %169, label %170, label %108, !llvm.loop !29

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
!23 = distinct !{!23, !16}
!24 = distinct !{!24, !25}
!25 = !{!"llvm.loop.unroll.disable"}
!26 = !{!6, !6, i64 0}
!27 = distinct !{!27, !25}
!28 = distinct !{!28, !16}
!29 = distinct !{!29, !16}
