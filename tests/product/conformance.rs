//! Each program prints what a real JDK printed, in every tier.

use std::fs;
use std::path::Path;

use crate::support::{Finished, Folder, class_name, data, hotglass, sources_in};

const TIERS: [&[&str]; 3] = [&["--tier", "interpreter"], &["--tier", "baseline"], &[]];

#[test]
fn language() {
    compile_and_check("conformance/language");
}

#[test]
fn headers() {
    compile_and_check("conformance/headers");
}

#[test]
fn class_library() {
    compile_and_check("programs/library");
}

#[test]
fn java_17_features() {
    compile_and_check("programs/java17");
}

#[test]
fn java_25_features() {
    check(&data("jars/java25-features.jar"), &["programs/java25"]);
}

#[test]
fn class_files_from_javac_8() {
    check(&data("jars/javac8.jar"), &["conformance/language", "conformance/headers"]);
}

#[test]
fn class_files_from_javac_25() {
    check(&data("jars/javac25.jar"), &["conformance/language", "conformance/headers", "programs/java17"]);
}

fn compile_and_check(sources: &str) {
    let folder = Folder::with(&[]);
    folder.compile(&sources_in(sources));
    check(&folder.path("classes"), &[sources]);
}

/// Runs from `classes` each program whose source is in one of `folders`.
fn check(classes: &Path, folders: &[&str]) {
    let mut failures = Vec::new();
    for source in folders.iter().flat_map(|folder| sources_in(folder)) {
        let expectation = |extension| fs::read_to_string(source.with_extension(extension));
        let expected = expectation("jdk17.expected").or_else(|_| expectation("expected")).unwrap();
        let class = class_name(&source);
        for tier in TIERS {
            let finished = Finished::of(hotglass().arg("run").arg(classes).args(["--main", class]).args(tier));
            if finished.status != Some(0) || finished.stdout != expected {
                failures.push(format!("{class} {}: {}", tier.join(" "), describe(&finished, &expected)));
            }
        }
    }
    assert!(failures.is_empty(), "{} runs failed:\n{}", failures.len(), failures.join("\n"));
}

pub fn describe(finished: &Finished, expected: &str) -> String {
    let line = finished.stdout.lines().zip(expected.lines()).take_while(|(found, wanted)| found == wanted).count();
    let [found, wanted] = [&finished.stdout, expected].map(|text| text.lines().nth(line));
    let stderr: Vec<_> = finished.stderr.lines().take(4).collect();
    format!("exit {:?}; line {} is {found:?}, not {wanted:?}; stderr {stderr:?}", finished.status, line + 1)
}
