//! Traces in forms that need no Hotglass server.

pub mod page;
pub mod perfetto;
pub mod site;
