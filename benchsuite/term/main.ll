; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Buffer = type { i64, [65536 x i8] }
%struct.Screen = type { [16 x [32 x i8]], [16 x [32 x i8]], i32, i32, i32, i32, i32 }
%struct.Rng = type { i64 }

@output = internal global %struct.Buffer zeroinitializer, align 8
@sequences = internal unnamed_addr constant [14 x ptr] [ptr @.str.1, ptr @.str.2, ptr @.str.3, ptr @.str.4, ptr @.str.5, ptr @.str.6, ptr @.str.7, ptr @.str.8, ptr @.str.9, ptr @.str.10, ptr @.str.11, ptr @.str.12, ptr @.str.13, ptr @.str.14], align 16
@words = internal unnamed_addr constant [7 x ptr] [ptr @.str.15, ptr @.str.16, ptr @.str.17, ptr @.str.18, ptr @.str.19, ptr @.str.20, ptr @.str.21], align 16
@screen = internal global %struct.Screen zeroinitializer, align 4
@patterns.rel = internal unnamed_addr constant [9 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.22 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.23 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.24 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.25 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.26 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.27 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.28 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.29 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.30 to i64), i64 ptrtoint (ptr @patterns.rel to i64)) to i32)], align 4
@.str = private unnamed_addr constant [5 x i8] c"term\00", align 1
@.str.1 = private unnamed_addr constant [5 x i8] c"\1B[0m\00", align 1
@.str.2 = private unnamed_addr constant [8 x i8] c"\1B[1;31m\00", align 1
@.str.3 = private unnamed_addr constant [12 x i8] c"\1B[38;5;208m\00", align 1
@.str.4 = private unnamed_addr constant [13 x i8] c"\1B[1;2;3;4;5m\00", align 1
@.str.5 = private unnamed_addr constant [4 x i8] c"\1B[K\00", align 1
@.str.6 = private unnamed_addr constant [5 x i8] c"\1B[2A\00", align 1
@.str.7 = private unnamed_addr constant [8 x i8] c"\1B[12;7H\00", align 1
@.str.8 = private unnamed_addr constant [7 x i8] c"\1B[?25l\00", align 1
@.str.9 = private unnamed_addr constant [5 x i8] c"\1B[5n\00", align 1
@.str.10 = private unnamed_addr constant [11 x i8] c"\1B]0;title\07\00", align 1
@.str.11 = private unnamed_addr constant [10 x i8] c"\1B]2;a\1Bb\1B\\\00", align 1
@.str.12 = private unnamed_addr constant [4 x i8] c"\1B(B\00", align 1
@.str.13 = private unnamed_addr constant [3 x i8] c"\1Bc\00", align 1
@.str.14 = private unnamed_addr constant [4 x i8] c"\1B\1B=\00", align 1
@.str.15 = private unnamed_addr constant [7 x i8] c"build \00", align 1
@.str.16 = private unnamed_addr constant [8 x i8] c"main.c \00", align 1
@.str.17 = private unnamed_addr constant [4 x i8] c"ok\0A\00", align 1
@.str.18 = private unnamed_addr constant [10 x i8] c"error 42 \00", align 1
@.str.19 = private unnamed_addr constant [5 x i8] c"a*b \00", align 1
@.str.20 = private unnamed_addr constant [2 x i8] c"\09\00", align 1
@.str.21 = private unnamed_addr constant [2 x i8] c"\0A\00", align 1
@.str.22 = private unnamed_addr constant [9 x i8] c"*main.?*\00", align 1
@.str.23 = private unnamed_addr constant [7 x i8] c"build*\00", align 1
@.str.24 = private unnamed_addr constant [14 x i8] c"*[0-9][0-9] *\00", align 1
@.str.25 = private unnamed_addr constant [7 x i8] c"*a\\*b*\00", align 1
@.str.26 = private unnamed_addr constant [11 x i8] c"[!a-m]*ok*\00", align 1
@.str.27 = private unnamed_addr constant [7 x i8] c"*e*r*r\00", align 1
@.str.28 = private unnamed_addr constant [6 x i8] c"*[xyz\00", align 1
@.str.29 = private unnamed_addr constant [8 x i8] c"*[z-a]*\00", align 1
@.str.30 = private unnamed_addr constant [5 x i8] c"ok*\\\00", align 1
@.str.31 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
  %1 = alloca %struct.Rng, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #8
  br label %4

