//! Gives the build an id, which an AOT cache must match: its code is only good for the VM that made it.
//! The id comes from the sources, so that a debug and a release build agree.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for root in ["src", "library/minimal.jar", "library/support.jar", "../classfile/src", "../../shared/trace/src"] {
        println!("cargo::rerun-if-changed={root}");
        for entry in WalkDir::new(root).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                fs::read(path)?.hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=HOTGLASS_BUILD_ID={:016x}", hasher.finish());
    Ok(())
}
