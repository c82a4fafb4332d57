//! What ties the VM together: its state, its start and end, its threads, and calls, exceptions and class initialisation.

mod accesses;
mod boot;
mod calls;
mod class_init;
mod crash;
mod exceptions;
pub mod frame;
mod launch;
mod model;
mod objects;
mod reset;
mod roots;
mod shutdown;
mod string_table;
pub mod thread;
mod uncaught;
mod vm;

pub use self::calls::Transfer;
pub use self::exceptions::{JavaResult, Thrown};
pub use self::launch::launch;
pub use self::model::explore;
pub use self::thread::{Thread, ThreadControl};
pub use self::vm::{Ending, Outgoing, Vm};
