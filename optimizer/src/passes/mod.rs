//! The table of passes. `-passes`, each pass's flags, counters, timers, remarks and `-verify-each` all follow from it.

mod dfa;
mod slp;
mod structurize;
mod verify;

use clap::{ArgMatches, Command};

use crate::diagnostic::Result;
use crate::ir::{Function, Inst, Module};
use crate::report::{Remark, RemarkFilter, RemarkKind};

pub(crate) const PASSES: &[&PassInfo] = &[
    &dfa::PASS,
    &slp::PASS,
    &structurize::PASS,
    &structurize::LOWER_SWITCH,
    &structurize::MERGE_RETURN,
    &structurize::FIX_IRREDUCIBLE,
    &structurize::UNIFY_LOOP_EXITS,
    &verify::PASS,
];

pub(crate) struct PassInfo {
    pub name: &'static str,
    pub summary: &'static str,
    /// Whether it can change a function.
    pub transforms: bool,
    /// Full names and descriptions. A pass counts by index into this list.
    pub counters: &'static [(&'static str, &'static str)],
    pub add_flags: fn(Command) -> Command,
    pub build: fn(&ArgMatches) -> clap::error::Result<Box<dyn Pass>>,
}

pub(crate) trait Pass: Sync {
    /// Returns whether it changed the function. The function is valid before, and must be after.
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

    /// Reports on `inst`. The message is only made if somebody asked for it.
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
