//! The private builtins that a rewritten script calls.

use std::io::{self, BufRead, IsTerminal, Read};

use itertools::Itertools;

use super::context::{Context, Failure, Outcome};
use crate::platform::disk::{DiskError, MAX_FILE_BYTES, split};
use crate::platform::guest::Need;
use crate::shell::disk::{OpenFile, TYPED};
use crate::shell::output::Destination;
use crate::shell::{OwnInput, Streams, limits};

/// `$BASH_SUBSHELL$SHLVL` in the script's own shell.
const OUTERMOST: &str = "01";

fn words<'a>(context: &Context<'a>) -> Vec<&'a str> {
    context.args.iter().map(String::as_str).collect()
}

/// `WHAT`: records that it is not simulated.
pub fn doubt(context: &mut Context<'_>) -> Outcome {
    Err(Failure::Unsupported(words(context).join(" ")))
}

/// `STATUS`: ends with it.
pub fn status(context: &mut Context<'_>) -> Outcome {
    context.status = context
        .args
        .last()
        .and_then(|status| status.parse().ok())
        .unwrap_or(0);
    Ok(())
}

/// `SHLVL DEPTH`: prints the id of the shell at that level, or of a subshell if the depth is over 1.
pub fn pid(context: &mut Context<'_>) -> Outcome {
    let numbers = context.args.iter().map(|arg| arg.parse().unwrap_or(1));
    let (level, depth): (u32, u32) = numbers.collect_tuple().unwrap_or((1, 1));
    let shell = context.process.state().pid + level % limits::NESTED_SHELLS;
    context.say(u64::from(shell) + u64::from(depth.saturating_sub(1) * limits::NESTED_SHELLS));
    Ok(())
}

/// `SCRIPT DEPTH FUNCTION… LINE… [FRAME]`: stands for `caller`, which in bashkit knows no lines.
pub fn caller(context: &mut Context<'_>) -> Outcome {
    let words = words(context);
    let lost = || Failure::Unsupported("this use of `caller`".into());
    let [script, depth, ref rest @ ..] = words[..] else {
        return Err(lost());
    };
    let depth = depth.parse().map_err(|_| lost())?;
    let (functions, rest) = rest.split_at_checked(depth).ok_or_else(lost)?;
    let (lines, frame) = rest.split_at_checked(depth).ok_or_else(lost)?;
    match frame.first().map(|frame| frame.parse::<usize>()) {
        None => context.say(format!("{} {script}", lines.first().ok_or_else(lost)?)),
        Some(Ok(frame)) if let Some(line) = lines.get(frame) => {
            let function = functions.get(frame + 1).unwrap_or(&"main");
            context.say(format!("{line} {function} {script}"));
        }
        Some(_) => context.status = 1,
    }
    Ok(())
}

/// `EVENT … STATUS`: marks the start or the end of a trap, or a failure inside the `EXIT` trap.
pub fn trap(context: &mut Context<'_>) -> Outcome {
    let mut state = context.process.state();
    let traps = &mut state.traps;
    match words(context)[..] {
        ["error", _] => traps.in_error_trap = true,
        ["done", _] => traps.in_error_trap = false,
        ["failed", depth, options, status] if options.contains('e') => match depth {
            OUTERMOST => traps.failed_status = status.parse().ok(),
            _ => {
                return Err(Failure::Unsupported(
                    "a failure in the EXIT trap of a subshell".into(),
                ));
            }
        },
        _ => {}
    }
    context
        .assignments
        .push(("BASH_COMMAND".into(), traps.command.clone()));
    status(context)
}

/// `STATUS PLACE MODE DESCRIPTOR SCOPE TARGET`: opens the target of a redirection and prints a name
/// for it. Printing nothing makes bashkit skip the command.
pub fn open(context: &mut Context<'_>) -> Outcome {
    let [status, place, mode, descriptor, scope, ref targets @ ..] = words(context)[..] else {
        return Ok(());
    };
    context.status = status.parse().unwrap_or(0);
    let (script, line) = place.rsplit_once(':').unwrap_or_default();
    let opened = match targets {
        [device] if is_stream(device) => Ok((*device).into()),
        [target] => open_file(context, mode, target)
            .map_err(|error| format!("{target}: {error}"))
            .map(|path| {
                let file = OpenFile {
                    descriptor: descriptor.parse().ok(),
                    replaces_image: mode != "append" && context.disk.is_image(&path),
                    holds_back: scope == "block" && matches!(descriptor, "1" | "2"),
                    lasting: scope == "lasting",
                    written: false,
                    path,
                };
                context.process.state().open_files.add(file)
            }),
        _ => Err("ambiguous redirect".into()),
    };
    match opened {
        Ok(name) => context.say(name),
        Err(message) => context.stderr = format!("{script}: line {line}: {message}\n"),
    }
    Ok(())
}

