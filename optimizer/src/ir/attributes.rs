//! The few attributes that passes ask about. All others stay in the text.

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub(crate) struct Attributes: u8 {
        const CONVERGENT = 1;
        const NODUPLICATE = 1 << 1;
        const OPTSIZE = 1 << 2;
        const MINSIZE = 1 << 3;
        const OPTNONE = 1 << 4;
        const NO_JUMP_TABLES = 1 << 5;
        const NOSYNC = 1 << 6;
    }
}
