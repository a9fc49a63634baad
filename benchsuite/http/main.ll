; ModuleID = 'main.c'
source_filename = "main.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Buffer = type { i64, [65536 x i8] }
%struct.Rng = type { i64 }
%struct.Log = type { i64, i32, i32, [6 x i32] }

@wire = internal global %struct.Buffer zeroinitializer, align 8
@.str = private unnamed_addr constant [5 x i8] c"http\00", align 1
@methods.rel = internal unnamed_addr constant [6 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.8 to i64), i64 ptrtoint (ptr @methods.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.8 to i64), i64 ptrtoint (ptr @methods.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.9 to i64), i64 ptrtoint (ptr @methods.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.10 to i64), i64 ptrtoint (ptr @methods.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.11 to i64), i64 ptrtoint (ptr @methods.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.12 to i64), i64 ptrtoint (ptr @methods.rel to i64)) to i32)], align 4
@targets.rel = internal unnamed_addr constant [7 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.13 to i64), i64 ptrtoint (ptr @targets.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.14 to i64), i64 ptrtoint (ptr @targets.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.15 to i64), i64 ptrtoint (ptr @targets.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.16 to i64), i64 ptrtoint (ptr @targets.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.17 to i64), i64 ptrtoint (ptr @targets.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.18 to i64), i64 ptrtoint (ptr @targets.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.19 to i64), i64 ptrtoint (ptr @targets.rel to i64)) to i32)], align 4
@.str.1 = private unnamed_addr constant [12 x i8] c" HTTP/1.1\0D\0A\00", align 1
@headers.rel = internal unnamed_addr constant [7 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.20 to i64), i64 ptrtoint (ptr @headers.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.21 to i64), i64 ptrtoint (ptr @headers.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.22 to i64), i64 ptrtoint (ptr @headers.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.23 to i64), i64 ptrtoint (ptr @headers.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.24 to i64), i64 ptrtoint (ptr @headers.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.25 to i64), i64 ptrtoint (ptr @headers.rel to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @.str.26 to i64), i64 ptrtoint (ptr @headers.rel to i64)) to i32)], align 4
@.str.2 = private unnamed_addr constant [17 x i8] c"Content-Length: \00", align 1
@.str.3 = private unnamed_addr constant [5 x i8] c"\0D\0A\0D\0A\00", align 1
@.str.4 = private unnamed_addr constant [31 x i8] c"Transfer-Encoding: chunked\0D\0A\0D\0A\00", align 1
@.str.5 = private unnamed_addr constant [10 x i8] c";note=1\0D\0A\00", align 1
@.str.6 = private unnamed_addr constant [3 x i8] c"\0D\0A\00", align 1
@.str.7 = private unnamed_addr constant [6 x i8] c"0\0D\0A\0D\0A\00", align 1
@.str.8 = private unnamed_addr constant [5 x i8] c"GET \00", align 1
@.str.9 = private unnamed_addr constant [6 x i8] c"POST \00", align 1
@.str.10 = private unnamed_addr constant [5 x i8] c"PUT \00", align 1
@.str.11 = private unnamed_addr constant [8 x i8] c"DELETE \00", align 1
@.str.12 = private unnamed_addr constant [5 x i8] c"get \00", align 1
@.str.13 = private unnamed_addr constant [2 x i8] c"/\00", align 1
@.str.14 = private unnamed_addr constant [12 x i8] c"/index.html\00", align 1
@.str.15 = private unnamed_addr constant [13 x i8] c"/a%20b/c%2Fd\00", align 1
@.str.16 = private unnamed_addr constant [29 x i8] c"/find?q=two+words&page=2#top\00", align 1
@.str.17 = private unnamed_addr constant [9 x i8] c"/bad%zz/\00", align 1
@.str.18 = private unnamed_addr constant [9 x i8] c"relative\00", align 1
@.str.19 = private unnamed_addr constant [61 x i8] c"/a/rather/long/path/to/a/file/that/lies/deep/in/the/tree.txt\00", align 1
@.str.20 = private unnamed_addr constant [21 x i8] c"Host: example.test\0D\0A\00", align 1
@.str.21 = private unnamed_addr constant [14 x i8] c"Accept: */*\0D\0A\00", align 1
@.str.22 = private unnamed_addr constant [19 x i8] c"Connection: close\0A\00", align 1
@.str.23 = private unnamed_addr constant [11 x i8] c"No colon\0D\0A\00", align 1
@.str.24 = private unnamed_addr constant [43 x i8] c"Cookie: first=0123456789abcdef; second=2\0D\0A\00", align 1
@.str.25 = private unnamed_addr constant [20 x i8] c"Range: bytes=0-99\0D\0A\00", align 1
@.str.26 = private unnamed_addr constant [13 x i8] c"Referer: /\0D\0A\00", align 1
@.str.27 = private unnamed_addr constant [17 x i8] c"0123456789abcdef\00", align 1
@.str.28 = private unnamed_addr constant [12 x i8] c"%s %016llx\0A\00", align 1

