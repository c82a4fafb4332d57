//! SIGINT, SIGTERM and SIGHUP leave whole files, no temporary ones, and no process.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::server::{Server, process_field};
use crate::sharing::fixture;
use crate::support::{Finished, Folder, HELLO, data, jdk_tool, send_signal, stdout_of};

const SIGNALS: [(&str, i32); 3] = [("INT", 2), ("TERM", 15), ("HUP", 1)];

#[test]
fn a_run_ends_with_a_whole_trace_even_if_the_signal_comes_twice() {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/Endless.java")]);
    for (signal, _) in SIGNALS {
        folder.write("out/t.hgt", fixture("heap"));
        let child = started(&mut folder.command("run classes --trace out/t.hgt"));
        let twice = format!("kill -{signal} {0}; kill -{signal} {0}", child.id());
        Finished::of(Command::new("sh").args(["-c", &twice])).exits(0);
        finish(child).exits(130).says(&["interrupted"]);
        assert_eq!((stdout_of(&folder.trace("out/t.hgt")), files_in(&folder, "out")), ("started\n".to_owned(), 1));
    }
}

#[test]
fn javac_ends_and_its_folder_goes() {
    let javac = "#!/bin/sh\nsleep 600 &\necho $! > pid.new && mv pid.new pid\nwait\n";
    let folder = Folder::with(&[("Hello.java", HELLO), ("jdk/bin/javac", javac)]);
    fs::set_permissions(folder.path("jdk/bin/javac"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::create_dir(folder.path("tmp")).unwrap();
    for (command, (signal, _)) in ["run", "explore"].into_iter().flat_map(|it| SIGNALS.map(|signal| (it, signal))) {
        let mut command = folder.command(&format!("{command} Hello.java --trace t.hgt"));
        let child = command.env("JAVA_HOME", folder.path("jdk")).env("TMPDIR", folder.path("tmp")).spawn().unwrap();
        wait_until(|| folder.path("pid").exists());
        let compiler: u32 = String::from_utf8(folder.read("pid")).unwrap().trim().parse().unwrap();
        fs::remove_file(folder.path("pid")).unwrap();
        send_signal(signal, child.id());
        finish(child).exits(130);
        assert!(files_in(&folder, "tmp") == 0 && !folder.path("t.hgt").exists(), "{signal}");
        wait_until(|| process_field(compiler, "State").is_none_or(|state| state.starts_with('Z')));
    }
}

#[test]
fn record_ends_the_jvm_and_imports_what_it_logged() {
    let folder = Folder::with(&[]);
    folder.compile(&[data("samples/Endless.java")]);
    fs::create_dir(folder.path("tmp")).unwrap();
    for (signal, number) in SIGNALS {
        folder.write("t.hgt", fixture("heap"));
        let mut command = folder.command("record --trace t.hgt --");
        command.arg(jdk_tool("java")).args(["-cp", "classes", "Endless"]).env("TMPDIR", folder.path("tmp"));
        let child = started(&mut command);
        send_signal(signal, child.id());
        finish(child).exits(128 + number).says(&["wrote t.hgt"]);
        assert!(folder.trace("t.hgt").evidence().is_some() && files_in(&folder, "tmp") == 0);
    }
}

#[test]
fn an_import_leaves_the_earlier_trace() {
    let folder = Folder::with(&[]);
    folder.write("t.hgt", fixture("heap"));
    let log = fs::read(data("evidence/logs/gc-jdk25-serial.log")).unwrap();
    for (signal, _) in SIGNALS {
        let mut child = folder.command("import - --trace t.hgt").stdin(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so the import has begun.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(&log.repeat(1 + (1 << 17) / log.len())).unwrap();
        send_signal(signal, child.id());
        assert_eq!(finish(child).status, None);
        assert!(folder.read("t.hgt") == fixture("heap") && files_in(&folder, "") == 1);
    }
}

#[test]
fn a_hangup_ends_the_server_in_good_order_unless_it_runs_under_nohup() {
    let mut server = Server::start("");
    send_signal("HUP", server.process.id());
    assert!(server.process.wait().unwrap().success());

    let server = Server::start_with(Command::new("nohup").args([env!("CARGO_BIN_EXE_hotglass"), "--log", "off"]));
    let ignored = u64::from_str_radix(&process_field(server.process.id(), "SigIgn").unwrap(), 16).unwrap();
    assert_eq!(ignored & 1, 1);
    send_signal("HUP", server.process.id());
    server.get("/api/v1/health").bytes(200);
}

/// Returns once the program has said that it runs.
fn started(command: &mut Command) -> Child {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    assert_eq!(BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap(), "started");
    child
}

fn finish(child: Child) -> Finished {
    child.wait_with_output().unwrap().into()
}

fn files_in(folder: &Folder, name: &str) -> usize {
    fs::read_dir(folder.path(name)).unwrap().count()
}

#[track_caller]
pub fn wait_until(holds: impl Fn() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}
