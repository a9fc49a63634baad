//! Reads the instructions that compute, branch and touch memory.

use super::body::BodyReader;
use super::lexer::Kind;
use crate::diagnostic::{Result, error};
use crate::ir::{Flags, InstData, Opcode, Predicate, Role, Shape, Type};

const ORDERINGS: [&str; 6] = ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];
const ATOMIC_OPERATIONS: [&str; 21] = [
    "xchg",
    "add",
    "sub",
    "and",
    "nand",
    "or",
    "xor",
    "max",
    "min",
    "umax",
    "umin",
    "fadd",
    "fsub",
    "fmax",
    "fmin",
    "fmaximum",
    "fminimum",
    "uinc_wrap",
    "udec_wrap",
    "usub_cond",
    "usub_sat",
];

impl BodyReader<'_, '_> {
    /// Reads from the opcode up to the attachments, filling in `data` and the operands.
    #[inline]
    pub fn instruction(&mut self, data: &mut InstData) -> Result<()> {
        use Opcode::*;
        data.opcode = match Opcode::from_keyword(self.p.word()) {
            Some(opcode) => (self.p.advance(), opcode).1,
            None if self.p.token.kind == Kind::Record => return self.debug_record(),
            None if self.p.eat_any(&["tail", "musttail", "notail"]) => self.p.expect_word("call").map(|()| Call)?,
            None if self.p.at(b'}') || self.p.token.kind == Kind::Label => {
                return self.p.expected("an instruction, since a block ends with a terminator such as `br` or `ret`");
            }
            None => return self.p.expected("an instruction"),
        };
        if data.opcode == CmpXchg {
            self.p.eat_word("weak");
        }
        data.flags = self.p.flags(data.opcode.allowed_flags());
        data.ty = match data.opcode {
            Load | Store => self.access(data)?,
            GetElementPtr => self.get_element_ptr(data)?,
            Br | Ret | Switch | IndirectBr | Unreachable => self.branch(data.opcode).map(|()| Type::VOID)?,
            Call | Invoke | CallBr => self.call(data)?,
            ICmp | FCmp => self.compare(data)?,
            Phi => self.phi()?,
            FNeg | Freeze => self.typed_operand()?,
            Select => self.operand_list::<3>()?[1],
            InsertElement => self.operand_list::<3>()?[0],
            ExtractElement => self.p.types.scalar(self.operand_list::<2>()?[0]),
            ShuffleVector => {
                let [source, _, mask] = self.operand_list()?;
                self.p.types.with_lanes_of(mask, self.p.types.scalar(source))
            }
            opcode if opcode.is_binary() => self.operand_pair()?,
            opcode if opcode.is_cast() => {
                self.typed_operand()?;
                self.p.expect_word("to")?;
                self.p.data_type()?
            }
            opcode => {
                self.spelled = true;
                self.rare_instruction(opcode)?
            }
        };
        Ok(())
    }

    /// `T a, b`
    fn operand_pair(&mut self) -> Result<Type> {
        let ty = self.typed_operand()?;
        self.p.expect(b',')?;
        self.operand(ty, Role::Real)?;
        Ok(ty)
    }

    /// `T a, U b, …`
    fn operand_list<const N: usize>(&mut self) -> Result<[Type; N]> {
        let mut types = [self.typed_operand()?; N];
        for ty in &mut types[1..] {
            self.p.expect(b',')?;
            *ty = self.typed_operand()?;
        }
        Ok(types)
    }

    fn compare(&mut self, data: &mut InstData) -> Result<Type> {
        let Some(predicate) = Predicate::from_keyword(self.p.word()).filter(|predicate| predicate.fits(data.opcode))
        else {
            return self.p.expected("a predicate of this comparison");
        };
        data.predicate = predicate;
        self.p.advance();
        let compared = self.operand_pair()?;
        Ok(self.p.types.with_lanes_of(compared, Type::BOOL))
    }

    fn phi(&mut self) -> Result<Type> {
        let ty = self.p.data_type()?;
        let mut more = self.p.at(b'[');
        while more {
            self.p.expect(b'[')?;
            self.operand(ty, Role::Real)?;
            self.p.expect(b',')?;
            self.operand(Type::LABEL, Role::Incoming)?;
            self.p.expect(b']')?;
            more = self.p.eat_comma();
        }
        Ok(ty)
    }

    fn access(&mut self, data: &mut InstData) -> Result<Type> {
        let ty =
            if data.opcode == Opcode::Load { self.p.data_type()? } else { self.typed_operand().map(|_| Type::VOID)? };
        self.p.expect(b',')?;
        self.typed_operand()?;
        if data.flags.contains(Flags::ATOMIC) {
            self.spelled = true;
            self.orderings(1)?;
        }
        data.align_log2 = self.optional_alignment()?;
        Ok(ty)
    }

