//! The pages that play no trace.

mod decode;
mod home;
mod open;

pub use self::decode::Decode;
pub use self::home::Home;
pub use self::open::Open;
