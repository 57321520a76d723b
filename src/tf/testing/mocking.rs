//! `mock_provider` and `override_…` blocks, and the `.tfmock.hcl` files that share them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::file::{keyword, read_body, target};
use crate::addr::{InstanceAddr, Mode, Target};
use crate::config::read::{all, blocks, duplicate, label, text};
use crate::config::{Config, ProviderName};
use crate::diag::{Diagnostic, Diagnostics, Report, Span};
use crate::eval::evaluate_constant;
use crate::syntax::{Block, Content, Wanted};
use crate::tf::session::Session;
use crate::value::{Type, Value};

const WHEN: &str = "override_during";
const MOCKS: [(&str, &[&str]); 2] = [("mock_resource", &["type"]), ("mock_data", &["type"])];

#[derive(Clone, Default)]
pub struct Mocking {
    pub providers: Vec<MockProvider>,
    overrides: Vec<(Target, Given)>,
    /// A run's `providers`: for each name in the configuration, the one in the test file.
    chosen: BTreeMap<ProviderName, ProviderName>,
}

#[derive(Clone)]
pub struct MockProvider {
    pub name: ProviderName,
    defaults: Vec<Defaults>,
    overrides: Vec<(Target, Given)>,
    /// A folder of mock files.
    source: Option<String>,
    during_plan: bool,
    span: Span,
}

/// A `mock_resource` or `mock_data` block.
#[derive(Clone)]
struct Defaults {
    kind: (Mode, Arc<str>),
    given: Given,
    span: Span,
}

/// Values for the attributes that a provider would compute.
#[derive(Clone)]
pub struct Given {
    pub values: Value,
    /// They are known in the plan already.
    pub during_plan: bool,
    /// Where an override names its target.
    target: Option<Span>,
}

impl Given {
    fn read(content: &Content, name: &str, inherited: bool, problems: &mut Diagnostics) -> Self {
        let values = content
            .expr(name)
            .and_then(|expr| evaluate_constant(expr).report(problems));
        Self {
            values: values.unwrap_or_else(|| Value::null(Type::Dynamic)),
            during_plan: match content.get(WHEN) {
                Some(_) => keyword(content, WHEN, ["apply", "plan"], problems),
                None => inherited,
            },
            target: content.expr("target").map(|expr| expr.span.clone()),
        }
    }
}

impl Mocking {
    pub const OVERRIDES: [(&str, &[&str]); 3] = [
        ("override_resource", &[]),
        ("override_data", &[]),
        ("override_module", &[]),
    ];

    pub fn read(content: &Content, problems: &mut Diagnostics) -> Self {
        let pairs = content
            .expr("providers")
            .and_then(|expr| expr.as_map().report(problems));
        Self {
            chosen: (pairs.into_iter().flatten())
                .filter_map(|(own, chosen)| {
                    ProviderName::read(&own, problems).zip(ProviderName::read(&chosen, problems))
                })
                .collect(),
            providers: blocks(content, "mock_provider")
                .map(|block| MockProvider::read(block, problems))
                .collect(),
            overrides: overrides(content, false, problems),
        }
    }

    /// What holds in one run: its overrides come before its file's, and it may choose providers.
    pub fn with(&self, run: &Self) -> Self {
        let serves = |mock: &&MockProvider| match run.chosen.is_empty() {
            true => mock.name.alias.is_none(),
            false => run.chosen.values().any(|chosen| *chosen == mock.name),
        };
        let providers: Vec<_> = self.providers.iter().filter(serves).cloned().collect();
        let theirs = providers.iter().flat_map(|mock| &mock.overrides);
        Self {
            overrides: (theirs.chain(&self.overrides).chain(&run.overrides))
                .cloned()
                .collect(),
            providers,
            chosen: BTreeMap::new(),
        }
    }

    /// Warns of the overrides that name nothing in the configuration.
    pub fn check_targets(&self, config: &Config) -> Diagnostics {
        let strays = self.overrides.iter().filter(|(target, _)| match target {
            Target::Module(module) => config.find(&module.path()).is_none(),
            Target::Resource(addr) => config.resource(&addr.config()).is_none(),
            Target::Instance(addr) => config.resource(&addr.config()).is_none(),
        });
        let warnings = strays.filter_map(|(target, given)| {
            let detail = format!("The configuration under test has no {target}.");
            let warning = Diagnostic::warning("Invalid override target").detail(detail);
            Some(warning.at(given.target.as_ref()?))
        });
        warnings.collect()
    }

    pub fn is_empty(&self) -> bool {
        self.providers.is_empty() && self.overrides.is_empty()
    }

    /// The modules that are not run, each with the outputs given in its place.
    pub fn modules(&self) -> Vec<(Target, Value)> {
        (self.overrides.iter())
            .filter(|(target, _)| matches!(target, Target::Module(_)))
            .map(|(target, given)| (target.clone(), given.values.clone()))
            .collect()
    }

