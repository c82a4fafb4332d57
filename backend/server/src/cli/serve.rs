//! `hotglass serve`

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use tokio::net::TcpListener;
use tokio::sync::{Notify, oneshot};
use tracing::level_filters::LevelFilter;
use tracing_appender::non_blocking::NonBlockingBuilder;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::{ignore_closed_pipe, note, signals};
use crate::http::{self, App, Policy, Recorded};
use crate::javac;
use crate::readings::Readings;
use crate::runs::{Limits, Offer, OfferOptions, Runs};
use crate::store::{Location, Store, new_secret};
use crate::walkthroughs::Walkthroughs;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7878")]
    listen: String,
    /// Where shared traces are kept: a folder, or s3://BUCKET/PREFIX [default: in the user's data folder]
    #[arg(long, value_name = "PLACE", value_parser = Location::parse)]
    store: Option<Location>,
    /// Bytes that the store may hold
    #[arg(long, value_name = "N", default_value_t = 10 << 30)]
    quota: u64,
    /// What running and uploading need [default: none on loopback, and elsewhere one that is printed]
    #[arg(long, env = "HOTGLASS_TOKEN", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    token: Option<String>,
    /// Let anyone run programs and upload traces
    #[arg(long, conflicts_with_all = ["token", "read_only"])]
    public: bool,
    /// Serve only the walkthroughs and what is stored
    #[arg(long)]
    read_only: bool,
    /// A name by which the server is reached, besides localhost and its IP addresses
    #[arg(long = "host", value_name = "NAME")]
    hosts: Vec<String>,
    /// How much to log on standard error: off, error or info [default: error on a terminal, else info]
    #[arg(long, value_name = "LEVEL")]
    log: Option<LevelFilter>,
    #[command(flatten)]
    offer: OfferOptions,
    #[command(flatten)]
    limits: Limits,
}

/// How long clients get, at shutdown, to read the end of their streams.
const GRACE: Duration = Duration::from_secs(1);

pub fn run(options: Options) -> Result<()> {
    // Lines are dropped rather than let a log that nobody reads hold up the server.
    let (log, _flush_at_end) = NonBlockingBuilder::default().buffered_lines_limit(10_000).finish(io::stderr());
    let level = options.log.unwrap_or(if io::stderr().is_terminal() { LevelFilter::ERROR } else { LevelFilter::INFO });
    tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_max_level(level)
        .with_writer(log)
        .finish()
        // What libraries log can name a stored object, and so a trace's id.
        .with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), level))
        .init();
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(serve(options));
    runtime.shutdown_timeout(GRACE);
    served
}

async fn serve(options: Options) -> Result<()> {
    let refused = || format!("cannot listen on {} (choose another address with --listen)", options.listen);
    let listener = TcpListener::bind(&options.listen).await.with_context(refused)?;
    let address = listener.local_addr()?;
    let app = Arc::new(options.app(address.ip().is_loopback())?);
    // Before the address is printed, so that a signal sent as soon as it is ends the server in good order.
    let stop_requested = Arc::new(Notify::new());
    let request = stop_requested.clone();
    signals::on_signal(move |_| request.notify_one());

    if let Err(missing) = javac::find()
        && !app.offer.jdks().is_ok_and(|jdks| jdks.iter().any(|jdk| jdk.is_chosen))
    {
        note(format_args!("{missing}. The walkthroughs work without it."));
    }
    let token = match &app.policy {
        Policy::Token(token) if options.token.is_none() => format!("Running and uploading need this token: {token}\n"),
        _ => String::new(),
    };
    ignore_closed_pipe(io::stdout().write_all(format!("Hotglass is at http://{address}\n{token}").as_bytes()))?;

    let (drain, draining) = oneshot::channel::<()>();
    let server = axum::serve(listener, http::router(app.clone())).with_graceful_shutdown(async {
        let _ = draining.await;
    });
    let server = tokio::spawn(server.into_future());
    stop_requested.notified().await;
    drop(drain);
    app.runs.shut_down().await;
    let _ = tokio::time::timeout(GRACE, server).await;
    Ok(())
}

impl Options {
    fn app(&self, is_loopback: bool) -> Result<App> {
        let policy = match &self.token {
            _ if self.read_only => Policy::ReadOnly,
            Some(token) => Policy::Token(token.clone()),
            // A name means that a proxy brings others here.
            None if self.public || is_loopback && self.hosts.is_empty() => Policy::Open,
            None => Policy::Token(new_secret()?),
        };
        let store = match &self.store {
            Some(location) => Ok(Store::open(location, self.quota)?),
            None => {
                Location::in_data_folder().and_then(|location| Store::open(&location, self.quota)).map_err(|error| {
                    note(format_args!("{error:#}. Sharing is off; choose a store with --store."));
                    "this server has no store, so it cannot share traces".to_owned()
                })
            }
        };
        let walkthroughs = Walkthroughs::load()?;
        Ok(App {
            recorded: Recorded::for_each_of(&walkthroughs),
            walkthroughs,
            runs: Runs::new(self.limits)?,
            offer: Offer::new(&self.offer)?,
            compressed: Default::default(),
            store,
            readings: Readings::start()?,
            budget: Default::default(),
            policy,
            hosts: self.hosts.clone(),
        })
    }
}
