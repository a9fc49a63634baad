; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Buffer = type { i64, [65536 x i8] }

@source = internal global %struct.Buffer zeroinitializer, align 8
@faults = internal unnamed_addr constant [11 x ptr] [ptr @.str.1, ptr @.str.2, ptr @.str.3, ptr @.str.4, ptr @.str.5, ptr @.str.6, ptr @.str.7, ptr @.str.8, ptr @.str.9, ptr @.str.10, ptr @.str.11], align 16
@statements = internal unnamed_addr constant [10 x ptr] [ptr @.str.12, ptr @.str.13, ptr @.str.14, ptr @.str.15, ptr @.str.16, ptr @.str.17, ptr @.str.18, ptr @.str.19, ptr @.str.20, ptr @.str.21], align 16
@.str = private unnamed_addr constant [3 x i8] c"vm\00", align 1
@.str.1 = private unnamed_addr constant [7 x i8] c"1 0 / \00", align 1
@.str.2 = private unnamed_addr constant [3 x i8] c"+ \00", align 1
@.str.3 = private unnamed_addr constant [3 x i8] c": \00", align 1
@.str.4 = private unnamed_addr constant [3 x i8] c". \00", align 1
@.str.5 = private unnamed_addr constant [4 x i8] c"=k \00", align 1
@.str.6 = private unnamed_addr constant [5 x i8] c"[ ] \00", align 1
@.str.7 = private unnamed_addr constant [5 x i8] c"999 \00", align 1
@.str.8 = private unnamed_addr constant [4 x i8] c"=? \00", align 1
@.str.9 = private unnamed_addr constant [3 x i8] c"~ \00", align 1
@.str.10 = private unnamed_addr constant [7 x i8] c"[ 1 ^ \00", align 1
@.str.11 = private unnamed_addr constant [5 x i8] c"[ @ \00", align 1
@.str.12 = private unnamed_addr constant [14 x i8] c"a b + 7 + =a \00", align 1
@.str.13 = private unnamed_addr constant [15 x i8] c"a 31 * c - =b \00", align 1
@.str.14 = private unnamed_addr constant [9 x i8] c"b : * . \00", align 1
@.str.15 = private unnamed_addr constant [14 x i8] c"a b 3 + / =c \00", align 1
@.str.16 = private unnamed_addr constant [9 x i8] c"c a < . \00", align 1
@.str.17 = private unnamed_addr constant [8 x i8] c"(idle) \00", align 1
@.str.18 = private unnamed_addr constant [35 x i8] c"20 =i [ a i * 5 + =a i 1 - : =i ] \00", align 1
@.str.19 = private unnamed_addr constant [34 x i8] c"9 =j [ b j + : . =b j 1 - : =j ] \00", align 1
@.str.20 = private unnamed_addr constant [22 x i8] c"[ d 1 + =d ; d 3 < ] \00", align 1
@.str.21 = private unnamed_addr constant [20 x i8] c"[ e 1 + : =e . ; @ \00", align 1
@.str.22 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
  %1 = alloca [256 x i8], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #6
  br label %4

2:                                                ; preds = %52
  %3 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.22, ptr noundef nonnull @.str, i64 noundef %58)
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #6
  ret i32 0

4:                                                ; preds = %0, %52
  %5 = phi i64 [ 0, %0 ], [ %58, %52 ]
  %6 = phi i32 [ 0, %0 ], [ %59, %52 ]
  %7 = phi i64 [ 4, %0 ], [ %53, %52 ]
  store i64 0, ptr @source, align 8, !tbaa !8
  %8 = mul i64 %7, -5196132140153214731
  %9 = add i64 %8, 1033847239
  %10 = lshr i64 %9, 32
  %11 = mul nuw nsw i64 %10, 20
  %12 = lshr i64 %11, 32
  %13 = trunc nuw nsw i64 %12 to i32
  %14 = add nuw nsw i32 %13, 4
  br label %26

15:                                               ; preds = %26
  %16 = load i64, ptr @source, align 8, !tbaa !8
  %17 = call i32 @vm_compile(ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @source, i64 8), i64 noundef %16, ptr noundef nonnull %1) #6
  %18 = zext i32 %17 to i64
  %19 = xor i64 %5, %18
  %20 = mul i64 %19, -6535674981071522169
  %21 = lshr i64 %20, 31
  %22 = xor i64 %21, %20
  %23 = call fastcc i64 @mix_bytes(i64 noundef %22, ptr noundef %1)
  %24 = and i32 %6, 7
  %25 = icmp eq i32 %24, 0
  br i1 %25, label %43, label %52