    #[inline]
    fn optional_alignment(&mut self) -> Result<Option<u8>> {
        if !self.p.eat_comma() {
            return Ok(None);
        }
        self.p.expect_word("align")?;
        self.p.alignment().map(Some)
    }

    fn orderings(&mut self, count: usize) -> Result<()> {
        if self.p.eat_word("syncscope") {
            self.p.skip_parentheses()?;
        }
        if (0..count).all(|_| self.p.eat_any(&ORDERINGS)) { Ok(()) } else { self.p.expected("an atomic ordering") }
    }

    fn get_element_ptr(&mut self, data: &mut InstData) -> Result<Type> {
        data.indexed = self.p.data_type()?;
        self.p.expect(b',')?;
        let mut ty = self.typed_operand()?;
        while self.p.eat_comma() {
            let index = self.typed_operand()?;
            if ty.is_pointer() {
                ty = self.p.types.with_lanes_of(index, ty);
            }
        }
        Ok(ty)
    }

    fn branch(&mut self, opcode: Opcode) -> Result<()> {
        match opcode {
            Opcode::Br if self.p.word() == b"label" => self.target()?,
            Opcode::Ret if self.p.word() == b"void" && self.p.peek().kind != Kind::Punct(b'(') => _ = self.p.advance(),
            Opcode::Ret => _ = self.typed_operand()?,
            Opcode::Unreachable => {}
            _ => {
                self.typed_operand()?;
                self.p.expect(b',')?;
                if opcode == Opcode::IndirectBr {
                    self.spelled = true;
                    return self.target_list();
                }
                self.target()?;
                if opcode == Opcode::Br {
                    self.p.expect(b',')?;
                    return self.target();
                }
                self.p.expect(b'[')?;
                while !self.p.eat(b']') {
                    self.typed_operand()?;
                    self.p.expect(b',')?;
                    self.target()?;
                }
            }
        }
        Ok(())
    }

    /// The instructions whose details no pass looks into.
    fn rare_instruction(&mut self, opcode: Opcode) -> Result<Type> {
        match opcode {
            Opcode::Alloca => self.alloca(),
            Opcode::Fence => self.orderings(1).map(|()| Type::VOID),
            Opcode::CmpXchg => {
                let [_, compared, _] = self.operand_list()?;
                self.orderings(2)?;
                self.optional_alignment()?;
                Ok(self.p.types.intern(Shape::Struct { packed: false, fields: [compared, Type::BOOL][..].into() }))
            }
            Opcode::AtomicRmw => {
                if !self.p.eat_any(&ATOMIC_OPERATIONS) {
                    return self.p.expected("an atomic operation");
                }
                let [_, ty] = self.operand_list()?;
                self.orderings(1)?;
                self.optional_alignment().map(|_| ty)
            }
            Opcode::ExtractValue => self.typed_operand().and_then(|aggregate| self.member_type(aggregate)),
            Opcode::InsertValue => {
                let start = self.p.token.text.start;
                let [aggregate, inserted] = self.operand_list()?;
                let fits = self.member_type(aggregate)? == inserted;
                if fits {
                    Ok(aggregate)
                } else {
                    error(self.p.since(start), "the value does not have the member's type")
                }
            }
            Opcode::VaArg => {
                self.typed_operand()?;
                self.p.expect(b',')?;
                self.p.data_type()
            }
            _ => self.exception_instruction(opcode),
        }
    }

    fn alloca(&mut self) -> Result<Type> {
        while self.p.eat_any(&["inalloca", "swifterror"]) {}
        self.p.data_type()?;
        let mut space = 0;
        while self.p.eat_comma() {
            if self.p.eat_word("align") {
                self.p.alignment()?;
            } else if let Some(given) = self.p.address_space()? {
                space = given;
            } else {
                self.typed_operand()?;
            }
        }
        Ok(Type::pointer(space))
    }

    /// Follows `, 0, 2` into an aggregate.
    fn member_type(&mut self, mut ty: Type) -> Result<Type> {
        self.p.expect(b',')?;
        loop {
            let place = self.p.token.text;
            let Some(member) = self.p.types.member(ty, self.p.unsigned("an index", u32::MAX.into())?) else {
                return error(place, format!("`{}` has no such member", self.p.types.display(ty)));
            };
            ty = member;
            if !self.p.eat_comma() {
                return Ok(ty);
            }
        }
    }
}
