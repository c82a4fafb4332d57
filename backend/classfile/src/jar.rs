//! A jar in memory, and its manifest.

use std::io::{self, Cursor, Read};

use bytes::Bytes;
use zip::ZipArchive;

/// Far above any real class, and low enough that an entry cannot expand without bound.
const MAX_ENTRY_BYTES: u64 = 64 << 20;
const FIRST_VERSIONED_RELEASE: u16 = 9;

#[derive(Clone, Debug)]
pub struct Jar {
    archive: ZipArchive<Cursor<Bytes>>,
    pub manifest: Manifest,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub main_class: Option<String>,
    /// URLs, most often relative to the jar's folder.
    pub class_path: Vec<String>,
    pub is_multi_release: bool,
}

impl Jar {
    pub fn open(content: Bytes) -> io::Result<Self> {
        let mut jar = Self { archive: ZipArchive::new(Cursor::new(content))?, manifest: Manifest::default() };
        if let Some(manifest) = jar.read("META-INF/MANIFEST.MF")? {
            jar.manifest = Manifest::parse(&manifest);
        }
        Ok(jar)
    }

    pub fn read(&self, name: &str) -> io::Result<Option<Bytes>> {
        let Some(index) = self.archive.index_for_name(name) else { return Ok(None) };
        let mut content = Vec::new();
        if self.archive.clone().by_index(index)?.take(MAX_ENTRY_BYTES).read_to_end(&mut content)? as u64
            == MAX_ENTRY_BYTES
        {
            return Err(io::Error::other(format!("{name} unpacks to more than {} MB", MAX_ENTRY_BYTES >> 20)));
        }
        Ok(Some(content.into()))
    }

    /// The file that a JDK of this release would load the class from.
    pub fn class_file(&self, class: &str, release: u16) -> io::Result<Option<Bytes>> {
        let releases = (FIRST_VERSIONED_RELEASE..=release).rev().filter(|_| self.manifest.is_multi_release);
        let mut versions = releases.map(|release| format!("META-INF/versions/{release}/{class}.class"));
        let versioned = versions.find(|name| self.archive.index_for_name(name).is_some());
        self.read(&versioned.unwrap_or_else(|| format!("{class}.class")))
    }

    /// For a JDK's `src.zip`, which from JDK 9 on has a folder for each module.
    pub fn source_file(&self, path: &str) -> Option<Bytes> {
        let is_wanted = |name: &str| name == path || name.split_once('/').is_some_and(|(_, rest)| rest == path);
        self.read(&self.archive.file_names().flatten().find(|name| is_wanted(name))?).ok()?
    }

    /// With slashes.
    pub fn classes(&self) -> Vec<String> {
        let is_class = |name: &&str| {
            !name.starts_with("META-INF/") && !name.starts_with("__MACOSX/") && !name.ends_with("module-info")
        };
        let names = self.archive.file_names().flatten();
        names.filter_map(|name| name.strip_suffix(".class").filter(is_class).map(str::to_owned)).collect()
    }
}

impl Manifest {
    /// A line can be folded in the middle of a character, so it is unfolded as bytes.
    fn parse(content: &[u8]) -> Self {
        let mut lines: Vec<Vec<u8>> = Vec::new();
        for line in content.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line)) {
            match (line, lines.last_mut()) {
                ([], _) => break,
                ([b' ', rest @ ..], Some(last)) => last.extend(rest),
                _ => lines.push(line.to_vec()),
            }
        }
        let value = |wanted: &str| {
            lines.iter().map(|line| String::from_utf8_lossy(line)).find_map(|line| {
                let (name, value) = line.split_once(':')?;
                name.eq_ignore_ascii_case(wanted).then(|| value.trim().to_owned())
            })
        };
        Self {
            main_class: value("Main-Class"),
            class_path: value("Class-Path").unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
            is_multi_release: value("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_is_unfolded_and_read_up_to_its_first_section() {
        let text = b"main-class: a.Caf\xc3\r\n \xa9\r\nClass-Path: x.jar li\r\n b/y.jar\r\n\r\nMulti-Release: true\r\n";
        let class_path = vec!["x.jar".to_owned(), "lib/y.jar".to_owned()];
        let expected = Manifest { main_class: Some("a.Café".into()), class_path, is_multi_release: false };
        assert_eq!(Manifest::parse(text), expected);
    }
}