; Function Attrs: nounwind uwtable
define dso_local noundef i32 @main() local_unnamed_addr #0 {
  %1 = alloca %struct.Rng, align 8
  %2 = alloca %struct.Log, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %1) #10
  %3 = getelementptr inbounds nuw i8, ptr %2, i64 16
  %4 = getelementptr inbounds nuw i8, ptr %2, i64 20
  %5 = getelementptr inbounds nuw i8, ptr %2, i64 24
  %6 = getelementptr inbounds nuw i8, ptr %2, i64 28
  %7 = getelementptr inbounds nuw i8, ptr %2, i64 32
  %8 = getelementptr inbounds nuw i8, ptr %2, i64 36
  br label %11

9:                                                ; preds = %226
  %10 = call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str.28, ptr noundef nonnull @.str, i64 noundef %241)
  call void @llvm.lifetime.end.p0(ptr nonnull %1) #10
  ret i32 0

11:                                               ; preds = %0, %226
  %12 = phi i64 [ 6, %0 ], [ %230, %226 ]
  %13 = phi i32 [ 0, %0 ], [ %242, %226 ]
  %14 = phi i64 [ 0, %0 ], [ %241, %226 ]
  call void @llvm.lifetime.start.p0(ptr nonnull %2) #10
  call void @llvm.memset.p0.i64(ptr noundef nonnull align 8 dereferenceable(40) %2, i8 0, i64 16, i1 false)
  %15 = urem i32 %13, 20
  %16 = mul i64 %12, -5196132140153214731
  %17 = add i64 %16, 1033847239
  %18 = icmp ult i64 %17, 614891471127969792
  %19 = select i1 %18, i32 %15, i32 10000
  store i32 %19, ptr %3, align 8, !tbaa !4
  %20 = mul i64 %17, -5196132140153214731
  %21 = add i64 %20, 1033847239
  %22 = icmp ult i64 %21, 614891471127969792
  %23 = select i1 %22, i32 %15, i32 10000
  store i32 %23, ptr %4, align 4, !tbaa !4
  %24 = mul i64 %21, -5196132140153214731
  %25 = add i64 %24, 1033847239
  %26 = icmp ult i64 %25, 614891471127969792
  %27 = select i1 %26, i32 %15, i32 10000
  store i32 %27, ptr %5, align 8, !tbaa !4
  %28 = mul i64 %25, -5196132140153214731
  %29 = add i64 %28, 1033847239
  %30 = icmp ult i64 %29, 614891471127969792
  %31 = select i1 %30, i32 %15, i32 10000
  store i32 %31, ptr %6, align 4, !tbaa !4
  %32 = mul i64 %29, -5196132140153214731
  %33 = add i64 %32, 1033847239
  %34 = icmp ult i64 %33, 614891471127969792
  %35 = select i1 %34, i32 %15, i32 10000
  store i32 %35, ptr %7, align 8, !tbaa !4
  %36 = mul i64 %33, -5196132140153214731
  %37 = add i64 %36, 1033847239
  %38 = icmp ult i64 %37, 614891471127969792
  %39 = select i1 %38, i32 %15, i32 10000
  store i32 %39, ptr %8, align 4, !tbaa !4
  store i64 %37, ptr %1, align 8, !tbaa !8
  store i64 0, ptr @wire, align 8, !tbaa !11
  br label %40

