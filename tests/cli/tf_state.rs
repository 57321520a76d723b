//! State on disk: crashes, locks, damage, and the commands that edit it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::support::Lab;

const TWO: &str = r#"
resource "terraform_data" "a" { input = terraform.workspace }
resource "terraform_data" "b" { count = 2 }
"#;
/// More than a pipe holds, so an apply whose output is not read stops part way.
const MANY: usize = 3000;

fn applied(config: &str) -> Lab {
    let lab = Lab::with(&[("main.tf", config)]);
    lab.tf("init").ok();
    lab.tf("apply -auto-approve").ok();
    lab
}

fn many() -> Lab {
    Lab::with(&[(
        "main.tf",
        &format!(r#"resource "terraform_data" "n" {{ count = {MANY} }}"#),
    )])
}

/// Starts a command, and reads its output up to the first line that holds `marker`.
fn run_until(lab: &Lab, args: &[&str], marker: &str) -> (Child, BufReader<ChildStdout>) {
    let mut command = lab.command(args);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    assert!(
        output
            .by_ref()
            .lines()
            .any(|line| line.unwrap().contains(marker))
    );
    (child, output)
}

fn listed(lab: &Lab) -> Vec<String> {
    lab.tf("state list")
        .ok()
        .stdout
        .lines()
        .map(String::from)
        .collect()
}

#[test]
fn the_most_deeply_nested_values_come_back_from_a_plan_and_from_state() {
    for (open, close) in [(r#"{\"a\":"#, "}"), ("[", "]")] {
        let deep = format!(r#"jsondecode("{}1{}")"#, open.repeat(98), close.repeat(98));
        let config = format!(
            "resource \"terraform_data\" \"deep\" {{ input = {deep} }}\noutput \"deep\" {{ value = {deep} }}"
        );
        let lab = Lab::with(&[("main.tf", &config)]);
        lab.tf("plan -out=saved").ok();
        lab.tf("apply saved").ok();
        lab.tf("plan").ok().says("No changes.");
    }
}

#[test]
fn no_finished_step_is_lost_to_kill_9() {
    let lab = many();
    let (mut child, output) = run_until(
        &lab,
        &["tf", "apply", "-auto-approve"],
        "[100]: Creation complete",
    );
    child.kill().unwrap();
    child.wait().unwrap();
    let finished = 101
        + output
            .lines()
            .filter(|line| line.as_ref().unwrap().contains("Creation complete"))
            .count();
    let kept = listed(&lab).len();
    assert!(
        (finished..MANY).contains(&kept),
        "{finished} finished, {kept} kept"
    );
    lab.tf("apply -auto-approve")
        .ok()
        .says(&format!("Resources: {} added", MANY - kept));
    assert_eq!(listed(&lab).len(), MANY);
    assert!(!lab.root().join(".terraform.tfstate.steps").exists());
}

#[cfg(unix)]
fn interrupt(child: &Child) {
    let script = format!("kill -INT {}", child.id());
    assert!(
        Command::new("/bin/sh")
            .args(["-c", &script])
            .status()
            .unwrap()
            .success()
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_an_apply_and_saves_what_it_did() {
    let lab = many();
    let (mut child, output) =
        run_until(&lab, &["tf", "apply", "-auto-approve"], "Creation complete");
    interrupt(&child);
    std::thread::sleep(std::time::Duration::from_millis(200));
    let finished = 1 + output
        .lines()
        .filter(|line| line.as_ref().unwrap().contains("Creation complete"))
        .count();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(finished < MANY);
    assert_eq!(
        lab.read("terraform.tfstate").matches("index_key").count(),
        finished
    );
}

#[cfg(unix)]
#[test]
fn a_second_ctrl_c_ends_an_apply_that_is_stuck() {
    let lab = many();
    let (mut child, _unread) =
        run_until(&lab, &["tf", "apply", "-auto-approve"], "Creation complete");
    // Two signals that are pending together count as one.
    let status = std::iter::repeat_with(|| {
        interrupt(&child);
        child.try_wait().unwrap()
    });
    assert_eq!(status.take(1000).flatten().next().unwrap().code(), Some(1));
    let kept = listed(&lab).len();
    assert!((1..MANY).contains(&kept), "{kept} kept");
}

#[cfg(unix)]
#[test]
fn ctrl_c_at_the_prompt_releases_the_lock() {
    let lab = Lab::with(&[("main.tf", TWO)]);
    let (mut child, _output) = run_until(&lab, &["tf", "apply"], "Only 'yes'");
    let _open_input = child.stdin.take();
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(!lab.root().join(".terraform.tfstate.lock.info").exists());
}

#[test]
fn a_waiting_apply_locks_out_writers_but_not_readers() {
    let lab = applied(TWO);
    let (mut child, _output) = run_until(&lab, &["tf", "destroy"], "Only 'yes'");
    lab.tf("state rm terraform_data.a")
        .exits(1)
        .says("Error acquiring the state lock")
        .says("OperationTypeApply");
    lab.tf("plan -lock-timeout=1ms")
        .exits(1)
        .says("Acquiring state lock");
    assert_eq!(listed(&lab).len(), 3);
    lab.tf("plan -lock=false").ok();
    lab.tf("console").ok();
    child.stdin.take().unwrap().write_all(b"yes\n").unwrap();
    assert!(child.wait().unwrap().success());
    lab.tf("plan").ok().says("3 to add");
}

#[cfg(unix)]
#[test]
fn files_that_may_hold_secrets_are_private_and_stay_so() {
    use std::os::unix::fs::PermissionsExt;
    for config in [
        r#"resource "random_password" "p" { length = 8 }"#,
        r#"resource "terraform_data" "d" { input = [sensitive(1)] }"#,
        "output \"o\" {\n  value = 1\n  sensitive = true\n}",
        include_str!("fixtures/libvirt/one-vm.tf"),
    ] {
        let lab = applied(config);
        let mode = |name| {
            lab.root()
                .join(name)
                .metadata()
                .unwrap()
                .permissions()
                .mode()
                & 0o777
        };
        assert_eq!(mode("terraform.tfstate"), 0o600, "{config}");
        lab.tf("plan -destroy -out=saved").ok();
        lab.tf("apply saved").ok();
        for name in ["terraform.tfstate", "terraform.tfstate.backup", "saved"] {
            assert_eq!(mode(name), 0o600, "{name} of {config}");
        }
    }
}

#[test]
fn the_serial_and_the_backup_move_only_with_a_change() {
    let lab = applied(TWO);
    let first = lab.read("terraform.tfstate");
    lab.tf("apply -auto-approve").ok();
    assert_eq!(lab.read("terraform.tfstate"), first);
    assert!(!lab.root().join("terraform.tfstate.backup").exists());
    lab.tf("taint terraform_data.a").ok();
    assert_eq!(lab.read("terraform.tfstate.backup"), first);
    lab.tf("state push terraform.tfstate.backup")
        .exits(1)
        .says("over newer state");
    lab.tf("state push -force terraform.tfstate.backup").ok();
    lab.tf("plan -detailed-exitcode").ok();
}

#[test]
fn a_damaged_or_newer_state_is_refused_and_left_alone() {
    let lab = Lab::with(&[("main.tf", TWO)]);
    for (text, cause) in [
        ("{\n  \"version\": 4,\n  oops", "line 3"),
        (r#"{"version": 5}"#, "format version 5"),
    ] {
        lab.write("terraform.tfstate", text);
        for command in [
            "apply -auto-approve",
            "destroy -auto-approve",
            "state list",
            "show",
            "init",
            "taint a_a.a",
        ] {
            lab.tf(command)
                .exits(1)
                .says("terraform.tfstate")
                .says(cause)
                .says("left as it is");
            assert_eq!(lab.read("terraform.tfstate"), text);
        }
    }
}

#[test]
fn state_can_be_moved_forgotten_and_imported() {
    let lab = applied(TWO);
    lab.tf("state mv terraform_data.a terraform_data.b[0]")
        .exits(1)
        .says("Invalid target address");
    lab.tf("state mv terraform_data.b module.m.terraform_data.b")
        .ok();
    lab.tf("state rm terraform_data.a").ok();
    lab.tf("import terraform_data.a found").ok();
    assert_eq!(
        listed(&lab),
        [
            "terraform_data.a",
            "module.m.terraform_data.b[0]",
            "module.m.terraform_data.b[1]"
        ]
    );
    lab.tf("state show terraform_data.a")
        .ok()
        .says(r#"id = "found""#);
    assert_eq!(lab.tf("state list -id=found").stdout, "terraform_data.a\n");
}

#[test]
fn each_workspace_and_each_backend_path_has_its_own_state() {
    let lab = applied(TWO);
    lab.tf("workspace new dev").ok();
    lab.tf("apply -auto-approve")
        .ok()
        .says(r#"input = "dev""#)
        .says("3 added");
    lab.tf("workspace select default").ok();
    lab.tf("workspace delete dev")
        .exits(1)
        .says("Workspace is not empty");
    lab.write(
        "backend.tf",
        "terraform {\n  backend \"local\" { path = \"kept/lab.tfstate\" }\n}\n",
    );
    lab.tf("plan")
        .exits(1)
        .says("Backend initialization required");
    lab.tf("init -force-copy").ok();
    lab.tf("plan -detailed-exitcode").ok();
    assert!(lab.read("kept/lab.tfstate").contains("\"default\""));
}
