//! Stored traces: uploading, reading and removing, and what a bad file or a bad day does to them.

use std::io::Write;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::{fs, thread};

use hotglass_api::{EventPage, Receipt, Snapshot};
use hotglass_trace::event::{Event, EventKind, Stream};
use hotglass_trace::file::Writer;
use hotglass_trace::record::Record;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::server::Server;
use crate::support::{Folder, data, decode, whole_trace};

#[test]
fn a_share_is_removed_only_by_its_own_token() {
    let (server, file) = (Server::start(""), fixture("contention"));
    let [mine, theirs] = [(); 2].map(|()| server.share(&file));
    assert_eq!((&mine.id, &theirs.id), (&hex::encode(Sha256::digest(&file)), &mine.id));
    assert_eq!(mine.url, format!("{}/t/{}", server.origin, mine.id));
    let (trace, notes) = (path_of(&mine), json!({"notes": [{"seq": 3, "text": "<b>look</b>"}]}));
    let notes_of = |receipt: &Receipt| format!("{trace}/shares/{}", receipt.share);
    let with_token = |method, path: &str, token: &str| {
        let headers = [("authorization", &*format!("Bearer {token}")), ("content-type", "application/json")];
        server.send(method, path, &headers, notes.to_string())
    };

    with_token("PUT", &notes_of(&theirs), &mine.delete_token).problem(403, "not the delete token");
    with_token("PUT", &notes_of(&theirs), &theirs.delete_token).bytes(200);
    server.send("DELETE", &trace, &[], "").problem(401, "delete token");
    with_token("DELETE", &trace, &theirs.share).problem(403, "not the delete token");
    with_token("DELETE", &trace, &mine.delete_token).bytes(204);
    with_token("DELETE", &trace, &mine.delete_token).problem(403, "not the delete token");
    server.get(&notes_of(&mine)).problem(404, "removed");
    assert_eq!(server.get(&notes_of(&theirs)).json::<serde_json::Value>(200), notes);
    assert!(server.get(&format!("{trace}/file")).bytes(200) == file);

    with_token("DELETE", &trace, &theirs.delete_token).bytes(204);
    for route in ["", "/file", "/events", "/state"] {
        server.get(&format!("{trace}{route}")).problem(404, "no such trace");
    }
    server.get("/api/v1/traces").problem(405, "GET");
    server.get("/api/v1/traces/..%2F..%2Fx/file").problem(404, "no such trace");
}

#[test]
fn pages_and_states_agree_with_the_file() {
    let (server, file) = (Server::start(""), fixture("contention"));
    let (trace, recording) = (path_of(&server.share(&file)), whole_trace(&file));
    let all_pages = |query: &str| {
        let (mut events, mut from) = (Vec::new(), Some(10));
        while let Some(seq) = from {
            let page: EventPage = server.get(&format!("{trace}/events?limit=7&from={seq}&{query}")).json(200);
            from = page.next;
            events.extend(page.events.into_iter().map(|narrated| narrated.event));
        }
        events
    };
    let bob = recording.threads().find(|thread| thread.name == "bob").unwrap().id;
    let is_of_account =
        |event: &Event| recording.object_of(event).is_some_and(|id| recording.object(id).unwrap().name == "account");
    type Filter<'a> = &'a dyn Fn(&Event) -> bool;
    let filters: [(&str, Filter); 4] = [
        ("to=60", &|event| event.seq <= 60),
        ("kind=parked,mark_changed", &|event| ["parked", "mark_changed"].contains(&event.kind.name())),
        (&format!("thread={}&internal=false", bob.0), &|event| event.thread == bob && !event.internal),
        ("thread=bob&object=account", &|event| event.thread == bob && is_of_account(event)),
    ];
    for (query, holds) in filters {
        let expected: Vec<Event> = recording.events().iter().skip(10).filter(|event| holds(event)).cloned().collect();
        assert!(!expected.is_empty() && all_pages(query) == expected, "{query}");
    }

    let inflated = recording
        .events()
        .iter()
        .find(|event| !event.internal && event.kind.name() == "monitor_queue_changed")
        .unwrap()
        .seq;
    let state: Snapshot = server.get(&format!("{trace}/state?at={inflated}")).json(200);
    assert!(state.objects.iter().any(|object| (&*object.name, &*object.header) == ("account", "inflated")));
    assert!(state.monitors.iter().any(|monitor| monitor.cxq == [bob]));
    server.get(&format!("{trace}/state?at=999999")).problem(422, "no event 999999");
    for (query, phrase) in [("kind=nap", "not a kind of event"), ("limit=0", "between 1 and"), ("frm=1", "frm")] {
        server.get(&format!("{trace}/events?{query}")).problem(400, phrase);
    }
}

