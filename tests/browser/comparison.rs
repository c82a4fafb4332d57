//! What a comparison says of two runs, above all where only one of them fails.

use crate::page::Page;

async fn compare_with(page: &Page, title: &str) {
    page.click(".compare").await;
    page.find(".rival").await;
    let index = page.texts(".rival").await.iter().position(|found| found == title).unwrap();
    page.execute("document.querySelectorAll('.rival')[arguments[0]].click()", index.into()).await;
}

#[tokio::test]
async fn a_deadlock_is_not_cured_by_another_jdk() {
    let page = Page::new().await;
    page.open("/w/deadlock").await;
    for jdk in ["JDK 8", "JDK 25"] {
        compare_with(&page, jdk).await;
        page.until("return document.querySelectorAll('.ending.failed').length == 2").await;
        assert!(page.texts(".ending").await.iter().all(|ending| ending.contains("deadlock")));
        page.click(".close-comparison").await;
    }
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_fix_is_searched_before_anything_is_claimed_for_it() {
    let page = Page::new().await;
    page.open("/w/jdk-8077392").await;
    compare_with(&page, "After the change").await;
    assert!(page.text(".schedule-note").await.contains("another of its schedules might"));
    page.click(".search-other").await;
    page.until("return document.querySelector('.schedule-note').textContent.includes('found no failure')").await;
    assert_eq!(page.texts(".ending:not(.failed)").await, ["It exited with status 0"]);
}

#[tokio::test]
async fn choices_that_another_jdk_cannot_have_are_not_dropped_in_silence() {
    let page = Page::new().await;
    page.open("/w/wait-notify").await;
    page.open_step("Another thread walks in").await;
    page.click(".be-scheduler").await;
    page.click(".turn").await;
    page.find(".undo").await;
    compare_with(&page, "JDK 25").await;
    assert!(page.text(".schedule-note").await.contains("Only the run on the left has your choices"));
}
