//! Joins the shell and the planner to one host, and to each other: `terraform` works in the
//! shell, and `local-exec` runs in it.

use std::io::{self, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use chrono::{DateTime, Utc};

use super::confined::keeps_its_path;
use super::dialogue::{Asking, Pending};
use super::records::LabRecords;
use super::{Lab, STACK_BYTES, shown_folder};
use crate::addr::InstanceAddr;
use crate::diag::Diagnostic;
use crate::engine::{Command, Finished};
use crate::files::{Files, MemoryFiles, slashed};
use crate::platform::cloud::{self, Catalogue};
use crate::platform::command::Output;
use crate::platform::{Host, Workplace, World, platforms};
use crate::shell::{self, ExtraCommand, Folder, Job, OwnInput, Request, Script};
use crate::target::Caller;
use crate::tf::{self, Context, Hooks, LazyProvider};

#[derive(Clone)]
pub struct Workbench(Place);

#[derive(Clone)]
enum Place {
    Lab(Lab, Arc<Opened>),
    /// In memory, under the grader, with the planner's own files.
    Sealed(Host, Arc<dyn Files>),
    /// In memory, with the planner's files among the script's own.
    Sandboxed(Host, Arc<tf::Registry>),
}

/// Each is opened on first use, so a folder with no platform's resources never gets a world.
#[derive(Default)]
struct Opened {
    types: OnceLock<Result<Catalogue, Diagnostic>>,
    host: OnceLock<Result<Host, Diagnostic>>,
}

impl Workbench {
    pub fn in_lab(lab: Lab) -> Self {
        Self(Place::Lab(lab, Arc::default()))
    }

    /// Nothing that runs here can reach the real disk, clock or randomness.
    pub fn sealed(host: Host, records: Arc<dyn Files>) -> Self {
        Self(Place::Sealed(host, records))
    }

    pub(super) fn sandboxed(host: Host, registry: tf::Registry) -> Self {
        Self(Place::Sandboxed(host, Arc::new(registry)))
    }

    /// For reading a configuration or its state, which makes no call.
    pub fn idle(types: Catalogue) -> Self {
        let host = Host::in_memory(World::default().knowing(types));
        Self::sealed(host, Arc::new(MemoryFiles::default()))
    }

    pub fn is_real(&self) -> bool {
        matches!(&self.0, Place::Lab(lab, _) if lab.site().is_some())
    }

    pub fn cloud_types(&self) -> Result<Catalogue, Diagnostic> {
        match &self.0 {
            Place::Lab(lab, opened) => opened.types.get_or_init(|| lab.cloud_types()).clone(),
            Place::Sealed(host, _) | Place::Sandboxed(host, _) => {
                Ok(host.peek(|world| world.cloud.types()))
            }
        }
    }

    pub fn host(&self) -> Result<Host, Diagnostic> {
        match &self.0 {
            Place::Lab(lab, opened) => {
                let open = || lab.host_knowing(self.cloud_types()?);
                opened.host.get_or_init(open).clone()
            }
            Place::Sealed(host, _) | Place::Sandboxed(host, _) => Ok(host.clone()),
        }
    }

    /// A real target is of one platform, so only one provider can work on it.
    fn host_for(&self, provider: &str) -> Result<Host, Diagnostic> {
        let host = self.host()?;
        match host.site().map(|site| &site.remote) {
            Some(remote) if self.cloud_types()?.has_provider(provider) => {
                Err(cloud::simulated_only(provider, remote.uri()))
            }
            Some(remote) if remote.provider() != provider => {
                let (uri, own) = (remote.uri(), remote.provider());
                Err(Diagnostic::error("The target is of another platform")
                    .detail(format!(
                        "{provider} cannot work on {uri}, which takes {own}."
                    ))
                    .hint("Name a target of that provider's platform, or work on the mock."))
            }
            _ => Ok(host),
        }
    }

    fn open_host(&self) -> Option<&Host> {
        match &self.0 {
            Place::Lab(_, opened) => opened.host.get()?.as_ref().ok(),
            Place::Sealed(host, _) | Place::Sandboxed(host, _) => Some(host),
        }
    }

    /// Whether a crash has struck one of its calls.
    pub fn is_killed(&self) -> bool {
        self.open_host().is_some_and(Host::is_killed)
    }

    /// The planner's programs, for a shell on this host.
    pub fn commands(&self) -> Vec<(String, ExtraCommand)> {
        let bench = self.clone();
        let terraform: ExtraCommand = Arc::new(move |request| bench.terraform(request));
        ["terraform", "tofu"]
            .map(|name| (name.into(), terraform.clone()))
            .into()
    }

    /// Gives Terraform's command line this host's providers, shell and crashes. `local-exec` sees
    /// the folder `shown`.
    pub fn equip(&self, context: &mut Context<'_>, shown: Folder) {
        if let Place::Lab(lab, _) = &self.0 {
            context.states = Some(lab.bound(context.records.clone()));
        }
        // A mistake in a type's file is reported when the lab is opened.
        for platform in platforms(self.cloud_types().unwrap_or_default()) {
            let (bench, files) = (self.clone(), context.files.clone());
            let folder = slashed(&context.folder);
            let build = move || {
                let host = bench.host_for(platform.release().source)?;
                Ok(platform.provider(Workplace {
                    quirks: host.peek(|world| world.meta.quirks.iter().copied().collect()),
                    host,
                    folder: folder.clone(),
                    files: files.clone(),
                }))
            };
            let release = platform.release();
            context.providers.push(LazyProvider {
                source: release.source,
                version: release.version,
                earlier: release.earlier,
                build: Arc::new(build),
            });
        }
        context.hooks = Arc::new(OnHost {
            bench: self.clone(),
            renamed: Some(context.folder.clone()).filter(|it| !keeps_its_path(it)),
            shown,
            outer: context.hooks.clone(),
        });
    }

    /// A context for the planner working in `folder`, with its output thrown away.
    pub fn context<'a>(&self, folder: impl Into<PathBuf>, files: Arc<dyn Files>) -> Context<'a> {
        let folder = folder.into();
        let path = slashed(&folder);
        self.context_showing(Context::new(folder, files.clone()), Folder { files, path })
    }

    /// In memory, `local-exec` sees `shown`. That must not be a shell's view of the host, which
    /// would be read while the host is locked.
    fn context_showing<'a>(&self, mut context: Context<'a>, shown: Folder) -> Context<'a> {
        let shown = match &self.0 {
            Place::Lab(lab, _) => {
                context.records = Arc::new(LabRecords::new(lab.root(), context.files.clone()));
                context.seed = None;
                shown_folder(lab.root())
            }
            Place::Sealed(host, _) | Place::Sandboxed(host, _) => {
                if let Place::Sealed(_, records) = &self.0 {
                    context.records = records.clone();
                }
                context.seed = Some(
                    host.edit(|world| world.meta.random_number("planner"))
                        .unwrap_or_default(),
                );
                shown
            }
        };
        self.equip(&mut context, shown);
        context
    }

    fn terraform(&self, request: &Request<'_>) -> Output {
        let (stdout, stderr) = (Pending::default(), Pending::default());
        let bare = Context {
            hooks: Arc::new(InShell(request.interrupt.clone())),
            ..Context::new(request.cwd, request.files.clone())
        };
        let mut context = self.context_showing(bare, request.shown.clone());
        context.environment.clone_from(&request.env);
        (context.stdout, context.stderr) = (Box::new(stdout.clone()), Box::new(stderr.clone()));
        context.stdin = match request.stdin {
            Some(piped) => Box::new(piped),
            None if io::stdin().is_terminal() => {
                let keyboard = OwnInput::new(request.interrupt);
                Box::new(BufReader::new(Asking(
                    stdout.clone(),
                    stderr.clone(),
                    keyboard,
                )))
            }
            None => Box::new(io::stdin().lock()),
        };
        let status = tf::run(request.args, &mut context).into();
        drop(context);
        Output {
            stdout: stdout.take(),
            stderr: stderr.take(),
            status,
        }
    }
}

