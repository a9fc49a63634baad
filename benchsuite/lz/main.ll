; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Buffer = type { i64, [65536 x i8] }
%struct.Decoder = type { i32, i32, i32, i32, i32, i32, [4096 x i8] }
%struct.Rng = type { i64 }

@unpacked = internal global %struct.Buffer zeroinitializer, align 8
@packed = internal global %struct.Buffer zeroinitializer, align 8
@plain = internal global %struct.Buffer zeroinitializer, align 8
@.str = private unnamed_addr constant [6 x i8] c"extra\00", align 1
@decoder = internal global %struct.Decoder zeroinitializer, align 4
@.str.1 = private unnamed_addr constant [3 x i8] c"lz\00", align 1
@words.rel = internal unnamed_addr constant [8 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.2 to i64), i64 ptrtoint (ptr @words.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.3 to i64), i64 ptrtoint (ptr @words.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.4 to i64), i64 ptrtoint (ptr @words.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.5 to i64), i64 ptrtoint (ptr @words.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.6 to i64), i64 ptrtoint (ptr @words.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.7 to i64), i64 ptrtoint (ptr @words.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.8 to i64), i64 ptrtoint (ptr @words.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.9 to i64), i64 ptrtoint (ptr @words.rel to i64)) to i32)], align 4
@.str.2 = private unnamed_addr constant [8 x i8] c"window \00", align 1
@.str.3 = private unnamed_addr constant [10 x i8] c"distance \00", align 1
@.str.4 = private unnamed_addr constant [9 x i8] c"literal \00", align 1
@.str.5 = private unnamed_addr constant [5 x i8] c"the \00", align 1
@.str.6 = private unnamed_addr constant [6 x i8] c"of a \00", align 1
@.str.7 = private unnamed_addr constant [8 x i8] c"stream\0A\00", align 1
@.str.8 = private unnamed_addr constant [9 x i8] c"length, \00", align 1
@.str.9 = private unnamed_addr constant [9 x i8] c"repeats \00", align 1
@.str.10 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local range(i32 0, 2) i32 @main() local_unnamed_addr #0 {
  %1 = alloca %struct.Rng, align 8
  %2 = alloca ptr, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #10
  br label %3

3:                                                ; preds = %0, %166
  %4 = phi i64 [ 5, %0 ], [ %168, %166 ]
  %5 = phi i64 [ 0, %0 ], [ %167, %166 ]
  %6 = phi i32 [ 0, %0 ], [ %169, %166 ]
  store i64 0, ptr @plain, align 8, !tbaa !8
  br label %7

7:                                                ; preds = %83, %3
  %8 = phi i64 [ %84, %83 ], [ 0, %3 ]
  %9 = phi i64 [ %85, %83 ], [ %4, %3 ]
  %10 = mul i64 %9, -5196132140153214731
  %11 = add i64 %10, 1033847239
  %12 = lshr i64 %11, 32
  %13 = mul nuw nsw i64 %12, 200
  %14 = lshr i64 %13, 32
  %15 = icmp ugt i64 %11, 276701163510824959
  %16 = mul i64 %11, -5196132140153214731
  %17 = add i64 %16, 1033847239
  br i1 %15, label %18, label %23

18:                                               ; preds = %7
  %19 = lshr i64 %17, 61
  %20 = shl i64 %19, 2
  %21 = call ptr @llvm.load.relative.i64(ptr @words.rel, i64 %20)
  call fastcc void @put_text(ptr noundef nonnull @plain, ptr noundef %21)
  %22 = load i64, ptr @plain, align 8, !tbaa !8
  br label %83, !llvm.loop !11

23:                                               ; preds = %7
  %24 = lshr i64 %17, 32
  %25 = mul nuw nsw i64 %24, 400
  %26 = lshr i64 %25, 32
  %27 = icmp eq i64 %26, 0
  br i1 %27, label %83, label %28

28:                                               ; preds = %23
  %29 = trunc nuw nsw i64 %26 to i32
  %30 = icmp eq i64 %14, 0
  %31 = and i32 %29, 1
  %32 = icmp eq i32 %31, 0
  br i1 %32, label %43, label %33

