//! The line that begins a thread, as `jstack`, `ThreadInfo.toString()` and JMX tools such as VisualVM spell it.

use crate::scan;

/// What can follow the quote that ends the name, which may itself have quotes.
const AFTER_NAME: [&str; 8] = [" #", " daemon", " prio=", " os_prio=", " cpu=", " tid=", " Id=", " - Thread t@"];
const BEFORE_ID: [&str; 3] = [" tid=", " Id=", " - Thread t@"];

pub struct Heading<'a> {
    pub name: &'a str,
    /// The thread's address or its Java id. A program may print a quoted word, but hardly with one of these.
    pub id: Option<u64>,
    /// Otherwise the line is only a name, as in the JVM's report of a deadlock.
    pub has_attributes: bool,
    /// Someone has put an ellipsis for the attributes.
    pub is_shortened: bool,
    /// The VM's own threads are listed too.
    pub is_java: bool,
    /// What `ThreadInfo` prints after the id, such as `BLOCKED on a.B@1f owned by "main" Id=1`.
    pub status: Option<&'a str>,
    pub is_in_object_wait: bool,
}

impl<'a> Heading<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let text = text.strip_prefix('"')?;
        let ends_name = |rest: &str| {
            scan::starts_with_any(rest, &AFTER_NAME) || rest == ":" || rest.trim_matches([' ', '.', '…']).is_empty()
        };
        let ends = || memchr::memchr_iter(b'"', text.as_bytes()).filter(|end| ends_name(&text[end + 1..]));
        // After the id, `ThreadInfo` may quote another thread's name.
        let id_start = BEFORE_ID.iter().filter_map(|marker| text.find(marker)).min().unwrap_or(text.len());
        let end = ends().take_while(|end| *end < id_start).last().or_else(|| ends().next())?;
        let (name, rest) = (&text[..end], &text[end + 1..]);
        let address = scan::hex_after(rest, " tid=");
        let after_id = address.is_none().then(|| scan::after(rest, " Id=")).flatten();
        let status = after_id.and_then(|rest| rest.split_once(' ')).map(|(_, status)| status);
        let status = status.filter(|status| super::stack::state_in(status).is_some());
        let java_id = status.and(after_id).or(rest.strip_prefix(" - Thread t@")).and_then(scan::number);
        Some(Self {
            name,
            id: address.or(java_id),
            has_attributes: scan::starts_with_any(rest, &AFTER_NAME),
            is_shortened: rest.ends_with(['.', '…']),
            // Before JDK 8 there is no number, but only a Java thread is a daemon or has a Java stack's address.
            is_java: java_id.is_some() || scan::starts_with_any(rest, &[" #", " daemon"]) || rest.ends_with(']'),
            status,
            is_in_object_wait: rest.contains(" in Object.wait()"),
        })
    }
}
