//! The pages besides the screen of one trace.

mod decode;
mod glossary;
mod home;
mod open;
mod playground;

pub use self::decode::Decode;
pub use self::glossary::Glossary;
pub use self::home::Home;
pub use self::open::Open;
pub use self::playground::Playground;
pub use self::playground::edit_copy;
