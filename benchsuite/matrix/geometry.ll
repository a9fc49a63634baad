; ModuleID = 'geometry.c'
source_filename = "geometry.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Complex = type { double, double }

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @transform(ptr noalias noundef writeonly captures(none) initializes((0, 16)) %0, ptr noalias noundef readonly captures(none) %1, ptr noalias noundef readonly captures(none) %2) local_unnamed_addr #0 {
  %4 = load float, ptr %1, align 4, !tbaa !8
  %5 = load float, ptr %2, align 4, !tbaa !8
  %6 = fmul float %4, %5
  %7 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %8 = load float, ptr %7, align 4, !tbaa !8
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %10 = load float, ptr %9, align 4, !tbaa !11
  %11 = fmul float %8, %10
  %12 = fadd float %6, %11
  %13 = getelementptr inbounds nuw i8, ptr %1, i64 32
  %14 = load float, ptr %13, align 4, !tbaa !8
  %15 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %16 = load float, ptr %15, align 4, !tbaa !12
  %17 = fmul float %14, %16
  %18 = fadd float %12, %17
  %19 = getelementptr inbounds nuw i8, ptr %1, i64 48
  %20 = load float, ptr %19, align 4, !tbaa !8
  %21 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %22 = load float, ptr %21, align 4, !tbaa !13
  %23 = fmul float %20, %22
  %24 = fadd float %18, %23
  store float %24, ptr %0, align 4, !tbaa !8
  %25 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %26 = load float, ptr %25, align 4, !tbaa !11
  %27 = fmul float %5, %26
  %28 = getelementptr inbounds nuw i8, ptr %1, i64 20
  %29 = load float, ptr %28, align 4, !tbaa !11
  %30 = fmul float %10, %29
  %31 = fadd float %27, %30
  %32 = getelementptr inbounds nuw i8, ptr %1, i64 36
  %33 = load float, ptr %32, align 4, !tbaa !11
  %34 = fmul float %16, %33
  %35 = fadd float %31, %34
  %36 = getelementptr inbounds nuw i8, ptr %1, i64 52
  %37 = load float, ptr %36, align 4, !tbaa !11
  %38 = fmul float %22, %37
  %39 = fadd float %35, %38
  %40 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store float %39, ptr %40, align 4, !tbaa !11
  %41 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %42 = load float, ptr %41, align 4, !tbaa !12
  %43 = fmul float %5, %42
  %44 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %45 = load float, ptr %44, align 4, !tbaa !12
  %46 = fmul float %10, %45
  %47 = fadd float %43, %46
  %48 = getelementptr inbounds nuw i8, ptr %1, i64 40
  %49 = load float, ptr %48, align 4, !tbaa !12
  %50 = fmul float %16, %49
  %51 = fadd float %47, %50
  %52 = getelementptr inbounds nuw i8, ptr %1, i64 56
  %53 = load float, ptr %52, align 4, !tbaa !12
  %54 = fmul float %22, %53
  %55 = fadd float %51, %54
  %56 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store float %55, ptr %56, align 4, !tbaa !12
  %57 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %58 = load float, ptr %57, align 4, !tbaa !13
  %59 = fmul float %5, %58
  %60 = getelementptr inbounds nuw i8, ptr %1, i64 28
  %61 = load float, ptr %60, align 4, !tbaa !13
  %62 = fmul float %10, %61
  %63 = fadd float %59, %62
  %64 = getelementptr inbounds nuw i8, ptr %1, i64 44
  %65 = load float, ptr %64, align 4, !tbaa !13
  %66 = fmul float %16, %65
  %67 = fadd float %63, %66
  %68 = getelementptr inbounds nuw i8, ptr %1, i64 60
  %69 = load float, ptr %68, align 4, !tbaa !13
  %70 = fmul float %22, %69
  %71 = fadd float %67, %70
  %72 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store float %71, ptr %72, align 4, !tbaa !13
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable
define dso_local void @multiply(ptr noalias noundef writeonly captures(none) initializes((0, 64)) %0, ptr noalias noundef readonly captures(none) %1, ptr noalias noundef readonly captures(none) %2) local_unnamed_addr #1 {
  %4 = load float, ptr %1, align 4, !tbaa !8, !alias.scope !14, !noalias !17
  %5 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %6 = load float, ptr %5, align 4, !tbaa !8, !alias.scope !14, !noalias !17
  %7 = getelementptr inbounds nuw i8, ptr %1, i64 32
  %8 = load float, ptr %7, align 4, !tbaa !8, !alias.scope !14, !noalias !17
  %9 = getelementptr inbounds nuw i8, ptr %1, i64 48
  %10 = load float, ptr %9, align 4, !tbaa !8, !alias.scope !14, !noalias !17
  %11 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %12 = load float, ptr %11, align 4, !tbaa !11, !alias.scope !14, !noalias !17
  %13 = getelementptr inbounds nuw i8, ptr %1, i64 20
  %14 = load float, ptr %13, align 4, !tbaa !11, !alias.scope !14, !noalias !17
  %15 = getelementptr inbounds nuw i8, ptr %1, i64 36
  %16 = load float, ptr %15, align 4, !tbaa !11, !alias.scope !14, !noalias !17
  %17 = getelementptr inbounds nuw i8, ptr %1, i64 52
  %18 = load float, ptr %17, align 4, !tbaa !11, !alias.scope !14, !noalias !17
  %19 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %20 = load float, ptr %19, align 4, !tbaa !12, !alias.scope !14, !noalias !17
  %21 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %22 = load float, ptr %21, align 4, !tbaa !12, !alias.scope !14, !noalias !17
  %23 = getelementptr inbounds nuw i8, ptr %1, i64 40
  %24 = load float, ptr %23, align 4, !tbaa !12, !alias.scope !14, !noalias !17
  %25 = getelementptr inbounds nuw i8, ptr %1, i64 56
  %26 = load float, ptr %25, align 4, !tbaa !12, !alias.scope !14, !noalias !17
  %27 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %28 = load float, ptr %27, align 4, !tbaa !13, !alias.scope !14, !noalias !17
  %29 = getelementptr inbounds nuw i8, ptr %1, i64 28
  %30 = load float, ptr %29, align 4, !tbaa !13, !alias.scope !14, !noalias !17
  %31 = getelementptr inbounds nuw i8, ptr %1, i64 44
  %32 = load float, ptr %31, align 4, !tbaa !13, !alias.scope !14, !noalias !17
  %33 = getelementptr inbounds nuw i8, ptr %1, i64 60
  %34 = load float, ptr %33, align 4, !tbaa !13, !alias.scope !14, !noalias !17
  tail call void @llvm.experimental.noalias.scope.decl(metadata !20)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !14)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !21)
  %35 = load float, ptr %2, align 4, !tbaa !8, !alias.scope !21, !noalias !22
  %36 = fmul float %4, %35
  %37 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %38 = load float, ptr %37, align 4, !tbaa !11, !alias.scope !21, !noalias !22
  %39 = fmul float %6, %38
  %40 = fadd float %36, %39
  %41 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %42 = load float, ptr %41, align 4, !tbaa !12, !alias.scope !21, !noalias !22
  %43 = fmul float %8, %42
  %44 = fadd float %40, %43
  %45 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %46 = load float, ptr %45, align 4, !tbaa !13, !alias.scope !21, !noalias !22
  %47 = fmul float %10, %46
  %48 = fadd float %44, %47
  store float %48, ptr %0, align 4, !tbaa !8, !alias.scope !20, !noalias !23
  %49 = fmul float %35, %12
  %50 = fmul float %38, %14
  %51 = fadd float %49, %50
  %52 = fmul float %42, %16
  %53 = fadd float %51, %52
  %54 = fmul float %46, %18
  %55 = fadd float %53, %54
  %56 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store float %55, ptr %56, align 4, !tbaa !11, !alias.scope !20, !noalias !23
  %57 = fmul float %35, %20
  %58 = fmul float %38, %22
  %59 = fadd float %57, %58
  %60 = fmul float %42, %24
  %61 = fadd float %59, %60
  %62 = fmul float %46, %26
  %63 = fadd float %61, %62
  %64 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store float %63, ptr %64, align 4, !tbaa !12, !alias.scope !20, !noalias !23
  %65 = fmul float %35, %28
  %66 = fmul float %38, %30
  %67 = fadd float %65, %66
  %68 = fmul float %42, %32
  %69 = fadd float %67, %68
  %70 = fmul float %46, %34
  %71 = fadd float %69, %70
  %72 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store float %71, ptr %72, align 4, !tbaa !13, !alias.scope !20, !noalias !23
  %73 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %74 = getelementptr inbounds nuw i8, ptr %2, i64 16
  tail call void @llvm.experimental.noalias.scope.decl(metadata !24)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !26)
  %75 = load float, ptr %74, align 4, !tbaa !8, !alias.scope !26, !noalias !28
  %76 = fmul float %4, %75
  %77 = getelementptr inbounds nuw i8, ptr %2, i64 20
  %78 = load float, ptr %77, align 4, !tbaa !11, !alias.scope !26, !noalias !28
  %79 = fmul float %6, %78
  %80 = fadd float %76, %79
  %81 = getelementptr inbounds nuw i8, ptr %2, i64 24
  %82 = load float, ptr %81, align 4, !tbaa !12, !alias.scope !26, !noalias !28
  %83 = fmul float %8, %82
  %84 = fadd float %80, %83
  %85 = getelementptr inbounds nuw i8, ptr %2, i64 28
  %86 = load float, ptr %85, align 4, !tbaa !13, !alias.scope !26, !noalias !28
  %87 = fmul float %10, %86
  %88 = fadd float %84, %87
  store float %88, ptr %73, align 4, !tbaa !8, !alias.scope !24, !noalias !30
  %89 = fmul float %75, %12
  %90 = fmul float %78, %14
  %91 = fadd float %89, %90
  %92 = fmul float %82, %16
  %93 = fadd float %91, %92
  %94 = fmul float %86, %18
  %95 = fadd float %93, %94
  %96 = getelementptr inbounds nuw i8, ptr %0, i64 20
  store float %95, ptr %96, align 4, !tbaa !11, !alias.scope !24, !noalias !30
  %97 = fmul float %75, %20
  %98 = fmul float %78, %22
  %99 = fadd float %97, %98
  %100 = fmul float %82, %24
  %101 = fadd float %99, %100
  %102 = fmul float %86, %26
  %103 = fadd float %101, %102
  %104 = getelementptr inbounds nuw i8, ptr %0, i64 24
  store float %103, ptr %104, align 4, !tbaa !12, !alias.scope !24, !noalias !30
  %105 = fmul float %75, %28
  %106 = fmul float %78, %30
  %107 = fadd float %105, %106
  %108 = fmul float %82, %32
  %109 = fadd float %107, %108
  %110 = fmul float %86, %34
  %111 = fadd float %109, %110
  %112 = getelementptr inbounds nuw i8, ptr %0, i64 28
  store float %111, ptr %112, align 4, !tbaa !13, !alias.scope !24, !noalias !30
  %113 = getelementptr inbounds nuw i8, ptr %0, i64 32
  %114 = getelementptr inbounds nuw i8, ptr %2, i64 32
  tail call void @llvm.experimental.noalias.scope.decl(metadata !31)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !33)
  %115 = load float, ptr %114, align 4, !tbaa !8, !alias.scope !33, !noalias !35
  %116 = fmul float %4, %115
  %117 = getelementptr inbounds nuw i8, ptr %2, i64 36
  %118 = load float, ptr %117, align 4, !tbaa !11, !alias.scope !33, !noalias !35
  %119 = fmul float %6, %118
  %120 = fadd float %116, %119
  %121 = getelementptr inbounds nuw i8, ptr %2, i64 40
  %122 = load float, ptr %121, align 4, !tbaa !12, !alias.scope !33, !noalias !35
  %123 = fmul float %8, %122
  %124 = fadd float %120, %123
  %125 = getelementptr inbounds nuw i8, ptr %2, i64 44
  %126 = load float, ptr %125, align 4, !tbaa !13, !alias.scope !33, !noalias !35
  %127 = fmul float %10, %126
  %128 = fadd float %124, %127
  store float %128, ptr %113, align 4, !tbaa !8, !alias.scope !31, !noalias !37
  %129 = fmul float %115, %12
  %130 = fmul float %118, %14
  %131 = fadd float %129, %130
  %132 = fmul float %122, %16
  %133 = fadd float %131, %132
  %134 = fmul float %126, %18
  %135 = fadd float %133, %134
  %136 = getelementptr inbounds nuw i8, ptr %0, i64 36
  store float %135, ptr %136, align 4, !tbaa !11, !alias.scope !31, !noalias !37
  %137 = fmul float %115, %20
  %138 = fmul float %118, %22
  %139 = fadd float %137, %138
  %140 = fmul float %122, %24
  %141 = fadd float %139, %140
  %142 = fmul float %126, %26
  %143 = fadd float %141, %142
  %144 = getelementptr inbounds nuw i8, ptr %0, i64 40
  store float %143, ptr %144, align 4, !tbaa !12, !alias.scope !31, !noalias !37
  %145 = fmul float %115, %28
  %146 = fmul float %118, %30
  %147 = fadd float %145, %146
  %148 = fmul float %122, %32
  %149 = fadd float %147, %148
  %150 = fmul float %126, %34
  %151 = fadd float %149, %150
  %152 = getelementptr inbounds nuw i8, ptr %0, i64 44
  store float %151, ptr %152, align 4, !tbaa !13, !alias.scope !31, !noalias !37
  %153 = getelementptr inbounds nuw i8, ptr %0, i64 48
  %154 = getelementptr inbounds nuw i8, ptr %2, i64 48
  tail call void @llvm.experimental.noalias.scope.decl(metadata !38)
  tail call void @llvm.experimental.noalias.scope.decl(metadata !40)
  %155 = load float, ptr %154, align 4, !tbaa !8, !alias.scope !40, !noalias !42
  %156 = fmul float %4, %155
  %157 = getelementptr inbounds nuw i8, ptr %2, i64 52
  %158 = load float, ptr %157, align 4, !tbaa !11, !alias.scope !40, !noalias !42
  %159 = fmul float %6, %158
  %160 = fadd float %156, %159
  %161 = getelementptr inbounds nuw i8, ptr %2, i64 56
  %162 = load float, ptr %161, align 4, !tbaa !12, !alias.scope !40, !noalias !42
  %163 = fmul float %8, %162
  %164 = fadd float %160, %163
  %165 = getelementptr inbounds nuw i8, ptr %2, i64 60
  %166 = load float, ptr %165, align 4, !tbaa !13, !alias.scope !40, !noalias !42
  %167 = fmul float %10, %166
  %168 = fadd float %164, %167
  store float %168, ptr %153, align 4, !tbaa !8, !alias.scope !38, !noalias !44
  %169 = fmul float %155, %12
  %170 = fmul float %158, %14
  %171 = fadd float %169, %170
  %172 = fmul float %162, %16
  %173 = fadd float %171, %172
  %174 = fmul float %166, %18
  %175 = fadd float %173, %174
  %176 = getelementptr inbounds nuw i8, ptr %0, i64 52
  store float %175, ptr %176, align 4, !tbaa !11, !alias.scope !38, !noalias !44
  %177 = fmul float %155, %20
  %178 = fmul float %158, %22
  %179 = fadd float %177, %178
  %180 = fmul float %162, %24
  %181 = fadd float %179, %180
  %182 = fmul float %166, %26
  %183 = fadd float %181, %182
  %184 = getelementptr inbounds nuw i8, ptr %0, i64 56
  store float %183, ptr %184, align 4, !tbaa !12, !alias.scope !38, !noalias !44
  %185 = fmul float %155, %28
  %186 = fmul float %158, %30
  %187 = fadd float %185, %186
  %188 = fmul float %162, %32
  %189 = fadd float %187, %188
  %190 = fmul float %166, %34
  %191 = fadd float %189, %190
  %192 = getelementptr inbounds nuw i8, ptr %0, i64 60
  store float %191, ptr %192, align 4, !tbaa !13, !alias.scope !38, !noalias !44
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @interpolate(ptr noalias noundef writeonly captures(none) initializes((0, 16)) %0, ptr noundef readonly captures(none) %1, ptr noundef readonly captures(none) %2, float noundef %3) local_unnamed_addr #0 {
  %5 = load float, ptr %1, align 4, !tbaa !8
  %6 = load float, ptr %2, align 4, !tbaa !8
  %7 = fsub float %6, %5
  %8 = fmul float %3, %7
  %9 = fadd float %5, %8
  store float %9, ptr %0, align 4, !tbaa !8
  %10 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %11 = load float, ptr %10, align 4, !tbaa !11
  %12 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %13 = load float, ptr %12, align 4, !tbaa !11
  %14 = fsub float %11, %13
  %15 = fmul float %3, %14
  %16 = fadd float %13, %15
  %17 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store float %16, ptr %17, align 4, !tbaa !11
  %18 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %19 = load float, ptr %18, align 4, !tbaa !12
  %20 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %21 = load float, ptr %20, align 4, !tbaa !12
  %22 = fsub float %21, %19
  %23 = fmul float %3, %22
  %24 = fadd float %19, %23
  %25 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store float %24, ptr %25, align 4, !tbaa !12
  %26 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %27 = load float, ptr %26, align 4, !tbaa !13
  %28 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %29 = load float, ptr %28, align 4, !tbaa !13
  %30 = fsub float %27, %29
  %31 = fmul float %3, %30
  %32 = fadd float %29, %31
  %33 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store float %32, ptr %33, align 4, !tbaa !13
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @compose(ptr noalias noundef writeonly captures(none) initializes((0, 16)) %0, ptr noalias noundef readonly captures(none) %1, ptr noalias noundef readonly captures(none) %2) local_unnamed_addr #0 {
  %4 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %5 = load float, ptr %4, align 4, !tbaa !13
  %6 = load float, ptr %2, align 4, !tbaa !8
  %7 = fmul float %5, %6
  %8 = load float, ptr %1, align 4, !tbaa !8
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %10 = load float, ptr %9, align 4, !tbaa !13
  %11 = fmul float %8, %10
  %12 = fadd float %7, %11
  %13 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %14 = load float, ptr %13, align 4, !tbaa !11
  %15 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %16 = load float, ptr %15, align 4, !tbaa !12
  %17 = fmul float %14, %16
  %18 = fadd float %12, %17
  %19 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %20 = load float, ptr %19, align 4, !tbaa !12
  %21 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %22 = load float, ptr %21, align 4, !tbaa !11
  %23 = fmul float %20, %22
  %24 = fsub float %18, %23
  store float %24, ptr %0, align 4, !tbaa !8
  %25 = fmul float %5, %22
  %26 = fmul float %8, %16
  %27 = fsub float %25, %26
  %28 = fmul float %10, %14
  %29 = fadd float %28, %27
  %30 = fmul float %6, %20
  %31 = fadd float %30, %29
  %32 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store float %31, ptr %32, align 4, !tbaa !11
  %33 = fmul float %5, %16
  %34 = fmul float %8, %22
  %35 = fadd float %33, %34
  %36 = fmul float %6, %14
  %37 = fsub float %35, %36
  %38 = fmul float %10, %20
  %39 = fadd float %38, %37
  %40 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store float %39, ptr %40, align 4, !tbaa !12
  %41 = fmul float %5, %10
  %42 = fmul float %6, %8
  %43 = fsub float %41, %42
  %44 = fmul float %14, %22
  %45 = fsub float %43, %44
  %46 = fmul float %16, %20
  %47 = fsub float %45, %46
  %48 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store float %47, ptr %48, align 4, !tbaa !13
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @rotation(ptr noalias noundef writeonly captures(none) initializes((0, 64)) %0, ptr noalias noundef readonly captures(none) %1) local_unnamed_addr #0 {
  %3 = load float, ptr %1, align 4, !tbaa !8
  %4 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %5 = load float, ptr %4, align 4, !tbaa !11
  %6 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %7 = load float, ptr %6, align 4, !tbaa !12
  %8 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %9 = load float, ptr %8, align 4, !tbaa !13
  %10 = fmul float %3, %3
  %11 = fmul float %5, %5
  %12 = fadd float %10, %11
  %13 = fmul float %7, %7
  %14 = fadd float %12, %13
  %15 = fmul float %9, %9
  %16 = fadd float %14, %15
  %17 = fdiv float 2.000000e+00, %16
  %18 = fadd float %11, %13
  %19 = fmul float %18, %17
  %20 = fsub float 1.000000e+00, %19
  %21 = fmul float %3, %5
  %22 = fmul float %7, %9
  %23 = fadd float %21, %22
  %24 = fmul float %23, %17
  %25 = fmul float %3, %7
  %26 = fmul float %5, %9
  %27 = fsub float %25, %26
  %28 = fmul float %27, %17
  store float %20, ptr %0, align 4, !tbaa !45
  %29 = getelementptr inbounds nuw i8, ptr %0, i64 4
  store float %24, ptr %29, align 4, !tbaa !45
  %30 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store float %28, ptr %30, align 4, !tbaa !45
  %31 = getelementptr inbounds nuw i8, ptr %0, i64 12
  store float 0.000000e+00, ptr %31, align 4, !tbaa !45
  %32 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %33 = fsub float %21, %22
  %34 = fmul float %33, %17
  %35 = fadd float %10, %13
  %36 = fmul float %35, %17
  %37 = fsub float 1.000000e+00, %36
  %38 = fmul float %5, %7
  %39 = fmul float %3, %9
  %40 = fadd float %38, %39
  %41 = fmul float %40, %17
  store float %34, ptr %32, align 4, !tbaa !45
  %42 = getelementptr inbounds nuw i8, ptr %0, i64 20
  store float %37, ptr %42, align 4, !tbaa !45
  %43 = getelementptr inbounds nuw i8, ptr %0, i64 24
  store float %41, ptr %43, align 4, !tbaa !45
  %44 = getelementptr inbounds nuw i8, ptr %0, i64 28
  store float 0.000000e+00, ptr %44, align 4, !tbaa !45
  %45 = getelementptr inbounds nuw i8, ptr %0, i64 32
  %46 = fadd float %25, %26
  %47 = fmul float %46, %17
  %48 = fsub float %38, %39
  %49 = fmul float %48, %17
  %50 = fmul float %12, %17
  %51 = fsub float 1.000000e+00, %50
  store float %47, ptr %45, align 4, !tbaa !45
  %52 = getelementptr inbounds nuw i8, ptr %0, i64 36
  store float %49, ptr %52, align 4, !tbaa !45
  %53 = getelementptr inbounds nuw i8, ptr %0, i64 40
  store float %51, ptr %53, align 4, !tbaa !45
  %54 = getelementptr inbounds nuw i8, ptr %0, i64 44
  %55 = getelementptr inbounds nuw i8, ptr %0, i64 60
  tail call void @llvm.memset.p0.i64(ptr noundef nonnull align 4 dereferenceable(16) %54, i8 0, i64 16, i1 false)
  store float 1.000000e+00, ptr %55, align 4, !tbaa !45
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define dso_local void @bound(ptr noalias noundef captures(none) %0, ptr noalias noundef captures(none) %1, ptr noalias noundef readonly captures(none) %2) local_unnamed_addr #0 {
  %4 = load float, ptr %2, align 4, !tbaa !8
  %5 = load float, ptr %0, align 4, !tbaa !8
  %6 = fcmp olt float %4, %5
  %7 = select i1 %6, float %4, float %5
  store float %7, ptr %0, align 4, !tbaa !8
  %8 = getelementptr inbounds nuw i8, ptr %2, i64 4
  %9 = load float, ptr %8, align 4, !tbaa !11
  %10 = getelementptr inbounds nuw i8, ptr %0, i64 4
  %11 = load float, ptr %10, align 4, !tbaa !11
  %12 = fcmp olt float %9, %11
  %13 = select i1 %12, float %9, float %11
  store float %13, ptr %10, align 4, !tbaa !11
  %14 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %15 = load float, ptr %14, align 4, !tbaa !12
  %16 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %17 = load float, ptr %16, align 4, !tbaa !12
  %18 = fcmp olt float %15, %17
  %19 = select i1 %18, float %15, float %17
  store float %19, ptr %16, align 4, !tbaa !12
  %20 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %21 = load float, ptr %20, align 4, !tbaa !13
  %22 = getelementptr inbounds nuw i8, ptr %0, i64 12
  %23 = load float, ptr %22, align 4, !tbaa !13
  %24 = fcmp olt float %21, %23
  %25 = select i1 %24, float %21, float %23
  store float %25, ptr %22, align 4, !tbaa !13
  %26 = load float, ptr %1, align 4, !tbaa !8
  %27 = fcmp ogt float %4, %26
  %28 = select i1 %27, float %4, float %26
  store float %28, ptr %1, align 4, !tbaa !8
  %29 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %30 = load float, ptr %29, align 4, !tbaa !11
  %31 = fcmp ogt float %9, %30
  %32 = select i1 %31, float %9, float %30
  store float %32, ptr %29, align 4, !tbaa !11
  %33 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %34 = load float, ptr %33, align 4, !tbaa !12
  %35 = fcmp ogt float %15, %34
  %36 = select i1 %35, float %15, float %34
  store float %36, ptr %33, align 4, !tbaa !12
  %37 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %38 = load float, ptr %37, align 4, !tbaa !13
  %39 = fcmp ogt float %21, %38
  %40 = select i1 %39, float %21, float %38
  store float %40, ptr %37, align 4, !tbaa !13
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @twiddle(ptr noalias noundef captures(none) %0, ptr noalias noundef captures(none) %1, ptr noalias noundef readonly captures(none) %2, i64 noundef %3) local_unnamed_addr #2 {
  %5 = icmp eq i64 %3, 0
  br i1 %5, label %37, label %6

