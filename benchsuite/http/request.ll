; ModuleID = 'request.c'
source_filename = "request.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local range(i32 0, 14) i32 @http_parse(ptr noundef %0, i64 noundef %1, ptr noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %1, 0
  br i1 %4, label %155, label %5

5:                                                ; preds = %3
  %6 = getelementptr inbounds nuw i8, ptr %2, i64 12
  %7 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %8 = getelementptr inbounds nuw i8, ptr %2, i64 16
  %9 = getelementptr inbounds nuw i8, ptr %2, i64 20
  %10 = getelementptr inbounds nuw i8, ptr %2, i64 24
  br label %14

11:                                               ; preds = %151
  %12 = add i64 %125, 1
  %13 = icmp ult i64 %12, %1
  br i1 %13, label %14, label %153, !llvm.loop !8

14:                                               ; preds = %5, %11
  %15 = phi i32 [ 2, %5 ], [ %126, %11 ]
  %16 = phi i64 [ 0, %5 ], [ %12, %11 ]
  %17 = phi i32 [ 0, %5 ], [ %124, %11 ]
  %18 = phi i32 [ 0, %5 ], [ %123, %11 ]
  %19 = phi i64 [ 0, %5 ], [ %122, %11 ]
  %20 = phi i64 [ 0, %5 ], [ %121, %11 ]
  %21 = getelementptr inbounds nuw i8, ptr %0, i64 %16
  %22 = load i8, ptr %21, align 1, !tbaa !10
  %23 = zext i8 %22 to i32
  switch i32 %15, label %110 [
    i32 2, label %24
    i32 3, label %32
    i32 4, label %47
    i32 5, label %59
    i32 6, label %71
    i32 7, label %91
    i32 8, label %105
  ]

24:                                               ; preds = %14
  %25 = icmp eq i8 %22, 32
  br i1 %25, label %26, label %28

26:                                               ; preds = %24
  %27 = add nuw i64 %16, 1
  br label %111

28:                                               ; preds = %24
  %29 = add i8 %22, -65
  %30 = icmp ult i8 %29, 26
  %31 = select i1 %30, i32 2, i32 8
  br label %111

32:                                               ; preds = %14
  %33 = icmp eq i8 %22, 32
  br i1 %33, label %34, label %44

34:                                               ; preds = %32
  %35 = getelementptr inbounds nuw i8, ptr %0, i64 %20
  %36 = sub i64 %16, %20
  %37 = tail call i32 @http_target(ptr noundef %35, i64 noundef %36, ptr noundef %2) #3
  %38 = load i64, ptr %2, align 8, !tbaa !11
  %39 = zext i32 %37 to i64
  %40 = xor i64 %38, %39
  %41 = mul i64 %40, -6535674981071522169
  %42 = lshr i64 %41, 31
  %43 = xor i64 %42, %41
  store i64 %43, ptr %2, align 8, !tbaa !11
  br label %111

44:                                               ; preds = %32
  %45 = icmp ult i8 %22, 32
  %46 = select i1 %45, i32 8, i32 3
  br label %111

47:                                               ; preds = %14
  %48 = icmp eq i8 %22, 10
  br i1 %48, label %49, label %56

49:                                               ; preds = %47
  %50 = load i32, ptr %7, align 8, !tbaa !14
  %51 = add i32 %50, 1
  store i32 %51, ptr %7, align 8, !tbaa !14
  %52 = zext nneg i32 %17 to i64
  %53 = sub nsw i64 0, %52
  %54 = icmp eq i64 %19, %53
  %55 = select i1 %54, i32 2, i32 7
  br label %111

56:                                               ; preds = %47
  %57 = icmp eq i8 %22, 13
  %58 = select i1 %57, i32 4, i32 5
  br label %111

59:                                               ; preds = %14
  %60 = icmp eq i8 %22, 58
  br i1 %60, label %61, label %65

61:                                               ; preds = %59
  %62 = icmp eq i32 %18, 1684631143
  %63 = zext i1 %62 to i32
  %64 = or i32 %17, %63
  br label %111

65:                                               ; preds = %59
  %66 = shl i32 %18, 8
  %67 = or disjoint i32 %66, %23
  %68 = or i32 %67, 32
  %69 = icmp ult i8 %22, 33
  %70 = select i1 %69, i32 8, i32 5
  br label %111

71:                                               ; preds = %14
  %72 = icmp eq i32 %18, 1852273768
  br i1 %72, label %73, label %80

