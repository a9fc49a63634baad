; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Buffer = type { i64, [65536 x i8] }
%struct.Rng = type { i64 }
%struct.Profile = type { [256 x i32], [256 x i32], [16 x i32], i32, i32, i32, [4 x i32] }

@table = internal global %struct.Buffer zeroinitializer, align 8
@.str = private unnamed_addr constant [4 x i8] c"csv\00", align 1
@mistakes.rel = internal unnamed_addr constant [9 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.2 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.3 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.4 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.5 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.6 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.7 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.8 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.9 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.10 to i64), i64 ptrtoint (ptr @mistakes.rel to i64)) to i32)], align 4
@fields.rel = internal unnamed_addr constant [11 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.12 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.13 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.14 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.15 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.16 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.17 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.18 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.19 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.20 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.21 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.22 to i64), i64 ptrtoint (ptr @fields.rel to i64)) to i32)], align 4
@.str.1 = private unnamed_addr constant [2 x i8] c",\00", align 1
@endings.rel = internal unnamed_addr constant [4 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.23 to i64), i64 ptrtoint (ptr @endings.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.23 to i64), i64 ptrtoint (ptr @endings.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.24 to i64), i64 ptrtoint (ptr @endings.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.25 to i64), i64 ptrtoint (ptr @endings.rel to i64)) to i32)], align 4
@.str.2 = private unnamed_addr constant [8 x i8] c"5\22 disk\00", align 1
@.str.3 = private unnamed_addr constant [12 x i8] c"\22shut\22early\00", align 1
@.str.4 = private unnamed_addr constant [3 x i8] c"\C0\80\00", align 1
@.str.5 = private unnamed_addr constant [4 x i8] c"\ED\A0\80\00", align 1
@.str.6 = private unnamed_addr constant [5 x i8] c"\F4\90\80\80\00", align 1
@.str.7 = private unnamed_addr constant [3 x i8] c"\E2\82\00", align 1
@.str.8 = private unnamed_addr constant [2 x i8] c"\F0\00", align 1
@.str.9 = private unnamed_addr constant [2 x i8] c"\BF\00", align 1
@.str.10 = private unnamed_addr constant [2 x i8] c"\FF\00", align 1
@.str.11 = private unnamed_addr constant [17 x i8] c"0123456789abcdef\00", align 1
@.str.12 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@.str.13 = private unnamed_addr constant [6 x i8] c"north\00", align 1
@.str.14 = private unnamed_addr constant [11 x i8] c"unit price\00", align 1
@.str.15 = private unnamed_addr constant [7 x i8] c"\22a, b\22\00", align 1
@.str.16 = private unnamed_addr constant [14 x i8] c"\22say \22\22yes\22\22\22\00", align 1
@.str.17 = private unnamed_addr constant [12 x i8] c"\22two\0Alines\22\00", align 1
@.str.18 = private unnamed_addr constant [3 x i8] c"\22\22\00", align 1
@.str.19 = private unnamed_addr constant [7 x i8] c"na\C3\AFve\00", align 1
@.str.20 = private unnamed_addr constant [7 x i8] c"\E2\82\AC 40\00", align 1
@.str.21 = private unnamed_addr constant [5 x i8] c"\F0\9F\8C\8D\00", align 1
@.str.22 = private unnamed_addr constant [7 x i8] c"# note\00", align 1
@.str.23 = private unnamed_addr constant [2 x i8] c"\0A\00", align 1
@.str.24 = private unnamed_addr constant [3 x i8] c"\0D\0A\00", align 1
@.str.25 = private unnamed_addr constant [2 x i8] c"\0D\00", align 1
@.str.26 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
  %1 = alloca %struct.Rng, align 8
  %2 = alloca %struct.Profile, align 4
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #10
  %3 = getelementptr inbounds nuw i8, ptr %2, i64 2124
  br label %6

4:                                                ; preds = %60
  %5 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.26, ptr noundef nonnull @.str, i64 noundef %79)
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #10
  ret i32 0

