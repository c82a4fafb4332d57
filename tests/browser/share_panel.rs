//! What the Share panel shows of an upload, and that it loses no link, token or note.

use std::fs;

use fantoccini::key::Key;
use hotglass_trace::file::Decoder;
use hotglass_trace::record::Record;
use serde_json::{Value, json};

use crate::page::{Page, hotglass};

const DEADLOCK: &[u8] = include_bytes!("../traces/v1-deadlock.hgt");

/// From now on the page's requests of this method wait for `release()`, or else fail until it is called.
async fn obstruct(page: &Page, method: &str, waits: bool) {
    let script = "const [method, waits] = arguments[0], send = window.fetch;
        const released = new Promise(resolve => window.release = () => resolve(window.fetch = send));
        window.fetch = (request, ...rest) => request.method != method ? send(request, ...rest)
            : waits ? released.then(() => send(request)) : Promise.reject(new window.TypeError('offline'));";
    page.execute(script, json!([method, waits])).await;
}

async fn release(page: &Page) {
    page.execute("release()", Value::Null).await;
}

async fn open_panel(page: &Page) {
    page.click(".share:enabled").await;
    page.find(".sharing textarea").await;
}

async fn add_note(page: &Page, text: &str) {
    page.find(".sharing textarea").await.send_keys(text).await.unwrap();
    page.click(".add-note").await;
}

/// Through the API, as another program would.
async fn upload(page: &Page) -> Value {
    page.open("/").await;
    let script = "return fetch('/api/v1/traces', { method: 'POST', body: new Uint8Array(arguments[0]),
        headers: { 'content-type': 'application/octet-stream' } }).then(answer => answer.json())";
    page.execute(script, json!(DEADLOCK)).await
}

fn link_of(receipt: &Value) -> String {
    format!("{}?share={}", receipt["url"].as_str().unwrap(), receipt["share"].as_str().unwrap())
}

/// The notes that the server has for the share, or `null` if it has no such share.
async fn stored_notes(page: &Page, link: &str) -> Value {
    let script = "const { pathname, searchParams } = new URL(arguments[0]);
        return fetch(`/api/v1/traces/${pathname.slice(3)}/shares/${searchParams.get('share')}`)
            .then(answer => answer.json()).then(share => share.notes ?? null)";
    page.execute(script, json!(link)).await
}

#[tokio::test]
async fn the_link_and_the_remove_button_outlast_the_panel_a_failed_removal_and_the_page() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    open_panel(&page).await;
    obstruct(&page, "POST", true).await;
    page.click(".upload").await;
    page.find(".uploading").await;
    page.click(".share").await;
    assert!(!page.has(".sharing").await);
    release(&page).await;
    page.until("return document.querySelector('.share').textContent == 'Share…'").await;
    page.click(".share").await;
    let link = page.value(".share-link").await;

    obstruct(&page, "DELETE", false).await;
    page.click(".remove-share").await;
    assert!(page.text(".sharing .alert").await.contains("not removed"));
    assert!(page.value(".share-link").await == link && page.has(".remove-share:enabled").await);

    page.reload().await;
    open_panel(&page).await;
    assert!(page.text(".own-share summary").await.contains("this trace"));
    page.open("/open").await;
    page.click(".own-share summary").await;
    assert_eq!(page.value(".listed-link").await, link);
    page.click(".remove-listed").await;
    page.find(".news").await;
    assert!(!page.has(".own-share").await && stored_notes(&page, &link).await.is_null());
}

