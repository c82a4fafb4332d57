//! Threads of the VM's own that work for another thread while the world is stopped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hotglass_trace::event::ParkReason;
use hotglass_trace::ids::ThreadId;

use super::Blocker;
use crate::runtime::Thread;

/// Is given the thread that runs it, and that thread's number in the gang.
type Task = Rc<dyn Fn(Thread<'_>, usize)>;

pub struct Gang {
    threads: Vec<ThreadId>,
    assignment: Rc<Assignment>,
}

#[derive(Default)]
struct Assignment {
    task: RefCell<Option<Task>>,
    client: Cell<ThreadId>,
    unfinished: Cell<usize>,
}

impl Gang {
    pub fn start(parent: Thread, names: impl IntoIterator<Item = String>) -> Self {
        let assignment = Rc::<Assignment>::default();
        let start = |(number, name): (usize, String)| {
            let assignment = Rc::clone(&assignment);
            let thread = parent.start_system_thread(&name, true, move |thread| assignment.serve(thread, number));
            parent.vm.threads.get(thread).scheduling.works_at_safepoints.set(true);
            thread
        };
        Self { threads: names.into_iter().enumerate().map(start).collect(), assignment }
    }

    pub fn threads(&self) -> &[ThreadId] {
        &self.threads
    }

    /// Has every thread of the gang run `task`, and waits until all have finished.
    pub fn run(&self, client: Thread, task: impl Fn(Thread<'_>, usize) + 'static) {
        self.assignment.task.replace(Some(Rc::new(task)));
        self.assignment.client.set(client.control.id);
        self.assignment.unfinished.set(self.threads.len());
        self.threads.iter().for_each(|&thread| client.wake(client.vm.threads.get(thread)));
        client.park(ParkReason::Safepoint, Blocker::Vm, None);
    }
}

impl Assignment {
    fn serve(&self, thread: Thread, number: usize) {
        loop {
            let task = self.task.borrow().clone().expect("a gang is woken with a task");
            task(thread, number);
            drop(task);
            self.unfinished.set(self.unfinished.get() - 1);
            if self.unfinished.get() == 0 {
                self.task.take();
                thread.wake(thread.vm.threads.get(self.client.get()));
            }
            thread.park(ParkReason::Idle, Blocker::Vm, None);
        }
    }
}
