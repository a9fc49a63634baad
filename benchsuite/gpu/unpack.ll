; ModuleID = 'unpack.cl'
source_filename = "unpack.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @unpack(ptr addrspace(1) noundef readonly align 1 captures(none) %0, ptr addrspace(1) noundef writeonly align 1 captures(none) %1, ptr addrspace(1) noundef align 16 captures(none) %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %5 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %6 = shl i32 %5, 6
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = add i32 %6, %7
  %9 = zext i32 %8 to i64
  %10 = getelementptr inbounds nuw <4 x i32>, ptr addrspace(1) %2, i64 %9
  %11 = load <4 x i32>, ptr addrspace(1) %10, align 16, !tbaa !13, !amdgpu.noclobber !14
  %12 = extractelement <4 x i32> %11, i64 1
  %13 = extractelement <4 x i32> %11, i64 2
  %14 = extractelement <4 x i32> %11, i64 3
  %15 = mul i32 %3, %8
  %16 = zext i32 %15 to i64
  %17 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %16
  %18 = extractelement <4 x i32> %11, i64 0
  switch i32 %18, label %19 [
    i32 1, label %37
    i32 2, label %83
  ]

19:                                               ; preds = %77, %96, %83, %37, %4
  %20 = phi i32 [ 0, %4 ], [ %101, %96 ], [ %84, %83 ], [ %39, %37 ], [ %78, %77 ]
  %21 = phi i32 [ %12, %4 ], [ %97, %96 ], [ %86, %83 ], [ %41, %37 ], [ %41, %77 ]
  %22 = add nsw i32 %21, 1
  %23 = sext i32 %21 to i64
  %24 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 %23
  %25 = load i8, ptr addrspace(1) %24, align 1, !tbaa !13
  %26 = zext i8 %25 to i32
  %27 = icmp eq i8 %25, 0
  br i1 %27, label %106, label %28

28:                                               ; preds = %19
  %29 = icmp sgt i8 %25, -1
  br i1 %29, label %83, label %30

30:                                               ; preds = %28
  %31 = and i32 %26, 127
  %32 = add nsw i32 %21, 2
  %33 = sext i32 %22 to i64
  %34 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 %33
  %35 = load i8, ptr addrspace(1) %34, align 1, !tbaa !13
  %36 = zext i8 %35 to i32
  br label %37

37:                                               ; preds = %30, %4
  %38 = phi i32 [ %14, %4 ], [ %36, %30 ]
  %39 = phi i32 [ 0, %4 ], [ %20, %30 ]
  %40 = phi i32 [ %13, %4 ], [ %31, %30 ]
  %41 = phi i32 [ %12, %4 ], [ %32, %30 ]
  %42 = icmp sgt i32 %40, 0
  br i1 %42, label %43, label %19

43:                                               ; preds = %37
  %44 = trunc i32 %38 to i8
  %45 = sub i32 %3, %39
  %46 = add nsw i32 %40, -1
  %47 = tail call i32 @llvm.umin.i32(i32 %45, i32 %46)
  %48 = add i32 %47, 1
  %49 = icmp ult i32 %48, 5
  br i1 %49, label %66, label %50

50:                                               ; preds = %43
  %51 = and i32 %48, 3
  %52 = icmp eq i32 %51, 0
  %53 = select i1 %52, i32 4, i32 %51
  %54 = sub i32 %48, %53
  %55 = sub i32 %40, %54
  %56 = add i32 %39, %54
  %57 = insertelement <4 x i8> poison, i8 %44, i64 0
  %58 = shufflevector <4 x i8> %57, <4 x i8> poison, <4 x i32> zeroinitializer
  br label %59

59:                                               ; preds = %59, %50
  %60 = phi i32 [ 0, %50 ], [ %64, %59 ]
  %61 = add i32 %39, %60
  %62 = sext i32 %61 to i64
  %63 = getelementptr inbounds i8, ptr addrspace(1) %17, i64 %62
  store <4 x i8> %58, ptr addrspace(1) %63, align 1, !tbaa !13
  %64 = add nuw i32 %60, 4
  %65 = icmp eq i32 %64, %54
  br i1 %65, label %66, label %59, !llvm.loop !15

