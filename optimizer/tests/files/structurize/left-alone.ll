; flags: -passes=structurizecfg
declare i32 @callee(i1)
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare i1 @vote() convergent

define void @computed(ptr %to) {
entry:
  indirectbr ptr %to, [label %a, label %b]
a:
  ret void
b:
  ret void
}

define void @assembly() {
entry:
  callbr void asm "", "!i"() to label %a [label %b]
a:
  ret void
b:
  ret void
}

define i32 @unwinds() personality ptr @callee {
entry:
  %x = invoke i32 @callee(i1 true) to label %a unwind label %b
a:
  ret i32 %x
b:
  %caught = landingpad i32 cleanup
  ret i32 0
}

define i32 @tail(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = musttail call i32 @callee(i1 %c)
  ret i32 %x
b:
  ret i32 0
}

define void @marked_beyond_its_loop(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %body, label %exit
body:
  %slot = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  br i1 %c, label %loop, label %after
after:
  call void @llvm.lifetime.end.p0(ptr %slot)
  br label %exit
exit:
  ret void
}

define void @token_leaves_its_loop() convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %a = call i1 @vote() [ "convergencectrl"(token %round) ]
  br i1 %a, label %latch, label %exit
latch:
  br label %loop
exit:
  %b = call i1 @vote() [ "convergencectrl"(token %round) ]
  ret void
}