33:                                               ; preds = %28
  %34 = mul i64 %17, -5196132140153214731
  %35 = add i64 %34, 1033847239
  %36 = select i1 %30, i64 %35, i64 %17
  %37 = lshr i64 %35, 32
  %38 = select i1 %30, i64 %37, i64 %14
  %39 = trunc i64 %38 to i8
  %40 = add nuw nsw i64 %8, 1
  store i64 %40, ptr @plain, align 8, !tbaa !8
  %41 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @plain, i64 8), i64 %8
  store i8 %39, ptr %41, align 1, !tbaa !13
  %42 = add nsw i32 %29, -1
  br label %43

43:                                               ; preds = %33, %28
  %44 = phi i64 [ poison, %28 ], [ %40, %33 ]
  %45 = phi i64 [ poison, %28 ], [ %36, %33 ]
  %46 = phi i64 [ %17, %28 ], [ %36, %33 ]
  %47 = phi i32 [ %29, %28 ], [ %42, %33 ]
  %48 = phi i64 [ %8, %28 ], [ %40, %33 ]
  %49 = icmp eq i64 %26, 1
  br i1 %49, label %83, label %50

50:                                               ; preds = %43, %78
  %51 = phi i64 [ %79, %78 ], [ %48, %43 ]
  %52 = phi i64 [ %70, %78 ], [ %46, %43 ]
  %53 = phi i32 [ %81, %78 ], [ %47, %43 ]
  %54 = phi i64 [ %80, %78 ], [ %48, %43 ]
  %55 = mul i64 %52, -5196132140153214731
  %56 = add i64 %55, 1033847239
  %57 = select i1 %30, i64 %56, i64 %52
  %58 = icmp ult i64 %54, 65536
  br i1 %58, label %59, label %65

59:                                               ; preds = %50
  %60 = lshr i64 %56, 32
  %61 = select i1 %30, i64 %60, i64 %14
  %62 = trunc i64 %61 to i8
  %63 = add nuw nsw i64 %54, 1
  store i64 %63, ptr @plain, align 8, !tbaa !8
  %64 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @plain, i64 8), i64 %54
  store i8 %62, ptr %64, align 1, !tbaa !13
  br label %65

65:                                               ; preds = %59, %50
  %66 = phi i64 [ %51, %50 ], [ %63, %59 ]
  %67 = phi i64 [ %54, %50 ], [ %63, %59 ]
  %68 = mul i64 %57, -5196132140153214731
  %69 = add i64 %68, 1033847239
  %70 = select i1 %30, i64 %69, i64 %52
  %71 = icmp ult i64 %67, 65536
  br i1 %71, label %72, label %78

72:                                               ; preds = %65
  %73 = lshr i64 %69, 32
  %74 = select i1 %30, i64 %73, i64 %14
  %75 = trunc i64 %74 to i8
  %76 = add nuw nsw i64 %67, 1
  store i64 %76, ptr @plain, align 8, !tbaa !8
  %77 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @plain, i64 8), i64 %67
  store i8 %75, ptr %77, align 1, !tbaa !13
  br label %78

78:                                               ; preds = %72, %65
  %79 = phi i64 [ %66, %65 ], [ %76, %72 ]
  %80 = phi i64 [ %67, %65 ], [ %76, %72 ]
  %81 = add nsw i32 %53, -2
  %82 = icmp eq i32 %81, 0
  br i1 %82, label %83, label %50, !llvm.loop !14

83:                                               ; preds = %43, %78, %23, %18
  %84 = phi i64 [ %22, %18 ], [ %8, %23 ], [ %44, %43 ], [ %79, %78 ]
  %85 = phi i64 [ %17, %18 ], [ %17, %23 ], [ %45, %43 ], [ %70, %78 ]
  %86 = icmp ult i64 %84, 6000
  br i1 %86, label %7, label %87

87:                                               ; preds = %83
  store i64 %85, ptr %1, align 8
  store i64 0, ptr @unpacked, align 8, !tbaa !8
  store i64 0, ptr @packed, align 8, !tbaa !8
  %88 = trunc i64 %84 to i32
  call void @lz_compress(ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @plain, i64 8), i32 noundef %88, ptr noundef nonnull @packed) #10
  %89 = load i64, ptr @packed, align 8, !tbaa !8
  %90 = call fastcc i64 @mix_bytes(i64 noundef %5, ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @packed, i64 8), i64 noundef %89)
  %91 = and i32 %6, 3
  %92 = icmp eq i32 %91, 0
  %93 = urem i32 %6, 40
  switch i32 %93, label %98 [
    i32 0, label %94
    i32 4, label %97
  ]

