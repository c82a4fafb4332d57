//! The JDKs and jars that a server offers its programs. A request can choose among them, and can name no other file.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use clap::Args;
use hotglass_trace::settings::Settings;
use hotglass_vm::LaunchError;

use crate::input::{Binary, ClassPath, Toolchain};
use crate::jdks::{InstalledJdk, JdkMissing};

#[derive(Args)]
#[command(next_help_heading = "What programs can use", about = None, long_about = None)]
pub struct OfferOptions {
    /// A JDK whose class library programs can run on; the first is the default [default: JAVA_HOME, or PATH]
    #[arg(long = "jdk", value_name = "DIR")]
    jdks: Vec<PathBuf>,
    /// Jars that programs can use, separated by colons (also -cp)
    #[arg(long, value_name = "PATH")]
    class_path: Option<OsString>,
}

pub struct Offer {
    /// Each as it was named.
    chosen: Vec<(PathBuf, Arc<InstalledJdk>)>,
    /// It is looked for when it is first needed, which the walkthroughs never do.
    default: OnceLock<Arc<InstalledJdk>>,
    class_path: ClassPath,
}

impl Offer {
    pub fn new(options: &OfferOptions) -> Result<Self> {
        let chosen = options.jdks.iter().map(|folder| Ok((folder.clone(), Arc::new(InstalledJdk::at(folder)?))));
        let class_path = options.class_path.as_deref().map(ClassPath::parse).transpose()?.unwrap_or_default();
        let folders = class_path.entries.iter().filter(|(_, binary)| matches!(binary, Binary::Folder(_)));
        let unusable = folders.map(|(path, _)| path).chain(&class_path.missing).next();
        ensure!(
            unusable.is_none(),
            "a server's class path can hold only jars, and {} is none",
            unusable.map_or(Path::new(""), |it| it).display()
        );
        Ok(Self { chosen: chosen.collect::<Result<_>>()?, default: OnceLock::new(), class_path })
    }

    /// The default comes first.
    pub fn jdks(&self) -> Result<Vec<Arc<InstalledJdk>>> {
        if !self.chosen.is_empty() {
            return Ok(self.chosen.iter().map(|(_, jdk)| jdk.clone()).collect());
        }
        let found = self.default.get().cloned().map_or_else(|| InstalledJdk::find().map(Arc::new), Ok)?;
        Ok(vec![self.default.get_or_init(|| found).clone()])
    }

    /// `settings.jdk` is a release, such as `21`, or a folder as the server was given it.
    pub fn jdk_for(&self, settings: &Settings) -> Result<Arc<InstalledJdk>> {
        let jdks = self.jdks()?;
        let Some(wanted) = &settings.jdk else { return Ok(jdks.into_iter().next().ok_or(JdkMissing)?) };
        let by_folder = self.chosen.iter().find(|(folder, _)| folder == Path::new(wanted)).map(|(_, jdk)| jdk);
        let found = by_folder.or_else(|| {
            jdks.iter().find(|jdk| jdk.release().to_string() == *wanted || jdk.home() == Path::new(wanted))
        });
        let releases: Vec<String> = jdks.iter().map(|jdk| jdk.release().to_string()).collect();
        Ok(found.cloned().ok_or_else(|| {
            LaunchError::Rejected(format!("this server has no JDK {wanted}; it has {}", releases.join(", ")))
        })?)
    }

    /// Without `settings.class_path`, it has all the jars.
    pub fn toolchain_for(&self, settings: &Settings) -> Result<Toolchain> {
        let jdk = (settings.jdk.is_some() || !self.chosen.is_empty()).then(|| self.jdk_for(settings)).transpose()?;
        let mut class_path = self.class_path.clone();
        if let Some(wanted) = &settings.class_path {
            let offered = |name: PathBuf| {
                let found = self.class_path.entries.iter().find(|(path, _)| path.ends_with(&name));
                found.cloned().ok_or_else(|| {
                    LaunchError::Rejected(format!("this server was not started with the jar {}", name.display()))
                })
            };
            class_path.entries =
                env::split_paths(wanted).filter(|name| name != "").map(offered).collect::<Result<_, _>>()?;
        }
        Ok(Toolchain { jdk_home: jdk.filter(|jdk| jdk.is_chosen).map(|jdk| jdk.home().to_owned()), class_path })
    }
}
