; ModuleID = 'digest.cl'
source_filename = "digest.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: convergent nofree norecurse nounwind
define protected amdgpu_kernel void @digest(ptr addrspace(1) noundef readonly align 8 captures(none) %0, ptr addrspace(1) noundef writeonly align 8 captures(none) %1, ptr addrspace(3) noundef align 8 captures(none) %2, i64 noundef %3, i32 noundef %4) local_unnamed_addr #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 6
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add i32 %7, %8
  %10 = zext i32 %9 to i64
  %11 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %10
  %12 = load i64, ptr addrspace(1) %11, align 8, !tbaa !12, !amdgpu.noclobber !14
  %13 = getelementptr inbounds nuw i64, ptr addrspace(3) %2, i32 %8
  store i64 %12, ptr addrspace(3) %13, align 8, !tbaa !12
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %14 = icmp sgt i32 %4, 0
  br i1 %14, label %15, label %91

15:                                               ; preds = %5
  %16 = xor i64 %3, -1
  %17 = and i32 %4, 1
  %18 = icmp eq i32 %4, 1
  br i1 %18, label %68, label %19

19:                                               ; preds = %15
  %20 = and i32 %4, 2147483646
  br label %21

21:                                               ; preds = %21, %19
  %22 = phi i64 [ %3, %19 ], [ %62, %21 ]
  %23 = phi i32 [ 0, %19 ], [ %63, %21 ]
  %24 = phi i64 [ 0, %19 ], [ %57, %21 ]
  %25 = phi i32 [ 0, %19 ], [ %64, %21 ]
  %26 = and i32 %23, 62
  %27 = getelementptr inbounds nuw i64, ptr addrspace(3) %2, i32 %26
  %28 = load i64, ptr addrspace(3) %27, align 8, !tbaa !12
  %29 = xor i64 %28, %22
  %30 = tail call noundef i64 @llvm.fshl.i64(i64 %29, i64 %29, i64 23)
  %31 = mul i64 %30, -7046029254386353131
  %32 = shl i64 %28, 48
  %33 = ashr exact i64 %32, 48
  %34 = sub i64 %31, %33
  %35 = xor i64 %28, %24
  %36 = lshr i64 %34, 17
  %37 = or i64 %36, %35
  %38 = xor i64 %37, -1
  %39 = tail call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %28)
  %40 = icmp samesign ugt i64 %39, 40
  %41 = or i64 %38, %16
  %42 = select i1 %40, i64 %41, i64 0
  %43 = add i64 %42, %34
  %44 = and i32 %23, 62
  %45 = getelementptr inbounds nuw i64, ptr addrspace(3) %2, i32 %44
  %46 = getelementptr inbounds nuw i8, ptr addrspace(3) %45, i32 8
  %47 = load i64, ptr addrspace(3) %46, align 8, !tbaa !12
  %48 = xor i64 %47, %43
  %49 = tail call noundef i64 @llvm.fshl.i64(i64 %48, i64 %48, i64 23)
  %50 = mul i64 %49, -7046029254386353131
  %51 = shl i64 %47, 48
  %52 = ashr exact i64 %51, 48
  %53 = sub i64 %50, %52
  %54 = xor i64 %47, %38
  %55 = lshr i64 %53, 17
  %56 = or i64 %55, %54
  %57 = xor i64 %56, -1
  %58 = tail call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %47)
  %59 = icmp samesign ugt i64 %58, 40
  %60 = or i64 %57, %16
  %61 = select i1 %59, i64 %60, i64 0
  %62 = add i64 %61, %53
  %63 = add nuw nsw i32 %23, 2
  %64 = add i32 %25, 2
  %65 = icmp eq i32 %64, %20
  br i1 %65, label %66, label %21

66:                                               ; preds = %21
  %67 = icmp eq i32 %17, 0
  br i1 %67, label %91, label %68

