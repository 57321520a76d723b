//! Ctrl-C as Terraform takes it: the first asks for a clean stop, and the second ends the process.
//!
//! A thread that waited for it would add a tenth to the time of a small plan, so the first is
//! answered by whoever next asks about it.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Once};
use std::thread;
use std::time::Duration;

use signal_hook::consts::SIGINT;
use signal_hook::flag;

use super::ui;

const POLL: Duration = Duration::from_millis(50);
const STATUS: i32 = 1;

static PRESSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static ANSWERED: Once = Once::new();

pub fn catch() {
    // Without a handler Ctrl-C ends the process, which the step log survives too.
    let _ = flag::register_conditional_shutdown(SIGINT, STATUS, Arc::clone(&PRESSED))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&PRESSED)));
}

/// For a run whose steps are slow, and which would otherwise seem not to have heard.
pub fn answer_promptly() {
    let _ = thread::Builder::new().spawn(|| {
        while !is_pressed() {
            thread::sleep(POLL);
        }
    });
}

pub fn is_pressed() -> bool {
    let is_pressed = PRESSED.load(Ordering::SeqCst);
    if is_pressed {
        ANSWERED.call_once(answer);
    }
    is_pressed
}

fn answer() {
    // Until this handler takes over, a second Ctrl-C ends the process without a word.
    let _ = ctrlc::set_handler(|| {
        ui::note("\nTwo interrupts received. Exiting immediately. Finished steps are kept.");
        std::process::exit(STATUS);
    });
    ui::note("\nInterrupt received. Gracefully shutting down...");
}

/// Standard input, read on a thread of its own so that Ctrl-C ends the wait at a prompt.
pub struct InterruptibleInput;

/// One read, of no more than is wanted now.
fn start_reading(size: usize) -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = vec![0; size];
        let read = io::stdin()
            .read(&mut bytes)
            .map(|length| bytes.truncate(length));
        sender.send(read.map(|()| bytes))
    })?;
    Ok(receiver)
}

impl Read for InterruptibleInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let pending = start_reading(buffer.len())?;
        while !is_pressed() {
            match pending.recv_timeout(POLL) {
                Ok(bytes) => return bytes?.as_slice().read(buffer),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(0)
    }
}
