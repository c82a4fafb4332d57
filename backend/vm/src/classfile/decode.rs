//! From a Code attribute to [`Op`]s.

use cafebabe::attributes::{AttributeData, BootstrapMethodEntry, CodeData};
use cafebabe::bytecode::{Opcode, PrimitiveArrayType};
use cafebabe::constant_pool::{InvokeDynamic, Loadable, MemberRef, ObjectArrayType};

use super::parse::{bootstrap_argument, handle_member, literal};
use super::{
    BasicType, BinaryOp, CallSite, Code, Condition, Constant, Handler, InvokeKind, Kind, Member, Op, OpOrigin, Shuffle,
    SwitchTable, Symbol, Variable, array_of,
};

const WIDE: u8 = 0xc4;

pub fn decode(data: &CodeData, bootstraps: &[BootstrapMethodEntry]) -> Result<Code, String> {
    let opcodes = data.bytecode.as_ref().map_or(&[][..], |bytecode| &bytecode.opcodes);
    if opcodes.is_empty() || data.code.len() > usize::from(u16::MAX) {
        return Err("the code is empty or longer than 65535 bytes".to_owned());
    }
    let code = Code { max_stack: data.max_stack, max_locals: data.max_locals, ..Code::default() };
    let mut decoder = Decoder { code, opcodes, bootstraps };
    for (bci, opcode) in opcodes {
        let op = decoder.op(*bci, opcode)?;
        let opcode = data.code[bci + usize::from(data.code[*bci] == WIDE)];
        decoder.code.ops.push(op);
        decoder.code.origins.push(OpOrigin { bci: *bci as u16, opcode, line: None });
    }
    for entry in &data.exception_table {
        let handler = Handler {
            covers: decoder.first_at(entry.start_pc.into())..decoder.first_at(entry.end_pc.into()),
            target: index_of(opcodes, entry.handler_pc.into(), 0)?,
            catches: entry.catch_type.as_ref().map(ToString::to_string),
        };
        decoder.code.handlers.push(handler);
    }
    decoder.debug_information(data);
    Ok(decoder.code)
}

struct Decoder<'a> {
    code: Code,
    opcodes: &'a [(usize, Opcode<'a>)],
    bootstraps: &'a [BootstrapMethodEntry<'a>],
}

