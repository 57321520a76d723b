//! The command line: one file per command, each an `Args` struct and a `run` function.

mod completions;
mod demo;
mod doctor;
mod generate;
mod grade;
mod handover;
mod inject;
mod interrupt;
mod judging;
mod learn;
mod lesson;
mod man;
mod new_folder;
mod quiz;
mod registry;
mod replay;
mod run;
mod scenario;
mod serve;
mod sh;
mod shim;
mod states;
mod target;
mod tf;
mod ui;
mod world;

use std::collections::BTreeMap;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::diag::{Diagnostic, Diagnostics};
use crate::lab::STACK_BYTES;
use crate::lang::Lang;
use crate::shell::real::SHIM_FLAG;

/// The exit status for bad usage or input.
const BAD_INPUT: u8 = 2;

/// Learn declarative against imperative infrastructure by experiment.
#[derive(Parser)]
// The name is fixed, or on Windows the help would say `driftlab.exe`.
#[command(version, bin_name = "driftlab")]
#[command(after_help = "Examples:\n  driftlab demo\n  driftlab learn\n  driftlab help grade")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The language of lessons, verdicts and explanations [env: DRIFTLAB_LANG] [default: the locale's]
    #[arg(long, global = true, value_enum, ignore_case = true)]
    lang: Option<Lang>,
    #[command(flatten)]
    choice: target::Choice,
}

#[derive(Subcommand)]
enum Command {
    Demo(demo::Args),
    Learn(learn::Args),
    Quiz(quiz::Args),
    Run(run::Args),
    Grade(grade::Args),
    Replay(replay::Args),
    Scenario(scenario::Args),
    Lesson(lesson::Args),
    World(world::Args),
    Inject(inject::Args),
    Generate(generate::Args),
    Sh(sh::Args),
    Serve(serve::Args),
    States(states::Args),
    Registry(registry::Args),
    Doctor(doctor::Args),
    /// Run Terraform's command line: init, plan, apply and the rest
    #[command(after_help = "Examples:\n  driftlab tf plan -explain\n  driftlab tf -help")]
    Tf,
    Completions(completions::Args),
    /// Print the manual page
    #[command(after_help = "Example:\n  driftlab man > ~/.local/share/man/man1/driftlab.1")]
    Man,
}

impl Command {
    fn takes_target(&self) -> bool {
        matches!(
            self,
            Self::Run(_)
                | Self::Learn(_)
                | Self::Lesson(_)
                | Self::Grade(_)
                | Self::Replay(_)
                | Self::World(_)
                | Self::Inject(_)
                | Self::Sh(_)
                | Self::Doctor(_)
                | Self::Tf
        )
    }
}

/// The exit status, or what was wrong with the input.
type Exit = Result<u8, Diagnostics>;

/// Runs the command named by the process's arguments.
pub fn main() -> ExitCode {
    crate::platform::guest::set_scripting(crate::shell::run_at_boot);
    // A Windows console shows escape codes as text until asked, and `tf` and `sh` write their own.
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    crate::files::survive_size_limit();
    // A thread with that much stack would add a tenth to the time of a small plan.
    let exit = stacker::grow(STACK_BYTES, dispatch);
    ExitCode::from(exit.unwrap_or_else(|diagnostics| {
        ui::report(&diagnostics);
        BAD_INPUT
    }))
}

fn dispatch() -> Exit {
    let mut words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    let (program, words): (_, Vec<_>) = (words.next().unwrap_or_default(), words.collect());
    if let Some((choice, lang, args)) = tf::arguments(&program, &words) {
        Lang::adopt(lang.as_deref().map(tf::language).transpose()?);
        choice.adopt();
        return tf::run(&args);
    }
    if words.first().is_some_and(|word| word == SHIM_FLAG) {
        return shim::run(&words[1..]);
    }
    let Cli {
        command,
        lang,
        choice,
    } = match Cli::try_parse() {
        Ok(parsed) => parsed,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => return Ok(ui::print(&help.render().ansi().to_string()).map(|()| 0)?),
    };
    Lang::adopt(lang);
    if choice.target.is_some() && !command.takes_target() {
        return Err(Diagnostic::error("This command works only on the mock")
            .hint("--target is for learn, run, grade, replay, tf, sh, inject, world and doctor.")
            .into());
    }
    choice.adopt();
    match command {
        Command::Doctor(args) => doctor::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
        Command::Man => man::run(Cli::command()),
        Command::Tf => tf::run(&[]),
        Command::Demo(args) => demo::run(&args),
        Command::Learn(args) => learn::run(&args),
        Command::Lesson(args) => lesson::run(&args),
        Command::Quiz(args) => quiz::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Grade(args) => grade::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Scenario(args) => scenario::run(&args),
        Command::World(args) => world::run(&args),
        Command::Inject(args) => inject::run(args),
        Command::Generate(args) => generate::run(args),
        Command::Sh(args) => sh::run(args),
        Command::Serve(args) => serve::run(&args),
        Command::States(args) => states::run(&args),
        Command::Registry(args) => registry::run(&args),
    }
}

/// The environment variables that are text.
fn environment() -> BTreeMap<String, String> {
    // Windows has no HOME, which `~` in a configuration needs.
    let home = dirs::home_dir().filter(|_| cfg!(windows));
    (home.map(|home| ("HOME".into(), home.into())).into_iter())
        .chain(std::env::vars_os())
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}

#[cfg(test)]
mod tests;
