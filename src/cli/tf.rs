//! `driftlab tf`: Terraform's command line, on the real disk, clock and terminal.

use std::ffi::OsStr;
use std::io::{self, BufReader, BufWriter, IsTerminal};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use chrono::{DateTime, Utc};
use clap::ValueEnum;
use rustyline::DefaultEditor;

use super::interrupt::{self, InterruptibleInput};
use super::target::{self, Choice};
use super::{Exit, ui};
use crate::diag::Diagnostic;
use crate::files::RealFiles;
use crate::lab::{Lab, Workbench, shown_folder};
use crate::lang::Lang;
use crate::tf::{self, Context, Hooks};

/// The width that Terraform wraps to when its output is not a terminal.
const PIPED_WIDTH: usize = 78;

/// The options of `apply` whose value may be the next word, which is then no saved plan.
const VALUED: &[&str] = &[
    "var",
    "var-file",
    "target",
    "replace",
    "parallelism",
    "lock-timeout",
    "state",
    "state-out",
    "backup",
];

/// The arguments for Terraform, if the program was called as `terraform`, `tofu` or `driftlab tf`.
/// They bypass clap, which would take some of them for its own.
pub fn arguments(program: &str, words: &[String]) -> Option<(Choice, Option<String>, Vec<String>)> {
    let (mut choice, mut words) = (Choice::default(), words.to_vec());
    let lang = take_lang(&mut words);
    let name = Path::new(program).file_stem().and_then(OsStr::to_str);
    if !matches!(name, Some("terraform" | "tofu")) {
        choice.take_from(&mut words, false);
        (words.first()? == "tf").then(|| words.remove(0))?;
    }
    choice.take_from(&mut words, true);
    Some((choice, lang, words))
}

fn take_lang(words: &mut Vec<String>) -> Option<String> {
    let (place, code) =
        words
            .iter()
            .enumerate()
            .find_map(|(at, word)| match word.strip_prefix("--lang")? {
                "" => Some((at..at + 2, words.get(at + 1)?.as_str())),
                rest => Some((at..at + 1, rest.strip_prefix('=')?)),
            })?;
    let code = code.to_owned();
    words.drain(place);
    Some(code)
}

pub fn language(code: &str) -> Result<Lang, Diagnostic> {
    Lang::from_str(code, true)
        .map_err(|_| Diagnostic::unknown("language", code, &Lang::ALL.map(Lang::code)))
}

pub fn run(args: &[String]) -> Exit {
    let (lab, mut args) = (target::lab()?, args.to_vec());
    get_consent(&lab, &mut args)?;
    run_on(&Workbench::in_lab(lab), &args)
}

pub fn run_on(bench: &Workbench, args: &[String]) -> Exit {
    interrupt::catch();
    if bench.is_real() {
        interrupt::answer_promptly();
    }
    bench.cloud_types()?;
    let mut context = context()?;
    let shown = shown_folder(&context.folder);
    bench.equip(&mut context, shown);
    Ok(tf::run(args, &mut context))
}

/// On a real target the plan is the preview and Terraform's own question is the question, so
/// `--yes` and `-auto-approve` mean the same. Where Terraform would not ask, driftlab does.
fn get_consent(lab: &Lab, args: &mut Vec<String>) -> Result<(), Diagnostic> {
    let position = args.iter().position(|word| !word.starts_with('-'));
    let (Some(site), Some(position)) = (lab.site(), position) else {
        return Ok(());
    };
    let (command, rest) = (args[position].as_str(), &args[position + 1..]);
    let has = |flags: &[&str]| {
        rest.iter()
            .any(|it| flags.contains(&it.trim_start_matches('-')))
    };
    if !matches!(command, "apply" | "destroy" | "test") || has(&["help", "h"]) {
        return Ok(());
    }
    let is_approved = has(&["auto-approve", "auto-approve=true"]);
    let takes_value =
        |word: &String| word.starts_with('-') && VALUED.contains(&word.trim_start_matches('-'));
    let saved_plan = match &args[position..] {
        [.., before, last] if !last.starts_with('-') && !takes_value(before) => Some(last),
        _ => None,
    };
    if command == "test" {
        return target::confirm(
            lab,
            "The tests will make objects there, and then destroy them.",
            &[],
        );
    }
    if let Some(plan) = saved_plan.filter(|_| !is_approved) {
        let what = format!(
            "The saved plan will be carried out there; `driftlab tf show {plan}` prints it."
        );
        return target::confirm(lab, &what, &[]);
    }
    if target::is_agreed() {
        args.insert(position + 1, "-auto-approve".into());
    } else if !is_approved {
        target::need_terminal()?;
    }
    ui::note(&format!("{} is a real target.", site.remote.uri()));
    Ok(())
}

pub fn context() -> Result<Context<'static>, Diagnostic> {
    let folder = std::env::current_dir().map_err(|error| {
        Diagnostic::error("Cannot find the working folder").detail(format!("{error}."))
    })?;
    Ok(Context {
        environment: super::environment(),
        stdin: Box::new(BufReader::new(InterruptibleInput)),
        stdout: Box::new(BufWriter::new(io::stdout())),
        stderr: Box::new(io::stderr()),
        colour: ui::wants_colour(),
        width: ui::terminal_width().unwrap_or(PIPED_WIDTH),
        seed: None,
        hooks: Arc::new(RealHooks::default()),
        ..Context::new(folder, Arc::new(RealFiles))
    })
}

#[derive(Default)]
struct RealHooks {
    editor: Mutex<Option<DefaultEditor>>,
}

impl Hooks for RealHooks {
    fn now(&self) -> DateTime<Utc> {
        Utc::now()
    }

    fn sleep(&self, duration: Duration) {
        std::thread::sleep(duration);
    }

    fn interrupted(&self) -> bool {
        interrupt::is_pressed()
    }

    fn is_own_process(&self) -> bool {
        true
    }

    fn edit_line(&self, prompt: &str) -> Option<Option<String>> {
        let mut editor = self.editor.lock().unwrap_or_else(PoisonError::into_inner);
        if editor.is_none() && io::stdin().is_terminal() {
            *editor = DefaultEditor::with_config(
                rustyline::Config::builder().auto_add_history(true).build(),
            )
            .ok();
        }
        Some(editor.as_mut()?.readline(prompt).ok())
    }
}
