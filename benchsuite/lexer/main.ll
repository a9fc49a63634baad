; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Buffer = type { i64, [65536 x i8] }
%struct.Token = type { i32, i32, i32 }
%struct.Rng = type { i64 }

@source = internal global %struct.Buffer zeroinitializer, align 8
@tokens = internal global [65536 x %struct.Token] zeroinitializer, align 16
@.str = private unnamed_addr constant [6 x i8] c"lexer\00", align 1
@fragments.rel = internal unnamed_addr constant [28 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.1 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.2 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.3 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.4 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.5 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.6 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.7 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.8 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.9 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.10 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.11 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.12 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.13 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.14 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.15 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.16 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.17 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.18 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.19 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.20 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.21 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.22 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.23 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.24 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.25 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.26 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.27 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.28 to i64), i64 ptrtoint (ptr @fragments.rel to i64)) to i32)], align 4
@prefixes.rel = internal unnamed_addr constant [8 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.29 to i64), i64 ptrtoint (ptr @prefixes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.29 to i64), i64 ptrtoint (ptr @prefixes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.30 to i64), i64 ptrtoint (ptr @prefixes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.31 to i64), i64 ptrtoint (ptr @prefixes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.32 to i64), i64 ptrtoint (ptr @prefixes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.33 to i64), i64 ptrtoint (ptr @prefixes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.34 to i64), i64 ptrtoint (ptr @prefixes.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.35 to i64), i64 ptrtoint (ptr @prefixes.rel to i64)) to i32)], align 4
@.str.1 = private unnamed_addr constant [7 x i8] c"while \00", align 1
@.str.2 = private unnamed_addr constant [8 x i8] c"return \00", align 1
@.str.3 = private unnamed_addr constant [6 x i8] c"count\00", align 1
@.str.4 = private unnamed_addr constant [8 x i8] c"_next2 \00", align 1
@.str.5 = private unnamed_addr constant [12 x i8] c"buffer_size\00", align 1
@.str.6 = private unnamed_addr constant [2 x i8] c"(\00", align 1
@.str.7 = private unnamed_addr constant [2 x i8] c")\00", align 1
@.str.8 = private unnamed_addr constant [3 x i8] c"{\0A\00", align 1
@.str.9 = private unnamed_addr constant [3 x i8] c"}\0A\00", align 1
@.str.10 = private unnamed_addr constant [3 x i8] c";\0A\00", align 1
@.str.11 = private unnamed_addr constant [3 x i8] c", \00", align 1
@.str.12 = private unnamed_addr constant [5 x i8] c" += \00", align 1
@.str.13 = private unnamed_addr constant [5 x i8] c" << \00", align 1
@.str.14 = private unnamed_addr constant [5 x i8] c" && \00", align 1
@.str.15 = private unnamed_addr constant [4 x i8] c" / \00", align 1
@.str.16 = private unnamed_addr constant [5 x i8] c" /= \00", align 1
@.str.17 = private unnamed_addr constant [2 x i8] c"-\00", align 1
@.str.18 = private unnamed_addr constant [2 x i8] c"*\00", align 1
@.str.19 = private unnamed_addr constant [5 x i8] c" == \00", align 1
@.str.20 = private unnamed_addr constant [13 x i8] c"\22plain text\22\00", align 1
@.str.21 = private unnamed_addr constant [5 x i8] c"'\\n'\00", align 1
@.str.22 = private unnamed_addr constant [20 x i8] c"\22a \\\22quoted\\\22 word\22\00", align 1
@.str.23 = private unnamed_addr constant [11 x i8] c"\22unclosed\0A\00", align 1
@.str.24 = private unnamed_addr constant [6 x i8] c"\22\\\FF\22 \00", align 1
@.str.25 = private unnamed_addr constant [15 x i8] c"// to the end\0A\00", align 1
@.str.26 = private unnamed_addr constant [13 x i8] c"/* a * b **/\00", align 1
@.str.27 = private unnamed_addr constant [16 x i8] c"/* two\0Alines */\00", align 1
@.str.28 = private unnamed_addr constant [4 x i8] c"\80\81 \00", align 1
@.str.29 = private unnamed_addr constant [2 x i8] c" \00", align 1
@.str.30 = private unnamed_addr constant [3 x i8] c" 0\00", align 1
@.str.31 = private unnamed_addr constant [4 x i8] c" 0x\00", align 1
@.str.32 = private unnamed_addr constant [4 x i8] c" 0.\00", align 1
@.str.33 = private unnamed_addr constant [5 x i8] c" 31.\00", align 1
@.str.34 = private unnamed_addr constant [4 x i8] c" 2e\00", align 1
@.str.35 = private unnamed_addr constant [7 x i8] c" 1.5e-\00", align 1
@.str.36 = private unnamed_addr constant [17 x i8] c"0123456789abcdef\00", align 1
@.str.37 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
  %1 = alloca %struct.Rng, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #9
  br label %4

