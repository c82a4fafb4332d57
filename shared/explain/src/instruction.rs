//! Words for generated code: what each instruction is for, and what came of it.

mod annotation;
mod meaning;

pub use self::annotation::remark;
pub use self::meaning::{Execution, Verdict, purpose, register_meanings};