26:                                               ; preds = %4, %26
  %27 = phi i32 [ %14, %4 ], [ %41, %26 ]
  %28 = phi i64 [ %9, %4 ], [ %33, %26 ]
  %29 = mul i64 %28, -5196132140153214731
  %30 = add i64 %29, 1033847239
  %31 = icmp ult i64 %30, 1537228675672440832
  %32 = mul i64 %30, -5196132140153214731
  %33 = add i64 %32, 1033847239
  %34 = lshr i64 %33, 32
  %35 = select i1 %31, i64 11, i64 10
  %36 = select i1 %31, ptr @faults, ptr @statements
  %37 = mul nuw nsw i64 %34, %35
  %38 = lshr i64 %37, 32
  %39 = getelementptr inbounds nuw ptr, ptr %36, i64 %38
  %40 = load ptr, ptr %39, align 8, !tbaa !11
  call fastcc void @put_text(ptr noundef %40)
  %41 = add nsw i32 %27, -1
  %42 = icmp eq i32 %41, 0
  br i1 %42, label %15, label %26, !llvm.loop !14

43:                                               ; preds = %15
  %44 = mul i64 %33, -5196132140153214731
  %45 = add i64 %44, 1033847239
  %46 = lshr i64 %45, 58
  %47 = mul i64 %45, -5196132140153214731
  %48 = add i64 %47, 1033847239
  %49 = lshr i64 %48, 59
  %50 = trunc nuw nsw i64 %49 to i8
  %51 = getelementptr inbounds nuw i8, ptr %1, i64 %46
  store i8 %50, ptr %51, align 1, !tbaa !16
  br label %52

52:                                               ; preds = %43, %15
  %53 = phi i64 [ %48, %43 ], [ %33, %15 ]
  %54 = call i64 @vm_run(ptr noundef nonnull %1, i32 noundef 1500) #6
  %55 = xor i64 %54, %23
  %56 = mul i64 %55, -6535674981071522169
  %57 = lshr i64 %56, 31
  %58 = xor i64 %57, %56
  %59 = add nuw nsw i32 %6, 1
  %60 = icmp eq i32 %59, 5000
  br i1 %60, label %2, label %4, !llvm.loop !17
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_text(ptr noundef readonly captures(none) %0) unnamed_addr #2 {
  %2 = load i8, ptr %0, align 1, !tbaa !16
  %3 = icmp eq i8 %2, 0
  br i1 %3, label %19, label %4

4:                                                ; preds = %1
  %5 = load i64, ptr @source, align 8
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
  store i64 %13, ptr @source, align 8, !tbaa !8
  %14 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @source, i64 8), i64 %9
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

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare i32 @vm_compile(ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #3

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef nonnull readonly captures(none) %1) unnamed_addr #4 {
  br label %3

3:                                                ; preds = %3, %2
  %4 = phi i64 [ %0, %2 ], [ %53, %3 ]
  %5 = phi ptr [ %1, %2 ], [ %55, %3 ]
  %6 = phi i64 [ 256, %2 ], [ %54, %3 ]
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
  %23 = getelementptr inbounds nuw i8, ptr %5, i64 24
  %24 = load i64, ptr %23, align 1
  %25 = xor i64 %22, %24
  %26 = xor i64 %25, %21
  %27 = mul i64 %26, -6535674981071522169
  %28 = lshr i64 %27, 31
  %29 = getelementptr inbounds nuw i8, ptr %5, i64 32
  %30 = load i64, ptr %29, align 1
  %31 = xor i64 %28, %30
  %32 = xor i64 %31, %27
  %33 = mul i64 %32, -6535674981071522169
  %34 = lshr i64 %33, 31
  %35 = getelementptr inbounds nuw i8, ptr %5, i64 40
  %36 = load i64, ptr %35, align 1
  %37 = xor i64 %34, %36
  %38 = xor i64 %37, %33
  %39 = mul i64 %38, -6535674981071522169
  %40 = lshr i64 %39, 31
  %41 = getelementptr inbounds nuw i8, ptr %5, i64 48
  %42 = load i64, ptr %41, align 1
  %43 = xor i64 %40, %42
  %44 = xor i64 %43, %39
  %45 = mul i64 %44, -6535674981071522169
  %46 = lshr i64 %45, 31
  %47 = getelementptr inbounds nuw i8, ptr %5, i64 56
  %48 = load i64, ptr %47, align 1
  %49 = xor i64 %46, %48
  %50 = xor i64 %49, %45
  %51 = mul i64 %50, -6535674981071522169
  %52 = lshr i64 %51, 31
  %53 = xor i64 %52, %51
  %54 = add nsw i64 %6, -64
  %55 = getelementptr inbounds nuw i8, ptr %5, i64 64
  %56 = icmp eq i64 %54, 0
  br i1 %56, label %57, label %3, !llvm.loop !19

57:                                               ; preds = %3
  ret i64 %53
}

declare i64 @vm_run(ptr noundef, i32 noundef) local_unnamed_addr #3

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #5

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #6 = { nounwind }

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
!16 = !{!6, !6, i64 0}
!17 = distinct !{!17, !15}
!18 = distinct !{!18, !15}
!19 = distinct !{!19, !15}
