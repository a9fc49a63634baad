; ModuleID = 'scan.c'
source_filename = "scan.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable
define dso_local range(i64 -768614336404564650, 768614336404564651) i64 @lex(ptr noundef readonly captures(none) %0, i64 noundef %1, ptr noundef %2) local_unnamed_addr #0 {
  %4 = icmp eq i64 %1, 0
  br i1 %4, label %162, label %5

5:                                                ; preds = %3, %148
  %6 = phi i64 [ %154, %148 ], [ 0, %3 ]
  %7 = phi i32 [ %153, %148 ], [ 2, %3 ]
  %8 = phi ptr [ %152, %148 ], [ %2, %3 ]
  %9 = phi i32 [ %151, %148 ], [ 0, %3 ]
  %10 = phi i32 [ %150, %148 ], [ 0, %3 ]
  %11 = phi i32 [ %149, %148 ], [ 0, %3 ]
  %12 = getelementptr inbounds nuw i8, ptr %0, i64 %6
  %13 = load i8, ptr %12, align 1, !tbaa !8
  %14 = zext i8 %13 to i32
  switch i32 %7, label %147 [
    i32 2, label %15
    i32 3, label %39
    i32 4, label %54
    i32 5, label %71
    i32 6, label %77
    i32 7, label %90
    i32 8, label %94
    i32 9, label %108
    i32 10, label %113
    i32 11, label %123
    i32 12, label %127
    i32 13, label %137
  ]

15:                                               ; preds = %5
  %16 = add i32 %9, 1
  %17 = or i32 %14, 32
  %18 = add nsw i32 %17, -97
  %19 = icmp ult i32 %18, 26
  %20 = icmp eq i8 %13, 95
  %21 = select i1 %19, i1 true, i1 %20
  br i1 %21, label %148, label %22

22:                                               ; preds = %15
  %23 = add i8 %13, -58
  %24 = icmp ult i8 %23, -10
  br i1 %24, label %25, label %148

25:                                               ; preds = %22
  switch i8 %13, label %27 [
    i8 39, label %148
    i8 34, label %148
    i8 47, label %26
  ]

26:                                               ; preds = %25
  br label %148

27:                                               ; preds = %25
  %28 = and i32 %14, 253
  %29 = icmp eq i32 %28, 60
  br i1 %29, label %148, label %30

30:                                               ; preds = %27
  switch i8 %13, label %31 [
    i8 61, label %148
    i8 45, label %148
    i8 43, label %148
    i8 38, label %148
    i8 42, label %148
  ]

31:                                               ; preds = %30
  %32 = icmp ugt i8 %13, 126
  br i1 %32, label %148, label %33

33:                                               ; preds = %31
  %34 = icmp samesign ugt i8 %13, 32
  br i1 %34, label %35, label %148

35:                                               ; preds = %33
  %36 = getelementptr inbounds nuw i8, ptr %8, i64 12
  store i32 5, ptr %8, align 4, !tbaa !4
  %37 = getelementptr inbounds nuw i8, ptr %8, i64 4
  store i32 %9, ptr %37, align 4, !tbaa !4
  %38 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store i32 %16, ptr %38, align 4, !tbaa !4
  br label %148

39:                                               ; preds = %5
  %40 = or i32 %14, 32
  %41 = add nsw i32 %40, -123
  %42 = icmp ult i32 %41, -26
  br i1 %42, label %43, label %48

43:                                               ; preds = %39
  %44 = add i8 %13, -48
  %45 = icmp ult i8 %44, 10
  %46 = icmp eq i8 %13, 95
  %47 = or i1 %46, %45
  br i1 %47, label %48, label %50

48:                                               ; preds = %43, %39
  %49 = add i32 %9, 1
  br label %148

