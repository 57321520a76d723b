//! `realpath`. bashkit's accepts a path whose folder is missing.

use std::io;

use super::context::{Context, Outcome, error};
use super::options::Options;
use crate::platform::disk::{DiskError, split, without_dots};

pub fn realpath(context: &mut Context<'_>) -> Outcome {
    let options = context.options(
        "e|canonicalize-existing m|canonicalize-missing s|strip|no-symlinks L|logical P|physical \
         q|quiet z|zero relative-to= relative-base=",
    )?;
    if options.operands.is_empty() {
        return error("missing operand");
    }
    let folder = |option| {
        let resolve = |name| {
            canonical(context, &options, name).or_else(|why| error(format!("{name}: {why}")))
        };
        options.value(option).map(resolve).transpose()
    };
    let (start, base) = (folder("relative-to")?, folder("relative-base")?);
    let is_within =
        |path: &str| (base.as_deref()).is_none_or(|base| parts(path).starts_with(&parts(base)));
    let start = start.as_ref().or(base.as_ref()).filter(|it| is_within(it));
    let end = if options.has("z") { '\0' } else { '\n' };
    for name in &options.operands {
        match canonical(context, &options, name) {
            Ok(path) => {
                let way = start
                    .filter(|_| is_within(&path))
                    .map(|it| relative(it, &path));
                context
                    .stdout
                    .extend(format!("{}{end}", way.unwrap_or(path)).bytes());
            }
            Err(_) if options.has("q") => context.status = 1,
            Err(why) => context.report(error(format!("{name}: {why}"))),
        }
    }
    Ok(())
}

fn canonical(context: &Context<'_>, options: &Options<'_>, name: &str) -> io::Result<String> {
    let path = match options.has("s") {
        true => without_dots(&context.path(name)),
        false if options.has("L") => context.disk.resolve(&without_dots(&context.path(name)))?,
        false => context.disk.resolve(&context.path(name))?,
    };
    let needed = if options.has("e") {
        &path
    } else {
        split(&path).0
    };
    let may_be_missing = options.has("m") || (options.has("s") && !options.has("e"));
    match !name.is_empty() && (may_be_missing || context.sees(needed)) {
        true => Ok(path),
        false => Err(DiskError::NotFound.into()),
    }
}

fn parts(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

/// The way from a folder to a path. Both are resolved.
pub fn relative(folder: &str, path: &str) -> String {
    let (from, to) = (parts(folder), parts(path));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let mut way = vec![".."; from.len() - shared];
    way.extend(&to[shared..]);
    if way.is_empty() {
        ".".into()
    } else {
        way.join("/")
    }
}
