//! Bytecode as text, close to javap's but with names in place of constant-pool numbers.

use super::{Code, Kind, Op, Symbol, source_name};

/// In opcode order.
const MNEMONICS: &str = "\
    nop aconst_null iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5 lconst_0 lconst_1 fconst_0 \
    fconst_1 fconst_2 dconst_0 dconst_1 bipush sipush ldc ldc_w ldc2_w iload lload fload dload aload iload_0 iload_1 \
    iload_2 iload_3 lload_0 lload_1 lload_2 lload_3 fload_0 fload_1 fload_2 fload_3 dload_0 dload_1 dload_2 dload_3 \
    aload_0 aload_1 aload_2 aload_3 iaload laload faload daload aaload baload caload saload istore lstore fstore \
    dstore astore istore_0 istore_1 istore_2 istore_3 lstore_0 lstore_1 lstore_2 lstore_3 fstore_0 fstore_1 fstore_2 \
    fstore_3 dstore_0 dstore_1 dstore_2 dstore_3 astore_0 astore_1 astore_2 astore_3 iastore lastore fastore dastore \
    aastore bastore castore sastore pop pop2 dup dup_x1 dup_x2 dup2 dup2_x1 dup2_x2 swap iadd ladd fadd dadd isub \
    lsub fsub dsub imul lmul fmul dmul idiv ldiv fdiv ddiv irem lrem frem drem ineg lneg fneg dneg ishl lshl ishr \
    lshr iushr lushr iand land ior lor ixor lxor iinc i2l i2f i2d l2i l2f l2d f2i f2l f2d d2i d2l d2f i2b i2c i2s \
    lcmp fcmpl fcmpg dcmpl dcmpg ifeq ifne iflt ifge ifgt ifle if_icmpeq if_icmpne if_icmplt if_icmpge if_icmpgt \
    if_icmple if_acmpeq if_acmpne goto jsr ret tableswitch lookupswitch ireturn lreturn freturn dreturn areturn \
    return getstatic putstatic getfield putfield invokevirtual invokespecial invokestatic invokeinterface \
    invokedynamic new newarray anewarray arraylength athrow checkcast instanceof monitorenter monitorexit wide \
    multianewarray ifnull ifnonnull goto_w jsr_w";

impl Code {
    /// A line for each op that came from a class file.
    pub fn listing(&self) -> Vec<String> {
        let mnemonics: Vec<&str> = MNEMONICS.split(' ').collect();
        let line = |(op, origin): (&Op, &super::OpOrigin)| {
            let mnemonic = mnemonics[usize::from(origin.opcode)];
            let operand_in_mnemonic = mnemonic.contains("const_") || mnemonic.ends_with(char::is_numeric);
            match self.operand(*op) {
                Some(operand) if !operand_in_mnemonic => format!("{mnemonic} {operand}"),
                _ => mnemonic.to_owned(),
            }
        };
        self.ops.iter().zip(&self.origins).map(line).collect()
    }

    fn operand(&self, op: Op) -> Option<String> {
        Some(match op {
            Op::Constant(Kind::Int, bits) => (bits as i32).to_string(),
            Op::Constant(Kind::Float, bits) => format!("{:?}", f32::from_bits(bits as u32)),
            Op::Constant(Kind::Double, bits) => format!("{:?}", f64::from_bits(bits)),
            Op::Constant(_, bits) => (bits as i64).to_string(),
            Op::Load(_, slot) | Op::Store(_, slot) => slot.to_string(),
            Op::Increment(slot, amount) => format!("{slot}, {amount}"),
            Op::If(.., target) | Op::IfCompare(.., target) | Op::Goto(target) => self.bci(target).to_string(),
            Op::Switch(table) => format!("({} cases)", self.switches[table as usize].cases.len()),
            Op::LoadString(symbol)
            | Op::LoadClass(symbol)
            | Op::GetField(symbol)
            | Op::PutField(symbol)
            | Op::GetStatic(symbol)
            | Op::PutStatic(symbol)
            | Op::Invoke(_, symbol)
            | Op::New(symbol)
            | Op::NewArray(symbol, _)
            | Op::CheckCast(symbol)
            | Op::InstanceOf(symbol) => match &self.symbols[symbol as usize] {
                Symbol::Class(name) => short_name(name),
                Symbol::Field(field) => field.name.clone(),
                Symbol::Method(method) => format!("{}.{}", short_name(&method.class), method.name),
                Symbol::String(text) => format!("{:?}", String::from_utf16_lossy(text)),
                Symbol::CallSite(site) => site.name.clone(),
                Symbol::Computed(_, descriptor) => source_name(descriptor.trim_start_matches("()")),
                Symbol::Unsupported(_) => return None,
            },
            _ => return None,
        })
    }
}

fn short_name(class: &str) -> String {
    if class.starts_with('[') { source_name(class) } else { source_name(&format!("L{class};")) }
}
