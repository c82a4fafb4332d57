//! The library's classes and fields that the VM reads and writes itself.

use super::klass::KlassId;
use super::metaspace::Metaspace;

/// The numbers are offsets of fields.
pub struct WellKnown {
    pub string: KlassId,
    pub char_array: KlassId,
    pub class: KlassId,
    pub thread: KlassId,
    pub string_value: u64,
    pub class_klass: u64,
    pub thread_name: u64,
    pub thread_daemon: u64,
    /// One more than the [`ThreadId`], or 0 before `start`.
    pub thread_vm_thread: u64,
    pub thread_interrupted: u64,
    pub thread_park_blocker: u64,
}

impl WellKnown {
    pub fn load(metaspace: &Metaspace) -> Self {
        let [string, char_array, class, thread] =
            ["java/lang/String", "[C", "java/lang/Class", "java/lang/Thread"].map(|name| metaspace.library_klass(name));
        Self {
            string: string.id,
            char_array: char_array.id,
            class: class.id,
            thread: thread.id,
            string_value: metaspace.library_field(string, "value"),
            class_klass: metaspace.library_field(class, "klass"),
            thread_name: metaspace.library_field(thread, "name"),
            thread_daemon: metaspace.library_field(thread, "daemon"),
            thread_vm_thread: metaspace.library_field(thread, "vmThread"),
            thread_interrupted: metaspace.library_field(thread, "interrupted"),
            thread_park_blocker: metaspace.library_field(thread, "parkBlocker"),
        }
    }
}