6:                                                ; preds = %4
  %7 = load double, ptr %2, align 8, !tbaa !46
  %8 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %9 = load double, ptr %8, align 8, !tbaa !49
  %10 = and i64 %3, 1
  %11 = icmp eq i64 %3, 1
  br i1 %11, label %16, label %12

12:                                               ; preds = %6
  %13 = and i64 %3, -2
  br label %38

14:                                               ; preds = %38
  %15 = icmp eq i64 %10, 0
  br i1 %15, label %37, label %16

16:                                               ; preds = %14, %6
  %17 = phi i64 [ 0, %6 ], [ %78, %14 ]
  %18 = icmp ne i64 %10, 0
  tail call void @llvm.assume(i1 %18)
  %19 = getelementptr inbounds nuw %struct.Complex, ptr %1, i64 %17
  %20 = load double, ptr %19, align 8, !tbaa !46
  %21 = fmul double %20, %7
  %22 = getelementptr inbounds nuw i8, ptr %19, i64 8
  %23 = load double, ptr %22, align 8, !tbaa !49
  %24 = fmul double %23, %9
  %25 = fsub double %21, %24
  %26 = fmul double %7, %23
  %27 = fmul double %20, %9
  %28 = fadd double %26, %27
  %29 = getelementptr inbounds nuw %struct.Complex, ptr %0, i64 %17
  %30 = load double, ptr %29, align 8, !tbaa !46
  %31 = fsub double %30, %25
  store double %31, ptr %19, align 8, !tbaa !46
  %32 = getelementptr inbounds nuw i8, ptr %29, i64 8
  %33 = load double, ptr %32, align 8, !tbaa !49
  %34 = fsub double %33, %28
  store double %34, ptr %22, align 8, !tbaa !49
  %35 = fadd double %30, %25
  store double %35, ptr %29, align 8, !tbaa !46
  %36 = fadd double %28, %33
  store double %36, ptr %32, align 8, !tbaa !49
  br label %37