6:                                                ; preds = %0, %60
  %7 = phi i64 [ 3, %0 ], [ %63, %60 ]
  %8 = phi i32 [ 0, %0 ], [ %80, %60 ]
  %9 = phi i64 [ 0, %0 ], [ %79, %60 ]
  call void @llvm.lifetime.start.p0(ptr nonnull %2) #10
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(2140) %2, i8 0, i64 2124, i1 false)
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(16) %3, i8 -1, i64 16, i1 false)
  store i64 0, ptr @table, align 8, !tbaa !8
  br label %10

10:                                               ; preds = %6, %52
  %11 = phi i64 [ %7, %6 ], [ %54, %52 ]
  %12 = mul i64 %11, -5196132140153214731
  %13 = add i64 %12, 1033847239
  %14 = lshr i64 %13, 32
  %15 = mul nuw nsw i64 %14, 9
  %16 = lshr i64 %15, 32
  %17 = trunc nuw nsw i64 %16 to i32
  %18 = add nuw nsw i32 %17, 1
  br label %19

19:                                               ; preds = %50, %10
  %20 = phi i64 [ %13, %10 ], [ %48, %50 ]
  %21 = phi i32 [ %18, %10 ], [ %51, %50 ]
  %22 = mul i64 %20, -5196132140153214731
  %23 = add i64 %22, 1033847239
  %24 = icmp ult i64 %23, 614891471127969792
  br i1 %24, label %25, label %33

25:                                               ; preds = %19
  %26 = mul i64 %23, -5196132140153214731
  %27 = add i64 %26, 1033847239
  %28 = lshr i64 %27, 32
  %29 = mul nuw nsw i64 %28, 9
  %30 = lshr i64 %29, 32
  %31 = shl i64 %30, 2
  %32 = call ptr @llvm.load.relative.i64(ptr @mistakes.rel, i64 %31)
  call fastcc void @put_text(ptr noundef %32)
  br label %47

33:                                               ; preds = %19
  %34 = icmp ult i64 %23, 6148914694099828736
  %35 = mul i64 %23, -5196132140153214731
  %36 = add i64 %35, 1033847239
  %37 = lshr i64 %36, 32
  br i1 %34, label %38, label %42

38:                                               ; preds = %33
  %39 = mul nuw nsw i64 %37, 100000
  %40 = lshr i64 %39, 32
  %41 = trunc nuw nsw i64 %40 to i32
  call fastcc void @put_number(i32 noundef %41)
  br label %47

42:                                               ; preds = %33
  %43 = mul nuw nsw i64 %37, 11
  %44 = lshr i64 %43, 32
  %45 = shl i64 %44, 2
  %46 = call ptr @llvm.load.relative.i64(ptr @fields.rel, i64 %45)
  call fastcc void @put_text(ptr noundef %46)
  br label %47

47:                                               ; preds = %42, %38, %25
  %48 = phi i64 [ %36, %42 ], [ %36, %38 ], [ %27, %25 ]
  %49 = icmp eq i32 %21, 1
  br i1 %49, label %52, label %50

50:                                               ; preds = %47
  call fastcc void @put_text(ptr noundef nonnull @.str.1)
  %51 = add nsw i32 %21, -1
  br label %19

52:                                               ; preds = %47
  %53 = mul i64 %48, -5196132140153214731
  %54 = add i64 %53, 1033847239
  %55 = lshr i64 %54, 62
  %56 = shl i64 %55, 2
  %57 = call ptr @llvm.load.relative.i64(ptr @endings.rel, i64 %56)
  call fastcc void @put_text(ptr noundef %57)
  %58 = load i64, ptr @table, align 8, !tbaa !8
  %59 = icmp ult i64 %58, 10000
  br i1 %59, label %10, label %60, !llvm.loop !11

