; ModuleID = 'march.cl'
source_filename = "march.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @march(ptr addrspace(1) noundef readonly align 1 captures(none) %0, ptr addrspace(1) noundef readonly align 16 captures(none) %1, ptr addrspace(1) noundef align 4 captures(none) %2, i32 noundef %3, i32 noundef %4) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 6
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add i32 %7, %8
  %10 = zext i32 %9 to i64
  %11 = icmp sgt i32 %4, 0
  br i1 %11, label %12, label %67

12:                                               ; preds = %5
  %13 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %1, i64 %10
  %14 = load <4 x float>, ptr addrspace(1) %13, align 16, !tbaa !13, !amdgpu.noclobber !14
  %15 = getelementptr inbounds nuw float, ptr addrspace(1) %2, i64 %10
  br label %16

16:                                               ; preds = %12, %63
  %17 = phi <4 x float> [ %14, %12 ], [ %62, %63 ]
  %18 = phi float [ 1.000000e+00, %12 ], [ %64, %63 ]
  %19 = phi i32 [ 0, %12 ], [ %65, %63 ]
  br label %20

20:                                               ; preds = %16, %59
  %21 = phi float [ %61, %59 ], [ %18, %16 ]
  %22 = phi <4 x float> [ %62, %59 ], [ %17, %16 ]
  %23 = shufflevector <4 x float> %22, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %24 = shufflevector <4 x float> %22, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %25 = fadd <2 x float> %24, %23
  %26 = shufflevector <2 x float> %25, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %27 = shufflevector <4 x float> %26, <4 x float> %22, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
  %28 = extractelement <2 x float> %25, i64 0
  %29 = fptosi float %28 to i32
  %30 = extractelement <2 x float> %25, i64 1
  %31 = fptosi float %30 to i32
  %32 = icmp sgt i32 %29, -1
  %33 = icmp sgt i32 %31, -1
  %34 = select i1 %32, i1 %33, i1 false
  %35 = icmp sgt i32 %3, %29
  %36 = and i1 %35, %34
  %37 = icmp sgt i32 %3, %31
  %38 = select i1 %36, i1 %37, i1 false
  br i1 %38, label %39, label %59

39:                                               ; preds = %20
  %40 = mul nsw i32 %3, %31
  %41 = add nuw nsw i32 %40, %29
  %42 = zext nneg i32 %41 to i64
  %43 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 %42
  %44 = load i8, ptr addrspace(1) %43, align 1, !tbaa !13
  switch i8 %44, label %59 [
    i8 1, label %45
    i8 2, label %46
    i8 3, label %49
    i8 4, label %52
    i8 5, label %56
  ]

45:                                               ; preds = %39
  store float 0.000000e+00, ptr addrspace(1) %15, align 4, !tbaa !15
  br label %59

46:                                               ; preds = %39
  %47 = fneg <4 x float> %22
  %48 = shufflevector <4 x float> %27, <4 x float> %47, <4 x i32> <i32 0, i32 1, i32 6, i32 3>
  br label %59

49:                                               ; preds = %39
  %50 = fneg <4 x float> %22
  %51 = shufflevector <4 x float> %27, <4 x float> %50, <4 x i32> <i32 0, i32 1, i32 2, i32 7>
  br label %59

52:                                               ; preds = %39
  %53 = fmul float %21, 0x3FECCCCCC0000000
  %54 = fcmp olt float %53, 0x3F847AE140000000
  %55 = select i1 %54, i32 8, i32 6
  br label %59

56:                                               ; preds = %39
  %57 = load float, ptr addrspace(1) %15, align 4, !tbaa !15
  %58 = fadd float %21, %57
  store float %58, ptr addrspace(1) %15, align 4, !tbaa !15
  br label %59

