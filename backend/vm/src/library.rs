//! The class library, compiled from `library/src` by `cargo xtask generate`.

use std::io::{Cursor, Read};
use std::sync::LazyLock;

use hotglass_classfile::{Program, dotted};
use zip::ZipArchive;

static JAR: LazyLock<ZipArchive<Cursor<&[u8]>>> = LazyLock::new(|| {
    let bytes: &[u8] = include_bytes!("../library/library.jar");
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

/// The dotted names of the classes that the program mentions, and that neither it nor the library has.
pub fn missing_classes(program: &Program) -> Vec<String> {
    program.unresolved_classes().filter(|name| !contains(name)).map(dotted).collect()
}

/// `hotglass/Probe.class`, which javac needs on its class path.
pub fn probe_class() -> Vec<u8> {
    class_file("hotglass/Probe").expect("the library has the probe")
}

#[cfg(test)]
mod tests {
    use super::*;
    use hotglass_classfile::parse;

    /// Between them: both kinds of switch, handlers, wide constants and inner classes.
    const CLASSES: [&str; 3] = ["java/util/FormatSpecifier", "java/util/regex/Parser", "java/lang/Thread"];

    #[test]
    fn damage_never_panics() {
        let mut random = fastrand::Rng::with_seed(1);
        for name in CLASSES {
            let class = class_file(name).unwrap();
            let refused = (0..3000).filter(|_| {
                let mut damaged = class.clone();
                for _ in 0..random.u8(1..3) {
                    damaged[random.usize(..class.len())] ^= 1 << random.u8(..8);
                }
                parse(&damaged).is_err()
            });
            assert!((1..3000).contains(&refused.count()));
        }
    }

    #[test]
    fn a_name_with_half_a_surrogate_pair_is_refused() {
        let mut class = class_file("java/lang/Runnable").unwrap();
        let name = class.windows(3).position(|bytes| bytes == b"run").unwrap();
        class[name..name + 3].copy_from_slice(&[0xed, 0xa0, 0x80]);
        assert_eq!(parse(&class).unwrap_err(), "a name is not valid Unicode");
    }
}
