//! String concatenation, as javac 8 would have compiled it.

use hotglass_classfile::{BasicType, CallSite, Constant, InvokeKind, Kind, Op, Signature, Symbol};

use super::writer::CodeWriter;

const BUILDER: &str = "java/lang/StringBuilder";
/// In a recipe, these stand for the next argument and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

pub fn write(target: &mut CodeWriter, site: &CallSite, signature: &Signature) -> Option<()> {
    let mut constants = site.arguments.iter();
    let recipe = match constants.next() {
        Some(Constant::String(recipe)) => recipe.clone(),
        _ => vec![ARGUMENT; signature.parameters.len()],
    };
    let mut parameters = signature.parameters.iter().enumerate();
    let is_literal = |unit: &u16| ![ARGUMENT, CONSTANT].contains(unit);
    target.start_text();
    for piece in recipe.chunk_by(|one, next| is_literal(one) && is_literal(next)) {
        match piece {
            [ARGUMENT] => {
                let (number, descriptor) = parameters.next()?;
                target.load_argument(number)?;
                target.append(descriptor);
            }
            [CONSTANT] => {
                let Constant::String(text) = constants.next()? else { return None };
                target.append_literal(text.clone());
            }
            literal => target.append_literal(literal.to_vec()),
        }
    }
    target.return_text();
    Some(())
}

impl CodeWriter {
    pub(super) fn start_text(&mut self) {
        self.construct(BUILDER, BUILDER);
    }

    /// Appends the value on top of the stack.
    pub(super) fn append(&mut self, descriptor: &str) {
        let parameter = match BasicType::of(descriptor) {
            BasicType::Byte | BasicType::Short => "I",
            BasicType::Reference if descriptor == "Ljava/lang/String;" => descriptor,
            other => other.descriptor(),
        };
        self.invoke(InvokeKind::Virtual, BUILDER, "append", &format!("({parameter})L{BUILDER};"));
    }

    pub(super) fn append_literal(&mut self, text: Vec<u16>) {
        self.with_symbol(Op::LoadString, Symbol::String(text));
        self.append("Ljava/lang/String;");
    }

    pub(super) fn return_text(&mut self) {
        self.invoke(InvokeKind::Virtual, BUILDER, "toString", "()Ljava/lang/String;");
        self.op(Op::Return(Some(Kind::Reference)));
    }
}
