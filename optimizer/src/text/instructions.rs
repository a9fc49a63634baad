//! Reads the instructions that compute, branch and touch memory.

use super::body_reader::BodyReader;
use super::lexer::TokenKind;
use crate::diagnostic::{Result, error};
use crate::ir::{Attributes, DerivedType, Flags, InstData, Opcode, Predicate, Role, Type};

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
        data.opcode = match Opcode::from_keyword(self.parser.word()) {
            Some(opcode) => {
                self.parser.advance();
                opcode
            }
            None if self.parser.token.kind == TokenKind::Record => return self.debug_record(),
            None if self.parser.eat_any(&["tail", "musttail", "notail"]) => {
                self.parser.expect_word("call").map(|()| Call)?
            }
            None if self.parser.at(b'}') || self.parser.token.kind == TokenKind::Label => {
                return self
                    .parser
                    .expected("an instruction, since a block ends with a terminator such as `br` or `ret`");
            }
            None => return self.parser.expected("an instruction"),
        };
        if data.opcode == CmpXchg {
            self.parser.eat_word("weak");
        }
        data.flags = self.parser.flags(data.opcode.allowed_flags());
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
            ExtractElement => self.parser.types.scalar(self.operand_list::<2>()?[0]),
            ShuffleVector => {
                let [source, _, mask] = self.operand_list()?;
                self.parser.types.with_lanes_of(mask, self.parser.types.scalar(source))
            }
            opcode if opcode.is_binary() => self.operand_pair()?,
            opcode if opcode.is_cast() => {
                self.typed_operand()?;
                self.parser.expect_word("to")?;
                self.parser.data_type()?
            }
            _ => {
                self.spelled = true;
                self.rare_instruction(data)?
            }
        };
        Ok(())
    }

    /// Reads `T a, b`.
    fn operand_pair(&mut self) -> Result<Type> {
        let ty = self.typed_operand()?;
        self.parser.expect(b',')?;
        self.operand(ty, Role::Real)?;
        Ok(ty)
    }

    /// Reads `T a, U b, …`.
    fn operand_list<const N: usize>(&mut self) -> Result<[Type; N]> {
        let mut types = [self.typed_operand()?; N];
        for ty in &mut types[1..] {
            self.parser.expect(b',')?;
            *ty = self.typed_operand()?;
        }
        Ok(types)
    }

    fn compare(&mut self, data: &mut InstData) -> Result<Type> {
        let Some(predicate) =
            Predicate::from_keyword(self.parser.word()).filter(|predicate| predicate.fits(data.opcode))
        else {
            return self.parser.expected("a predicate of this comparison");
        };
        data.predicate = predicate;
        self.parser.advance();
        let compared = self.operand_pair()?;
        Ok(self.parser.types.with_lanes_of(compared, Type::BOOL))
    }

    fn phi(&mut self) -> Result<Type> {
        let ty = self.parser.data_type()?;
        let mut more = self.parser.at(b'[');
        while more {
            self.parser.expect(b'[')?;
            self.operand(ty, Role::Real)?;
            self.parser.expect(b',')?;
            self.operand(Type::LABEL, Role::Incoming)?;
            self.parser.expect(b']')?;
            more = self.parser.eat_comma();
        }
        Ok(ty)
    }

    fn access(&mut self, data: &mut InstData) -> Result<Type> {
        let ty = if data.opcode == Opcode::Load {
            self.parser.data_type()?
        } else {
            self.typed_operand().map(|_| Type::VOID)?
        };
        self.parser.expect(b',')?;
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
        if !self.parser.eat_comma() {
            return Ok(None);
        }
        self.parser.expect_word("align")?;
        self.parser.alignment().map(Some)
    }

    fn orderings(&mut self, count: usize) -> Result<()> {
        if self.parser.eat_word("syncscope") {
            self.parser.skip_parentheses()?;
        }
        if (0..count).all(|_| self.parser.eat_any(&ORDERINGS)) {
            Ok(())
        } else {
            self.parser.expected("an atomic ordering")
        }
    }

    fn get_element_ptr(&mut self, data: &mut InstData) -> Result<Type> {
        data.indexed = self.parser.data_type()?;
        self.parser.expect(b',')?;
        let mut ty = self.typed_operand()?;
        while self.parser.eat_comma() {
            let index = self.typed_operand()?;
            if ty.is_pointer() {
                ty = self.parser.types.with_lanes_of(index, ty);
            }
        }
        Ok(ty)
    }

    fn branch(&mut self, opcode: Opcode) -> Result<()> {
        match opcode {
            Opcode::Br if self.parser.word() == b"label" => self.target()?,
            Opcode::Ret if self.parser.word() == b"void" && self.parser.peek().kind != TokenKind::Punct(b'(') => {
                _ = self.parser.advance()
            }
            Opcode::Ret => _ = self.typed_operand()?,
            Opcode::Unreachable => {}
            _ => {
                self.typed_operand()?;
                self.parser.expect(b',')?;
                if opcode == Opcode::IndirectBr {
                    self.spelled = true;
                    return self.target_list();
                }
                self.target()?;
                if opcode == Opcode::Br {
                    self.parser.expect(b',')?;
                    return self.target();
                }
                self.parser.expect(b'[')?;
                while !self.parser.eat(b']') {
                    self.typed_operand()?;
                    self.parser.expect(b',')?;
                    self.target()?;
                }
            }
        }
        Ok(())
    }

    /// Reads the instructions whose details no pass needs.
    fn rare_instruction(&mut self, data: &mut InstData) -> Result<Type> {
        match data.opcode {
            Opcode::Alloca => self.alloca(data),
            Opcode::Fence => self.orderings(1).map(|()| Type::VOID),
            Opcode::CmpXchg => {
                let [_, compared, _] = self.operand_list()?;
                self.orderings(2)?;
                self.optional_alignment()?;
                Ok(self
                    .parser
                    .types
                    .intern(DerivedType::Struct { packed: false, fields: [compared, Type::BOOL][..].into() }))
            }
            Opcode::AtomicRmw => {
                if !self.parser.eat_any(&ATOMIC_OPERATIONS) {
                    return self.parser.expected("an atomic operation");
                }
                let [_, ty] = self.operand_list()?;
                self.orderings(1)?;
                self.optional_alignment().map(|_| ty)
            }
            Opcode::ExtractValue => self.typed_operand().and_then(|aggregate| self.member_type(aggregate)),
            Opcode::InsertValue => {
                let start = self.parser.token.text.start;
                let [aggregate, inserted] = self.operand_list()?;
                let fits = self.member_type(aggregate)? == inserted;
                if fits {
                    Ok(aggregate)
                } else {
                    error(self.parser.since(start), "the value does not have the member's type")
                }
            }
            Opcode::VaArg => {
                self.typed_operand()?;
                self.parser.expect(b',')?;
                self.parser.data_type()
            }
            opcode => self.exception_instruction(opcode),
        }
    }

    fn alloca(&mut self, data: &mut InstData) -> Result<Type> {
        self.parser.eat_word("inalloca");
        data.attributes.set(Attributes::SWIFTERROR, self.parser.eat_word("swifterror"));
        self.parser.data_type()?;
        let mut space = 0;
        while self.parser.eat_comma() {
            if self.parser.eat_word("align") {
                self.parser.alignment()?;
            } else if let Some(given) = self.parser.address_space()? {
                space = given;
            } else {
                self.typed_operand()?;
            }
        }
        Ok(Type::pointer(space))
    }

    /// Reads indices such as `, 0, 2`, and returns the type that they select in the aggregate `ty`.
    fn member_type(&mut self, mut ty: Type) -> Result<Type> {
        self.parser.expect(b',')?;
        loop {
            let span = self.parser.token.text;
            let Some(member) = self.parser.types.member(ty, self.parser.unsigned("an index", u32::MAX.into())?) else {
                return error(span, format!("`{}` has no such member", self.parser.types.display(ty)));
            };
            ty = member;
            if !self.parser.eat_comma() {
                return Ok(ty);
            }
        }
    }
}
