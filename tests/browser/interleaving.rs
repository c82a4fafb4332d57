//! The Interleaving view, and the ways into it.

use serde_json::json;

use crate::page::Page;
use crate::playground::open_program;

const COUNTER: &str = include_str!("../../static/walkthroughs/lost-update/Counter.java");
const PUBLICATION: &str = include_str!("../samples/interleaving/Publication.java");
const OPEN_TAB: &str = "[role=tab][aria-selected=true]";

#[tokio::test]
async fn a_lost_update_opens_on_its_steps_and_a_click_seeks() {
    let page = Page::new().await;
    page.open_run(COUNTER).await;
    page.click(".find-schedule").await;
    assert!(page.text(".weave .failure.current").await.contains("lost update"));
    assert_eq!(page.texts(".heads .name").await, ["main", "alice", "bob"]);
    assert!(page.text(".weave .breaking").await.contains("the switch that broke it"));
    let deeds = page.texts(".weave .faulty .deed").await;
    assert_eq!((deeds[0].as_str(), deeds.last().unwrap().as_str()), ("read count → 0", "write count = 1"));
    assert_eq!(page.text(".weave .faulty .source-line .number").await, "5");
    assert!(page.text(".weave .faulty .source-line").await.ends_with("count++;"));
    page.find(".links .order").await;
    page.find(".links .race").await;

    page.click(".weave .faulty").await;
    assert!(page.text(".sentence").await.ends_with("read 0 from Counter.count"));
    assert!(page.text(".source .current.racing").await.contains("count++"));
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_deadlock_on_reentrant_locks_shows_owners_and_waiters_here_and_in_locks() {
    let page = Page::new().await;
    page.open_run(include_str!("../samples/interleaving/TwoLocks.java")).await;
    page.click(".find-schedule").await;
    page.find(".weave .failure.current").await;
    assert_eq!(page.texts(".holdings").await[1..], ["holds left · waits for right", "holds right · waits for left"]);
    assert!(page.texts(".deed").await.iter().any(|deed| deed.ends_with("left.lock() waits…")));

    page.click("[role=tab]:first-child").await;
    let (owners, mut waiters) = (page.texts(".synchronizer .owner").await, page.texts(".synchronizer .waiters").await);
    waiters.reverse();
    assert_eq!((owners.len(), &owners), (2, &waiters));
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_store_buffer_fills_and_drains() {
    let page = Page::new().await;
    page.open("/w/store-buffers").await;
    page.open_step("His read misses her write").await;
    assert!(page.text(".store-buffer.filled").await.starts_with("aliceWants = true"));
    assert!(page.text(".store-buffer.filled .muted").await.ends_with("memory has false"));
    assert!(page.text(".weave .current").await.contains("misses the store"));
    page.open_step("The store arrives too late").await;
    assert!(!page.has(".store-buffer.filled").await);

    page.open("/w/store-buffers?run=volatile").await;
    assert_eq!(page.text(".weave .current .tag").await, "volatile");
    assert!(!page.has(".store-buffer").await);
}

#[tokio::test]
async fn races_and_outputs_stand_beside_a_clean_verdict_and_open_their_runs() {
    let page = Page::new().await;
    open_program(&page, "Publication.java", PUBLICATION).await;
    page.find(".screen").await;
    page.click(".explore").await;
    page.find(".search:not(:has(progress)) .outcomes").await;
    assert_eq!(page.text(".search h2").await, "No schedule failed, but threads race and the output varies");
    let marked = "return [...document.querySelector('java-editor').shadowRoot.querySelectorAll('.racing')]
        .map(line => line.textContent.trim()).join(' ') == 'ready = true; boolean seen = ready;'";
    page.until(marked).await;

    page.click(".search .races button").await;
    page.find(".origin").await;
    page.find(".weave .current.faulty").await;
    page.until(marked).await;
    for (number, output) in (1..).zip(page.texts(".report .outcomes code").await) {
        page.click(&format!(".report .outcomes li:nth-child({number}) button")).await;
        page.until(&format!(
            "return document.querySelector('.output .current')?.textContent.trim() == '{output}' \
            || document.querySelector('.output:has(.current)')?.textContent.trim() == '{output}'"
        ))
        .await;
    }

    page.click(".explore").await;
    page.find(".search:not(:has(progress))").await;
    page.click(".limits .fail-on-race input").await;
    assert!(page.text(".finding").await.contains("data race"));
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn being_the_scheduler_can_lose_an_update_that_the_seed_did_not() {
    let page = Page::new().await;
    page.open_run(COUNTER).await;
    page.click(".be-scheduler").await;
    page.click(".turns .record-accesses").await;
    page.find(".weave .current").await;
    assert!(!page.has(".finding").await);

    page.click(".weave .step.tone-0").await;
    assert_eq!(page.text(".sentence").await, "alice read 0 from Counter.count");
    page.click(".turn:has(.tone-1)").await;
    assert!(page.text(".finding").await.contains("lost update"));
    page.until("return document.querySelector('.output')?.textContent == 'count = 1\\n'").await;
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn many_threads_and_long_runs_are_folded() {
    let page = Page::new().await;
    page.open_run_with(include_str!("../samples/interleaving/Crowd.java"), json!({"schedule": "default"})).await;
    page.find(".weave .faulty").await;
    page.until("return document.querySelector('.legend').textContent.includes('99 other threads are folded')").await;
    assert_eq!(page.texts(".heads .name").await, ["worker-41", "worker-42"]);

    page.open_run_with(include_str!("../samples/interleaving/LateFailure.java"), json!({"schedule": "default"})).await;
    page.click(".finding .button").await;
    page.find(".weave .failure.current").await;
    assert_eq!(page.text(OPEN_TAB).await, "Interleaving");
    assert!(page.texts(".deed").await.contains(&"write total = 600000".to_owned()));
    assert_eq!(page.console_errors(), [""; 0]);
}
