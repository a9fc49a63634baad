; ModuleID = 'encode.c'
source_filename = "encode.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local void @lz_compress(ptr noundef readonly captures(none) %0, i32 noundef %1, ptr noundef captures(none) %2) local_unnamed_addr #0 {
  %4 = alloca [1024 x i32], align 16
  call void @llvm.lifetime.start.p0(ptr nonnull %4) #7
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 16 dereferenceable(4096) %4, i8 0, i64 4096, i1 false)
  %5 = load i64, ptr %2, align 8, !tbaa !8
  %6 = icmp ult i64 %5, 65536
  br i1 %6, label %7, label %11

7:                                                ; preds = %3
  %8 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %9 = add nuw nsw i64 %5, 1
  store i64 %9, ptr %2, align 8, !tbaa !8
  %10 = getelementptr inbounds nuw i8, ptr %8, i64 %5
  store i8 -41, ptr %10, align 1, !tbaa !11
  br label %11

11:                                               ; preds = %3, %7
  %12 = icmp eq i32 %1, 0
  br i1 %12, label %227, label %13

13:                                               ; preds = %11
  %14 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %15 = zext i32 %1 to i64
  br label %16

16:                                               ; preds = %13, %135
  %17 = phi i32 [ 2, %13 ], [ %141, %135 ]
  %18 = phi i32 [ 0, %13 ], [ %140, %135 ]
  %19 = phi i32 [ 0, %13 ], [ %139, %135 ]
  %20 = phi i32 [ 0, %13 ], [ %138, %135 ]
  %21 = phi i32 [ 0, %13 ], [ %137, %135 ]
  %22 = phi i32 [ 0, %13 ], [ %136, %135 ]
  switch i32 %17, label %134 [
    i32 2, label %23
    i32 3, label %53
    i32 4, label %95
    i32 5, label %102
    i32 6, label %116
  ]

23:                                               ; preds = %16
  %24 = add nuw i32 %22, 1
  %25 = icmp ult i32 %24, %1
  br i1 %25, label %26, label %48

26:                                               ; preds = %23
  %27 = zext i32 %24 to i64
  br label %28

28:                                               ; preds = %40, %26
  %29 = phi i64 [ 0, %26 ], [ %41, %40 ]
  %30 = trunc nuw nsw i64 %29 to i32
  %31 = add i32 %24, %30
  %32 = add i32 %22, %30
  %33 = zext i32 %32 to i64
  %34 = getelementptr inbounds nuw i8, ptr %0, i64 %33
  %35 = load i8, ptr %34, align 1, !tbaa !11
  %36 = zext i32 %31 to i64
  %37 = getelementptr inbounds nuw i8, ptr %0, i64 %36
  %38 = load i8, ptr %37, align 1, !tbaa !11
  %39 = icmp eq i8 %35, %38
  br i1 %39, label %40, label %48

40:                                               ; preds = %28
  %41 = add nuw nsw i64 %29, 1
  %42 = add nuw nsw i64 %41, %27
  %43 = icmp samesign ult i64 %42, %15
  %44 = icmp samesign ult i64 %29, 316
  %45 = select i1 %43, i1 %44, i1 false
  br i1 %45, label %28, label %46, !llvm.loop !12

46:                                               ; preds = %40
  %47 = trunc i64 %41 to i32
  br label %48

48:                                               ; preds = %28, %23, %46
  %49 = phi i32 [ 0, %23 ], [ %47, %46 ], [ %30, %28 ]
  %50 = add i32 %49, 1
  %51 = icmp ugt i32 %50, 3
  %52 = select i1 %51, i32 5, i32 3
  br label %135

53:                                               ; preds = %16
  %54 = zext i32 %22 to i64
  %55 = add nuw nsw i64 %54, 4
  %56 = icmp samesign ugt i64 %55, %15
  br i1 %56, label %60, label %57

57:                                               ; preds = %53
  %58 = getelementptr inbounds nuw i8, ptr %0, i64 %54
  %59 = load i32, ptr %58, align 1
  br label %60

