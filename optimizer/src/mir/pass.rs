//! What a pass over machine IR is.

use super::function::MachineFunction;
use crate::diagnostic::Result;

pub(crate) struct MachinePass {
    pub name: &'static str,
    pub summary: &'static str,
    /// The full name and the description of each counter. A pass refers to a counter by its index in this list.
    pub(super) counters: &'static [(&'static str, &'static str)],
    pub(super) run: fn(&mut MachineFunction, &mut [u64]) -> Result<()>,
}