60:                                               ; preds = %52
  store i64 %54, ptr %1, align 8
  call fastcc void @damage(ptr noundef %1)
  %61 = load i64, ptr %1, align 8, !tbaa !13
  %62 = mul i64 %61, -5196132140153214731
  %63 = add i64 %62, 1033847239
  store i64 %63, ptr %1, align 8, !tbaa !13
  %64 = lshr i64 %63, 61
  %65 = load i64, ptr @table, align 8, !tbaa !8
  %66 = sub i64 %65, %64
  store i64 %66, ptr @table, align 8, !tbaa !8
  call void @csv_profile(ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 noundef %66, ptr noundef nonnull %2) #10
  %67 = call fastcc i64 @mix_bytes(i64 noundef %9, ptr noundef %2)
  %68 = load i64, ptr @table, align 8, !tbaa !8
  %69 = call i64 @csv_scan(ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 noundef %68) #10
  %70 = xor i64 %69, %67
  %71 = mul i64 %70, -6535674981071522169
  %72 = lshr i64 %71, 31
  %73 = load i64, ptr @table, align 8, !tbaa !8
  %74 = call i64 @utf8_scan(ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 noundef %73) #10
  %75 = xor i64 %74, %72
  %76 = xor i64 %75, %71
  %77 = mul i64 %76, -6535674981071522169
  %78 = lshr i64 %77, 31
  %79 = xor i64 %78, %77
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #10
  %80 = add nuw nsw i32 %8, 1
  %81 = icmp eq i32 %80, 200
  br i1 %81, label %4, label %6, !llvm.loop !15
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @damage(ptr noundef nonnull captures(none) %0) unnamed_addr #3 {
  %2 = load i64, ptr @table, align 8, !tbaa !8
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %94, label %4

4:                                                ; preds = %1
  %5 = and i64 %2, 4294967295
  %6 = load i64, ptr %0, align 8, !tbaa !13
  %7 = mul i64 %6, -5196132140153214731
  %8 = add i64 %7, 1033847239
  %9 = lshr i64 %8, 32
  %10 = mul nuw i64 %9, %5
  %11 = lshr i64 %10, 32
  %12 = mul i64 %8, -5196132140153214731
  %13 = add i64 %12, 1033847239
  store i64 %13, ptr %0, align 8, !tbaa !13
  %14 = lshr i64 %13, 32
  %15 = trunc i64 %14 to i8
  %16 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %11
  store i8 %15, ptr %16, align 1, !tbaa !16
  %17 = load i64, ptr %0, align 8, !tbaa !13
  %18 = mul i64 %17, -5196132140153214731
  %19 = add i64 %18, 1033847239
  %20 = lshr i64 %19, 32
  %21 = mul nuw i64 %20, %5
  %22 = lshr i64 %21, 32
  %23 = mul i64 %19, -5196132140153214731
  %24 = add i64 %23, 1033847239
  store i64 %24, ptr %0, align 8, !tbaa !13
  %25 = lshr i64 %24, 32
  %26 = trunc i64 %25 to i8
  %27 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %22
  store i8 %26, ptr %27, align 1, !tbaa !16
  %28 = load i64, ptr %0, align 8, !tbaa !13
  %29 = mul i64 %28, -5196132140153214731
  %30 = add i64 %29, 1033847239
  %31 = lshr i64 %30, 32
  %32 = mul nuw i64 %31, %5
  %33 = lshr i64 %32, 32
  %34 = mul i64 %30, -5196132140153214731
  %35 = add i64 %34, 1033847239
  store i64 %35, ptr %0, align 8, !tbaa !13
  %36 = lshr i64 %35, 32
  %37 = trunc i64 %36 to i8
  %38 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %33
  store i8 %37, ptr %38, align 1, !tbaa !16
  %39 = load i64, ptr %0, align 8, !tbaa !13
  %40 = mul i64 %39, -5196132140153214731
  %41 = add i64 %40, 1033847239
  %42 = lshr i64 %41, 32
  %43 = mul nuw i64 %42, %5
  %44 = lshr i64 %43, 32
  %45 = mul i64 %41, -5196132140153214731
  %46 = add i64 %45, 1033847239
  store i64 %46, ptr %0, align 8, !tbaa !13
  %47 = lshr i64 %46, 32
  %48 = trunc i64 %47 to i8
  %49 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %44
  store i8 %48, ptr %49, align 1, !tbaa !16
  %50 = load i64, ptr %0, align 8, !tbaa !13
  %51 = mul i64 %50, -5196132140153214731
  %52 = add i64 %51, 1033847239
  %53 = lshr i64 %52, 32
  %54 = mul nuw i64 %53, %5
  %55 = lshr i64 %54, 32
  %56 = mul i64 %52, -5196132140153214731
  %57 = add i64 %56, 1033847239
  store i64 %57, ptr %0, align 8, !tbaa !13
  %58 = lshr i64 %57, 32
  %59 = trunc i64 %58 to i8
  %60 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %55
  store i8 %59, ptr %60, align 1, !tbaa !16
  %61 = load i64, ptr %0, align 8, !tbaa !13
  %62 = mul i64 %61, -5196132140153214731
  %63 = add i64 %62, 1033847239
  %64 = lshr i64 %63, 32
  %65 = mul nuw i64 %64, %5
  %66 = lshr i64 %65, 32
  %67 = mul i64 %63, -5196132140153214731
  %68 = add i64 %67, 1033847239
  store i64 %68, ptr %0, align 8, !tbaa !13
  %69 = lshr i64 %68, 32
  %70 = trunc i64 %69 to i8
  %71 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %66
  store i8 %70, ptr %71, align 1, !tbaa !16
  %72 = load i64, ptr %0, align 8, !tbaa !13
  %73 = mul i64 %72, -5196132140153214731
  %74 = add i64 %73, 1033847239
  %75 = lshr i64 %74, 32
  %76 = mul nuw i64 %75, %5
  %77 = lshr i64 %76, 32
  %78 = mul i64 %74, -5196132140153214731
  %79 = add i64 %78, 1033847239
  store i64 %79, ptr %0, align 8, !tbaa !13
  %80 = lshr i64 %79, 32
  %81 = trunc i64 %80 to i8
  %82 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %77
  store i8 %81, ptr %82, align 1, !tbaa !16
  %83 = load i64, ptr %0, align 8, !tbaa !13
  %84 = mul i64 %83, -5196132140153214731
  %85 = add i64 %84, 1033847239
  %86 = lshr i64 %85, 32
  %87 = mul nuw i64 %86, %5
  %88 = lshr i64 %87, 32
  %89 = mul i64 %85, -5196132140153214731
  %90 = add i64 %89, 1033847239
  store i64 %90, ptr %0, align 8, !tbaa !13
  %91 = lshr i64 %90, 32
  %92 = trunc i64 %91 to i8
  %93 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %88
  store i8 %92, ptr %93, align 1, !tbaa !16
  br label %94