60:                                               ; preds = %57, %53
  %61 = phi i32 [ %59, %57 ], [ %18, %53 ]
  %62 = mul i32 %61, 1596755611
  %63 = lshr i32 %62, 22
  %64 = zext nneg i32 %63 to i64
  %65 = getelementptr inbounds nuw i32, ptr %4, i64 %64
  %66 = load i32, ptr %65, align 4, !tbaa !4
  %67 = sub i32 %22, %66
  store i32 %22, ptr %65, align 4, !tbaa !4
  %68 = add i32 %67, -1
  %69 = icmp ult i32 %68, 4096
  br i1 %69, label %70, label %135

70:                                               ; preds = %60, %82
  %71 = phi i64 [ %83, %82 ], [ 0, %60 ]
  %72 = trunc nuw nsw i64 %71 to i32
  %73 = add i32 %22, %72
  %74 = add i32 %66, %72
  %75 = zext i32 %74 to i64
  %76 = getelementptr inbounds nuw i8, ptr %0, i64 %75
  %77 = load i8, ptr %76, align 1, !tbaa !11
  %78 = zext i32 %73 to i64
  %79 = getelementptr inbounds nuw i8, ptr %0, i64 %78
  %80 = load i8, ptr %79, align 1, !tbaa !11
  %81 = icmp eq i8 %77, %80
  br i1 %81, label %82, label %90

82:                                               ; preds = %70
  %83 = add nuw nsw i64 %71, 1
  %84 = add nuw nsw i64 %83, %54
  %85 = icmp samesign ult i64 %84, %15
  %86 = icmp samesign ult i64 %71, 316
  %87 = select i1 %85, i1 %86, i1 false
  br i1 %87, label %70, label %88, !llvm.loop !12

88:                                               ; preds = %82
  %89 = trunc i64 %83 to i32
  br label %90

90:                                               ; preds = %70, %88
  %91 = phi i32 [ %89, %88 ], [ %72, %70 ]
  %92 = freeze i32 %91
  %93 = icmp ult i32 %92, 4
  %94 = select i1 %93, i32 4, i32 6
  br label %135

95:                                               ; preds = %16
  %96 = add nuw i32 %22, 1
  %97 = sub i32 %96, %21
  %98 = icmp eq i32 %97, 318
  br i1 %98, label %99, label %135

99:                                               ; preds = %95
  %100 = zext i32 %21 to i64
  %101 = getelementptr inbounds nuw i8, ptr %0, i64 %100
  tail call fastcc void @put_literals(ptr noundef nonnull %2, ptr noundef %101, i32 noundef 318)
  br label %135

102:                                              ; preds = %16
  %103 = zext i32 %21 to i64
  %104 = getelementptr inbounds nuw i8, ptr %0, i64 %103
  %105 = sub i32 %22, %21
  tail call fastcc void @put_literals(ptr noundef nonnull %2, ptr noundef %104, i32 noundef %105)
  tail call fastcc void @put_command(ptr noundef nonnull %2, i32 noundef 1, i32 noundef %20)
  %106 = load i64, ptr %2, align 8, !tbaa !8
  %107 = icmp ult i64 %106, 65536
  br i1 %107, label %108, label %114

108:                                              ; preds = %102
  %109 = zext i32 %22 to i64
  %110 = getelementptr inbounds nuw i8, ptr %0, i64 %109
  %111 = load i8, ptr %110, align 1, !tbaa !11
  %112 = add nuw nsw i64 %106, 1
  store i64 %112, ptr %2, align 8, !tbaa !8
  %113 = getelementptr inbounds nuw i8, ptr %14, i64 %106
  store i8 %111, ptr %113, align 1, !tbaa !11
  br label %114

114:                                              ; preds = %102, %108
  %115 = add i32 %20, %22
  br label %135

