//! What a program on the JDK's library can and cannot reach, and what the trace says of that library.

use std::fs::{self, File};
use std::process::Command;

use hotglass_trace::event::EventKind;
use hotglass_trace::record::{Outcome, SourceFile};
use serde_json::json;

use crate::server::Server;
use crate::support::{Finished, Folder, HELLO, data, debian_jars, hotglass, jdk_home, sample, stdout_of};

fn with_reach() -> Folder {
    let folder = Folder::with(&[("in.txt", "one\ntwo\n"), ("numbers.txt", "1 2\r\n39")]);
    folder.compile(&[data("samples/library/Reach.java")]);
    folder
}

#[test]
fn what_reaches_outside_is_refused_with_its_cause_and_line() {
    let folder = with_reach();
    let causes = [
        ("socket", "socket"),
        ("listener", "socket"),
        ("library", "JNI"),
        ("native", "JNI"),
        ("window", "AWT"),
        ("process", "process"),
    ];
    for release in [8, 17, 25] {
        for (line, (case, cause)) in (11..).zip(causes) {
            let run = folder.run(&format!("run classes --jdk {} -- {case}", jdk_home(release).display()));
            run.exits(2).says(&[cause, &format!("Reach.main(Reach.java:{line})")]);
        }
    }
}

#[test]
fn files_are_read_from_the_working_folder_and_changed_only_in_memory() {
    let (folder, other) = (with_reach(), tempfile::NamedTempFile::new().unwrap());
    folder.run("run classes -- files").exits(0).prints("[one, two]\n[changed]\n").says(&["were not kept: in.txt"]);
    assert_eq!(folder.read("in.txt"), b"one\ntwo\n");
    let names = format!("{} {}", other.path().display(), other.path().file_name().unwrap().display());
    folder.run(&format!("run classes -- outside {names}")).exits(0).prints("false false\n");
}

#[test]
fn standard_input_and_properties_reach_the_program() {
    let folder = with_reach();
    let mut command = folder.command("run classes -Dunit=kg -Duser.language=de -Duser.country=CH -- sum");
    Finished::of(command.stdin(File::open(folder.path("numbers.txt")).unwrap())).exits(0).prints("42 kg de_CH\n");
    folder.run("run classes -- sum").exits(0).prints("0 null en_US\n");
}

#[test]
fn the_same_seed_gives_the_same_bytes_whatever_the_state_of_the_cache() {
    let folder = with_reach();
    let run = |seed: u32| {
        let mut command = folder.command(&format!("run classes --seed {seed} --trace t.hgt -- random"));
        (
            Finished::of(command.env("XDG_CACHE_HOME", folder.path("cache"))).exits(0).stdout.clone(),
            folder.read("t.hgt"),
        )
    };
    let (first, image) = (run(1), fs::read_dir(folder.path("cache/hotglass")).unwrap().next().unwrap().unwrap().path());
    let (whole, mut damaged) = (fs::read(&image).unwrap(), fs::read(&image).unwrap());
    assert!(run(1) == first);
    damaged[whole.len() / 2] ^= 1;
    fs::write(&image, damaged).unwrap();
    assert!(run(1) == first && fs::read(&image).unwrap() == whole);
    assert!(run(2).0.split(' ').zip(first.0.split(' ')).all(|(one, other)| one != other));
}

#[test]
fn the_header_names_the_jdk_and_the_librarys_locks_are_internal() {
    let folder = with_reach();
    folder.run(&format!("run classes --jdk {} --trace t.hgt -- bins", jdk_home(21).display())).exits(0);
    let trace = folder.trace("t.hgt");
    let jdk = trace.header().unwrap().jdk.clone().unwrap();
    assert!(jdk.release == 21 && jdk.version.starts_with("21"), "{jdk:?}");
    let locks: Vec<_> =
        trace.events().iter().filter(|event| matches!(event.kind, EventKind::LockAcquired { .. })).collect();
    let is_biased = |kind: &EventKind| matches!(kind, EventKind::ObjectObserved { mark, .. } if mark.0 & 7 == 5);
    assert!(!trace.events().iter().any(|event| is_biased(&event.kind)), "the boot image has a biased header");
    let is_of_bin = |kind: &EventKind| matches!(kind, EventKind::LockAcquired { object, .. } if trace.object(*object).unwrap().class == "Node");
    assert!(locks.iter().any(|event| is_of_bin(&event.kind)) && locks.iter().all(|event| event.internal));
}

#[test]
fn a_missing_or_broken_jdk_is_named() {
    let folder = with_reach();
    let mut without = folder.command("run classes -- sum");
    Finished::of(without.env("PATH", "").env_remove("JAVA_HOME")).exits(2).says(&["no JDK was found", "--jdk"]);
    folder.run("run classes --jdk classes").exits(2).says(&["classes is not a JDK"]);
    folder.write("cut/lib/modules", "not an image");
    folder.run("run classes --jdk cut").exits(2).says(&["cut/lib/modules cannot be read"]);
    folder.write("odd/lib/rt.jar", fs::read(data("jars/javac8.jar")).unwrap());
    folder.run("run classes --jdk odd").exits(2).says(&["odd does not boot"]);
    folder.run("run classes --library minimal").exits(2).says(&["which the minimal library lacks"]);
}

