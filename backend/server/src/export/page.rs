//! The viewer's page, changed for where it is hosted. `meta` elements tell the viewer where its data is, and what it
//! cannot do there.

use std::io::{self, Read, Write};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::assets::{self, Assets};

const STATIC: &str = "\"/static/";
/// A browser copies a long text many times over, and has a limit on its length. So a trace goes in parts.
const PART_BYTES: u64 = 4 << 20;

/// Writes one file that holds the viewer and `trace`, whose parts `standalone.js` puts together.
pub fn write_standalone(mut trace: impl Read, mut sink: impl Write) -> Result<()> {
    let page = standalone()?;
    let (before, after) = page.rsplit_once("</body>").context("the page has no place for the trace")?;
    sink.write_all(before.as_bytes())?;
    loop {
        let mut part = GzEncoder::new(Vec::new(), Compression::new(2));
        if io::copy(&mut trace.by_ref().take(PART_BYTES), &mut part)? == 0 {
            return Ok(write!(sink, "</body>{after}")?);
        }
        let part = data_url("application/gzip", &part.finish()?);
        writeln!(sink, "<script type=\"text/plain\" class=\"trace-part\">{part}</script>")?;
    }
}

/// Without its trace.
fn standalone() -> Result<String> {
    let metas = [
        meta("trace", ""),
        meta("worker", &asset_url("survey-worker.js")?),
        meta("script", &asset_url("generated/hotglass.js")?),
        meta("module", &data_url("application/gzip", &assets::gzip(&assets::read("generated/hotglass_bg.wasm")?)?)),
    ];
    // Every other piece is a path, and then the rest of the page up to the next.
    let template = template(&metas.concat())?.replace("/static/boot.js", "/static/standalone.js");
    let mut pieces = template.split(STATIC);
    let head = pieces.next().unwrap_or_default().to_owned();
    pieces.try_fold(head, |page, piece| {
        let (path, rest) = piece.split_once('"').unwrap_or((piece, ""));
        Ok(format!("{page}\"{}\"{rest}", asset_url(path)?))
    })
}

/// A page of a static site, from which `root` leads to the site's top.
pub fn of_site(root: &str) -> Result<String> {
    Ok(template(&meta("site", root))?.replace(STATIC, &format!("\"{root}static/")))
}

/// The page of a server that runs and stores nothing.
pub fn of_read_only_server() -> Result<String> {
    template(&meta("read-only", ""))
}

/// Whether a file that begins with these bytes was made by [`write_standalone`].
pub fn is_standalone(start: &[u8]) -> bool {
    has_meta(start, "trace")
}

/// Whether a file that begins with these bytes was made by [`of_site`].
pub fn is_of_site(start: &[u8]) -> bool {
    has_meta(start, "site")
}

fn has_meta(page: &[u8], name: &str) -> bool {
    let page = String::from_utf8_lossy(page);
    let head = page.split("</head>").next().unwrap_or_default();
    page.starts_with("<!doctype html>") && head.contains(&format!("<meta name=\"hotglass-{name}\""))
}

fn template(metas: &str) -> Result<String> {
    Ok(String::from_utf8(assets::read("index.html")?)?.replace("</head>", &format!("{metas}</head>")))
}

/// `content` is never a user's text.
fn meta(name: &str, content: &str) -> String {
    format!("  <meta name=\"hotglass-{name}\" content=\"{content}\">\n")
}

fn asset_url(path: &str) -> Result<String> {
    let mut bytes = assets::read(path)?;
    if path.ends_with(".css") {
        let mut sheet = String::from_utf8(bytes)?;
        for font in Assets::iter().filter(|font| font.ends_with(".woff2")) {
            if sheet.contains(&*font) {
                sheet = sheet.replace(&format!("../{font}"), &asset_url(&font)?);
            }
        }
        bytes = sheet.into_bytes();
    }
    let kind = Assets::get(path).map(|file| file.metadata.mimetype().to_owned()).unwrap_or_default();
    Ok(data_url(&format!("{kind};charset=utf-8"), &bytes))
}

fn data_url(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}