2:                                                ; preds = %47
  %3 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.37, ptr noundef nonnull @.str, i64 noundef %48)
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #9
  ret i32 0

4:                                                ; preds = %0, %47
  %5 = phi i64 [ 1, %0 ], [ %38, %47 ]
  %6 = phi i32 [ 0, %0 ], [ %49, %47 ]
  %7 = phi i64 [ 0, %0 ], [ %48, %47 ]
  store i64 0, ptr @source, align 8, !tbaa !8
  br label %8

8:                                                ; preds = %31, %4
  %9 = phi i64 [ %32, %31 ], [ %5, %4 ]
  %10 = mul i64 %9, -5196132140153214731
  %11 = add i64 %10, 1033847239
  %12 = icmp ult i64 %11, 3689348818177884160
  %13 = mul i64 %11, -5196132140153214731
  %14 = add i64 %13, 1033847239
  br i1 %12, label %21, label %15

15:                                               ; preds = %8
  %16 = lshr i64 %14, 32
  %17 = mul nuw nsw i64 %16, 28
  %18 = lshr i64 %17, 32
  %19 = shl i64 %18, 2
  %20 = call ptr @llvm.load.relative.i64(ptr @fragments.rel, i64 %19)
  tail call fastcc void @put_text(ptr noundef %20)
  br label %31

21:                                               ; preds = %8
  %22 = lshr i64 %14, 61
  %23 = shl i64 %22, 2
  %24 = call ptr @llvm.load.relative.i64(ptr @prefixes.rel, i64 %23)
  tail call fastcc void @put_text(ptr noundef %24)
  %25 = mul i64 %14, -5196132140153214731
  %26 = add i64 %25, 1033847239
  %27 = lshr i64 %26, 32
  %28 = mul nuw nsw i64 %27, 5000
  %29 = lshr i64 %28, 32
  %30 = trunc nuw nsw i64 %29 to i32
  tail call fastcc void @put_number(i32 noundef %30)
  br label %31

31:                                               ; preds = %21, %15
  %32 = phi i64 [ %26, %21 ], [ %14, %15 ]
  %33 = load i64, ptr @source, align 8, !tbaa !8
  %34 = icmp ult i64 %33, 30000
  br i1 %34, label %8, label %35, !llvm.loop !11

35:                                               ; preds = %31
  store i64 %32, ptr %1, align 8, !tbaa !13
  call fastcc void @damage(ptr noundef nonnull %1)
  %36 = load i64, ptr %1, align 8, !tbaa !13
  %37 = mul i64 %36, -5196132140153214731
  %38 = add i64 %37, 1033847239
  store i64 %38, ptr %1, align 8, !tbaa !13
  %39 = lshr i64 %38, 60
  %40 = load i64, ptr @source, align 8, !tbaa !8
  %41 = sub i64 %40, %39
  store i64 %41, ptr @source, align 8, !tbaa !8
  %42 = tail call i64 @lex(ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @source, i64 8), i64 noundef %41, ptr noundef nonnull @tokens) #9
  %43 = mul i64 %42, 12
  %44 = tail call fastcc i64 @mix_bytes(i64 noundef %7, i64 noundef %43)
  %45 = getelementptr inbounds nuw i8, ptr @tokens, i64 %43
  %46 = icmp eq i64 %42, 0
  br i1 %46, label %47, label %51

47:                                               ; preds = %70, %35
  %48 = phi i64 [ %44, %35 ], [ %71, %70 ]
  %49 = add nuw nsw i32 %6, 1
  %50 = icmp eq i32 %49, 100
  br i1 %50, label %2, label %4, !llvm.loop !15

