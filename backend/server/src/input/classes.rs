//! A class file, with the folder in which its package begins.

use std::path::Path;

use anyhow::Result;
use hotglass_vm::Program;

use super::{Binary, Input, package_root, read};

/// The classes beside it are read only when they are used, so an unrelated or broken file nearby does no harm.
pub fn from_file(path: &Path) -> Result<Input> {
    let (file, bytes) = (path.display().to_string(), read(path)?);
    let class = Program::default().add_class(&file, bytes.clone())?;
    let root = package_root(path, class.rsplit_once('.').map_or("", |(package, _)| package));
    Ok(Input {
        binaries: vec![Binary::Class { file, bytes }, Binary::Folder(root)],
        likely_mains: vec![class],
        ..Input::default()
    })
}

pub fn read_class(path: &Path) -> Result<Binary> {
    Ok(Binary::Class { file: path.display().to_string(), bytes: read(path)? })
}