116:                                              ; preds = %16
  %117 = zext i32 %21 to i64
  %118 = getelementptr inbounds nuw i8, ptr %0, i64 %117
  %119 = sub i32 %22, %21
  tail call fastcc void @put_literals(ptr noundef nonnull %2, ptr noundef %118, i32 noundef %119)
  tail call fastcc void @put_command(ptr noundef nonnull %2, i32 noundef 2, i32 noundef %20)
  %120 = load i64, ptr %2, align 8, !tbaa !8
  %121 = icmp ult i64 %120, 65536
  br i1 %121, label %122, label %132

122:                                              ; preds = %116
  %123 = trunc i32 %19 to i8
  %124 = add nuw nsw i64 %120, 1
  store i64 %124, ptr %2, align 8, !tbaa !8
  %125 = getelementptr inbounds nuw i8, ptr %14, i64 %120
  store i8 %123, ptr %125, align 1, !tbaa !11
  %126 = icmp eq i64 %120, 65535
  br i1 %126, label %132, label %127

127:                                              ; preds = %122
  %128 = lshr i32 %19, 8
  %129 = trunc i32 %128 to i8
  %130 = add nuw nsw i64 %120, 2
  store i64 %130, ptr %2, align 8, !tbaa !8
  %131 = getelementptr inbounds nuw i8, ptr %14, i64 %124
  store i8 %129, ptr %131, align 1, !tbaa !11
  br label %132

132:                                              ; preds = %116, %122, %127
  %133 = add i32 %20, %22
  br label %135

134:                                              ; preds = %16
  unreachable

135:                                              ; preds = %90, %60, %95, %99, %132, %114, %48
  %136 = phi i32 [ %133, %132 ], [ %22, %48 ], [ %96, %95 ], [ %115, %114 ], [ %96, %99 ], [ %22, %60 ], [ %22, %90 ]
  %137 = phi i32 [ %133, %132 ], [ %21, %48 ], [ %21, %95 ], [ %115, %114 ], [ %96, %99 ], [ %21, %60 ], [ %21, %90 ]
  %138 = phi i32 [ %20, %132 ], [ %50, %48 ], [ %20, %95 ], [ %20, %114 ], [ %20, %99 ], [ 0, %60 ], [ %92, %90 ]
  %139 = phi i32 [ %19, %132 ], [ %19, %48 ], [ %19, %95 ], [ %19, %114 ], [ %19, %99 ], [ %67, %60 ], [ %67, %90 ]
  %140 = phi i32 [ %18, %132 ], [ %18, %48 ], [ %18, %95 ], [ %18, %114 ], [ %18, %99 ], [ %63, %60 ], [ %63, %90 ]
  %141 = phi i32 [ 2, %132 ], [ %52, %48 ], [ 2, %95 ], [ 3, %114 ], [ 2, %99 ], [ 4, %60 ], [ %94, %90 ]
  %142 = icmp ult i32 %136, %1
  br i1 %142, label %16, label %143, !llvm.loop !14

143:                                              ; preds = %135
  %144 = zext i32 %137 to i64
  %145 = getelementptr inbounds nuw i8, ptr %0, i64 %144
  %146 = sub i32 %136, %137
  tail call fastcc void @put_literals(ptr noundef nonnull %2, ptr noundef %145, i32 noundef %146)
  tail call fastcc void @put_command(ptr noundef nonnull %2, i32 noundef 3, i32 noundef 0)
  %147 = and i64 %15, 7
  %148 = icmp ult i32 %1, 8
  br i1 %148, label %207, label %149

149:                                              ; preds = %143
  %150 = and i64 %15, 4294967288
  br label %151

