//! A crash: what kind of death, whose code, the instruction and its address, the stack and the registers.

use hotglass_explain::imported::crash::{callers, memory_figures, place_of};
use hotglass_explain::narration::heap::bytes;
use hotglass_trace::evidence::{Access, Crash, CrashCause, CrashFrame, CrashRegister, ResourceFigure, Resources};
use yew::prelude::*;

use super::code::listing;
use crate::evidence::parts::{Sheet, card, meter, note, prose};

/// Instructions on either side of the pc.
const BEFORE: usize = 9;
const AFTER: usize = 4;

pub fn draw(sheet: Sheet) -> Option<Html> {
    let crash = sheet.current(&sheet.file.crashes, |crash| crash.line)?;
    let lines: Vec<u64> = sheet.file.crashes.iter().map(|crash| crash.line).collect();
    let native = if crash.frames.is_empty() { crash.problematic_frame.as_slice() } else { &crash.frames };
    let is_of_memory = crash.request.is_some()
        || crash.diagnosis.as_ref().is_some_and(|it| it.cause == CrashCause::JavaHeapOutOfMemory);
    let request = crash.request.and_then(|it| Some(ResourceFigure { value: it.bytes?, line: it.line }));
    Some(html! {
        <div class="sheet tone-danger">
            { sheet.siblings("Crash", &lines, crash.line) }
            { headline(crash) }
            if is_of_memory { { memory(sheet, request, &crash.resources) } }
            { code(sheet, crash) }
            { frames(sheet, crash, "Stack, innermost first", native, crash.reporter_frames) }
            { frames(sheet, crash, "Java frames", &crash.java_frames, 0) }
            { registers(sheet, crash) }
            { environment(sheet) }
        </div>
    })
}

/// For `jcmd VM.info`, which has a crash file's sections without the crash.
pub fn draw_running(sheet: Sheet) -> Option<Html> {
    Some(html! {
        <div class="sheet tone-neutral">
            <section class="card headline">
                <h2>{ "The file reports no crash" }</h2>
                { note("It describes a JVM, as jcmd VM.info does of a running one. Hotglass reads its version, memory and command line.") }
            </section>
            { sheet.file.running_vm.as_ref().and_then(|resources| memory(sheet, None, resources)) }
            { environment(sheet) }
        </div>
    })
}

