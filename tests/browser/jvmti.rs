//! The JVMTI view, and the choice of agents.

use crate::page::Page;

#[tokio::test]
async fn two_environments_are_in_two_phases_and_an_event_stops_at_a_filter() {
    let page = Page::new().await;
    page.open("/w/vm-life").await;
    page.open_step("The first threads").await;
    let phases = page.texts(".phase.lit:is([data-phase=primordial], [data-phase=start])").await;
    assert_eq!((phases.len(), page.texts(".phase.lit[data-phase=start]").await.len()), (3, 1));
    assert_eq!(page.texts(".station:is(.stopped, .delivered)").await, ["✕ PRIMORDIAL", "✓ in START"]);
    assert_eq!(
        page.texts(".specification tr:has(.lit) > :is(th, .lit)").await,
        ["ThreadStart, ThreadEnd", "no", "yes"]
    );
}

#[tokio::test]
async fn the_crash_leads_back_to_the_write_of_the_null() {
    let page = Page::new().await;
    page.open("/w/jdk-8173361").await;
    page.open_step("The crash").await;
    assert_eq!(page.text(".instruction.current .text").await, "mov rax,[r14+8]");
    assert!(page.text(".crash pre").await.contains("si_addr: 0x0000000000000008"));

    page.click(".to-write").await;
    assert!(page.text(".sentence").await.contains("wrote null"));
    assert!(page.text(".deferred-event.tone-danger").await.contains("Pricing.price"));
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn agents_can_be_attached_to_any_program() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    page.click(".choose-agents").await;
    page.click(".agents [name=ordinary]").await;
    page.click(".agents [name=early]").await;
    page.click(".agents .button").await;
    assert!(page.text(".report:has(.origin)").await.contains("ordinary, early"));
    page.find(".jvmti .specification").await;
    assert_eq!(page.console_errors(), [""; 0]);
}
