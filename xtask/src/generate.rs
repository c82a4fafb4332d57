//! `cargo xtask generate`: the artefacts that need more than Rust to build, and are therefore committed.

mod bundle;
mod editor;
mod java;
mod notices;
mod stamp;

pub use self::stamp::files_under;
use anyhow::Result;
use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct Options {
    /// What to generate [default: everything]
    artefacts: Vec<Artefact>,
    /// Build the bundle quickly and unoptimised; it then counts as stale, so it cannot be committed by mistake
    #[arg(long)]
    dev: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Artefact {
    /// The VM's class library
    Library,
    /// A jar for each walkthrough
    Walkthroughs,
    /// The viewer, as WebAssembly
    Bundle,
    /// The playground's editor
    Editor,
    /// The licences of the bundled parts
    Notices,
}

pub fn run(options: &Options) -> Result<()> {
    let wanted = |artefact: &&Artefact| options.artefacts.is_empty() || options.artefacts.contains(artefact);
    Artefact::value_variants().iter().filter(wanted).try_for_each(|artefact| match artefact {
        Artefact::Library => java::generate_library(),
        Artefact::Walkthroughs => java::generate_walkthroughs(),
        Artefact::Bundle => bundle::generate(options.dev),
        Artefact::Editor => editor::generate(),
        Artefact::Notices => notices::generate(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_jars_are_fresh() {
        assert!(
            java::library_stamps().unwrap().iter().all(|stamp| stamp.is_fresh()),
            "stale: run `cargo xtask generate library`"
        );
    }

    #[test]
    fn the_walkthrough_jars_are_fresh() {
        let ids = java::walkthrough_ids().unwrap();
        assert!(!ids.is_empty());
        for id in ids {
            let fresh = java::walkthrough_stamp(&id).unwrap().is_fresh();
            assert!(fresh, "{id} is stale: run `cargo xtask generate walkthroughs`");
        }
    }

    #[test]
    fn the_editor_is_fresh() {
        assert!(editor::stamp().unwrap().is_fresh(), "stale: run `cargo xtask generate editor`");
    }

    #[test]
    fn the_notices_are_fresh() {
        assert!(notices::stamp().unwrap().is_fresh(), "stale: run `cargo xtask generate notices`");
    }

    #[test]
    fn the_bundle_is_fresh() {
        assert!(bundle::stamp().unwrap().is_fresh(), "stale: run `cargo xtask generate bundle`");
    }
}