2:                                                ; preds = %32
  %3 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.31, ptr noundef nonnull @.str, i64 noundef %52)
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #8
  ret i32 0

4:                                                ; preds = %0, %32
  %5 = phi i64 [ 7, %0 ], [ %40, %32 ]
  %6 = phi i32 [ 0, %0 ], [ %33, %32 ]
  %7 = phi i64 [ 0, %0 ], [ %52, %32 ]
  store i64 0, ptr @output, align 8, !tbaa !8
  br label %8

8:                                                ; preds = %4, %8
  %9 = phi i64 [ %5, %4 ], [ %14, %8 ]
  %10 = mul i64 %9, -5196132140153214731
  %11 = add i64 %10, 1033847239
  %12 = icmp ult i64 %11, 4611686018427387904
  %13 = mul i64 %11, -5196132140153214731
  %14 = add i64 %13, 1033847239
  %15 = lshr i64 %14, 32
  %16 = select i1 %12, i64 14, i64 7
  %17 = select i1 %12, ptr @sequences, ptr @words
  %18 = mul nuw nsw i64 %15, %16
  %19 = lshr i64 %18, 32
  %20 = getelementptr inbounds nuw ptr, ptr %17, i64 %19
  %21 = load ptr, ptr %20, align 8, !tbaa !11
  tail call fastcc void @put_text(ptr noundef %21)
  %22 = load i64, ptr @output, align 8, !tbaa !8
  %23 = icmp ult i64 %22, 800
  br i1 %23, label %8, label %24, !llvm.loop !14

24:                                               ; preds = %8
  store i64 %14, ptr %1, align 8, !tbaa !16
  call fastcc void @damage(ptr noundef %1)
  %25 = load i64, ptr @output, align 8, !tbaa !8
  %26 = load i64, ptr %1, align 8, !tbaa !16
  %27 = mul i64 %26, -5196132140153214731
  %28 = add i64 %27, 1033847239
  %29 = lshr i64 %28, 62
  %30 = sub i64 %25, %29
  tail call void @term_write(ptr noundef nonnull @screen, ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @output, i64 8), i64 noundef %30) #8
  %31 = tail call fastcc i64 @mix_bytes(i64 noundef %7)
  br label %35

32:                                               ; preds = %35
  store i64 %40, ptr %1, align 8, !tbaa !16
  %33 = add nuw nsw i32 %6, 1
  %34 = icmp eq i32 %33, 5000
  br i1 %34, label %2, label %4, !llvm.loop !18

35:                                               ; preds = %24, %35
  %36 = phi i64 [ 0, %24 ], [ %53, %35 ]
  %37 = phi i64 [ %31, %24 ], [ %52, %35 ]
  %38 = phi i64 [ %28, %24 ], [ %40, %35 ]
  %39 = mul i64 %38, -5196132140153214731
  %40 = add i64 %39, 1033847239
  %41 = lshr i64 %40, 32
  %42 = mul nuw nsw i64 %41, 9
  %43 = lshr i64 %42, 32
  %44 = shl i64 %43, 2
  %45 = call ptr @llvm.load.relative.i64(ptr @patterns.rel, i64 %44)
  %46 = getelementptr inbounds nuw [32 x i8], ptr @screen, i64 %36
  %47 = tail call i32 @glob_match(ptr noundef %45, ptr noundef nonnull %46, i64 noundef 32) #8
  %48 = sext i32 %47 to i64
  %49 = xor i64 %37, %48
  %50 = mul i64 %49, -6535674981071522169
  %51 = lshr i64 %50, 31
  %52 = xor i64 %51, %50
  %53 = add nuw nsw i64 %36, 1
  %54 = icmp eq i64 %53, 16
  br i1 %54, label %32, label %35, !llvm.loop !19
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_text(ptr noundef readonly captures(none) %0) unnamed_addr #2 {
  %2 = load i8, ptr %0, align 1, !tbaa !20
  %3 = icmp eq i8 %2, 0
  br i1 %3, label %19, label %4

