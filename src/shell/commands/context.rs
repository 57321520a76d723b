//! What one of our programs is given, and how it answers.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use bashkit::{BuiltinContext, ExecResult, FileSystem};
use futures_util::FutureExt;

use super::borrowed::Borrowed;
use super::options::Options;
use crate::platform::disk::{DiskError, MAX_FILE_BYTES, absolute, split};
use crate::shell::disk::Disk;
use crate::shell::process::Process;
use crate::shell::{OwnInput, Streams, clock};

/// The status of a program that could not be simulated.
const UNSUPPORTED: i32 = 125;

pub type Outcome<T = ()> = Result<T, Failure>;

pub enum Failure {
    /// Printed after the program's name, with status 1.
    Error(String),
    Unsupported(String),
}

pub fn error<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Failure::Error(message.into()))
}

/// Words an error as coreutils does: `cannot stat 'a': No such file or directory`.
pub trait Attempt<T> {
    fn or_say(self, doing: &str, path: &str) -> Outcome<T>;
}

impl<T, E: Display> Attempt<T> for Result<T, E> {
    fn or_say(self, doing: &str, path: &str) -> Outcome<T> {
        self.map_err(|reason| Failure::Error(format!("{doing} '{path}': {reason}")))
    }
}

pub struct Context<'a> {
    pub process: &'a Arc<Process>,
    pub disk: &'a Disk,
    pub name: &'a str,
    pub args: &'a [String],
    pub cwd: String,
    pub env: &'a HashMap<String, String>,
    pub variables: &'a HashMap<String, String>,
    /// `None` if nothing is piped or redirected to it.
    pub stdin: Option<&'a [u8]>,
    pub files: Arc<dyn FileSystem>,
    pub stdout: Vec<u8>,
    pub stderr: String,
    pub status: i32,
    /// A failure does not set off `ERR` or `set -e`.
    pub spares_traps: bool,
    /// Shell variables to set.
    pub assignments: Vec<(String, String)>,
    pub wait: Duration,
    /// Leaves the work to bashkit's program of the same name.
    pub borrowed: Option<Borrowed>,
}

impl<'a> Context<'a> {
    pub fn new(process: &'a Arc<Process>, name: &'a str, builtin: &'a BuiltinContext<'a>) -> Self {
        Self {
            process,
            disk: &process.disk,
            name,
            args: builtin.args,
            cwd: builtin.cwd.to_string_lossy().into_owned(),
            env: builtin.env,
            variables: builtin.variables,
            stdin: builtin.stdin_bytes(),
            files: Arc::clone(&builtin.fs),
            stdout: Vec::new(),
            stderr: String::new(),
            status: 0,
            spares_traps: false,
            assignments: Vec::new(),
            wait: Duration::ZERO,
            borrowed: None,
        }
    }

