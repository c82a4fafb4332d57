//! Puts the compiler's own nodes in place of a call to one of the `intrinsics`.

use hotglass_classfile::{BinaryOp, Kind};
use hotglass_trace::record::Annotation;

use super::Parser;
use super::calls::Call;
use crate::arithmetic::MathFunction;
use crate::code::Resume;
use crate::jit::optimizer::graph::{Operator, Value};
use crate::jit::optimizer::intrinsics::{FastPath, Intrinsic, Numeric, UnsafeAccess};
use crate::oops::Oop;

impl Parser<'_, '_> {
    /// False if the call must stay.
    pub(super) fn intrinsify(&mut self, call: &Call) -> bool {
        let (env, Call { callee, arguments, result, .. }) = (self.compilation.env, call);
        let Some(intrinsic) = Intrinsic::of(env, callee).filter(|_| *result == callee.result) else { return false };
        let mirror = arguments.first().and_then(|&receiver| self.known_mirror(receiver));
        let value = match intrinsic {
            Intrinsic::Numeric(Numeric::Math(MathFunction::Pow))
                if self.graph.bits(arguments[1]) == Some(2f64.to_bits()) =>
            {
                self.compute(Operator::Binary(BinaryOp::Mul), Kind::Double, &[arguments[0]; 2])
            }
            Intrinsic::Numeric(function) => {
                self.compute(Operator::Numeric(function), result.expect("a function has a result"), arguments)
            }
            Intrinsic::Fence { is_full } => self.add(Operator::Fence { is_full }, None, &[]),
            Intrinsic::IsInstance => {
                let klass = self.graph.object(arguments[0]).map(|mirror| env.universe.mirrored_klass(mirror));
                let Some(klass) = klass.filter(|klass| !klass.is_primitive()) else { return false };
                self.compute(Operator::InstanceOf(klass.id), Kind::Int, &arguments[1..])
            }
            Intrinsic::FastPath(FastPath::GetClass) if mirror.is_some() => {
                self.embed(Kind::Reference, mirror.map_or(0, Oop::bits))
            }
            // Only an ordinary call can have a path for its exception.
            Intrinsic::FastPath(_) if self.expects_exception() => return false,
            Intrinsic::FastPath(path) => {
                // As in the natives, a thread can be preempted before it writes.
                if matches!(path, FastPath::Unsafe(access, _) if !matches!(access, UnsafeAccess::Get | UnsafeAccess::GetVolatile))
                {
                    self.add_with_state(Operator::Poll, None, &[], Resume::Op);
                }
                let value = self.add_with_state(
                    Operator::FastPath(path, callee.id),
                    *result,
                    arguments,
                    Resume::NextOp(*result),
                );
                self.catch_from(value);
                value
            }
        };
        if self.compilation.probes && !arguments.contains(&value) {
            let method = format!("{}.{}", env.metaspace.klass(callee.holder).display_name(), callee.name);
            self.graph.remarks.insert(value, Annotation::Intrinsic { method });
        }
        self.push(value);
        true
    }

    fn known_mirror(&self, object: Value) -> Option<Oop> {
        let memory = self.compilation.env.memory;
        let klass = self.graph.exact_klass(memory, object).filter(|_| !self.compilation.is_ahead_of_time())?;
        memory.oop_at(klass.mirror_slot())
    }
}
