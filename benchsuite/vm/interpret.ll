; ModuleID = 'interpret.c'
source_filename = "interpret.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i64 @vm_run(ptr noundef readonly captures(none) %0, i32 noundef %1) local_unnamed_addr #0 {
  %3 = alloca [18 x i32], align 16
  %4 = alloca [16 x i32], align 16
  %5 = alloca [4 x i8], align 1
  call void @llvm.lifetime.start.p0(ptr nonnull %3) #4
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(72) %3, i8 0, i64 72, i1 false)
  %6 = getelementptr inbounds nuw i8, ptr %3, i64 8
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #4
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(64) %4, i8 0, i64 64, i1 false)
  call void @llvm.lifetime.start.p0(ptr nonnull %5) #4
  %7 = icmp eq i32 %1, 0
  br i1 %7, label %186, label %8

8:                                                ; preds = %2, %171
  %9 = phi i64 [ %178, %171 ], [ 0, %2 ]
  %10 = phi i32 [ %177, %171 ], [ 0, %2 ]
  %11 = phi i32 [ %176, %171 ], [ 0, %2 ]
  %12 = phi i32 [ %175, %171 ], [ 0, %2 ]
  %13 = phi i32 [ %174, %171 ], [ 17, %2 ]
  %14 = phi i8 [ %173, %171 ], [ 0, %2 ]
  %15 = phi i32 [ %172, %171 ], [ %1, %2 ]
  switch i32 %13, label %162 [
    i32 17, label %16
    i32 2, label %30
    i32 3, label %36
    i32 13, label %45
    i32 18, label %52
    i32 4, label %58
    i32 8, label %72
    i32 9, label %80
    i32 10, label %88
    i32 11, label %96
    i32 12, label %106
    i32 19, label %115
    i32 14, label %121
    i32 6, label %133
    i32 7, label %144
    i32 5, label %151
    i32 15, label %155
    i32 16, label %180
  ]

16:                                               ; preds = %8
  %17 = add i32 %15, -1
  %18 = add i8 %14, 1
  %19 = zext i8 %14 to i64
  %20 = getelementptr inbounds nuw i8, ptr %0, i64 %19
  %21 = load i8, ptr %20, align 1, !tbaa !8
  %22 = zext nneg i8 %21 to i32
  %23 = icmp ugt i8 %21, 16
  br i1 %23, label %24, label %171

24:                                               ; preds = %16
  %25 = zext i8 %21 to i64
  %26 = xor i64 %9, %25
  %27 = mul i64 %26, -6535674981071522169
  %28 = lshr i64 %27, 31
  %29 = xor i64 %28, %27
  br label %191

30:                                               ; preds = %8
  %31 = add i8 %14, 1
  %32 = zext i8 %14 to i64
  %33 = getelementptr inbounds nuw i8, ptr %0, i64 %32
  %34 = load i8, ptr %33, align 1, !tbaa !8
  %35 = zext i8 %34 to i32
  br label %171

36:                                               ; preds = %8
  %37 = add i8 %14, 1
  %38 = zext i8 %14 to i64
  %39 = getelementptr inbounds nuw i8, ptr %0, i64 %38
  %40 = load i8, ptr %39, align 1, !tbaa !8
  %41 = and i8 %40, 15
  %42 = zext nneg i8 %41 to i64
  %43 = getelementptr inbounds nuw i32, ptr %4, i64 %42
  %44 = load i32, ptr %43, align 4, !tbaa !4
  br label %171

45:                                               ; preds = %8
  %46 = sext i32 %11 to i64
  %47 = getelementptr i32, ptr %6, i64 %46
  %48 = getelementptr i8, ptr %47, i64 -4
  %49 = load i32, ptr %48, align 4, !tbaa !4
  %50 = icmp sgt i32 %11, 0
  %51 = select i1 %50, i32 18, i32 20
  br label %171

52:                                               ; preds = %8
  %53 = icmp eq i32 %11, 16
  br i1 %53, label %171, label %54

54:                                               ; preds = %52
  %55 = add nsw i32 %11, 1
  %56 = sext i32 %11 to i64
  %57 = getelementptr inbounds i32, ptr %6, i64 %56
  store i32 %12, ptr %57, align 4, !tbaa !4
  br label %171