73:                                               ; preds = %71
  %74 = add nsw i32 %23, -48
  %75 = icmp ugt i32 %74, 9
  br i1 %75, label %80, label %76

76:                                               ; preds = %73
  %77 = mul nuw nsw i64 %19, 10
  %78 = zext nneg i32 %74 to i64
  %79 = add nuw nsw i64 %77, %78
  br label %80

80:                                               ; preds = %76, %73, %71
  %81 = phi i64 [ %79, %76 ], [ %19, %73 ], [ %19, %71 ]
  %82 = load i64, ptr %2, align 8, !tbaa !11
  %83 = add i32 %18, %23
  %84 = zext i32 %83 to i64
  %85 = xor i64 %82, %84
  %86 = mul i64 %85, -6535674981071522169
  %87 = lshr i64 %86, 31
  %88 = xor i64 %87, %86
  store i64 %88, ptr %2, align 8, !tbaa !11
  %89 = icmp eq i8 %22, 10
  %90 = select i1 %89, i32 4, i32 6
  br label %111

91:                                               ; preds = %14
  %92 = icmp eq i32 %17, 0
  %93 = sub i64 %1, %16
  br i1 %92, label %96, label %94

94:                                               ; preds = %91
  %95 = tail call i64 @http_chunks(ptr noundef nonnull %21, i64 noundef %93, ptr noundef %2) #3
  br label %96

96:                                               ; preds = %91, %94
  %97 = phi i64 [ %95, %94 ], [ %19, %91 ]
  %98 = add i64 %97, -1
  %99 = icmp ult i64 %98, %93
  br i1 %99, label %100, label %111

100:                                              ; preds = %96
  %101 = load i64, ptr %2, align 8, !tbaa !11
  %102 = tail call fastcc i64 @mix_bytes(i64 noundef %101, ptr noundef nonnull %21, i64 noundef %97)
  store i64 %102, ptr %2, align 8, !tbaa !11
  %103 = add i64 %16, -1
  %104 = add i64 %103, %97
  br label %111

105:                                              ; preds = %14
  %106 = load i32, ptr %6, align 4, !tbaa !15
  %107 = add i32 %106, 1
  store i32 %107, ptr %6, align 4, !tbaa !15
  %108 = icmp eq i8 %22, 10
  %109 = select i1 %108, i32 2, i32 8
  br label %119

110:                                              ; preds = %14
  unreachable

111:                                              ; preds = %80, %100, %28, %26, %44, %34, %56, %49, %65, %61, %96
  %112 = phi i64 [ %20, %96 ], [ %20, %100 ], [ %20, %80 ], [ %20, %65 ], [ %20, %61 ], [ %20, %56 ], [ %20, %49 ], [ %20, %44 ], [ %20, %34 ], [ %20, %28 ], [ %27, %26 ]
  %113 = phi i64 [ %97, %96 ], [ %97, %100 ], [ %81, %80 ], [ %19, %65 ], [ %19, %61 ], [ %19, %56 ], [ %19, %49 ], [ %19, %44 ], [ %19, %34 ], [ %19, %28 ], [ 0, %26 ]
  %114 = phi i32 [ %18, %96 ], [ %18, %100 ], [ %18, %80 ], [ %68, %65 ], [ %18, %61 ], [ 0, %56 ], [ 0, %49 ], [ %18, %44 ], [ 0, %34 ], [ %18, %28 ], [ %18, %26 ]
  %115 = phi i32 [ %17, %96 ], [ %17, %100 ], [ %17, %80 ], [ %17, %65 ], [ %64, %61 ], [ %17, %56 ], [ %17, %49 ], [ %17, %44 ], [ %17, %34 ], [ %17, %28 ], [ 0, %26 ]
  %116 = phi i64 [ %16, %96 ], [ %104, %100 ], [ %16, %80 ], [ %16, %65 ], [ %16, %61 ], [ %16, %56 ], [ %16, %49 ], [ %16, %44 ], [ %16, %34 ], [ %16, %28 ], [ %16, %26 ]
  %117 = phi i32 [ 8, %96 ], [ 2, %100 ], [ %90, %80 ], [ %70, %65 ], [ 6, %61 ], [ %58, %56 ], [ %55, %49 ], [ %46, %44 ], [ 6, %34 ], [ %31, %28 ], [ 3, %26 ]
  %118 = load i32, ptr %6, align 4, !tbaa !15
  br label %119

