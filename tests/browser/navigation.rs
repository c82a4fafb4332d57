//! Getting about in a trace: "why?", search, steps along one thing, keys, the address and the glossary.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::Page;

#[tokio::test]
async fn why_goes_to_the_last_write_of_each_kind_of_value_and_back() {
    let page = Page::new().await;
    for (walkthrough, step, value, answer) in [
        ("contention", "The second thread's swap fails", ".now .asks-why", "alice wrote it with lock cmpxchg"),
        ("contention", "Contention inflates the lock", ".record .asks-why", "alice wrote it with mov"),
        ("contention", "The loser queues and parks", "[data-field=owner] .asks-why", "bob wrote it in the runtime"),
        ("card-table", "The young object is found", ".heap-card:not([data-state=clean]) .asks-why", "card"),
        ("tiers", "The sweeper frees it", ".life :nth-child(2) .asks-why", "not entrant"),
    ] {
        page.open(&format!("/w/{walkthrough}")).await;
        page.open_step(step).await;
        let asked_at = page.seq().await;
        page.click(value).await;
        let said = page.text(".answer p").await;
        assert!(said.contains(answer) && page.seq().await < asked_at, "{step}: {said}");
        page.click(".answer .return").await;
        assert!(page.seq().await == asked_at && !page.has(".answer").await);
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn keys_search_and_step_and_a_reload_keeps_the_place() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    page.click(".term").await;
    assert!(page.text(".definition:popover-open").await.contains("first 64 bits"));
    page.press('?').await;
    page.find("#help:popover-open").await;
    page.press(Key::Escape).await;

    page.press('/').await;
    page.find(".filter input:focus").await.send_keys("BOB parked lock").await.unwrap();
    page.until("return document.querySelector('.filter [role=status]').textContent == '2 found'").await;
    page.click(".event").await;
    page.find(".step-by").await.select_by_label("Step along this thread").await.unwrap();
    for _ in 0..5 {
        page.click(".step-forward").await;
    }
    // All that alice did in between has been passed over.
    assert!(page.text(".sentence").await.starts_with("bob"));

    let moment = page.seq().await;
    page.until(&format!("return location.search.includes('at={moment}')")).await;
    page.open("/glossary").await;
    assert!(page.text("#lock-record").await.contains("synchronized"));
    page.execute("history.back()", json!(null)).await;
    page.find(&format!(".counter[data-seq='{moment}']")).await;
    page.open_address(page.execute("return location.href", json!(null)).await.as_str().unwrap()).await;
    page.find(&format!(".counter[data-seq='{moment}']")).await;
    assert_eq!(page.text("[role=tab][aria-selected=true]").await, "Events");

    page.open("/w/deadlock").await;
    page.find(".step-by").await.select_by_label("Step along this object").await.unwrap();
    for _ in 0..6 {
        page.click(".step-forward").await;
        assert_eq!(page.text(".header h2").await, "checking");
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_mistyped_address_leads_back_to_the_walkthroughs() {
    let page = Page::new().await;
    page.open("/playgrund").await;
    page.click(".notice a").await;
    page.find(".walkthroughs").await;
}
