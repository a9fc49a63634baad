; ModuleID = 'tiles.cl'
source_filename = "tiles.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @quantize(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1, ptr addrspace(3) noundef align 4 captures(none) %2, ptr addrspace(4) noundef readonly align 4 captures(none) %3, i32 noundef %4) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 6
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add i32 %7, %8
  %10 = zext i32 %9 to i64
  %11 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %10
  %12 = load i32, ptr addrspace(1) %11, align 4, !tbaa !4, !amdgpu.noclobber !12
  %13 = getelementptr inbounds nuw i32, ptr addrspace(3) %2, i32 %8
  store i32 %12, ptr addrspace(3) %13, align 4, !tbaa !4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %14 = load i32, ptr addrspace(3) %2, align 4, !tbaa !4
  br label %17

15:                                               ; preds = %17
  %16 = icmp eq i32 %27, %26
  br i1 %16, label %46, label %48

17:                                               ; preds = %34, %5
  %18 = phi i32 [ %14, %5 ], [ %39, %34 ]
  %19 = phi i32 [ %14, %5 ], [ %40, %34 ]
  %20 = phi i32 [ 0, %5 ], [ %44, %34 ]
  %21 = phi i32 [ 1, %5 ], [ %45, %34 ]
  %22 = getelementptr inbounds nuw i32, ptr addrspace(3) %2, i32 %21
  %23 = getelementptr i8, ptr addrspace(3) %22, i32 -4
  %24 = load <2 x i32>, ptr addrspace(3) %23, align 4, !tbaa !4
  %25 = extractelement <2 x i32> %24, i64 1
  %26 = tail call i32 @llvm.smin.i32(i32 %25, i32 %18)
  %27 = tail call i32 @llvm.smax.i32(i32 %25, i32 %19)
  %28 = extractelement <2 x i32> %24, i64 0
  %29 = sub nsw i32 %25, %28
  %30 = tail call i32 @llvm.abs.i32(i32 %29, i1 true)
  %31 = add nuw nsw i32 %30, %20
  %32 = add nuw nsw i32 %21, 1
  %33 = icmp eq i32 %32, 64
  br i1 %33, label %15, label %34, !llvm.loop !13

34:                                               ; preds = %17
  %35 = getelementptr inbounds nuw i32, ptr addrspace(3) %2, i32 %32
  %36 = getelementptr i8, ptr addrspace(3) %35, i32 -4
  %37 = load <2 x i32>, ptr addrspace(3) %36, align 4, !tbaa !4
  %38 = extractelement <2 x i32> %37, i64 1
  %39 = tail call i32 @llvm.smin.i32(i32 %38, i32 %26)
  %40 = tail call i32 @llvm.smax.i32(i32 %38, i32 %27)
  %41 = extractelement <2 x i32> %37, i64 0
  %42 = sub nsw i32 %38, %41
  %43 = tail call i32 @llvm.abs.i32(i32 %42, i1 true)
  %44 = add nuw nsw i32 %43, %31
  %45 = add nuw nsw i32 %21, 2
  br label %17, !llvm.loop !15

46:                                               ; preds = %15
  %47 = and i32 %26, 65535
  br label %73

48:                                               ; preds = %15
  %49 = sub nsw i32 %27, %26
  %50 = tail call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %49, i1 true)
  %51 = xor i32 %50, 31
  %52 = zext nneg i32 %51 to i64
  %53 = getelementptr inbounds nuw i32, ptr addrspace(4) %3, i64 %52
  %54 = load i32, ptr addrspace(4) %53, align 4, !tbaa !4, !amdgpu.noclobber !12
  %55 = icmp sgt i32 %31, %4
  %56 = shl i32 %31, 24
  %57 = ashr exact i32 %56, 24
  %58 = select i1 %55, i32 %57, i32 0
  %59 = add nsw i32 %54, %58
  %60 = icmp eq i32 %8, 0
  br i1 %60, label %61, label %69

61:                                               ; preds = %48
  %62 = insertelement <2 x i32> poison, i32 %26, i64 0
  %63 = insertelement <2 x i32> %62, i32 %59, i64 1
  %64 = trunc <2 x i32> %63 to <2 x i16>
  %65 = trunc i32 %4 to i16
  %66 = insertelement <2 x i16> <i16 poison, i16 1>, i16 %65, i64 0
  %67 = add <2 x i16> %66, %64
  %68 = bitcast <2 x i16> %67 to i32
  br label %73

69:                                               ; preds = %48
  %70 = sub nsw i32 %12, %26
  %71 = mul i32 %59, %70
  %72 = lshr i32 %71, 12
  br label %73

73:                                               ; preds = %61, %69, %46
  %74 = phi i32 [ %47, %46 ], [ %68, %61 ], [ %72, %69 ]
  %75 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %10
  store i32 %74, ptr addrspace(1) %75, align 4, !tbaa !4
  ret void
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind
define protected void @__clang_ocl_kern_imp_quantize(ptr addrspace(1) noundef readonly align 4 captures(none) %0, ptr addrspace(1) noundef writeonly align 4 captures(none) %1, ptr addrspace(3) noundef align 4 captures(none) %2, ptr addrspace(4) noundef readonly align 4 captures(none) %3, i32 noundef %4) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 6
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add i32 %7, %8
  %10 = zext i32 %9 to i64
  %11 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %10
  %12 = load i32, ptr addrspace(1) %11, align 4, !tbaa !4
  %13 = getelementptr inbounds nuw i32, ptr addrspace(3) %2, i32 %8
  store i32 %12, ptr addrspace(3) %13, align 4, !tbaa !4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %14 = load i32, ptr addrspace(3) %2, align 4, !tbaa !4
  br label %17