119:                                              ; preds = %111, %105
  %120 = phi i32 [ %118, %111 ], [ %107, %105 ]
  %121 = phi i64 [ %112, %111 ], [ %20, %105 ]
  %122 = phi i64 [ %113, %111 ], [ %19, %105 ]
  %123 = phi i32 [ %114, %111 ], [ %18, %105 ]
  %124 = phi i32 [ %115, %111 ], [ %17, %105 ]
  %125 = phi i64 [ %116, %111 ], [ %16, %105 ]
  %126 = phi i32 [ %117, %111 ], [ %109, %105 ]
  %127 = icmp ugt i32 %120, 1500
  br i1 %127, label %162, label %128

128:                                              ; preds = %119
  %129 = icmp eq i8 %22, 10
  %130 = sext i1 %129 to i32
  %131 = load i32, ptr %8, align 4, !tbaa !4
  %132 = add i32 %131, %130
  store i32 %132, ptr %8, align 4, !tbaa !4
  %133 = icmp sgt i32 %132, -1
  br i1 %133, label %134, label %162

134:                                              ; preds = %128
  %135 = load i32, ptr %7, align 8, !tbaa !14
  %136 = icmp ugt i32 %135, 24
  br i1 %136, label %162, label %137

137:                                              ; preds = %134
  %138 = icmp ult i8 %22, 32
  %139 = sext i1 %138 to i32
  %140 = load i32, ptr %9, align 4, !tbaa !4
  %141 = add i32 %140, %139
  store i32 %141, ptr %9, align 4, !tbaa !4
  %142 = icmp sgt i32 %141, -1
  br i1 %142, label %143, label %162

143:                                              ; preds = %137
  %144 = icmp ugt i64 %122, 500
  br i1 %144, label %162, label %145

145:                                              ; preds = %143
  %146 = icmp ugt i8 %22, 126
  %147 = sext i1 %146 to i32
  %148 = load i32, ptr %10, align 4, !tbaa !4
  %149 = add i32 %148, %147
  store i32 %149, ptr %10, align 4, !tbaa !4
  %150 = icmp sgt i32 %149, -1
  br i1 %150, label %151, label %162

151:                                              ; preds = %145
  %152 = icmp eq i8 %22, 0
  br i1 %152, label %162, label %11

153:                                              ; preds = %11
  %154 = zext nneg i32 %126 to i64
  br label %155

155:                                              ; preds = %153, %3
  %156 = phi i64 [ 2, %3 ], [ %154, %153 ]
  %157 = load i64, ptr %2, align 8, !tbaa !11
  %158 = xor i64 %157, %156
  %159 = mul i64 %158, -6535674981071522169
  %160 = lshr i64 %159, 31
  %161 = xor i64 %160, %159
  store i64 %161, ptr %2, align 8, !tbaa !11
  br label %162

162:                                              ; preds = %143, %137, %134, %128, %119, %145, %151, %155
  %163 = phi i32 [ 13, %155 ], [ 2, %145 ], [ 7, %119 ], [ 0, %128 ], [ 8, %134 ], [ 1, %137 ], [ 9, %143 ], [ 11, %151 ]
  ret i32 %163
}

