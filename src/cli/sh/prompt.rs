//! The interactive prompt: line editing, history, completion and Ctrl-C.

use std::sync::atomic::Ordering;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Editor, Helper};

use super::explain;
use crate::cli::{Exit, ui};
use crate::diag::Diagnostic;
use crate::lang::t;
use crate::report::style::paragraph;
use crate::shell::{Ending, Job, Prompt, Script};

type Lines = Editor<Completion, DefaultHistory>;
type Words = Box<dyn Fn(&str, bool) -> Vec<String>>;

struct Completion(Words);

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = line.get(..cursor).unwrap_or(line);
        let before = typed.trim_end_matches(|letter| !" \t|;&<>(=".contains(letter));
        let earlier = before.trim_end();
        let is_command =
            earlier.is_empty() || earlier.ends_with(['|', ';', '&', '(']) || earlier == "sudo";
        let mut words = self.0(typed.strip_prefix(before).unwrap_or_default(), is_command);
        if let [only] = &mut words[..]
            && !only.ends_with('/')
        {
            only.push(' ');
        }
        Ok((before.len(), words))
    }
}

impl Hinter for Completion {
    type Hint = String;
}
impl Highlighter for Completion {}
impl Validator for Completion {}
impl Helper for Completion {}

pub fn run(job: Job) -> Exit {
    let interrupt = job.interrupt.clone();
    let handler = interrupt.clone();
    ctrlc::set_handler(move || handler.store(true, Ordering::Relaxed)).map_err(no_terminal)?;
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .build();
    let mut lines = Lines::with_config(config).map_err(no_terminal)?;
    let mut shell = Prompt::new(job);
    ui::note(&t!("course-shell-welcome"));
    loop {
        lines.set_helper(Some(Completion(Box::new(shell.completer()))));
        let command = match read_command(&mut lines, &shell.cwd()) {
            Ok(command) => command,
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => "exit".into(),
            Err(error) => return Err(no_terminal(error).into()),
        };
        interrupt.store(false, Ordering::Relaxed);
        let ending = shell.run(&command);
        if ending == Ending::Interrupted {
            // The next prompt would erase the line that was interrupted.
            ui::note("");
        }
        explain(&ending);
        if let Some(advice) = way_out(&command).filter(|_| ending.status() != 0) {
            ui::note(paragraph(advice, 0, ui::width()).trim_end());
        }
        if let Some(status) = shell.exit_status() {
            return Ok(status);
        }
    }
}

/// For what a beginner types as if this were their own terminal.
fn way_out(command: &str) -> Option<String> {
    match command.split_whitespace().find(|&word| word != "sudo")? {
        "code" | "emacs" | "gedit" | "nano" | "notepad" | "nvim" | "vi" | "vim" => {
            Some(t!("course-shell-no-editor"))
        }
        "driftlab" => Some(t!("course-shell-no-driftlab")),
        "q" | "quit" | "quitter" | ":q" => Some(t!("course-shell-leave")),
        _ => None,
    }
}

fn read_command(lines: &mut Lines, cwd: &str) -> rustyline::Result<String> {
    let folder = cwd
        .rsplit('/')
        .next()
        .filter(|name| !name.is_empty())
        .unwrap_or("/");
    let mut command = lines.readline(&format!("student@lab:{folder}$ "))?;
    while Script::new("bash", &command).is_unfinished() {
        command = format!("{command}\n{}", lines.readline("> ")?);
    }
    lines.add_history_entry(&command)?;
    Ok(command)
}

fn no_terminal(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("Cannot use the terminal")
        .detail(format!("{error}."))
        .hint("Give a script, or a command with -c.")
}
