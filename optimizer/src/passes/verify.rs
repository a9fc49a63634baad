//! The verifier, as a pass.

use super::{Changed, Context, Pass, PassInfo, PassKind, verify_changes};
use crate::analysis::AnalysisCache;
use crate::diagnostic::Result;
use crate::ir::Function;

pub(super) const PASS: PassInfo = PassInfo {
    name: "verify",
    summary: "Check the IR here too; input and output are always checked",
    counters: &[],
    add_flags: |command| command,
    kind: PassKind::Check(|| Box::new(Verify)),
};

struct Verify;

impl Pass for Verify {
    fn run(&self, function: &mut Function, analyses: &mut AnalysisCache, context: &mut Context) -> Result<Changed> {
        verify_changes(function, context.module, analyses, context.unverified).map(|()| Changed::Nothing)
    }
}
