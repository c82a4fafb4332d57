//! Links, frames, dropped files, and the viewer without its server.

use std::fs;
use std::future::IntoFuture;

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use serde_json::json;
use tower_http::services::ServeDir;

use crate::page::{Page, hotglass};

const MARKUP: &str = "<img src=x onerror=console.error(1)><i>bob</i>";

#[tokio::test]
async fn a_link_opens_at_the_same_event_view_and_selection_with_its_notes_until_it_is_removed() {
    let page = Page::new().await;
    page.open_run(&include_str!("../samples/Deadlock.java").replace("\"bob\"", &format!("\"{MARKUP}\""))).await;
    page.click(".finding button").await;
    page.find(".chooser").await.select_by_label("Stay on knife").await.unwrap();
    page.click(".step-back").await;
    page.click("[role=tab]:last-child").await;
    let moment = page.seq().await;

    page.click(".share").await;
    assert!(page.text(".disclosure").await.contains("the source code of Main.java"));
    page.find(".sharing textarea").await.send_keys(&format!("see {MARKUP}")).await.unwrap();
    page.click(".upload").await;
    let link = page.value(".share-link").await;

    page.open_address(&link).await;
    page.find(&format!(".counter[data-seq='{moment}']")).await;
    assert_eq!(page.text("[role=tab][aria-selected=true]").await, "Events");
    assert_eq!(page.text(".remark.current .words").await, format!("see {MARKUP}"));
    page.click("[role=tab]:first-child").await;
    assert_eq!(page.text(".header h2").await, "knife");
    assert!(!page.has("i, img").await);
    assert_eq!(page.console_errors(), [""; 0]);

    page.click(".share").await;
    page.click(".remove-share").await;
    page.find(".sharing .news").await;
    page.open_address(&link).await;
    assert!(page.text("[role=alert]").await.contains("removed"));
}

#[tokio::test]
async fn a_dropped_file_is_not_uploaded_survives_a_reload_and_can_be_downloaded() {
    let page = Page::new().await;
    page.open("/").await;
    page.find(".home").await;
    let bytes = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/traces/v1-deadlock.hgt")).unwrap();
    page.drop_file("dropped.hgt", &bytes).await;
    assert!(page.text(".finding").await.contains("deadlock"));
    let uploads = "return performance.getEntriesByType('resource').filter(it => it.name.includes('traces')).length";
    assert_eq!(page.execute(uploads, ().into()).await, 0);

    page.click(".finding button").await;
    let moment = page.seq().await;
    page.until(&format!("return location.search.includes('file=') && location.search.includes('at={moment}')")).await;
    page.reload().await;
    page.find(&format!(".counter[data-seq='{moment}']")).await;
    // The page's policy lets no script fetch what a link can download.
    let watch = "const create = URL.createObjectURL; window.offered = {};
        URL.createObjectURL = blob => { const address = create(blob); offered[address] = blob; return address; }";
    page.execute(watch, json!(null)).await;
    page.click(".share:enabled").await;
    page.find(".download[download='dropped.hgt']").await;
    let download =
        "return offered[document.querySelector('.download').href].arrayBuffer().then(it => [...new Uint8Array(it)])";
    assert_eq!(page.execute(download, json!(null)).await, json!(bytes));
    assert_eq!(page.console_errors(), [""; 0]);

    page.open("/open?file=1-gone").await;
    assert!(page.text("[role=alert]").await.contains("this browser does not have it"));
}

