; flags: -passes=structurizecfg
; The header stays the header, and the vote on the way out stays out of the loop.
declare token @llvm.experimental.convergence.entry()
declare token @llvm.experimental.convergence.loop()
declare i1 @vote() convergent

define i1 @f() convergent {
entry:
  %all = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %all) ]
  %a = call i1 @vote() [ "convergencectrl"(token %round) ]
  br i1 %a, label %leave, label %latch
leave:
  %b = call i1 @vote() [ "convergencectrl"(token %all) ]
  br label %exit
latch:
  %c = call i1 @vote() [ "convergencectrl"(token %round) ]
  br i1 %c, label %loop, label %exit
exit:
  %result = phi i1 [ %b, %leave ], [ %a, %latch ]
  ret i1 %result
}
