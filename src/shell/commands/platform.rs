//! Runs a platform's programs, such as `virsh`, and those that the caller plugged in.

use super::context::{Context, Outcome};
use crate::platform::command::{Command, Invocation, Output, UNAWAITED};
use crate::platform::{cloud, libvirt, proxmox};
use crate::shell::{Ending, Request, Streams, limits};

pub fn all() -> impl Iterator<Item = &'static (&'static str, Command)> {
    libvirt::COMMANDS.iter().chain(proxmox::COMMANDS)
}

pub fn command(context: &mut Context<'_>) -> Outcome {
    let command = all().find(|(name, _)| *name == context.name);
    let is_joined = std::mem::take(&mut context.process.state().streams_are_joined);
    let is_unawaited = std::mem::take(&mut context.process.state().is_unawaited);
    prepare(context);
    let call = Invocation {
        host: &context.process.host,
        args: context.args,
        stdin: context.stdin.unwrap_or_default(),
        cwd: &context.cwd,
        env: &|name| match name {
            UNAWAITED => is_unawaited.then(String::new),
            _ => context.env.get(name).cloned(),
        },
        read_file: &|path| context.read(path),
    };
    let output = match command {
        Some((_, command)) => command(&call),
        None => cloud::run(context.name, &call),
    };
    answer(context, output);
    // Proxmox's tools print each line as it comes.
    if is_joined
        && proxmox::COMMANDS
            .iter()
            .all(|(name, _)| *name != context.name)
    {
        join_streams(context);
    }
    Ok(())
}

/// A libvirt tool's output is buffered, so its errors come first, but for virt-install's last words.
pub fn before_output(errors: &str) -> usize {
    errors.find("ERROR    ").unwrap_or(errors.len())
}

fn join_streams(context: &mut Context<'_>) {
    let errors = std::mem::take(&mut context.stderr);
    let (early, late) = errors.split_at(before_output(&errors));
    context.stdout = [early.as_bytes(), &context.stdout, late.as_bytes()].concat();
}

pub fn extra(context: &mut Context<'_>) -> Outcome {
    let process = context.process;
    let Some((_, command)) = process
        .extra_commands
        .iter()
        .find(|(name, _)| name == context.name)
    else {
        return context.unsupported("");
    };
    prepare(context);
    let no_input = matches!(process.streams, Streams::Captured { .. }).then_some(&[][..]);
    let output = command(&Request {
        args: context.args,
        stdin: context.stdin.or(no_input),
        cwd: &context.cwd,
        env: context.env.clone().into_iter().collect(),
        files: process.disk.clone(),
        shown: process.disk.shown(),
        interrupt: &process.interrupt,
    });
    answer(context, output);
    Ok(())
}

pub fn prepare(context: &Context<'_>) {
    let process = context.process;
    let objects = process.host.peek(|world| {
        let volumes = world.pools.values().map(|pool| pool.volumes.len());
        let cluster = &world.proxmox;
        let on_proxmox = cluster.vms.len() + cluster.content.len() + cluster.pools.len();
        world.domains.values().count()
            + volumes.sum::<usize>()
            + on_proxmox
            + world.cloud.object_count()
    });
    if process.room.is_some_and(|room| objects > room) {
        process.stop(Ending::Limit(limits::too_many_objects(objects)));
    }
    process.spend(limits::PROGRAM_COST + objects / limits::OBJECTS_PER_COMMAND);
    let pieces = context
        .args
        .iter()
        .flat_map(|arg| arg.split([',', '=', '@']));
    for path in pieces
        .filter(|piece| piece.contains(['/', '.']))
        .chain(["."])
    {
        context.disk.reveal(&context.path(path));
    }
    let is_of_cloud = process.cloud_programs.contains(&context.name);
    process.start_program(&caller(context.name, context.args, is_of_cloud));
}

/// The program and its subcommand, such as `virsh start`. Other arguments may hold secrets.
fn caller(name: &str, args: &[String], has_subgroups: bool) -> String {
    let is_word = |arg: &&String| {
        !arg.starts_with('-')
            && arg
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    };
    if has_subgroups {
        return (args.iter().take_while(is_word)).fold(name.into(), |all, word| all + " " + word);
    }
    match args.iter().find(is_word) {
        Some(subcommand) if !name.starts_with("virt-") && name != "curl" => {
            format!("{name} {subcommand}")
        }
        _ => name.into(),
    }
}

fn answer(context: &mut Context<'_>, output: Output) {
    context.stdout = output.stdout.into_bytes();
    context.status = output.status;
    for line in output.stderr.split_inclusive('\n') {
        // Said past the script's redirections, which would often hide it.
        let lack = (line.strip_prefix("error: ").unwrap_or(line))
            .strip_prefix("driftlab: ")
            .and_then(|line| line.strip_suffix(" is not simulated\n"));
        match lack {
            Some(what) if context.process.is_new_doubt(what) => {
                context.process.announce_doubt(what)
            }
            Some(_) => {}
            None => context.stderr.push_str(line),
        }
    }
}