58:                                               ; preds = %8
  %59 = add nsw i32 %11, -1
  %60 = sext i32 %59 to i64
  %61 = getelementptr inbounds i32, ptr %6, i64 %60
  %62 = load i32, ptr %61, align 4, !tbaa !4
  %63 = add i8 %14, 1
  %64 = zext i8 %14 to i64
  %65 = getelementptr inbounds nuw i8, ptr %0, i64 %64
  %66 = load i8, ptr %65, align 1, !tbaa !8
  %67 = and i8 %66, 15
  %68 = zext nneg i8 %67 to i64
  %69 = getelementptr inbounds nuw i32, ptr %4, i64 %68
  store i32 %62, ptr %69, align 4, !tbaa !4
  %70 = icmp sgt i32 %11, 0
  %71 = select i1 %70, i32 17, i32 20
  br label %171

72:                                               ; preds = %8
  %73 = sext i32 %11 to i64
  %74 = getelementptr i32, ptr %6, i64 %73
  %75 = getelementptr i8, ptr %74, i64 -8
  %76 = load i32, ptr %75, align 4, !tbaa !4
  %77 = getelementptr i8, ptr %74, i64 -4
  %78 = load i32, ptr %77, align 4, !tbaa !4
  %79 = add i32 %78, %76
  br label %171

80:                                               ; preds = %8
  %81 = sext i32 %11 to i64
  %82 = getelementptr i32, ptr %6, i64 %81
  %83 = getelementptr i8, ptr %82, i64 -8
  %84 = load i32, ptr %83, align 4, !tbaa !4
  %85 = getelementptr i8, ptr %82, i64 -4
  %86 = load i32, ptr %85, align 4, !tbaa !4
  %87 = sub i32 %84, %86
  br label %171

88:                                               ; preds = %8
  %89 = sext i32 %11 to i64
  %90 = getelementptr i32, ptr %6, i64 %89
  %91 = getelementptr i8, ptr %90, i64 -8
  %92 = load i32, ptr %91, align 4, !tbaa !4
  %93 = getelementptr i8, ptr %90, i64 -4
  %94 = load i32, ptr %93, align 4, !tbaa !4
  %95 = mul i32 %94, %92
  br label %171

96:                                               ; preds = %8
  %97 = sext i32 %11 to i64
  %98 = getelementptr i32, ptr %6, i64 %97
  %99 = getelementptr i8, ptr %98, i64 -4
  %100 = load i32, ptr %99, align 4, !tbaa !4
  %101 = icmp eq i32 %100, 0
  br i1 %101, label %171, label %102

102:                                              ; preds = %96
  %103 = getelementptr i8, ptr %98, i64 -8
  %104 = load i32, ptr %103, align 4, !tbaa !4
  %105 = udiv i32 %104, %100
  br label %171

106:                                              ; preds = %8
  %107 = sext i32 %11 to i64
  %108 = getelementptr i32, ptr %6, i64 %107
  %109 = getelementptr i8, ptr %108, i64 -8
  %110 = load i32, ptr %109, align 4, !tbaa !4
  %111 = getelementptr i8, ptr %108, i64 -4
  %112 = load i32, ptr %111, align 4, !tbaa !4
  %113 = icmp ult i32 %110, %112
  %114 = zext i1 %113 to i32
  br label %171

115:                                              ; preds = %8
  %116 = add nsw i32 %11, -2
  %117 = zext i32 %12 to i64
  %118 = add i64 %9, %117
  %119 = icmp sgt i32 %11, 1
  %120 = select i1 %119, i32 18, i32 20
  br label %171

121:                                              ; preds = %8
  %122 = add nsw i32 %11, -1
  %123 = sext i32 %122 to i64
  %124 = getelementptr inbounds i32, ptr %6, i64 %123
  %125 = load i32, ptr %124, align 4, !tbaa !4
  %126 = zext i32 %125 to i64
  %127 = xor i64 %9, %126
  %128 = mul i64 %127, -6535674981071522169
  %129 = lshr i64 %128, 31
  %130 = xor i64 %129, %128
  %131 = icmp sgt i32 %11, 0
  %132 = select i1 %131, i32 17, i32 20
  br label %171

133:                                              ; preds = %8
  %134 = icmp eq i32 %11, 0
  br i1 %134, label %171, label %135

135:                                              ; preds = %133
  %136 = add nsw i32 %11, -1
  %137 = sext i32 %136 to i64
  %138 = getelementptr inbounds i32, ptr %6, i64 %137
  %139 = load i32, ptr %138, align 4, !tbaa !4
  %140 = icmp eq i32 %139, 0
  %141 = zext i1 %140 to i8
  %142 = add i8 %14, %141
  %143 = select i1 %140, i32 17, i32 5
  br label %171

144:                                              ; preds = %8
  %145 = icmp eq i32 %10, 4
  br i1 %145, label %171, label %146