94:                                               ; preds = %87
  %95 = load i8, ptr getelementptr inbounds nuw (i8, ptr @packed, i64 8), align 8, !tbaa !13
  %96 = xor i8 %95, 1
  store i8 %96, ptr getelementptr inbounds nuw (i8, ptr @packed, i64 8), align 8, !tbaa !13
  br label %101

97:                                               ; preds = %87
  call fastcc void @put_text(ptr noundef nonnull @packed, ptr noundef nonnull @.str)
  br label %101

98:                                               ; preds = %87
  br i1 %92, label %99, label %101

99:                                               ; preds = %98
  call fastcc void @damage(ptr noundef %1)
  %100 = load i64, ptr %1, align 8
  br label %101

101:                                              ; preds = %97, %99, %98, %94
  %102 = phi i64 [ %85, %97 ], [ %100, %99 ], [ %85, %98 ], [ %85, %94 ]
  store i32 2, ptr @decoder, align 4, !tbaa !4
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(4116) getelementptr inbounds nuw (i8, ptr @decoder, i64 4), i8 0, i64 4116, i1 false)
  call void @llvm.lifetime.start.p0(ptr nonnull %2) #10
  store ptr getelementptr inbounds nuw (i8, ptr @packed, i64 8), ptr %2, align 8, !tbaa !15
  %103 = load i64, ptr @packed, align 8, !tbaa !8
  %104 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @packed, i64 8), i64 %103
  %105 = icmp ne i64 %103, 0
  %106 = load i64, ptr @unpacked, align 8
  %107 = add i64 %106, 64
  %108 = icmp ult i64 %107, 65536
  %109 = select i1 %105, i1 %108, i1 false
  br i1 %109, label %110, label %156

110:                                              ; preds = %101
  %111 = ptrtoint ptr %104 to i64
  br label %112

112:                                              ; preds = %110, %128
  %113 = phi i64 [ %106, %110 ], [ %138, %128 ]
  %114 = phi ptr [ getelementptr inbounds nuw (i8, ptr @packed, i64 8), %110 ], [ %149, %128 ]
  %115 = phi i64 [ %90, %110 ], [ %148, %128 ]
  %116 = phi i64 [ %102, %110 ], [ %132, %128 ]
  %117 = ptrtoint ptr %114 to i64
  %118 = sub i64 %111, %117
  %119 = icmp sgt i64 %118, 40
  br i1 %119, label %120, label %128

120:                                              ; preds = %112
  %121 = getelementptr inbounds nuw i8, ptr %114, i64 1
  %122 = mul i64 %116, -5196132140153214731
  %123 = add i64 %122, 1033847239
  %124 = lshr i64 %123, 32
  %125 = mul nuw nsw i64 %124, 40
  %126 = lshr i64 %125, 32
  %127 = getelementptr inbounds nuw i8, ptr %121, i64 %126
  br label %128

128:                                              ; preds = %112, %120
  %129 = phi i64 [ %123, %120 ], [ %116, %112 ]
  %130 = phi ptr [ %127, %120 ], [ %104, %112 ]
  %131 = mul i64 %129, -5196132140153214731
  %132 = add i64 %131, 1033847239
  %133 = lshr i64 %132, 58
  %134 = add nuw nsw i64 %133, 1
  %135 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @unpacked, i64 8), i64 %113
  %136 = call i64 @lz_decode(ptr noundef nonnull @decoder, ptr noundef nonnull %2, ptr noundef %130, ptr noundef nonnull %135, i64 noundef %134) #10
  %137 = load i64, ptr @unpacked, align 8, !tbaa !8
  %138 = add i64 %137, %136
  store i64 %138, ptr @unpacked, align 8, !tbaa !8
  %139 = load i32, ptr getelementptr inbounds nuw (i8, ptr @decoder, i64 8), align 4, !tbaa !18
  %140 = zext i32 %139 to i64
  %141 = shl nuw nsw i64 %140, 8
  %142 = load i32, ptr @decoder, align 4, !tbaa !20
  %143 = zext i32 %142 to i64
  %144 = or i64 %141, %143
  %145 = xor i64 %144, %115
  %146 = mul i64 %145, -6535674981071522169
  %147 = lshr i64 %146, 31
  %148 = xor i64 %147, %146
  %149 = load ptr, ptr %2, align 8, !tbaa !15
  %150 = icmp ult ptr %149, %104
  %151 = add i64 %138, 64
  %152 = icmp ult i64 %151, 65536
  %153 = select i1 %150, i1 %152, i1 false
  br i1 %153, label %112, label %154, !llvm.loop !21

