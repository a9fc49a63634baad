; Address spaces by the names that the data layout gives them. In a comment, blockaddress(@f, %nothing) names nothing.
target datalayout = "p2(global):32:8-A5-P1"

define void @f(ptr addrspace("global") %p, ptr addrspace("P") %callee) {
  %slot = alloca i8, addrspace("A")
  %byte = load i8, ptr addrspace(2) %p
  store i8 %byte, ptr addrspace(5) %slot
  call void %callee()
  ret void
}
