//! The few attributes that passes ask about. All others stay in the text.

use super::Text;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub(crate) struct Attributes: u16 {
        const CONVERGENT = 1;
        const NODUPLICATE = 1 << 1;
        const OPTSIZE = 1 << 2;
        const MINSIZE = 1 << 3;
        const OPTNONE = 1 << 4;
        const NO_JUMP_TABLES = 1 << 5;
        const NOSYNC = 1 << 6;
        const NOIMPLICITFLOAT = 1 << 7;
        /// Applies to a parameter, or to a call's result.
        const NOALIAS = 1 << 8;
        /// Applies to a global that has its own storage, which an alias does not.
        const VARIABLE = 1 << 9;
        /// Applies to a variable that nothing writes to.
        const CONSTANT = 1 << 10;
        /// Applies to a function whose arithmetic may treat a subnormal float as zero.
        const FLUSHES_SUBNORMALS = 1 << 11;
        /// Applies to an `alloca`.
        const SWIFTERROR = 1 << 12;
        /// Applies to a call whose callee has a name that begins with `llvm.`.
        const INTRINSIC = 1 << 13;
    }
}

/// The strings of a function's `"target-cpu"` and `"target-features"`, with their quotes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Processor {
    pub cpu: Option<Text>,
    pub features: Option<Text>,
}

impl Processor {
    pub fn or(self, other: Self) -> Self {
        Self { cpu: self.cpu.or(other.cpu), features: self.features.or(other.features) }
    }
}