#[tokio::test]
async fn a_delete_token_is_taken_from_the_reader_or_from_what_version_0_1_stored() {
    let page = Page::new().await;
    let (stored, entered) = (upload(&page).await, upload(&page).await);
    page.execute("localStorage['hotglass-share-' + arguments[0].share] = JSON.stringify(arguments[0])", stored.clone())
        .await;
    page.open_address(&link_of(&entered)).await;
    open_panel(&page).await;
    assert_eq!(page.value(".listed-link").await, link_of(&stored));
    assert!(!page.has(".remove-share").await);

    page.click(".claim summary").await;
    let token = page.find(".claim-token").await;
    token.send_keys("wrong").await.unwrap();
    token.send_keys(&Key::Enter.to_string()).await.unwrap();
    assert!(page.text(".claim .alert").await.contains("no share"));
    token.clear().await.unwrap();
    token.send_keys(&format!(" {},", entered["delete_token"])).await.unwrap();
    token.send_keys(&Key::Enter.to_string()).await.unwrap();
    page.click(".remove-share").await;
    page.find(".news").await;
    assert!(stored_notes(&page, &link_of(&entered)).await.is_null());

    // A share that was removed elsewhere stays in the list until the reader lets it go.
    let remove = "return fetch(`/api/v1/traces/${arguments[0].id}?delete_token=${arguments[0].delete_token}`,
        { method: 'DELETE' }).then(answer => answer.status)";
    assert_eq!(page.execute(remove, stored).await, 204);
    page.open("/open").await;
    page.click(".own-share summary").await;
    page.click(".remove-listed").await;
    page.click(".forget-share").await;
    page.find(".own-shares:not(:has(.own-share))").await;
}

#[tokio::test]
async fn a_typed_note_keeps_its_text_and_its_event() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    open_panel(&page).await;
    let first = page.seq().await;
    add_note(&page, "added").await;
    page.find(".sharing textarea").await.send_keys("typed").await.unwrap();
    page.click(".share").await;
    page.click(".step-forward").await;
    page.reload().await;
    page.click(".step-forward").await;
    open_panel(&page).await;
    assert!(page.seq().await > first && page.value(".sharing textarea").await == "typed");

    page.click(".upload").await;
    let link = page.value(".share-link").await;
    assert_eq!(
        stored_notes(&page, &link).await,
        json!([{"seq": first, "text": "added"}, {"seq": first, "text": "typed"}])
    );
    assert_eq!(page.value(".sharing textarea").await, "");
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn notes_on_ones_own_share_are_saved_or_said_not_to_be() {
    let page = Page::new().await;
    page.open("/w/contention").await;
    open_panel(&page).await;
    add_note(&page, "first").await;
    obstruct(&page, "PUT", false).await;
    page.click(".upload").await;
    page.find(".unsaved").await;
    let link = page.value(".share-link").await;
    assert!(page.text(".share").await == "Not saved" && stored_notes(&page, &link).await == json!([]));
    release(&page).await;
    page.click(".save-notes").await;
    page.find(".saved").await;

    let earlier = page.open_tab(link.strip_prefix(&page.origin).unwrap()).await;
    open_panel(&page).await;
    add_note(&page, "second").await;
    page.find(".saved").await;
    // This tab does not know of the second note, and must not wipe it.
    page.switch_to(earlier).await;
    page.click(".sharing .remark .link").await;
    page.until("return document.querySelector('.sharing .remarks')?.textContent.includes('second')").await;
    assert_eq!(stored_notes(&page, &link).await, json!([{"seq": page.seq().await, "text": "second"}]));
}

async fn uploaded_bytes(page: &Page) -> Vec<u8> {
    let download = "return fetch(`/api/v1/traces/${new URL(arguments[0]).pathname.slice(3)}/file`)
        .then(answer => answer.arrayBuffer()).then(bytes => [...new Uint8Array(bytes)])";
    serde_json::from_value(page.execute(download, json!(page.value(".share-link").await)).await).unwrap()
}

/// Uploads the trace, and checks that each text in what the server then has was on show. Gives the sections' text.
async fn look_through_and_upload(page: &Page) -> Vec<String> {
    page.click(".show-contents").await;
    page.find(".upload-contents details").await;
    while page.has(".upload-contents .more").await {
        page.execute("document.querySelector('.upload-contents .more').click()", Value::Null).await;
    }
    let sections = page.texts(".upload-contents details").await;
    let shown = sections.concat();
    page.click(".close-contents").await;
    page.click(".upload").await;

    let (mut decoder, mut values) = (Decoder::default(), Vec::new());
    decoder.feed(&uploaded_bytes(page).await);
    values.extend(std::iter::from_fn(|| decoder.next_record().unwrap()).map(|record: Record| json!(record)));
    assert!(values.len() > 20);
    while let Some(value) = values.pop() {
        match value {
            Value::String(text) => text.lines().for_each(|line| assert!(shown.contains(line), "{line} was not shown")),
            Value::Array(items) => values.extend(items),
            Value::Object(fields) => values.extend(fields.into_values()),
            _ => {}
        }
    }
    sections
}