impl Decoder<'_> {
    fn op(&mut self, bci: usize, opcode: &Opcode) -> Result<Op, String> {
        use Kind::{Double, Float, Int, Long, Reference};
        use Opcode::*;
        let opcodes = self.opcodes;
        let target = |jump: i32| index_of(opcodes, bci, jump);
        Ok(match opcode {
            Nop => Op::Nop,
            AconstNull => Op::Constant(Reference, 0),
            IconstM1 => Op::int(-1),
            Iconst0 => Op::int(0),
            Iconst1 => Op::int(1),
            Iconst2 => Op::int(2),
            Iconst3 => Op::int(3),
            Iconst4 => Op::int(4),
            Iconst5 => Op::int(5),
            Lconst0 => Op::Constant(Long, 0),
            Lconst1 => Op::Constant(Long, 1),
            Fconst0 => Op::Constant(Float, 0f32.to_bits().into()),
            Fconst1 => Op::Constant(Float, 1f32.to_bits().into()),
            Fconst2 => Op::Constant(Float, 2f32.to_bits().into()),
            Dconst0 => Op::Constant(Double, 0f64.to_bits()),
            Dconst1 => Op::Constant(Double, 1f64.to_bits()),
            Bipush(value) => Op::int((*value).into()),
            Sipush(value) => Op::int((*value).into()),
            Ldc(constant) | LdcW(constant) | Ldc2W(constant) => self.load_constant(constant),
            Iload(slot) => Op::Load(Int, *slot),
            Lload(slot) => Op::Load(Long, *slot),
            Fload(slot) => Op::Load(Float, *slot),
            Dload(slot) => Op::Load(Double, *slot),
            Aload(slot) => Op::Load(Reference, *slot),
            Istore(slot) => Op::Store(Int, *slot),
            Lstore(slot) => Op::Store(Long, *slot),
            Fstore(slot) => Op::Store(Float, *slot),
            Dstore(slot) => Op::Store(Double, *slot),
            Astore(slot) => Op::Store(Reference, *slot),
            Iinc(slot, amount) => Op::Increment(*slot, *amount),
            Iaload => Op::ArrayLoad(BasicType::Int),
            Laload => Op::ArrayLoad(BasicType::Long),
            Faload => Op::ArrayLoad(BasicType::Float),
            Daload => Op::ArrayLoad(BasicType::Double),
            Aaload => Op::ArrayLoad(BasicType::Reference),
            Baload => Op::ArrayLoad(BasicType::Byte),
            Caload => Op::ArrayLoad(BasicType::Char),
            Saload => Op::ArrayLoad(BasicType::Short),
            Iastore => Op::ArrayStore(BasicType::Int),
            Lastore => Op::ArrayStore(BasicType::Long),
            Fastore => Op::ArrayStore(BasicType::Float),
            Dastore => Op::ArrayStore(BasicType::Double),
            Aastore => Op::ArrayStore(BasicType::Reference),
            Bastore => Op::ArrayStore(BasicType::Byte),
            Castore => Op::ArrayStore(BasicType::Char),
            Sastore => Op::ArrayStore(BasicType::Short),
            Arraylength => Op::ArrayLength,
            Pop => Op::Shuffle(Shuffle::Pop(1)),
            Pop2 => Op::Shuffle(Shuffle::Pop(2)),
            Dup => Op::Shuffle(Shuffle::Dup { count: 1, under: 0 }),
            DupX1 => Op::Shuffle(Shuffle::Dup { count: 1, under: 1 }),
            DupX2 => Op::Shuffle(Shuffle::Dup { count: 1, under: 2 }),
            Dup2 => Op::Shuffle(Shuffle::Dup { count: 2, under: 0 }),
            Dup2X1 => Op::Shuffle(Shuffle::Dup { count: 2, under: 1 }),
            Dup2X2 => Op::Shuffle(Shuffle::Dup { count: 2, under: 2 }),
            Swap => Op::Shuffle(Shuffle::Swap),
            Iadd => Op::Binary(Int, BinaryOp::Add),
            Ladd => Op::Binary(Long, BinaryOp::Add),
            Fadd => Op::Binary(Float, BinaryOp::Add),
            Dadd => Op::Binary(Double, BinaryOp::Add),
            Isub => Op::Binary(Int, BinaryOp::Sub),
            Lsub => Op::Binary(Long, BinaryOp::Sub),
            Fsub => Op::Binary(Float, BinaryOp::Sub),
            Dsub => Op::Binary(Double, BinaryOp::Sub),
            Imul => Op::Binary(Int, BinaryOp::Mul),
            Lmul => Op::Binary(Long, BinaryOp::Mul),
            Fmul => Op::Binary(Float, BinaryOp::Mul),
            Dmul => Op::Binary(Double, BinaryOp::Mul),
            Idiv => Op::Binary(Int, BinaryOp::Div),
            Ldiv => Op::Binary(Long, BinaryOp::Div),
            Fdiv => Op::Binary(Float, BinaryOp::Div),
            Ddiv => Op::Binary(Double, BinaryOp::Div),
            Irem => Op::Binary(Int, BinaryOp::Rem),
            Lrem => Op::Binary(Long, BinaryOp::Rem),
            Frem => Op::Binary(Float, BinaryOp::Rem),
            Drem => Op::Binary(Double, BinaryOp::Rem),
            Iand => Op::Binary(Int, BinaryOp::And),
            Land => Op::Binary(Long, BinaryOp::And),
            Ior => Op::Binary(Int, BinaryOp::Or),
            Lor => Op::Binary(Long, BinaryOp::Or),
            Ixor => Op::Binary(Int, BinaryOp::Xor),
            Lxor => Op::Binary(Long, BinaryOp::Xor),
            Ishl => Op::Binary(Int, BinaryOp::Shl),
            Lshl => Op::Binary(Long, BinaryOp::Shl),
            Ishr => Op::Binary(Int, BinaryOp::Shr),
            Lshr => Op::Binary(Long, BinaryOp::Shr),
            Iushr => Op::Binary(Int, BinaryOp::Ushr),
            Lushr => Op::Binary(Long, BinaryOp::Ushr),
            Ineg => Op::Negate(Int),
            Lneg => Op::Negate(Long),
            Fneg => Op::Negate(Float),
            Dneg => Op::Negate(Double),
            I2l => Op::Convert(Int, BasicType::Long),
            I2f => Op::Convert(Int, BasicType::Float),
            I2d => Op::Convert(Int, BasicType::Double),
            I2b => Op::Convert(Int, BasicType::Byte),
            I2c => Op::Convert(Int, BasicType::Char),
            I2s => Op::Convert(Int, BasicType::Short),
            L2i => Op::Convert(Long, BasicType::Int),
            L2f => Op::Convert(Long, BasicType::Float),
            L2d => Op::Convert(Long, BasicType::Double),
            F2i => Op::Convert(Float, BasicType::Int),
            F2l => Op::Convert(Float, BasicType::Long),
            F2d => Op::Convert(Float, BasicType::Double),
            D2i => Op::Convert(Double, BasicType::Int),
            D2l => Op::Convert(Double, BasicType::Long),
            D2f => Op::Convert(Double, BasicType::Float),
            Lcmp => Op::Compare(Long, 0),
            Fcmpl => Op::Compare(Float, -1),
            Fcmpg => Op::Compare(Float, 1),
            Dcmpl => Op::Compare(Double, -1),
            Dcmpg => Op::Compare(Double, 1),
            Ifeq(jump) => Op::If(Int, Condition::Equal, target(*jump)?),
            Ifne(jump) => Op::If(Int, Condition::NotEqual, target(*jump)?),
            Iflt(jump) => Op::If(Int, Condition::Less, target(*jump)?),
            Ifge(jump) => Op::If(Int, Condition::GreaterOrEqual, target(*jump)?),
            Ifgt(jump) => Op::If(Int, Condition::Greater, target(*jump)?),
            Ifle(jump) => Op::If(Int, Condition::LessOrEqual, target(*jump)?),
            Ifnull(jump) => Op::If(Reference, Condition::Equal, target(*jump)?),
            Ifnonnull(jump) => Op::If(Reference, Condition::NotEqual, target(*jump)?),
            IfIcmpeq(jump) => Op::IfCompare(Int, Condition::Equal, target(*jump)?),
            IfIcmpne(jump) => Op::IfCompare(Int, Condition::NotEqual, target(*jump)?),
            IfIcmplt(jump) => Op::IfCompare(Int, Condition::Less, target(*jump)?),
            IfIcmpge(jump) => Op::IfCompare(Int, Condition::GreaterOrEqual, target(*jump)?),
            IfIcmpgt(jump) => Op::IfCompare(Int, Condition::Greater, target(*jump)?),
            IfIcmple(jump) => Op::IfCompare(Int, Condition::LessOrEqual, target(*jump)?),
            IfAcmpeq(jump) => Op::IfCompare(Reference, Condition::Equal, target(*jump)?),
            IfAcmpne(jump) => Op::IfCompare(Reference, Condition::NotEqual, target(*jump)?),
            Goto(jump) => Op::Goto(target(*jump)?),
            Tableswitch(table) => {
                self.switch(bci, (table.low..=table.high).zip(table.jumps.iter().copied()), table.default)?
            }
            Lookupswitch(table) => self.switch(bci, table.match_offsets.iter().copied(), table.default)?,
            Ireturn => Op::Return(Some(Int)),
            Lreturn => Op::Return(Some(Long)),
            Freturn => Op::Return(Some(Float)),
            Dreturn => Op::Return(Some(Double)),
            Areturn => Op::Return(Some(Reference)),
            Return => Op::Return(None),
            Getfield(field) => Op::GetField(self.code.add_symbol(Symbol::Field(member(field)))),
            Putfield(field) => Op::PutField(self.code.add_symbol(Symbol::Field(member(field)))),
            Getstatic(field) => Op::GetStatic(self.code.add_symbol(Symbol::Field(member(field)))),
            Putstatic(field) => Op::PutStatic(self.code.add_symbol(Symbol::Field(member(field)))),
            Invokestatic(method) => self.invoke(InvokeKind::Static, method),
            Invokespecial(method) => self.invoke(InvokeKind::Special, method),
            Invokevirtual(method) | Invokeinterface(method, _) => self.invoke(InvokeKind::Virtual, method),
            Invokedynamic(site) => self.invoke_dynamic(site)?,
            New(class) => Op::New(self.class(class.to_string())),
            Newarray(element) => Op::NewArray(self.class(primitive_array(element).to_owned()), 1),
            Anewarray(component) => Op::NewArray(self.class(array_of(&class_name(component))), 1),
            Multianewarray(class, dimensions) => Op::NewArray(self.class(class_name(class)), *dimensions),
            Athrow => Op::Throw,
            Checkcast(class) => Op::CheckCast(self.class(class_name(class))),
            Instanceof(class) => Op::InstanceOf(self.class(class_name(class))),
            Monitorenter => Op::MonitorEnter,
            Monitorexit => Op::MonitorExit,
            Jsr(_) | Ret(_) => self.unsupported("the jsr and ret bytecodes"),
            Breakpoint | Impdep1 | Impdep2 => return Err(format!("bytecode {bci} has a reserved opcode")),
        })
    }

    fn load_constant(&mut self, constant: &Loadable) -> Op {
        match constant {
            Loadable::ClassInfo(name) => Op::LoadClass(self.class(name.to_string())),
            Loadable::LiteralConstant(constant) => match literal(constant) {
                Constant::Number(kind, bits) => Op::Constant(kind, bits),
                Constant::String(text) => Op::LoadString(self.code.add_symbol(Symbol::String(text))),
                _ => self.unsupported("this kind of constant"),
            },
            _ => self.unsupported("method handles and dynamic constants"),
        }
    }

    fn switch(&mut self, bci: usize, cases: impl Iterator<Item = (i32, i32)>, default: i32) -> Result<Op, String> {
        let cases = cases.map(|(key, jump)| Ok((key, index_of(self.opcodes, bci, jump)?)));
        let mut cases = cases.collect::<Result<Vec<_>, String>>()?;
        cases.sort_unstable();
        let default = index_of(self.opcodes, bci, default)?;
        let jumps_back = cases.iter().map(|case| case.1).chain([default]).any(|target| target <= self.first_at(bci));
        self.code.switches.push(SwitchTable { cases, default, jumps_back });
        Ok(Op::Switch(self.code.switches.len() as u32 - 1))
    }

    fn invoke(&mut self, kind: InvokeKind, method: &MemberRef) -> Op {
        Op::Invoke(kind, self.code.add_symbol(Symbol::Method(member(method))))
    }

    fn invoke_dynamic(&mut self, site: &InvokeDynamic) -> Result<Op, String> {
        let bootstrap = self.bootstraps.get(usize::from(site.attr_index)).ok_or("a bootstrap method is missing")?;
        let site = CallSite {
            name: site.name_and_type.name.to_string(),
            descriptor: site.name_and_type.descriptor.to_string(),
            bootstrap: handle_member(&bootstrap.method),
            arguments: bootstrap.arguments.iter().map(bootstrap_argument).collect(),
        };
        Ok(Op::Invoke(InvokeKind::Dynamic, self.code.add_symbol(Symbol::CallSite(site))))
    }

    fn class(&mut self, name: String) -> u32 {
        self.code.add_symbol(Symbol::Class(name))
    }

    fn unsupported(&mut self, feature: &'static str) -> Op {
        Op::Unsupported(self.code.add_symbol(Symbol::Unsupported(feature)))
    }

    fn debug_information(&mut self, data: &CodeData) {
        let mut lines = Vec::new();
        for attribute in &data.attributes {
            match &attribute.data {
                AttributeData::LineNumberTable(entries) => lines.extend(entries),
                AttributeData::LocalVariableTable(entries) => {
                    for entry in entries {
                        let start = usize::from(entry.start_pc);
                        let scope = self.first_at(start)..self.first_at(start + usize::from(entry.length));
                        self.code.variables.push(Variable { scope, slot: entry.index, name: entry.name.to_string() });
                    }
                }
                _ => {}
            }
        }
        lines.sort_by_key(|entry| entry.start_pc);
        for origin in &mut self.code.origins {
            let started = lines.partition_point(|entry| entry.start_pc <= origin.bci);
            origin.line = lines[..started].last().map(|entry| entry.line_number);
        }
    }

    /// The first op at or after `bci`.
    fn first_at(&self, bci: usize) -> u32 {
        self.opcodes.partition_point(|(start, _)| *start < bci) as u32
    }
}

