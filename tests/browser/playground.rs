//! Editing a program in the page.

use fantoccini::key::Key;
use serde_json::json;

use crate::driver::Browser;
use crate::page::Page;

const EDITOR: &str = "document.querySelector('java-editor')";
const LOCK_ORDER: &str = include_str!("../samples/schedules/LockOrder.java");
const RACE: &str = "class Main { static int hits; public static void main(String[] a) throws Exception { \
    Thread t = new Thread(() -> hits++); t.start(); hits++; t.join(); } }";

pub async fn type_at_start(page: &Page, text: &str) {
    page.until(&format!("return {EDITOR}?.value?.length > 0")).await;
    page.execute(&format!("{EDITOR}.shadowRoot.querySelector('[contenteditable]').focus()"), json!(null)).await;
    for key in text.chars() {
        page.press(key).await;
    }
}

async fn source(page: &Page) -> String {
    page.until(&format!("return {EDITOR}?.value?.length > 0")).await;
    page.value("java-editor").await
}

/// Waits for the page that `action` leads to, which may have the same address.
async fn leave_by(page: &Page, action: impl Future<Output = ()>) {
    page.execute("document.body.classList.add('left')", json!(null)).await;
    action.await;
    page.find("body:not(.left) java-editor").await;
}

async fn open_other_draft(page: &Page, beginning: &str) {
    page.click(".other-drafts summary").await;
    let index = page.texts(".open-draft code").await.iter().position(|line| line.starts_with(beginning)).unwrap();
    leave_by(page, page.click(&format!(".other-drafts li:nth-child({}) .open-draft", index + 1))).await;
}

pub async fn open_program(page: &Page, name: &str, text: &str) {
    page.open("/").await;
    page.find(".home").await;
    leave_by(page, page.drop_file(name, text.as_bytes())).await;
}

