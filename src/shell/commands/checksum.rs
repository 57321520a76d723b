//! `sha256sum` and its kin. bashkit's ignore `--ignore-missing`.

use std::io::ErrorKind;

use super::context::{Context, Outcome, error};
use super::options::Options;
use crate::platform;

fn digest(program: &str, bytes: &[u8]) -> String {
    platform::checksum(program.trim_end_matches("sum"), bytes)
}

/// Such as `SHA256`.
fn algorithm(program: &str) -> String {
    program.trim_end_matches("sum").to_uppercase()
}

pub fn checksum(context: &mut Context<'_>) -> Outcome {
    let options =
        context.options("b|binary t|text tag c|check ignore-missing quiet status strict w|warn")?;
    let names = if options.operands.is_empty() {
        &["-"]
    } else {
        &options.operands[..]
    };
    for name in names {
        let outcome = match context.read(name) {
            Err(why) => error(format!("{name}: {why}")),
            Ok(list) if options.has("c") => {
                check(context, &options, name, &String::from_utf8_lossy(&list))
            }
            Ok(bytes) => {
                let sum = digest(context.name, &bytes);
                context.say(match (options.has("tag"), options.has("b")) {
                    (true, _) => format!("{} ({name}) = {sum}", algorithm(context.name)),
                    (_, true) => format!("{sum} *{name}"),
                    _ => format!("{sum}  {name}"),
                });
                Ok(())
            }
        };
        context.report(outcome);
    }
    Ok(())
}

/// The sum and the name on a line, in GNU's form or in BSD's.
fn entry<'a>(program: &str, line: &'a str) -> Option<(&'a str, &'a str)> {
    let line = line.trim_start();
    let (sum, name) = match line.strip_prefix(&format!("{} (", algorithm(program))) {
        Some(rest) => rest.rsplit_once(") = ").map(|(name, sum)| (sum, name))?,
        None => {
            let (sum, name) = line.split_once([' ', '\t'])?;
            (sum, name.strip_prefix([' ', '*']).unwrap_or(name))
        }
    };
    let is_sum = sum.len() == digest(program, b"").len() && hex::decode(sum).is_ok();
    is_sum.then_some((sum, name))
}

fn check(context: &mut Context<'_>, options: &Options<'_>, list: &str, text: &str) -> Outcome {
    let program = context.name;
    let [
        mut garbled,
        mut unread,
        mut wrong,
        mut right,
        mut passed_over,
    ] = [0; 5];
    for line in text
        .lines()
        .filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        let Some((sum, name)) = entry(program, line) else {
            garbled += 1;
            continue;
        };
        let (count, verdict) = match context.read(name) {
            Err(why) if why.kind() == ErrorKind::NotFound && options.has("ignore-missing") => {
                (&mut passed_over, None)
            }
            Err(why) => {
                context.stderr += &format!("{program}: {name}: {why}\n");
                (&mut unread, Some("FAILED open or read"))
            }
            Ok(bytes) if digest(program, &bytes).eq_ignore_ascii_case(sum) => {
                (&mut right, (!options.has("quiet")).then_some("OK"))
            }
            Ok(_) => (&mut wrong, Some("FAILED")),
        };
        *count += 1;
        if let Some(verdict) = verdict.filter(|_| !options.has("status")) {
            context.say(format!("{name}: {verdict}"));
        }
    }
    let list = if list == "-" {
        "'standard input'"
    } else {
        list
    };
    if unread + wrong + right + passed_over == 0 {
        return error(format!(
            "{list}: no properly formatted checksum lines found"
        ));
    }
    let mut warnings = String::new();
    for (count, one, several, rest) in [
        (garbled, "line is", "lines are", "improperly formatted"),
        (unread, "listed file", "listed files", "could not be read"),
        (
            wrong,
            "computed checksum",
            "computed checksums",
            "did NOT match",
        ),
    ] {
        if count > 0 {
            let subject = if count == 1 { one } else { several };
            warnings += &format!("{program}: WARNING: {count} {subject} {rest}\n");
        }
    }
    if right == 0 && options.has("ignore-missing") {
        warnings += &format!("{program}: {list}: no file was verified\n");
    }
    if !options.has("status") {
        context.stderr += &warnings;
    }
    if right == 0 || unread + wrong > 0 || (garbled > 0 && options.has("strict")) {
        context.status = 1;
    }
    Ok(())
}
