//! What the other tests rely on in either browser.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::Page;

#[tokio::test]
async fn the_window_has_its_size_and_a_pages_errors_are_noticed() {
    let page = Page::new().await;
    page.open("/api/v1/docs").await;
    assert_eq!(page.execute("return [innerWidth, innerHeight]", json!(null)).await, json!([1280, 720]));
    // The viewer's own code throws if it is started on something that is no module.
    let fail = "console.error('logged');
        return import('/static/generated/hotglass.js').then(module => void setTimeout(module.initSync, 0, { module: 1 }))";
    page.execute(fail, json!(null)).await;
    let mut errors = Vec::new();
    for _ in 0..1200 {
        errors.extend(page.console_errors().iter().map(ToString::to_string));
        if errors.len() >= 2 {
            break;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    assert!(errors.len() == 2 && errors[0].contains("logged") && errors[1].contains("TypeError"), "{errors:?}");
}

#[tokio::test]
async fn a_read_waits_for_drawing_that_was_put_off() {
    let page = Page::new().await;
    page.open("/w/uncontended-lock").await;
    let start = page.seq().await;
    page.draw_late().await;
    page.press(Key::Right).await;
    assert!(page.seq().await > start);
}
