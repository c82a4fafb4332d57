//! The class library, compiled from `library/src` by `cargo xtask generate`.

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use zip::ZipArchive;

static JAR: LazyLock<ZipArchive<Cursor<&[u8]>>> = LazyLock::new(|| {
    let bytes: &[u8] = include_bytes!("../../library/library.jar");
    ZipArchive::new(Cursor::new(bytes)).expect("the library is a jar")
});

pub fn contains(class: &str) -> bool {
    JAR.index_for_name(&format!("{class}.class")).is_some()
}

pub fn class_file(class: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    JAR.clone().by_name(&format!("{class}.class")).ok()?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Whether a class of this name would be the JDK's rather than the program's.
pub fn would_hold(class: &str) -> bool {
    ["java/", "javax/", "jdk/", "sun/", "com/sun/"].iter().any(|package| class.starts_with(package))
}