154:                                              ; preds = %128
  store i64 %132, ptr %1, align 8
  %155 = call fastcc i64 @mix_bytes(i64 noundef %148, ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @unpacked, i64 8), i64 noundef %138)
  br i1 %92, label %166, label %158

156:                                              ; preds = %101
  store i64 %102, ptr %1, align 8
  %157 = call fastcc i64 @mix_bytes(i64 noundef %90, ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @unpacked, i64 8), i64 noundef %106)
  br i1 %92, label %166, label %171

158:                                              ; preds = %154
  %159 = icmp eq i32 %142, 12
  %160 = load i64, ptr @plain, align 8
  %161 = icmp eq i64 %138, %160
  %162 = select i1 %159, i1 %161, i1 false
  br i1 %162, label %163, label %171

163:                                              ; preds = %158
  %164 = call i32 @bcmp(ptr nonnull getelementptr inbounds nuw (i8, ptr @plain, i64 8), ptr nonnull getelementptr inbounds nuw (i8, ptr @unpacked, i64 8), i64 %138)
  %165 = icmp eq i32 %164, 0
  br i1 %165, label %166, label %171

166:                                              ; preds = %156, %163, %154
  %167 = phi i64 [ %157, %156 ], [ %155, %163 ], [ %155, %154 ]
  %168 = phi i64 [ %102, %156 ], [ %132, %163 ], [ %132, %154 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #10
  %169 = add nuw nsw i32 %6, 1
  %170 = icmp eq i32 %169, 600
  br i1 %170, label %172, label %3, !llvm.loop !22

171:                                              ; preds = %156, %163, %158
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #10
  br label %174

172:                                              ; preds = %166
  %173 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.10, ptr noundef nonnull @.str.1, i64 noundef %167)
  br label %174