#[tokio::test]
async fn an_edited_program_runs_survives_a_reload_and_opens_from_its_link_in_a_fresh_browser() {
    let page = Page::new().await;
    page.open("/playground").await;
    assert_eq!(page.text(".output").await, "count = 2\n");

    type_at_start(&page, "oops ").await;
    page.click(".run").await;
    assert!(page.text(".desk [role=alert]").await.contains("Main.java:1: error"));
    page.until(&format!("return {EDITOR}.shadowRoot.querySelector('.wrong[data-errors]') != null")).await;
    assert_eq!(page.console_errors().len(), usize::from(Browser::chosen() == Browser::Chromium), "it logs the 422");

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
    let link = page.value(".share-link").await;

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

#[tokio::test]
async fn undo_takes_back_edits_and_never_the_loading_of_the_draft() {
    let page = Page::new().await;
    page.open("/playground").await;
    type_at_start(&page, "/**/").await;
    let draft = source(&page).await;
    page.reload().await;
    type_at_start(&page, "x").await;
    for _ in 0..3 {
        page.press_with_control('z').await;
    }
    assert_eq!(source(&page).await, draft);
    page.open_tab("/playground").await;
    assert_eq!(source(&page).await, draft);
}

#[tokio::test]
async fn each_tab_keeps_its_own_draft_and_a_new_tab_offers_them_all() {
    let page = Page::new().await;
    page.open("/playground").await;
    type_at_start(&page, "/*a*/").await;
    let first = page.open_tab("/playground").await;
    type_at_start(&page, "/*b*/").await;
    // The first tab has made no edit since, and yet has moved its draft out of the way.
    assert!(page.text(".open-draft code").await.starts_with("/*a*/"));

    let second = page.switch_to(first).await;
    page.reload().await;
    type_at_start(&page, "/*c*/").await;
    assert!(source(&page).await.starts_with("/*c*//*a*/public"));
    page.switch_to(second).await;
    page.reload().await;
    assert!(source(&page).await.starts_with("/*b*//*a*/public"));

    page.open_tab("/playground").await;
    assert!(source(&page).await.starts_with("/*c*//*a*/public"));
    open_other_draft(&page, "/*b*/").await;
    assert!(source(&page).await.starts_with("/*b*//*a*/public"));
    assert_eq!(page.texts(".open-draft code").await, ["/*c*//*a*/public class Main {"]);
}

#[tokio::test]
async fn a_dropped_program_opens_as_it_is_and_its_earlier_draft_stays() {
    let page = Page::new().await;
    let saved_on_windows = format!("\u{feff}{}", LOCK_ORDER.replace('\n', "\r\n"));
    open_program(&page, "LockOrder.java", &saved_on_windows).await;
    type_at_start(&page, "/*old*/").await;
    leave_by(&page, page.drop_file("LockOrder.java", saved_on_windows.as_bytes())).await;
    assert_eq!(source(&page).await, LOCK_ORDER);
    page.reload().await;
    assert_eq!(source(&page).await, LOCK_ORDER);

    type_at_start(&page, "/*new*/").await;
    open_other_draft(&page, "/*old*/").await;
    assert_eq!(source(&page).await, format!("/*old*/{LOCK_ORDER}"));
    assert!(page.text(".open-draft code").await.starts_with("/*new*/"));
}

#[tokio::test]
async fn the_drafts_that_version_0_1_stored_are_found() {
    let page = Page::new().await;
    page.open("/").await;
    let draft = |name: &str, source: &str, walkthrough: Option<&str>| {
        let settings = json!({"profile": "jdk8", "seed": 7, "tier": null, "detail": "instructions", "defect": null,
            "aot_trained": false, "flags": [], "arguments": []});
        json!({"source": source, "file_name": "Main.java", "settings": settings, "walkthrough": walkthrough,
            "key": format!("hotglass-draft-{name}")})
    };
    let stored = json!({
        "hotglass-draft-starter": draft("starter", "// starter", None),
        "hotglass-draft-jdk-8077392-": draft("jdk-8077392-", "// case", Some("jdk-8077392")),
        "hotglass-copy-1f2e": draft("1f2e", "// file", None),
        "hotglass-draft-1f2e": draft("1f2e", "// edited file", None),
    });
    let store = "for (const [key, value] of Object.entries(arguments[0])) localStorage[key] = JSON.stringify(value)";
    page.execute(store, stored).await;

    page.open("/playground").await;
    assert_eq!((source(&page).await, page.value("[data-field=Seed] input").await), ("// starter".into(), "7".into()));
    for draft in ["// case", "// edited file", "// starter"] {
        open_other_draft(&page, draft).await;
        assert_eq!(source(&page).await, draft);
    }
    page.open_tab("/playground?copy=1f2e").await;
    assert_eq!(source(&page).await, "// edited file");
}

#[tokio::test]
async fn a_schedule_that_was_found_or_chosen_survives_a_reload() {
    let page = Page::new().await;
    open_program(&page, "LockOrder.java", LOCK_ORDER).await;
    page.click(".explore").await;
    page.find(".origin").await;
    page.reload().await;
    page.find(".share:enabled").await;
    assert!(page.text(".verdict").await.contains("deadlock") && !page.has(".outdated").await);

    page.click(".fixed-schedule .link").await;
    page.click(".outdated-notice button").await;
    page.find(".result:not(.outdated) .screen").await;
    page.click(".share:enabled").await;
    page.click(".be-scheduler").await;
    page.press(Key::Home).await;
    while !page.has(".turn").await {
        page.click(".step-forward").await;
    }
    page.click(".turn").await;
    page.find(".undo").await;
    page.reload().await;
    assert!(page.text(".fixed-schedule").await.contains("your 1 choice"));
    page.click(".be-scheduler").await;
    page.find(".undo").await;
}

#[tokio::test]
async fn an_edit_marks_the_result_as_earlier_and_no_tool_works_on_the_old_code() {
    let page = Page::new().await;
    page.open("/playground").await;
    page.click(".be-scheduler").await;
    page.find(".turns").await;
    page.click(".share:enabled").await;
    let edit = "const { shadowRoot } = document.querySelector('java-editor');
        shadowRoot.querySelector('[contenteditable]').focus();";
    page.execute(edit, json!(null)).await;
    page.press_with_control('a').await;
    page.execute("document.execCommand('insertText', false, arguments[0])", json!(RACE)).await;

    assert!(page.text(".outdated-notice").await.contains("changed the code"));
    assert!(page.has(".be-scheduler:disabled").await && page.has(".share:disabled").await);
    assert!(!page.has(".turns, .sharing").await);
    // The starter cannot fail, so this is a finding in the new code.
    page.click(".find-schedule").await;
    assert!(page.text(".finding").await.contains("lost"));
    assert!(page.text(".source").await.contains("hits++") && !page.has(".outdated").await);

    page.find(".fields select").await.select_by_label("JDK 8").await.unwrap();
    assert!(page.text(".outdated-notice").await.contains("changed the settings"));
    page.click("#tools .compare").await;
    page.find(".rival").await;
    assert!(page.text(".report .caption").await.contains("JDK 8") && !page.has(".outdated").await);

    type_at_start(&page, "oops ").await;
    page.click(".run").await;
    page.find(".desk [role=alert]").await;
    assert!(page.text(".outdated-notice").await.contains("could not be run"));
}

#[tokio::test]
async fn each_example_is_a_click_away_runs_on_the_jdk_and_has_a_draft_of_its_own() {
    let page = Page::new().await;
    page.open("/playground").await;
    let printed = ["{home=2}", "soup\nfish\ncake", "both are done", "455, added by"];
    for (number, printed) in (1..).zip(printed) {
        leave_by(&page, page.click(&format!(".examples a:nth-of-type({number})"))).await;
        page.find(".share:enabled").await;
        assert!(page.text(".output").await.starts_with(printed) && !page.has(".finding").await, "{printed}");
        assert!(page.text(".verdict").await.contains("17"));
    }
    assert_eq!(page.texts(".examples a").await.len(), printed.len());
    type_at_start(&page, "/*mine*/").await;
    leave_by(&page, page.click(".examples a:nth-of-type(3)")).await;
    page.click(".explore").await;
    assert!(page.text(".finding").await.contains("deadlock"));
    leave_by(&page, page.click(".examples a:nth-of-type(1)")).await;
    page.click(".explore").await;
    page.find(".origin").await;
    open_other_draft(&page, "/*mine*/").await;
    assert_eq!(page.text(".examples [aria-current]").await, "Futures");
}
