//! Searching for a schedule, choosing one by hand, and comparing two runs.

use crate::page::Page;

/// Its search takes all the time that it is given.
const TOO_MANY_SCHEDULES: &str = "class Main { static int count; public static void main(String[] a) {
    for (int t = 0; t < 8; t++) new Thread(() -> { for (int i = 0; i < 20; i++) synchronized (a) { count++; } }).start(); } }";

#[tokio::test]
async fn a_search_opens_the_run_that_fails() {
    let page = Page::new().await;
    page.open_run(include_str!("../samples/schedules/LockOrder.java")).await;
    page.find(".screen").await;
    page.click(".find-schedule").await;
    assert!(page.text(".report:has(.origin)").await.contains("1 preemption"));
    assert!(page.text(".finding").await.contains("deadlock"));
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_search_shows_its_progress_until_it_is_cancelled() {
    let page = Page::new().await;
    page.open_run(TOO_MANY_SCHEDULES).await;
    page.click(".find-schedule").await;
    let button = page.find(".search .button").await;
    let (_, top, ..) = button.rectangle().await.unwrap();
    page.find(".search progress:not([value='0'])").await;
    assert_eq!(button.rectangle().await.unwrap().1, top);
    let (_, top_of_results, ..) = page.find(".search [role=status]").await.rectangle().await.unwrap();
    assert!(top < top_of_results, "growing results would move the button");
    assert!(page.text(".search [role=status]").await.contains("schedule"));
    page.click(".search .button").await;
    assert!(!page.has(".search").await && page.has(".report").await);
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn a_choice_of_thread_runs_on_from_there_and_can_be_undone() {
    let page = Page::new().await;
    page.open("/w/deadlock").await;
    page.click(".steps > li:nth-child(2) .step-title").await;
    let moment = page.seq().await;
    page.click(".be-scheduler").await;
    page.click(".turn").await;
    assert!(page.text(".report").await.contains(&format!("after event {moment}")));
    assert!(page.seq().await >= moment);

    page.click(".undo").await;
    page.find(".turns:not(:has(.undo))").await;
    assert_eq!(page.console_errors(), [""; 0]);
}

#[tokio::test]
async fn the_defect_and_its_fix_are_aligned_at_their_first_difference() {
    let page = Page::new().await;
    page.open("/w/jdk-8077392").await;
    page.click(".compare").await;
    page.click(".rival").await;
    assert!(page.text(".pair.first-difference").await.contains("lock record"));
    assert_eq!(page.texts(".comparison .header h2").await.len(), 2);

    page.click(".close-comparison").await;
    page.find(".story").await;
    assert_eq!(page.console_errors(), [""; 0]);
}
