//! The natives of the classes in `library/support`.

use hotglass_trace::record::{Finding, FindingKind};

use super::stack_traces::{backtrace_of, line_at};
use super::{Arguments, Native, interned};
use crate::oops::KlassOrigin;
use crate::recorder::Ending;
use crate::runtime::Thread;
use crate::threads::JavaResult;

pub(super) fn find(class: &str, name: &str) -> Option<Native> {
    Some(match (class, name) {
        ("Probe", "markWord") => |thread, arguments| Ok(thread.locker().mark(arguments.object(0)?).load().0),
        ("Probe", "state") => header_state,
        ("TestRunner", "refuse") => |thread, arguments| thread.halt(Ending::Rejected(arguments.text(0)?)),
        ("TestRunner", "reportFailure") => report_failure,
        _ => return None,
    })
}

fn header_state(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (layout, mark) = (thread.vm.mark_layout, thread.locker().stable_mark(arguments.object(0)?));
    let state = layout.state(mark);
    let hashed = if layout.has_room_for_hash(mark) && layout.hash(mark) != 0 { " hashed" } else { "" };
    interned(thread, &format!("{state}{hashed}"))
}

fn report_failure(thread: Thread, arguments: Arguments) -> JavaResult<u64> {
    let (test, exception) = (arguments.text(0)?, arguments.object(1)?);
    thread.refusal_for(exception).inspect(|refusal| thread.halt(Ending::Rejected(refusal.clone())));
    let in_program = backtrace_of(thread, exception)
        .into_iter()
        .find(|(method, _)| thread.vm.origin_of(method) == KlassOrigin::Program);
    let location = in_program.map(|position @ (method, _)| {
        let klass = thread.metaspace().klass(method.holder);
        let file = klass.source_file.as_deref().unwrap_or("Unknown Source");
        format!("\n    at {}.{}({file}:{})", klass.java_name(), method.name, line_at(position))
    });
    let message =
        format!("the test {test} failed with {}{}", thread.describe_exception(exception), location.unwrap_or_default());
    thread.vm.recorder().report(thread.id, Finding { kind: FindingKind::FailedTest, message, cycle: Vec::new() });
    Ok(0)
}
