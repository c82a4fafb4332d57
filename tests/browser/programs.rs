//! Runs and files that have no story, and what the viewer says when it cannot show one.

use std::fs;

use crate::page::{Page, hotglass};

#[tokio::test]
async fn a_deadlock_is_shown_with_its_cycle_and_markup_stays_text() {
    let page = Page::new().await;
    page.open_run(&include_str!("../samples/Deadlock.java").replace("\"bob\"", "\"<i>bob</i>\"")).await;
    page.click(".finding button").await;

    let cycle = page.text(".deadlock").await;
    assert!(cycle.contains("alice wants knife, which <i>bob</i> holds"), "{cycle}");
    assert!(cycle.contains("<i>bob</i> wants fork, which alice holds"), "{cycle}");
    assert!(!page.has("i").await);
    assert!(page.text(".machine").await.contains("interpreted"));

    for (object, queued) in [("fork", "<i>bob</i>"), ("knife", "alice")] {
        page.find(".chooser").await.select_by_label(&format!("Stay on {object}")).await.unwrap();
        assert_eq!(page.text(".header h2").await, object);
        assert_eq!(page.text("[data-field=cxq] dd").await, queued);
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_trace_file_opens_even_if_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, cut, other] = ["whole.hgt", "cut.hgt", "other.hgt"].map(|name| folder.path().join(name));
    assert!(hotglass().args(["walkthrough", "wait-notify", "--trace"]).arg(&whole).status().unwrap().success());
    let bytes = fs::read(&whole).unwrap();
    fs::write(&cut, &bytes[..bytes.len() - 1]).unwrap();
    fs::write(&other, "class Main {}").unwrap();

    let page = Page::new().await;
    let open = async |file: &std::path::Path| {
        page.open("/open").await;
        page.find(".open-file input").await.send_keys(file.to_str().unwrap()).await.unwrap();
    };
    open(&whole).await;
    assert_eq!(page.text(".header h2").await, "mailbox");
    assert!(page.text(".outcome").await.contains("ran to its end"));

    open(&cut).await;
    assert!(page.text("[role=alert]").await.contains("cut short"));
    assert_eq!(page.text(".header h2").await, "mailbox");

    open(&other).await;
    assert!(page.text(".notice [role=alert]").await.contains("not a Hotglass trace"));
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_missing_walkthrough_and_a_lost_connection_are_explained() {
    let mut page = Page::new().await;
    page.open("/w/no-such-thing").await;
    assert!(page.text("[role=alert]").await.contains("no-such-thing"));

    page.awaits_trace = false;
    page.open_run(include_str!("../samples/Endless.java")).await;
    assert!(page.text(".outcome").await.contains("still arriving"));
    assert!(page.has(".view[aria-busy=true]").await);
    page.stop_server();
    page.awaits_trace = true;
    assert!(page.text("[role=alert]").await.contains("connection to the server was lost"));
    assert!(page.has(".screen").await, "what had arrived is still shown");
}
