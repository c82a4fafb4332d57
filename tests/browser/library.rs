//! Programs on the JDK's library, in the page.

use crate::page::Page;
use crate::playground::{open_program, type_at_start};

const ECHO: &str = "class Echo { public static void main(String[] a) { \
    System.out.println(new java.util.Scanner(System.in).tokens().count() + \" words\"); } }";

#[tokio::test]
async fn the_playground_has_standard_input_and_names_the_jdk() {
    let page = Page::new().await;
    open_program(&page, "Echo.java", ECHO).await;
    page.until("return document.querySelector('.output')?.textContent == '0 words\\n'").await;
    page.click(".standard-input summary").await;
    page.find(".standard-input textarea").await.send_keys("one two\nthree").await.unwrap();
    page.click(".run").await;
    page.until("return document.querySelector('.output')?.textContent == '3 words\\n'").await;
    assert!(page.text(".report .library").await == "With the class library of JDK 17.");
}

#[tokio::test]
async fn an_edited_walkthrough_says_why_it_left_the_minimal_library() {
    let page = Page::new().await;
    page.open("/playground?from=contention").await;
    page.find(".share:enabled").await;
    assert!(!page.has(".report .library").await);
    let class = "class Extra { static { new java.util.Scanner(\"\"); } static void go() {} } ";
    type_at_start(&page, class).await;
    page.click(".run").await;
    page.find(".page.result:not(.outdated) .outcome").await;
    assert!(!page.has(".report .library").await, "nothing uses the new class yet");

    let script = "const editor = document.querySelector('java-editor'), content = editor.shadowRoot.querySelector('[contenteditable]');
        const line = [...content.children].find(line => line.textContent.includes('void main'));
        getSelection().collapse(line, line.childNodes.length); content.focus()";
    page.execute(script, serde_json::json!(null)).await;
    for key in "Extra.go();".chars() {
        page.press(key).await;
    }
    page.click(".run").await;
    assert!(page.text(".report .library").await.contains("lacks java.util.Scanner"));
}

#[tokio::test]
async fn internals_show_the_librarys_own_source() {
    let page = Page::new().await;
    page.open_run("class Main { public static void main(String[] a) { new StringBuffer().append(1); } }").await;
    page.click(".internals input").await;
    let shows_buffer = "return document.querySelector('.source .caption')?.textContent == 'StringBuffer.java'";
    for _ in 0..200 {
        page.press(fantoccini::key::Key::Right).await;
        if page.text(".code").await.contains("StringBuffer.append") {
            break;
        }
    }
    page.until(shows_buffer).await;
    assert!(page.text(".source").await.contains("synchronized StringBuffer append(int i)"));
}