51:                                               ; preds = %35, %70
  %52 = phi ptr [ %72, %70 ], [ @tokens, %35 ]
  %53 = phi i64 [ %71, %70 ], [ %44, %35 ]
  %54 = load i32, ptr %52, align 4, !tbaa !16
  %55 = icmp eq i32 %54, 2
  br i1 %55, label %56, label %70

56:                                               ; preds = %51
  %57 = getelementptr inbounds nuw i8, ptr %52, i64 4
  %58 = load i32, ptr %57, align 4, !tbaa !18
  %59 = zext i32 %58 to i64
  %60 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @source, i64 8), i64 %59
  %61 = getelementptr inbounds nuw i8, ptr %52, i64 8
  %62 = load i32, ptr %61, align 4, !tbaa !19
  %63 = sub i32 %62, %58
  %64 = zext i32 %63 to i64
  %65 = tail call i64 @number_value(ptr noundef nonnull %60, i64 noundef %64) #9
  %66 = xor i64 %65, %53
  %67 = mul i64 %66, -6535674981071522169
  %68 = lshr i64 %67, 31
  %69 = xor i64 %68, %67
  br label %70

70:                                               ; preds = %51, %56
  %71 = phi i64 [ %69, %56 ], [ %53, %51 ]
  %72 = getelementptr inbounds nuw i8, ptr %52, i64 12
  %73 = icmp ult ptr %72, %45
  br i1 %73, label %51, label %47, !llvm.loop !20
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i64 @lex(ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, i64 noundef %1) unnamed_addr #3 {
  %3 = icmp ugt i64 %1, 7
  br i1 %3, label %4, label %33

4:                                                ; preds = %2
  %5 = add i64 %1, -8
  %6 = lshr i64 %5, 3
  %7 = add nuw nsw i64 %6, 1
  %8 = and i64 %7, 7
  %9 = and i64 %5, 56
  %10 = icmp eq i64 %9, 56
  br i1 %10, label %25, label %11

11:                                               ; preds = %4, %11
  %12 = phi i64 [ %20, %11 ], [ %0, %4 ]
  %13 = phi ptr [ %22, %11 ], [ @tokens, %4 ]
  %14 = phi i64 [ %21, %11 ], [ %1, %4 ]
  %15 = phi i64 [ %23, %11 ], [ 0, %4 ]
  %16 = load i64, ptr %13, align 1
  %17 = xor i64 %16, %12
  %18 = mul i64 %17, -6535674981071522169
  %19 = lshr i64 %18, 31
  %20 = xor i64 %19, %18
  %21 = add i64 %14, -8
  %22 = getelementptr inbounds nuw i8, ptr %13, i64 8
  %23 = add i64 %15, 1
  %24 = icmp eq i64 %23, %8
  br i1 %24, label %25, label %11, !llvm.loop !21

25:                                               ; preds = %11, %4
  %26 = phi i64 [ %0, %4 ], [ %20, %11 ]
  %27 = phi ptr [ @tokens, %4 ], [ %22, %11 ]
  %28 = phi i64 [ %1, %4 ], [ %21, %11 ]
  %29 = phi i64 [ poison, %4 ], [ %20, %11 ]
  %30 = phi i64 [ poison, %4 ], [ %21, %11 ]
  %31 = phi ptr [ poison, %4 ], [ %22, %11 ]
  %32 = icmp ult i64 %5, 56
  br i1 %32, label %33, label %62

33:                                               ; preds = %25, %62, %2
  %34 = phi i64 [ %1, %2 ], [ %30, %25 ], [ %113, %62 ]
  %35 = phi ptr [ @tokens, %2 ], [ %31, %25 ], [ %114, %62 ]
  %36 = phi i64 [ %0, %2 ], [ %29, %25 ], [ %112, %62 ]
  %37 = icmp eq i64 %34, 0
  br i1 %37, label %178, label %38

38:                                               ; preds = %33
  %39 = and i64 %34, 7
  %40 = icmp eq i64 %39, 0
  br i1 %40, label %56, label %41

