; ModuleID = 'tokenize.c'
source_filename = "tokenize.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@__const.json_tokenize.stack = private unnamed_addr constant [7 x i32] [i32 10, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0], align 16
@.str = private unnamed_addr constant [5 x i8] c"true\00", align 1
@.str.1 = private unnamed_addr constant [5 x i8] c"null\00", align 1
@.str.2 = private unnamed_addr constant [6 x i8] c"false\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i64 @json_tokenize(ptr noundef %0, i64 noundef %1) local_unnamed_addr #0 {
  %3 = alloca [7 x i32], align 16
  %4 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #5
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 16 dereferenceable(28) %3, ptr noundef nonnull align 16 dereferenceable(28) @__const.json_tokenize.stack, i64 28, i1 false)
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #5
  store i64 0, ptr %4, align 8, !tbaa !8
  %5 = icmp eq i64 %1, 0
  br i1 %5, label %154, label %6

6:                                                ; preds = %2, %144
  %7 = phi i64 [ %147, %144 ], [ 0, %2 ]
  %8 = phi i64 [ %146, %144 ], [ 0, %2 ]
  %9 = phi i32 [ %145, %144 ], [ 2, %2 ]
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 %8
  %11 = load i8, ptr %10, align 1, !tbaa !10
  switch i8 %11, label %14 [
    i8 32, label %12
    i8 10, label %12
  ]

12:                                               ; preds = %6, %6
  %13 = add nuw i64 %8, 1
  br label %144, !llvm.loop !11

14:                                               ; preds = %6
  switch i32 %9, label %144 [
    i32 2, label %15
    i32 3, label %72
    i32 4, label %75
    i32 5, label %87
    i32 6, label %90
    i32 7, label %101
    i32 8, label %105
    i32 9, label %118
    i32 10, label %131
    i32 11, label %138
  ]

15:                                               ; preds = %14
  %16 = icmp eq i8 %11, 91
  switch i8 %11, label %35 [
    i8 123, label %17
    i8 91, label %17
    i8 34, label %30
  ]

17:                                               ; preds = %15, %15
  %18 = icmp eq i64 %7, 6
  br i1 %18, label %19, label %24

19:                                               ; preds = %17
  %20 = load i64, ptr %4, align 8, !tbaa !8
  %21 = xor i64 %8, %20
  %22 = xor i64 %21, -1
  %23 = mul i64 %22, -6535674981071522169
  br label %154

24:                                               ; preds = %17
  %25 = select i1 %16, i32 4, i32 8
  %26 = add i64 %7, 1
  %27 = getelementptr inbounds nuw i32, ptr %3, i64 %26
  store i32 %25, ptr %27, align 4, !tbaa !4
  %28 = add nuw i64 %8, 1
  %29 = select i1 %16, i32 3, i32 5
  br label %144

30:                                               ; preds = %15
  %31 = add nuw i64 %8, 1
  %32 = getelementptr inbounds nuw i8, ptr %0, i64 %31
  %33 = sub i64 %1, %31
  %34 = call i64 @json_string(ptr noundef nonnull %32, i64 noundef %33, ptr noundef nonnull %4) #5
  br label %56

35:                                               ; preds = %15
  %36 = or i8 %11, 32
  %37 = add i8 %36, -123
  %38 = icmp ult i8 %37, -26
  %39 = sub i64 %1, %8
  br i1 %38, label %54, label %40

40:                                               ; preds = %35
  %41 = icmp ugt i64 %39, 3
  br i1 %41, label %42, label %56

42:                                               ; preds = %40
  %43 = call i32 @bcmp(ptr noundef nonnull readonly dereferenceable(4) %10, ptr noundef nonnull dereferenceable(4) @.str, i64 4)
  %44 = icmp eq i32 %43, 0
  br i1 %44, label %56, label %45

45:                                               ; preds = %42
  %46 = call i32 @bcmp(ptr noundef nonnull readonly dereferenceable(4) %10, ptr noundef nonnull dereferenceable(4) @.str.1, i64 4)
  %47 = icmp eq i32 %46, 0
  br i1 %47, label %56, label %48

48:                                               ; preds = %45
  %49 = icmp eq i64 %39, 4
  br i1 %49, label %56, label %50