40:                                               ; preds = %11, %222
  %41 = phi i64 [ %37, %11 ], [ %224, %222 ]
  %42 = mul i64 %41, -5196132140153214731
  %43 = add i64 %42, 1033847239
  %44 = lshr i64 %43, 32
  %45 = mul nuw nsw i64 %44, 6
  %46 = lshr i64 %45, 32
  %47 = shl i64 %46, 2
  %48 = call ptr @llvm.load.relative.i64(ptr @methods.rel, i64 %47)
  call fastcc void @put_text(ptr noundef %48)
  %49 = mul i64 %43, -5196132140153214731
  %50 = add i64 %49, 1033847239
  %51 = lshr i64 %50, 32
  %52 = mul nuw nsw i64 %51, 7
  %53 = lshr i64 %52, 32
  %54 = shl i64 %53, 2
  %55 = call ptr @llvm.load.relative.i64(ptr @targets.rel, i64 %54)
  call fastcc void @put_text(ptr noundef %55)
  call fastcc void @put_text(ptr noundef nonnull @.str.1)
  %56 = mul i64 %50, -5196132140153214731
  %57 = add i64 %56, 1033847239
  %58 = lshr i64 %57, 62
  %59 = icmp eq i64 %58, 0
  br i1 %59, label %62, label %60

60:                                               ; preds = %40
  %61 = trunc nuw nsw i64 %58 to i32
  br label %68

62:                                               ; preds = %68, %40
  %63 = phi i64 [ %57, %40 ], [ %72, %68 ]
  %64 = mul i64 %63, -5196132140153214731
  %65 = add i64 %64, 1033847239
  %66 = lshr i64 %65, 62
  %67 = trunc nuw nsw i64 %66 to i32
  switch i32 %67, label %218 [
    i32 0, label %80
    i32 1, label %142
  ]

68:                                               ; preds = %68, %60
  %69 = phi i64 [ %72, %68 ], [ %57, %60 ]
  %70 = phi i32 [ %78, %68 ], [ %61, %60 ]
  %71 = mul i64 %69, -5196132140153214731
  %72 = add i64 %71, 1033847239
  %73 = lshr i64 %72, 32
  %74 = mul nuw nsw i64 %73, 7
  %75 = lshr i64 %74, 32
  %76 = shl i64 %75, 2
  %77 = call ptr @llvm.load.relative.i64(ptr @headers.rel, i64 %76)
  call fastcc void @put_text(ptr noundef %77)
  %78 = add nsw i32 %70, -1
  %79 = icmp eq i32 %78, 0
  br i1 %79, label %62, label %68, !llvm.loop !13

80:                                               ; preds = %62
  call fastcc void @put_text(ptr noundef nonnull @.str.2)
  %81 = mul i64 %65, -5196132140153214731
  %82 = add i64 %81, 1033847239
  %83 = lshr i64 %82, 32
  %84 = mul nuw nsw i64 %83, 60
  %85 = lshr i64 %84, 32
  %86 = trunc nuw nsw i64 %85 to i32
  %87 = add nuw nsw i32 %86, 1
  call fastcc void @put_number(i32 noundef %87, i32 noundef 10)
  call fastcc void @put_text(ptr noundef nonnull @.str.3)
  %88 = load i64, ptr @wire, align 8, !tbaa !11
  %89 = and i32 %86, 1
  %90 = icmp eq i32 %89, 0
  br i1 %90, label %91, label %103

91:                                               ; preds = %80
  %92 = mul i64 %82, -5196132140153214731
  %93 = add i64 %92, 1033847239
  %94 = icmp ult i64 %88, 65536
  br i1 %94, label %95, label %103

95:                                               ; preds = %91
  %96 = lshr i64 %93, 32
  %97 = mul nuw nsw i64 %96, 26
  %98 = lshr i64 %97, 32
  %99 = trunc nuw nsw i64 %98 to i8
  %100 = add nuw nsw i8 %99, 97
  %101 = add nuw nsw i64 %88, 1
  store i64 %101, ptr @wire, align 8, !tbaa !11
  %102 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %88
  store i8 %100, ptr %102, align 1, !tbaa !15
  br label %103