68:                                               ; preds = %66, %15
  %69 = phi i64 [ %3, %15 ], [ %62, %66 ]
  %70 = phi i32 [ 0, %15 ], [ %63, %66 ]
  %71 = phi i64 [ 0, %15 ], [ %57, %66 ]
  %72 = icmp ne i32 %17, 0
  tail call void @llvm.assume(i1 %72)
  %73 = and i32 %70, 63
  %74 = getelementptr inbounds nuw i64, ptr addrspace(3) %2, i32 %73
  %75 = load i64, ptr addrspace(3) %74, align 8, !tbaa !12
  %76 = xor i64 %75, %69
  %77 = tail call noundef i64 @llvm.fshl.i64(i64 %76, i64 %76, i64 23)
  %78 = mul i64 %77, -7046029254386353131
  %79 = shl i64 %75, 48
  %80 = ashr exact i64 %79, 48
  %81 = sub i64 %78, %80
  %82 = xor i64 %75, %71
  %83 = lshr i64 %81, 17
  %84 = or i64 %83, %82
  %85 = xor i64 %84, -1
  %86 = tail call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %75)
  %87 = icmp samesign ugt i64 %86, 40
  %88 = or i64 %85, %16
  %89 = select i1 %87, i64 %88, i64 0
  %90 = add i64 %89, %81
  br label %91

91:                                               ; preds = %68, %66, %5
  %92 = phi i64 [ 0, %5 ], [ %57, %66 ], [ %85, %68 ]
  %93 = phi i64 [ %3, %5 ], [ %62, %66 ], [ %90, %68 ]
  %94 = zext nneg i32 %8 to i64
  %95 = add i64 %92, %94
  %96 = add i64 %95, %93
  %97 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %10
  store i64 %96, ptr addrspace(1) %97, align 8, !tbaa !12
  ret void
}

; Function Attrs: alwaysinline convergent nofree norecurse nounwind
define protected void @__clang_ocl_kern_imp_digest(ptr addrspace(1) noundef readonly align 8 captures(none) %0, ptr addrspace(1) noundef writeonly align 8 captures(none) %1, ptr addrspace(3) noundef align 8 captures(none) %2, i64 noundef %3, i32 noundef %4) local_unnamed_addr #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !10 !kernel_arg_type_qual !11 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 6
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = add i32 %7, %8
  %10 = zext i32 %9 to i64
  %11 = getelementptr inbounds nuw i64, ptr addrspace(1) %0, i64 %10
  %12 = load i64, ptr addrspace(1) %11, align 8, !tbaa !12
  %13 = getelementptr inbounds nuw i64, ptr addrspace(3) %2, i32 %8
  store i64 %12, ptr addrspace(3) %13, align 8, !tbaa !12
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %14 = icmp sgt i32 %4, 0
  br i1 %14, label %15, label %46

15:                                               ; preds = %5
  %16 = xor i64 %3, -1
  %17 = and i32 %4, 1
  %18 = icmp eq i32 %4, 1
  br i1 %18, label %23, label %19

19:                                               ; preds = %15
  %20 = and i32 %4, 2147483646
  br label %53

21:                                               ; preds = %53
  %22 = icmp eq i32 %17, 0
  br i1 %22, label %46, label %23

23:                                               ; preds = %21, %15
  %24 = phi i64 [ %3, %15 ], [ %94, %21 ]
  %25 = phi i32 [ 0, %15 ], [ %95, %21 ]
  %26 = phi i64 [ 0, %15 ], [ %89, %21 ]
  %27 = icmp ne i32 %17, 0
  tail call void @llvm.assume(i1 %27)
  %28 = and i32 %25, 63
  %29 = getelementptr inbounds nuw i64, ptr addrspace(3) %2, i32 %28
  %30 = load i64, ptr addrspace(3) %29, align 8, !tbaa !12
  %31 = xor i64 %30, %24
  %32 = tail call noundef i64 @llvm.fshl.i64(i64 %31, i64 %31, i64 23)
  %33 = mul i64 %32, -7046029254386353131
  %34 = shl i64 %30, 48
  %35 = ashr exact i64 %34, 48
  %36 = sub i64 %33, %35
  %37 = xor i64 %30, %26
  %38 = lshr i64 %36, 17
  %39 = or i64 %38, %37
  %40 = xor i64 %39, -1
  %41 = tail call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %30)
  %42 = icmp samesign ugt i64 %41, 40
  %43 = or i64 %40, %16
  %44 = select i1 %42, i64 %43, i64 0
  %45 = add i64 %44, %36
  br label %46

