//! A table of whole-process times: each program of a folder on Hotglass, and on HotSpot under several sets of flags.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::Contenders;
use crate::generate::files_under;
use crate::{root, tools};

/// A run is not repeated once its repeats have taken this long.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Comparison {
    /// Holds each `Name.java` beside the `Name.expected` that it must print.
    pub folder: &'static str,
    /// The fastest of this many runs counts.
    pub repeats: usize,
    /// For `hotglass run`.
    pub options: &'static [&'static str],
    /// A column's title and HotSpot's flags for it.
    pub peers: &'static [(&'static str, &'static [&'static str])],
}

impl Comparison {
    pub fn run(&self, contenders: &Contenders) -> Result<()> {
        let sources = files_under(&root().join(self.folder), &["java"])?;
        let classes = tempfile::tempdir()?;
        tools::run(Command::new(&contenders.javac).arg("-d").arg(classes.path()).args(&sources))?;

        println!("Milliseconds, the best of up to {} runs. In brackets, our time over HotSpot's.", self.repeats);
        print_row("", "Hotglass", self.peers.iter().map(|(title, _)| (*title).to_owned()));
        let mut products = vec![1.0; self.peers.len()];
        for source in &sources {
            let class = source.file_stem().context("a source has no name")?.to_string_lossy();
            let expected = source.with_extension("expected");
            let mut hotglass = Command::new(&contenders.hotglass);
            hotglass.arg("run").arg(classes.path()).args(["--main", &class]).args(self.options);
            let ours = self.millis(&mut hotglass, &expected)?;
            let mut cells = Vec::new();
            for ((_, flags), product) in self.peers.iter().zip(&mut products) {
                let mut java = Command::new(&contenders.java);
                let theirs = self.millis(java.args(*flags).arg("-cp").arg(classes.path()).arg(&*class), &expected)?;
                *product *= ours / theirs;
                cells.push(format!("{theirs:.1} ({:.2})", ours / theirs));
            }
            print_row(&class, &format!("{ours:.1}"), cells);
        }
        if sources.len() > 1 {
            let mean = |product: f64| format!("({:.2})", product.powf((sources.len() as f64).recip()));
            print_row("geometric mean", "", products.into_iter().map(mean));
        }
        Ok(())
    }

    fn millis(&self, command: &mut Command, expected: &Path) -> Result<f64> {
        let expected = fs::read_to_string(expected).with_context(|| expected.display().to_string())?;
        let (began, mut best) = (Instant::now(), Duration::MAX);
        for _ in (0..self.repeats).take_while(|_| began.elapsed() < PATIENCE) {
            let start = Instant::now();
            let printed = tools::read(command).with_context(|| format!("{command:?}"))?;
            best = best.min(start.elapsed());
            ensure!(printed == expected.trim_end(), "{command:?} printed {printed:?}, not {expected:?}");
        }
        Ok(best.as_secs_f64() * 1e3)
    }
}

fn print_row(name: &str, ours: &str, peers: impl IntoIterator<Item = String>) {
    println!("{name:<16}{ours:>10}{}", peers.into_iter().map(|cell| format!("{cell:>18}")).collect::<String>());
}