fn memory(sheet: Sheet, request: Option<ResourceFigure>, resources: &Resources) -> Option<Html> {
    let figures: Vec<_> = request.map(|it| ("Asked for", it)).into_iter().chain(memory_figures(resources)).collect();
    let most = figures.iter().map(|(_, figure)| figure.value).max().filter(|_| figures.len() > 1)?;
    let bar = |(index, (name, figure)): (usize, &(&'static str, ResourceFigure))| {
        let tone = if index == 0 && request.is_some() { "tone-danger" } else { "tone-neutral" };
        html! {
            <button class={classes!("counted", "memory-figure", tone)} onclick={sheet.seek(figure.line)}>
                <span>{ *name }</span>{ meter(figure.value, most) }<span class="amount">{ bytes(figure.value) }</span>
            </button>
        }
    };
    Some(card("Memory", figures.iter().enumerate().map(bar).collect()))
}

fn environment(sheet: Sheet) -> Option<Html> {
    let lines = sheet.file.environment.iter().map(|line| html! { <p><code>{ line }</code></p> });
    (!sheet.file.environment.is_empty()).then(|| {
        html! { <details class="card environment"><summary>{ "Command line and environment" }</summary>{ for lines }</details> }
    })
}

fn headline(crash: &Crash) -> Html {
    let diagnosis = crash.diagnosis.as_ref();
    let signal = crash.signal.as_ref().or(crash.complaint.first());
    let title = diagnosis.map(|it| &it.title).or(signal).map_or("A crash", String::as_str);
    let bracketed = |part: &Option<String>| part.as_ref().map(|part| format!(" ({part})")).unwrap_or_default();
    let at = crash.fault_address.map(|address| format!(" at {address}")).unwrap_or_default();
    let sender = crash.sender_pid.map_or("a process".to_owned(), |pid| format!("process {pid}"));
    let source = if crash.is_signal_sent { format!(", sent by {sender}") } else { at };
    let access = crash.instruction.as_ref().and_then(|instruction| instruction.access.as_ref());
    let site = diagnosis.and_then(|it| Some(it.site.as_ref()?.description.clone()));
    let stated = crash.complaint.iter().skip(usize::from(diagnosis.is_none()));
    let rows = [
        ("Java caller", diagnosis.and_then(|it| callers(&it.java_callers))),
        ("Compiling", crash.compile_task.as_ref().map(|task| format!("{} ({})", task.method, task.compiler))),
        ("Thread", crash.thread.as_ref().map(|thread| format!("{thread}{}", bracketed(&crash.thread_state)))),
        ("Signal", crash.signal.as_ref().map(|signal| format!("{signal}{}{source}", bracketed(&crash.signal_code)))),
        ("Instruction", crash.instruction.as_ref().map(|instruction| instruction.text.clone())),
        (if access.is_some_and(|access| access.writes) { "It writes to" } else { "It reads from" }, access.map(sum)),
    ];
    let row = |(name, value): (&'static str, Option<String>)| {
        value.map(|value| html! { <><dt>{ name }</dt><dd><code>{ value }</code></dd></> })
    };
    // The CPU names no address for a non-canonical one.
    let is_comparable = diagnosis.is_none_or(|it| it.cause != CrashCause::NonCanonicalAddress);
    let verdict = access.and_then(|access| access.matches_signal).filter(|matches| *matches || is_comparable);
    let verdict = verdict.map(|matches| match matches {
        true => "✓ The address computed from the registers matches the signal's.",
        false => "✕ The address computed from the registers is not the signal's.",
    });
    html! {
        <section class="card headline">
            <h2>{ title }</h2>
            <dl class="particulars">
                if let Some(site) = site { <dt>{ "Whose code" }</dt><dd>{ site }</dd> }
                { for rows.into_iter().filter_map(row) }
                if stated.len() > 0 {
                    <dt>{ "The JVM said" }</dt><dd>{ for stated.map(|line| html! { <p><code>{ line }</code></p> }) }</dd>
                }
            </dl>
            if let Some(verdict) = verdict { <p class="address-check">{ verdict }</p> }
            if let Some(diagnosis) = diagnosis { <p class="next-step"><b>{ "Next step: " }</b>{ prose(&diagnosis.next_step) }</p> }
        </section>
    }
}

fn sum(access: &Access) -> String {
    access.address.map_or_else(|| access.sum.clone(), |address| format!("{} = {address}", access.sum))
}

fn code(sheet: Sheet, crash: &Crash) -> Option<Html> {
    let has_faulted = crash.signal.is_some() && !crash.is_signal_sent;
    if let Some(cpu) = crash.cpu.as_ref().filter(|_| has_faulted && crash.is_of_other_cpu()) {
        return Some(card("Around the pc", note(format!("The code is for {cpu}, and Hotglass decodes only x86-64."))));
    }
    let around = crash.listing.as_ref()?;
    let at_pc = around.instructions.iter().position(|line| Some(line.address) == crash.pc)?;
    let shown = at_pc.saturating_sub(BEFORE)..around.instructions.len().min(at_pc + AFTER);
    Some(listing(sheet, "Around the pc", around, &around.instructions[shown], 0, crash.pc))
}

/// The first `reporters` are folded away, and so are the repeats of a recursion.
fn frames(sheet: Sheet, crash: &Crash, title: &'static str, frames: &[CrashFrame], reporters: usize) -> Option<Html> {
    let site = crash.diagnosis.as_ref().and_then(|diagnosis| diagnosis.site.as_ref());
    let named = crash.problematic_frame.as_ref().filter(|_| site.is_some());
    let row = |run: &[CrashFrame]| {
        let frame = run.first()?;
        let is_blamed = site.is_some_and(|it| it.lines.contains(&frame.line))
            || frames.first() == Some(frame) && named.is_some_and(|it| it.function() == frame.function());
        Some(html! {
            <button class={classes!("labelled", is_blamed.then_some("blamed"), sheet.mark(frame.line))} onclick={sheet.seek(frame.line)}>
                <span class="muted">{ place_of(frame) }</span>
                <code>
                    { frame.text.get(1..).unwrap_or_default().trim() }
                    if run.len() > 1 { <b>{ format!(" × {}", run.len()) }</b> }
                </code>
            </button>
        })
    };
    let rows = |frames: &[CrashFrame]| frames.chunk_by(|a, b| a.text == b.text).filter_map(row).collect::<Html>();
    let (reporters, rest) = frames.split_at(reporters.min(frames.len()));
    let contents = html! {
        <>
            if !reporters.is_empty() {
                <details class="reporter-frames">
                    <summary class="muted">{ "The error reporter's own frames, which had no part in the crash" }</summary>
                    { rows(reporters) }
                </details>
            }
            { rows(rest) }
        </>
    };
    (!frames.is_empty()).then(|| card(title, contents))
}

fn registers(sheet: Sheet, crash: &Crash) -> Option<Html> {
    let used = crash.instruction.as_ref().and_then(|it| it.access.as_ref()).map_or(&[][..], |access| &access.registers);
    let row = |register: &CrashRegister| {
        let is_used = used.contains(&register.name);
        html! {
            <button class={classes!("code-line", is_used.then_some("current"))} onclick={sheet.seek(register.line)}>
                <code>{ &register.name }</code><code>{ register.value.to_string() }</code>
                <span class="muted">{ register.meaning.clone().or(is_used.then(|| "used in the address".to_owned())) }</span>
            </button>
        }
    };
    (!crash.registers.is_empty()).then(|| card("Registers", crash.registers.iter().map(row).collect()))
}