50:                                               ; preds = %48
  %51 = call i32 @bcmp(ptr noundef nonnull readonly dereferenceable(5) %10, ptr noundef nonnull dereferenceable(5) @.str.2, i64 5)
  %52 = icmp eq i32 %51, 0
  %53 = select i1 %52, i64 5, i64 0
  br label %56

54:                                               ; preds = %35
  %55 = call i64 @json_number(ptr noundef nonnull %10, i64 noundef %39) #5
  br label %56

56:                                               ; preds = %50, %48, %45, %42, %40, %54, %30
  %57 = phi i64 [ %31, %30 ], [ %8, %54 ], [ %8, %40 ], [ %8, %42 ], [ %8, %45 ], [ %8, %48 ], [ %8, %50 ]
  %58 = phi i64 [ %34, %30 ], [ %55, %54 ], [ 0, %40 ], [ 4, %42 ], [ 4, %45 ], [ 0, %48 ], [ %53, %50 ]
  %59 = load i64, ptr %4, align 8, !tbaa !8
  %60 = shl i64 %58, 8
  %61 = zext i8 %11 to i64
  %62 = or disjoint i64 %60, %61
  %63 = xor i64 %62, %59
  %64 = mul i64 %63, -6535674981071522169
  %65 = lshr i64 %64, 31
  %66 = xor i64 %65, %64
  store i64 %66, ptr %4, align 8, !tbaa !8
  %67 = add i64 %58, %57
  %68 = icmp eq i64 %58, 0
  br i1 %68, label %144, label %69

69:                                               ; preds = %56
  %70 = getelementptr inbounds nuw i32, ptr %3, i64 %7
  %71 = load i32, ptr %70, align 4, !tbaa !4
  br label %144

72:                                               ; preds = %14
  %73 = icmp eq i8 %11, 93
  %74 = select i1 %73, i32 9, i32 2
  br label %144

75:                                               ; preds = %14
  %76 = icmp eq i8 %11, 44
  br i1 %76, label %77, label %84

77:                                               ; preds = %75
  %78 = load i64, ptr %4, align 8, !tbaa !8
  %79 = add nuw i64 %8, 1
  %80 = xor i64 %78, %8
  %81 = mul i64 %80, -6535674981071522169
  %82 = lshr i64 %81, 31
  %83 = xor i64 %82, %81
  store i64 %83, ptr %4, align 8, !tbaa !8
  br label %144

84:                                               ; preds = %75
  %85 = icmp eq i8 %11, 93
  %86 = select i1 %85, i32 9, i32 11
  br label %144

87:                                               ; preds = %14
  %88 = icmp eq i8 %11, 125
  %89 = select i1 %88, i32 9, i32 6
  br label %144

90:                                               ; preds = %14
  %91 = add nuw i64 %8, 1
  %92 = icmp eq i8 %11, 34
  br i1 %92, label %93, label %144

93:                                               ; preds = %90
  %94 = getelementptr inbounds nuw i8, ptr %0, i64 %91
  %95 = sub i64 %1, %91
  %96 = call i64 @json_string(ptr noundef nonnull %94, i64 noundef %95, ptr noundef nonnull %4) #5
  %97 = freeze i64 %96
  %98 = add i64 %97, %91
  %99 = icmp eq i64 %97, 0
  %100 = select i1 %99, i32 11, i32 7
  br label %144

101:                                              ; preds = %14
  %102 = add nuw i64 %8, 1
  %103 = icmp eq i8 %11, 58
  %104 = select i1 %103, i32 2, i32 11
  br label %144

105:                                              ; preds = %14
  %106 = icmp eq i8 %11, 44
  br i1 %106, label %107, label %115

107:                                              ; preds = %105
  %108 = load i64, ptr %4, align 8, !tbaa !8
  %109 = add nuw i64 %8, 1
  %110 = add i64 %7, %8
  %111 = xor i64 %108, %110
  %112 = mul i64 %111, -6535674981071522169
  %113 = lshr i64 %112, 31
  %114 = xor i64 %113, %112
  store i64 %114, ptr %4, align 8, !tbaa !8
  br label %144