66:                                               ; preds = %59, %43
  %67 = phi i32 [ %40, %43 ], [ %55, %59 ]
  %68 = phi i32 [ %39, %43 ], [ %56, %59 ]
  br label %69

69:                                               ; preds = %66, %77
  %70 = phi i32 [ %81, %77 ], [ %67, %66 ]
  %71 = phi i32 [ %78, %77 ], [ %68, %66 ]
  %72 = icmp eq i32 %71, %3
  br i1 %72, label %73, label %77

73:                                               ; preds = %69
  %74 = insertelement <4 x i32> <i32 1, i32 poison, i32 poison, i32 poison>, i32 %41, i64 1
  %75 = insertelement <4 x i32> %74, i32 %70, i64 2
  %76 = insertelement <4 x i32> %75, i32 %38, i64 3
  br label %109

77:                                               ; preds = %69
  %78 = add nsw i32 %71, 1
  %79 = sext i32 %71 to i64
  %80 = getelementptr inbounds i8, ptr addrspace(1) %17, i64 %79
  store i8 %44, ptr addrspace(1) %80, align 1, !tbaa !13
  %81 = add nsw i32 %70, -1
  %82 = icmp samesign ugt i32 %70, 1
  br i1 %82, label %69, label %19, !llvm.loop !17

83:                                               ; preds = %28, %4
  %84 = phi i32 [ %20, %28 ], [ 0, %4 ]
  %85 = phi i32 [ %26, %28 ], [ %13, %4 ]
  %86 = phi i32 [ %22, %28 ], [ %12, %4 ]
  %87 = icmp sgt i32 %85, 0
  br i1 %87, label %88, label %19

88:                                               ; preds = %83, %96
  %89 = phi i32 [ %97, %96 ], [ %86, %83 ]
  %90 = phi i32 [ %104, %96 ], [ %85, %83 ]
  %91 = phi i32 [ %101, %96 ], [ %84, %83 ]
  %92 = icmp eq i32 %91, %3
  br i1 %92, label %93, label %96

93:                                               ; preds = %88
  %94 = insertelement <4 x i32> <i32 2, i32 poison, i32 poison, i32 0>, i32 %89, i64 1
  %95 = insertelement <4 x i32> %94, i32 %90, i64 2
  br label %109

96:                                               ; preds = %88
  %97 = add nsw i32 %89, 1
  %98 = sext i32 %89 to i64
  %99 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 %98
  %100 = load i8, ptr addrspace(1) %99, align 1, !tbaa !13
  %101 = add nsw i32 %91, 1
  %102 = sext i32 %91 to i64
  %103 = getelementptr inbounds i8, ptr addrspace(1) %17, i64 %102
  store i8 %100, ptr addrspace(1) %103, align 1, !tbaa !13
  %104 = add nsw i32 %90, -1
  %105 = icmp samesign ugt i32 %90, 1
  br i1 %105, label %88, label %19

106:                                              ; preds = %19
  %107 = insertelement <4 x i32> <i32 0, i32 poison, i32 0, i32 poison>, i32 %22, i64 1
  %108 = insertelement <4 x i32> %107, i32 %20, i64 3
  br label %109