fn section<'a>(sections: &'a [String], title: &str) -> &'a str {
    sections.iter().find(|section| section.starts_with(title)).unwrap_or_else(|| panic!("no section {title}"))
}

#[tokio::test]
async fn every_text_of_a_run_is_shown_before_it_is_uploaded() {
    let folder = tempfile::tempdir().unwrap();
    let source = r#"class Greeter { public static void main(String[] names) { // <b>a remark</b>
        Thread.currentThread().setName(names[0].toUpperCase());
        synchronized (names) { for (int i = 0; i < 600; i++) System.out.println(names[0] + i); } } }"#;
    fs::write(folder.path().join("Greeter.java"), source).unwrap();
    let run =
        hotglass().current_dir(&folder).args(["run", "--trace", "t.hgt", "Greeter.java", "--", "sesame"]).output();
    assert!(run.unwrap().status.success());
    let page = Page::new().await;
    page.open("/open").await;
    page.find(".paste").await;
    page.drop_file("t.hgt", &fs::read(folder.path().join("t.hgt")).unwrap()).await;
    open_panel(&page).await;
    page.find(".sharing textarea").await.send_keys("only typed").await.unwrap();

    let sections = look_through_and_upload(&page).await;
    assert!(section(&sections, "Notes").contains("only typed"));
    assert!(section(&sections, "Source code of Greeter.java").contains("<b>a remark</b>"));
    assert!(section(&sections, "Arguments").contains("sesame"));
    assert!(section(&sections, "Output").contains("sesame599"));
    assert!(section(&sections, "Other texts in the events").contains("SESAME"));
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn every_text_of_an_import_is_shown_and_its_environment_only_if_it_is_sent() {
    let crash = include_str!("../../static/samples/hs_err.log").replace("-Xbatch", "-Dkey=hunter2");
    let page = Page::new().await;
    for opts_in in [false, true] {
        page.open("/open").await;
        page.find(".paste").await;
        page.drop_file("hs_err_pid7.log", crash.as_bytes()).await;
        open_panel(&page).await;
        if opts_in {
            page.click(".opt-in input").await;
        }
        page.click(".show-contents").await;
        page.find(".upload-contents details").await;
        page.find(".upload-contents input").await.send_keys("HUNTER2").await.unwrap();
        page.find(if opts_in { ".upload-contents details[open]:only-of-type" } else { ".not-found" }).await;
        page.click(".close-contents").await;

        let sections = look_through_and_upload(&page).await;
        assert!(section(&sections, "Lines of hs_err_pid7.log").contains("SIGSEGV"));
        assert_eq!(sections.concat().contains("hunter2"), opts_in);
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_chunk_that_the_viewer_cannot_show_is_not_uploaded() {
    let crc = |bytes: &[u8]| crc32fast::hash(bytes).to_le_bytes();
    // An LZ4 block of six literals, in a chunk of an unknown kind that follows the file's preamble.
    let payload = b"\x60secret";
    let frame = [&b"X"[..], &7_u32.to_le_bytes(), &6_u32.to_le_bytes(), &crc(payload)].concat();
    let trace = [&DEADLOCK[..12], &frame, &crc(&frame), payload, &DEADLOCK[12..]].concat();
    let page = Page::new().await;
    page.open("/open").await;
    page.find(".paste").await;
    page.drop_file("newer.hgt", &trace).await;
    open_panel(&page).await;
    page.click(".upload").await;
    assert!(!uploaded_bytes(&page).await.windows(6).any(|bytes| bytes == b"secret"));
}
