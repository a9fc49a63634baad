; ModuleID = 'search.cl'
source_filename = "search.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @find(ptr addrspace(1) noundef readonly align 8 captures(none) %0, ptr addrspace(1) noundef readonly align 8 captures(none) %1, ptr addrspace(1) noundef writeonly align 4 captures(none) %2, ptr addrspace(3) noundef align 8 captures(none) %3, i32 noundef %4, i32 noundef %5) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = icmp slt i32 %7, %4
  br i1 %8, label %16, label %9

9:                                                ; preds = %16, %6
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %10 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %11 = shl i32 %10, 6
  %12 = zext i32 %11 to i64
  %13 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %12
  %14 = load i64, ptr addrspace(1) %13, align 8, !tbaa !12, !amdgpu.noclobber !14
  %15 = icmp sgt i32 %4, 1
  br i1 %15, label %25, label %40

16:                                               ; preds = %6, %16
  %17 = phi i32 [ %23, %16 ], [ %7, %6 ]
  %18 = mul nsw i32 %17, %5
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds i64, ptr addrspace(1) %0, i64 %19
  %21 = load i64, ptr addrspace(1) %20, align 8, !tbaa !12, !amdgpu.noclobber !14
  %22 = getelementptr inbounds nuw i64, ptr addrspace(3) %3, i32 %17
  store i64 %21, ptr addrspace(3) %22, align 8, !tbaa !12
  %23 = add nuw nsw i32 %17, 64
  %24 = icmp slt i32 %23, %4
  br i1 %24, label %16, label %9

25:                                               ; preds = %9, %25
  %26 = phi i32 [ %36, %25 ], [ %4, %9 ]
  %27 = phi i32 [ %35, %25 ], [ 0, %9 ]
  %28 = phi i32 [ %34, %25 ], [ %4, %9 ]
  %29 = lshr i32 %26, 1
  %30 = add nuw nsw i32 %29, %27
  %31 = getelementptr inbounds nuw i64, ptr addrspace(3) %3, i32 %30
  %32 = load i64, ptr addrspace(3) %31, align 8, !tbaa !12
  %33 = icmp sgt i64 %32, %14
  %34 = select i1 %33, i32 %30, i32 %28
  %35 = select i1 %33, i32 %27, i32 %30
  %36 = sub nsw i32 %34, %35
  %37 = icmp sgt i32 %36, 1
  br i1 %37, label %25, label %38

38:                                               ; preds = %25
  %39 = mul nsw i32 %35, %5
  br label %40

40:                                               ; preds = %38, %9
  %41 = phi i32 [ 0, %9 ], [ %39, %38 ]
  %42 = add i32 %11, %7
  %43 = zext i32 %42 to i64
  %44 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %43
  %45 = load i64, ptr addrspace(1) %44, align 8, !tbaa !12, !amdgpu.noclobber !14
  %46 = mul nsw i32 %5, %4
  %47 = icmp slt i32 %41, %46
  br i1 %47, label %48, label %59

48:                                               ; preds = %40, %56
  %49 = phi i32 [ %57, %56 ], [ %41, %40 ]
  %50 = sext i32 %49 to i64
  %51 = getelementptr inbounds i64, ptr addrspace(1) %0, i64 %50
  %52 = load i64, ptr addrspace(1) %51, align 8, !tbaa !12, !amdgpu.noclobber !14
  %53 = icmp sgt i64 %52, %45
  br i1 %53, label %59, label %54

54:                                               ; preds = %48
  %55 = icmp eq i64 %52, %45
  br i1 %55, label %59, label %56

56:                                               ; preds = %54
  %57 = add nsw i32 %49, 1
  %58 = icmp slt i32 %57, %46
  br i1 %58, label %48, label %59

59:                                               ; preds = %48, %56, %54, %40
  %60 = phi i32 [ -1, %40 ], [ %49, %54 ], [ -1, %56 ], [ -1, %48 ]
  %61 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %43
  store i32 %60, ptr addrspace(1) %61, align 4, !tbaa !4
  ret void
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind
define protected void @__clang_ocl_kern_imp_find(ptr addrspace(1) noundef readonly align 8 captures(none) %0, ptr addrspace(1) noundef readonly align 8 captures(none) %1, ptr addrspace(1) noundef writeonly align 4 captures(none) %2, ptr addrspace(3) noundef align 8 captures(none) %3, i32 noundef %4, i32 noundef %5) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %7 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %8 = icmp slt i32 %7, %4
  br i1 %8, label %16, label %9

