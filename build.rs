//! How the program is linked on Linux, where starting it costs more than a small plan does.

use std::path::PathBuf;
use std::{env, fs};

/// A library and the start of a symbol on each line, written by `benches/list-hot-code`. A name
/// that has gone out of date only matches nothing.
const HOT_CODE: &str = include_str!("build/hot-code.txt");

/// The constants of the allocator and the standard library, which every command reads.
const HOT_DATA: &str = "*libmimalloc*:(.rodata .rodata.*) *libstd-*:(.rodata .rodata.*) \
    *libcore-*:(.rodata .rodata.*)";

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// A plan runs a twentieth of the code. Gathered in one place, that is all that the kernel maps.
fn gather_hot_code() {
    let section =
        |(library, name)| format!("*lib{library}*:(.text.{name}* .text.unlikely.{name}*)\n");
    let functions = HOT_CODE.lines().filter_map(|line| line.split_once(' '));
    let hot: String = functions.map(section).collect();
    let script = format!(
        "SECTIONS {{ .text.hot : {{ *crt*.o(.text .text.*)\n{hot}}} }} INSERT BEFORE .text;\n\
         SECTIONS {{ .rodata.hot : {{ {HOT_DATA} }} }} INSERT BEFORE .rodata;\n"
    );
    let path = PathBuf::from(setting("OUT_DIR")).join("hot-code.ld");
    fs::write(&path, script).expect("the build folder is writable");
    println!("cargo::rustc-link-arg-bins=-T{}", path.display());
}

fn main() {
    let target = setting("TARGET");
    if target.ends_with("-linux-gnu") {
        // Relocating takes a third of `tf plan` on ten resources. The program forbids unsafe code
        // and listens only on 127.0.0.1, so it gives up a random load address.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // Other linkers, such as mold and gold, refuse the script.
    let has_usual_linker =
        setting("RUSTC_LINKER").is_empty() && !setting("CARGO_ENCODED_RUSTFLAGS").contains("link");
    if target == "x86_64-unknown-linux-gnu" && setting("PROFILE") == "release" && has_usual_linker {
        gather_hot_code();
        // One shared library fewer to load.
        println!("cargo::rustc-link-lib=static:+whole-archive,-bundle=gcc_eh");
    }
    // `include_dir!` notices a file that changes, but not one that is added.
    for folder in ["lessons", "questions", "scenarios", "src/lang"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
