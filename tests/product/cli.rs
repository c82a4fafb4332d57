//! `hotglass run` and `hotglass walkthrough` with input that is in order.

use std::process::{Command, Stdio};

use hotglass_trace::record::{FindingKind, Outcome};

use crate::support::{Finished, Folder, HELLO, jdk_tool, sample};

const PACKAGED: [(&str, &str); 4] = [
    (
        "src/shop/Till.java",
        "package shop; import shop.stock.Shelf;
         public class Till { public static void main(String[] a) { System.out.println(Shelf.count() + Tax.rate()); } }",
    ),
    ("src/shop/Tax.java", "\u{feff}package shop;\r\nclass Tax { static int rate() { return 2; } }"),
    (
        "src/shop/stock/Shelf.java",
        "package shop.stock; public class Shelf { public static int count() { return 40; } }",
    ),
    ("src/shop/Unrelated.java", "package shop; class Unrelated { public static void main(String[] a) {} }"),
];

#[test]
fn a_source_brings_the_siblings_it_needs_and_no_others() {
    let folder = Folder::with(&PACKAGED);
    folder.write("src/shop/Draft.java", "this does not compile");
    folder.run("run src/shop/Till.java --trace t.hgt").exits(0).prints("42\n");
    let program = folder.trace("t.hgt").header().unwrap().program.clone();
    assert_eq!(program.main_class, "shop.Till");
    assert_eq!(
        program.sources.iter().map(|file| &*file.name).collect::<Vec<_>>(),
        ["Till.java", "Tax.java", "Shelf.java"]
    );

    Finished::of(folder.command("run Till.java").current_dir(folder.path("src/shop"))).exits(0).prints("42\n");
    assert!(!folder.path("src/shop/Till.class").exists());
}

#[test]
fn a_folder_of_sources_needs_main_only_if_it_has_several() {
    let folder = Folder::with(&PACKAGED[..3]);
    folder.run("run src").exits(0).prints("42\n");
    folder.write(PACKAGED[3].0, PACKAGED[3].1);
    folder.run("run src").exits(2).says(&["--main", "shop.Till", "shop.Unrelated"]);
    folder.run("run src --main shop.Till").exits(0).prints("42\n");
}

#[test]
fn classes_and_jars_run_without_javac() {
    let folder = Folder::with(&PACKAGED);
    folder.write(PACKAGED[1].0, PACKAGED[1].1.trim_start_matches('\u{feff}'));
    folder.compile(&PACKAGED.map(|(name, _)| name));
    let mut jar = Command::new(jdk_tool("jar"));
    Finished::of(jar.current_dir(folder.path("")).args(["cfe", "shop.jar", "shop.Till", "-C", "classes", "."]))
        .exits(0);
    folder.write("classes/shop/Broken.class", "not a class");

    for line in ["run classes/shop/Till.class", "run classes --main shop.Till", "run shop.jar"] {
        Finished::of(folder.command(line).env_clear()).exits(0).prints("42\n");
    }
    folder.run("run shop.jar --main shop.Unrelated").exits(0).prints("");
}

#[test]
fn the_public_class_need_not_match_the_file_name() {
    let source =
        "class Helper {}\npublic class Actual {\n public static void main(String[] a) { throw new Error(); } }";
    let folder = Folder::with(&[("my draft.java", source)]);
    Finished::of(folder.command("run").arg("my draft.java")).exits(1).says(&["at Actual.main(my draft.java:3)"]);
}

#[test]
fn flags_arguments_streams_and_the_exit_status_are_the_programs_own() {
    let source = r#"public class Echo { public static void main(String[] args) {
        boolean asserts = false;
        assert asserts = true;
        System.out.println(asserts + " " + String.join("|", args));
        System.err.println("größer");
        System.exit(7);
    } }"#;
    let folder = Folder::with(&[("Echo.java", source)]);
    let finished =
        folder.run("-Xmx64m run -ea Echo.java -XX:Tier3InvocationThreshold=10 --trace t.hgt -- -da --seed é");
    assert_eq!(finished.exits(7).prints("true -da|--seed|é\n").stderr, "größer\n");
    assert_eq!(
        folder.trace("t.hgt").header().unwrap().settings.flags,
        ["-Xmx64m", "-ea", "-XX:Tier3InvocationThreshold=10"]
    );
    folder.run("run Echo.java").exits(7).prints("false \n");
}