46:                                               ; preds = %23, %21, %5
  %47 = phi i64 [ 0, %5 ], [ %89, %21 ], [ %40, %23 ]
  %48 = phi i64 [ %3, %5 ], [ %94, %21 ], [ %45, %23 ]
  %49 = zext nneg i32 %8 to i64
  %50 = add i64 %47, %49
  %51 = add i64 %50, %48
  %52 = getelementptr inbounds nuw i64, ptr addrspace(1) %1, i64 %10
  store i64 %51, ptr addrspace(1) %52, align 8, !tbaa !12
  ret void

53:                                               ; preds = %53, %19
  %54 = phi i64 [ %3, %19 ], [ %94, %53 ]
  %55 = phi i32 [ 0, %19 ], [ %95, %53 ]
  %56 = phi i64 [ 0, %19 ], [ %89, %53 ]
  %57 = phi i32 [ 0, %19 ], [ %96, %53 ]
  %58 = and i32 %55, 62
  %59 = getelementptr inbounds nuw i64, ptr addrspace(3) %2, i32 %58
  %60 = load i64, ptr addrspace(3) %59, align 8, !tbaa !12
  %61 = xor i64 %60, %54
  %62 = tail call noundef i64 @llvm.fshl.i64(i64 %61, i64 %61, i64 23)
  %63 = mul i64 %62, -7046029254386353131
  %64 = shl i64 %60, 48
  %65 = ashr exact i64 %64, 48
  %66 = sub i64 %63, %65
  %67 = xor i64 %60, %56
  %68 = lshr i64 %66, 17
  %69 = or i64 %68, %67
  %70 = xor i64 %69, -1
  %71 = tail call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %60)
  %72 = icmp samesign ugt i64 %71, 40
  %73 = or i64 %70, %16
  %74 = select i1 %72, i64 %73, i64 0
  %75 = add i64 %74, %66
  %76 = and i32 %55, 62
  %77 = getelementptr inbounds nuw i64, ptr addrspace(3) %2, i32 %76
  %78 = getelementptr inbounds nuw i8, ptr addrspace(3) %77, i32 8
  %79 = load i64, ptr addrspace(3) %78, align 8, !tbaa !12
  %80 = xor i64 %79, %75
  %81 = tail call noundef i64 @llvm.fshl.i64(i64 %80, i64 %80, i64 23)
  %82 = mul i64 %81, -7046029254386353131
  %83 = shl i64 %79, 48
  %84 = ashr exact i64 %83, 48
  %85 = sub i64 %82, %84
  %86 = xor i64 %79, %70
  %87 = lshr i64 %85, 17
  %88 = or i64 %87, %86
  %89 = xor i64 %88, -1
  %90 = tail call range(i64 0, 65) i64 @llvm.ctpop.i64(i64 %79)
  %91 = icmp samesign ugt i64 %90, 40
  %92 = or i64 %89, %16
  %93 = select i1 %91, i64 %92, i64 0
  %94 = add i64 %93, %85
  %95 = add nuw nsw i32 %55, 2
  %96 = add i32 %57, 2
  %97 = icmp eq i32 %96, %20
  br i1 %97, label %21, label %53
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.ctpop.i64(i64) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #3

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i64 @llvm.fshl.i64(i64, i64, i64) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #6

attributes #0 = { convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="false" }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }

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
!8 = !{i32 1, i32 1, i32 3, i32 0, i32 0}
!9 = !{!"none", !"none", !"none", !"none", !"none"}
!10 = !{!"ulong*", !"ulong*", !"ulong*", !"ulong", !"int"}
!11 = !{!"const", !"", !"", !"", !""}
!12 = !{!13, !13, i64 0}
!13 = !{!"long", !6, i64 0}
!14 = !{}
