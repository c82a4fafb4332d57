//! Traces that are too long for the page to fold by itself.

use std::fs;
use std::path::Path;

use crate::page::{Page, hotglass};

const PROGRAM: &str = r#"public class Often {
    public static void main(String[] args) {
        Object first = new Object(), last = new Object();
        for (int i = 0; i < 2500; i++) synchronized (first) {}
        synchronized (last) { System.out.println("done"); }
    }
}"#;

#[tokio::test]
async fn a_long_trace_opens_whole_from_a_file_and_from_an_export_and_in_part_if_damaged() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Often.java"), PROGRAM).unwrap();
    for line in ["run Often.java --library minimal --tier baseline --trace t.hgt", "export t.hgt --to html -o t.html"] {
        assert!(hotglass().current_dir(&folder).args(line.split(' ')).output().unwrap().status.success());
    }
    let page = Page::new().await;
    open(&page, &folder.path().join("t.hgt")).await;
    let last = go_to_end(&page).await;
    assert!(last > 50_000, "the page would fold {last} events itself");

    page.open_address(&format!("file://{}", folder.path().join("t.html").display())).await;
    assert_eq!(go_to_end(&page).await, last);
    assert_eq!(page.console_errors(), [""; 0]);

    let mut bytes = fs::read(folder.path().join("t.hgt")).unwrap();
    let late = bytes.len() * 19 / 20;
    bytes[late] ^= 1;
    fs::write(folder.path().join("damaged.hgt"), bytes).unwrap();
    open(&page, &folder.path().join("damaged.hgt")).await;
    assert!(page.text("[role=alert]").await.contains("damaged at byte"));
    assert!(!page.text(".outcome").await.contains("ran to its end"));
}

#[tokio::test]
async fn two_long_traces_are_compared_to_their_ends() {
    let folder = tempfile::tempdir().unwrap();
    for (trace, word) in [("one.hgt", "done"), ("other.hgt", "over")] {
        fs::write(folder.path().join("Often.java"), PROGRAM.replace("done", word)).unwrap();
        let line = format!("run Often.java --library minimal --tier baseline --trace {trace}");
        assert!(hotglass().current_dir(&folder).args(line.split(' ')).output().unwrap().status.success());
    }
    let page = Page::new().await;
    open(&page, &folder.path().join("one.hgt")).await;
    go_to_end(&page).await;
    page.click(".compare").await;
    page.find(".popover input[type=file]")
        .await
        .send_keys(folder.path().join("other.hgt").to_str().unwrap())
        .await
        .unwrap();
    let parting = page.text(".first-difference").await;
    assert!(parting.contains("done") && parting.contains("over"), "{parting}");
}

async fn open(page: &Page, file: &Path) {
    page.open("/open").await;
    page.find(".open-file input").await.send_keys(file.to_str().unwrap()).await.unwrap();
}

async fn go_to_end(page: &Page) -> u64 {
    page.until("return document.querySelector('.outcome')?.textContent.includes('ran to its end')").await;
    page.press(fantoccini::key::Key::End).await;
    assert_eq!(page.text(".header h2").await, "last");
    page.seq().await
}
