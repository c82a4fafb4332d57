//! Moves a running frame into other code: at the header of a hot loop, or at a handler.

use hotglass_trace::event::EventKind;

use super::Jit;
use crate::code::NMethod;
use crate::universe::Activation;

impl Jit<'_> {
    /// On-stack replacement: has the top frame, which is at a loop's header, go on in `code`. Its locals and lock
    /// records are where every tier expects them, so nothing is copied. False if the stack has no room for it.
    pub fn replace_on_stack(self, code: &NMethod, frame: &Activation) -> bool {
        if !self.thread.has_stack_down_to(frame.fp.offset(code.code.frame_bottom)) {
            return false;
        }
        if self.thread.recorder.is_recording() && code.osr_entries.admits_another() {
            self.thread.record_code(code, || EventKind::OnStackReplacement {
                code: code.id,
                bci: frame.method.code.bci(frame.index),
            });
        }
        self.continue_in(code, frame);
        true
    }

    pub fn continue_in(self, code: &NMethod, frame: &Activation) {
        self.thread.registers().set_frame(frame.fp, frame.sp, code.address_of(frame.index));
    }

    pub fn counter_overflowed(self, at_back_edge: bool) {
        let frame = self.thread.top_frame();
        let level = frame.code.expect("compiled code counted").level;
        self.reconsider(frame.method, level, at_back_edge.then_some(frame.index));
        if let Some(code) =
            self.env().osr_code(frame.method, frame.index).filter(|code| at_back_edge && code.level > level)
        {
            self.replace_on_stack(code, &Activation::at(self.memory(), frame.method, frame.fp, frame.index));
        }
    }
}