declare i32 @http_target(ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #1

declare i64 @http_chunks(ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #1

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef readonly captures(none) %1, i64 noundef range(i64 1, 0) %2) unnamed_addr #2 {
  %4 = icmp ugt i64 %2, 7
  br i1 %4, label %5, label %39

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
  br i1 %25, label %26, label %12, !llvm.loop !16

26:                                               ; preds = %12, %5
  %27 = phi i64 [ %0, %5 ], [ %21, %12 ]
  %28 = phi ptr [ %1, %5 ], [ %23, %12 ]
  %29 = phi i64 [ %2, %5 ], [ %22, %12 ]
  %30 = phi i64 [ poison, %5 ], [ %21, %12 ]
  %31 = phi i64 [ poison, %5 ], [ %22, %12 ]
  %32 = phi ptr [ poison, %5 ], [ %23, %12 ]
  %33 = icmp ult i64 %6, 56
  br i1 %33, label %34, label %66

34:                                               ; preds = %66, %26
  %35 = phi i64 [ %30, %26 ], [ %116, %66 ]
  %36 = phi i64 [ %31, %26 ], [ %117, %66 ]
  %37 = phi ptr [ %32, %26 ], [ %118, %66 ]
  %38 = icmp eq i64 %36, 0
  br i1 %38, label %182, label %39

39:                                               ; preds = %3, %34
  %40 = phi i64 [ %0, %3 ], [ %35, %34 ]
  %41 = phi ptr [ %1, %3 ], [ %37, %34 ]
  %42 = phi i64 [ %2, %3 ], [ %36, %34 ]
  %43 = and i64 %42, 7
  %44 = icmp eq i64 %43, 0
  br i1 %44, label %60, label %45

45:                                               ; preds = %39, %45
  %46 = phi i64 [ %56, %45 ], [ %40, %39 ]
  %47 = phi ptr [ %50, %45 ], [ %41, %39 ]
  %48 = phi i64 [ %57, %45 ], [ %42, %39 ]
  %49 = phi i64 [ %58, %45 ], [ 0, %39 ]
  %50 = getelementptr inbounds nuw i8, ptr %47, i64 1
  %51 = load i8, ptr %47, align 1, !tbaa !10
  %52 = zext i8 %51 to i64
  %53 = xor i64 %46, %52
  %54 = mul i64 %53, -6535674981071522169
  %55 = lshr i64 %54, 31
  %56 = xor i64 %55, %54
  %57 = add nsw i64 %48, -1
  %58 = add i64 %49, 1
  %59 = icmp eq i64 %58, %43
  br i1 %59, label %60, label %45, !llvm.loop !18

60:                                               ; preds = %45, %39
  %61 = phi i64 [ poison, %39 ], [ %56, %45 ]
  %62 = phi i64 [ %40, %39 ], [ %56, %45 ]
  %63 = phi ptr [ %41, %39 ], [ %50, %45 ]
  %64 = phi i64 [ %42, %39 ], [ %57, %45 ]
  %65 = icmp ult i64 %42, 8
  br i1 %65, label %182, label %120

66:                                               ; preds = %26, %66
  %67 = phi i64 [ %116, %66 ], [ %27, %26 ]
  %68 = phi ptr [ %118, %66 ], [ %28, %26 ]
  %69 = phi i64 [ %117, %66 ], [ %29, %26 ]
  %70 = load i64, ptr %68, align 1
  %71 = xor i64 %70, %67
  %72 = mul i64 %71, -6535674981071522169
  %73 = lshr i64 %72, 31
  %74 = getelementptr inbounds nuw i8, ptr %68, i64 8
  %75 = load i64, ptr %74, align 1
  %76 = xor i64 %73, %75
  %77 = xor i64 %76, %72
  %78 = mul i64 %77, -6535674981071522169
  %79 = lshr i64 %78, 31
  %80 = getelementptr inbounds nuw i8, ptr %68, i64 16
  %81 = load i64, ptr %80, align 1
  %82 = xor i64 %79, %81
  %83 = xor i64 %82, %78
  %84 = mul i64 %83, -6535674981071522169
  %85 = lshr i64 %84, 31
  %86 = getelementptr inbounds nuw i8, ptr %68, i64 24
  %87 = load i64, ptr %86, align 1
  %88 = xor i64 %85, %87
  %89 = xor i64 %88, %84
  %90 = mul i64 %89, -6535674981071522169
  %91 = lshr i64 %90, 31
  %92 = getelementptr inbounds nuw i8, ptr %68, i64 32
  %93 = load i64, ptr %92, align 1
  %94 = xor i64 %91, %93
  %95 = xor i64 %94, %90
  %96 = mul i64 %95, -6535674981071522169
  %97 = lshr i64 %96, 31
  %98 = getelementptr inbounds nuw i8, ptr %68, i64 40
  %99 = load i64, ptr %98, align 1
  %100 = xor i64 %97, %99
  %101 = xor i64 %100, %96
  %102 = mul i64 %101, -6535674981071522169
  %103 = lshr i64 %102, 31
  %104 = getelementptr inbounds nuw i8, ptr %68, i64 48
  %105 = load i64, ptr %104, align 1
  %106 = xor i64 %103, %105
  %107 = xor i64 %106, %102
  %108 = mul i64 %107, -6535674981071522169
  %109 = lshr i64 %108, 31
  %110 = getelementptr inbounds nuw i8, ptr %68, i64 56
  %111 = load i64, ptr %110, align 1
  %112 = xor i64 %109, %111
  %113 = xor i64 %112, %108
  %114 = mul i64 %113, -6535674981071522169
  %115 = lshr i64 %114, 31
  %116 = xor i64 %115, %114
  %117 = add i64 %69, -64
  %118 = getelementptr inbounds nuw i8, ptr %68, i64 64
  %119 = icmp ugt i64 %117, 7
  br i1 %119, label %66, label %34, !llvm.loop !19

120:                                              ; preds = %60, %120
  %121 = phi i64 [ %179, %120 ], [ %62, %60 ]
  %122 = phi ptr [ %172, %120 ], [ %63, %60 ]
  %123 = phi i64 [ %180, %120 ], [ %64, %60 ]
  %124 = getelementptr inbounds nuw i8, ptr %122, i64 1
  %125 = load i8, ptr %122, align 1, !tbaa !10
  %126 = zext i8 %125 to i64
  %127 = xor i64 %121, %126
  %128 = mul i64 %127, -6535674981071522169
  %129 = lshr i64 %128, 31
  %130 = getelementptr inbounds nuw i8, ptr %122, i64 2
  %131 = load i8, ptr %124, align 1, !tbaa !10
  %132 = zext i8 %131 to i64
  %133 = xor i64 %129, %132
  %134 = xor i64 %133, %128
  %135 = mul i64 %134, -6535674981071522169
  %136 = lshr i64 %135, 31
  %137 = getelementptr inbounds nuw i8, ptr %122, i64 3
  %138 = load i8, ptr %130, align 1, !tbaa !10
  %139 = zext i8 %138 to i64
  %140 = xor i64 %136, %139
  %141 = xor i64 %140, %135
  %142 = mul i64 %141, -6535674981071522169
  %143 = lshr i64 %142, 31
  %144 = getelementptr inbounds nuw i8, ptr %122, i64 4
  %145 = load i8, ptr %137, align 1, !tbaa !10
  %146 = zext i8 %145 to i64
  %147 = xor i64 %143, %146
  %148 = xor i64 %147, %142
  %149 = mul i64 %148, -6535674981071522169
  %150 = lshr i64 %149, 31
  %151 = getelementptr inbounds nuw i8, ptr %122, i64 5
  %152 = load i8, ptr %144, align 1, !tbaa !10
  %153 = zext i8 %152 to i64
  %154 = xor i64 %150, %153
  %155 = xor i64 %154, %149
  %156 = mul i64 %155, -6535674981071522169
  %157 = lshr i64 %156, 31
  %158 = getelementptr inbounds nuw i8, ptr %122, i64 6
  %159 = load i8, ptr %151, align 1, !tbaa !10
  %160 = zext i8 %159 to i64
  %161 = xor i64 %157, %160
  %162 = xor i64 %161, %156
  %163 = mul i64 %162, -6535674981071522169
  %164 = lshr i64 %163, 31
  %165 = getelementptr inbounds nuw i8, ptr %122, i64 7
  %166 = load i8, ptr %158, align 1, !tbaa !10
  %167 = zext i8 %166 to i64
  %168 = xor i64 %164, %167
  %169 = xor i64 %168, %163
  %170 = mul i64 %169, -6535674981071522169
  %171 = lshr i64 %170, 31
  %172 = getelementptr inbounds nuw i8, ptr %122, i64 8
  %173 = load i8, ptr %165, align 1, !tbaa !10
  %174 = zext i8 %173 to i64
  %175 = xor i64 %171, %174
  %176 = xor i64 %175, %170
  %177 = mul i64 %176, -6535674981071522169
  %178 = lshr i64 %177, 31
  %179 = xor i64 %178, %177
  %180 = add nsw i64 %123, -8
  %181 = icmp eq i64 %180, 0
  br i1 %181, label %182, label %120, !llvm.loop !20

182:                                              ; preds = %60, %120, %34
  %183 = phi i64 [ %35, %34 ], [ %61, %60 ], [ %179, %120 ]
  ret i64 %183
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #2 = { nofree noinline norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #3 = { nounwind }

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
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
!10 = !{!6, !6, i64 0}
!11 = !{!12, !13, i64 0}
!12 = !{!"", !13, i64 0, !5, i64 8, !5, i64 12, !6, i64 16}
!13 = !{!"long", !6, i64 0}
!14 = !{!12, !5, i64 8}
!15 = !{!12, !5, i64 12}
!16 = distinct !{!16, !17}
!17 = !{!"llvm.loop.unroll.disable"}
!18 = distinct !{!18, !17}
!19 = distinct !{!19, !9}
!20 = distinct !{!20, !9}
