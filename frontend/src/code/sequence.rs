//! The inline lock or unlock sequence that a thread has been executing.

use hotglass_explain::instruction::Execution;
use hotglass_trace::event::{EventKind, RegisterValue};
use hotglass_trace::ids::ThreadId;
use hotglass_trace::state::LockOperation;

use crate::scene::Scene;

pub struct Sequence<'a> {
    pub operation: &'a LockOperation,
    /// Each instruction so far, by offset. Never empty.
    pub executed: Vec<(u32, Execution)>,
    /// As they were after the last.
    pub registers: &'a [RegisterValue],
}

pub fn current<'a>(scene: &'a Scene, thread: ThreadId) -> Option<Sequence<'a>> {
    let operation = scene.state.thread(thread)?.operation.as_ref()?;
    // The library's own locking stays hidden.
    scene.index.object(operation.object)?;
    let mut sequence = Sequence { operation, executed: Vec::new(), registers: &[] };
    for event in operation.instructions.iter().filter_map(|seq| scene.recording.event(*seq)) {
        if let EventKind::Instruction { code, offset, ref registers, flags, taken } = event.kind
            && let Some(role) = scene.recording.role(code, offset)
        {
            sequence.executed.push((offset, Execution { role, flags, taken }));
            sequence.registers = registers;
        }
    }
    (!sequence.executed.is_empty()).then_some(sequence)
}