103:                                              ; preds = %91, %95, %80
  %104 = phi i64 [ poison, %80 ], [ %88, %91 ], [ %101, %95 ]
  %105 = phi i64 [ poison, %80 ], [ %93, %95 ], [ %93, %91 ]
  %106 = phi i64 [ %82, %80 ], [ %93, %95 ], [ %93, %91 ]
  %107 = phi i32 [ %87, %80 ], [ %86, %95 ], [ %86, %91 ]
  %108 = phi i64 [ %88, %80 ], [ %88, %91 ], [ %101, %95 ]
  %109 = icmp eq i64 %85, 0
  br i1 %109, label %222, label %110

110:                                              ; preds = %103, %139
  %111 = phi i64 [ %129, %139 ], [ %106, %103 ]
  %112 = phi i32 [ %127, %139 ], [ %107, %103 ]
  %113 = phi i64 [ %140, %139 ], [ %108, %103 ]
  %114 = mul i64 %111, -5196132140153214731
  %115 = add i64 %114, 1033847239
  %116 = icmp ult i64 %113, 65536
  br i1 %116, label %117, label %125

117:                                              ; preds = %110
  %118 = lshr i64 %115, 32
  %119 = mul nuw nsw i64 %118, 26
  %120 = lshr i64 %119, 32
  %121 = trunc nuw nsw i64 %120 to i8
  %122 = add nuw nsw i8 %121, 97
  %123 = add nuw nsw i64 %113, 1
  store i64 %123, ptr @wire, align 8, !tbaa !11
  %124 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %113
  store i8 %122, ptr %124, align 1, !tbaa !15
  br label %125

125:                                              ; preds = %117, %110
  %126 = phi i64 [ %113, %110 ], [ %123, %117 ]
  %127 = add nsw i32 %112, -2
  %128 = mul i64 %115, -5196132140153214731
  %129 = add i64 %128, 1033847239
  %130 = icmp ult i64 %126, 65536
  br i1 %130, label %131, label %139

131:                                              ; preds = %125
  %132 = lshr i64 %129, 32
  %133 = mul nuw nsw i64 %132, 26
  %134 = lshr i64 %133, 32
  %135 = trunc nuw nsw i64 %134 to i8
  %136 = add nuw nsw i8 %135, 97
  %137 = add nuw nsw i64 %126, 1
  store i64 %137, ptr @wire, align 8, !tbaa !11
  %138 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %126
  store i8 %136, ptr %138, align 1, !tbaa !15
  br label %139

139:                                              ; preds = %131, %125
  %140 = phi i64 [ %126, %125 ], [ %137, %131 ]
  %141 = icmp eq i32 %127, 0
  br i1 %141, label %222, label %110, !llvm.loop !16

142:                                              ; preds = %62
  call fastcc void @put_text(ptr noundef nonnull @.str.4)
  %143 = mul i64 %65, -5196132140153214731
  %144 = add i64 %143, 1033847239
  %145 = lshr i64 %144, 62
  %146 = icmp eq i64 %145, 0
  br i1 %146, label %218, label %147

147:                                              ; preds = %142
  %148 = trunc nuw nsw i64 %145 to i32
  br label %149

149:                                              ; preds = %214, %147
  %150 = phi i64 [ %215, %214 ], [ %144, %147 ]
  %151 = phi i32 [ %216, %214 ], [ %148, %147 ]
  %152 = icmp eq i32 %151, 2
  %153 = select i1 %152, ptr @.str.5, ptr @.str.6
  %154 = mul i64 %150, -5196132140153214731
  %155 = add i64 %154, 1033847239
  %156 = lshr i64 %155, 32
  %157 = mul nuw nsw i64 %156, 60
  %158 = lshr i64 %157, 32
  %159 = trunc nuw nsw i64 %158 to i32
  %160 = add nuw nsw i32 %159, 1
  call fastcc void @put_number(i32 noundef %160, i32 noundef 16)
  call fastcc void @put_text(ptr noundef nonnull readonly %153)
  %161 = load i64, ptr @wire, align 8, !tbaa !11
  %162 = and i32 %159, 1
  %163 = icmp eq i32 %162, 0
  br i1 %163, label %164, label %176

