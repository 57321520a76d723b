//! Choosing providers' versions, and recording them in the lock file.

use std::collections::BTreeMap;

use crate::addr::ProviderSource;

use crate::config::{Config, Constraints};
use crate::diag::Report;
use crate::tf::flags::Args;
use crate::tf::folder::lock_file::{LOCK_FILE, LockFile, Locked};
use crate::tf::folder::plugins::{offered_version, select_version};
use crate::tf::folder::{backend, plugins, workspace};
use crate::tf::session::{Fallible, Session, error};
use crate::tf::testing::TestFile;

pub fn initialize(
    session: &mut Session<'_>,
    args: &Args,
    config: &Config,
    tests: &[TestFile],
) -> Fallible<()> {
    let read_only = args.text("lockfile") == Some("readonly");
    if read_only && args.on("upgrade") {
        return error("The -upgrade flag conflicts with -lockfile=readonly.", "");
    }
    session.say(
        session
            .style
            .bold("Initializing provider plugins found in the configuration..."),
    );
    let (required, before) = (required(session, config, tests), LockFile::read(session)?);
    let missing = plugins::not_installed(session, &before)?;
    let mut after = before.clone();
    // Entries under OpenTofu's host are left for OpenTofu.
    after.0.retain(|key, _| {
        key.parse()
            .is_ok_and(|source: ProviderSource| source.to_string() != *key)
    });
    for (source, constraints) in &required {
        if source.is_built_in() {
            session.say(format_args!("- {source} is built in to Terraform"));
            continue;
        }
        let previous = before.get(source).filter(|_| !args.on("upgrade"));
        session.say(search_line(source, constraints, previous));
        let Some(mut locked) =
            select_version(session, source, constraints, previous).report(&mut session.diagnostics)
        else {
            continue;
        };
        let key = before.key_for(source);
        let same = before
            .0
            .get(&key)
            .filter(|old| old.version == locked.version);
        locked.hashes = same.map(|old| old.hashes.clone()).unwrap_or_default();
        let installed = same.is_some() && !missing.iter().any(|(absent, _)| absent == source);
        session.say(install_line(session, source, &locked.version, installed));
        after.0.insert(key, locked);
    }
    session.stop_on_errors()?;
    record(session, &before, &after, read_only)
}

/// Includes the providers of objects whose block is gone, and of modules that only tests call.
fn required(
    session: &Session<'_>,
    config: &Config,
    tests: &[TestFile],
) -> BTreeMap<ProviderSource, Constraints> {
    let stored = || {
        backend::recorded(session)
            .ok()?
            .store(&workspace::selected(session).ok()?)
            .read(&mut Vec::new())
            .ok()?
    };
    let mut required = config.required_providers();
    let tested = tests.iter().flat_map(|file| &file.runs).filter_map(|run| {
        Config::load(
            &*session.files,
            &session.path(run.module.as_ref()?),
            &mut Vec::new(),
        )
    });
    let in_state = stored()
        .unwrap_or_default()
        .state
        .instances
        .into_values()
        .map(|instance| instance.provider.source.clone());
    for source in in_state.chain(tested.flat_map(|module| module.required_providers().into_keys()))
    {
        required.entry(source).or_default();
    }
    required
}

fn search_line(
    source: &ProviderSource,
    constraints: &Constraints,
    previous: Option<&Locked>,
) -> String {
    let name = source.short();
    match previous {
        Some(_) => format!("- Reusing previous version of {name} from the dependency lock file"),
        None if constraints.is_empty() => format!("- Finding latest version of {name}..."),
        None => format!("- Finding {name} versions matching \"{constraints}\"..."),
    }
}

fn install_line(
    session: &Session<'_>,
    source: &ProviderSource,
    version: &str,
    installed: bool,
) -> String {
    let name = source.short();
    let is_published = || {
        let mut registry = session.hooks.registry().unwrap_or_default();
        let releases = registry.providers.remove(&name).unwrap_or_default();
        releases
            .iter()
            .any(|release| release.to_string() == version)
    };
    match offered_version(session, source).filter(|&offered| offered != version && !is_published())
    {
        Some(offered) => {
            format!("- Using driftlab's {name} v{offered} in place of the locked v{version}")
        }
        None if installed => format!("- Using previously-installed {name} v{version}"),
        None => format!(
            "- Installing {name} v{version}...\n- Installed {name} v{version} (built into driftlab)"
        ),
    }
}

fn record(
    session: &mut Session<'_>,
    before: &LockFile,
    after: &LockFile,
    read_only: bool,
) -> Fallible<()> {
    if read_only && !after.0.keys().eq(before.0.keys()) {
        let detail = "The lock file is read-only. To record these requirements, run \"terraform init\" without -lockfile=readonly.";
        return error("Provider dependency changes detected", detail);
    }
    if !after.0.is_empty() {
        plugins::install(session, after)?;
    }
    if after != before && !read_only {
        after.write(session)?;
        let verb = if before.0.is_empty() {
            "created a"
        } else {
            "updated the"
        };
        session.say(format!(
            "\nTerraform has {verb} lock file {} to record the provider\nselections it made above. Keep this file in version control.",
            session.style.bold(LOCK_FILE)
        ));
    }
    Ok(())
}
