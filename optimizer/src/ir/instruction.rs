//! What an instruction is, apart from its operands and its position.

use super::{Attributes, Text, Type};

macro_rules! keywords {
    ($(#[$doc:meta])* $enum:ident { $($name:ident $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub(crate) enum $enum { $($name,)* }

        impl $enum {
            #[inline]
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                match word { $($word => Some(Self::$name),)* _ => None }
            }

            pub fn keyword(self) -> &'static [u8] {
                match self { $(Self::$name => $word,)* }
            }
        }
    };
}

keywords! {
    /// Operands are in the order of the text; a phi's alternate between value and block.
    Opcode {
        Ret b"ret", Br b"br", Switch b"switch", IndirectBr b"indirectbr", Invoke b"invoke", CallBr b"callbr",
        Resume b"resume", CatchSwitch b"catchswitch", CatchRet b"catchret", CleanupRet b"cleanupret",
        Unreachable b"unreachable",
        Add b"add", Sub b"sub", Mul b"mul", UDiv b"udiv", SDiv b"sdiv", URem b"urem", SRem b"srem",
        Shl b"shl", LShr b"lshr", AShr b"ashr", And b"and", Or b"or", Xor b"xor",
        FAdd b"fadd", FSub b"fsub", FMul b"fmul", FDiv b"fdiv", FRem b"frem",
        Trunc b"trunc", ZExt b"zext", SExt b"sext", FpTrunc b"fptrunc", FpExt b"fpext", FpToUi b"fptoui",
        FpToSi b"fptosi", UiToFp b"uitofp", SiToFp b"sitofp", PtrToInt b"ptrtoint", PtrToAddr b"ptrtoaddr",
        IntToPtr b"inttoptr", AddrSpaceCast b"addrspacecast", BitCast b"bitcast",
        FNeg b"fneg", Freeze b"freeze", ICmp b"icmp", FCmp b"fcmp", Select b"select", Phi b"phi",
        Alloca b"alloca", Load b"load", Store b"store", GetElementPtr b"getelementptr",
        Fence b"fence", CmpXchg b"cmpxchg", AtomicRmw b"atomicrmw",
        ExtractElement b"extractelement", InsertElement b"insertelement", ShuffleVector b"shufflevector",
        ExtractValue b"extractvalue", InsertValue b"insertvalue",
        Call b"call", VaArg b"va_arg", LandingPad b"landingpad", CatchPad b"catchpad", CleanupPad b"cleanuppad",
        DebugRecord b"#dbg",
    }
}

impl Opcode {
    pub fn is_terminator(self) -> bool {
        self <= Self::Unreachable
    }

    pub fn is_binary(self) -> bool {
        (Self::Add..=Self::FRem).contains(&self)
    }

    pub fn is_cast(self) -> bool {
        (Self::Trunc..=Self::BitCast).contains(&self)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    /// Whether the instruction receives an exception, and so must come first in its block.
    pub fn is_pad(self) -> bool {
        matches!(self, Self::LandingPad | Self::CatchPad | Self::CleanupPad | Self::CatchSwitch)
    }

    /// Returns the flags that may follow the keyword.
    pub fn allowed_flags(self) -> Flags {
        use Opcode::*;
        match self {
            Add | Sub | Mul | Shl | Trunc => Flags::NUW.union(Flags::NSW),
            UDiv | SDiv | LShr | AShr => Flags::EXACT,
            Or => Flags::DISJOINT,
            ZExt | UiToFp => Flags::NNEG,
            ICmp => Flags::SAMESIGN,
            GetElementPtr => Flags::INBOUNDS.union(Flags::NUSW).union(Flags::NUW),
            Load | Store => Flags::ATOMIC.union(Flags::VOLATILE),
            CmpXchg | AtomicRmw => Flags::VOLATILE,
            FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp | FpTrunc | FpExt | Select | Phi | Call => Flags::FAST,
            _ => Flags::empty(),
        }
    }
}

keywords! {
    /// `Ugt` to `Ule` mean unsigned for `icmp` and unordered for `fcmp`.
    Predicate {
        Eq b"eq", Ne b"ne", Sgt b"sgt", Sge b"sge", Slt b"slt", Sle b"sle",
        Ugt b"ugt", Uge b"uge", Ult b"ult", Ule b"ule",
        False b"false", Oeq b"oeq", Ogt b"ogt", Oge b"oge", Olt b"olt", Ole b"ole", One b"one", Ord b"ord",
        Ueq b"ueq", Une b"une", Uno b"uno", True b"true",
    }
}

impl Predicate {
    /// Returns the predicate that gives the same result with swapped operands.
    pub fn swapped(self) -> Self {
        use Predicate::*;
        match self {
            Sgt => Slt,
            Slt => Sgt,
            Sge => Sle,
            Sle => Sge,
            Ugt => Ult,
            Ult => Ugt,
            Uge => Ule,
            Ule => Uge,
            Ogt => Olt,
            Olt => Ogt,
            Oge => Ole,
            Ole => Oge,
            symmetric => symmetric,
        }
    }