94:                                               ; preds = %4, %1
  ret void
}

declare void @csv_profile(ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #4

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef nonnull readonly captures(none) %1) unnamed_addr #5 {
  br label %3

3:                                                ; preds = %3, %2
  %4 = phi i64 [ %0, %2 ], [ %23, %3 ]
  %5 = phi ptr [ %1, %2 ], [ %25, %3 ]
  %6 = phi i64 [ 2140, %2 ], [ %24, %3 ]
  %7 = load i64, ptr %5, align 1
  %8 = xor i64 %7, %4
  %9 = mul i64 %8, -6535674981071522169
  %10 = lshr i64 %9, 31
  %11 = getelementptr inbounds nuw i8, ptr %5, i64 8
  %12 = load i64, ptr %11, align 1
  %13 = xor i64 %10, %12
  %14 = xor i64 %13, %9
  %15 = mul i64 %14, -6535674981071522169
  %16 = lshr i64 %15, 31
  %17 = getelementptr inbounds nuw i8, ptr %5, i64 16
  %18 = load i64, ptr %17, align 1
  %19 = xor i64 %16, %18
  %20 = xor i64 %19, %15
  %21 = mul i64 %20, -6535674981071522169
  %22 = lshr i64 %21, 31
  %23 = xor i64 %22, %21
  %24 = add nsw i64 %6, -24
  %25 = getelementptr inbounds nuw i8, ptr %5, i64 24
  %26 = icmp sgt i64 %6, 31
  br i1 %26, label %3, label %27, !llvm.loop !17

