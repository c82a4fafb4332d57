//! The message of a `NullPointerException` that an op raised (JEP 358): what could not be done, and what was null.
//! Programs print it, so it has the JDK's wording.

use std::collections::BTreeSet;

use crate::{BasicType, Code, InvokeKind, Kind, Member, Op, Shuffle, Signature, Symbol, class_of, dotted};

/// How many steps of an expression such as `a.b[i].c` are spelled out.
const MAX_DETAIL: u32 = 5;

/// The frame before an op.
#[derive(Clone, Default, PartialEq)]
struct Sources {
    /// For each slot of the operand stack, the op that pushed it, unless that depends on the path.
    stack: Vec<Option<u32>>,
    written_locals: BTreeSet<u16>,
}

struct Analysis<'a> {
    code: &'a Code,
    is_static: bool,
    frames: Vec<Option<Sources>>,
}

/// For the op `index` of a verified method. `None` if that op cannot find a null.
pub fn describe_null(code: &Code, is_static: bool, index: u32) -> Option<String> {
    let (action, above) = failed_action(code, index)?;
    let analysis = Analysis { code, is_static, frames: trace_sources(code) };
    let source = analysis.source(index, above).map(|source| code.ops[source as usize]);
    let lead = if matches!(source, Some(Op::Invoke(..))) { "the return value of " } else { "" };
    let cause = analysis.spell(index, above, MAX_DETAIL).map(|text| format!(" because {lead}\"{text}\" is null"));
    Some(format!("Cannot {action}{}", cause.unwrap_or_default()))
}

/// With the number of slots above the null.
fn failed_action(code: &Code, index: u32) -> Option<(String, u16)> {
    let array = |element: BasicType| if element == BasicType::Byte { "byte/boolean" } else { element.keyword() };
    let op = *code.ops.get(index as usize)?;
    let action = match op {
        Op::ArrayLoad(element) => format!("load from {} array", array(element)),
        Op::ArrayStore(element) => format!("store to {} array", array(element)),
        Op::ArrayLength => "read the array length".to_owned(),
        Op::Throw => "throw exception".to_owned(),
        Op::MonitorEnter => "enter synchronized block".to_owned(),
        Op::MonitorExit => "exit synchronized block".to_owned(),
        Op::GetField(symbol) => format!("read field \"{}\"", member(code, symbol)?.name),
        Op::PutField(symbol) => format!("assign field \"{}\"", member(code, symbol)?.name),
        Op::Invoke(InvokeKind::Virtual | InvokeKind::Special, symbol) => {
            format!("invoke \"{}\"", method_name(member(code, symbol).filter(|callee| callee.name != "<init>")?)?)
        }
        _ => return None,
    };
    Some((action, stack_effect(code, op).0 - 1))
}

impl Analysis<'_> {
    fn source(&self, index: u32, above: u16) -> Option<u32> {
        *self.frames[index as usize].as_ref()?.stack.iter().nth_back(above.into())?
    }

    /// The expression that gave an operand of the op `index`.
    fn spell(&self, index: u32, above: u16, detail: u32) -> Option<String> {
        let (code, source, inner) = (self.code, self.source(index, above)?, detail.checked_sub(1)?);
        let or_dots = |text: Option<String>| text.unwrap_or_else(|| "...".to_owned());
        Some(match code.ops[source as usize] {
            Op::Load(Kind::Int | Kind::Reference, slot) => self.local_name(index, source, slot),
            Op::Constant(Kind::Reference, _) => "null".to_owned(),
            Op::Constant(Kind::Int, bits) => i16::try_from(bits as i32).ok()?.to_string(),
            Op::ArrayLoad(BasicType::Int | BasicType::Reference) => {
                format!("{}[{}]", or_dots(self.spell(source, 1, inner)), or_dots(self.spell(source, 0, detail)))
            }
            Op::GetStatic(symbol) => member(code, symbol).map(|it| format!("{}.{}", class_name(&it.class), it.name))?,
            Op::GetField(symbol) => {
                let holder = self.spell(source, 0, inner).map(|holder| holder + ".").unwrap_or_default();
                holder + &member(code, symbol)?.name
            }
            Op::Invoke(_, symbol) => method_name(member(code, symbol)?)?,
            _ => return None,
        })
    }

    fn local_name(&self, index: u32, load: u32, slot: u16) -> String {
        let is_written = self.frames[index as usize].as_ref().is_some_and(|it| it.written_locals.contains(&slot));
        match self.code.variable(slot.into(), load) {
            Some(name) => name.to_owned(),
            None if slot == 0 && !self.is_static && !is_written => "this".to_owned(),
            None => format!("<local{slot}>"),
        }
    }
}

