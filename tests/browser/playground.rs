//! Editing a program in the page.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::Page;

const EDITOR: &str = "document.querySelector('java-editor')";

async fn type_at_start(page: &Page, text: &str) {
    page.until(&format!("return {EDITOR}?.value?.length > 0")).await;
    page.execute(&format!("{EDITOR}.shadowRoot.querySelector('[contenteditable]').focus()"), json!(null)).await;
    for key in text.chars() {
        page.press(key).await;
    }
}

#[tokio::test]
async fn an_edited_program_runs_survives_a_reload_and_opens_from_its_link_in_a_fresh_browser() {
    let page = Page::new().await;
    page.open("/playground").await;
    assert_eq!(page.text(".output").await, "count = 2\n");

    type_at_start(&page, "oops ").await;
    page.click(".run").await;
    assert!(page.text(".desk [role=alert]").await.contains("Main.java:1: error"));
    page.until(&format!("return {EDITOR}.shadowRoot.querySelector('.wrong + .message') != null")).await;
    assert_eq!(page.console_errors().len(), 1, "the browser logs the 422");

    page.open("/playground").await;
    // The draft has the mistake, which this turns into a comment.
    type_at_start(&page, &format!("/*{}*/", Key::Right.repeat(4))).await;
    page.find(".fields select").await.select_by_label("JDK 8").await.unwrap();
    page.click(".run").await;
    page.find(".share:enabled").await;

    page.click(".output span").await;
    let moment = page.seq().await;
    page.until(&format!("return {EDITOR}.shadowRoot.querySelector('.current')?.textContent.includes('println')")).await;
    page.click(".share").await;
    page.click(".upload").await;
    let link = page.find(".share-link").await.prop("value").await.unwrap().unwrap();

    let fresh = Page::new().await;
    fresh.open_address(&link).await;
    fresh.find(&format!(".counter[data-seq='{moment}']")).await;
    assert!(fresh.text(".report .caption").await.contains("JDK 8"));
    assert!(fresh.text(".source").await.contains("/*oops*/"));
    assert_eq!(fresh.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_case_opens_in_the_playground_and_exploring_an_edit_of_it_finds_the_defect() {
    let page = Page::new().await;
    page.open("/w/jdk-8077392").await;
    page.click(".edit").await;
    assert!(page.text(".playground .finding").await.contains("stranded monitor"));
    type_at_start(&page, &Key::Enter.repeat(2)).await;
    page.click(".settings .link").await;
    page.click(".explore").await;
    assert!(page.text(".origin").await.contains("The search found"));
    assert!(page.text(".playground .finding").await.contains("stranded monitor"));

    page.click(".run-compare").await;
    assert_eq!(page.text(".rival").await, "The previous run");
    page.click(".rival").await;
    page.find(".comparison .pair").await;
    assert_eq!(page.console_errors(), [""; 0]);
}