59:                                               ; preds = %56, %52, %49, %46, %45, %39, %20
  %60 = phi i32 [ 8, %56 ], [ 1, %20 ], [ 1, %45 ], [ 6, %39 ], [ %55, %52 ], [ 5, %49 ], [ 5, %46 ]
  %61 = phi float [ %21, %56 ], [ %21, %20 ], [ %21, %45 ], [ %21, %39 ], [ %53, %52 ], [ %21, %49 ], [ %21, %46 ]
  %62 = phi <4 x float> [ %27, %56 ], [ %27, %20 ], [ %27, %45 ], [ %27, %39 ], [ %27, %52 ], [ %51, %49 ], [ %48, %46 ]
  switch i32 %60, label %67 [
    i32 6, label %20
    i32 5, label %63
  ]

63:                                               ; preds = %59
  %64 = fmul float %61, 0x3FE99999A0000000
  %65 = add nuw nsw i32 %19, 1
  %66 = icmp eq i32 %65, %4
  br i1 %66, label %67, label %16

67:                                               ; preds = %63, %59, %5
  %68 = phi i32 [ 2, %5 ], [ %60, %59 ], [ 2, %63 ]
  %69 = phi float [ 1.000000e+00, %5 ], [ %61, %59 ], [ %64, %63 ]
  switch i32 %68, label %74 [
    i32 2, label %70
    i32 8, label %70
  ]

70:                                               ; preds = %67, %67
  %71 = getelementptr inbounds nuw float, ptr addrspace(1) %2, i64 %10
  %72 = load float, ptr addrspace(1) %71, align 4, !tbaa !15
  %73 = fmul float %69, %72
  store float %73, ptr addrspace(1) %71, align 4, !tbaa !15
  br label %74

74:                                               ; preds = %67, %70
  ret void
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected void @__clang_ocl_kern_imp_march(ptr addrspace(1) noundef readonly align 1 captures(none) %0, ptr addrspace(1) noundef readonly align 16 captures(none) %1, ptr addrspace(1) noundef align 4 captures(none) %2, i32 noundef %3, i32 noundef %4) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 6
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add i32 %7, %8
  %10 = zext i32 %9 to i64
  %11 = icmp sgt i32 %4, 0
  br i1 %11, label %12, label %67

12:                                               ; preds = %5
  %13 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %1, i64 %10
  %14 = load <4 x float>, ptr addrspace(1) %13, align 16, !tbaa !13
  %15 = getelementptr inbounds nuw float, ptr addrspace(1) %2, i64 %10
  br label %16

16:                                               ; preds = %12, %63
  %17 = phi <4 x float> [ %14, %12 ], [ %62, %63 ]
  %18 = phi float [ 1.000000e+00, %12 ], [ %64, %63 ]
  %19 = phi i32 [ 0, %12 ], [ %65, %63 ]
  br label %20

20:                                               ; preds = %16, %59
  %21 = phi float [ %61, %59 ], [ %18, %16 ]
  %22 = phi <4 x float> [ %62, %59 ], [ %17, %16 ]
  %23 = shufflevector <4 x float> %22, <4 x float> poison, <2 x i32> <i32 2, i32 3>
  %24 = shufflevector <4 x float> %22, <4 x float> poison, <2 x i32> <i32 0, i32 1>
  %25 = fadd <2 x float> %24, %23
  %26 = shufflevector <2 x float> %25, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
  %27 = shufflevector <4 x float> %26, <4 x float> %22, <4 x i32> <i32 0, i32 1, i32 6, i32 7>
  %28 = extractelement <2 x float> %25, i64 0
  %29 = fptosi float %28 to i32
  %30 = extractelement <2 x float> %25, i64 1
  %31 = fptosi float %30 to i32
  %32 = icmp sgt i32 %29, -1
  %33 = icmp sgt i32 %31, -1
  %34 = select i1 %32, i1 %33, i1 false
  %35 = icmp sgt i32 %3, %29
  %36 = and i1 %35, %34
  %37 = icmp sgt i32 %3, %31
  %38 = select i1 %36, i1 %37, i1 false
  br i1 %38, label %39, label %59

