//! A bucket that is slow, silent or failing, played by a few lines of HTTP on loopback.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use hotglass_trace::event::{Event, EventKind, Stream};
use hotglass_trace::file::Writer;
use hotglass_trace::record::{Outcome, Record};
use sha2::{Digest, Sha256};

use crate::server::Server;
use crate::sharing::fixture;
use crate::support::{Finished, data, decode, hotglass};

const EMPTY_LIST: &str = "<ListBucketResult></ListBucketResult>";

/// Takes a request's first line and its body, and gives a status and a body.
type Behaviour = fn(&str, &mut dyn Read) -> (u16, String);

#[test]
fn a_refusal_that_quotes_the_request_puts_no_id_in_the_log() {
    let as_s3: Behaviour =
        |line, _| (403, format!("<Error><Code>AccessDenied</Code><Resource>{line}</Resource></Error>"));
    let as_proxy: Behaviour = |line, _| (502, format!("no route for {line}"));
    let on_upload: Behaviour =
        |line, _| if line.starts_with("PUT") { (409, line.into()) } else { (200, EMPTY_LIST.into()) };
    let file = fixture("heap");
    let id = hex::encode(Sha256::digest(&file));
    for (behaviour, cause) in [(as_s3, "AccessDenied"), (as_proxy, "502"), (on_upload, "409")] {
        let mut server = Server::start_with(serving(behaviour).args(["--log", "trace"]).stderr(Stdio::piped()));
        server.upload(&file).problem(503, "cannot use its store");
        for route in ["", "/file", &format!("/shares/{}", &id[..32])] {
            server.get(&format!("/api/v1/traces/{id}{route}"));
        }
        let log = server.stop_for_log();
        assert!(log.contains(cause) && !log.contains(&id[..12]), "{log}");
    }
}

#[test]
fn plain_http_can_be_forbidden() {
    for variable in ["AWS_ENDPOINT", "AWS_ENDPOINT_URL_S3"] {
        for value in ["false", "FALSE", "0"] {
            let mut command = serving(|_, _| unreachable!());
            command.env(variable, start_bucket(|_, _| unreachable!())).env("AWS_ALLOW_HTTP", value);
            Finished::of(command.args(["--listen", "127.0.0.1:0"])).exits(2).says(&["plain HTTP", "AWS_ALLOW_HTTP"]);
        }
    }
    let mut command = serving(|_, _| (200, EMPTY_LIST.into()));
    Server::start_with(command.env("AWS_ALLOW_HTTP", "true").args(["--log", "off"])).share(&fixture("heap"));
}

#[test]
fn an_upload_outlasts_the_timeout_while_it_progresses() {
    let mut command = serving(|_, body| {
        while io::copy(&mut body.take(256 << 10), &mut io::sink()).unwrap() > 0 {
            thread::sleep(Duration::from_millis(250));
        }
        (200, EMPTY_LIST.into())
    });
    Server::start_with(command.env("AWS_READ_TIMEOUT", "3s").args(["--log", "off"])).share(&incompressible(5));
}

#[test]
fn a_bucket_that_never_answers_is_given_up() {
    let mut command = serving(|line, _| {
        while line.starts_with("PUT") || line.contains("0000000000") {
            thread::park();
        }
        (200, EMPTY_LIST.into())
    });
    let server = Server::start_with(command.env("AWS_READ_TIMEOUT", "300ms").args(["--log", "off"]));
    server.upload(&fixture("heap")).problem(503, "cannot use its store");
    server.get(&format!("/api/v1/traces/{}", "0".repeat(64))).problem(503, "cannot use its store");
}

#[test]
fn the_manual_names_exactly_the_variables_that_are_read() {
    let [named, read] = ["../docs/hosting.md", "../backend/server/src/store/bucket.rs"].map(|path| {
        let text = fs::read_to_string(data(path)).unwrap();
        text.split(['`', '"']).filter(|word| word.starts_with("AWS_")).map(str::to_owned).collect::<BTreeSet<_>>()
    });
    assert!(read.contains("AWS_REGION"));
    assert_eq!(named, read);
}

/// With keys, so that the client looks nowhere else for credentials.
fn serving(behaviour: Behaviour) -> Command {
    let mut command = hotglass();
    command.env_clear().env("AWS_ENDPOINT", start_bucket(behaviour));
    command.envs(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, "test-key")));
    command.args(["serve", "--store", "s3://traces"]);
    command
}

/// Returns its endpoint.
fn start_bucket(behaviour: Behaviour) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            thread::spawn(move || answer(&connection, behaviour));
        }
    });
    endpoint
}

fn answer(mut connection: &TcpStream, behaviour: Behaviour) -> io::Result<()> {
    let mut reader = BufReader::new(connection);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = reader.take(length.unwrap_or(0));
    let (status, text) = behaviour(head.first().map_or("", String::as_str), &mut body);
    io::copy(&mut body, &mut io::sink())?;
    let length = text.len();
    write!(
        connection,
        "HTTP/1.1 {status} -\r\netag: \"1\"\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{text}"
    )
}

pub fn incompressible(mebibytes: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(0);
    let kind =
        EventKind::Output { stream: Stream::Stdout, text: (0..1 << 20).map(|_| random.alphanumeric()).collect() };
    let event = |seq| Record::Event(Event { seq, thread: Default::default(), internal: false, kind: kind.clone() });
    let (header, end) = (decode(&fixture("heap")).0.remove(0), Record::End(Box::new(Outcome::Completed { status: 0 })));
    let mut writer = Writer::new(Vec::new());
    for record in [header].into_iter().chain((0..mebibytes).map(event)).chain([end]) {
        writer.write(&record).unwrap();
    }
    writer.get_ref().clone()
}