174:                                              ; preds = %171, %172
  %175 = phi i32 [ 0, %172 ], [ 1, %171 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #10
  ret i32 %175
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @lz_compress(ptr noundef, i32 noundef, ptr noundef) local_unnamed_addr #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef readonly captures(none) %1, i64 noundef %2) unnamed_addr #3 {
  %4 = icmp ugt i64 %2, 7
  br i1 %4, label %5, label %34

5:                                                ; preds = %3
  %6 = add i64 %2, -8
  %7 = lshr i64 %6, 3
  %8 = add nuw nsw i64 %7, 1
  %9 = and i64 %8, 7
  %10 = and i64 %6, 56
  %11 = icmp eq i64 %10, 56
  br i1 %11, label %26, label %12

12:                                               ; preds = %5, %12
  %13 = phi i64 [ %21, %12 ], [ %0, %5 ]
  %14 = phi ptr [ %23, %12 ], [ %1, %5 ]
  %15 = phi i64 [ %22, %12 ], [ %2, %5 ]
  %16 = phi i64 [ %24, %12 ], [ 0, %5 ]
  %17 = load i64, ptr %14, align 1
  %18 = xor i64 %17, %13
  %19 = mul i64 %18, -6535674981071522169
  %20 = lshr i64 %19, 31
  %21 = xor i64 %20, %19
  %22 = add i64 %15, -8
  %23 = getelementptr inbounds nuw i8, ptr %14, i64 8
  %24 = add i64 %16, 1
  %25 = icmp eq i64 %24, %9
  br i1 %25, label %26, label %12, !llvm.loop !23

26:                                               ; preds = %12, %5
  %27 = phi i64 [ %0, %5 ], [ %21, %12 ]
  %28 = phi ptr [ %1, %5 ], [ %23, %12 ]
  %29 = phi i64 [ %2, %5 ], [ %22, %12 ]
  %30 = phi i64 [ poison, %5 ], [ %21, %12 ]
  %31 = phi i64 [ poison, %5 ], [ %22, %12 ]
  %32 = phi ptr [ poison, %5 ], [ %23, %12 ]
  %33 = icmp ult i64 %6, 56
  br i1 %33, label %34, label %63

34:                                               ; preds = %26, %63, %3
  %35 = phi i64 [ %2, %3 ], [ %31, %26 ], [ %114, %63 ]
  %36 = phi ptr [ %1, %3 ], [ %32, %26 ], [ %115, %63 ]
  %37 = phi i64 [ %0, %3 ], [ %30, %26 ], [ %113, %63 ]
  %38 = icmp eq i64 %35, 0
  br i1 %38, label %179, label %39

39:                                               ; preds = %34
  %40 = and i64 %35, 7
  %41 = icmp eq i64 %40, 0
  br i1 %41, label %57, label %42

42:                                               ; preds = %39, %42
  %43 = phi i64 [ %53, %42 ], [ %37, %39 ]
  %44 = phi ptr [ %47, %42 ], [ %36, %39 ]
  %45 = phi i64 [ %54, %42 ], [ %35, %39 ]
  %46 = phi i64 [ %55, %42 ], [ 0, %39 ]
  %47 = getelementptr inbounds nuw i8, ptr %44, i64 1
  %48 = load i8, ptr %44, align 1, !tbaa !13
  %49 = zext i8 %48 to i64
  %50 = xor i64 %43, %49
  %51 = mul i64 %50, -6535674981071522169
  %52 = lshr i64 %51, 31
  %53 = xor i64 %52, %51
  %54 = add nsw i64 %45, -1
  %55 = add i64 %46, 1
  %56 = icmp eq i64 %55, %40
  br i1 %56, label %57, label %42, !llvm.loop !25

57:                                               ; preds = %42, %39
  %58 = phi i64 [ poison, %39 ], [ %53, %42 ]
  %59 = phi i64 [ %37, %39 ], [ %53, %42 ]
  %60 = phi ptr [ %36, %39 ], [ %47, %42 ]
  %61 = phi i64 [ %35, %39 ], [ %54, %42 ]
  %62 = icmp ult i64 %35, 8
  br i1 %62, label %179, label %117

63:                                               ; preds = %26, %63
  %64 = phi i64 [ %113, %63 ], [ %27, %26 ]
  %65 = phi ptr [ %115, %63 ], [ %28, %26 ]
  %66 = phi i64 [ %114, %63 ], [ %29, %26 ]
  %67 = load i64, ptr %65, align 1
  %68 = xor i64 %67, %64
  %69 = mul i64 %68, -6535674981071522169
  %70 = lshr i64 %69, 31
  %71 = getelementptr inbounds nuw i8, ptr %65, i64 8
  %72 = load i64, ptr %71, align 1
  %73 = xor i64 %70, %72
  %74 = xor i64 %73, %69
  %75 = mul i64 %74, -6535674981071522169
  %76 = lshr i64 %75, 31
  %77 = getelementptr inbounds nuw i8, ptr %65, i64 16
  %78 = load i64, ptr %77, align 1
  %79 = xor i64 %76, %78
  %80 = xor i64 %79, %75
  %81 = mul i64 %80, -6535674981071522169
  %82 = lshr i64 %81, 31
  %83 = getelementptr inbounds nuw i8, ptr %65, i64 24
  %84 = load i64, ptr %83, align 1
  %85 = xor i64 %82, %84
  %86 = xor i64 %85, %81
  %87 = mul i64 %86, -6535674981071522169
  %88 = lshr i64 %87, 31
  %89 = getelementptr inbounds nuw i8, ptr %65, i64 32
  %90 = load i64, ptr %89, align 1
  %91 = xor i64 %88, %90
  %92 = xor i64 %91, %87
  %93 = mul i64 %92, -6535674981071522169
  %94 = lshr i64 %93, 31
  %95 = getelementptr inbounds nuw i8, ptr %65, i64 40
  %96 = load i64, ptr %95, align 1
  %97 = xor i64 %94, %96
  %98 = xor i64 %97, %93
  %99 = mul i64 %98, -6535674981071522169
  %100 = lshr i64 %99, 31
  %101 = getelementptr inbounds nuw i8, ptr %65, i64 48
  %102 = load i64, ptr %101, align 1
  %103 = xor i64 %100, %102
  %104 = xor i64 %103, %99
  %105 = mul i64 %104, -6535674981071522169
  %106 = lshr i64 %105, 31
  %107 = getelementptr inbounds nuw i8, ptr %65, i64 56
  %108 = load i64, ptr %107, align 1
  %109 = xor i64 %106, %108
  %110 = xor i64 %109, %105
  %111 = mul i64 %110, -6535674981071522169
  %112 = lshr i64 %111, 31
  %113 = xor i64 %112, %111
  %114 = add i64 %66, -64
  %115 = getelementptr inbounds nuw i8, ptr %65, i64 64
  %116 = icmp ugt i64 %114, 7
  br i1 %116, label %63, label %34, !llvm.loop !26

117:                                              ; preds = %57, %117
  %118 = phi i64 [ %176, %117 ], [ %59, %57 ]
  %119 = phi ptr [ %169, %117 ], [ %60, %57 ]
  %120 = phi i64 [ %177, %117 ], [ %61, %57 ]
  %121 = getelementptr inbounds nuw i8, ptr %119, i64 1
  %122 = load i8, ptr %119, align 1, !tbaa !13
  %123 = zext i8 %122 to i64
  %124 = xor i64 %118, %123
  %125 = mul i64 %124, -6535674981071522169
  %126 = lshr i64 %125, 31
  %127 = getelementptr inbounds nuw i8, ptr %119, i64 2
  %128 = load i8, ptr %121, align 1, !tbaa !13
  %129 = zext i8 %128 to i64
  %130 = xor i64 %126, %129
  %131 = xor i64 %130, %125
  %132 = mul i64 %131, -6535674981071522169
  %133 = lshr i64 %132, 31
  %134 = getelementptr inbounds nuw i8, ptr %119, i64 3
  %135 = load i8, ptr %127, align 1, !tbaa !13
  %136 = zext i8 %135 to i64
  %137 = xor i64 %133, %136
  %138 = xor i64 %137, %132
  %139 = mul i64 %138, -6535674981071522169
  %140 = lshr i64 %139, 31
  %141 = getelementptr inbounds nuw i8, ptr %119, i64 4
  %142 = load i8, ptr %134, align 1, !tbaa !13
  %143 = zext i8 %142 to i64
  %144 = xor i64 %140, %143
  %145 = xor i64 %144, %139
  %146 = mul i64 %145, -6535674981071522169
  %147 = lshr i64 %146, 31
  %148 = getelementptr inbounds nuw i8, ptr %119, i64 5
  %149 = load i8, ptr %141, align 1, !tbaa !13
  %150 = zext i8 %149 to i64
  %151 = xor i64 %147, %150
  %152 = xor i64 %151, %146
  %153 = mul i64 %152, -6535674981071522169
  %154 = lshr i64 %153, 31
  %155 = getelementptr inbounds nuw i8, ptr %119, i64 6
  %156 = load i8, ptr %148, align 1, !tbaa !13
  %157 = zext i8 %156 to i64
  %158 = xor i64 %154, %157
  %159 = xor i64 %158, %153
  %160 = mul i64 %159, -6535674981071522169
  %161 = lshr i64 %160, 31
  %162 = getelementptr inbounds nuw i8, ptr %119, i64 7
  %163 = load i8, ptr %155, align 1, !tbaa !13
  %164 = zext i8 %163 to i64
  %165 = xor i64 %161, %164
  %166 = xor i64 %165, %160
  %167 = mul i64 %166, -6535674981071522169
  %168 = lshr i64 %167, 31
  %169 = getelementptr inbounds nuw i8, ptr %119, i64 8
  %170 = load i8, ptr %162, align 1, !tbaa !13
  %171 = zext i8 %170 to i64
  %172 = xor i64 %168, %171
  %173 = xor i64 %172, %167
  %174 = mul i64 %173, -6535674981071522169
  %175 = lshr i64 %174, 31
  %176 = xor i64 %175, %174
  %177 = add nsw i64 %120, -8
  %178 = icmp eq i64 %177, 0
  br i1 %178, label %179, label %117, !llvm.loop !27

179:                                              ; preds = %57, %117, %34
  %180 = phi i64 [ %37, %34 ], [ %58, %57 ], [ %176, %117 ]
  ret i64 %180
}

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: readwrite) uwtable
define internal fastcc void @put_text(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1) unnamed_addr #4 {
  %3 = load i8, ptr %1, align 1, !tbaa !13
  %4 = icmp eq i8 %3, 0
  br i1 %4, label %21, label %5