37:                                               ; preds = %16, %14, %4
  ret void

38:                                               ; preds = %38, %12
  %39 = phi i64 [ 0, %12 ], [ %78, %38 ]
  %40 = phi i64 [ 0, %12 ], [ %79, %38 ]
  %41 = getelementptr inbounds nuw %struct.Complex, ptr %1, i64 %39
  %42 = load double, ptr %41, align 8, !tbaa !46
  %43 = fmul double %42, %7
  %44 = getelementptr inbounds nuw i8, ptr %41, i64 8
  %45 = load double, ptr %44, align 8, !tbaa !49
  %46 = fmul double %45, %9
  %47 = fsub double %43, %46
  %48 = fmul double %7, %45
  %49 = fmul double %42, %9
  %50 = fadd double %48, %49
  %51 = getelementptr inbounds nuw %struct.Complex, ptr %0, i64 %39
  %52 = load double, ptr %51, align 8, !tbaa !46
  %53 = fsub double %52, %47
  store double %53, ptr %41, align 8, !tbaa !46
  %54 = getelementptr inbounds nuw i8, ptr %51, i64 8
  %55 = load double, ptr %54, align 8, !tbaa !49
  %56 = fsub double %55, %50
  store double %56, ptr %44, align 8, !tbaa !49
  %57 = fadd double %52, %47
  store double %57, ptr %51, align 8, !tbaa !46
  %58 = fadd double %50, %55
  store double %58, ptr %54, align 8, !tbaa !49
  %59 = or disjoint i64 %39, 1
  %60 = getelementptr inbounds nuw %struct.Complex, ptr %1, i64 %59
  %61 = load double, ptr %60, align 8, !tbaa !46
  %62 = fmul double %61, %7
  %63 = getelementptr inbounds nuw i8, ptr %60, i64 8
  %64 = load double, ptr %63, align 8, !tbaa !49
  %65 = fmul double %64, %9
  %66 = fsub double %62, %65
  %67 = fmul double %7, %64
  %68 = fmul double %61, %9
  %69 = fadd double %67, %68
  %70 = getelementptr inbounds nuw %struct.Complex, ptr %0, i64 %59
  %71 = load double, ptr %70, align 8, !tbaa !46
  %72 = fsub double %71, %66
  store double %72, ptr %60, align 8, !tbaa !46
  %73 = getelementptr inbounds nuw i8, ptr %70, i64 8
  %74 = load double, ptr %73, align 8, !tbaa !49
  %75 = fsub double %74, %69
  store double %75, ptr %63, align 8, !tbaa !49
  %76 = fadd double %71, %66
  store double %76, ptr %70, align 8, !tbaa !46
  %77 = fadd double %69, %74
  store double %77, ptr %73, align 8, !tbaa !49
  %78 = add nuw i64 %39, 2
  %79 = add i64 %40, 2
  %80 = icmp eq i64 %79, %13
  br i1 %80, label %14, label %38, !llvm.loop !50
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.experimental.noalias.scope.decl(metadata) #3

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #5

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #2 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #5 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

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
!9 = !{!"", !10, i64 0, !10, i64 4, !10, i64 8, !10, i64 12}
!10 = !{!"float", !6, i64 0}
!11 = !{!9, !10, i64 4}
!12 = !{!9, !10, i64 8}
!13 = !{!9, !10, i64 12}
!14 = !{!15}
!15 = distinct !{!15, !16, !"transform: argument 1"}
!16 = distinct !{!16, !"transform"}
!17 = !{!18, !19}
!18 = distinct !{!18, !16, !"transform: argument 0"}
!19 = distinct !{!19, !16, !"transform: argument 2"}
!20 = !{!18}
!21 = !{!19}
!22 = !{!18, !15}
!23 = !{!15, !19}
!24 = !{!25}
!25 = distinct !{!25, !16, !"transform: argument 0:It1"}
!26 = !{!27}
!27 = distinct !{!27, !16, !"transform: argument 2:It1"}
!28 = !{!25, !29}
!29 = distinct !{!29, !16, !"transform: argument 1:It1"}
!30 = !{!29, !27}
!31 = !{!32}
!32 = distinct !{!32, !16, !"transform: argument 0:It2"}
!33 = !{!34}
!34 = distinct !{!34, !16, !"transform: argument 2:It2"}
!35 = !{!32, !36}
!36 = distinct !{!36, !16, !"transform: argument 1:It2"}
!37 = !{!36, !34}
!38 = !{!39}
!39 = distinct !{!39, !16, !"transform: argument 0:It3"}
!40 = !{!41}
!41 = distinct !{!41, !16, !"transform: argument 2:It3"}
!42 = !{!39, !43}
!43 = distinct !{!43, !16, !"transform: argument 1:It3"}
!44 = !{!43, !41}
!45 = !{!10, !10, i64 0}
!46 = !{!47, !48, i64 0}
!47 = !{!"", !48, i64 0, !48, i64 8}
!48 = !{!"double", !6, i64 0}
!49 = !{!47, !48, i64 8}
!50 = distinct !{!50, !51}
!51 = !{!"llvm.loop.mustprogress"}
