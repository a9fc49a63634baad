//! The verifier, as a pass.

use super::{Context, Pass, PassInfo};
use crate::diagnostic::Result;
use crate::ir::Function;

pub(super) const PASS: PassInfo = PassInfo {
    name: "verify",
    summary: "Check the IR here too; input and output are always checked",
    transforms: false,
    counters: &[],
    add_flags: |command| command,
    build: |_| Ok(Box::new(Verify)),
};

struct Verify;

impl Pass for Verify {
    fn run(&self, function: &mut Function, context: &mut Context) -> Result<bool> {
        context.check(function).map(|()| false)
    }
}