    pub fn options(&self, known: &'static str) -> Outcome<Options<'a>> {
        Options::parse(self.name, self.args, known, false)
    }

    /// For a program whose first operand starts another command.
    pub fn leading_options(&self, known: &'static str) -> Outcome<Options<'a>> {
        Options::parse(self.name, self.args, known, true)
    }

    pub fn unsupported<T>(&self, what: &str) -> Outcome<T> {
        Err(Failure::Unsupported(
            format!("{} {what}", self.name).trim_end().into(),
        ))
    }

    pub fn path(&self, path: &str) -> String {
        absolute(&self.cwd, path)
    }

    /// As [`Self::path`], but an empty name leads to no file.
    pub fn operand(&self, name: &str) -> String {
        self.path(if name.is_empty() {
            "/nonexistent"
        } else {
            name
        })
    }

    pub fn variable(&self, name: &str) -> Option<&'a str> {
        self.variables
            .get(name)
            .or(self.env.get(name))
            .map(String::as_str)
    }

    /// The mode that `umask` leaves of this one.
    pub fn masked(&self, mode: u32) -> u32 {
        let mask = self
            .variable("_UMASK")
            .and_then(|mask| u32::from_str_radix(mask, 8).ok());
        mode & !mask.unwrap_or(0o022)
    }

    /// All of standard input, which may be this process's own.
    pub fn input(&self) -> Vec<u8> {
        let mut bytes = self.stdin.unwrap_or_default().to_vec();
        if self.stdin.is_none() && matches!(self.process.streams, Streams::Inherited) {
            // Input that fails ends there.
            let _ = OwnInput::new(&self.process.interrupt)
                .take(MAX_FILE_BYTES as u64)
                .read_to_end(&mut bytes);
        }
        bytes
    }

    /// Unlike the disk, it knows of the devices and programs that the shell makes up.
    pub fn sees(&self, path: &str) -> bool {
        matches!(
            self.files.exists(path.as_ref()).now_or_never(),
            Some(Ok(true))
        )
    }

    /// Reads a file, standard input or a `<(…)`.
    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if let "-" | "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0" = path {
            return Ok(self.input());
        }
        match self
            .files
            .read_file(self.path(path).as_ref())
            .now_or_never()
        {
            Some(Ok(bytes)) => Ok(bytes),
            Some(Err(bashkit::Error::Io(error))) => Err(error),
            _ => Err(io::ErrorKind::Interrupted.into()),
        }
    }

    pub fn say(&mut self, line: impl Display) {
        self.stdout.extend(format!("{line}\n").bytes());
    }

    /// Reports a failure and lets the program go on to its next operand.
    pub fn report(&mut self, outcome: Outcome) {
        match outcome {
            Ok(()) => {}
            Err(Failure::Error(message)) => {
                self.stderr += &format!("{}: {message}\n", self.name);
                self.status = self.status.max(1);
            }
            Err(Failure::Unsupported(what)) => {
                self.process.cannot_judge(&what);
                self.status = UNSUPPORTED;
            }
        }
    }

    /// A program may have failed only for want of a file that a real host has. `rm -f` says nothing.
    fn doubt_absences(&self) {
        let has_failed = self.status != 0 || !self.stderr.is_empty() || self.name == "rm";
        if !has_failed || self.process.login.is_some() {
            return;
        }
        let pieces = self.args.iter().flat_map(|arg| arg.split([',', '=']));
        for path in pieces.filter(|piece| piece.starts_with('/')) {
            self.process.doubt_absence(path, self.name != "ls");
            let (folder, name) = split(path);
            if matches!(folder, "/bin" | "/usr/bin")
                && super::builtin_for(self.process, name).is_some()
                && self
                    .stderr
                    .contains(&format!("'{path}': {}", DiskError::NotFound))
            {
                self.process.cannot_judge("the file of a program");
            }
        }
    }

    pub async fn finish(mut self, outcome: Outcome) -> (ExecResult, Vec<(String, String)>) {
        self.report(outcome);
        self.doubt_absences();
        let process = self.process;
        process.halt_if_stopped().await;
        process.wait_for_host().await;
        if !self.wait.is_zero() {
            tokio::time::sleep(self.wait).await;
        }
        if self.variables.contains_key("EPOCHSECONDS") {
            process.update_host_clock();
            let now = clock::unix_time(&process.host);
            let (seconds, micros) = (now.as_secs(), now.subsec_micros());
            self.assignments.extend([
                ("EPOCHSECONDS".into(), seconds.to_string()),
                ("EPOCHREALTIME".into(), format!("{seconds}.{micros:06}")),
            ]);
        }
        let result = match self.borrowed.take() {
            Some(borrowed) => borrowed.run(&self).await,
            None => ExecResult {
                stdout: self.stdout.into(),
                stderr: self.stderr.into(),
                exit_code: self.status,
                errexit_suppressed: self.spares_traps,
                ..ExecResult::default()
            },
        };
        process.halt_if_stopped().await;
        (result, self.assignments)
    }
}