41:                                               ; preds = %38, %41
  %42 = phi i64 [ %52, %41 ], [ %36, %38 ]
  %43 = phi ptr [ %46, %41 ], [ %35, %38 ]
  %44 = phi i64 [ %53, %41 ], [ %34, %38 ]
  %45 = phi i64 [ %54, %41 ], [ 0, %38 ]
  %46 = getelementptr inbounds nuw i8, ptr %43, i64 1
  %47 = load i8, ptr %43, align 1, !tbaa !23
  %48 = zext i8 %47 to i64
  %49 = xor i64 %42, %48
  %50 = mul i64 %49, -6535674981071522169
  %51 = lshr i64 %50, 31
  %52 = xor i64 %51, %50
  %53 = add nsw i64 %44, -1
  %54 = add i64 %45, 1
  %55 = icmp eq i64 %54, %39
  br i1 %55, label %56, label %41, !llvm.loop !24

56:                                               ; preds = %41, %38
  %57 = phi i64 [ poison, %38 ], [ %52, %41 ]
  %58 = phi i64 [ %36, %38 ], [ %52, %41 ]
  %59 = phi ptr [ %35, %38 ], [ %46, %41 ]
  %60 = phi i64 [ %34, %38 ], [ %53, %41 ]
  %61 = icmp ult i64 %34, 8
  br i1 %61, label %178, label %116

62:                                               ; preds = %25, %62
  %63 = phi i64 [ %112, %62 ], [ %26, %25 ]
  %64 = phi ptr [ %114, %62 ], [ %27, %25 ]
  %65 = phi i64 [ %113, %62 ], [ %28, %25 ]
  %66 = load i64, ptr %64, align 1
  %67 = xor i64 %66, %63
  %68 = mul i64 %67, -6535674981071522169
  %69 = lshr i64 %68, 31
  %70 = getelementptr inbounds nuw i8, ptr %64, i64 8
  %71 = load i64, ptr %70, align 1
  %72 = xor i64 %69, %71
  %73 = xor i64 %72, %68
  %74 = mul i64 %73, -6535674981071522169
  %75 = lshr i64 %74, 31
  %76 = getelementptr inbounds nuw i8, ptr %64, i64 16
  %77 = load i64, ptr %76, align 1
  %78 = xor i64 %75, %77
  %79 = xor i64 %78, %74
  %80 = mul i64 %79, -6535674981071522169
  %81 = lshr i64 %80, 31
  %82 = getelementptr inbounds nuw i8, ptr %64, i64 24
  %83 = load i64, ptr %82, align 1
  %84 = xor i64 %81, %83
  %85 = xor i64 %84, %80
  %86 = mul i64 %85, -6535674981071522169
  %87 = lshr i64 %86, 31
  %88 = getelementptr inbounds nuw i8, ptr %64, i64 32
  %89 = load i64, ptr %88, align 1
  %90 = xor i64 %87, %89
  %91 = xor i64 %90, %86
  %92 = mul i64 %91, -6535674981071522169
  %93 = lshr i64 %92, 31
  %94 = getelementptr inbounds nuw i8, ptr %64, i64 40
  %95 = load i64, ptr %94, align 1
  %96 = xor i64 %93, %95
  %97 = xor i64 %96, %92
  %98 = mul i64 %97, -6535674981071522169
  %99 = lshr i64 %98, 31
  %100 = getelementptr inbounds nuw i8, ptr %64, i64 48
  %101 = load i64, ptr %100, align 1
  %102 = xor i64 %99, %101
  %103 = xor i64 %102, %98
  %104 = mul i64 %103, -6535674981071522169
  %105 = lshr i64 %104, 31
  %106 = getelementptr inbounds nuw i8, ptr %64, i64 56
  %107 = load i64, ptr %106, align 1
  %108 = xor i64 %105, %107
  %109 = xor i64 %108, %104
  %110 = mul i64 %109, -6535674981071522169
  %111 = lshr i64 %110, 31
  %112 = xor i64 %111, %110
  %113 = add i64 %65, -64
  %114 = getelementptr inbounds nuw i8, ptr %64, i64 64
  %115 = icmp ugt i64 %113, 7
  br i1 %115, label %62, label %33, !llvm.loop !25