#[test]
fn a_deadlock_is_reported_with_its_cycle() {
    let folder = Folder::with(&[("Deadlock.java", &sample("Deadlock"))]);
    for tier in ["interpreter", "baseline"] {
        let finished = folder.run(&format!("run Deadlock.java --tier {tier} --trace t.hgt"));
        finished.exits(1).prints("").says(&["eadlock", "alice", "bob", "fork", "knife"]);

        let trace = folder.trace("t.hgt");
        let Some(Outcome::Failed { findings }) = trace.outcome() else { panic!("{:?}", trace.outcome()) };
        assert_eq!(findings[0].kind, FindingKind::Deadlock);
        let thread = |id| trace.thread(id).unwrap().name.as_str();
        let object = |id: Option<_>| trace.object(id.unwrap()).unwrap().name.as_str();
        let mut cycle: Vec<_> = findings[0]
            .cycle
            .iter()
            .map(|edge| (thread(edge.waiter), object(edge.object), thread(edge.holder)))
            .collect();
        cycle.sort();
        assert_eq!(cycle, [("alice", "knife", "bob"), ("bob", "fork", "alice")]);
    }
}

#[test]
fn a_hang_in_the_librarys_locks_is_told_in_the_programs_terms() {
    let source = r#"import java.util.concurrent.*; import java.util.concurrent.locks.*;
    public class Stuck {
        static final Lock door = new ReentrantLock();
        static final CountDownLatch gate = new CountDownLatch(1);
        public static void main(String[] args) throws Exception {
            door.lock();
            ExecutorService pool = Executors.newFixedThreadPool(2);
            pool.execute(() -> door.lock());
            pool.execute(() -> {});
            gate.await();
        }
    }"#;
    Folder::with(&[("Stuck.java", source)]).run("run Stuck.java").exits(1).says(&[
        "\"main\" is parked on gate (CountDownLatch)",
        "waits to lock door (ReentrantLock), which \"main\" holds",
        "\"pool-1-thread-2\" waits for a task, because its executor was never shut down",
    ]);
}

#[test]
fn an_uncaught_exception_in_any_thread_is_a_finding() {
    let source = r#"public class Thrower { public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> { throw new IllegalStateException("out of tea"); }, "worker");
        worker.start();
        worker.join();
        System.out.println("main carries on");
    } }"#;
    let finished = Folder::with(&[("Thrower.java", source)]).run("run Thrower.java");
    finished.exits(1).prints("main carries on\n");
    finished.says(&["Exception in thread \"worker\" java.lang.IllegalStateException: out of tea", "(Thrower.java:2)"]);

    let handler = "worker.setUncaughtExceptionHandler((thread, thrown) -> System.out.println(thrown.getMessage()));";
    let handled = source.replace("worker.start();", &format!("{handler} worker.start();"));
    Folder::with(&[("Thrower.java", &handled)])
        .run("run Thrower.java")
        .exits(0)
        .prints("out of tea\nmain carries on\n")
        .says(&["own handler dealt with"]);
}

#[test]
fn a_closed_stdout_ends_a_command_quietly() {
    let folder = Folder::with(&[("Endless.java", &sample("Endless")), ("Hello.java", HELLO)]);
    folder.run("run Hello.java --trace t.hgt").exits(0);
    for (line, status) in [("run Endless.java -- print", 141), ("events t.hgt", 0), ("walkthrough", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Finished::of(folder.command(line).stdout(Stdio::from(writer))).exits(status).stderr, "", "{line}");
    }
}

#[test]
fn every_listed_walkthrough_runs_without_javac() {
    let folder = Folder::with(&[]);
    let listing = folder.run("walkthrough");
    let ids: Vec<_> = listing.exits(0).stdout.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert!(ids.starts_with(&["uncontended-lock", "contention"]), "{ids:?}");
    for id in ids {
        let status = i32::from(["deadlock", "lost-update"].contains(&id));
        Finished::of(folder.command(&format!("walkthrough {id} --fixed --trace t.hgt")).env_clear()).exits(status);
        assert!(!folder.trace("t.hgt").header().unwrap().program.sources.is_empty());
    }
}

#[test]
fn help_has_examples_and_the_binary_has_its_completions_and_notices() {
    let folder = Folder::with(&[]);
    for command in
        ["", "serve", "run", "explore", "walkthrough", "events", "import", "record", "decode", "export", "site"]
    {
        assert!(folder.run(&format!("{command} --help")).exits(0).stdout.contains("Example"), "{command}");
    }
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.run(&format!("completions {shell}")).exits(0).stdout.contains("jdk25-compact"), "{shell}");
    }
    let notices = folder.run("notices").stdout;
    assert!(
        ["iced-x86", "@codemirror/view", "JetBrains Mono", "Mozilla Public"].iter().all(|part| notices.contains(part))
    );
}
