//! Identities that last for a whole trace. Addresses do not: objects move and monitors are reused.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(transparent)]
        pub struct $name(pub u32);
    )*};
}

ids! {
    /// A Java thread or one of the VM's own. `main` is 0.
    ThreadId
    /// An object, numbered from 0 in order of first mention.
    ObjectId
    /// One life of an ObjectMonitor, from allocation to freeing, numbered from 1.
    MonitorId
    /// A method. The numbers have gaps: a trace defines only the methods it mentions.
    MethodId
    /// One compilation of a method (an nmethod), numbered from 1 like HotSpot's compile ids.
    CodeId
}