151:                                              ; preds = %151, %149
  %152 = phi i64 [ 0, %149 ], [ %202, %151 ]
  %153 = phi i32 [ 0, %149 ], [ %201, %151 ]
  %154 = phi i64 [ 0, %149 ], [ %203, %151 ]
  %155 = mul i32 %153, 5
  %156 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %157 = load i8, ptr %156, align 1, !tbaa !11
  %158 = zext i8 %157 to i32
  %159 = add i32 %155, %158
  %160 = mul i32 %159, 5
  %161 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %162 = getelementptr inbounds nuw i8, ptr %161, i64 1
  %163 = load i8, ptr %162, align 1, !tbaa !11
  %164 = zext i8 %163 to i32
  %165 = add i32 %160, %164
  %166 = mul i32 %165, 5
  %167 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %168 = getelementptr inbounds nuw i8, ptr %167, i64 2
  %169 = load i8, ptr %168, align 1, !tbaa !11
  %170 = zext i8 %169 to i32
  %171 = add i32 %166, %170
  %172 = mul i32 %171, 5
  %173 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %174 = getelementptr inbounds nuw i8, ptr %173, i64 3
  %175 = load i8, ptr %174, align 1, !tbaa !11
  %176 = zext i8 %175 to i32
  %177 = add i32 %172, %176
  %178 = mul i32 %177, 5
  %179 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %180 = getelementptr inbounds nuw i8, ptr %179, i64 4
  %181 = load i8, ptr %180, align 1, !tbaa !11
  %182 = zext i8 %181 to i32
  %183 = add i32 %178, %182
  %184 = mul i32 %183, 5
  %185 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %186 = getelementptr inbounds nuw i8, ptr %185, i64 5
  %187 = load i8, ptr %186, align 1, !tbaa !11
  %188 = zext i8 %187 to i32
  %189 = add i32 %184, %188
  %190 = mul i32 %189, 5
  %191 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %192 = getelementptr inbounds nuw i8, ptr %191, i64 6
  %193 = load i8, ptr %192, align 1, !tbaa !11
  %194 = zext i8 %193 to i32
  %195 = add i32 %190, %194
  %196 = mul i32 %195, 5
  %197 = getelementptr inbounds nuw i8, ptr %0, i64 %152
  %198 = getelementptr inbounds nuw i8, ptr %197, i64 7
  %199 = load i8, ptr %198, align 1, !tbaa !11
  %200 = zext i8 %199 to i32
  %201 = add i32 %196, %200
  %202 = add nuw nsw i64 %152, 8
  %203 = add i64 %154, 8
  %204 = icmp eq i64 %203, %150
  br i1 %204, label %205, label %151, !llvm.loop !15

205:                                              ; preds = %151
  %206 = icmp eq i64 %147, 0
  br i1 %206, label %223, label %207

207:                                              ; preds = %205, %143
  %208 = phi i64 [ 0, %143 ], [ %202, %205 ]
  %209 = phi i32 [ 0, %143 ], [ %201, %205 ]
  %210 = icmp ne i64 %147, 0
  tail call void @llvm.assume(i1 %210)
  br label %211

211:                                              ; preds = %211, %207
  %212 = phi i64 [ %208, %207 ], [ %220, %211 ]
  %213 = phi i32 [ %209, %207 ], [ %219, %211 ]
  %214 = phi i64 [ 0, %207 ], [ %221, %211 ]
  %215 = mul i32 %213, 5
  %216 = getelementptr inbounds nuw i8, ptr %0, i64 %212
  %217 = load i8, ptr %216, align 1, !tbaa !11
  %218 = zext i8 %217 to i32
  %219 = add i32 %215, %218
  %220 = add nuw nsw i64 %212, 1
  %221 = add i64 %214, 1
  %222 = icmp eq i64 %221, %147
  br i1 %222, label %223, label %211, !llvm.loop !16

223:                                              ; preds = %211, %205
  %224 = phi i32 [ %201, %205 ], [ %219, %211 ]
  %225 = urem i32 %224, 251
  %226 = trunc nuw i32 %225 to i8
  br label %228

227:                                              ; preds = %11
  tail call fastcc void @put_literals(ptr noundef nonnull %2, ptr noundef %0, i32 noundef 0)
  tail call fastcc void @put_command(ptr noundef nonnull %2, i32 noundef 3, i32 noundef 0)
  br label %228

228:                                              ; preds = %227, %223
  %229 = phi i8 [ 0, %227 ], [ %226, %223 ]
  %230 = load i64, ptr %2, align 8, !tbaa !8
  %231 = icmp ult i64 %230, 65536
  br i1 %231, label %232, label %236

