//! The result of one of the verifier's checks.

/// The error says what is wrong with an instruction.
pub(super) type Check = Result<(), &'static str>;

pub(super) fn require(holds: bool, otherwise: &'static str) -> Check {
    if holds { Ok(()) } else { Err(otherwise) }
}
