//! `hotglass run`

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hotglass_shared::defect::Defect;
use hotglass_shared::profile::Profile;
use hotglass_shared::settings::{Detail, Settings, Tier};
use strum::VariantArray;

use super::aot::AotFiles;
use super::terminal;
use crate::input::Input;
use crate::job::Job;

#[derive(Args)]
#[command(after_help = "JVM flags such as -ea, -Xmx64m and -XX:Tier3InvocationThreshold=10 can go anywhere before --.")]
pub struct Options {
    /// A .java, .class or .jar file, or a folder of sources or of classes
    program: PathBuf,
    /// Which HotSpot to behave like
    #[arg(long, default_value_t, value_parser = one_of::<Profile>())]
    profile: Profile,
    /// Decides the schedule, identity hashes and unseeded Randoms
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// Run every method in this tier [default: tier up as methods get hot]
    #[arg(long, value_parser = one_of::<Tier>())]
    tier: Option<Tier>,
    /// Have the VM make this mistake
    #[arg(long, value_name = "NAME", value_parser = one_of::<Defect>())]
    defect: Option<Defect>,
    #[command(flatten)]
    aot: AotFiles,
    /// The class to start, if the program has several with a main method
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// Record the run in this .hgt file
    #[arg(long, value_name = "OUT")]
    trace: Option<PathBuf>,
    /// How much the trace records
    #[arg(long, default_value_t, value_parser = one_of::<Detail>())]
    detail: Detail,
    /// The arguments of main
    #[arg(last = true)]
    arguments: Vec<String>,
}

pub fn run(options: Options, jvm_flags: Vec<String>) -> Result<ExitCode> {
    let mut settings = Settings::default();
    settings.profile = options.profile;
    settings.seed = options.seed;
    settings.tier = options.tier;
    settings.detail = options.detail;
    settings.defect = options.defect;
    settings.flags = jvm_flags;
    settings.arguments = options.arguments;
    // A mistyped flag should not have to wait for javac.
    hotglass_vm::check_settings(&settings)?;

    let main = options.main.as_deref();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let input = runtime.block_on(Input::from_path(&options.program, main))?;
    if !input.warnings.is_empty() {
        super::note(format_args!("javac says:\n{}", input.warnings));
    }
    terminal::run(&Job::new(input, main, settings)?, options.trace.as_deref(), &options.aot)
}

/// Parses an enum whose variants `--help` should list.
fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Display + FromStr<Err = strum::ParseError> + Clone + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(|name| name.parse::<T>())
}
