//! Records a thread's frames, but only when something happens in them: calls and returns are not events.

use hotglass_trace::event::{EventKind, Frame};

use crate::runtime::{ThreadControl, Vm};

const MAX_FRAMES: usize = 32;

impl Vm {
    pub fn record_stack(&self, thread: &ThreadControl, internal: bool) {
        if self.recorder.is_none() {
            return;
        }
        let mut walk = self.visible_frames(thread).map(|frame| Frame {
            method: frame.method.id,
            bci: frame.method.code.bci(frame.index),
            address: frame.fp.into(),
            code: frame.code.map(|code| code.id),
        });
        let mut current: Vec<Frame> = walk.by_ref().take(MAX_FRAMES).collect();
        let truncated = walk.next().is_some();
        current.reverse();

        let mut recorded = thread.recording.frames.borrow_mut();
        if *recorded == current {
            return;
        }
        let kept = recorded.iter().zip(&current).take_while(|(old, new)| old == new).count();
        let frames = current[kept..].to_vec();
        frames.iter().for_each(|frame| self.define_method(frame.method));
        *recorded = current;
        self.emit(thread.id, internal, || EventKind::StackChanged { kept: kept as u32, frames, truncated });
    }
}