50:                                               ; preds = %43
  %51 = getelementptr inbounds nuw i8, ptr %8, i64 12
  store i32 1, ptr %8, align 4, !tbaa !4
  %52 = getelementptr inbounds nuw i8, ptr %8, i64 4
  store i32 %10, ptr %52, align 4, !tbaa !4
  %53 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store i32 %9, ptr %53, align 4, !tbaa !4
  br label %148

54:                                               ; preds = %5
  %55 = or i32 %14, 32
  %56 = add nsw i32 %55, -123
  %57 = icmp ult i32 %56, -26
  br i1 %57, label %58, label %63

58:                                               ; preds = %54
  %59 = add i8 %13, -48
  %60 = icmp ult i8 %59, 10
  %61 = icmp eq i8 %13, 46
  %62 = or i1 %61, %60
  br i1 %62, label %63, label %67

63:                                               ; preds = %58, %54
  %64 = add i32 %9, 1
  %65 = icmp eq i8 %13, 101
  %66 = select i1 %65, i32 5, i32 4
  br label %148

67:                                               ; preds = %58
  %68 = getelementptr inbounds nuw i8, ptr %8, i64 12
  store i32 2, ptr %8, align 4, !tbaa !4
  %69 = getelementptr inbounds nuw i8, ptr %8, i64 4
  store i32 %10, ptr %69, align 4, !tbaa !4
  %70 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store i32 %9, ptr %70, align 4, !tbaa !4
  br label %148

71:                                               ; preds = %5
  %72 = icmp eq i8 %13, 43
  %73 = icmp eq i8 %13, 45
  %74 = or i1 %72, %73
  %75 = zext i1 %74 to i32
  %76 = add i32 %9, %75
  br label %148

77:                                               ; preds = %5
  %78 = add i32 %9, 1
  %79 = icmp eq i32 %11, %14
  %80 = icmp eq i8 %13, 10
  %81 = or i1 %80, %79
  br i1 %81, label %82, label %87

82:                                               ; preds = %77
  %83 = getelementptr inbounds nuw i8, ptr %8, i64 12
  %84 = select i1 %79, i32 3, i32 7
  store i32 %84, ptr %8, align 4, !tbaa !4
  %85 = getelementptr inbounds nuw i8, ptr %8, i64 4
  store i32 %10, ptr %85, align 4, !tbaa !4
  %86 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store i32 %78, ptr %86, align 4, !tbaa !4
  br label %148

87:                                               ; preds = %77
  %88 = icmp eq i8 %13, 92
  %89 = select i1 %88, i32 7, i32 6
  br label %148

90:                                               ; preds = %5
  %91 = add i32 %9, 1
  %92 = icmp ugt i8 %13, 126
  %93 = select i1 %92, i32 13, i32 6
  br label %148

94:                                               ; preds = %5
  %95 = icmp eq i8 %13, 61
  br i1 %95, label %102, label %96

96:                                               ; preds = %94
  %97 = zext i32 %10 to i64
  %98 = getelementptr inbounds nuw i8, ptr %0, i64 %97
  %99 = load i8, ptr %98, align 1, !tbaa !8
  %100 = icmp eq i8 %13, %99
  %101 = zext i1 %100 to i32
  br label %102

102:                                              ; preds = %96, %94
  %103 = phi i32 [ 1, %94 ], [ %101, %96 ]
  %104 = add i32 %103, %9
  %105 = getelementptr inbounds nuw i8, ptr %8, i64 12
  store i32 4, ptr %8, align 4, !tbaa !4
  %106 = getelementptr inbounds nuw i8, ptr %8, i64 4
  store i32 %10, ptr %106, align 4, !tbaa !4
  %107 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store i32 %104, ptr %107, align 4, !tbaa !4
  br label %148

108:                                              ; preds = %5
  switch i8 %13, label %148 [
    i8 47, label %109
    i8 42, label %109
  ]

109:                                              ; preds = %108, %108
  %110 = icmp eq i8 %13, 47
  %111 = add i32 %9, 1
  %112 = select i1 %110, i32 10, i32 11
  br label %148