/// Passes on the shell's Ctrl-C.
struct InShell(Arc<AtomicBool>);

impl Hooks for InShell {
    fn interrupted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

struct OnHost {
    bench: Workbench,
    shown: Folder,
    /// The real path of the shown folder, if a script knows it by another.
    renamed: Option<PathBuf>,
    outer: Arc<dyn Hooks>,
}

impl Hooks for OnHost {
    fn now(&self) -> DateTime<Utc> {
        // Only a context with no clock of its own stands at the epoch.
        match (self.outer.now(), self.bench.open_host()) {
            (now, Some(host)) if now == DateTime::UNIX_EPOCH => host.peek(|world| world.meta.now()),
            (now, _) => now,
        }
    }

    fn sleep(&self, duration: Duration) {
        self.outer.sleep(duration);
    }

    fn local_exec(&self, command: &Command) -> Result<Finished, String> {
        let host = self
            .bench
            .host()
            .map_err(|problem| format!("{}: {}", problem.summary, problem.detail))?;
        let quoted = |words: &[&str]| {
            shlex::try_join(words.iter().copied()).map_err(|error| error.to_string())
        };
        let words: Vec<&str> = command.words.iter().map(String::as_str).collect();
        let known_as = self.renamed.as_deref().unwrap_or(self.shown.path.as_ref());
        // A real script starts where the shown folder really is.
        let folder = match command.folder.strip_prefix(known_as) {
            Ok(inside) if host.site().is_some() => Path::new(".").join(inside),
            Ok(inside) if self.renamed.is_some() => Path::new(&self.shown.path).join(inside),
            _ => command.folder.clone(),
        };
        let line = format!(
            "{} && {} 2>&1",
            quoted(&["cd", &slashed(&folder)])?,
            quoted(&words)?
        );
        let job = Job {
            folder: self.shown.clone(),
            env: command.environment.clone().into_iter().collect(),
            ..Job::new(host)
        };
        // The planner may itself be running inside a shell, whose thread is taken.
        let worker = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || shell::run(&Script::new("sh", &line), job));
        let finished = worker
            .map_err(|error| error.to_string())?
            .join()
            .map_err(|_| "the shell stopped")?;
        Ok(Finished {
            status: finished.ending.status(),
            output: finished.stdout + &finished.stderr,
        })
    }

