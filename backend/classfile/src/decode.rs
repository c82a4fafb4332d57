//! From a Code attribute to [`Op`]s.

mod ops;

use noak::reader::Attribute;
use noak::reader::attributes::{self, LocalVariableTable};

use super::pool::{Parsed, Pool};
use super::{Code, Constant, Handler, InvokeKind, Op, OpOrigin, SwitchTable, Symbol, Variable};

const WIDE: u8 = 0xc4;
/// The bytes of a Code attribute before its instructions.
const CODE_HEADER: usize = 8;

pub fn decode<'a>(attribute: &Attribute<'a>, pool: &Pool<'a>) -> Parsed<Code> {
    let data = attributes::Code::try_from(attribute.read_content(pool.items)?)?;
    let instructions = data.raw_instructions().collect::<Result<Vec<_>, _>>()?;
    let starts: Vec<usize> = instructions.iter().map(|(bci, _)| bci.as_u32() as usize).collect();
    if starts.last().is_none_or(|&last| last >= usize::from(u16::MAX)) {
        return Err("the code is empty or longer than 65535 bytes".into());
    }
    let bytes = &attribute.content()[CODE_HEADER..];
    let code = Code { max_stack: data.max_stack(), max_locals: data.max_locals(), ..Code::default() };
    let mut decoder = Decoder { code, bytes, starts: &starts, pool };
    for (&bci, (_, instruction)) in starts.iter().zip(&instructions) {
        let op = decoder.op(bci, instruction)?;
        let opcode = bytes[bci + usize::from(bytes[bci] == WIDE)];
        decoder.code.ops.push(op);
        decoder.code.origins.push(OpOrigin { bci: bci as u16, opcode, line: None });
    }
    for entry in data.exception_handlers() {
        let handler = Handler {
            covers: decoder.ops_in(entry.start()..entry.end()),
            target: index_of(&starts, entry.handler().as_u32() as usize, 0)?,
            catches: entry.catch_type().map(|class| pool.instance_class(class)).transpose()?,
        };
        decoder.code.handlers.push(handler);
    }
    decoder.debug_information(&data)?;
    Ok(decoder.code)
}

struct Decoder<'a, 'b> {
    code: Code,
    bytes: &'a [u8],
    /// The bytecode index of each op.
    starts: &'b [usize],
    pool: &'b Pool<'a>,
}

impl<'a> Decoder<'a, '_> {
    fn load_constant(&mut self, constant: Constant) -> Op {
        match constant {
            Constant::Class(name) => Op::LoadClass(self.class(name)),
            Constant::Number(kind, bits) => Op::Constant(kind, bits),
            Constant::String(text) => Op::LoadString(self.code.add_symbol(Symbol::String(text))),
            Constant::MethodType(_) => self.compute(constant, "()Ljava/lang/invoke/MethodType;".to_owned()),
            Constant::MethodHandle(..) => self.compute(constant, "()Ljava/lang/invoke/MethodHandle;".to_owned()),
            Constant::Dynamic(_, ref site) => {
                let descriptor = format!("(){}", site.descriptor);
                self.compute(constant, descriptor)
            }
        }
    }

    fn compute(&mut self, constant: Constant, descriptor: String) -> Op {
        Op::Invoke(InvokeKind::Dynamic, self.code.add_symbol(Symbol::Computed(constant, descriptor)))
    }

    fn switch(&mut self, bci: usize, cases: impl Iterator<Item = (i32, i32)>, default: i32) -> Parsed<Op> {
        let cases = cases.map(|(key, jump)| Ok((key, index_of(self.starts, bci, jump)?)));
        let mut cases = cases.collect::<Parsed<Vec<_>>>()?;
        cases.sort_unstable();
        let default = index_of(self.starts, bci, default)?;
        let jumps_back = cases.iter().map(|case| case.1).chain([default]).any(|target| target <= self.first_at(bci));
        self.code.switches.push(SwitchTable { cases, default, jumps_back });
        Ok(Op::Switch(self.code.switches.len() as u32 - 1))
    }

    fn field(&mut self, index: u16) -> Parsed<u32> {
        Ok(self.code.add_symbol(Symbol::Field(self.pool.field(index)?)))
    }

    fn invoke(&mut self, kind: InvokeKind, index: u16) -> Parsed<Op> {
        Ok(Op::Invoke(kind, self.code.add_symbol(Symbol::Method(self.pool.method(index)?))))
    }

    fn class(&mut self, name: String) -> u32 {
        self.code.add_symbol(Symbol::Class(name))
    }

    fn unsupported(&mut self, feature: &'static str) -> Op {
        Op::Unsupported(self.code.add_symbol(Symbol::Unsupported(feature)))
    }

    fn debug_information(&mut self, data: &attributes::Code<'a>) -> Parsed<()> {
        let mut lines = Vec::new();
        for attribute in data.attributes() {
            let attribute = attribute?;
            if self.pool.name(attribute.name())? == "LineNumberTable" {
                // A count, then pairs of start and line. noak takes the start for four bytes, and it has two.
                let (entries, _) = attribute.content().get(2..).unwrap_or_default().as_chunks();
                lines.extend(
                    entries.iter().map(|&[a, b, c, d]| (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d]))),
                );
            }
        }
        lines.sort_by_key(|&(start, _)| start);
        for origin in &mut self.code.origins {
            let started = lines.partition_point(|&(start, _)| start <= origin.bci);
            origin.line = lines[..started].last().map(|&(_, line)| line);
        }

        let table = data.attributes().find_attribute::<LocalVariableTable>(self.pool.items)?;
        for entry in table.iter().flat_map(LocalVariableTable::locals) {
            let entry = entry?;
            let name = self.pool.name(noak::reader::cpool::Index::new(entry.name().as_u16())?)?;
            self.code.variables.push(Variable { scope: self.ops_in(entry.range()), slot: entry.index(), name });
        }
        Ok(())
    }

    fn ops_in(&self, bytecodes: std::ops::Range<attributes::Index>) -> std::ops::Range<u32> {
        self.first_at(bytecodes.start.as_u32() as usize)..self.first_at(bytecodes.end.as_u32() as usize)
    }

    /// The first op at or after `bci`.
    fn first_at(&self, bci: usize) -> u32 {
        self.starts.partition_point(|&start| start < bci) as u32
    }
}

fn index_of(starts: &[usize], bci: usize, jump: i32) -> Parsed<u32> {
    let index = starts.binary_search(&bci.wrapping_add_signed(jump as isize));
    Ok(index.map_err(|_| format!("a jump from bytecode {bci} does not land on an instruction"))? as u32)
}