113:                                              ; preds = %5
  %114 = icmp eq i8 %13, 10
  br i1 %114, label %115, label %119

115:                                              ; preds = %113
  %116 = getelementptr inbounds nuw i8, ptr %8, i64 12
  store i32 6, ptr %8, align 4, !tbaa !4
  %117 = getelementptr inbounds nuw i8, ptr %8, i64 4
  store i32 %10, ptr %117, align 4, !tbaa !4
  %118 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store i32 %9, ptr %118, align 4, !tbaa !4
  br label %119

119:                                              ; preds = %115, %113
  %120 = phi ptr [ %116, %115 ], [ %8, %113 ]
  %121 = phi i32 [ 2, %115 ], [ 10, %113 ]
  %122 = add i32 %9, 1
  br label %148

123:                                              ; preds = %5
  %124 = add i32 %9, 1
  %125 = icmp eq i8 %13, 42
  %126 = select i1 %125, i32 12, i32 11
  br label %148

127:                                              ; preds = %5
  %128 = add i32 %9, 1
  %129 = icmp eq i8 %13, 47
  br i1 %129, label %130, label %134

130:                                              ; preds = %127
  %131 = getelementptr inbounds nuw i8, ptr %8, i64 12
  store i32 6, ptr %8, align 4, !tbaa !4
  %132 = getelementptr inbounds nuw i8, ptr %8, i64 4
  store i32 %10, ptr %132, align 4, !tbaa !4
  %133 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store i32 %128, ptr %133, align 4, !tbaa !4
  br label %148

134:                                              ; preds = %127
  %135 = icmp eq i8 %13, 42
  %136 = select i1 %135, i32 12, i32 11
  br label %148

137:                                              ; preds = %5
  %138 = icmp ult i8 %13, 33
  br i1 %138, label %139, label %143

139:                                              ; preds = %137
  %140 = getelementptr inbounds nuw i8, ptr %8, i64 12
  store i32 7, ptr %8, align 4, !tbaa !4
  %141 = getelementptr inbounds nuw i8, ptr %8, i64 4
  store i32 %10, ptr %141, align 4, !tbaa !4
  %142 = getelementptr inbounds nuw i8, ptr %8, i64 8
  store i32 %9, ptr %142, align 4, !tbaa !4
  br label %143

143:                                              ; preds = %139, %137
  %144 = phi ptr [ %140, %139 ], [ %8, %137 ]
  %145 = phi i32 [ 2, %139 ], [ 13, %137 ]
  %146 = add i32 %9, 1
  br label %148

147:                                              ; preds = %5
  unreachable

