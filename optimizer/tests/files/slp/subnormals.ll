; Where subnormal operands count as zero, `%product / 1.0` is not `%product`, and may not be what is stored.
; flags: -passes=slp-vectorizer -slp-threshold=-100
target triple = "aarch64"

define void @flushed(ptr %out, float %x, float %y, float %z) #0 {
  %sum = fadd float %x, %y
  %product = fmul float %x, %y
  %quotient = fdiv float %sum, %z
  store float %quotient, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store float %product, ptr %out.1, align 4
  ret void
}

define void @kept(ptr %out, float %x, float %y, float %z) #1 {
  %sum = fadd float %x, %y
  %product = fmul float %x, %y
  %quotient = fdiv float %sum, %z
  store float %quotient, ptr %out, align 4
  %out.1 = getelementptr inbounds i8, ptr %out, i64 4
  store float %product, ptr %out.1, align 4
  ret void
}

attributes #0 = { "denormal-fp-math"="ieee,preserve-sign" }
attributes #1 = { "denormal-fp-math"="ieee,ieee" }