15:                                               ; preds = %17
  %16 = icmp eq i32 %27, %26
  br i1 %16, label %46, label %48

17:                                               ; preds = %34, %5
  %18 = phi i32 [ %14, %5 ], [ %39, %34 ]
  %19 = phi i32 [ %14, %5 ], [ %40, %34 ]
  %20 = phi i32 [ 0, %5 ], [ %44, %34 ]
  %21 = phi i32 [ 1, %5 ], [ %45, %34 ]
  %22 = getelementptr inbounds nuw i32, ptr addrspace(3) %2, i32 %21
  %23 = getelementptr i8, ptr addrspace(3) %22, i32 -4
  %24 = load <2 x i32>, ptr addrspace(3) %23, align 4, !tbaa !4
  %25 = extractelement <2 x i32> %24, i64 1
  %26 = tail call i32 @llvm.smin.i32(i32 %25, i32 %18)
  %27 = tail call i32 @llvm.smax.i32(i32 %25, i32 %19)
  %28 = extractelement <2 x i32> %24, i64 0
  %29 = sub nsw i32 %25, %28
  %30 = tail call i32 @llvm.abs.i32(i32 %29, i1 true)
  %31 = add nuw nsw i32 %30, %20
  %32 = add nuw nsw i32 %21, 1
  %33 = icmp eq i32 %32, 64
  br i1 %33, label %15, label %34, !llvm.loop !13

34:                                               ; preds = %17
  %35 = getelementptr inbounds nuw i32, ptr addrspace(3) %2, i32 %32
  %36 = getelementptr i8, ptr addrspace(3) %35, i32 -4
  %37 = load <2 x i32>, ptr addrspace(3) %36, align 4, !tbaa !4
  %38 = extractelement <2 x i32> %37, i64 1
  %39 = tail call i32 @llvm.smin.i32(i32 %38, i32 %26)
  %40 = tail call i32 @llvm.smax.i32(i32 %38, i32 %27)
  %41 = extractelement <2 x i32> %37, i64 0
  %42 = sub nsw i32 %38, %41
  %43 = tail call i32 @llvm.abs.i32(i32 %42, i1 true)
  %44 = add nuw nsw i32 %43, %31
  %45 = add nuw nsw i32 %21, 2
  br label %17, !llvm.loop !17

46:                                               ; preds = %15
  %47 = and i32 %26, 65535
  br label %73

48:                                               ; preds = %15
  %49 = sub nsw i32 %27, %26
  %50 = tail call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %49, i1 true)
  %51 = xor i32 %50, 31
  %52 = zext nneg i32 %51 to i64
  %53 = getelementptr inbounds nuw i32, ptr addrspace(4) %3, i64 %52
  %54 = load i32, ptr addrspace(4) %53, align 4, !tbaa !4
  %55 = icmp sgt i32 %31, %4
  %56 = shl i32 %31, 24
  %57 = ashr exact i32 %56, 24
  %58 = select i1 %55, i32 %57, i32 0
  %59 = add nsw i32 %54, %58
  %60 = icmp eq i32 %8, 0
  br i1 %60, label %61, label %69

61:                                               ; preds = %48
  %62 = insertelement <2 x i32> poison, i32 %26, i64 0
  %63 = insertelement <2 x i32> %62, i32 %59, i64 1
  %64 = trunc <2 x i32> %63 to <2 x i16>
  %65 = trunc i32 %4 to i16
  %66 = insertelement <2 x i16> <i16 poison, i16 1>, i16 %65, i64 0
  %67 = add <2 x i16> %66, %64
  %68 = bitcast <2 x i16> %67 to i32
  br label %73

69:                                               ; preds = %48
  %70 = sub nsw i32 %12, %26
  %71 = mul i32 %59, %70
  %72 = lshr i32 %71, 12
  br label %73

73:                                               ; preds = %61, %69, %46
  %74 = phi i32 [ %47, %46 ], [ %68, %61 ], [ %72, %69 ]
  %75 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %10
  store i32 %74, ptr addrspace(1) %75, align 4, !tbaa !4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.abs.i32(i32, i1 immarg) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.ctlz.i32(i32, i1 immarg) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #4

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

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
!8 = !{i32 1, i32 1, i32 3, i32 2, i32 0}
!9 = !{!"none", !"none", !"none", !"none", !"none"}
!10 = !{!"int*", !"uint*", !"int*", !"int*", !"int"}
!11 = !{!"const", !"", !"", !"const", !""}
!12 = !{}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.unroll.count", i32 2}
!15 = distinct !{!15, !16}
!16 = !{!"llvm.loop.unroll.disable"}
!17 = distinct !{!17, !16}