fn is_stream(path: &str) -> bool {
    matches!(path, "/dev/null" | "/dev/stdout" | "/dev/stderr") || split(path).0 == "/dev/fd"
}

fn open_file(context: &Context<'_>, mode: &str, target: &str) -> io::Result<String> {
    if target.is_empty() {
        return Err(DiskError::NotFound.into());
    }
    let (disk, path) = (context.disk, context.disk.resolve(&context.path(target))?);
    let is_protected = mode == "truncate" && context.variable("SHOPT_C") == Some("1");
    if disk.is_folder(&path) || target.ends_with('/') {
        return Err(DiskError::IsAFolder.into());
    } else if !disk.exists(&path) {
        disk.write(&path, b"")?;
        if context.masked(0o666) != 0o644 {
            disk.set_mode(&path, context.masked(0o666))?;
        }
    } else if is_protected {
        return Err(io::Error::other("cannot overwrite existing file"));
    } else if mode != "append" && !disk.is_image(&path) {
        disk.write(&path, b"")?;
    }
    disk.require(&path, Need::Write)?;
    Ok(path)
}

/// `DEPTH DESCRIPTOR`, then `MODE [FILE]`, `filter COMMAND` or `tee DESCRIPTOR [-a] [FILE…]`: sends
/// one of the script's streams elsewhere.
pub fn route(context: &mut Context<'_>) -> Outcome {
    let (output, words) = (&context.process.output, words(context));
    let lost = || Failure::Unsupported("this way of redirecting the script with `exec`".into());
    let (descriptor, mut route, mode, files) = match words[..] {
        ["0", descriptor, "tee", onward, ref args @ ..] => {
            let appends = args
                .iter()
                .any(|arg| arg.starts_with('-') && arg.contains('a'));
            let route = onward
                .parse()
                .ok()
                .and_then(|onward| destinations(context, onward));
            (
                descriptor,
                route.ok_or_else(lost)?,
                if appends { "append" } else { "clobber" },
                args,
            )
        }
        ["0", descriptor, "filter", command] => (
            descriptor,
            vec![output.add_filter(command.into())],
            "",
            &[][..],
        ),
        ["0", descriptor, mode, ref files @ ..] => (descriptor, Vec::new(), mode, files),
        _ => return Err(lost()),
    };
    let is_tee = !route.is_empty();
    for file in files
        .iter()
        .filter(|file| !file.starts_with('-') && **file != "/dev/null")
    {
        match open_file(context, mode, file) {
            Ok(path) => route.push(Destination::File(path)),
            Err(error) if is_tee => context.stderr += &format!("tee: {file}: {error}\n"),
            Err(error) => {
                context.stderr = format!("{}: {file}: {error}\n", context.process.place());
                context.status = 1;
                return Ok(());
            }
        }
    }
    output.set_route(descriptor.parse().map_err(|_| lost())?, route);
    Ok(())
}

fn destinations(context: &Context<'_>, descriptor: u32) -> Option<Vec<Destination>> {
    context.process.output.route(descriptor).or_else(|| {
        let state = context.process.state();
        let (_, file) = state.open_files.with_descriptor(descriptor)?;
        Some(vec![Destination::File(file.path.clone())])
    })
}

/// `once` or `loop`, then `all` or `line [PROMPT]`: prints the path from which a command should take
/// the input that it inherits.
pub fn stdin(context: &mut Context<'_>) -> Outcome {
    if context.stdin.is_some() || !matches!(context.process.streams, Streams::Inherited) {
        context.say("/dev/stdin");
        return check_input_moved(context);
    }
    let mut bytes = Vec::new();
    match words(context)[..] {
        [_, "line", ref prompt @ ..] => {
            if io::stdin().is_terminal() {
                context.process.output.tell(&prompt.concat());
            }
            // Input that fails ends there.
            let _ = OwnInput::new(&context.process.interrupt)
                .take(MAX_FILE_BYTES as u64)
                .read_until(b'\n', &mut bytes);
        }
        _ => bytes = context.input(),
    }
    context.process.state().typed = bytes;
    context.say(TYPED);
    Ok(())
}

/// bashkit hands the same input out again after a function or a filter has read it.
fn check_input_moved(context: &Context<'_>) -> Outcome {
    let input = context.stdin.filter(|input| !input.is_empty());
    let is_once = context.args.first().is_some_and(|place| place == "once");
    let kept = input.filter(|_| is_once).map(Vec::from);
    let earlier = std::mem::replace(&mut context.process.state().input_read, kept);
    match input.is_some() && earlier.as_deref() == input {
        true => Err(Failure::Unsupported(
            "reading on from where a function or a filter stopped".into(),
        )),
        false => Ok(()),
    }
}