    pub fn fits(self, opcode: Opcode) -> bool {
        if opcode == Opcode::ICmp { self <= Self::Ule } else { self >= Self::Ugt }
    }
}

macro_rules! flags {
    ($($name:ident $word:literal $bits:expr,)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
            pub(crate) struct Flags: u32 { $(const $name = $bits;)* }
        }

        impl Flags {
            /// Every flag with its keyword, in the order in which they are written.
            const KEYWORDS: &[(Flags, &[u8])] = &[$((Flags::$name, $word),)*];

            #[inline]
            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                match word { $($word => Some(Self::$name),)* _ => None }
            }
        }
    };
}

flags! {
    INBOUNDS b"inbounds" 1 << 7, NUSW b"nusw" 1 << 8, NUW b"nuw" 1 << 9, NSW b"nsw" 1 << 10, EXACT b"exact" 1 << 11,
    DISJOINT b"disjoint" 1 << 12, NNEG b"nneg" 1 << 13, SAMESIGN b"samesign" 1 << 14,
    ATOMIC b"atomic" 1 << 15, VOLATILE b"volatile" 1 << 16,
    FAST b"fast" 0x7f, REASSOC b"reassoc" 1, NNAN b"nnan" 1 << 1, NINF b"ninf" 1 << 2, NSZ b"nsz" 1 << 3,
    ARCP b"arcp" 1 << 4, CONTRACT b"contract" 1 << 5, AFN b"afn" 1 << 6,
}

impl Flags {
    /// Returns the keywords of the flags that are set.
    #[inline]
    pub fn keywords(mut self) -> impl Iterator<Item = &'static [u8]> {
        let mut table = Self::KEYWORDS.iter();
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let &(flag, keyword) = table.find(|entry| self.contains(entry.0))?;
            self -= flag;
            Some(keyword)
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct InstData {
    pub opcode: Opcode,
    pub predicate: Predicate,
    /// The alignment of a load or store, as a power of two.
    pub align_log2: Option<u8>,
    /// For a call, these include the attributes of its callee.
    pub attributes: Attributes,
    pub flags: Flags,
    /// The result's type.
    pub ty: Type,
    /// What a `getelementptr` indexes into.
    pub indexed: Type,
    /// The metadata that follows the instruction, from its first comma on.
    pub attachments: Text,
    /// The offset in the source of this instruction, or of the instruction that it was made from.
    pub offset: u32,
    /// Calls and rare instructions keep the spans of text around their operands. This is the index of the first span.
    pub spelling: Option<u32>,
}

impl InstData {
    pub fn new(opcode: Opcode, ty: Type, offset: u32) -> Self {
        Self {
            opcode,
            predicate: Predicate::Eq,
            align_log2: None,
            attributes: Attributes::empty(),
            flags: Flags::empty(),
            ty,
            indexed: Type::VOID,
            attachments: Text::default(),
            offset,
            spelling: None,
        }
    }
}
