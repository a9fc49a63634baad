; ModuleID = '<stdin>'
source_filename = "lanes.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

; Function Attrs: convergent norecurse nounwind
define protected amdgpu_kernel void @pick_channel(ptr addrspace(1) noundef align 16 %0, ptr addrspace(1) noundef align 4 %1, i32 noundef %2) #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %4 = call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = mul i32 %4, 64
  %6 = call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds nuw <4 x i32>, ptr addrspace(1) %0, i64 %8
  %10 = load <4 x i32>, ptr addrspace(1) %9, align 16, !tbaa !13
  %11 = extractelement <4 x i32> %10, i64 3
  %12 = icmp sgt i32 %11, %2
  br i1 %12, label %13, label %15

13:                                               ; preds = %3
  %14 = extractelement <4 x i32> %10, i64 0
  br label %__clang_ocl_kern_imp_pick_channel.exit

15:                                               ; preds = %3
  %16 = extractelement <4 x i32> %10, i64 2
  br label %__clang_ocl_kern_imp_pick_channel.exit

__clang_ocl_kern_imp_pick_channel.exit:           ; preds = %13, %15
  %.0 = phi i32 [ %14, %13 ], [ %16, %15 ]
  %17 = zext i32 %7 to i64
  %18 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %17
  store i32 %.0, ptr addrspace(1) %18, align 4, !tbaa !4
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define protected void @__clang_ocl_kern_imp_pick_channel(ptr addrspace(1) noundef align 16 %0, ptr addrspace(1) noundef align 4 %1, i32 noundef %2) #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !10 !kernel_arg_base_type !11 !kernel_arg_type_qual !12 {
  %4 = call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = mul i32 %4, 64
  %6 = call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds nuw <4 x i32>, ptr addrspace(1) %0, i64 %8
  %10 = load <4 x i32>, ptr addrspace(1) %9, align 16, !tbaa !13
  %11 = extractelement <4 x i32> %10, i64 3
  %12 = icmp sgt i32 %11, %2
  br i1 %12, label %13, label %15

13:                                               ; preds = %3
  %14 = extractelement <4 x i32> %10, i64 0
  br label %17

15:                                               ; preds = %3
  %16 = extractelement <4 x i32> %10, i64 2
  br label %17

17:                                               ; preds = %15, %13
  %.0 = phi i32 [ %14, %13 ], [ %16, %15 ]
  %18 = zext i32 %7 to i64
  %19 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %18
  store i32 %.0, ptr addrspace(1) %19, align 4, !tbaa !4
  ret void
}

; Function Attrs: convergent norecurse nounwind
define protected amdgpu_kernel void @step_along_axis(ptr addrspace(1) noundef align 8 %0, ptr addrspace(1) noundef align 4 %1, i32 noundef %2) #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !14 !kernel_arg_base_type !15 !kernel_arg_type_qual !16 {
  %4 = call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = mul i32 %4, 64
  %6 = call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds nuw <2 x i32>, ptr addrspace(1) %0, i64 %8
  %10 = load <2 x i32>, ptr addrspace(1) %9, align 8, !tbaa !13
  %11 = zext i32 %7 to i64
  %12 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %11
  %13 = load i32, ptr addrspace(1) %12, align 4, !tbaa !4
  %14 = icmp slt i32 %13, 0
  br i1 %14, label %15, label %19

15:                                               ; preds = %3
  %16 = extractelement <2 x i32> %10, i64 0
  %17 = add nsw i32 %16, %2
  %18 = extractelement <2 x i32> %10, i64 1
  br label %__clang_ocl_kern_imp_step_along_axis.exit

19:                                               ; preds = %3
  %20 = extractelement <2 x i32> %10, i64 0
  %21 = extractelement <2 x i32> %10, i64 1
  %22 = add nsw i32 %21, %2
  br label %__clang_ocl_kern_imp_step_along_axis.exit

__clang_ocl_kern_imp_step_along_axis.exit:        ; preds = %15, %19
  %.017 = phi i32 [ %18, %15 ], [ %22, %19 ]
  %.0 = phi i32 [ %17, %15 ], [ %20, %19 ]
  %23 = insertelement <2 x i32> poison, i32 %.0, i32 0
  %24 = insertelement <2 x i32> %23, i32 %.017, i32 1
  %25 = zext i32 %7 to i64
  %26 = getelementptr inbounds nuw <2 x i32>, ptr addrspace(1) %0, i64 %25
  store <2 x i32> %24, ptr addrspace(1) %26, align 8, !tbaa !13
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define protected void @__clang_ocl_kern_imp_step_along_axis(ptr addrspace(1) noundef align 8 %0, ptr addrspace(1) noundef align 4 %1, i32 noundef %2) #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !14 !kernel_arg_base_type !15 !kernel_arg_type_qual !16 {
  %4 = call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = mul i32 %4, 64
  %6 = call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds nuw <2 x i32>, ptr addrspace(1) %0, i64 %8
  %10 = load <2 x i32>, ptr addrspace(1) %9, align 8, !tbaa !13
  %11 = zext i32 %7 to i64
  %12 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %11
  %13 = load i32, ptr addrspace(1) %12, align 4, !tbaa !4
  %14 = icmp slt i32 %13, 0
  br i1 %14, label %15, label %19