    /// `None` if the instance's real provider serves it.
    pub fn given_for(&self, addr: &InstanceAddr, mock: Option<&MockProvider>) -> Option<Given> {
        let overridden = self.overrides.iter().rfind(|(target, _)| match target {
            Target::Resource(resource)
                if resource.module.0.iter().all(|step| step.key.is_single()) =>
            {
                target.touches(&addr.config())
            }
            _ => target.contains(addr),
        });
        match overridden {
            Some((_, given)) => Some(given.clone()),
            None => Some(mock?.defaults_for(addr)),
        }
    }
}

/// What a `mock_provider` block or a mock file may hold.
fn mock_blocks() -> Vec<(&'static str, &'static [&'static str])> {
    [&MOCKS[..], &Mocking::OVERRIDES].concat()
}

impl MockProvider {
    fn read(block: &Block, problems: &mut Diagnostics) -> Self {
        let wanted = Wanted {
            attributes: &["alias", "source", WHEN],
            blocks: &mock_blocks(),
            ..Wanted::default()
        };
        let content = all(&block.body, &wanted, problems);
        let during_plan = keyword(&content, WHEN, ["apply", "plan"], problems);
        Self {
            name: ProviderName {
                local: label(block, 0),
                alias: text(&content, "alias", problems).map(Into::into),
            },
            defaults: defaults(&content, during_plan, problems),
            overrides: overrides(&content, during_plan, problems),
            source: text(&content, "source", problems),
            during_plan,
            span: block.span.clone(),
        }
    }

    /// Adds what the mock files say. The block's own contents take precedence.
    pub fn read_source(&mut self, session: &mut Session<'_>) {
        let Some(folder) = &self.source else { return };
        let path = session.path(folder);
        let listed = session.files.list(&path).ok();
        let Some(mut names) = listed.filter(|_| session.files.kind(&path).is_some()) else {
            let problem = Diagnostic::error("Failed to read mock data directory")
                .detail(format!("{folder} is not a folder that can be read."))
                .hint("The path starts from the configuration's folder, not the test file's.");
            return session.diagnostics.push(problem.at(&self.span));
        };
        names.retain(|name| {
            !name.starts_with('.')
                && (name.ends_with(".tfmock.hcl") || name.ends_with(".tfmock.json"))
        });
        names.sort();
        let wanted = Wanted {
            blocks: &mock_blocks(),
            ..Wanted::default()
        };
        let mut shared: Vec<Defaults> = Vec::new();
        for name in names {
            let name = format!("{}/{name}", folder.trim_end_matches('/'));
            let Some(body) = read_body(session, name.trim_start_matches("./")) else {
                continue;
            };
            let problems = &mut session.diagnostics;
            let content = all(&body, &wanted, problems);
            for later in defaults(&content, self.during_plan, problems) {
                let first = shared.iter().find(|first| first.kind == later.kind);
                problems.extend(first.map(|first| {
                    duplicate("Duplicate mock resource block", &first.span, &later.span)
                }));
                shared.push(later);
            }
            (self.overrides).splice(..0, overrides(&content, self.during_plan, problems));
        }
        self.defaults.extend(shared);
    }

    fn defaults_for(&self, addr: &InstanceAddr) -> Given {
        let kind = (addr.resource.mode, addr.resource.type_name.clone());
        match self.defaults.iter().find(|found| found.kind == kind) {
            Some(found) => found.given.clone(),
            None => Given {
                values: Value::null(Type::Dynamic),
                during_plan: false,
                target: None,
            },
        }
    }
}

fn defaults(content: &Content, during_plan: bool, problems: &mut Diagnostics) -> Vec<Defaults> {
    let mut found = Vec::new();
    for (kind, mode) in [("mock_resource", Mode::Managed), ("mock_data", Mode::Data)] {
        for block in blocks(content, kind) {
            let wanted = Wanted {
                attributes: &["defaults", WHEN],
                ..Wanted::default()
            };
            let content = all(&block.body, &wanted, problems);
            found.push(Defaults {
                kind: (mode, label(block, 0)),
                given: Given::read(&content, "defaults", during_plan, problems),
                span: block.span.clone(),
            });
        }
    }
    found
}

fn overrides(
    content: &Content,
    during_plan: bool,
    problems: &mut Diagnostics,
) -> Vec<(Target, Given)> {
    let mut found = Vec::new();
    for (kind, _) in Mocking::OVERRIDES {
        let is_module = kind == "override_module";
        let name = if is_module { "outputs" } else { "values" };
        for block in blocks(content, kind) {
            let wanted = Wanted {
                attributes: &[name, WHEN],
                required: &["target"],
                ..Wanted::default()
            };
            let content = all(&block.body, &wanted, problems);
            let given = Given::read(&content, name, during_plan, problems);
            let Some(expr) = content.expr("target") else {
                continue;
            };
            match target(expr).report(problems) {
                Some(target) if matches!(target, Target::Module(_)) != is_module => problems.push(
                    Diagnostic::error("Invalid override target")
                        .at(&expr.span)
                        .detail(format!("An {kind} block cannot name {target}.")),
                ),
                target => found.extend(target.map(|target| (target, given))),
            }
        }
    }
    found
}