27:                                               ; preds = %3
  %28 = getelementptr i8, ptr %1, i64 2136
  %29 = load i8, ptr %28, align 1, !tbaa !16
  %30 = zext i8 %29 to i64
  %31 = xor i64 %23, %30
  %32 = mul i64 %31, -6535674981071522169
  %33 = lshr i64 %32, 31
  %34 = getelementptr i8, ptr %1, i64 2137
  %35 = load i8, ptr %34, align 1, !tbaa !16
  %36 = zext i8 %35 to i64
  %37 = xor i64 %33, %36
  %38 = xor i64 %37, %32
  %39 = mul i64 %38, -6535674981071522169
  %40 = lshr i64 %39, 31
  %41 = getelementptr i8, ptr %1, i64 2138
  %42 = load i8, ptr %41, align 1, !tbaa !16
  %43 = zext i8 %42 to i64
  %44 = xor i64 %40, %43
  %45 = xor i64 %44, %39
  %46 = mul i64 %45, -6535674981071522169
  %47 = lshr i64 %46, 31
  %48 = getelementptr i8, ptr %1, i64 2139
  %49 = load i8, ptr %48, align 1, !tbaa !16
  %50 = zext i8 %49 to i64
  %51 = xor i64 %47, %50
  %52 = xor i64 %51, %46
  %53 = mul i64 %52, -6535674981071522169
  %54 = lshr i64 %53, 31
  %55 = xor i64 %54, %53
  ret i64 %55
}

declare i64 @csv_scan(ptr noundef, i64 noundef) local_unnamed_addr #4

declare i64 @utf8_scan(ptr noundef, i64 noundef) local_unnamed_addr #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_text(ptr noundef readonly captures(none) %0) unnamed_addr #6 {
  %2 = load i8, ptr %0, align 1, !tbaa !16
  %3 = icmp eq i8 %2, 0
  br i1 %3, label %19, label %4

4:                                                ; preds = %1
  %5 = load i64, ptr @table, align 8
  br label %6

6:                                                ; preds = %4, %15
  %7 = phi i8 [ %17, %15 ], [ %2, %4 ]
  %8 = phi ptr [ %10, %15 ], [ %0, %4 ]
  %9 = phi i64 [ %16, %15 ], [ %5, %4 ]
  %10 = getelementptr inbounds nuw i8, ptr %8, i64 1
  %11 = icmp ult i64 %9, 65536
  br i1 %11, label %12, label %15

12:                                               ; preds = %6
  %13 = add nuw nsw i64 %9, 1
  store i64 %13, ptr @table, align 8, !tbaa !8
  %14 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %9
  store i8 %7, ptr %14, align 1, !tbaa !16
  br label %15

15:                                               ; preds = %6, %12
  %16 = phi i64 [ %9, %6 ], [ %13, %12 ]
  %17 = load i8, ptr %10, align 1, !tbaa !16
  %18 = icmp eq i8 %17, 0
  br i1 %18, label %19, label %6, !llvm.loop !18

19:                                               ; preds = %15, %1
  ret void
}

; Function Attrs: nofree noinline nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_number(i32 noundef range(i32 0, -1) %0) unnamed_addr #7 {
  %2 = icmp ugt i32 %0, 9
  br i1 %2, label %3, label %5

3:                                                ; preds = %1
  %4 = udiv i32 %0, 10
  tail call fastcc void @put_number(i32 noundef %4)
  br label %5

5:                                                ; preds = %3, %1
  %6 = load i64, ptr @table, align 8, !tbaa !8
  %7 = icmp ult i64 %6, 65536
  br i1 %7, label %8, label %15

8:                                                ; preds = %5
  %9 = urem i32 %0, 10
  %10 = zext nneg i32 %9 to i64
  %11 = getelementptr inbounds nuw i8, ptr @.str.11, i64 %10
  %12 = load i8, ptr %11, align 1, !tbaa !16
  %13 = add nuw nsw i64 %6, 1
  store i64 %13, ptr @table, align 8, !tbaa !8
  %14 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @table, i64 8), i64 %6
  store i8 %12, ptr %14, align 1, !tbaa !16
  br label %15

15:                                               ; preds = %5, %8
  ret void
}

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #8

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare ptr @llvm.load.relative.i64(ptr, i64) #9

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #6 = { nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #7 = { nofree noinline nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #8 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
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
!13 = !{!14, !10, i64 0}
!14 = !{!"", !10, i64 0}
!15 = distinct !{!15, !12}
!16 = !{!6, !6, i64 0}
!17 = distinct !{!17, !12}
!18 = distinct !{!18, !12}
