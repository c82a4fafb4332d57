//! Who may use a server, what it says of itself, and its manual.

use std::fs;
use std::process::{Command, Stdio};

use hotglass_api::{Access, Health};
use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::sharing::{fixture, path_of};
use crate::support::{Finished, Folder, data, hotglass, whole_trace};

#[test]
fn a_server_that_others_can_reach_needs_its_token() {
    let server = Server::start("--host hotglass.test");
    let token = server.greeting[1].rsplit(' ').next().unwrap();
    let (right, wrong) = (format!("Bearer {token}"), format!("Bearer {token}0"));
    for (authorization, status) in [("", 401), (&*wrong, 401), (&*right, 201)] {
        attempts(&server, authorization).into_iter().for_each(|answer| drop(answer.bytes(status)));
    }
    whole_trace(&server.get("/api/v1/walkthroughs/contention/file").bytes(200));
    assert_eq!(server.get("/api/v1/health").json::<Health>(200).access, Access::Token);

    let as_named = |origin| server.send("GET", "/", &[("host", "hotglass.test"), ("origin", origin)], "");
    as_named("https://hotglass.test").bytes(200);
    as_named("https://other.test").problem(403, "another site");
    attempts(&Server::start("--host hotglass.test --public"), "")
        .into_iter()
        .for_each(|answer| drop(answer.bytes(201)));
    attempts(&Server::start("--token given"), "Bearer given").into_iter().for_each(|answer| drop(answer.bytes(201)));
}

/// In a network namespace of its own, so that nothing else can reach it.
#[test]
fn any_address_but_loopback_brings_a_token() {
    let (folder, mut command) = (Folder::with(&[]), Command::new("unshare"));
    let script = r#""$0" --listen 0.0.0.0:0 --store "$1" > "$1/said" & until [ -s "$1/said" ]; do sleep 0.05; done; kill $!; wait"#;
    command.args(["--map-root-user", "--net", "sh", "-c", script, env!("CARGO_BIN_EXE_hotglass")]);
    Finished::of(command.arg(folder.path(""))).exits(0);
    assert!(String::from_utf8(folder.read("said")).unwrap().contains("need this token"));
}

#[test]
fn a_read_only_server_serves_what_is_stored() {
    let folder = Folder::with(&[]);
    let store = format!("--store {}", folder.path("").display());
    let receipt = Server::start(&store).share(&fixture("heap"));
    let server = Server::start(&format!("{store} --read-only"));
    attempts(&server, "").into_iter().for_each(|answer| drop(answer.problem(403, "read-only")));
    let removal = format!("{}?delete_token={}", path_of(&receipt), receipt.delete_token);
    server.send("DELETE", &removal, &[], "").problem(403, "read-only");
    assert!(server.get(&format!("{}/file", path_of(&receipt))).bytes(200) == fixture("heap"));
}

#[test]
fn pages_have_a_policy_and_only_players_can_be_framed() {
    let server = Server::start("");
    for (page, can_be_framed) in [("/", false), ("/r/1", false), ("/w/contention", true), ("/t/1", true)] {
        let answer = server.get(page);
        let policy = answer.header("content-security-policy");
        assert!(policy.contains("script-src 'self'") && policy.contains("frame-ancestors") != can_be_framed, "{page}");
    }
}

#[test]
fn the_log_is_json_lines_without_ids_or_tokens() {
    let mut server = Server::start_with(hotglass().stderr(Stdio::piped()));
    let receipt = server.share(&fixture("heap"));
    server.send("DELETE", &format!("{}?delete_token={}", path_of(&receipt), receipt.delete_token), &[], "").bytes(204);
    let log = server.stop_for_log();

    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["route"] == "/api/v1/traces/{id}" && line["status"] == 204), "{log}");
    assert!(!log.contains(&receipt.id) && !log.contains(&receipt.delete_token));
}

#[test]
fn a_damaged_or_failing_disk_puts_no_id_in_the_log() {
    let (store, file) = (Folder::with(&[]), fixture("heap"));
    let mut command = hotglass();
    command.args(["serve", "--log", "trace", "--store"]).arg(store.path(""));
    let mut server = Server::start_with(command.stderr(Stdio::piped()));
    let receipt = server.share(&file);
    let folder = format!("traces/{}", receipt.id);
    store.write(&format!("{folder}/{}.hgt", receipt.share), "damaged");
    server.get(&path_of(&receipt)).problem(500, "damaged");
    fs::remove_dir_all(store.path(&folder)).unwrap();
    store.write(&folder, "not a folder");
    server.upload(&file).problem(503, "cannot use its store");

    let log = server.stop_for_log();
    assert!(log.contains("a stored trace is damaged") && log.contains("os error"), "{log}");
    assert!(!log.contains(&receipt.id[..12]) && !log.contains(&receipt.share), "{log}");
}

#[test]
fn a_store_that_cannot_be_used_is_named() {
    let folder = Folder::with(&[("file", "")]);
    folder.run("serve --listen 127.0.0.1:0 --store file").exits(2).says(&["cannot use file as the store"]);
    folder.run("serve --store ftp://x").exits(2).says(&["s3://BUCKET"]);
    folder.run("serve --public --read-only").exits(2).says(&["--read-only"]);
}

#[test]
fn the_description_is_whole() {
    let description: Value = Server::start("").get("/api/v1/openapi.json").json(200);
    assert!(description["paths"]["/api/v1/traces/{id}/state"]["get"].is_object());
    let text = description.to_string();
    for reference in text.split("\"$ref\":\"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(description.pointer(reference).is_some(), "{reference} is not defined");
    }
}

#[test]
fn the_examples_in_the_manual_work() {
    let manual = fs::read_to_string(data("../docs/api.md")).unwrap();
    let examples: Vec<&str> = manual.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(examples.len() >= 5);
    let (server, folder, mut shell) = (Server::start(""), Folder::with(&[]), Command::new("bash"));
    shell.current_dir(folder.path("")).env("API", format!("{}/api/v1", server.origin)).env("no_proxy", "*");
    Finished::of(shell.args(["-euxo", "pipefail", "-c", &examples.concat()])).exits(0);
}

/// To run, to search and to upload.
fn attempts(server: &Server, authorization: &str) -> [Answer; 3] {
    let headers = [("content-type", "application/json"), ("authorization", authorization)];
    let run = json!({"walkthrough": "contention"});
    let search = json!({"run": run, "limits": {"schedules": 1}});
    [("runs", run.to_string().into()), ("explorations", search.to_string().into()), ("traces", fixture("deadlock"))]
        .map(|(route, body): (_, Vec<u8>)| server.send("POST", &format!("/api/v1/{route}"), &headers, body))
}
