//! The `static` folder: embedded in a release build, read from the checkout in a debug build.

use std::io::{self, Write};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

#[derive(rust_embed::Embed)]
#[folder = "../../static"]
pub struct Assets;

pub fn read(path: &str) -> Result<Vec<u8>> {
    Ok(Assets::get(path).with_context(|| format!("this build lacks static/{path}"))?.data.into_owned())
}

pub fn gzip(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    encoder.finish()
}
