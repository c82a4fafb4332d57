//! Two servers on one S3 bucket, which SeaweedFS provides on loopback.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::bucket_faults::incompressible;
use crate::server::Server;
use crate::sharing::{fixture, path_of};
use crate::support::{Finished, Folder, hotglass};

const KEY: &str = "test-key";

struct SeaweedFs {
    process: Child,
    endpoint: String,
    _folder: Folder,
}

#[test]
fn a_trace_uploaded_through_one_server_opens_through_another() {
    let (seaweed, file) = (SeaweedFs::start(), fixture("contention"));
    let [first, second] = [(); 2].map(|()| {
        let mut command = hotglass();
        command
            .env_clear()
            .env("AWS_ENDPOINT", &seaweed.endpoint)
            .envs(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, KEY)));
        Server::start_with(command.args(["serve", "--log", "off", "--store", "s3://traces/team"]))
    });
    let receipt = first.share(&file);
    let (trace, bearer) = (path_of(&receipt), format!("Bearer {}", receipt.delete_token));
    let (share, notes) = (format!("{trace}/shares/{}", receipt.share), json!({"notes": [{"seq": 1, "text": "here"}]}));
    first
        .send("PUT", &share, &[("authorization", &bearer), ("content-type", "application/json")], notes.to_string())
        .bytes(200);

    assert!(second.get(&format!("{trace}/file")).bytes(200) == file);
    assert_eq!(second.get(&share).json::<serde_json::Value>(200), notes);
    second.send("DELETE", &trace, &[("authorization", &bearer)], "").bytes(204);
    first.get(&trace).problem(404, "no such trace");

    let in_parts = incompressible(17);
    assert!(second.get(&format!("{}/file", path_of(&first.share(&in_parts)))).bytes(200) == in_parts);

    drop(seaweed);
    first.upload(&file).problem(503, "cannot use its store");
    first.get("/api/v1/health").bytes(200);
}

impl SeaweedFs {
    fn start() -> Self {
        let weed = which::which("weed").expect("SeaweedFS's weed is missing; `cargo xtask test` installs it");
        let folder = Folder::with(&[]);
        let services = ["master", "volume", "filer", "s3"];
        let flags = services.iter().flat_map(|service| [format!("-{service}.port"), format!("-{service}.port.grpc")]);
        // All are held at once, so that no two are the same.
        let listeners: Vec<_> = flags.map(|flag| (flag, TcpListener::bind("127.0.0.1:0").unwrap())).collect();
        let ports: Vec<_> =
            listeners.into_iter().map(|(flag, held)| (flag, held.local_addr().unwrap().port())).collect();
        let mut command = Command::new(weed);
        command.current_dir(folder.path("")).env_clear().env("TMPDIR", folder.path(""));
        command.envs(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|name| (name, KEY)));
        command.args(["server", "-s3", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]);
        command.args([
            "-s3.port.iceberg=0",
            "-master.volumeSizeLimitMB=16",
            "-master.raftHashicorp",
            "-master.electionTimeout=1s",
        ]);
        command.args(ports.iter().map(|(flag, port)| format!("{flag}={port}")));
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let (_, port) = ports.iter().find(|(flag, _)| flag == "-s3.port").unwrap();
        let seaweed = Self { process, endpoint: format!("http://127.0.0.1:{port}"), _folder: folder };

        // The retries wait for it to come up, and an object shows that it has a volume to write to.
        for path in ["traces", "traces/ready"] {
            let mut curl = Command::new("curl");
            curl.args([
                "-fsS",
                "--noproxy",
                "*",
                "--retry",
                "120",
                "--retry-delay",
                "1",
                "--retry-all-errors",
                "-X",
                "PUT",
            ]);
            curl.args(["--aws-sigv4", "aws:amz:us-east-1:s3", "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]);
            curl.args([
                "--user",
                &format!("{KEY}:{KEY}"),
                "--data-binary",
                if path.contains('/') { "yes" } else { "" },
            ]);
            Finished::of(curl.arg(format!("{}/{path}", seaweed.endpoint))).exits(0);
        }
        seaweed
    }
}

impl Drop for SeaweedFs {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