39:                                               ; preds = %20
  %40 = mul nsw i32 %3, %31
  %41 = add nuw nsw i32 %40, %29
  %42 = zext nneg i32 %41 to i64
  %43 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 %42
  %44 = load i8, ptr addrspace(1) %43, align 1, !tbaa !13
  switch i8 %44, label %59 [
    i8 1, label %45
    i8 2, label %46
    i8 3, label %49
    i8 4, label %52
    i8 5, label %56
  ]

45:                                               ; preds = %39
  store float 0.000000e+00, ptr addrspace(1) %15, align 4, !tbaa !15
  br label %59

46:                                               ; preds = %39
  %47 = fneg <4 x float> %22
  %48 = shufflevector <4 x float> %27, <4 x float> %47, <4 x i32> <i32 0, i32 1, i32 6, i32 3>
  br label %59

49:                                               ; preds = %39
  %50 = fneg <4 x float> %22
  %51 = shufflevector <4 x float> %27, <4 x float> %50, <4 x i32> <i32 0, i32 1, i32 2, i32 7>
  br label %59

52:                                               ; preds = %39
  %53 = fmul float %21, 0x3FECCCCCC0000000
  %54 = fcmp olt float %53, 0x3F847AE140000000
  %55 = select i1 %54, i32 8, i32 6
  br label %59

56:                                               ; preds = %39
  %57 = load float, ptr addrspace(1) %15, align 4, !tbaa !15
  %58 = fadd float %21, %57
  store float %58, ptr addrspace(1) %15, align 4, !tbaa !15
  br label %59

59:                                               ; preds = %46, %49, %39, %52, %20, %56, %45
  %60 = phi i32 [ 8, %56 ], [ 1, %20 ], [ 1, %45 ], [ 6, %39 ], [ %55, %52 ], [ 5, %49 ], [ 5, %46 ]
  %61 = phi float [ %21, %56 ], [ %21, %20 ], [ %21, %45 ], [ %21, %39 ], [ %53, %52 ], [ %21, %49 ], [ %21, %46 ]
  %62 = phi <4 x float> [ %27, %56 ], [ %27, %20 ], [ %27, %45 ], [ %27, %39 ], [ %27, %52 ], [ %51, %49 ], [ %48, %46 ]
  switch i32 %60, label %67 [
    i32 6, label %20
    i32 5, label %63
  ]

63:                                               ; preds = %59
  %64 = fmul float %61, 0x3FE99999A0000000
  %65 = add nuw nsw i32 %19, 1
  %66 = icmp eq i32 %65, %4
  br i1 %66, label %67, label %16

67:                                               ; preds = %63, %59, %5
  %68 = phi i32 [ 2, %5 ], [ %60, %59 ], [ 2, %63 ]
  %69 = phi float [ 1.000000e+00, %5 ], [ %61, %59 ], [ %64, %63 ]
  switch i32 %68, label %74 [
    i32 2, label %70
    i32 8, label %70
  ]

70:                                               ; preds = %67, %67
  %71 = getelementptr inbounds nuw float, ptr addrspace(1) %2, i64 %10
  %72 = load float, ptr addrspace(1) %71, align 4, !tbaa !15
  %73 = fmul float %69, %72
  store float %73, ptr addrspace(1) %71, align 4, !tbaa !15
  br label %74

74:                                               ; preds = %70, %67
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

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
!8 = !{i32 1, i32 1, i32 1, i32 0, i32 0}
!9 = !{!"none", !"none", !"none", !"none", !"none"}
!10 = !{!"uchar*", !"float4*", !"float*", !"int", !"int"}
!11 = !{!"uchar*", !"float __attribute__((ext_vector_type(4)))*", !"float*", !"int", !"int"}
!12 = !{!"const", !"const", !"", !"", !""}
!13 = !{!6, !6, i64 0}
!14 = !{}
!15 = !{!16, !16, i64 0}
!16 = !{!"float", !6, i64 0}
