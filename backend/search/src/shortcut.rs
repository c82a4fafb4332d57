//! The ways in which a search can fall short of every run that Java allows. A clean result names those that it took.

/// What the VM settles in one way, in every schedule. The claim of a search holds as far as these do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    SequentialConsistency,
    NoSpuriousWakeUp,
    NotifyOrder,
    SeededRandomness,
    VirtualClock,
    CollectionTiming,
    CompilationTiming,
}

/// Something that kept a search from schedules within its bound. It withdraws the claim to that bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    ForcedSwitch,
    RacedCopy,
    RunningStack,
    TooManyPoints,
    Divergence,
}

impl Assumption {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::SequentialConsistency => {
                "Every thread sees a write at once: neither the compiler nor the processor reorders accesses."
            }
            Self::NoSpuriousWakeUp => "No wait or park returns spuriously.",
            Self::NotifyOrder => "Of several waiters, notify takes the one that has waited longest.",
            Self::SeededRandomness => "Random numbers and identity hashes are those of this seed.",
            Self::VirtualClock => "The clock is the VM's virtual one, and no other readings were tried.",
            Self::CollectionTiming => {
                "Collections come when this heap fills or the program asks, and their workers are not searched."
            }
            Self::CompilationTiming => "The compilers follow the seed, and are not searched.",
        }
    }
}

impl Gap {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::ForcedSwitch => {
                "A thread that yielded, polled or computed for long was made to let another run. \
                 Not every schedule in which it runs on was tried."
            }
            Self::RacedCopy => {
                "One thread copied an array or an object while another used it. \
                 The copy was one step, so no schedule stopped it halfway."
            }
            Self::RunningStack => "A thread read another's stack, which was seen only at its switch points.",
            Self::TooManyPoints => "A run had too many switch points to try them all.",
            Self::Divergence => "A run did not come to the switch points that an earlier one had promised.",
        }
    }
}