4:                                                ; preds = %1
  %5 = load i64, ptr @output, align 8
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
  store i64 %13, ptr @output, align 8, !tbaa !8
  %14 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @output, i64 8), i64 %9
  store i8 %7, ptr %14, align 1, !tbaa !20
  br label %15

15:                                               ; preds = %6, %12
  %16 = phi i64 [ %9, %6 ], [ %13, %12 ]
  %17 = load i8, ptr %10, align 1, !tbaa !20
  %18 = icmp eq i8 %17, 0
  br i1 %18, label %19, label %6, !llvm.loop !21

19:                                               ; preds = %15, %1
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @damage(ptr noundef nonnull captures(none) %0) unnamed_addr #3 {
  %2 = load i64, ptr @output, align 8, !tbaa !8
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %39, label %4

4:                                                ; preds = %1
  %5 = and i64 %2, 4294967295
  %6 = load i64, ptr %0, align 8, !tbaa !16
  %7 = mul i64 %6, -5196132140153214731
  %8 = add i64 %7, 1033847239
  %9 = lshr i64 %8, 32
  %10 = mul nuw i64 %9, %5
  %11 = lshr i64 %10, 32
  %12 = mul i64 %8, -5196132140153214731
  %13 = add i64 %12, 1033847239
  store i64 %13, ptr %0, align 8, !tbaa !16
  %14 = lshr i64 %13, 32
  %15 = trunc i64 %14 to i8
  %16 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @output, i64 8), i64 %11
  store i8 %15, ptr %16, align 1, !tbaa !20
  %17 = load i64, ptr %0, align 8, !tbaa !16
  %18 = mul i64 %17, -5196132140153214731
  %19 = add i64 %18, 1033847239
  %20 = lshr i64 %19, 32
  %21 = mul nuw i64 %20, %5
  %22 = lshr i64 %21, 32
  %23 = mul i64 %19, -5196132140153214731
  %24 = add i64 %23, 1033847239
  store i64 %24, ptr %0, align 8, !tbaa !16
  %25 = lshr i64 %24, 32
  %26 = trunc i64 %25 to i8
  %27 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @output, i64 8), i64 %22
  store i8 %26, ptr %27, align 1, !tbaa !20
  %28 = load i64, ptr %0, align 8, !tbaa !16
  %29 = mul i64 %28, -5196132140153214731
  %30 = add i64 %29, 1033847239
  %31 = lshr i64 %30, 32
  %32 = mul nuw i64 %31, %5
  %33 = lshr i64 %32, 32
  %34 = mul i64 %30, -5196132140153214731
  %35 = add i64 %34, 1033847239
  store i64 %35, ptr %0, align 8, !tbaa !16
  %36 = lshr i64 %35, 32
  %37 = trunc i64 %36 to i8
  %38 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @output, i64 8), i64 %33
  store i8 %37, ptr %38, align 1, !tbaa !20
  br label %39

39:                                               ; preds = %4, %1
  ret void
}

declare void @term_write(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

; Function Attrs: nofree noinline norecurse nosync nounwind memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0) unnamed_addr #5 {
  br label %2