164:                                              ; preds = %149
  %165 = mul i64 %155, -5196132140153214731
  %166 = add i64 %165, 1033847239
  %167 = icmp ult i64 %161, 65536
  br i1 %167, label %168, label %176

168:                                              ; preds = %164
  %169 = lshr i64 %166, 32
  %170 = mul nuw nsw i64 %169, 26
  %171 = lshr i64 %170, 32
  %172 = trunc nuw nsw i64 %171 to i8
  %173 = add nuw nsw i8 %172, 97
  %174 = add nuw nsw i64 %161, 1
  store i64 %174, ptr @wire, align 8, !tbaa !11
  %175 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %161
  store i8 %173, ptr %175, align 1, !tbaa !15
  br label %176

176:                                              ; preds = %164, %168, %149
  %177 = phi i64 [ poison, %149 ], [ %166, %168 ], [ %166, %164 ]
  %178 = phi i64 [ %155, %149 ], [ %166, %168 ], [ %166, %164 ]
  %179 = phi i32 [ %160, %149 ], [ %159, %168 ], [ %159, %164 ]
  %180 = phi i64 [ %161, %149 ], [ %161, %164 ], [ %174, %168 ]
  %181 = icmp eq i64 %158, 0
  br i1 %181, label %214, label %182

182:                                              ; preds = %176, %211
  %183 = phi i64 [ %201, %211 ], [ %178, %176 ]
  %184 = phi i32 [ %199, %211 ], [ %179, %176 ]
  %185 = phi i64 [ %212, %211 ], [ %180, %176 ]
  %186 = mul i64 %183, -5196132140153214731
  %187 = add i64 %186, 1033847239
  %188 = icmp ult i64 %185, 65536
  br i1 %188, label %189, label %197

189:                                              ; preds = %182
  %190 = lshr i64 %187, 32
  %191 = mul nuw nsw i64 %190, 26
  %192 = lshr i64 %191, 32
  %193 = trunc nuw nsw i64 %192 to i8
  %194 = add nuw nsw i8 %193, 97
  %195 = add nuw nsw i64 %185, 1
  store i64 %195, ptr @wire, align 8, !tbaa !11
  %196 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %185
  store i8 %194, ptr %196, align 1, !tbaa !15
  br label %197

197:                                              ; preds = %189, %182
  %198 = phi i64 [ %185, %182 ], [ %195, %189 ]
  %199 = add nsw i32 %184, -2
  %200 = mul i64 %187, -5196132140153214731
  %201 = add i64 %200, 1033847239
  %202 = icmp ult i64 %198, 65536
  br i1 %202, label %203, label %211

203:                                              ; preds = %197
  %204 = lshr i64 %201, 32
  %205 = mul nuw nsw i64 %204, 26
  %206 = lshr i64 %205, 32
  %207 = trunc nuw nsw i64 %206 to i8
  %208 = add nuw nsw i8 %207, 97
  %209 = add nuw nsw i64 %198, 1
  store i64 %209, ptr @wire, align 8, !tbaa !11
  %210 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %198
  store i8 %208, ptr %210, align 1, !tbaa !15
  br label %211

211:                                              ; preds = %203, %197
  %212 = phi i64 [ %198, %197 ], [ %209, %203 ]
  %213 = icmp eq i32 %199, 0
  br i1 %213, label %214, label %182, !llvm.loop !16

214:                                              ; preds = %211, %176
  %215 = phi i64 [ %177, %176 ], [ %201, %211 ]
  call fastcc void @put_text(ptr noundef nonnull @.str.6)
  %216 = add nsw i32 %151, -1
  %217 = icmp eq i32 %216, 0
  br i1 %217, label %218, label %149, !llvm.loop !17

218:                                              ; preds = %214, %142, %62
  %219 = phi i64 [ %144, %142 ], [ %65, %62 ], [ %215, %214 ]
  %220 = phi ptr [ @.str.7, %142 ], [ @.str.6, %62 ], [ @.str.7, %214 ]
  call fastcc void @put_text(ptr noundef nonnull %220)
  %221 = load i64, ptr @wire, align 8, !tbaa !11
  br label %222

