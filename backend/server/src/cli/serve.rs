//! `hotglass serve`

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::{ignore_closed_pipe, note};
use crate::http::{self, App};
use crate::javac;
use crate::runs::{Limits, Runs};
use crate::walkthroughs::Walkthroughs;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7878")]
    listen: String,
    #[command(flatten)]
    limits: Limits,
}

/// How long clients get, at shutdown, to read the end of their streams.
const GRACE: Duration = Duration::from_secs(1);

pub fn run(options: Options) -> Result<()> {
    tokio::runtime::Runtime::new()?.block_on(serve(options))
}

async fn serve(options: Options) -> Result<()> {
    let app = Arc::new(App { walkthroughs: Walkthroughs::load()?, runs: Runs::new(options.limits)? });
    let refused = || format!("cannot listen on {} (choose another address with --listen)", options.listen);
    let listener = TcpListener::bind(&options.listen).await.with_context(refused)?;
    let address = listener.local_addr()?;
    let stop_requested = stop_signal()?;

    if let Err(missing) = javac::find() {
        note(format_args!("{missing}. The walkthroughs work without it."));
    }
    if !address.ip().is_loopback() {
        note("warning: anyone who can reach this address can run programs on this machine");
    }
    ignore_closed_pipe(writeln!(io::stdout(), "Hotglass is at http://{address}"))?;

    let (drain, draining) = oneshot::channel::<()>();
    let server = axum::serve(listener, http::router(app.clone())).with_graceful_shutdown(async {
        let _ = draining.await;
    });
    let server = tokio::spawn(server.into_future());
    stop_requested.await;
    drop(drain);
    app.runs.shut_down().await;
    let _ = tokio::time::timeout(GRACE, server).await;
    Ok(())
}

/// Starts to listen at once, so that a signal sent as soon as the address is printed is not missed.
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    cfg_select! {
        unix => {
            use tokio::signal::unix::{SignalKind, signal};
            let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
            Ok(async move {
                tokio::select! {
                    _ = interrupt.recv() => {}
                    _ = terminate.recv() => {}
                }
            })
        }
        windows => {
            let mut interrupt = tokio::signal::windows::ctrl_c()?;
            Ok(async move {
                interrupt.recv().await;
            })
        }
    }
}