#[test]
fn a_class_path_has_wildcards_resources_and_what_manifests_add() {
    let main = r#"public class Main { public static void main(String[] args) throws Exception {
        System.out.println(util.Util.name() + " " + (char) Main.class.getResourceAsStream("/word.txt").read()); } }"#;
    let util = r#"package util; public class Util { public static String name() { return "util"; } }"#;
    let manifest = "Main-Class: Main\nClass-Path: my%20lib/util.jar gone.jar\n";
    let folder = Folder::with(&[
        ("src/Main.java", main),
        ("Util.java", util),
        ("classes/word.txt", "w"),
        ("manifest", manifest),
        ("my lib/.keep", ""),
    ]);
    folder.compile(&["src/Main.java", "Util.java"]);
    let jar = |arguments: &[&str]| {
        _ = Finished::of(Command::new(jdk_home(17).join("bin/jar")).current_dir(folder.path("")).args(arguments))
            .exits(0)
    };
    jar(&["cf", "my lib/util.jar", "-C", "classes", "util", "-C", "classes", "word.txt"]);
    jar(&["cfm", "app.jar", "manifest", "-C", "classes", "Main.class"]);

    folder.run("run app.jar").exits(0).prints("util w\n");
    folder.run("run -cp nowhere:classes Main").exits(0).prints("util w\n").says(&["nowhere is on the class path, but"]);
    Finished::of(folder.command("run src/Main.java --class-path").arg("my lib/*")).exits(0).prints("util w\n");
    fs::remove_file(folder.path("my lib/util.jar")).unwrap();
    folder.run("run app.jar").exits(2).says(&["no class util.Util", "-cp", "Main.java:2"]);
}

#[test]
fn a_test_that_a_schedule_fails_is_a_finding_that_replays() {
    for (class, jars) in [
        ("CounterTest4", "junit4.jar"),
        ("CounterTest5", "junit-jupiter-api.jar junit-jupiter-engine.jar junit-platform-launcher.jar"),
    ] {
        let folder = Folder::with(&[(&format!("{class}.java"), &sample(&format!("junit/{class}")))]);
        let program = format!("{class}.java -cp {} --test {class}", debian_jars(jars));
        folder.run(&format!("run {program} --schedule default")).exits(0).prints("Tests run: 3, failed: 0\n");
        folder.run(&format!("run {program}#skipped")).exits(2).says(&["ran no test"]);
        folder.run(&format!("run {program}#absent")).exits(2).says(&["has no method absent"]);

        let found = folder.run(&format!("explore {program}#racy --schedules 5000"));
        let failure = [&*format!("the test {class}#racy failed"), &format!("{class}.java:16")].map(str::to_owned);
        let failure = failure.each_ref().map(String::as_str);
        found.exits(1).says(&failure);
        let replay = found.stdout.lines().find_map(|line| line.trim().strip_prefix("hotglass ")).unwrap();
        folder.run(&replay.replace('\'', "")).exits(1).says(&failure);
    }
}

#[test]
fn a_server_offers_only_the_jdks_and_jars_that_it_was_given() {
    let [old, new] = [8, 21].map(|release| jdk_home(release).display().to_string());
    let server = Server::start(&format!("--jdk {new} --jdk {old} -cp {}", debian_jars("junit4.jar")));
    let reach = |settings| json!({"source": sample("library/Reach"), "settings": settings});
    let summed = server.record(&reach(json!({"jdk": "8", "stdin": "20 22", "arguments": ["sum"]})));
    assert_eq!(stdout_of(&summed), "42 null en_US\n");
    assert!(
        summed
            .header()
            .is_some_and(|header| header.jdk.as_ref().unwrap().release == 8 && header.settings.jdk.is_none())
    );
    let outside = server.record(&reach(json!({"arguments": ["outside", env!("CARGO_MANIFEST_DIR"), "etc/passwd"]})));
    assert_eq!(stdout_of(&outside), "false false\n");
    let tested =
        server.record(&json!({"source": sample("junit/CounterTest4"), "settings": {"test": "CounterTest4#atomic"}}));
    assert_eq!(tested.outcome(), Some(&Outcome::Completed { status: 0 }));

    server.post_run(&reach(json!({"jdk": jdk_home(11)}))).problem(422, "it has 21, 8");
    server.post_run(&reach(json!({"class_path": "/etc"}))).problem(422, "not started with the jar /etc");

    let version = outside.header().unwrap().jdk.as_ref().unwrap().version.replace('+', "%2B");
    let source = |path: &str| server.get(&format!("/api/v1/library/source?version={version}&path={path}"));
    assert!(source("java/util/HashMap.java").json::<SourceFile>(200).text.contains("class HashMap"));
    source("../../release").problem(404, "without the source");
}

#[test]
fn an_edited_walkthrough_moves_to_the_jdks_library_when_it_needs_more() {
    let server = Server::start("");
    let jdk_of = |source: &str| {
        server.record(&json!({"source": source, "settings": {"library": "minimal"}})).header().unwrap().jdk.clone()
    };
    assert_eq!(jdk_of(HELLO), None);
    assert_eq!(
        jdk_of(&HELLO.replace("println", "printf")).unwrap().needed_for.unwrap(),
        "java.io.PrintStream.printf(String, Object[])"
    );
    Finished::of(hotglass().args(["walkthrough", "contention"]).env("PATH", "").env_remove("JAVA_HOME")).exits(0);
}
