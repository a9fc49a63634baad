; A global with an empty name takes the next number.
; flags: -passes=verify
@0 = global i8 0
@"" = global i8 1
define ptr @second() {
  ret ptr @1
}