116:                                              ; preds = %56, %116
  %117 = phi i64 [ %175, %116 ], [ %58, %56 ]
  %118 = phi ptr [ %168, %116 ], [ %59, %56 ]
  %119 = phi i64 [ %176, %116 ], [ %60, %56 ]
  %120 = getelementptr inbounds nuw i8, ptr %118, i64 1
  %121 = load i8, ptr %118, align 1, !tbaa !23
  %122 = zext i8 %121 to i64
  %123 = xor i64 %117, %122
  %124 = mul i64 %123, -6535674981071522169
  %125 = lshr i64 %124, 31
  %126 = getelementptr inbounds nuw i8, ptr %118, i64 2
  %127 = load i8, ptr %120, align 1, !tbaa !23
  %128 = zext i8 %127 to i64
  %129 = xor i64 %125, %128
  %130 = xor i64 %129, %124
  %131 = mul i64 %130, -6535674981071522169
  %132 = lshr i64 %131, 31
  %133 = getelementptr inbounds nuw i8, ptr %118, i64 3
  %134 = load i8, ptr %126, align 1, !tbaa !23
  %135 = zext i8 %134 to i64
  %136 = xor i64 %132, %135
  %137 = xor i64 %136, %131
  %138 = mul i64 %137, -6535674981071522169
  %139 = lshr i64 %138, 31
  %140 = getelementptr inbounds nuw i8, ptr %118, i64 4
  %141 = load i8, ptr %133, align 1, !tbaa !23
  %142 = zext i8 %141 to i64
  %143 = xor i64 %139, %142
  %144 = xor i64 %143, %138
  %145 = mul i64 %144, -6535674981071522169
  %146 = lshr i64 %145, 31
  %147 = getelementptr inbounds nuw i8, ptr %118, i64 5
  %148 = load i8, ptr %140, align 1, !tbaa !23
  %149 = zext i8 %148 to i64
  %150 = xor i64 %146, %149
  %151 = xor i64 %150, %145
  %152 = mul i64 %151, -6535674981071522169
  %153 = lshr i64 %152, 31
  %154 = getelementptr inbounds nuw i8, ptr %118, i64 6
  %155 = load i8, ptr %147, align 1, !tbaa !23
  %156 = zext i8 %155 to i64
  %157 = xor i64 %153, %156
  %158 = xor i64 %157, %152
  %159 = mul i64 %158, -6535674981071522169
  %160 = lshr i64 %159, 31
  %161 = getelementptr inbounds nuw i8, ptr %118, i64 7
  %162 = load i8, ptr %154, align 1, !tbaa !23
  %163 = zext i8 %162 to i64
  %164 = xor i64 %160, %163
  %165 = xor i64 %164, %159
  %166 = mul i64 %165, -6535674981071522169
  %167 = lshr i64 %166, 31
  %168 = getelementptr inbounds nuw i8, ptr %118, i64 8
  %169 = load i8, ptr %161, align 1, !tbaa !23
  %170 = zext i8 %169 to i64
  %171 = xor i64 %167, %170
  %172 = xor i64 %171, %166
  %173 = mul i64 %172, -6535674981071522169
  %174 = lshr i64 %173, 31
  %175 = xor i64 %174, %173
  %176 = add nsw i64 %119, -8
  %177 = icmp eq i64 %176, 0
  br i1 %177, label %178, label %116, !llvm.loop !26

178:                                              ; preds = %56, %116, %33
  %179 = phi i64 [ %36, %33 ], [ %57, %56 ], [ %175, %116 ]
  ret i64 %179
}

declare i64 @number_value(ptr noundef, i64 noundef) local_unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_text(ptr noundef readonly captures(none) %0) unnamed_addr #4 {
  %2 = load i8, ptr %0, align 1, !tbaa !23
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
  store i8 %7, ptr %14, align 1, !tbaa !23
  br label %15

15:                                               ; preds = %6, %12
  %16 = phi i64 [ %9, %6 ], [ %13, %12 ]
  %17 = load i8, ptr %10, align 1, !tbaa !23
  %18 = icmp eq i8 %17, 0
  br i1 %18, label %19, label %6, !llvm.loop !27

19:                                               ; preds = %15, %1
  ret void
}

; Function Attrs: nofree noinline nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_number(i32 noundef range(i32 0, -1) %0) unnamed_addr #5 {
  %2 = icmp ugt i32 %0, 9
  br i1 %2, label %3, label %5

3:                                                ; preds = %1
  %4 = udiv i32 %0, 10
  tail call fastcc void @put_number(i32 noundef %4)
  br label %5

5:                                                ; preds = %3, %1
  %6 = load i64, ptr @source, align 8, !tbaa !8
  %7 = icmp ult i64 %6, 65536
  br i1 %7, label %8, label %15

