//! The table of passes. `-passes`, `-run-pass`, each pass's flags, counters, timers, remarks and `-verify-each` all
//! follow from this table.

mod dfa;
mod pass;
mod slp;
mod stage;
mod structurize;
mod valu;
mod verify;

pub(crate) use self::pass::{Changed, Context, MachinePass, Pass, PassInfo, PassKind, verify_changes};
pub(crate) use self::stage::Stage;

pub(crate) const PASSES: &[&PassInfo] = &[
    &dfa::PASS,
    &slp::PASS,
    &structurize::PASS,
    &structurize::LOWER_SWITCH,
    &structurize::MERGE_RETURN,
    &structurize::FIX_IRREDUCIBLE,
    &structurize::UNIFY_LOOP_EXITS,
    &verify::PASS,
    &valu::PASS,
];