146:                                              ; preds = %144
  %147 = add i8 %14, 1
  %148 = add nsw i32 %10, 1
  %149 = sext i32 %10 to i64
  %150 = getelementptr inbounds i8, ptr %5, i64 %149
  store i8 %147, ptr %150, align 1, !tbaa !8
  br label %171

151:                                              ; preds = %8
  %152 = zext i8 %14 to i64
  %153 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %154 = load i8, ptr %153, align 1, !tbaa !8
  br label %171

155:                                              ; preds = %8
  %156 = icmp eq i32 %10, 0
  br i1 %156, label %171, label %157

157:                                              ; preds = %155
  %158 = add nsw i32 %10, -1
  %159 = sext i32 %158 to i64
  %160 = getelementptr inbounds i8, ptr %5, i64 %159
  %161 = load i8, ptr %160, align 1, !tbaa !8
  br label %171

162:                                              ; preds = %8
  %163 = zext i8 %14 to i32
  %164 = shl nuw nsw i32 %163, 8
  %165 = or i32 %164, %13
  %166 = zext nneg i32 %165 to i64
  %167 = xor i64 %9, %166
  %168 = mul i64 %167, -6535674981071522169
  %169 = lshr i64 %168, 31
  %170 = xor i64 %169, %168
  br label %171

171:                                              ; preds = %135, %155, %144, %133, %96, %52, %16, %162, %157, %151, %146, %121, %115, %106, %102, %88, %80, %72, %58, %54, %45, %36, %30
  %172 = phi i32 [ %15, %162 ], [ %17, %16 ], [ %15, %30 ], [ %15, %36 ], [ %15, %45 ], [ %15, %155 ], [ %15, %54 ], [ %15, %58 ], [ %15, %72 ], [ %15, %80 ], [ %15, %88 ], [ %15, %52 ], [ %15, %102 ], [ %15, %106 ], [ %15, %115 ], [ %15, %121 ], [ %15, %96 ], [ %15, %133 ], [ %15, %157 ], [ %15, %135 ], [ %15, %146 ], [ %15, %151 ], [ %15, %144 ]
  %173 = phi i8 [ %14, %162 ], [ %18, %16 ], [ %31, %30 ], [ %37, %36 ], [ %14, %45 ], [ %14, %155 ], [ %14, %54 ], [ %63, %58 ], [ %14, %72 ], [ %14, %80 ], [ %14, %88 ], [ %14, %52 ], [ %14, %102 ], [ %14, %106 ], [ %14, %115 ], [ %14, %121 ], [ %14, %96 ], [ %14, %133 ], [ %161, %157 ], [ %142, %135 ], [ %14, %146 ], [ %154, %151 ], [ %14, %144 ]
  %174 = phi i32 [ 17, %162 ], [ %22, %16 ], [ 18, %30 ], [ 18, %36 ], [ %51, %45 ], [ 20, %155 ], [ 17, %54 ], [ %71, %58 ], [ 19, %72 ], [ 19, %80 ], [ 19, %88 ], [ 20, %52 ], [ 19, %102 ], [ 19, %106 ], [ %120, %115 ], [ %132, %121 ], [ 20, %96 ], [ 20, %133 ], [ 17, %157 ], [ %143, %135 ], [ 5, %146 ], [ 17, %151 ], [ 20, %144 ]
  %175 = phi i32 [ %12, %162 ], [ %12, %16 ], [ %35, %30 ], [ %44, %36 ], [ %49, %45 ], [ %12, %155 ], [ %12, %54 ], [ %12, %58 ], [ %79, %72 ], [ %87, %80 ], [ %95, %88 ], [ %12, %52 ], [ %105, %102 ], [ %114, %106 ], [ %12, %115 ], [ %12, %121 ], [ %12, %96 ], [ %12, %133 ], [ %12, %157 ], [ %12, %135 ], [ %12, %146 ], [ %12, %151 ], [ %12, %144 ]
  %176 = phi i32 [ 0, %162 ], [ %11, %16 ], [ %11, %30 ], [ %11, %36 ], [ %11, %45 ], [ %11, %155 ], [ %55, %54 ], [ %59, %58 ], [ %11, %72 ], [ %11, %80 ], [ %11, %88 ], [ 16, %52 ], [ %11, %102 ], [ %11, %106 ], [ %116, %115 ], [ %122, %121 ], [ %11, %96 ], [ 0, %133 ], [ %11, %157 ], [ %136, %135 ], [ %11, %146 ], [ %11, %151 ], [ %11, %144 ]
  %177 = phi i32 [ 0, %162 ], [ %10, %16 ], [ %10, %30 ], [ %10, %36 ], [ %10, %45 ], [ 0, %155 ], [ %10, %54 ], [ %10, %58 ], [ %10, %72 ], [ %10, %80 ], [ %10, %88 ], [ %10, %52 ], [ %10, %102 ], [ %10, %106 ], [ %10, %115 ], [ %10, %121 ], [ %10, %96 ], [ %10, %133 ], [ %158, %157 ], [ %10, %135 ], [ %148, %146 ], [ %10, %151 ], [ 4, %144 ]
  %178 = phi i64 [ %170, %162 ], [ %9, %16 ], [ %9, %30 ], [ %9, %36 ], [ %9, %45 ], [ %9, %155 ], [ %9, %54 ], [ %9, %58 ], [ %9, %72 ], [ %9, %80 ], [ %9, %88 ], [ %9, %52 ], [ %9, %102 ], [ %9, %106 ], [ %118, %115 ], [ %130, %121 ], [ %9, %96 ], [ %9, %133 ], [ %9, %157 ], [ %9, %135 ], [ %9, %146 ], [ %9, %151 ], [ %9, %144 ]
  %179 = icmp eq i32 %172, 0
  br i1 %179, label %180, label %8, !llvm.loop !9