148:                                              ; preds = %30, %30, %30, %30, %30, %27, %108, %31, %25, %25, %22, %15, %130, %134, %109, %82, %87, %63, %67, %48, %50, %33, %35, %26, %143, %123, %119, %102, %90, %71
  %149 = phi i32 [ %11, %27 ], [ %11, %143 ], [ %11, %15 ], [ %11, %22 ], [ %11, %26 ], [ %14, %25 ], [ %11, %30 ], [ %11, %35 ], [ %11, %33 ], [ %11, %48 ], [ %11, %50 ], [ %11, %63 ], [ %11, %67 ], [ %11, %71 ], [ %11, %82 ], [ %11, %87 ], [ %11, %90 ], [ %11, %102 ], [ %11, %109 ], [ %11, %31 ], [ %11, %119 ], [ %11, %123 ], [ %11, %130 ], [ %11, %134 ], [ %14, %25 ], [ %11, %108 ], [ %11, %30 ], [ %11, %30 ], [ %11, %30 ], [ %11, %30 ]
  %150 = phi i32 [ %9, %27 ], [ %10, %143 ], [ %9, %15 ], [ %9, %22 ], [ %9, %26 ], [ %9, %25 ], [ %9, %30 ], [ %9, %35 ], [ %9, %33 ], [ %10, %48 ], [ %10, %50 ], [ %10, %63 ], [ %10, %67 ], [ %10, %71 ], [ %10, %82 ], [ %10, %87 ], [ %10, %90 ], [ %10, %102 ], [ %10, %109 ], [ %9, %31 ], [ %10, %119 ], [ %10, %123 ], [ %10, %130 ], [ %10, %134 ], [ %9, %25 ], [ %10, %108 ], [ %9, %30 ], [ %9, %30 ], [ %9, %30 ], [ %9, %30 ]
  %151 = phi i32 [ %16, %27 ], [ %146, %143 ], [ %16, %15 ], [ %16, %22 ], [ %16, %26 ], [ %16, %25 ], [ %16, %30 ], [ %16, %35 ], [ %16, %33 ], [ %49, %48 ], [ %9, %50 ], [ %64, %63 ], [ %9, %67 ], [ %76, %71 ], [ %78, %82 ], [ %78, %87 ], [ %91, %90 ], [ %104, %102 ], [ %111, %109 ], [ %16, %31 ], [ %122, %119 ], [ %124, %123 ], [ %128, %130 ], [ %128, %134 ], [ %16, %25 ], [ %9, %108 ], [ %16, %30 ], [ %16, %30 ], [ %16, %30 ], [ %16, %30 ]
  %152 = phi ptr [ %8, %27 ], [ %144, %143 ], [ %8, %15 ], [ %8, %22 ], [ %8, %26 ], [ %8, %25 ], [ %8, %30 ], [ %36, %35 ], [ %8, %33 ], [ %8, %48 ], [ %51, %50 ], [ %8, %63 ], [ %68, %67 ], [ %8, %71 ], [ %83, %82 ], [ %8, %87 ], [ %8, %90 ], [ %105, %102 ], [ %8, %109 ], [ %8, %31 ], [ %120, %119 ], [ %8, %123 ], [ %131, %130 ], [ %8, %134 ], [ %8, %25 ], [ %8, %108 ], [ %8, %30 ], [ %8, %30 ], [ %8, %30 ], [ %8, %30 ]
  %153 = phi i32 [ 8, %27 ], [ %145, %143 ], [ 3, %15 ], [ 4, %22 ], [ 9, %26 ], [ 6, %25 ], [ 8, %30 ], [ 2, %35 ], [ 2, %33 ], [ 3, %48 ], [ 2, %50 ], [ %66, %63 ], [ 2, %67 ], [ 4, %71 ], [ 2, %82 ], [ %89, %87 ], [ %93, %90 ], [ 2, %102 ], [ %112, %109 ], [ 13, %31 ], [ %121, %119 ], [ %126, %123 ], [ 2, %130 ], [ %136, %134 ], [ 6, %25 ], [ 8, %108 ], [ 8, %30 ], [ 8, %30 ], [ 8, %30 ], [ 8, %30 ]
  %154 = zext i32 %151 to i64
  %155 = icmp ugt i64 %1, %154
  br i1 %155, label %5, label %156, !llvm.loop !9

156:                                              ; preds = %148
  %157 = icmp eq i32 %153, 2
  br i1 %157, label %162, label %158

158:                                              ; preds = %156
  %159 = getelementptr inbounds nuw i8, ptr %152, i64 12
  store i32 7, ptr %152, align 4, !tbaa !4
  %160 = getelementptr inbounds nuw i8, ptr %152, i64 4
  store i32 %150, ptr %160, align 4, !tbaa !4
  %161 = getelementptr inbounds nuw i8, ptr %152, i64 8
  store i32 %151, ptr %161, align 4, !tbaa !4
  br label %162

162:                                              ; preds = %3, %158, %156
  %163 = phi ptr [ %159, %158 ], [ %152, %156 ], [ %2, %3 ]
  %164 = ptrtoint ptr %163 to i64
  %165 = ptrtoint ptr %2 to i64
  %166 = sub i64 %164, %165
  %167 = sdiv exact i64 %166, 12
  ret i64 %167
}

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }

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