232:                                              ; preds = %228
  %233 = getelementptr inbounds nuw i8, ptr %2, i64 8
  %234 = add nuw nsw i64 %230, 1
  store i64 %234, ptr %2, align 8, !tbaa !8
  %235 = getelementptr inbounds nuw i8, ptr %233, i64 %230
  store i8 %229, ptr %235, align 1, !tbaa !11
  br label %236

236:                                              ; preds = %228, %232
  call void @llvm.lifetime.end.p0(ptr nonnull %4) #7
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(argmem: readwrite) uwtable
define internal fastcc void @put_literals(ptr noundef captures(none) %0, ptr noundef readonly captures(none) %1, i32 noundef %2) unnamed_addr #3 {
  %4 = icmp eq i32 %2, 0
  br i1 %4, label %69, label %5

5:                                                ; preds = %3
  tail call fastcc void @put_command(ptr noundef %0, i32 noundef 0, i32 noundef %2)
  %6 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %7 = load i64, ptr %0, align 8, !tbaa !8
  %8 = and i32 %2, 3
  %9 = icmp eq i32 %8, 0
  br i1 %9, label %26, label %10

10:                                               ; preds = %5, %22
  %11 = phi i64 [ %23, %22 ], [ %7, %5 ]
  %12 = phi i32 [ %15, %22 ], [ %2, %5 ]
  %13 = phi ptr [ %16, %22 ], [ %1, %5 ]
  %14 = phi i32 [ %24, %22 ], [ 0, %5 ]
  %15 = add i32 %12, -1
  %16 = getelementptr inbounds nuw i8, ptr %13, i64 1
  %17 = icmp ult i64 %11, 65536
  br i1 %17, label %18, label %22

18:                                               ; preds = %10
  %19 = load i8, ptr %13, align 1, !tbaa !11
  %20 = add nuw nsw i64 %11, 1
  store i64 %20, ptr %0, align 8, !tbaa !8
  %21 = getelementptr inbounds nuw i8, ptr %6, i64 %11
  store i8 %19, ptr %21, align 1, !tbaa !11
  br label %22

22:                                               ; preds = %18, %10
  %23 = phi i64 [ %11, %10 ], [ %20, %18 ]
  %24 = add i32 %14, 1
  %25 = icmp eq i32 %24, %8
  br i1 %25, label %26, label %10, !llvm.loop !18

26:                                               ; preds = %22, %5
  %27 = phi i64 [ %7, %5 ], [ %23, %22 ]
  %28 = phi i32 [ %2, %5 ], [ %15, %22 ]
  %29 = phi ptr [ %1, %5 ], [ %16, %22 ]
  %30 = icmp ult i32 %2, 4
  br i1 %30, label %69, label %31

31:                                               ; preds = %26, %66
  %32 = phi i64 [ %67, %66 ], [ %27, %26 ]
  %33 = phi i32 [ %59, %66 ], [ %28, %26 ]
  %34 = phi ptr [ %60, %66 ], [ %29, %26 ]
  %35 = getelementptr inbounds nuw i8, ptr %34, i64 1
  %36 = icmp ult i64 %32, 65536
  br i1 %36, label %37, label %41

37:                                               ; preds = %31
  %38 = load i8, ptr %34, align 1, !tbaa !11
  %39 = add nuw nsw i64 %32, 1
  store i64 %39, ptr %0, align 8, !tbaa !8
  %40 = getelementptr inbounds nuw i8, ptr %6, i64 %32
  store i8 %38, ptr %40, align 1, !tbaa !11
  br label %41

41:                                               ; preds = %31, %37
  %42 = phi i64 [ %32, %31 ], [ %39, %37 ]
  %43 = getelementptr inbounds nuw i8, ptr %34, i64 2
  %44 = icmp ult i64 %42, 65536
  br i1 %44, label %45, label %49

