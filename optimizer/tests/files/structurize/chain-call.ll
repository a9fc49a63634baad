; An `unreachable` must directly follow a chain call, so the exits are not merged.
; flags: -passes=mergereturn,structurizecfg
target triple = "amdgcn-amd-amdpal"
declare void @llvm.amdgcn.cs.chain.p0.i64.i32.i32(ptr, i64, i32, i32, i32 immarg, ...)
define amdgpu_cs_chain void @pick(ptr inreg %first, ptr inreg %second, i32 inreg %s, i32 %x) {
entry:
  %low = icmp ult i32 %s, 16
  br i1 %low, label %a, label %b
a:
  call void (ptr, i64, i32, i32, i32, ...) @llvm.amdgcn.cs.chain.p0.i64.i32.i32(ptr %first, i64 -1, i32 inreg %s, i32 %x, i32 0)
  unreachable
b:
  call void (ptr, i64, i32, i32, i32, ...) @llvm.amdgcn.cs.chain.p0.i64.i32.i32(ptr %second, i64 -1, i32 inreg %s, i32 %x, i32 0)
  unreachable
}
