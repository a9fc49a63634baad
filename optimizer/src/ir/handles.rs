//! Typed indices into the arenas of a function or module.

use cranelift_entity::entity_impl;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub(crate) struct $name(u32);
        entity_impl!($name);
    )*};
}

handles! {
    /// Anything that can be an operand: a parameter, a result, a block's label or a constant.
    Value;
    /// An instruction or a debug record.
    Inst;
    Block;
    /// One operand of one instruction.
    Use;
    /// A function, variable or alias of the module.
    Global;
}

/// A span of the source or, for text that a pass made, of the function's own buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub(crate) struct Text {
    pub start: u32,
    pub end: u32,
}

impl Text {
    /// Offsets from here up are in the function's own buffer, so this is also the limit on a source's size.
    pub const OWNED: u32 = 1 << 31;

    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn of(self, source: &[u8]) -> &[u8] {
        &source[self.start as usize..self.end as usize]
    }
}
