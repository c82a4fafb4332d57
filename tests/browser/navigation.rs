//! Getting about in a trace: "why?", search, steps along one thing, keys, the address and the glossary.

use fantoccini::key::Key;
use serde_json::{Value, json};

use crate::page::Page;

#[tokio::test]
async fn why_goes_to_the_last_write_of_each_kind_of_value_and_back() {
    let page = Page::new().await;
    for (walkthrough, step, value, answer) in [
        ("contention", "The second thread's swap fails", ".now .asks-why", "alice wrote it with lock cmpxchg"),
        ("contention", "Contention inflates the lock", ".before .value", "wrote it"),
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
        if page.has(".before .asks-why").await {
            page.click(".before .asks-why").await;
        }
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
    page.back().await;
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

async fn reload_in_place(page: &Page) {
    page.until(&format!("return new URLSearchParams(location.search).get('at') == {}", page.seq().await)).await;
    page.reload().await;
}

#[tokio::test]
async fn a_story_out_of_time_order_keeps_its_step_and_the_page_keys_cross_its_runs() {
    let page = Page::new().await;
    page.open("/w/jdk-8077392").await;
    page.open_step("A clue: a slow call after success").await;
    for _ in 0..4 {
        page.press(Key::Left).await;
        assert!(page.text(".story .caption").await.contains("step 2 of"));
    }
    reload_in_place(&page).await;
    assert!(page.text(".story .caption").await.contains("step 2 of"));

    page.open_step("The monitor is stranded").await;
    page.press(Key::PageDown).await;
    page.find(".runs a[aria-current]:last-child").await;
    page.press(Key::PageUp).await;
    page.find(".runs a[aria-current]:first-child").await;
    assert!(page.text(".current > .step-title").await.ends_with("The monitor is stranded"));
}

#[tokio::test]
async fn a_reload_opens_the_view_on_show_after_the_story_has_overruled_a_choice() {
    let page = Page::new().await;
    page.open("/w/jdk-8173361").await;
    page.click("[role=tab]:last-child").await;
    page.open_step("The crash").await;
    assert_eq!(page.text("[role=tab][aria-selected=true]").await, "JVMTI");
    reload_in_place(&page).await;
    assert_eq!(page.text("[role=tab][aria-selected=true]").await, "JVMTI");
}

#[tokio::test]
async fn steps_go_along_a_chosen_thread_and_along_the_object_that_the_heap_view_shows() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    page.find(".step-by").await.select_by_label("Step along this thread").await.unwrap();
    page.find(".along").await.select_by_label("bob").await.unwrap();
    for _ in 0..3 {
        page.click(".step-forward").await;
        let running = page.find(".timeline").await.attr("data-running").await.unwrap().unwrap();
        assert_eq!(page.text(&format!("[data-thread='{running}'] .lane-name")).await, "bob");
    }

    page.open("/w/jdk-8155257").await;
    page.open_step("A hole on a dirty card").await;
    page.find(".step-by").await.select_by_label("Step along this object").await.unwrap();
    for _ in 0..2 {
        page.click(".step-forward").await;
        assert_eq!(page.text(".followed-object h2").await, "due");
        assert!(page.text(".sentence").await.contains("due"));
    }
}

#[tokio::test]
async fn the_search_finds_an_instruction_and_takes_enter_and_escape() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    let start = page.seq().await;
    page.press('/').await;
    page.find(".filter input:focus").await.send_keys("cmpxchg").await.unwrap();
    page.until("return document.querySelector('.event')?.textContent.includes('cmpxchg')").await;
    page.press(Key::Enter).await;
    let first = page.seq().await;
    page.press(Key::Enter).await;
    assert!(start < first && first < page.seq().await);
    assert!(page.text(".event.current .executed").await.starts_with("lock cmpxchg"));
    page.press(Key::Escape).await;
    assert!(page.value(".filter input").await.is_empty() && !page.has(".filter input:focus").await);
}

#[tokio::test]
async fn the_search_gets_the_keys_however_late_its_field_is_drawn() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    page.find(".screen").await;
    page.draw_late().await;
    page.press('/').await;
    page.find(".filter input").await;
    page.until("return document.activeElement.matches('.filter input')").await;
}

#[tokio::test]
async fn the_front_page_scrolls_by_key_and_leads_each_reader_along_a_tour() {
    let page = Page::new().await;
    page.open("/").await;
    page.find(".tour a").await;
    let watch = "window.prevented = []; addEventListener('keydown', event => prevented.push(event.defaultPrevented))";
    page.execute(watch, Value::Null).await;
    // On a busy machine, Chromium can drop a scroll that comes just after the page has grown.
    for press in 0.. {
        page.press(Key::PageDown).await;
        assert_eq!(page.execute("return prevented", Value::Null).await, json!(vec![false; press + 1]));
        if page.execute("return scrollY > 300", Value::Null).await == true {
            break;
        }
        assert!(press < 1000, "the page does not scroll");
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }

    let tours: Vec<Value> = serde_json::from_str(include_str!("../../static/tours.json")).unwrap();
    let stops = tours.iter().flat_map(|tour| tour["walkthroughs"].as_array().unwrap());
    let paths: Vec<String> = stops.map(|id| format!("/w/{}", id.as_str().unwrap())).collect();
    assert_eq!(page.properties(".tour a", "pathname").await, paths);

    let links = page.properties(".tour:first-child a", "href").await;
    page.open_address(&format!("{}&step=last", links[2])).await;
    assert_eq!(page.find(".onward").await.prop("href").await.unwrap().unwrap(), links[3]);
}
