//! A monitor's queues: lists of threads, linked through the threads' records in the VM's memory.

use hotglass_trace::event::{EventKind, Queue, QueueCause};
use hotglass_trace::profile::Queues;

use super::Monitor;
use crate::memory::Address;
use crate::runtime::thread::offsets::NEXT_WAITER;
use crate::runtime::{Thread, ThreadControl, Vm};

pub const fn queue_offset(queue: Queue) -> i32 {
    match queue {
        Queue::EntryList => 0x90,
        Queue::Cxq => 0x98,
        Queue::WaitSet => 0xb8,
    }
}

impl Monitor {
    /// Head first.
    pub fn queued(self, vm: &Vm, queue: Queue) -> impl Iterator<Item = &ThreadControl> {
        self.links(vm, queue).map_while(|link| vm.threads.at(&vm.memory, vm.memory.address_at(link)))
    }

    pub(super) fn head(self, vm: &Vm, queue: Queue) -> Option<&ThreadControl> {
        self.queued(vm, queue).next()
    }

    pub(super) fn next_to_wake(self, vm: &Vm) -> Option<&ThreadControl> {
        let mut entrants = self.queued(vm, Queue::EntryList);
        if vm.rules.queues == Queues::EntryList { entrants.last() } else { entrants.next() }
    }

    pub(super) fn queue_for_notified(self, vm: &Vm, all: bool) -> Queue {
        match vm.rules.queues {
            Queues::NotifyAllToCxq if all => Queue::Cxq,
            _ if self.head(vm, Queue::EntryList).is_none() => Queue::EntryList,
            _ => vm.queue_for_arrivals(),
        }
    }

    pub(super) fn has_entrants(self, vm: &Vm) -> bool {
        self.head(vm, Queue::EntryList).or(self.head(vm, Queue::Cxq)).is_some()
    }

    pub(super) fn queue_of(self, vm: &Vm, thread: &ThreadControl) -> Option<Queue> {
        let holds_it = |queue: &Queue| self.queued(vm, *queue).any(|queued| queued.id == thread.id);
        [Queue::EntryList, Queue::Cxq, Queue::WaitSet].into_iter().find(holds_it)
    }

    /// The words that point to each queued thread, and last the null that ends the list.
    fn links(self, vm: &Vm, queue: Queue) -> impl Iterator<Item = Address> {
        std::iter::successors(Some(self.0.offset(queue_offset(queue))), |&link| {
            Some(vm.memory.address_at(link))
                .filter(|&thread| thread != Address::NULL)
                .map(|thread| thread.offset(NEXT_WAITER))
        })
    }
}

impl Vm {
    pub(super) fn queue_for_arrivals(&self) -> Queue {
        if self.rules.queues == Queues::EntryList { Queue::EntryList } else { Queue::Cxq }
    }

    /// Whether an inline unlock can overlook a thread that is just queueing, so that one contender must poll.
    pub(super) fn has_responsible(&self) -> bool {
        self.rules.queues != Queues::EntryList
    }
}

/// Each change is one step. HotSpot gets the same effect with a compare-and-swap loop on cxq, a spin lock on the
/// WaitSet, and by letting only the owner edit the EntryList.
impl Thread<'_> {
    /// Arrivals go to the head; the other queues are joined at the tail.
    pub(super) fn requeue(
        self,
        monitor: Monitor,
        thread: &ThreadControl,
        from: Option<Queue>,
        to: Option<Queue>,
        cause: QueueCause,
    ) {
        let (vm, memory) = (self.vm, self.memory());
        let next = thread.address.offset(NEXT_WAITER);
        if let Some(queue) = from {
            let link = monitor.links(vm, queue).find(|&link| memory.address_at(link) == thread.address);
            memory.write(link.expect("the thread is in the queue it leaves"), memory.read::<u64>(next));
        }
        let at_head = to == Some(vm.queue_for_arrivals());
        if let Some(mut links) = to.map(|queue| monitor.links(vm, queue)) {
            let link = if at_head { links.next() } else { links.last() }.expect("a queue has an end");
            memory.write(next, memory.read::<u64>(link));
            memory.write(link, thread.address.0);
        }
        self.record_monitor(monitor, |monitor| EventKind::MonitorQueueChanged {
            monitor,
            threads: vec![thread.id],
            from,
            to,
            at_head,
            cause,
        });
    }

    /// Moves all of cxq into the empty EntryList, unreversed: the last to arrive is the first to be woken.
    pub(super) fn drain_cxq(self, monitor: Monitor) {
        let [cxq, entry_list] = [Queue::Cxq, Queue::EntryList].map(|queue| monitor.0.offset(queue_offset(queue)));
        self.memory().write(entry_list, self.memory().read::<u64>(cxq));
        self.memory().write(cxq, 0u64);
        self.record_monitor(monitor, |id| EventKind::MonitorQueueChanged {
            monitor: id,
            threads: monitor.queued(self.vm, Queue::EntryList).map(|thread| thread.id).collect(),
            from: Some(Queue::Cxq),
            to: Some(Queue::EntryList),
            at_head: false,
            cause: QueueCause::Drained,
        });
    }
}