8:                                                ; preds = %5
  %9 = urem i32 %0, 10
  %10 = zext nneg i32 %9 to i64
  %11 = getelementptr inbounds nuw i8, ptr @.str.36, i64 %10
  %12 = load i8, ptr %11, align 1, !tbaa !23
  %13 = add nuw nsw i64 %6, 1
  store i64 %13, ptr @source, align 8, !tbaa !8
  %14 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @source, i64 8), i64 %6
  store i8 %12, ptr %14, align 1, !tbaa !23
  br label %15

15:                                               ; preds = %5, %8
  ret void
}

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @damage(ptr noundef nonnull captures(none) %0) unnamed_addr #6 {
  %2 = load i64, ptr @source, align 8, !tbaa !8
  %3 = icmp eq i64 %2, 0
  %4 = and i64 %2, 4294967295
  br i1 %3, label %42, label %5

5:                                                ; preds = %1, %5
  %6 = phi i32 [ %40, %5 ], [ 60, %1 ]
  %7 = load i64, ptr %0, align 8, !tbaa !13
  %8 = mul i64 %7, -5196132140153214731
  %9 = add i64 %8, 1033847239
  %10 = lshr i64 %9, 32
  %11 = mul nuw i64 %10, %4
  %12 = lshr i64 %11, 32
  %13 = mul i64 %9, -5196132140153214731
  %14 = add i64 %13, 1033847239
  store i64 %14, ptr %0, align 8, !tbaa !13
  %15 = lshr i64 %14, 32
  %16 = trunc i64 %15 to i8
  %17 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @source, i64 8), i64 %12
  store i8 %16, ptr %17, align 1, !tbaa !23
  %18 = load i64, ptr %0, align 8, !tbaa !13
  %19 = mul i64 %18, -5196132140153214731
  %20 = add i64 %19, 1033847239
  %21 = lshr i64 %20, 32
  %22 = mul nuw i64 %21, %4
  %23 = lshr i64 %22, 32
  %24 = mul i64 %20, -5196132140153214731
  %25 = add i64 %24, 1033847239
  store i64 %25, ptr %0, align 8, !tbaa !13
  %26 = lshr i64 %25, 32
  %27 = trunc i64 %26 to i8
  %28 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @source, i64 8), i64 %23
  store i8 %27, ptr %28, align 1, !tbaa !23
  %29 = load i64, ptr %0, align 8, !tbaa !13
  %30 = mul i64 %29, -5196132140153214731
  %31 = add i64 %30, 1033847239
  %32 = lshr i64 %31, 32
  %33 = mul nuw i64 %32, %4
  %34 = lshr i64 %33, 32
  %35 = mul i64 %31, -5196132140153214731
  %36 = add i64 %35, 1033847239
  store i64 %36, ptr %0, align 8, !tbaa !13
  %37 = lshr i64 %36, 32
  %38 = trunc i64 %37 to i8
  %39 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @source, i64 8), i64 %34
  store i8 %38, ptr %39, align 1, !tbaa !23
  %40 = add nsw i32 %6, -3
  %41 = icmp eq i32 %40, 0
  br i1 %41, label %42, label %5, !llvm.loop !28

42:                                               ; preds = %5, %1
  ret void
}

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #7

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare ptr @llvm.load.relative.i64(ptr, i64) #8

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { nofree noinline nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #6 = { nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #7 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #8 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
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
!8 = !{!9, !10, i64 0}
!9 = !{!"", !10, i64 0, !6, i64 8}
!10 = !{!"long", !6, i64 0}
!11 = distinct !{!11, !12}
!12 = !{!"llvm.loop.mustprogress"}
!13 = !{!14, !10, i64 0}
!14 = !{!"", !10, i64 0}
!15 = distinct !{!15, !12}
!16 = !{!17, !5, i64 0}
!17 = !{!"", !5, i64 0, !5, i64 4, !5, i64 8}
!18 = !{!17, !5, i64 4}
!19 = !{!17, !5, i64 8}
!20 = distinct !{!20, !12}
!21 = distinct !{!21, !22}
!22 = !{!"llvm.loop.unroll.disable"}
!23 = !{!6, !6, i64 0}
!24 = distinct !{!24, !22}
!25 = distinct !{!25, !12}
!26 = distinct !{!26, !12}
!27 = distinct !{!27, !12}
!28 = distinct !{!28, !12}
