//! A program that is ready to run, in a form that can be sent to a worker.

use std::any::Any;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::thread;

use borsh::BorshDeserialize;
use hotglass_trace::exploration::{SearchLimits, SearchReport};
use hotglass_trace::record::{Finding, FindingKind, Header, Origin, Outcome, ProgramInfo, Record};
use hotglass_trace::settings::Settings;
use hotglass_vm::{Host, LaunchError, Program};

use crate::input::{Binary, Input};

pub struct Job {
    header: Header,
    binaries: Vec<Binary>,
    confinement: Option<Confinement>,
}

type Confinement = Box<dyn Fn() -> anyhow::Result<()> + Send + Sync>;

impl Job {
    /// Checks everything that can be checked without running, and settles which class starts the program.
    pub fn new(input: Input, requested_main: Option<&str>, settings: Settings) -> Result<Self, LaunchError> {
        hotglass_vm::check_settings(&settings)?;
        let (mut program, manifest_main) = assemble(&input.binaries)?;
        // With no `main` among the likely classes, naming one of them gives the most useful message.
        let likely = input.likely_mains.iter().find(|class| program.has_main(class)).or(input.likely_mains.first());
        let main_class =
            program.select_main(requested_main.or(manifest_main.as_deref()).or(likely.map(String::as_str)))?;
        let header = Header {
            origin: Origin::Vm { version: env!("CARGO_PKG_VERSION").to_owned() },
            program: ProgramInfo { main_class, sources: input.sources },
            settings,
        };
        Ok(Self { header, binaries: input.binaries, confinement: None })
    }

    /// The first record of this job's trace.
    pub fn header_record(&self) -> Record {
        Record::Header(Box::new(self.header.clone()))
    }

    /// Runs the job in this process.
    pub fn run(&self, host: &mut (impl Host + Send)) -> Outcome {
        match self.in_vm_thread(|program, settings| hotglass_vm::run(program, settings, host)) {
            Ok(Ok(report)) => report.outcome,
            Ok(Err(error)) => Outcome::Rejected { message: error.to_string() },
            Err(message) => crash(message),
        }
    }

    /// Searches the job's schedules in this process.
    pub fn explore(
        &self,
        limits: SearchLimits,
        progress: &mut (dyn FnMut(&SearchReport) -> ControlFlow<()> + Send),
    ) -> anyhow::Result<SearchReport> {
        let searched = self.in_vm_thread(|program, settings| hotglass_vm::explore(program, settings, limits, progress));
        Ok(searched.map_err(anyhow::Error::msg)??)
    }

    pub fn with_settings(mut self, settings: Settings) -> Self {
        self.header.settings = settings;
        self
    }

    /// `confine` is called once the VM has its thread, before it reads the program. If that fails, nothing is run.
    pub fn confined_by(self, confine: impl Fn() -> anyhow::Result<()> + Send + Sync + 'static) -> Self {
        Self { confinement: Some(Box::new(confine)), ..self }
    }

    /// The outer error tells of a panic.
    fn in_vm_thread<T: Send>(
        &self,
        launch: impl FnOnce(&Program, &Settings) -> Result<T, LaunchError> + Send,
    ) -> Result<Result<T, LaunchError>, String> {
        let work = || {
            let unconfined =
                |error| LaunchError::Rejected(format!("the worker could not enter its sandbox: {error:#}"));
            self.confinement.as_ref().map_or(Ok(()), |confine| confine()).map_err(unconfined)?;
            let (mut program, _) = assemble(&self.binaries)?;
            program.select_main(Some(&self.header.program.main_class))?;
            launch(&program, &self.header.settings)
        };
        // Signals go to the main thread when it is idle, so their handlers never run on a Java stack.
        thread::scope(|scope| scope.spawn(work).join())
            .map_err(|panic| format!("the VM crashed, which is a bug in Hotglass: {}", panic_message(&*panic)))
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        borsh::to_vec(&(serde_json::to_string(&self.header)?, &self.binaries))
    }

    /// Reads what [`Job::to_bytes`] wrote, and no further.
    pub fn read(reader: &mut impl Read) -> io::Result<Self> {
        let (header, binaries): (String, _) = BorshDeserialize::deserialize_reader(reader)?;
        Ok(Self { header: serde_json::from_str(&header)?, binaries, confinement: None })
    }
}

/// The end of a run that the VM did not live to report.
pub fn crash(message: String) -> Outcome {
    Outcome::Failed { findings: vec![Finding { kind: FindingKind::Crash, message, cycle: Vec::new() }] }
}

/// The program, and the first `Main-Class` of its jars.
fn assemble(binaries: &[Binary]) -> Result<(Program, Option<String>), LaunchError> {
    let (mut program, mut manifest_main) = (Program::default(), None);
    for binary in binaries {
        match binary {
            Binary::Class { file, bytes } => drop(program.add_class(file, bytes.clone())?),
            Binary::Jar { file, bytes } => manifest_main = manifest_main.or(program.add_jar(file, bytes)?),
        }
    }
    Ok((program, manifest_main))
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked")
}