15:                                               ; preds = %3
  %16 = extractelement <2 x i32> %10, i64 0
  %17 = add nsw i32 %16, %2
  %18 = extractelement <2 x i32> %10, i64 1
  br label %23

19:                                               ; preds = %3
  %20 = extractelement <2 x i32> %10, i64 0
  %21 = extractelement <2 x i32> %10, i64 1
  %22 = add nsw i32 %21, %2
  br label %23

23:                                               ; preds = %19, %15
  %.014 = phi i32 [ %18, %15 ], [ %22, %19 ]
  %.0 = phi i32 [ %17, %15 ], [ %20, %19 ]
  %24 = insertelement <2 x i32> poison, i32 %.0, i32 0
  %25 = insertelement <2 x i32> %24, i32 %.014, i32 1
  %26 = zext i32 %7 to i64
  %27 = getelementptr inbounds nuw <2 x i32>, ptr addrspace(1) %0, i64 %26
  store <2 x i32> %25, ptr addrspace(1) %27, align 8, !tbaa !13
  ret void
}

; Function Attrs: convergent norecurse nounwind
define protected amdgpu_kernel void @dim_highlights(ptr addrspace(1) noundef align 16 %0, ptr addrspace(1) noundef align 4 %1, float noundef %2) #0 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !17 !kernel_arg_base_type !18 !kernel_arg_type_qual !12 {
  %4 = call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = mul i32 %4, 64
  %6 = call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %8
  %10 = load <4 x float>, ptr addrspace(1) %9, align 16, !tbaa !13
  %11 = extractelement <4 x float> %10, i64 3
  %12 = fcmp ogt float %11, %2
  br i1 %12, label %13, label %16

13:                                               ; preds = %3
  %14 = extractelement <4 x float> %10, i64 0
  %15 = fmul float %14, 7.500000e-01
  br label %__clang_ocl_kern_imp_dim_highlights.exit

16:                                               ; preds = %3
  %17 = extractelement <4 x float> %10, i64 0
  br label %__clang_ocl_kern_imp_dim_highlights.exit

__clang_ocl_kern_imp_dim_highlights.exit:         ; preds = %13, %16
  %.0 = phi float [ %15, %13 ], [ %17, %16 ]
  %18 = zext i32 %7 to i64
  %19 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %18
  store float %.0, ptr addrspace(1) %19, align 4, !tbaa !19
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define protected void @__clang_ocl_kern_imp_dim_highlights(ptr addrspace(1) noundef align 16 %0, ptr addrspace(1) noundef align 4 %1, float noundef %2) #1 !kernel_arg_addr_space !8 !kernel_arg_access_qual !9 !kernel_arg_type !17 !kernel_arg_base_type !18 !kernel_arg_type_qual !12 {
  %4 = call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = mul i32 %4, 64
  %6 = call i32 @llvm.amdgcn.workitem.id.x()
  %7 = add i32 %5, %6
  %8 = zext i32 %7 to i64
  %9 = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %0, i64 %8
  %10 = load <4 x float>, ptr addrspace(1) %9, align 16, !tbaa !13
  %11 = extractelement <4 x float> %10, i64 3
  %12 = fcmp ogt float %11, %2
  br i1 %12, label %13, label %16

13:                                               ; preds = %3
  %14 = extractelement <4 x float> %10, i64 0
  %15 = fmul float %14, 7.500000e-01
  br label %18

16:                                               ; preds = %3
  %17 = extractelement <4 x float> %10, i64 0
  br label %18

18:                                               ; preds = %16, %13
  %.0 = phi float [ %15, %13 ], [ %17, %16 ]
  %19 = zext i32 %7 to i64
  %20 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %19
  store float %.0, ptr addrspace(1) %20, align 4, !tbaa !19
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #3

attributes #0 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx900" "target-features"="+16-bit-insts,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dpp,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize64" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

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
!8 = !{i32 1, i32 1, i32 0}
!9 = !{!"none", !"none", !"none"}
!10 = !{!"int4*", !"int*", !"int"}
!11 = !{!"int __attribute__((ext_vector_type(4)))*", !"int*", !"int"}
!12 = !{!"const", !"", !""}
!13 = !{!6, !6, i64 0}
!14 = !{!"int2*", !"int*", !"int"}
!15 = !{!"int __attribute__((ext_vector_type(2)))*", !"int*", !"int"}
!16 = !{!"", !"const", !""}
!17 = !{!"float4*", !"float*", !"float"}
!18 = !{!"float __attribute__((ext_vector_type(4)))*", !"float*", !"float"}
!19 = !{!20, !20, i64 0}
!20 = !{!"float", !6, i64 0}