#[test]
fn every_fixture_can_be_stored_and_read() {
    let server = Server::start("");
    for family in ["aot", "bias", "compact", "compilers", "crash", "deadlock", "heap", "jvmti", "marker", "race"] {
        let trace = path_of(&server.share(&fixture(family)));
        assert!(!server.get(&format!("{trace}/state")).json::<Snapshot>(200).threads.is_empty());
        assert!(!server.get(&format!("{trace}/events")).json::<EventPage>(200).events.is_empty());
    }
}

#[test]
fn a_bad_file_is_refused_with_the_reason_and_nothing_is_stored() {
    let (server, file) = (Server::start(""), fixture("contention"));
    let changed = |offset: usize| [&file[..offset], &[file[offset] ^ 2], &file[offset + 1..]].concat();
    for (bytes, status, phrase) in [
        (file[..file.len() - 5].to_vec(), 422, "cut short"),
        (changed(file.len() / 2), 422, "damaged at byte"),
        (changed(8), 422, "format version 3"),
        (b"class Main {}".to_vec(), 422, "not a Hotglass trace"),
        (Vec::new(), 422, "not a Hotglass trace"),
        (over_expanding(&file), 413, "limit of 512 MiB"),
    ] {
        server.upload(&bytes).problem(status, phrase);
    }
    let mut connection = begin_upload(&server, (1 << 30) + 1);
    let mut status_line = [0; 12];
    std::io::Read::read_exact(&mut connection, &mut status_line).unwrap();
    assert_eq!(&status_line, b"HTTP/1.1 413", "before any of the body");

    assert_eq!(stored_files(&server.data.path("")), [] as [PathBuf; 0]);
    server.share(&file);
}

#[test]
fn a_damaged_copy_is_never_served_and_another_upload_mends_the_link() {
    let (server, file) = (Server::start(""), fixture("contention"));
    let trace = path_of(&server.share(&file));
    fs::write(&stored_files(&server.data.path(""))[0], fixture("deadlock")).unwrap();
    for route in ["", "/file", "/events"] {
        server.get(&format!("{trace}{route}")).problem(500, "damaged");
    }
    server.share(&file);
    assert!(server.get(&format!("{trace}/file")).bytes(200) == file);
}

#[test]
fn acknowledged_uploads_survive_kill_9_and_torn_ones_are_not_served() {
    let (folder, file) = (Folder::with(&[]), fixture("contention"));
    let options = format!("--store {}", folder.path("store").display());
    let (server, acknowledged) = (Server::start(&options), Mutex::new(Vec::new()));
    let unsent = variant(&file, u32::MAX);
    let mut torn = begin_upload(&server, unsent.len());
    torn.write_all(&unsent[..unsent.len() - 1]).unwrap();
    thread::scope(|scope| {
        for uploader in 0..4 {
            let (server, acknowledged, file) = (&server, &acknowledged, &file);
            scope.spawn(move || {
                let uploads = (0..).map(|number| variant(file, 4 * number + uploader));
                for upload in uploads.map_while(|bytes| Some((server.try_share(&bytes)?, bytes))) {
                    acknowledged.lock().unwrap().push(upload);
                }
            });
        }
        while acknowledged.lock().unwrap().len() < 20 {
            thread::yield_now();
        }
        crate::support::send_signal("KILL", server.process.id());
    });

    let server = Server::start(&options);
    for (receipt, bytes) in acknowledged.into_inner().unwrap() {
        assert!(server.get(&format!("{}/file", path_of(&receipt))).bytes(200) == bytes);
    }
    server.get(&format!("/api/v1/traces/{}/file", hex::encode(Sha256::digest(&unsent)))).problem(404, "no such trace");
    for path in stored_files(&folder.path("store")).iter().filter(|path| path.extension().unwrap() == "hgt") {
        whole_trace(&fs::read(path).unwrap());
    }
}