5:                                                ; preds = %2
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %7 = load i64, ptr %0, align 8, !tbaa !8
  br label %8

8:                                                ; preds = %5, %17
  %9 = phi i64 [ %7, %5 ], [ %18, %17 ]
  %10 = phi i8 [ %3, %5 ], [ %19, %17 ]
  %11 = phi ptr [ %1, %5 ], [ %12, %17 ]
  %12 = getelementptr inbounds nuw i8, ptr %11, i64 1
  %13 = icmp ult i64 %9, 65536
  br i1 %13, label %14, label %17

14:                                               ; preds = %8
  %15 = add nuw nsw i64 %9, 1
  store i64 %15, ptr %0, align 8, !tbaa !8
  %16 = getelementptr inbounds nuw i8, ptr %6, i64 %9
  store i8 %10, ptr %16, align 1, !tbaa !13
  br label %17

17:                                               ; preds = %8, %14
  %18 = phi i64 [ %9, %8 ], [ %15, %14 ]
  %19 = load i8, ptr %12, align 1, !tbaa !13
  %20 = icmp eq i8 %19, 0
  br i1 %20, label %21, label %8, !llvm.loop !28

21:                                               ; preds = %17, %2
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @damage(ptr noundef nonnull captures(none) %0) unnamed_addr #5 {
  %2 = load i64, ptr @packed, align 8, !tbaa !8
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %28, label %4