115:                                              ; preds = %105
  %116 = icmp eq i8 %11, 125
  %117 = select i1 %116, i32 9, i32 11
  br label %144

118:                                              ; preds = %14
  %119 = load i64, ptr %4, align 8, !tbaa !8
  %120 = add nuw i64 %8, 1
  %121 = shl i64 %8, 8
  %122 = zext i8 %11 to i64
  %123 = or disjoint i64 %121, %122
  %124 = xor i64 %119, %123
  %125 = mul i64 %124, -6535674981071522169
  %126 = lshr i64 %125, 31
  %127 = xor i64 %126, %125
  store i64 %127, ptr %4, align 8, !tbaa !8
  %128 = add i64 %7, -1
  %129 = getelementptr inbounds nuw i32, ptr %3, i64 %128
  %130 = load i32, ptr %129, align 4, !tbaa !4
  br label %144

131:                                              ; preds = %14
  %132 = load i64, ptr %4, align 8, !tbaa !8
  %133 = zext i8 %11 to i64
  %134 = xor i64 %132, %133
  %135 = mul i64 %134, -6535674981071522169
  %136 = lshr i64 %135, 31
  %137 = xor i64 %136, %135
  store i64 %137, ptr %4, align 8, !tbaa !8
  br label %144

138:                                              ; preds = %14
  %139 = load i64, ptr %4, align 8, !tbaa !8
  %140 = shl i64 %8, 8
  %141 = or i64 %140, %7
  %142 = xor i64 %139, %141
  %143 = mul i64 %142, -6535674981071522169
  br label %154

144:                                              ; preds = %93, %90, %24, %72, %87, %101, %118, %131, %14, %84, %77, %115, %107, %56, %69, %12
  %145 = phi i32 [ %9, %12 ], [ %100, %93 ], [ 11, %90 ], [ %9, %14 ], [ %29, %24 ], [ 11, %131 ], [ %74, %72 ], [ 2, %77 ], [ %86, %84 ], [ %89, %87 ], [ 11, %56 ], [ %104, %101 ], [ 6, %107 ], [ %117, %115 ], [ %130, %118 ], [ %71, %69 ]
  %146 = phi i64 [ %13, %12 ], [ %98, %93 ], [ %91, %90 ], [ %8, %14 ], [ %28, %24 ], [ %8, %131 ], [ %8, %72 ], [ %79, %77 ], [ %8, %84 ], [ %8, %87 ], [ %67, %56 ], [ %102, %101 ], [ %109, %107 ], [ %8, %115 ], [ %120, %118 ], [ %67, %69 ]
  %147 = phi i64 [ %7, %12 ], [ %7, %93 ], [ %7, %90 ], [ %7, %14 ], [ %26, %24 ], [ %7, %131 ], [ %7, %72 ], [ %7, %77 ], [ %7, %84 ], [ %7, %87 ], [ %7, %56 ], [ %7, %101 ], [ %7, %107 ], [ %7, %115 ], [ %128, %118 ], [ %7, %69 ]
  %148 = icmp ult i64 %146, %1
  br i1 %148, label %6, label %149

149:                                              ; preds = %144
  %150 = load i64, ptr %4, align 8, !tbaa !8
  %151 = zext i32 %145 to i64
  %152 = xor i64 %150, %151
  %153 = mul i64 %152, -6535674981071522169
  br label %154

154:                                              ; preds = %2, %149, %19, %138
  %155 = phi i64 [ %23, %19 ], [ %143, %138 ], [ 5375394111566507278, %2 ], [ %153, %149 ]
  %156 = lshr i64 %155, 31
  %157 = xor i64 %156, %155
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #5
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #5
  ret i64 %157
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

declare i64 @json_string(ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #3

declare i64 @json_number(ptr noundef, i64 noundef) local_unnamed_addr #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: read)
declare i32 @bcmp(ptr captures(none), ptr captures(none), i64) local_unnamed_addr #4

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: read) }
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
!8 = !{!9, !9, i64 0}
!9 = !{!"long", !6, i64 0}
!10 = !{!6, !6, i64 0}
!11 = distinct !{!11, !12}
!12 = !{!"llvm.loop.mustprogress"}
