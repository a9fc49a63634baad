//! What a capture passes to its wrappers.

use serde::{Deserialize, Serialize};

pub(super) const INBOX_VARIABLE: &str = "OPTRACK_CAPTURE";

/// Cargo sets this variable for build scripts.
pub(super) const PACKAGE_VARIABLE: &str = "CARGO_PKG_NAME";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct CaptureRequest {
    /// Record each command, and make no IR.
    pub only_commands: bool,
    /// These flags are appended to the build's own flags when IR is made.
    pub ir_flags: Vec<String>,
    /// These flags are appended to the build's own flags when the build's objects are made.
    pub object_flags: Vec<String>,
    /// Leave the build's `-g…` out of the IR's flags. After `-gdwarf-4`, even `-g0` leaves a trace in the module.
    pub no_debug_flags: bool,
    /// Spell the paths in and beside the compiler's working folder as relative ones, to keep them out of the IR.
    pub relative_paths: bool,
}