fn trace_sources(code: &Code) -> Vec<Option<Sources>> {
    let mut frames: Vec<Option<Sources>> = vec![None; code.ops.len()];
    let caught = |target: u32| (target, Sources { stack: vec![None], ..Sources::default() });
    let mut arrivals: Vec<(u32, Sources)> = code.handlers.iter().map(|handler| caught(handler.target)).collect();
    arrivals.push((0, Sources::default()));
    while let Some((index, mut frame)) = arrivals.pop() {
        let Some(known) = frames.get_mut(index as usize) else { continue };
        if let Some(known) = known {
            frame.stack = frame.stack.iter().zip(&known.stack).map(|(new, old)| new.filter(|_| new == old)).collect();
            frame.written_locals.extend(&known.written_locals);
            if frame == *known {
                continue;
            }
        }
        *known = Some(frame.clone());
        frame.apply(code, index);
        arrivals.extend(code.successors(index).into_iter().map(|successor| (successor, frame.clone())));
    }
    frames
}

impl Sources {
    fn apply(&mut self, code: &Code, index: u32) {
        let (op, depth) = (code.ops[index as usize], self.stack.len());
        let top = |slots: u8| depth.saturating_sub(slots.into());
        match op {
            Op::Shuffle(Shuffle::Dup { count, under }) => {
                let copy = self.stack[top(count)..].to_vec();
                self.stack.splice(top(count + under)..top(count + under), copy);
            }
            Op::Shuffle(Shuffle::Swap) => self.stack[top(2)..].reverse(),
            Op::Store(_, slot) => _ = self.written_locals.insert(slot),
            _ => {}
        }
        let (taken, pushed) = stack_effect(code, op);
        self.stack.truncate(self.stack.len().saturating_sub(taken.into()));
        self.stack.extend((0..pushed).map(|_| Some(index)));
    }
}

/// How many slots the op takes, and how many new ones it pushes. A cast and a copy make nothing new.
fn stack_effect(code: &Code, op: Op) -> (u16, u16) {
    let descriptor = |symbol: u32| code.symbols[symbol as usize].descriptor().unwrap_or_default();
    let value = |symbol: u32| Kind::of(descriptor(symbol)).slots();
    match op {
        Op::Constant(kind, _) | Op::Load(kind, _) => (0, kind.slots()),
        Op::LoadString(_) | Op::LoadClass(_) | Op::New(_) => (0, 1),
        Op::Store(kind, _) | Op::If(kind, ..) => (kind.slots(), 0),
        Op::ArrayLoad(element) => (2, element.kind().slots()),
        Op::ArrayStore(element) => (2 + element.kind().slots(), 0),
        Op::ArrayLength | Op::InstanceOf(_) => (1, 1),
        Op::Shuffle(Shuffle::Pop(count)) => (count.into(), 0),
        Op::Binary(kind, op) => (kind.slots() + op.right_kind(kind).slots(), kind.slots()),
        Op::Negate(kind) => (kind.slots(), kind.slots()),
        Op::Convert(from, to) => (from.slots(), to.kind().slots()),
        Op::Compare(kind, _) => (2 * kind.slots(), 1),
        Op::IfCompare(..) => (2, 0),
        Op::Switch(_) | Op::Throw | Op::MonitorEnter | Op::MonitorExit => (1, 0),
        Op::GetField(symbol) => (1, value(symbol)),
        Op::PutField(symbol) => (1 + value(symbol), 0),
        Op::GetStatic(symbol) => (0, value(symbol)),
        Op::PutStatic(symbol) => (value(symbol), 0),
        Op::Invoke(kind, symbol) => Signature::parse(descriptor(symbol)).map_or((1, 0), |signature| {
            let taken = signature.parameter_slots() as u16 + u16::from(kind.has_receiver());
            (taken, signature.result.map_or(0, |result| Kind::of(result).slots()))
        }),
        Op::NewArray(_, dimensions) => (dimensions.into(), 1),
        Op::Nop | Op::Increment(..) | Op::Shuffle(_) | Op::Goto(_) | Op::Return(_) => (0, 0),
        Op::CheckCast(_) | Op::Unsupported(_) => (0, 0),
    }
}

fn member(code: &Code, symbol: u32) -> Option<&Member> {
    match &code.symbols[symbol as usize] {
        Symbol::Field(member) | Symbol::Method(member) => Some(member),
        _ => None,
    }
}

fn method_name(method: &Member) -> Option<String> {
    let parameters: Vec<String> = Signature::parse(&method.descriptor)?.parameters.into_iter().map(type_name).collect();
    Some(format!("{}.{}({})", class_name(&method.class), method.name, parameters.join(", ")))
}

fn class_name(class: &str) -> String {
    match class {
        "java/lang/Object" | "java/lang/String" => class.replace("java/lang/", ""),
        _ => dotted(class),
    }
}

/// Among parameters, the JDK also shortens names that only begin with one of the two, such as `StringBuilder`.
fn type_name(descriptor: &str) -> String {
    let is_shortened = |class: &str| class.starts_with("java/lang/Object") || class.starts_with("java/lang/String");
    match (descriptor.strip_prefix('['), BasicType::of(descriptor), class_of(descriptor)) {
        (Some(component), ..) => type_name(component) + "[]",
        (None, BasicType::Reference, class) if is_shortened(class) => class.replace("java/lang/", ""),
        (None, BasicType::Reference, class) => dotted(class),
        (None, primitive, _) => primitive.keyword().to_owned(),
    }
}