9:                                                ; preds = %16, %6
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %10 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %11 = shl i32 %10, 6
  %12 = zext i32 %11 to i64
  %13 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %12
  %14 = load i64, ptr addrspace(1) %13, align 8, !tbaa !12
  %15 = icmp sgt i32 %4, 1
  br i1 %15, label %25, label %40

16:                                               ; preds = %6, %16
  %17 = phi i32 [ %23, %16 ], [ %7, %6 ]
  %18 = mul nsw i32 %17, %5
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds i64, ptr addrspace(1) %0, i64 %19
  %21 = load i64, ptr addrspace(1) %20, align 8, !tbaa !12
  %22 = getelementptr inbounds nuw i64, ptr addrspace(3) %3, i32 %17
  store i64 %21, ptr addrspace(3) %22, align 8, !tbaa !12
  %23 = add nuw nsw i32 %17, 64
  %24 = icmp slt i32 %23, %4
  br i1 %24, label %16, label %9

25:                                               ; preds = %9, %25
  %26 = phi i32 [ %36, %25 ], [ %4, %9 ]
  %27 = phi i32 [ %35, %25 ], [ 0, %9 ]
  %28 = phi i32 [ %34, %25 ], [ %4, %9 ]
  %29 = lshr i32 %26, 1
  %30 = add nuw nsw i32 %29, %27
  %31 = getelementptr inbounds nuw i64, ptr addrspace(3) %3, i32 %30
  %32 = load i64, ptr addrspace(3) %31, align 8, !tbaa !12
  %33 = icmp sgt i64 %32, %14
  %34 = select i1 %33, i32 %30, i32 %28
  %35 = select i1 %33, i32 %27, i32 %30
  %36 = sub nsw i32 %34, %35
  %37 = icmp sgt i32 %36, 1
  br i1 %37, label %25, label %38

38:                                               ; preds = %25
  %39 = mul nsw i32 %35, %5
  br label %40

40:                                               ; preds = %38, %9
  %41 = phi i32 [ 0, %9 ], [ %39, %38 ]
  %42 = add i32 %11, %7
  %43 = zext i32 %42 to i64
  %44 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %43
  %45 = load i64, ptr addrspace(1) %44, align 8, !tbaa !12
  %46 = mul nsw i32 %5, %4
  %47 = icmp slt i32 %41, %46
  br i1 %47, label %48, label %59

48:                                               ; preds = %40, %56
  %49 = phi i32 [ %57, %56 ], [ %41, %40 ]
  %50 = sext i32 %49 to i64
  %51 = getelementptr inbounds i64, ptr addrspace(1) %0, i64 %50
  %52 = load i64, ptr addrspace(1) %51, align 8, !tbaa !12
  %53 = icmp sgt i64 %52, %45
  br i1 %53, label %59, label %54

54:                                               ; preds = %48
  %55 = icmp eq i64 %52, %45
  br i1 %55, label %59, label %56

56:                                               ; preds = %54
  %57 = add nsw i32 %49, 1
  %58 = icmp slt i32 %57, %46
  br i1 %58, label %48, label %59

59:                                               ; preds = %48, %56, %54, %40
  %60 = phi i32 [ -1, %40 ], [ %49, %54 ], [ -1, %56 ], [ -1, %48 ]
  %61 = getelementptr inbounds nuw i32, ptr addrspace(1) %2, i64 %43
  store i32 %60, ptr addrspace(1) %61, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }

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
!8 = !{i32 1, i32 1, i32 1, i32 3, i32 0, i32 0}
!9 = !{!"none", !"none", !"none", !"none", !"none", !"none"}
!10 = !{!"long*", !"long*", !"int*", !"long*", !"int", !"int"}
!11 = !{!"const", !"const", !"", !"", !"", !""}
!12 = !{!13, !13, i64 0}
!13 = !{!"long", !6, i64 0}
!14 = !{}