fn index_of(opcodes: &[(usize, Opcode)], bci: usize, jump: i32) -> Result<u32, String> {
    let target = bci.wrapping_add_signed(jump as isize);
    let index = opcodes.binary_search_by_key(&target, |(start, _)| *start);
    index.map(|index| index as u32).map_err(|_| format!("a jump from bytecode {bci} does not land on an instruction"))
}

fn member(reference: &MemberRef) -> Member {
    Member::new(&reference.class_name, &reference.name_and_type.name, &reference.name_and_type.descriptor)
}

fn class_name(class: &ObjectArrayType) -> String {
    match class {
        ObjectArrayType::ArrayType(descriptor) => descriptor.to_string(),
        ObjectArrayType::BinaryName(name) => name.to_string(),
    }
}

fn primitive_array(element: &PrimitiveArrayType) -> &'static str {
    match element {
        PrimitiveArrayType::Boolean => "[Z",
        PrimitiveArrayType::Byte => "[B",
        PrimitiveArrayType::Char => "[C",
        PrimitiveArrayType::Short => "[S",
        PrimitiveArrayType::Int => "[I",
        PrimitiveArrayType::Long => "[J",
        PrimitiveArrayType::Float => "[F",
        PrimitiveArrayType::Double => "[D",
    }
}
