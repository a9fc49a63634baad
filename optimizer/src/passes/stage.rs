//! Runs one pass of the command line, over LLVM IR or machine IR, and records its time and its counters.

use smallvec::SmallVec;

use super::pass::PassInfo;
use crate::diagnostic::Result;
use crate::report::{Remark, RemarkFilter, Report};

/// A pass, configured from its flags.
pub(crate) struct Stage<P> {
    pub info: &'static PassInfo,
    pub pass: P,
    pub filter: RemarkFilter,
}

impl<P> Stage<P> {
    /// `apply` calls the pass on one function, with the pass's counters and a list for its remarks.
    pub fn run<T>(
        &self,
        report: &mut Report,
        apply: impl FnOnce(&P, &mut [u64], &mut Vec<Remark>) -> Result<T>,
    ) -> Result<T> {
        let mut counters = SmallVec::<[u64; 8]>::from_elem(0, self.info.counters.len());
        let mut remarks = Vec::new();
        let result = report.timed(self.info.name, || apply(&self.pass, &mut counters, &mut remarks))?;
        for (&counter, count) in self.info.counters.iter().zip(counters).filter(|&(_, count)| count > 0) {
            *report.counters.entry(counter).or_default() += count;
        }
        report.remarks.append(&mut remarks);
        Ok(result)
    }
}
