//! How long a JDK's library takes to boot, beside a run from its cached image.

use std::process::Command;
use std::time::Instant;

use anyhow::Result;

use super::{Contenders, best};
use crate::{root, tools};

pub fn run(contenders: &Contenders) -> Result<()> {
    let classes = tempfile::tempdir()?;
    let source = root().join("tests/bench/startup/Hello.java");
    tools::run(Command::new(&contenders.javac).arg("-d").arg(classes.path()).arg(source))?;
    let runs_a_second = |is_cached: bool| {
        let cache = tempfile::tempdir()?;
        let mut hello = Command::new(&contenders.hotglass);
        hello.arg("run").arg(classes.path().join("Hello.class")).env("XDG_CACHE_HOME", cache.path());
        if is_cached {
            tools::read(&mut hello)?;
        }
        let start = Instant::now();
        tools::read(&mut hello).map(|_| 1.0 / start.elapsed().as_secs_f64())
    };
    let (first, later) = (1e3 / best(|| runs_a_second(false))?, 1e3 / best(|| runs_a_second(true))?);
    println!(
        "hello world takes {first:.0} ms when it builds the image, which is {:.0} times the {later:.0} ms after",
        first / later
    );
    Ok(())
}
