//! A real JVM's files in the viewer.

use std::fs;

use serde_json::json;

use crate::page::Page;

async fn paste(page: &Page, text: &str) {
    page.open("/open").await;
    page.find(".paste").await;
    let script = "const field = document.querySelector('.paste');
        field.value = arguments[0];
        field.dispatchEvent(new InputEvent('input', { bubbles: true }));";
    page.execute(script, json!(text)).await;
    page.click(".explain:enabled").await;
}

#[tokio::test]
async fn every_sample_shows_findings_that_lead_to_their_lines() {
    let page = Page::new().await;
    page.open("/open").await;
    page.find(".sample").await;
    let samples = page.properties(".sample", "href").await;
    assert!(samples.len() >= 9);
    for sample in samples {
        page.open_address(&sample).await;
        let line = page.text(".findings > li:last-child .cite").await;
        page.click(".findings > li:last-child .cite").await;
        assert_eq!(page.text(".file-lines .current .number").await, line, "{sample}");
        assert!(page.text(".sheet").await.len() > 40, "{sample}");
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn each_kind_opens_on_its_answer() {
    let page = Page::new().await;
    let answers: [(&str, &[(&str, &str)]); 7] = [
        ("recordings/deadlock-jdk11.jfr.gz", &[(".overview", "eadlock")]),
        ("logs/gc-parallel-thrashing.log", &[(".overview", "The heap is full"), (".gc-log .figures", "426.9")]),
        ("threads/convoy-twice-jdk17.txt", &[(".overview", "held up by customs"), (".busy-thread", "pricer")]),
        ("threads/dump-to-file-jdk25.json", &[(".wait-cycle", "v-cashier")]),
        ("crashes/jni-null-jdk21.log", &[(".headline h2", "A null pointer"), (".particulars", "Till.nullField")]),
        ("logs/logcompilation-jdk8.xml", &[(".refusals", "Orders$Fee::of")]),
        ("logs/cds-jdk25-changed-jar.log", &[(".rejection", "another size or timestamp")]),
    ];
    for (file, texts) in answers {
        page.open("/open").await;
        page.find(".paste").await;
        let bytes = fs::read(format!("{}/../../tests/evidence/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        page.drop_file("file", &bytes).await;
        for (selector, text) in texts {
            let found = page.text(selector).await;
            assert!(found.contains(text), "{file}: {found}");
        }
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_pasted_crash_is_uploaded_only_when_shared_and_without_its_command_line() {
    let crash = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../static/samples/hs_err.log")).unwrap();
    let crash = crash.replace("-Xbatch", "-Dkey=hunter2").replace("\"main\"", "\"<img src=x>\"");
    let page = Page::new().await;
    for opts_in in [false, true] {
        paste(&page, &crash).await;
        assert!(page.text(".environment").await.contains("hunter2"));
        let requests = "return performance.getEntriesByType('resource').filter(it => it.name.includes('/api/')).length";
        assert_eq!(page.execute(requests, json!(null)).await, 0);
        page.click(".share").await;
        if opts_in {
            page.click(".opt-in input").await;
        }
        page.click(".upload").await;
        let link = page.value(".share-link").await;

        page.open_address(&link).await;
        assert!(page.text(".particulars").await.contains("<img src=x>") && !page.has("img").await);
        assert_eq!(page.has(".environment").await, opts_in);
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn unrelated_text_is_refused_and_not_lost() {
    let page = Page::new().await;
    paste(&page, "milk, eggs").await;
    assert!(page.text("[role=alert]").await.contains("thread dumps"));
    page.click(".back").await;
    assert_eq!(page.value(".paste").await, "milk, eggs");

    page.open("/decode?word=0x7f08f0014805&profile=jdk8").await;
    assert!(page.text(".reading").await.contains("Biased to the thread at 0x7f08f0014800"));
}