222:                                              ; preds = %103, %139, %218
  %223 = phi i64 [ %221, %218 ], [ %104, %103 ], [ %140, %139 ]
  %224 = phi i64 [ %219, %218 ], [ %105, %103 ], [ %129, %139 ]
  %225 = icmp ult i64 %223, 3000
  br i1 %225, label %40, label %226, !llvm.loop !18

226:                                              ; preds = %222
  store i64 %224, ptr %1, align 8, !tbaa !8
  call fastcc void @damage(ptr noundef %1)
  %227 = load i64, ptr @wire, align 8, !tbaa !11
  %228 = load i64, ptr %1, align 8, !tbaa !8
  %229 = mul i64 %228, -5196132140153214731
  %230 = add i64 %229, 1033847239
  store i64 %230, ptr %1, align 8, !tbaa !8
  %231 = lshr i64 %230, 32
  %232 = mul nuw nsw i64 %231, 20
  %233 = lshr i64 %232, 32
  %234 = sub i64 %227, %233
  %235 = call i32 @http_parse(ptr noundef nonnull getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 noundef %234, ptr noundef nonnull %2) #10
  %236 = zext i32 %235 to i64
  %237 = xor i64 %14, %236
  %238 = mul i64 %237, -6535674981071522169
  %239 = lshr i64 %238, 31
  %240 = xor i64 %239, %238
  %241 = call fastcc i64 @mix_bytes(i64 noundef %240, ptr noundef %2)
  call void @llvm.lifetime.end.p0(ptr nonnull %2) #10
  %242 = add nuw nsw i32 %13, 1
  %243 = icmp eq i32 %242, 2500
  br i1 %243, label %9, label %11, !llvm.loop !19
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @damage(ptr noundef nonnull captures(none) %0) unnamed_addr #3 {
  %2 = load i64, ptr @wire, align 8, !tbaa !11
  %3 = icmp eq i64 %2, 0
  br i1 %3, label %61, label %4

4:                                                ; preds = %1
  %5 = and i64 %2, 4294967295
  %6 = load i64, ptr %0, align 8, !tbaa !8
  %7 = mul i64 %6, -5196132140153214731
  %8 = add i64 %7, 1033847239
  %9 = lshr i64 %8, 32
  %10 = mul nuw i64 %9, %5
  %11 = lshr i64 %10, 32
  %12 = mul i64 %8, -5196132140153214731
  %13 = add i64 %12, 1033847239
  store i64 %13, ptr %0, align 8, !tbaa !8
  %14 = lshr i64 %13, 32
  %15 = trunc i64 %14 to i8
  %16 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %11
  store i8 %15, ptr %16, align 1, !tbaa !15
  %17 = load i64, ptr %0, align 8, !tbaa !8
  %18 = mul i64 %17, -5196132140153214731
  %19 = add i64 %18, 1033847239
  %20 = lshr i64 %19, 32
  %21 = mul nuw i64 %20, %5
  %22 = lshr i64 %21, 32
  %23 = mul i64 %19, -5196132140153214731
  %24 = add i64 %23, 1033847239
  store i64 %24, ptr %0, align 8, !tbaa !8
  %25 = lshr i64 %24, 32
  %26 = trunc i64 %25 to i8
  %27 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %22
  store i8 %26, ptr %27, align 1, !tbaa !15
  %28 = load i64, ptr %0, align 8, !tbaa !8
  %29 = mul i64 %28, -5196132140153214731
  %30 = add i64 %29, 1033847239
  %31 = lshr i64 %30, 32
  %32 = mul nuw i64 %31, %5
  %33 = lshr i64 %32, 32
  %34 = mul i64 %30, -5196132140153214731
  %35 = add i64 %34, 1033847239
  store i64 %35, ptr %0, align 8, !tbaa !8
  %36 = lshr i64 %35, 32
  %37 = trunc i64 %36 to i8
  %38 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %33
  store i8 %37, ptr %38, align 1, !tbaa !15
  %39 = load i64, ptr %0, align 8, !tbaa !8
  %40 = mul i64 %39, -5196132140153214731
  %41 = add i64 %40, 1033847239
  %42 = lshr i64 %41, 32
  %43 = mul nuw i64 %42, %5
  %44 = lshr i64 %43, 32
  %45 = mul i64 %41, -5196132140153214731
  %46 = add i64 %45, 1033847239
  store i64 %46, ptr %0, align 8, !tbaa !8
  %47 = lshr i64 %46, 32
  %48 = trunc i64 %47 to i8
  %49 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %44
  store i8 %48, ptr %49, align 1, !tbaa !15
  %50 = load i64, ptr %0, align 8, !tbaa !8
  %51 = mul i64 %50, -5196132140153214731
  %52 = add i64 %51, 1033847239
  %53 = lshr i64 %52, 32
  %54 = mul nuw i64 %53, %5
  %55 = lshr i64 %54, 32
  %56 = mul i64 %52, -5196132140153214731
  %57 = add i64 %56, 1033847239
  store i64 %57, ptr %0, align 8, !tbaa !8
  %58 = lshr i64 %57, 32
  %59 = trunc i64 %58 to i8
  %60 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %55
  store i8 %59, ptr %60, align 1, !tbaa !15
  br label %61

