//! A class file, with the classes beside it that it needs.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use hotglass_vm::Program;

use super::{Binary, Input, class_path, package_root, read};

/// Reads only what the class leads to, so an unrelated or broken file nearby does no harm.
pub fn from_file(path: &Path, main: Option<&str>) -> Result<Input> {
    let (mut program, mut binaries) = (Program::default(), Vec::new());
    let mut add = |program: &mut Program, path: &Path| -> Result<String> {
        let (file, bytes) = (path.display().to_string(), read(path)?);
        let class = program.add_class(&file, bytes.clone())?;
        binaries.push(Binary::Class { file, bytes });
        Ok(class)
    };
    let class = add(&mut program, path)?;
    let root = package_root(path, class.rsplit_once('.').map_or("", |(package, _)| package));

    let mut sought = HashSet::from([class.clone()]);
    loop {
        let wanted = hotglass_vm::missing_classes(&program).into_iter().chain(main.map(str::to_owned));
        let unsought: Vec<_> = wanted.filter(|name| sought.insert(name.clone())).collect();
        if unsought.is_empty() {
            return Ok(Input { binaries, likely_mains: vec![class], ..Input::default() });
        }
        // A class that is nowhere is an error only if the program comes to use it.
        for path in unsought.iter().map(|name| class_path(&root, name, "class")).filter(|path| path.is_file()) {
            add(&mut program, &path)?;
        }
    }
}

pub fn read_class(path: &Path) -> Result<Binary> {
    Ok(Binary::Class { file: path.display().to_string(), bytes: read(path)? })
}
