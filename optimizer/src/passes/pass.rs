//! What a pass is, and what the pipeline gives it.

use clap::{ArgMatches, Command};

use crate::diagnostic::Result;
use crate::ir::{Function, Inst, Module};
use crate::report::{Remark, RemarkFilter, RemarkKind};

pub(crate) struct PassInfo {
    pub name: &'static str,
    pub summary: &'static str,
    /// Whether the pass can change a function.
    pub transforms: bool,
    /// The full name and the description of each counter. A pass refers to a counter by its index in this list.
    pub counters: &'static [(&'static str, &'static str)],
    pub add_flags: fn(Command) -> Command,
    pub build: fn(&ArgMatches) -> clap::error::Result<Box<dyn Pass>>,
}

pub(crate) trait Pass: Sync {
    /// Returns whether the pass changed the function. The function is valid before the call, and must be valid after
    /// it.
    fn run(&self, function: &mut Function, context: &mut Context) -> Result<bool>;
}

/// What a pass may see and report besides its function.
pub(crate) struct Context<'a, 's> {
    pub module: &'a Module<'s>,
    pub pass: &'static str,
    pub counters: &'a mut [u64],
    pub filter: RemarkFilter,
    pub remarks: &'a mut Vec<Remark>,
    /// The last pass that changed the function since it was verified.
    pub unverified: &'a mut Option<&'static str>,
}

impl Context<'_, '_> {
    /// Verifies the function if it has changed.
    pub fn check(&mut self, function: &Function) -> Result<()> {
        let Some(pass) = self.unverified.take() else { return Ok(()) };
        crate::analysis::verify(function, self.module).map_err(|mut broken| {
            broken.message = format!("{pass} made invalid IR, which is a bug in optrack-opt: {}", broken.message);
            broken
        })
    }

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
