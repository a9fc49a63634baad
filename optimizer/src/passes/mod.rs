//! The table of passes. `-passes`, each pass's flags, counters, timers, remarks and `-verify-each` all follow from this
//! table.

mod dfa;
mod pass;
mod slp;
mod structurize;
mod verify;

pub(crate) use self::pass::{Context, Pass, PassInfo};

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
