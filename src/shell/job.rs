//! What a caller gives the shell, and what it gets back.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::interpreter::Interpreter;
use super::visit::Login;
use super::{Folder, Script};
use crate::diag::Diagnostic;
use crate::files::Files;
use crate::platform::Host;
use crate::platform::command::Output;

/// Everything about a run but the script.
pub struct Job {
    pub host: Host,
    /// Shown read-only at its path, which is also where the script starts.
    pub folder: Folder,
    pub args: Vec<String>,
    /// Exported, besides the mock host's own `PATH`, `HOME` and so on.
    pub env: Vec<(String, String)>,
    pub streams: Streams,
    /// Installed in `/usr/bin`.
    pub commands: Vec<(String, ExtraCommand)>,
    /// With more domains and volumes than this on the host, the run ends at a limit.
    pub room: Option<usize>,
    /// Setting it ends the run with [`Ending::Interrupted`].
    pub interrupt: Arc<AtomicBool>,
    /// Set for a shell inside a guest.
    pub login: Option<Login>,
}

#[derive(Clone, Debug)]
pub enum Streams {
    /// Output is kept for [`Finished`].
    Captured { stdin: Vec<u8> },
    /// This process's own: output is printed as it comes, and input is read when it is needed.
    Inherited,
}

pub type ExtraCommand = Arc<dyn Fn(&Request<'_>) -> Output + Send + Sync>;

/// One use of an [`ExtraCommand`].
pub struct Request<'a> {
    pub args: &'a [String],
    /// `None` stands for this process's own standard input.
    pub stdin: Option<&'a [u8]>,
    pub cwd: &'a str,
    pub env: BTreeMap<String, String>,
    /// The files as the script sees them.
    pub files: Arc<dyn Files>,
    /// The folder that shows through them.
    pub shown: &'a Folder,
    /// Set by Ctrl-C.
    pub interrupt: &'a Arc<AtomicBool>,
}

#[derive(Debug)]
pub struct Finished {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Exited(u8),
    /// A fault killed the script, as SIGKILL would.
    Killed,
    Interrupted,
    /// A sentence on the limit that it passed.
    Limit(String),
    /// Like bash, the shell ran the script up to the error.
    Syntax(Diagnostic),
}

impl Job {
    /// A captured run in the home folder, with no arguments and no input.
    pub fn new(host: Host) -> Self {
        Self {
            host,
            folder: Folder::empty(),
            args: Vec::new(),
            env: Vec::new(),
            streams: Streams::Captured { stdin: Vec::new() },
            commands: Vec::new(),
            room: None,
            interrupt: Arc::default(),
            login: None,
        }
    }
}

impl Ending {
    /// The status that a parent shell would see. A limit counts as running out of CPU time.
    pub fn status(&self) -> u8 {
        match self {
            Self::Exited(status) => *status,
            Self::Killed => 137,
            Self::Interrupted => 130,
            Self::Limit(_) => 152,
            Self::Syntax(_) => 2,
        }
    }
}

/// Runs a script on the calling thread, which needs a stack of 16 MiB. Whatever could not be
/// simulated is in the host's journal.
pub fn run(script: &Script, job: Job) -> Finished {
    if let Some(site) = job.host.site() {
        return super::real::run(script, &job, site);
    }
    let mut interpreter = Interpreter::new(job, script.name());
    let ending = interpreter.run(script);
    let (stdout, stderr) = interpreter.process.output.take_captured();
    Finished {
        ending,
        stdout,
        stderr,
    }
}