#[test]
fn a_full_disk_and_a_full_quota_lose_nothing() {
    let (folder, file) = (Folder::with(&[("disk/empty", "")]), fixture("contention"));
    let room = 3 * file.len();
    let mut on_small_disk = Command::new("unshare");
    let script = format!(r#"mount -t tmpfs -o size={room} none "$0" && exec "$@" --log off --store "$0""#);
    on_small_disk.args(["--map-root-user", "--mount", "sh", "-c", &script]).arg(folder.path("disk"));
    on_small_disk.arg(env!("CARGO_BIN_EXE_hotglass"));
    let servers = [
        (Server::start_with(&mut on_small_disk), "disk is full"),
        (Server::start(&format!("--quota {room}")), "quota"),
    ];
    for (server, phrase) in servers {
        let kept: Vec<Receipt> = (0..10).map_while(|_| server.try_share(&file)).collect();
        server.upload(&file).problem(507, phrase);
        assert!(server.get(&format!("{}/file", path_of(&kept[0]))).bytes(200) == file);

        let removal = format!("{}?delete_token={}", path_of(&kept[0]), kept[0].delete_token);
        server.send("DELETE", &removal, &[], "").bytes(204);
        server.share(&file);
    }
}

/// The names of a store's objects are part of what later releases must read.
#[test]
fn a_store_of_the_first_layout_opens() {
    let (folder, file) = (Folder::with(&[]), fixture("deadlock"));
    let (id, share) = (hex::encode(Sha256::digest(&file)), &hex::encode(Sha256::digest("secret"))[..32]);
    folder.write(&format!("traces/{id}/{share}.hgt"), &file);
    folder.write(&format!("traces/{id}/{share}.json"), r#"{"notes": [{"seq": 1, "text": "kept"}]}"#);
    let server = Server::start(&format!("--store {}", folder.path("").display()));
    assert_eq!(
        server.get(&format!("/api/v1/traces/{id}/shares/{share}")).json::<serde_json::Value>(200)["notes"][0]["text"],
        "kept"
    );
    server.send("DELETE", &format!("/api/v1/traces/{id}?delete_token=secret"), &[], "").bytes(204);
}

pub fn fixture(family: &str) -> Vec<u8> {
    fs::read(data(&format!("traces/v1-{family}.hgt"))).unwrap()
}

pub fn path_of(receipt: &Receipt) -> String {
    format!("/api/v1/traces/{}", receipt.id)
}

/// The same trace with another seed in its header, and so another id.
fn variant(file: &[u8], seed: u32) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new());
    for mut record in decode(file).0 {
        if let Record::Header(header) = &mut record {
            header.settings.seed = seed.into();
        }
        writer.write(&record).unwrap();
    }
    writer.get_ref().clone()
}

/// A few megabytes that unpack to 600. The chunk is of a kind that readers skip, so it can be repeated.
fn over_expanding(file: &[u8]) -> Vec<u8> {
    let mut writer = Writer::new(Vec::new());
    writer.write(&decode(file).0[0]).unwrap();
    let header = writer.get_ref().clone();
    let kind = EventKind::Output { stream: Stream::Stdout, text: " ".repeat(20 << 20) };
    writer.write(&Record::Event(Event { seq: 0, thread: Default::default(), internal: false, kind })).unwrap();
    let mut chunk = writer.get_ref()[header.len()..].to_vec();
    chunk[0] = b'?';
    let checksum = crc32fast::hash(&chunk[..13]);
    chunk[13..17].copy_from_slice(&checksum.to_le_bytes());
    [header, chunk.repeat(30)].concat()
}

fn begin_upload(server: &Server, length: usize) -> TcpStream {
    let mut connection = TcpStream::connect(server.origin.trim_start_matches("http://")).unwrap();
    write!(connection, "POST /api/v1/traces HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n").unwrap();
    connection
}

fn stored_files(folder: &std::path::Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}
