//! Calls and returns. A path enters the calls that lead to the write, and short methods of the program's. Any other
//! call computes its result from all its arguments.

use hotglass_classfile::{InvokeKind, Kind, Member, Op, Signature, Symbol};

use super::{Activation, Known, Path, Routine, Taint, Value, Walk};
use crate::arithmetic;

/// How many calls deep a path goes beyond the frames of the read and of the write.
const DEEPEST_DETOUR: usize = 2;
/// In ops, for a callee that is given the value.
const LONGEST_CALLEE: usize = 200;
/// For one that is not, which can still give a constant or share the read's load.
const LONGEST_GETTER: usize = 16;

/// What a call takes from the operand stack, and what it leaves.
struct CallShape {
    argument_slots: usize,
    result: Option<Kind>,
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn call(&mut self, path: &mut Path<'a>, kind: InvokeKind, symbol: u32) -> Option<()> {
        let (caller, shape) = (path.top(), path.top().call_shape()?);
        let mut arguments = caller.slots[caller.slots.len().checked_sub(shape.argument_slots)?..].to_vec();
        let member = match &caller.routine.code.symbols[symbol as usize] {
            Symbol::Method(member) => Some(member),
            _ => None,
        };
        let on_route = self.depth_on_route(path).map(|depth| self.analysis.stretch.route[depth].0);
        let callee = on_route.or_else(|| shape.result.and_then(|_| self.detour(path, kind, member?, &arguments)));
        // A native has no code, and a class's initialiser can come between a call and its callee.
        let fits =
            |callee: &Routine| !callee.code.ops.is_empty() && usize::from(callee.argument_slots) == arguments.len();
        if let Some(routine) = callee.filter(fits) {
            arguments.resize(routine.code.max_locals.into(), Value::default());
            path.frames.push(Activation { routine, index: 0, slots: arguments });
            return Some(());
        }

        let result = match member.zip(shape.result) {
            Some((member, kind)) if is_maximum_or_minimum(member, kind, &arguments) => {
                let [left, right] = [0, kind.slots()].map(|slot| arguments[usize::from(slot)]);
                let wants_less = member.name == "min";
                let choose =
                    |a, b| Some(if (arithmetic::compare(kind, a, b, 0) as i32 <= 0) == wants_less { a } else { b });
                left.combined(right, self.analysis.masks.map(|masks| masks.written), choose)
            }
            Some((member, _)) if member.class.starts_with("java/") => library_result(&arguments),
            _ => Value::computed_from(&arguments, None),
        };
        if kind.has_receiver() && arguments[1..].iter().any(|it| it.taint != Taint::None) {
            let is_constructor = member.is_some_and(|member| member.name == "<init>");
            path.taint_object(arguments[0], if is_constructor { Taint::Computed } else { Taint::Holder });
        }
        path.top_mut().finish_call(result)
    }

    fn detour(&self, path: &Path<'a>, kind: InvokeKind, member: &Member, arguments: &[Value]) -> Option<Routine<'a>> {
        let stretch = self.analysis.stretch;
        let has_room = path.frames.len() < stretch.start.len().max(stretch.route.len()) + DEEPEST_DETOUR;
        let longest = if arguments.iter().any(|it| it.taint != Taint::None) { LONGEST_CALLEE } else { LONGEST_GETTER };
        let callee = has_room.then(|| self.analysis.program.callee(path.top().routine, kind, member))??;
        (callee.code.ops.len() <= longest).then_some(callee)
    }
}

impl Path<'_> {
    /// `None` from the outermost frame, which is the write's too.
    pub(super) fn return_to_caller(&mut self, kind: Option<Kind>) -> Option<()> {
        let mut callee = self.frames.pop()?;
        let result = kind.map_or(Some(Value::default()), |kind| callee.pop(kind))?;
        let caller = self.frames.last_mut().filter(|it| it.call_shape().is_some_and(|shape| shape.result == kind))?;
        caller.finish_call(result)
    }
}

impl Activation<'_> {
    fn call_shape(&self) -> Option<CallShape> {
        let code = self.routine.code;
        let Op::Invoke(kind, symbol) = code.ops[self.index as usize] else { return None };
        let signature = Signature::parse(code.symbols[symbol as usize].descriptor()?)?;
        let argument_slots = signature.parameter_slots() as usize + usize::from(kind.has_receiver());
        Some(CallShape { argument_slots, result: signature.result.map(Kind::of) })
    }

    fn finish_call(&mut self, result: Value) -> Option<()> {
        let shape = self.call_shape()?;
        self.pop_slots(shape.argument_slots)?;
        if let Some(kind) = shape.result {
            self.push(kind, result);
        }
        self.index += 1;
        Some(())
    }
}

/// A collection or a builder gives back what it was given. From null comes only a default, as in `requireNonNullElse`.
fn library_result(arguments: &[Value]) -> Value {
    let is_tainted = arguments.iter().any(|value| value.taint != Taint::None && value.known != Known::Null);
    Value { known: Known::Nothing, taint: if is_tainted { Taint::Computed } else { Taint::None } }
}

fn is_maximum_or_minimum(member: &Member, result: Kind, arguments: &[Value]) -> bool {
    matches!(member.name.as_str(), "max" | "min")
        && member.class.starts_with("java/lang/")
        && result != Kind::Reference
        && arguments.len() == 2 * usize::from(result.slots())
}