2:                                                ; preds = %2, %1
  %3 = phi i64 [ %0, %1 ], [ %34, %2 ]
  %4 = phi ptr [ @screen, %1 ], [ %36, %2 ]
  %5 = phi i64 [ 1044, %1 ], [ %35, %2 ]
  %6 = load i64, ptr %4, align 1
  %7 = xor i64 %6, %3
  %8 = mul i64 %7, -6535674981071522169
  %9 = lshr i64 %8, 31
  %10 = getelementptr inbounds nuw i8, ptr %4, i64 8
  %11 = load i64, ptr %10, align 1
  %12 = xor i64 %9, %11
  %13 = xor i64 %12, %8
  %14 = mul i64 %13, -6535674981071522169
  %15 = lshr i64 %14, 31
  %16 = getelementptr inbounds nuw i8, ptr %4, i64 16
  %17 = load i64, ptr %16, align 1
  %18 = xor i64 %15, %17
  %19 = xor i64 %18, %14
  %20 = mul i64 %19, -6535674981071522169
  %21 = lshr i64 %20, 31
  %22 = getelementptr inbounds nuw i8, ptr %4, i64 24
  %23 = load i64, ptr %22, align 1
  %24 = xor i64 %21, %23
  %25 = xor i64 %24, %20
  %26 = mul i64 %25, -6535674981071522169
  %27 = lshr i64 %26, 31
  %28 = getelementptr inbounds nuw i8, ptr %4, i64 32
  %29 = load i64, ptr %28, align 1
  %30 = xor i64 %27, %29
  %31 = xor i64 %30, %26
  %32 = mul i64 %31, -6535674981071522169
  %33 = lshr i64 %32, 31
  %34 = xor i64 %33, %32
  %35 = add nsw i64 %5, -40
  %36 = getelementptr inbounds nuw i8, ptr %4, i64 40
  %37 = icmp sgt i64 %5, 47
  br i1 %37, label %2, label %38, !llvm.loop !22

38:                                               ; preds = %2
  %39 = load i8, ptr getelementptr inbounds nuw (i8, ptr @screen, i64 1040), align 4, !tbaa !20
  %40 = zext i8 %39 to i64
  %41 = xor i64 %34, %40
  %42 = mul i64 %41, -6535674981071522169
  %43 = lshr i64 %42, 31
  %44 = load i8, ptr getelementptr inbounds nuw (i8, ptr @screen, i64 1041), align 1, !tbaa !20
  %45 = zext i8 %44 to i64
  %46 = xor i64 %43, %45
  %47 = xor i64 %46, %42
  %48 = mul i64 %47, -6535674981071522169
  %49 = lshr i64 %48, 31
  %50 = load i8, ptr getelementptr inbounds nuw (i8, ptr @screen, i64 1042), align 2, !tbaa !20
  %51 = zext i8 %50 to i64
  %52 = xor i64 %49, %51
  %53 = xor i64 %52, %48
  %54 = mul i64 %53, -6535674981071522169
  %55 = lshr i64 %54, 31
  %56 = load i8, ptr getelementptr inbounds nuw (i8, ptr @screen, i64 1043), align 1, !tbaa !20
  %57 = zext i8 %56 to i64
  %58 = xor i64 %55, %57
  %59 = xor i64 %58, %54
  %60 = mul i64 %59, -6535674981071522169
  %61 = lshr i64 %60, 31
  %62 = xor i64 %61, %60
  ret i64 %62
}

declare i32 @glob_match(ptr noundef, ptr noundef, i64 noundef) local_unnamed_addr #4

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #6

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare ptr @llvm.load.relative.i64(ptr, i64) #7

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { nofree noinline norecurse nosync nounwind memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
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
!11 = !{!12, !12, i64 0}
!12 = !{!"p1 omnipotent char", !13, i64 0}
!13 = !{!"any pointer", !6, i64 0}
!14 = distinct !{!14, !15}
!15 = !{!"llvm.loop.mustprogress"}
!16 = !{!17, !10, i64 0}
!17 = !{!"", !10, i64 0}
!18 = distinct !{!18, !15}
!19 = distinct !{!19, !15}
!20 = !{!6, !6, i64 0}
!21 = distinct !{!21, !15}
!22 = distinct !{!22, !15}
