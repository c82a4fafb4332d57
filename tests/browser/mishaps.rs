//! The playground when the program, the reader's input or the server goes wrong.

use fantoccini::key::Key;
use serde_json::json;

use crate::page::Page;
use crate::playground::{open_program, type_at_start};

const ENDLESS: &str = include_str!("../samples/Endless.java");

/// Waits until the editor has a message with `phrase` under a line with `code`.
async fn marked(page: &Page, code: &str, phrase: &str) {
    let (code, phrase) = (json!(code), json!(phrase));
    page.until(&format!(
        "return [...document.querySelector('java-editor').shadowRoot?.querySelectorAll('.wrong') ?? []]
            .filter(it => getComputedStyle(it, '::after').content != 'none')
            .some(it => it.dataset.errors.includes({phrase}) && it.textContent.includes({code}))"
    ))
    .await;
}

fn program(body: &str) -> String {
    format!("class Main {{\n  public static void main(String[] a) throws Exception {{\n{body}\n  }}\n}}\n")
}

#[tokio::test]
async fn stop_ends_a_loop_that_records_nothing_and_names_its_line() {
    let mut page = Page::new().await;
    page.awaits_trace = false;
    open_program(&page, "Main.java", &program("System.out.println(1);\nlong n = 0;\nwhile (n >= 0) n++;")).await;
    page.find(".output").await;
    // The worker tells where it is only every few milliseconds.
    page.execute("return new Promise(resolve => setTimeout(resolve, 1000))", json!(null)).await;
    page.click(".stop").await;
    page.awaits_trace = true;
    marked(&page, "while (n >= 0)", "Stopped here").await;
    assert_eq!(page.text("[role=tab][aria-selected=true]").await, "Stack trace");
    assert_eq!(page.text(".trouble .meant").await, "5while (n >= 0) n++;");
    assert!(!page.has(".stop").await);
    page.until("return fetch('/api/v1/health').then(it => it.json()).then(it => it.unfinished == 0)").await;
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn an_exception_its_cause_and_a_missing_class_are_marked_and_explained() {
    let page = Page::new().await;
    let body = "try { Integer.parseInt(\"<i>\"); }\ncatch (Exception e) { throw new IllegalStateException(e); }";
    open_program(&page, "Main.java", &program(body)).await;
    marked(&page, "throw new", "IllegalStateException").await;
    marked(&page, "parseInt", "Caused by: java.lang.NumberFormatException").await;
    assert!(page.text(".trouble h2").await.contains("<i>") && !page.has("i").await);
    assert_eq!(page.texts(".trouble .own > code").await, ["at Main.main(Main.java:4)", "at Main.main(Main.java:3)"]);
    type_at_start(&page, " ").await;
    page.until("return !document.querySelector('java-editor').shadowRoot.querySelector('[data-errors], .wrong')").await;

    for (code, phrase) in
        [("Class.forName(\"no.Such\");", "no.Such"), ("new java.net.Socket().setSoTimeout(1);", "socket")]
    {
        open_program(&page, "Main.java", &program(code)).await;
        marked(&page, code, phrase).await;
        assert!(page.text(".trouble h2").await.contains(phrase));
        assert!(page.text(".trouble .meant").await.contains(code));
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_searchs_compile_errors_are_marked_and_a_bad_seed_is_refused() {
    let page = Page::new().await;
    page.open("/playground").await;
    page.find(".share:enabled").await;
    for button in [".explore", ".find-schedule"] {
        type_at_start(&page, "oops ").await;
        page.click(button).await;
        page.until(
            "return !document.querySelector('.search') && !document.querySelector('.desk [role=status]').textContent",
        )
        .await;
        marked(&page, "oops", "Error: ").await;
        assert!(page.text(".outdated-notice").await.contains("could not be run"));
    }

    let seed = page.find("[data-field=Seed] input").await;
    seed.send_keys(&format!("x{}", Key::Tab)).await.unwrap();
    assert!(page.text(".bad-seed").await.contains("whole number"));
    assert!(!page.has(".find-schedule:enabled").await);
    assert!(page.value("[data-field=Seed] input").await.contains('x'));
    assert!(page.has(".run:disabled").await && page.has(".explore:disabled").await);
    seed.send_keys(&format!("{}{}7", Key::End, Key::Backspace)).await.unwrap();
    page.find(".run:enabled").await;
    assert!(!page.has(".bad-seed").await);
}

#[tokio::test]
async fn mending_a_line_above_its_message_changes_nothing_else() {
    let page = Page::new().await;
    let source = |end: &str| format!("class Main {{ int x = 1{end}\nstatic int y;\n}}\n");
    open_program(&page, "Main.java", &source("")).await;
    marked(&page, "int x", "';' expected").await;
    type_at_start(&page, &format!("{};", Key::End)).await;
    assert_eq!(page.value("java-editor").await, source(";"));
}

#[tokio::test]
async fn a_long_output_can_be_read_to_its_end() {
    let page = Page::new().await;
    let source = program("for (int i = 1; i <= 1000; i++) System.out.println(i);");
    page.open_run_with(&source, json!({"library": "minimal"})).await;
    page.find(".share:enabled").await;
    page.click(".read-output").await;
    assert_eq!(
        page.text(".whole-output[open] pre").await,
        (1..=1000).map(|line| format!("{line}\n")).collect::<String>()
    );
    page.press(Key::Escape).await;
    page.until("return !document.querySelector('.whole-output')").await;
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn trying_again_works_once_the_server_is_back() {
    let mut page = Page::new().await;
    page.awaits_trace = false;
    for is_in_playground in [true, false] {
        if is_in_playground {
            open_program(&page, "Endless.java", ENDLESS).await
        } else {
            page.open_run(ENDLESS).await
        }
        page.find(".output").await;
        page.stop_server();
        assert!(page.text(".page > .alert").await.contains("was lost"));
        if is_in_playground {
            page.click(".run").await;
            assert!(page.text(".desk > .alert").await.contains("cannot be reached"));
        }
        page.restart_server(&[]);
        page.click(".page > .alert button").await;
        page.until("return document.querySelector('.outcome')?.textContent.includes('still arriving')").await;
        assert!(!page.has(".alert").await);
        if is_in_playground {
            page.click(".stop").await;
            page.find(".trouble").await;
        }
    }
}
