//! What a pass is, and what the pipeline gives it.

use clap::{ArgMatches, Command};

use crate::analysis::AnalysisCache;
use crate::diagnostic::Result;
use crate::ir::{Definition, Function, Inst, Module};
use crate::mir::function::MachineFunction;
use crate::report::{Remark, RemarkFilter, RemarkKind};

pub(crate) struct PassInfo {
    pub name: &'static str,
    pub summary: &'static str,
    /// The full name and the description of each counter. A pass refers to a counter by its index in this list.
    pub counters: &'static [(&'static str, &'static str)],
    pub add_flags: fn(Command) -> Command,
    pub kind: PassKind,
}

pub(crate) enum PassKind {
    /// A pass that may change LLVM IR. The function builds the pass from its flags.
    Transform(fn(&ArgMatches) -> clap::error::Result<Box<dyn Pass>>),
    /// A pass that only reads LLVM IR.
    Check(fn() -> Box<dyn Pass>),
    Machine(MachinePass),
}

/// A pass over machine IR. It gets a function and its own counters.
pub(crate) type MachinePass = fn(&mut MachineFunction, &mut [u64]) -> Result<()>;

/// A pass over LLVM IR.
pub(crate) trait Pass: Sync {
    /// The function is valid before the call, and must be valid after it.
    fn run<'s>(
        &self,
        function: &mut Function<'s>,
        analyses: &mut AnalysisCache,
        context: &mut Context<'_, 's>,
    ) -> Result<Changed>;
}

/// What a pass did to a function. The pipeline invalidates the cached analyses accordingly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Changed {
    Nothing,
    /// The blocks and the edges between them are as they were.
    Instructions,
    ControlFlow,
}

/// What a pass may see and report besides its function.
pub(crate) struct Context<'a, 's> {
    pub module: &'a Module<'s>,
    /// The function's definition, if the function still is what its text says.
    pub unchanged_from: Option<&'a Definition>,
    pub pass: &'static str,
    pub counters: &'a mut [u64],
    pub filter: RemarkFilter,
    pub remarks: &'a mut Vec<Remark>,
    /// The last pass that changed the function since it was verified.
    pub unverified: &'a mut Option<&'static str>,
}

/// Verifies the function if a pass has changed it. `unverified` names that pass.
pub(crate) fn verify_changes(
    function: &Function,
    module: &Module,
    analyses: &mut AnalysisCache,
    unverified: &mut Option<&'static str>,
) -> Result<()> {
    let Some(pass) = unverified.take() else { return Ok(()) };
    crate::analysis::verify(function, module, analyses).map_err(|mut broken| {
        broken.message = format!("{pass} made invalid IR, which is a bug in optrack-opt: {}", broken.message);
        broken
    })
}

impl Context<'_, '_> {
    /// Adds a remark about `inst`. The message is built only if the command line asks for this kind of remark.
    pub fn remark(
        &mut self,
        kind: RemarkKind,
        name: &'static str,
        function: &Function,
        inst: Inst,
        message: impl FnOnce() -> String,
    ) {
        if self.filter.wants(kind) {
            self.remarks.push(Remark {
                kind,
                pass: self.pass,
                name,
                printed: self.filter.prints(kind),
                function: self.module.display(function.global),
                offset: function[inst].offset,
                location: crate::text::source_location(self.module, function.text(function[inst].attachments)),
                message: message(),
            });
        }
    }
}