109:                                              ; preds = %73, %93, %106
  %110 = phi <4 x i32> [ %76, %73 ], [ %95, %93 ], [ %108, %106 ]
  store <4 x i32> %110, ptr addrspace(1) %10, align 16, !tbaa !13
  ret void
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected void @__clang_ocl_kern_imp_unpack(ptr addrspace(1) noundef readonly align 1 captures(none) %0, ptr addrspace(1) noundef writeonly align 1 captures(none) %1, ptr addrspace(1) noundef align 16 captures(none) %2, i32 noundef %3) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %5 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %6 = shl i32 %5, 6
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = add i32 %6, %7
  %9 = zext i32 %8 to i64
  %10 = getelementptr inbounds nuw <4 x i32>, ptr addrspace(1) %2, i64 %9
  %11 = load <4 x i32>, ptr addrspace(1) %10, align 16, !tbaa !13
  %12 = extractelement <4 x i32> %11, i64 1
  %13 = extractelement <4 x i32> %11, i64 2
  %14 = extractelement <4 x i32> %11, i64 3
  %15 = mul i32 %3, %8
  %16 = zext i32 %15 to i64
  %17 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %16
  %18 = extractelement <4 x i32> %11, i64 0
  switch i32 %18, label %19 [
    i32 1, label %37
    i32 2, label %83
  ]

19:                                               ; preds = %77, %96, %83, %37, %4
  %20 = phi i32 [ 0, %4 ], [ %101, %96 ], [ %84, %83 ], [ %39, %37 ], [ %78, %77 ]
  %21 = phi i32 [ %12, %4 ], [ %97, %96 ], [ %86, %83 ], [ %41, %37 ], [ %41, %77 ]
  %22 = add nsw i32 %21, 1
  %23 = sext i32 %21 to i64
  %24 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 %23
  %25 = load i8, ptr addrspace(1) %24, align 1, !tbaa !13
  %26 = zext i8 %25 to i32
  %27 = icmp eq i8 %25, 0
  br i1 %27, label %106, label %28

28:                                               ; preds = %19
  %29 = icmp sgt i8 %25, -1
  br i1 %29, label %83, label %30

30:                                               ; preds = %28
  %31 = and i32 %26, 127
  %32 = add nsw i32 %21, 2
  %33 = sext i32 %22 to i64
  %34 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 %33
  %35 = load i8, ptr addrspace(1) %34, align 1, !tbaa !13
  %36 = zext i8 %35 to i32
  br label %37

37:                                               ; preds = %4, %30
  %38 = phi i32 [ %14, %4 ], [ %36, %30 ]
  %39 = phi i32 [ 0, %4 ], [ %20, %30 ]
  %40 = phi i32 [ %13, %4 ], [ %31, %30 ]
  %41 = phi i32 [ %12, %4 ], [ %32, %30 ]
  %42 = icmp sgt i32 %40, 0
  br i1 %42, label %43, label %19

43:                                               ; preds = %37
  %44 = trunc i32 %38 to i8
  %45 = sub i32 %3, %39
  %46 = add nsw i32 %40, -1
  %47 = tail call i32 @llvm.umin.i32(i32 %45, i32 %46)
  %48 = add i32 %47, 1
  %49 = icmp ult i32 %48, 5
  br i1 %49, label %66, label %50

50:                                               ; preds = %43
  %51 = and i32 %48, 3
  %52 = icmp eq i32 %51, 0
  %53 = select i1 %52, i32 4, i32 %51
  %54 = sub i32 %48, %53
  %55 = sub i32 %40, %54
  %56 = add i32 %39, %54
  %57 = insertelement <4 x i8> poison, i8 %44, i64 0
  %58 = shufflevector <4 x i8> %57, <4 x i8> poison, <4 x i32> zeroinitializer
  br label %59

59:                                               ; preds = %59, %50
  %60 = phi i32 [ 0, %50 ], [ %64, %59 ]
  %61 = add i32 %39, %60
  %62 = sext i32 %61 to i64
  %63 = getelementptr inbounds i8, ptr addrspace(1) %17, i64 %62
  store <4 x i8> %58, ptr addrspace(1) %63, align 1, !tbaa !13
  %64 = add nuw i32 %60, 4
  %65 = icmp eq i32 %64, %54
  br i1 %65, label %66, label %59, !llvm.loop !19

66:                                               ; preds = %59, %43
  %67 = phi i32 [ %40, %43 ], [ %55, %59 ]
  %68 = phi i32 [ %39, %43 ], [ %56, %59 ]
  br label %69

