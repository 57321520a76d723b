//! Times "apply, then plan" from an empty state, beside Terraform and OpenTofu.
//!
//! `DRIFTLAB_TERRAFORM` and `DRIFTLAB_TOFU` name the peers, and one that is not named is left out.

mod support;

use std::env;
use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use support::{Cost, best_within, measure, mebibytes, milliseconds, print_table};

/// How long each tool is given to repeat each job in one turn. A slower job runs once.
const TURN: Duration = Duration::from_millis(200);
/// The tools take short turns for this long, so that each gets a share of the machine's quick spells.
const TIME: Duration = Duration::from_secs(20);
const FEWEST_TURNS: usize = 3;
const PEERS: [(&str, &str); 2] = [
    ("terraform", "DRIFTLAB_TERRAFORM"),
    ("tofu", "DRIFTLAB_TOFU"),
];

#[derive(Clone, Copy)]
enum Shape {
    /// One resource with this many instances.
    Count(usize),
    /// This many resources, each fed by the one before.
    Chain(usize),
}

struct Tool {
    name: &'static str,
    words: Vec<OsString>,
}

impl Shape {
    fn configuration(self) -> String {
        let resource = |name: &str, body: &str| {
            format!("resource \"terraform_data\" \"{name}\" {{\n{body}}}\n")
        };
        let link = |n: usize| {
            let earlier = n
                .checked_sub(1)
                .map(|n| format!("terraform_data.link_{n}.output"));
            let input = earlier.unwrap_or(r#""start""#.into());
            resource(&format!("link_{n}"), &format!("  input = {input}\n"))
        };
        match self {
            Self::Count(size) => resource(
                "node",
                &format!("  count = {size}\n  input = \"node-${{count.index}}\"\n"),
            ),
            Self::Chain(size) => (0..size).map(link).collect::<Vec<_>>().join("\n"),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(size) => write!(f, "count of {size}"),
            Self::Chain(size) => write!(f, "chain of {size}"),
        }
    }
}

impl Tool {
    fn cost(&self, shape: Shape) -> Cost {
        let configuration = shape.configuration();
        best_within(TURN, || {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("main.tf"), &configuration).unwrap();
            let run = |args: [&str; 2]| {
                let mut command = Command::new(&self.words[0]);
                command
                    .args(&self.words[1..])
                    .args(args)
                    .current_dir(&folder);
                measure(command.env("CHECKPOINT_DISABLE", "1"), 0)
            };
            // The plan succeeds only if it is empty, which shows that the apply did all its work.
            run(["apply", "-auto-approve"]) + run(["plan", "-detailed-exitcode"])
        })
    }
}

fn in_turns(jobs: &[(&Tool, Shape)]) -> Vec<Cost> {
    let turn = || Vec::from_iter(jobs.iter().map(|(tool, shape)| tool.cost(*shape)));
    let start = Instant::now();
    let turns = (1..).take_while(|&taken| taken < FEWEST_TURNS || start.elapsed() < TIME);
    turns.fold(turn(), |best, _| {
        let pairs = best.into_iter().zip(turn());
        pairs.map(|(best, next)| best.least(next)).collect()
    })
}

/// Each figure of `cost`, followed by its ratio to that of `base`.
fn row(labels: [&dyn fmt::Display; 2], cost: Cost, base: Cost) -> Vec<String> {
    let time = |time: Duration, base| {
        format!(
            "{} ({:.1}×)",
            milliseconds(time),
            time.div_duration_f64(base)
        )
    };
    let memory = cost.memory as f64 / base.memory as f64;
    vec![
        labels[0].to_string(),
        labels[1].to_string(),
        time(cost.wall, base.wall),
        time(cost.cpu, base.cpu),
        format!("{} ({memory:.1}×)", mebibytes(cost.memory)),
    ]
}

fn print_costs(title: &str, rows: &[Vec<String>]) {
    println!("{title}\n");
    print_table(
        &["Configuration", "Tool", "Time", "CPU time", "Peak memory"],
        rows,
    );
}

fn compare(ours: &Tool, peers: &[Tool]) {
    let mut rows = Vec::new();
    // Terraform needs many minutes for a count of 10,000 or a chain of 1,000.
    for shape in [
        Shape::Count(10),
        Shape::Count(100),
        Shape::Count(1000),
        Shape::Chain(10),
        Shape::Chain(100),
    ] {
        let tools = Vec::from_iter([ours].into_iter().chain(peers));
        let costs = in_turns(&Vec::from_iter(tools.iter().map(|&tool| (tool, shape))));
        let costed = tools.iter().zip(&costs);
        rows.extend(costed.map(|(tool, &cost)| row([&shape, &tool.name], cost, costs[0])));
    }
    print_costs("Apply, then plan, as multiples of driftlab's cost:", &rows);
}

fn grow(ours: &Tool) {
    let mut rows = Vec::new();
    for shape in [Shape::Count, Shape::Chain] {
        let (small, large) = (shape(1000), shape(10_000));
        let costs = in_turns(&[(ours, small), (ours, large)]);
        rows.push(row([&small, &ours.name], costs[0], costs[0]));
        rows.push(row([&large, &ours.name], costs[1], costs[0]));
    }
    print_costs(
        "Ten times the instances, as multiples of the smaller job's cost:",
        &rows,
    );
}

fn main() {
    // A build can leave its output cached in small pages, which slows every start.
    let installed = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = installed.path().join("driftlab");
    fs::copy(env!("CARGO_BIN_EXE_driftlab"), &program).unwrap();
    let ours = Tool {
        name: "driftlab",
        words: vec![program.into(), "tf".into()],
    };
    let peers = PEERS.into_iter().filter_map(|(name, variable)| {
        let words = vec![env::var_os(variable)?];
        Some(Tool { name, words })
    });
    compare(&ours, &peers.collect::<Vec<_>>());
    grow(&ours);
}
