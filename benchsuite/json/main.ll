; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Buffer = type { i64, [65536 x i8] }
%struct.Rng = type { i64 }

@document = internal global %struct.Buffer zeroinitializer, align 8
@.str = private unnamed_addr constant [6 x i8] c"extra\00", align 1
@.str.1 = private unnamed_addr constant [5 x i8] c"json\00", align 1
@scalars.rel = internal unnamed_addr constant [14 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.8 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.9 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.10 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.11 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.12 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.13 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.14 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.15 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.16 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.17 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.18 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.19 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.20 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.21 to i64), i64 ptrtoint (ptr @scalars.rel to i64)) to i32)], align 4
@.str.2 = private unnamed_addr constant [2 x i8] c"{\00", align 1
@.str.3 = private unnamed_addr constant [2 x i8] c"[\00", align 1
@keys.rel = internal unnamed_addr constant [4 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.22 to i64), i64 ptrtoint (ptr @keys.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.23 to i64), i64 ptrtoint (ptr @keys.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.24 to i64), i64 ptrtoint (ptr @keys.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.25 to i64), i64 ptrtoint (ptr @keys.rel to i64)) to i32)], align 4
@.str.4 = private unnamed_addr constant [3 x i8] c", \00", align 1
@.str.5 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@.str.6 = private unnamed_addr constant [3 x i8] c"}\0A\00", align 1
@.str.7 = private unnamed_addr constant [3 x i8] c"]\0A\00", align 1
@.str.8 = private unnamed_addr constant [5 x i8] c"true\00", align 1
@.str.9 = private unnamed_addr constant [6 x i8] c"false\00", align 1
@.str.10 = private unnamed_addr constant [5 x i8] c"null\00", align 1
@.str.11 = private unnamed_addr constant [2 x i8] c"0\00", align 1
@.str.12 = private unnamed_addr constant [6 x i8] c"-0.25\00", align 1
@.str.13 = private unnamed_addr constant [5 x i8] c"1984\00", align 1
@.str.14 = private unnamed_addr constant [8 x i8] c"6.02e23\00", align 1
@.str.15 = private unnamed_addr constant [5 x i8] c"1E-9\00", align 1
@.str.16 = private unnamed_addr constant [7 x i8] c"12e+10\00", align 1
@.str.17 = private unnamed_addr constant [3 x i8] c"\22\22\00", align 1
@.str.18 = private unnamed_addr constant [13 x i8] c"\22some words\22\00", align 1
@.str.19 = private unnamed_addr constant [21 x i8] c"\22tab\\tand \\\22quote\\\22\22\00", align 1
@.str.20 = private unnamed_addr constant [12 x i8] c"\22caf\\u00e9\22\00", align 1
@.str.21 = private unnamed_addr constant [15 x i8] c"\22\\ud83d\\ude00\22\00", align 1
@.str.22 = private unnamed_addr constant [6 x i8] c"\22id\22:\00", align 1
@.str.23 = private unnamed_addr constant [9 x i8] c"\22name\22: \00", align 1
@.str.24 = private unnamed_addr constant [11 x i8] c"\22items\22 : \00", align 1
@.str.25 = private unnamed_addr constant [8 x i8] c"\22a\\/b\22:\00", align 1
@.str.26 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
  %1 = alloca %struct.Rng, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #8
  store i64 2, ptr %1, align 8
  br label %4

2:                                                ; preds = %22
  %3 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.26, ptr noundef nonnull @.str.1, i64 noundef %28)
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #8
  ret i32 0

4:                                                ; preds = %0, %22
  %5 = phi i32 [ 0, %0 ], [ %29, %22 ]
  %6 = phi i64 [ 0, %0 ], [ %28, %22 ]
  store i64 0, ptr @document, align 8, !tbaa !8
  call fastcc void @put_value(ptr noundef %1, i32 noundef 0)
  %7 = and i32 %5, 3
  %8 = icmp eq i32 %7, 0
  br i1 %8, label %9, label %10

9:                                                ; preds = %4
  call fastcc void @damage(ptr noundef %1)
  br label %10

10:                                               ; preds = %9, %4
  %11 = and i32 %5, 15
  switch i32 %11, label %22 [
    i32 1, label %12
    i32 2, label %21
  ]

12:                                               ; preds = %10
  %13 = load i64, ptr @document, align 8, !tbaa !8
  %14 = load i64, ptr %1, align 8, !tbaa !11
  %15 = mul i64 %14, -5196132140153214731
  %16 = add i64 %15, 1033847239
  store i64 %16, ptr %1, align 8, !tbaa !11
  %17 = lshr i64 %16, 32
  %18 = and i64 %13, 4294967295
  %19 = mul nuw i64 %17, %18
  %20 = lshr i64 %19, 32
  store i64 %20, ptr @document, align 8, !tbaa !8
  br label %22

21:                                               ; preds = %10
  tail call fastcc void @put_text(ptr noundef nonnull @.str)
  br label %22

22:                                               ; preds = %12, %10, %21
  %23 = load i64, ptr @document, align 8, !tbaa !8
  %24 = tail call i64 @json_tokenize(ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @document, i64 8), i64 noundef %23) #8
  %25 = xor i64 %24, %6
  %26 = mul i64 %25, -6535674981071522169
  %27 = lshr i64 %26, 31
  %28 = xor i64 %27, %26
  %29 = add nuw nsw i32 %5, 1
  %30 = icmp eq i32 %29, 30000
  br i1 %30, label %2, label %4, !llvm.loop !13
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nofree nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_value(ptr noundef nonnull captures(none) %0, i32 noundef %1) unnamed_addr #2 {
  %3 = load i64, ptr %0, align 8, !tbaa !11
  %4 = mul i64 %3, -5196132140153214731
  %5 = add i64 %4, 1033847239
  %6 = lshr i64 %5, 61
  %7 = trunc nuw nsw i64 %6 to i32
  %8 = icmp ne i32 %1, 0
  %9 = zext i1 %8 to i32
  %10 = add i32 %1, %9
  %11 = icmp ugt i32 %10, %7
  %12 = mul i64 %5, -5196132140153214731
  %13 = add i64 %12, 1033847239
  store i64 %13, ptr %0, align 8, !tbaa !11
  br i1 %11, label %14, label %20