4:                                                ; preds = %1
  %5 = and i64 %2, 4294967295
  %6 = load i64, ptr %0, align 8, !tbaa !29
  %7 = mul i64 %6, -5196132140153214731
  %8 = add i64 %7, 1033847239
  %9 = lshr i64 %8, 32
  %10 = mul nuw i64 %9, %5
  %11 = lshr i64 %10, 32
  %12 = mul i64 %8, -5196132140153214731
  %13 = add i64 %12, 1033847239
  store i64 %13, ptr %0, align 8, !tbaa !29
  %14 = lshr i64 %13, 32
  %15 = trunc i64 %14 to i8
  %16 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @packed, i64 8), i64 %11
  store i8 %15, ptr %16, align 1, !tbaa !13
  %17 = load i64, ptr %0, align 8, !tbaa !29
  %18 = mul i64 %17, -5196132140153214731
  %19 = add i64 %18, 1033847239
  %20 = lshr i64 %19, 32
  %21 = mul nuw i64 %20, %5
  %22 = lshr i64 %21, 32
  %23 = mul i64 %19, -5196132140153214731
  %24 = add i64 %23, 1033847239
  store i64 %24, ptr %0, align 8, !tbaa !29
  %25 = lshr i64 %24, 32
  %26 = trunc i64 %25 to i8
  %27 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @packed, i64 8), i64 %22
  store i8 %26, ptr %27, align 1, !tbaa !13
  br label %28

28:                                               ; preds = %4, %1
  ret void
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #6

declare i64 @lz_decode(ptr noundef, ptr noundef, ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #7

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: read)
declare i32 @bcmp(ptr captures(none), ptr captures(none), i64) local_unnamed_addr #8

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare ptr @llvm.load.relative.i64(ptr, i64) #9

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { nofree noinline norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #6 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #7 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #8 = { nocallback nofree nounwind willreturn memory(argmem: read) }
attributes #9 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #10 = { nounwind }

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
!8 = !{!9, !10, i64 0}
!9 = !{!"", !10, i64 0, !6, i64 8}
!10 = !{!"long", !6, i64 0}
!11 = distinct !{!11, !12}
!12 = !{!"llvm.loop.mustprogress"}
!13 = !{!6, !6, i64 0}
!14 = distinct !{!14, !12}
!15 = !{!16, !16, i64 0}
!16 = !{!"p1 omnipotent char", !17, i64 0}
!17 = !{!"any pointer", !6, i64 0}
!18 = !{!19, !5, i64 8}
!19 = !{!"", !5, i64 0, !5, i64 4, !5, i64 8, !5, i64 12, !5, i64 16, !5, i64 20, !6, i64 24}
!20 = !{!19, !5, i64 0}
!21 = distinct !{!21, !12}
!22 = distinct !{!22, !12}
!23 = distinct !{!23, !24}
!24 = !{!"llvm.loop.unroll.disable"}
!25 = distinct !{!25, !24}
!26 = distinct !{!26, !12}
!27 = distinct !{!27, !12}
!28 = distinct !{!28, !12}
!29 = !{!30, !10, i64 0}
!30 = !{!"", !10, i64 0}