    fn calling(&self, instance: &InstanceAddr) {
        if let Some(host) = self.bench.open_host() {
            host.set_caller(Caller {
                name: instance.to_string(),
                line: None,
            });
        }
    }

    /// Under the grader, a gap that only a plan or an apply meets makes the verdict inconclusive.
    fn lacked(&self, problem: &Diagnostic) {
        if let Place::Sealed(host, _) = &self.bench.0 {
            let place = problem
                .span
                .iter()
                .map(|it| format!(" at {} line {}", it.source.name, it.start().line));
            let (place, detail): (String, _) =
                (place.collect(), problem.detail.trim_end_matches('.'));
            host.unsupported(format!(
                "what Terraform needs{place} ({}: {detail})",
                problem.summary
            ));
        }
    }

    fn interrupted(&self) -> bool {
        self.outer.interrupted()
    }

    fn killed(&self) -> bool {
        self.bench.is_killed()
    }

    fn lab(&self) -> Result<Host, Diagnostic> {
        self.bench.host()
    }

    fn registry(&self) -> Result<tf::Registry, Diagnostic> {
        match &self.bench.0 {
            Place::Lab(lab, _) => lab.registry(),
            Place::Sealed(..) => Ok(tf::Registry::default()),
            Place::Sandboxed(_, registry) => Ok(tf::Registry::clone(registry)),
        }
    }

    fn is_own_process(&self) -> bool {
        self.outer.is_own_process()
    }

    fn edit_line(&self, prompt: &str) -> Option<Option<String>> {
        self.outer.edit_line(prompt)
    }
}