14:                                               ; preds = %2
  %15 = lshr i64 %13, 32
  %16 = mul nuw nsw i64 %15, 14
  %17 = lshr i64 %16, 32
  %18 = shl i64 %17, 2
  %19 = call ptr @llvm.load.relative.i64(ptr @scalars.rel, i64 %18)
  br label %49

20:                                               ; preds = %2
  %21 = icmp sgt i64 %13, -1
  %22 = select i1 %21, ptr @.str.3, ptr @.str.2
  tail call fastcc void @put_text(ptr noundef nonnull %22)
  %23 = load i64, ptr %0, align 8, !tbaa !11
  %24 = mul i64 %23, -5196132140153214731
  %25 = add i64 %24, 1033847239
  store i64 %25, ptr %0, align 8, !tbaa !11
  %26 = lshr i64 %25, 32
  %27 = mul nuw nsw i64 %26, 5
  %28 = lshr i64 %27, 32
  %29 = icmp eq i64 %28, 0
  br i1 %29, label %33, label %30

30:                                               ; preds = %20
  %31 = trunc nuw nsw i64 %28 to i32
  %32 = add i32 %1, 1
  br label %35

33:                                               ; preds = %44, %20
  %34 = select i1 %21, ptr @.str.7, ptr @.str.6
  br label %49

35:                                               ; preds = %30, %44
  %36 = phi i32 [ %31, %30 ], [ %47, %44 ]
  br i1 %21, label %44, label %37

37:                                               ; preds = %35
  %38 = load i64, ptr %0, align 8, !tbaa !11
  %39 = mul i64 %38, -5196132140153214731
  %40 = add i64 %39, 1033847239
  store i64 %40, ptr %0, align 8, !tbaa !11
  %41 = lshr i64 %40, 62
  %42 = shl i64 %41, 2
  %43 = call ptr @llvm.load.relative.i64(ptr @keys.rel, i64 %42)
  tail call fastcc void @put_text(ptr noundef %43)
  br label %44

44:                                               ; preds = %37, %35
  tail call fastcc void @put_value(ptr noundef %0, i32 noundef %32)
  %45 = icmp eq i32 %36, 1
  %46 = select i1 %45, ptr @.str.5, ptr @.str.4
  tail call fastcc void @put_text(ptr noundef nonnull %46)
  %47 = add nsw i32 %36, -1
  %48 = icmp eq i32 %47, 0
  br i1 %48, label %33, label %35, !llvm.loop !15

49:                                               ; preds = %33, %14
  %50 = phi ptr [ %34, %33 ], [ %19, %14 ]
  tail call fastcc void @put_text(ptr noundef %50)
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @damage(ptr noundef nonnull captures(none) %0) unnamed_addr #3 {
  %2 = load i64, ptr @document, align 8, !tbaa !8
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %17, label %4

4:                                                ; preds = %1
  %5 = and i64 %2, 4294967295
  %6 = load i64, ptr %0, align 8, !tbaa !11
  %7 = mul i64 %6, -5196132140153214731
  %8 = add i64 %7, 1033847239
  %9 = lshr i64 %8, 32
  %10 = mul nuw i64 %9, %5
  %11 = lshr i64 %10, 32
  %12 = mul i64 %8, -5196132140153214731
  %13 = add i64 %12, 1033847239
  store i64 %13, ptr %0, align 8, !tbaa !11
  %14 = lshr i64 %13, 32
  %15 = trunc i64 %14 to i8
  %16 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @document, i64 8), i64 %11
  store i8 %15, ptr %16, align 1, !tbaa !16
  br label %17

17:                                               ; preds = %1, %4
  ret void
}

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_text(ptr noundef readonly captures(none) %0) unnamed_addr #4 {
  %2 = load i8, ptr %0, align 1, !tbaa !16
  %3 = icmp eq i8 %2, 0
  br i1 %3, label %19, label %4

4:                                                ; preds = %1
  %5 = load i64, ptr @document, align 8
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
  store i64 %13, ptr @document, align 8, !tbaa !8
  %14 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @document, i64 8), i64 %9
  store i8 %7, ptr %14, align 1, !tbaa !16
  br label %15

15:                                               ; preds = %6, %12
  %16 = phi i64 [ %9, %6 ], [ %13, %12 ]
  %17 = load i8, ptr %10, align 1, !tbaa !16
  %18 = icmp eq i8 %17, 0
  br i1 %18, label %19, label %6, !llvm.loop !17

19:                                               ; preds = %15, %1
  ret void
}

declare i64 @json_tokenize(ptr noundef, i64 noundef) local_unnamed_addr #5

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #6

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare ptr @llvm.load.relative.i64(ptr, i64) #7

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nofree nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #6 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #7 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #8 = { nounwind }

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
!11 = !{!12, !10, i64 0}
!12 = !{!"", !10, i64 0}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.mustprogress"}
!15 = distinct !{!15, !14}
!16 = !{!6, !6, i64 0}
!17 = distinct !{!17, !14}
