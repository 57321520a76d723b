//! The course, the quiz and the shell on a terminal of 80×24.

use std::process::Command;
use std::time::Duration;

use crate::support::Lab;

const LOOKS: usize = 1200;

/// A tmux server of its own, in which driftlab runs.
struct Terminal {
    lab: Lab,
}

impl Terminal {
    fn running(lab: Lab, line: &str) -> Self {
        let terminal = Self { lab };
        let program = env!("CARGO_BIN_EXE_driftlab");
        // No editor is on this PATH.
        let script = format!(
            "env -i TERM=tmux LANG=C.UTF-8 PATH=\"$PWD/bin\" DRIFTLAB_HOME=\"$PWD/.home\" '{program}' {line}; echo ended; cat"
        );
        terminal.tmux(&["new-session", "-d", "-x80", "-y24", "sh", "-c", &script]);
        terminal
    }

    fn tmux(&self, args: &[&str]) -> String {
        let output = Command::new("tmux")
            .args(["-u", "-f", "/dev/null", "-S"])
            .arg(self.lab.root().join("tmux"))
            .args(args)
            .current_dir(self.lab.root())
            .output()
            .unwrap();
        String::from_utf8_lossy(&output.stdout).into()
    }

    /// Waits for the text, and gives the screen that has it.
    #[track_caller]
    fn shows(&self, text: &str) -> String {
        let mut screen = String::new();
        for _ in 0..LOOKS {
            screen = self.tmux(&["capture-pane", "-p"]);
            if screen.contains(text) {
                return screen;
            }
            std::thread::sleep(Duration::from_millis(25));
        }
        panic!("no {text:?} in:\n{screen}");
    }

    #[track_caller]
    fn press(&self, keys: &str, text: &str) -> String {
        let args: Vec<_> = ["send-keys"].into_iter().chain(keys.split(' ')).collect();
        self.tmux(&args);
        self.shows(text)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

fn new_lesson() -> Terminal {
    let lab = Lab::new();
    lab.driftlab("lesson new course/first").ok();
    let terminal = Terminal::running(lab, "learn --course course");
    terminal.shows("q quit");
    terminal
}

#[test]
#[ignore = "needs tmux"]
fn every_key_gets_an_answer_and_a_save_is_graded() {
    let terminal = new_lesson();
    terminal.press("x", "That key does nothing here");
    terminal.press("1", "There is nothing to choose here");
    terminal.press("?", "a           Show a solution");
    terminal.press("Enter", "This configuration has been applied");
    terminal.press("Enter 9", "The choices go from 1 to 3");
    terminal.press("2 Enter", "Right.");
    terminal.press("n", "e edit  s shell");
    terminal.shows("✗ The plan is empty");
    let solution = terminal.press("a", "Esc back");
    assert!(!solution.contains("graded at every change"), "{solution}");
    terminal.press("Enter", "e edit");
    let file = ".home/work/course/first/adopt/main.tf";
    terminal.lab.edit(file, "First", "Second");
    terminal.shows("Passed.");
    terminal.press("q", "goes on from here");
}

#[test]
#[ignore = "needs tmux"]
fn vi_is_introduced_to_a_student_who_chose_no_editor() {
    let terminal = new_lesson();
    terminal.press("n 2 Enter n", "e edit");
    terminal.press("e", "type :wq");
    terminal.press("Enter", "No editor was found");
}

#[test]
#[ignore = "needs tmux"]
fn a_task_with_no_file_offers_no_editor() {
    let terminal = Terminal::running(Lab::new(), "learn a3");
    terminal.shows("q quit");
    let task = terminal.press("n", "h hint");
    assert!(!task.contains("e edit"), "{task}");
    let shell = terminal.press("s", "student@lab");
    assert!(!shell.contains("press e"), "{shell}");
}

#[test]
#[ignore = "needs tmux"]
fn the_list_says_that_it_goes_on_and_takes_the_keys_that_scroll() {
    let terminal = Terminal::running(Lab::new(), "learn");
    terminal.shows("q quit");
    terminal.press("l", "more below: ↓");
    terminal.press("End", ">   f1-");
    terminal.press("Home Down Enter", "A2 Half made");
}

#[test]
#[ignore = "needs tmux"]
fn an_exam_warns_of_slips_and_is_reviewed_a_miss_at_a_time() {
    let lab = Lab::with(&[("bank/signs.yaml", include_str!("fixtures/quiz/signs.yaml"))]);
    let line = "quiz exam --bank bank --question signs-several";
    let terminal = Terminal::running(lab, line);
    terminal.shows("q: put aside");
    terminal.press("a Enter", "Type them on one line");
    terminal.press("e n d Enter", "Not answered: #1.");
    let scores = terminal.press("e n d Enter", "next miss (1 left)");
    assert!(scores.contains("Score: 0 of 1"), "{scores}");
    assert!(!scores.contains("Review of question"), "{scores}");
    terminal.press("Enter", "Question id: signs-several");
}

#[test]
#[ignore = "needs tmux"]
fn a_drill_stays_on_a_correction_that_has_no_lab() {
    let lab = Lab::with(&[("bank/signs.yaml", include_str!("fixtures/quiz/signs.yaml"))]);
    let terminal = Terminal::running(lab, "quiz --bank bank --question signs-one");
    terminal.shows("q: quit");
    terminal.press("a Enter", "Enter: go on");
    terminal.press("l Enter", "nothing to run");
}

#[test]
#[ignore = "needs tmux"]
fn a_review_opens_the_lab_of_the_miss_on_the_screen() {
    let terminal = Terminal::running(Lab::new(), "quiz exam --question rename --count 2");
    terminal.shows("q: put aside");
    terminal.press("e n d Enter", "Not answered");
    terminal.press("e n d Enter", "next miss (2 left)");
    terminal.press("Enter", "(1 left) · l: open as a lab");
    terminal.press("l Enter", "student@lab");
}

#[test]
#[ignore = "needs tmux"]
fn the_prompt_tells_a_beginner_the_way_out() {
    let terminal = Terminal::running(Lab::new(), "sh");
    terminal.shows("student@lab");
    terminal.press("nano Enter", "This shell has no editor");
    terminal.press("driftlab Enter", "is called `terraform`");
    terminal.press("quit Enter", "Type exit to leave this shell");
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_ends_whatever_waits_for_typing() {
    let lab = Lab::with(&[("main.tf", "resource \"terraform_data\" \"a\" {}")]);
    let terminal = Terminal::running(lab, "sh");
    terminal.shows("student@lab");
    for (command, question) in [
        ("terraform apply", "Enter a value:"),
        ("read -p 'Name? ' name; touch ran", "\nName?"),
        ("echo Go; cat; touch ran", "\nGo"),
    ] {
        terminal.tmux(&["send-keys", command, "Enter"]);
        terminal.shows(question);
        terminal.press("C-c", "$\n");
    }
    terminal.press("terraform Space apply Space -auto-approve Enter", "1 added");
    assert!(!terminal.lab.root().join("ran").exists());
}
