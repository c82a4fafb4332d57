//! The panes' sizes, a phone's screen, and the panels that cover the picture.

use fantoccini::key::Key;
use serde_json::{Value, json};

use crate::page::Page;

/// Its argument is the smallest size of text that it accepts.
const MEASURE: &str = include_str!("overflow.js");

/// What is cut off, or overlaps.
pub async fn faults(page: &Page) -> Vec<String> {
    serde_json::from_value(page.execute(MEASURE, Value::Null).await).unwrap()
}

async fn size(page: &Page, selector: &str) -> (f64, f64) {
    let (.., width, height) = page.find(selector).await.rectangle().await.unwrap();
    (width, height)
}

#[tokio::test]
async fn panes_are_resized_folded_and_enlarged_and_stay_so() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    page.open_step("The second thread's swap fails").await;
    let (seq, usual) = (page.seq().await, size(&page, ".views").await);

    page.find("[data-pane=side] .divider").await.send_keys(&Key::Left.to_string()).await.unwrap();
    let wider = size(&page, ".views").await;
    assert!(wider.0 > usual.0 && page.seq().await == seq);

    let source = size(&page, ".source").await.1;
    page.click(".machine .fold-pane").await;
    assert!(size(&page, ".source").await.1 > source + 100.0);
    page.click("[data-pane=timeline] .fold-pane").await;
    let taller = size(&page, ".views").await;
    assert!(taller.1 > usual.1 + 50.0);
    page.reload().await;
    assert_eq!(size(&page, ".views").await, taller);

    page.click(".views .enlarge").await;
    assert!(size(&page, ".views").await.0 > 1200.0);
    page.press(Key::Escape).await;
    page.click(".source .enlarge").await;
    assert_eq!(size(&page, ".source").await, size(&page, ".code").await);
    page.press(Key::Escape).await;
    assert_eq!(size(&page, ".views").await, taller);
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn the_editor_keeps_the_width_that_it_is_given() {
    let page = Page::new().await;
    page.open("/playground").await;
    let usual = size(&page, ".desk").await.0;
    page.find(".desk > .divider").await.send_keys(&Key::Right.to_string()).await.unwrap();
    let wider = size(&page, ".desk").await.0;
    page.reload().await;
    assert!(wider > usual && size(&page, ".desk").await.0 == wider);
}

#[tokio::test]
async fn every_panel_closes_with_escape_or_a_click_outside() {
    let page = Page::new().await;
    page.open("/w/uncontended-lock").await;
    let is_closed = "return !document.querySelector('.popover, :popover-open')";
    for opener in [".provenance .opener", ".choose-agents", ".compare", ".share:enabled", ".help", ".term"] {
        for by_key in [true, false] {
            page.click(opener).await;
            page.find(".popover, :popover-open").await;
            if by_key {
                page.press(Key::Escape).await
            } else {
                page.click(".counter").await
            }
            page.until(is_closed).await;
        }
    }
    page.click(".provenance .opener").await;
    page.click(".provenance .close").await;
    page.until(is_closed).await;
}

#[tokio::test]
async fn in_a_small_laptops_window_the_headers_states_give_way_to_the_picture() {
    let page = Page::new().await;
    page.resize([1366, 650]).await;
    for (path, shown) in [("contention", ".diagram svg"), ("deflation-race?step=last", ".state-list")] {
        page.open(&format!("/w/{path}")).await;
        page.until(&format!("return document.querySelector('{shown}')?.checkVisibility()")).await;
        page.execute("return document.fonts.ready.then(() => null)", Value::Null).await;
        assert_eq!(faults(&page).await, [""; 0], "{path}");
    }
}

/// A browser's window cannot be as narrow as a phone, but a frame can.
#[tokio::test]
async fn on_a_phone_each_view_reflows_and_can_be_read() {
    let page = Page::new().await;
    let mut found = Vec::new();
    page.open("/glossary").await;
    page.find(".glossary").await;
    let open = "document.querySelector('iframe')?.remove();
        document.body.prepend(Object.assign(document.createElement('iframe'), { src: arguments[0], style: 'flex:none;width:375px;height:667px' }))";
    let measure = format!("const document = frames[0].document; {MEASURE}");
    for id in [
        "jdk-8077392",
        "lost-update",
        "pinning",
        "jdk-8155257",
        "g1-marking",
        "deoptimization",
        "aot-cache",
        "jdk-8173361",
    ] {
        page.execute(open, json!(format!("/w/{id}?step=last"))).await;
        page.until("return !!frames[0].document.querySelector('.steps > .current:last-child')").await;
        page.execute("return frames[0].document.fonts.ready.then(() => null)", Value::Null).await;
        let faults = page.execute(&measure, json!(12)).await;
        found.extend(faults.as_array().unwrap().iter().map(|fault| format!("{id}: {fault}")));
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