45:                                               ; preds = %41
  %46 = load i8, ptr %35, align 1, !tbaa !11
  %47 = add nuw nsw i64 %42, 1
  store i64 %47, ptr %0, align 8, !tbaa !8
  %48 = getelementptr inbounds nuw i8, ptr %6, i64 %42
  store i8 %46, ptr %48, align 1, !tbaa !11
  br label %49

49:                                               ; preds = %45, %41
  %50 = phi i64 [ %42, %41 ], [ %47, %45 ]
  %51 = getelementptr inbounds nuw i8, ptr %34, i64 3
  %52 = icmp ult i64 %50, 65536
  br i1 %52, label %53, label %57

53:                                               ; preds = %49
  %54 = load i8, ptr %43, align 1, !tbaa !11
  %55 = add nuw nsw i64 %50, 1
  store i64 %55, ptr %0, align 8, !tbaa !8
  %56 = getelementptr inbounds nuw i8, ptr %6, i64 %50
  store i8 %54, ptr %56, align 1, !tbaa !11
  br label %57

57:                                               ; preds = %53, %49
  %58 = phi i64 [ %50, %49 ], [ %55, %53 ]
  %59 = add i32 %33, -4
  %60 = getelementptr inbounds nuw i8, ptr %34, i64 4
  %61 = icmp ult i64 %58, 65536
  br i1 %61, label %62, label %66

62:                                               ; preds = %57
  %63 = load i8, ptr %51, align 1, !tbaa !11
  %64 = add nuw nsw i64 %58, 1
  store i64 %64, ptr %0, align 8, !tbaa !8
  %65 = getelementptr inbounds nuw i8, ptr %6, i64 %58
  store i8 %63, ptr %65, align 1, !tbaa !11
  br label %66

66:                                               ; preds = %62, %57
  %67 = phi i64 [ %58, %57 ], [ %64, %62 ]
  %68 = icmp eq i32 %59, 0
  br i1 %68, label %69, label %31, !llvm.loop !19

69:                                               ; preds = %26, %66, %3
  ret void
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable
define internal fastcc void @put_command(ptr noundef captures(none) %0, i32 noundef range(i32 0, 4) %1, i32 noundef %2) unnamed_addr #4 {
  %4 = load i64, ptr %0, align 8, !tbaa !8
  %5 = icmp ult i64 %4, 65536
  br i1 %5, label %6, label %14

6:                                                ; preds = %3
  %7 = shl nuw nsw i32 %1, 6
  %8 = tail call i32 @llvm.umin.i32(i32 %2, i32 63)
  %9 = or disjoint i32 %8, %7
  %10 = trunc nuw i32 %9 to i8
  %11 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %12 = add nuw nsw i64 %4, 1
  store i64 %12, ptr %0, align 8, !tbaa !8
  %13 = getelementptr inbounds nuw i8, ptr %11, i64 %4
  store i8 %10, ptr %13, align 1, !tbaa !11
  br label %14

14:                                               ; preds = %3, %6
  %15 = phi i64 [ %4, %3 ], [ %12, %6 ]
  %16 = icmp ugt i32 %2, 62
  %17 = icmp ult i64 %15, 65536
  %18 = select i1 %16, i1 %17, i1 false
  br i1 %18, label %19, label %25

19:                                               ; preds = %14
  %20 = trunc i32 %2 to i8
  %21 = add i8 %20, -63
  %22 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %23 = add nuw nsw i64 %15, 1
  store i64 %23, ptr %0, align 8, !tbaa !8
  %24 = getelementptr inbounds nuw i8, ptr %22, i64 %15
  store i8 %21, ptr %24, align 1, !tbaa !11
  br label %25

25:                                               ; preds = %19, %14
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umin.i32(i32, i32) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #6

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #4 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #7 = { nounwind }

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
!11 = !{!6, !6, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.mustprogress"}
!14 = distinct !{!14, !13}
!15 = distinct !{!15, !13}
!16 = distinct !{!16, !17}
!17 = !{!"llvm.loop.unroll.disable"}
!18 = distinct !{!18, !17}
!19 = distinct !{!19, !13}
