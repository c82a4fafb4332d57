//! `hotglass export`. The browser tests play its HTML, and a site.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::Folder;

#[test]
fn perfetto_gets_slices_that_nest_in_time_order() {
    let folder = Folder::with(&[]);
    for (walkthrough, track, slices) in
        [("contention", "account", &["alice", "bob"][..]), ("jdk-8173361", "collections", &["GC(0), full collection"])]
    {
        folder.run(&format!("walkthrough {walkthrough} --trace t.hgt"));
        folder.run("export t.hgt --to perfetto -o t.json").exits(0);
        let file: Value = serde_json::from_slice(&folder.read("t.json")).unwrap();
        let entries = file["traceEvents"].as_array().unwrap();
        assert!(entries.iter().filter_map(|entry| entry["ts"].as_f64()).is_sorted());

        let mut is_open = BTreeMap::new();
        for entry in entries.iter().filter(|entry| entry["ph"] == "B" || entry["ph"] == "E") {
            let begins = entry["ph"] == "B";
            assert_ne!(is_open.insert(entry["tid"].as_u64(), begins).unwrap_or(false), begins, "{entry}");
        }
        assert!(is_open.values().all(|open| !open));
        let id = &entries.iter().find(|entry| entry["args"]["name"] == track).unwrap()["tid"];
        let names: Vec<_> =
            entries.iter().filter(|it| it["tid"] == *id && it["ph"] == "B").map(|it| &it["name"]).collect();
        assert_eq!(names, slices);
    }
}

#[test]
fn a_bad_trace_or_a_slip_overwrites_nothing() {
    let folder = Folder::with(&[("text.hgt", "not a trace"), ("kept.html", "mine"), ("site/index.html", "mine")]);
    folder.run("walkthrough contention --trace t.hgt").exits(0);
    folder.run("export text.hgt --to html -o kept.html").exits(2).says(&["not a Hotglass trace"]);
    folder.run("export t.hgt --to html -o t.hgt").exits(2).says(&["name of a trace"]);
    folder.run("export t.hgt --to html -o nowhere/t.html").exits(2).says(&["cannot write"]);
    folder.run("site site").exits(2).says(&["not Hotglass's"]);
    assert_eq!((folder.read("kept.html"), folder.read("site/index.html")), ("mine".into(), "mine".into()));
    folder.trace("t.hgt");
}
