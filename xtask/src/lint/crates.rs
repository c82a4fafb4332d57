//! Holds each of our crates to the others that it may depend on.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::tools;

const PREFIX: &str = "hotglass-";

/// Each crate, with the ones that it may name in its manifest.
const ALLOWED: [(&str, &[&str]); 11] = [
    ("hotglass-trace", &[]),
    ("hotglass-explain", &["trace"]),
    ("hotglass-evidence", &["trace", "explain"]),
    ("hotglass-api", &["trace", "explain"]),
    ("hotglass-classfile", &[]),
    ("hotglass-search", &["trace"]),
    ("hotglass-vm", &["trace", "classfile", "search"]),
    ("hotglass", &["trace", "explain", "evidence", "api", "vm"]),
    ("hotglass-frontend", &["trace", "explain", "api"]),
    ("hotglass-importer", &["trace", "evidence"]),
    ("xtask", &[]),
];

pub fn violations() -> Result<Vec<String>> {
    let metadata = tools::read(tools::cargo().args(["metadata", "--no-deps", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo listed no packages")?;
    Ok(packages.iter().flat_map(violations_of).collect())
}

fn violations_of(package: &Value) -> Vec<String> {
    let name = package["name"].as_str().unwrap_or_default();
    let Some((_, allowed)) = ALLOWED.iter().find(|(known, _)| *known == name) else {
        return vec![format!("the crate {name} is not listed in {}", file!())];
    };
    let dependencies = package["dependencies"].as_array().into_iter().flatten();
    let ours = dependencies.filter_map(|dependency| dependency["name"].as_str()?.strip_prefix(PREFIX));
    ours.filter(|used| !allowed.contains(used))
        .map(|used| format!("{name} must not depend on {PREFIX}{used}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_vm_may_not_depend_on_prose() {
        let uses = ["hotglass-trace", "hotglass-explain", "sha2"].map(|name| json!({ "name": name }));
        let found = violations_of(&json!({ "name": "hotglass-vm", "dependencies": uses }));
        assert_eq!(found, ["hotglass-vm must not depend on hotglass-explain"]);
    }

    #[test]
    fn a_new_crate_must_be_given_its_place() {
        assert_eq!(violations_of(&json!({ "name": "hotglass-new", "dependencies": [] })).len(), 1);
    }
}
