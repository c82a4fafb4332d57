//! Threads of the VM's own that work for another thread while the world is stopped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hotglass_trace::event::ParkReason;
use hotglass_trace::ids::ThreadId;

use super::Blocker;
use super::current::Current;
use super::service::Rest;

/// Is given the thread that runs it, and that thread's number in the gang.
type Task = Rc<dyn Fn(&Current, usize)>;

#[derive(Clone)]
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
    pub fn start(parent: &Current, names: impl IntoIterator<Item = String>) -> Self {
        let assignment = Rc::<Assignment>::default();
        let start = |(number, name): (usize, String)| {
            let assignment = Rc::clone(&assignment);
            let thread = parent.create_system_thread(&name);
            parent.scheduler.run_in_background(thread);
            parent.start_service(thread, move |thread| assignment.work(thread, number));
            parent.scheduler.state.per_thread.of(thread.id).works_at_safepoints.set(true);
            thread.id
        };
        Self { threads: names.into_iter().enumerate().map(start).collect(), assignment }
    }

    pub fn threads(&self) -> &[ThreadId] {
        &self.threads
    }

    /// Has every thread of the gang run `task`, and waits until all have finished.
    pub fn run(&self, client: &Current, task: impl Fn(&Current, usize) + 'static) {
        self.assignment.task.replace(Some(Rc::new(task)));
        self.assignment.client.set(client.id);
        self.assignment.unfinished.set(self.threads.len());
        self.threads.iter().for_each(|&thread| client.wake(client.universe.threads.get(thread)));
        client.park(ParkReason::Safepoint, Blocker::Vm, None);
    }
}

impl Assignment {
    fn work(&self, thread: &Current, number: usize) -> Rest {
        let task = self.task.borrow().clone().expect("a gang is woken with a task");
        task(thread, number);
        self.unfinished.set(self.unfinished.get() - 1);
        if self.unfinished.get() == 0 {
            self.task.take();
            thread.wake(thread.universe.threads.get(self.client.get()));
        }
        Rest::UNTIL_WOKEN
    }
}