69:                                               ; preds = %66, %77
  %70 = phi i32 [ %81, %77 ], [ %67, %66 ]
  %71 = phi i32 [ %78, %77 ], [ %68, %66 ]
  %72 = icmp eq i32 %71, %3
  br i1 %72, label %73, label %77

73:                                               ; preds = %69
  %74 = insertelement <4 x i32> <i32 1, i32 poison, i32 poison, i32 poison>, i32 %41, i64 1
  %75 = insertelement <4 x i32> %74, i32 %70, i64 2
  %76 = insertelement <4 x i32> %75, i32 %38, i64 3
  br label %109

77:                                               ; preds = %69
  %78 = add nsw i32 %71, 1
  %79 = sext i32 %71 to i64
  %80 = getelementptr inbounds i8, ptr addrspace(1) %17, i64 %79
  store i8 %44, ptr addrspace(1) %80, align 1, !tbaa !13
  %81 = add nsw i32 %70, -1
  %82 = icmp samesign ugt i32 %70, 1
  br i1 %82, label %69, label %19, !llvm.loop !20

83:                                               ; preds = %4, %28
  %84 = phi i32 [ %20, %28 ], [ 0, %4 ]
  %85 = phi i32 [ %26, %28 ], [ %13, %4 ]
  %86 = phi i32 [ %22, %28 ], [ %12, %4 ]
  %87 = icmp sgt i32 %85, 0
  br i1 %87, label %88, label %19

88:                                               ; preds = %83, %96
  %89 = phi i32 [ %97, %96 ], [ %86, %83 ]
  %90 = phi i32 [ %104, %96 ], [ %85, %83 ]
  %91 = phi i32 [ %101, %96 ], [ %84, %83 ]
  %92 = icmp eq i32 %91, %3
  br i1 %92, label %93, label %96

93:                                               ; preds = %88
  %94 = insertelement <4 x i32> <i32 2, i32 poison, i32 poison, i32 0>, i32 %89, i64 1
  %95 = insertelement <4 x i32> %94, i32 %90, i64 2
  br label %109

96:                                               ; preds = %88
  %97 = add nsw i32 %89, 1
  %98 = sext i32 %89 to i64
  %99 = getelementptr inbounds i8, ptr addrspace(1) %0, i64 %98
  %100 = load i8, ptr addrspace(1) %99, align 1, !tbaa !13
  %101 = add nsw i32 %91, 1
  %102 = sext i32 %91 to i64
  %103 = getelementptr inbounds i8, ptr addrspace(1) %17, i64 %102
  store i8 %100, ptr addrspace(1) %103, align 1, !tbaa !13
  %104 = add nsw i32 %90, -1
  %105 = icmp samesign ugt i32 %90, 1
  br i1 %105, label %88, label %19

106:                                              ; preds = %19
  %107 = insertelement <4 x i32> <i32 0, i32 poison, i32 0, i32 poison>, i32 %22, i64 1
  %108 = insertelement <4 x i32> %107, i32 %20, i64 3
  br label %109

109:                                              ; preds = %106, %93, %73
  %110 = phi <4 x i32> [ %108, %106 ], [ %95, %93 ], [ %76, %73 ]
  store <4 x i32> %110, ptr addrspace(1) %10, align 16, !tbaa !13
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umin.i32(i32, i32) #3

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2}
!opencl.ocl.version = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"wchar_size", i32 4}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 1, i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{i32 1, i32 1, i32 1, i32 0}
!9 = !{!"none", !"none", !"none", !"none"}
!10 = !{!"uchar*", !"uchar*", !"int4*", !"int"}
!11 = !{!"uchar*", !"uchar*", !"int __attribute__((ext_vector_type(4)))*", !"int"}
!12 = !{!"const", !"", !"", !""}
!13 = !{!6, !6, i64 0}
!14 = !{}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.isvectorized", i32 1}
!17 = distinct !{!17, !18, !16}
!18 = !{!"llvm.loop.unroll.runtime.disable"}
!19 = distinct !{!19, !16}
!20 = distinct !{!20, !18, !16}