61:                                               ; preds = %4, %1
  ret void
}

declare i32 @http_parse(ptr noundef, i64 noundef, ptr noundef) local_unnamed_addr #4

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable
define internal fastcc i64 @mix_bytes(i64 noundef %0, ptr noundef nonnull readonly captures(none) %1) unnamed_addr #5 {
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
  %31 = xor i64 %30, %29
  ret i64 %31
}

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, argmem: read, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_text(ptr noundef readonly captures(none) %0) unnamed_addr #6 {
  %2 = load i8, ptr %0, align 1, !tbaa !15
  %3 = icmp eq i8 %2, 0
  br i1 %3, label %19, label %4

4:                                                ; preds = %1
  %5 = load i64, ptr @wire, align 8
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
  store i64 %13, ptr @wire, align 8, !tbaa !11
  %14 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %9
  store i8 %7, ptr %14, align 1, !tbaa !15
  br label %15

15:                                               ; preds = %6, %12
  %16 = phi i64 [ %9, %6 ], [ %13, %12 ]
  %17 = load i8, ptr %10, align 1, !tbaa !15
  %18 = icmp eq i8 %17, 0
  br i1 %18, label %19, label %6, !llvm.loop !20

19:                                               ; preds = %15, %1
  ret void
}

; Function Attrs: nofree noinline nosync nounwind memory(readwrite, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable
define internal fastcc void @put_number(i32 noundef %0, i32 noundef range(i32 10, 17) %1) unnamed_addr #7 {
  %3 = icmp ult i32 %0, %1
  br i1 %3, label %6, label %4

4:                                                ; preds = %2
  %5 = udiv i32 %0, %1
  tail call fastcc void @put_number(i32 noundef %5, i32 noundef %1)
  br label %6

6:                                                ; preds = %4, %2
  %7 = load i64, ptr @wire, align 8, !tbaa !11
  %8 = icmp ult i64 %7, 65536
  br i1 %8, label %9, label %16

9:                                                ; preds = %6
  %10 = urem i32 %0, %1
  %11 = zext nneg i32 %10 to i64
  %12 = getelementptr inbounds nuw i8, ptr @.str.27, i64 %11
  %13 = load i8, ptr %12, align 1, !tbaa !15
  %14 = add nuw nsw i64 %7, 1
  store i64 %14, ptr @wire, align 8, !tbaa !11
  %15 = getelementptr inbounds nuw i8, ptr getelementptr inbounds nuw (i8, ptr @wire, i64 8), i64 %7
  store i8 %13, ptr %15, align 1, !tbaa !15
  br label %16

16:                                               ; preds = %6, %9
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
attributes #5 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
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
!9 = !{!"", !10, i64 0}
!10 = !{!"long", !6, i64 0}
!11 = !{!12, !10, i64 0}
!12 = !{!"", !10, i64 0, !6, i64 8}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{!6, !6, i64 0}
!16 = distinct !{!16, !14}
!17 = distinct !{!17, !14}
!18 = distinct !{!18, !14}
!19 = distinct !{!19, !14}
!20 = distinct !{!20, !14}