180:                                              ; preds = %8, %171
  %181 = phi i64 [ %178, %171 ], [ %9, %8 ]
  %182 = phi i8 [ %173, %171 ], [ %14, %8 ]
  %183 = zext i8 %182 to i64
  %184 = xor i64 %181, %183
  %185 = mul i64 %184, -6535674981071522169
  br label %186

186:                                              ; preds = %180, %2
  %187 = phi i64 [ 0, %2 ], [ %185, %180 ]
  %188 = lshr i64 %187, 31
  %189 = xor i64 %188, %187
  %190 = call fastcc i64 @mix_bytes(i64 noundef %189, ptr noundef %4)
  br label %191

191:                                              ; preds = %186, %24
  %192 = phi i64 [ %29, %24 ], [ %190, %186 ]
  call void @llvm.lifetime.end.p0(ptr nonnull %5) #4
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #4
  call void @llvm.lifetime.end.p0(ptr nonnull %3) #4
  ret i64 %192
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef nonnull readonly captures(none) %1) unnamed_addr #3 {
  %3 = load i64, ptr %1, align 1
  %4 = xor i64 %3, %0
  %5 = mul i64 %4, -6535674981071522169
  %6 = lshr i64 %5, 31
  %7 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %8 = load i64, ptr %7, align 1
  %9 = xor i64 %6, %8
  %10 = xor i64 %9, %5
  %11 = mul i64 %10, -6535674981071522169
  %12 = lshr i64 %11, 31
  %13 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %14 = load i64, ptr %13, align 1
  %15 = xor i64 %12, %14
  %16 = xor i64 %15, %11
  %17 = mul i64 %16, -6535674981071522169
  %18 = lshr i64 %17, 31
  %19 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %20 = load i64, ptr %19, align 1
  %21 = xor i64 %18, %20
  %22 = xor i64 %21, %17
  %23 = mul i64 %22, -6535674981071522169
  %24 = lshr i64 %23, 31
  %25 = getelementptr inbounds nuw i8, ptr %1, i64 32
  %26 = load i64, ptr %25, align 1
  %27 = xor i64 %24, %26
  %28 = xor i64 %27, %23
  %29 = mul i64 %28, -6535674981071522169
  %30 = lshr i64 %29, 31
  %31 = getelementptr inbounds nuw i8, ptr %1, i64 40
  %32 = load i64, ptr %31, align 1
  %33 = xor i64 %30, %32
  %34 = xor i64 %33, %29
  %35 = mul i64 %34, -6535674981071522169
  %36 = lshr i64 %35, 31
  %37 = getelementptr inbounds nuw i8, ptr %1, i64 48
  %38 = load i64, ptr %37, align 1
  %39 = xor i64 %36, %38
  %40 = xor i64 %39, %35
  %41 = mul i64 %40, -6535674981071522169
  %42 = lshr i64 %41, 31
  %43 = getelementptr inbounds nuw i8, ptr %1, i64 56
  %44 = load i64, ptr %43, align 1
  %45 = xor i64 %42, %44
  %46 = xor i64 %45, %41
  %47 = mul i64 %46, -6535674981071522169
  %48 = lshr i64 %47, 31
  %49 = xor i64 %48, %47
  ret i64 %49
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { nounwind }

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
!8 = !{!6, !6, i64 0}
!9 = distinct !{!9, !10}
!10 = !{!"llvm.loop.mustprogress"}
