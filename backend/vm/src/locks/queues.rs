//! A monitor's queues: lists of threads, linked through the threads' records in the VM's memory.

use hotglass_trace::event::{EventKind, Queue, QueueCause};
use hotglass_trace::profile::Queues;

use super::{Locker, Monitor};
use crate::memory::Address;
use crate::threads::JavaThread;
use crate::threads::offsets::NEXT_WAITER;
use crate::universe::Universe;

pub const fn queue_offset(queue: Queue) -> i32 {
    match queue {
        Queue::EntryList => 0x90,
        Queue::Cxq => 0x98,
        Queue::WaitSet => 0xb8,
    }
}

impl Monitor {
    /// Head first.
    pub fn queued(self, universe: &Universe, queue: Queue) -> impl Iterator<Item = &JavaThread> {
        self.links(universe, queue)
            .map_while(|link| universe.threads.at(&universe.memory, universe.memory.address_at(link)))
    }

    pub(super) fn head(self, universe: &Universe, queue: Queue) -> Option<&JavaThread> {
        self.queued(universe, queue).next()
    }

    pub(super) fn next_to_wake(self, universe: &Universe) -> Option<&JavaThread> {
        let mut entrants = self.queued(universe, Queue::EntryList);
        if universe.rules.queues == Queues::EntryList { entrants.last() } else { entrants.next() }
    }

    pub(super) fn queue_for_notified(self, universe: &Universe, all: bool) -> Queue {
        match universe.rules.queues {
            Queues::NotifyAllToCxq if all => Queue::Cxq,
            _ if self.head(universe, Queue::EntryList).is_none() => Queue::EntryList,
            _ => queue_for_arrivals(universe),
        }
    }

    pub(super) fn has_entrants(self, universe: &Universe) -> bool {
        self.head(universe, Queue::EntryList).or(self.head(universe, Queue::Cxq)).is_some()
    }

    pub(super) fn queue_of(self, universe: &Universe, thread: &JavaThread) -> Option<Queue> {
        let holds_it = |queue: &Queue| self.queued(universe, *queue).any(|queued| queued.id == thread.id);
        [Queue::EntryList, Queue::Cxq, Queue::WaitSet].into_iter().find(holds_it)
    }

    /// The words that point to each queued thread, and last the null that ends the list.
    fn links(self, universe: &Universe, queue: Queue) -> impl Iterator<Item = Address> {
        std::iter::successors(Some(self.0.offset(queue_offset(queue))), |&link| {
            Some(universe.memory.address_at(link))
                .filter(|&thread| thread != Address::NULL)
                .map(|thread| thread.offset(NEXT_WAITER))
        })
    }
}

/// Each change is one step. HotSpot gets the same effect with a compare-and-swap loop on cxq, a spin lock on the
/// WaitSet, and by letting only the owner edit the EntryList.
impl Locker<'_> {
    /// Arrivals go to the head; the other queues are joined at the tail.
    pub(super) fn requeue(
        self,
        monitor: Monitor,
        thread: &JavaThread,
        from: Option<Queue>,
        to: Option<Queue>,
        cause: QueueCause,
    ) {
        let memory = self.memory();
        let next = thread.carrier.address.offset(NEXT_WAITER);
        if let Some(queue) = from {
            let link =
                monitor.links(self.universe, queue).find(|&link| memory.address_at(link) == thread.carrier.address);
            memory.write(link.expect("the thread is in the queue it leaves"), memory.read::<u64>(next));
        }
        let at_head = to == Some(queue_for_arrivals(self.universe));
        if let Some(mut links) = to.map(|queue| monitor.links(self.universe, queue)) {
            let link = if at_head { links.next() } else { links.last() }.expect("a queue has an end");
            memory.write(next, memory.read::<u64>(link));
            memory.write(link, thread.carrier.address.0);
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
            threads: monitor.queued(self.universe, Queue::EntryList).map(|thread| thread.id).collect(),
            from: Some(Queue::Cxq),
            to: Some(Queue::EntryList),
            at_head: false,
            cause: QueueCause::Drained,
        });
    }
}

pub(super) fn queue_for_arrivals(universe: &Universe) -> Queue {
    if universe.rules.queues == Queues::EntryList { Queue::EntryList } else { Queue::Cxq }
}

/// Whether an inline unlock can overlook a thread that is just queueing, so that one contender must poll.
pub(super) fn has_responsible(universe: &Universe) -> bool {
    universe.rules.queues != Queues::EntryList
}