#[tokio::test]
async fn an_exported_file_plays_without_any_server() {
    let folder = tempfile::tempdir().unwrap();
    for line in ["walkthrough contention --trace t.hgt", "export t.hgt --to html -o t.html"] {
        assert!(hotglass().current_dir(&folder).args(line.split(' ')).output().unwrap().status.success());
    }
    let mut page = Page::new().await;
    page.stop_server();
    page.open_address(&format!("file://{}", folder.path().join("t.html").display())).await;
    assert_eq!(page.text(".header h2").await, "account");
    let start = page.seq().await;
    page.click(".step-forward").await;
    assert!(page.seq().await > start && !page.has(".share").await);
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_site_works_under_a_sub_path_and_another_site_can_embed_a_trace() {
    let folder = tempfile::tempdir().unwrap();
    assert!(hotglass().arg("site").arg(folder.path()).status().unwrap().success());
    let page = Page::new().await;
    page.open("/w/contention/").await;
    page.click(".next").await;
    page.click(".share").await;
    let frame = format!("<link rel=icon href=data:,>{}", page.value(".page-frame").await);
    let site = Router::new().nest_service("/some/where", ServeDir::new(&folder)).route("/blog", get(Html(frame)));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, site).into_future());

    page.open_address(&format!("{origin}/some/where/")).await;
    page.click("a.walkthrough[href*=jdk-8173361]").await;
    page.click(".runs a:not([aria-current])").await;
    page.find(".runs a[aria-current]:last-child").await;
    page.click(".compare").await;
    page.click(".rival").await;
    page.find(".pair.first-difference").await;
    assert_eq!(page.console_errors(), [""; 0]);

    let top = format!("{origin}/some/where/");
    for (path, ready) in [("", ".home"), ("w/contention/", ".story")] {
        page.open_address(&format!("{top}{path}")).await;
        page.find(ready).await;
        page.drop_file("gc.log", include_bytes!("../../static/samples/gc.log")).await;
        page.find(".evidence").await;
        page.find(".download").await;
        assert_eq!(
            page.properties(".top-bar nav a", "href").await,
            ["", "open/", "decode/"].map(|path| format!("{top}{path}"))
        );
        page.until("return location.search.includes('file=')").await;
        page.back().await;
        page.find(ready).await;
    }
    page.click(".share").await;
    assert!(
        page.value(".page-link").await.starts_with(&format!("{top}w/contention/?at=")) && !page.has(".upload").await
    );
    page.drop_file("gc.log", include_bytes!("../../static/samples/gc.log")).await;
    page.until("return location.search.includes('file=')").await;
    page.reload().await;
    page.find(".evidence").await;
    assert_eq!(page.console_errors(), [""; 0]);

    page.open_address(&format!("{origin}/blog")).await;
    page.find("iframe").await.enter_frame().await.unwrap();
    page.click(".next").await;
    assert!(page.text(".story .caption").await.contains("step 3 of") && !page.has(".share").await);
    // No other page may be shown in a frame.
    page.find(".definition a[href*=glossary][target=_blank]").await;
    assert!(!page.has(".definition a:not([target=_blank])").await);
}

#[tokio::test]
async fn a_read_only_server_offers_links_and_no_upload_or_run() {
    let mut page = Page::new().await;
    page.open("/w/contention").await;
    page.click(".share").await;
    page.click(".upload").await;
    let link = page.value(".share-link").await;
    page.restart_server(&["--read-only"]);
    for address in [format!("{}/w/contention?", page.origin), link] {
        page.open_address(&address).await;
        page.click(".share").await;
        let (offered, (path, _)) = (page.value(".page-link").await, address.split_once('?').unwrap());
        assert!(offered.starts_with(path) && offered.contains("share=") == address.contains("share="), "{offered}");
        assert!(page.has(".download").await && !page.has(".upload, .edit, .find-schedule, a[href*=playground]").await);
    }
    page.drop_file("dropped.hgt", include_bytes!("../traces/v1-deadlock.hgt")).await;
    page.find(".download[download='dropped.hgt']").await;
    assert!(!page.has(".share").await);
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn the_reference_page_lists_the_routes() {
    let page = Page::new().await;
    page.open("/api/v1/docs").await;
    assert!(page.text("#Receipt").await.contains("delete_token"));
    assert!(page.texts("summary").await.iter().any(|route| route.starts_with("POST /api/v1/traces")));
    assert_eq!(page.console_errors(), [""; 0]);
}
