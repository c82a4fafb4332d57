//! The options that `run` and `explore` share: which program, and on what kind of VM.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hotglass_trace::defect::Defect;
use hotglass_trace::jvmti::{Agent, Remedy};
use hotglass_trace::profile::Profile;
use hotglass_trace::schedule::Schedule;
use hotglass_trace::settings::{Detail, Settings, Tier};
use strum::VariantArray;

use super::signals;
use crate::input::Input;
use crate::job::Job;

pub const FLAGS_HELP: &str =
    "JVM flags such as -ea, -Xmx64m and -XX:Tier3InvocationThreshold=10 can go anywhere before --.";

#[derive(Args)]
pub struct ProgramOptions {
    /// A .java, .class or .jar file, or a folder of sources or of classes
    pub program: PathBuf,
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
    /// Attach a JVMTI agent: ordinary, early or early-hook, then any events and `log`, as in early,thread,log
    #[arg(long = "agent", value_name = "AGENT")]
    agents: Vec<Agent>,
    /// Try one of the remedies that were proposed for jdk-8249158
    #[arg(long, value_name = "NAME", value_parser = one_of::<Remedy>())]
    remedy: Option<Remedy>,
    /// The class to start, if the program has several with a main method
    #[arg(long, value_name = "CLASS")]
    pub main: Option<String>,
    /// How much the trace records
    #[arg(long, default_value_t, value_parser = one_of::<Detail>())]
    detail: Detail,
    /// The arguments of main
    #[arg(last = true)]
    arguments: Vec<String>,
}

impl ProgramOptions {
    /// Compiles the program, if it is source code.
    pub fn job(&self, jvm_flags: Vec<String>, schedule: Option<Schedule>) -> Result<Job> {
        let settings = Settings {
            profile: self.profile,
            seed: self.seed,
            tier: self.tier,
            detail: self.detail,
            defect: self.defect,
            agents: self.agents.clone(),
            remedy: self.remedy,
            flags: jvm_flags,
            arguments: self.arguments.clone(),
            schedule,
            ..Settings::default()
        };
        // A mistyped flag should not have to wait for javac.
        hotglass_vm::check_settings(&settings)?;

        signals::on_signal(|_| signals::exit_interrupted());
        let main = self.main.as_deref();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let input = runtime.block_on(Input::from_path(&self.program, main))?;
        if !input.warnings.is_empty() {
            super::note(format_args!("javac says:\n{}", input.warnings));
        }
        Ok(Job::new(input, main, settings)?)
    }
}

/// Parses an enum whose variants `--help` should list.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Display + FromStr<Err = strum::ParseError> + Clone + Send + Sync,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(|name| name.parse::<T>())
}
