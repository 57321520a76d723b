//! This process's standard input, which Ctrl-C ends while it waits for a person to type.

use std::io::{self, BufRead, IsTerminal, Read, StdinLock};
use std::sync::atomic::{AtomicBool, Ordering};

pub struct OwnInput<'a> {
    stdin: StdinLock<'static>,
    /// What is left of the line that was typed.
    unread: usize,
    interrupt: &'a AtomicBool,
}

impl<'a> OwnInput<'a> {
    pub fn new(interrupt: &'a AtomicBool) -> Self {
        Self {
            stdin: io::stdin().lock(),
            unread: 0,
            interrupt,
        }
    }

    /// Waits for a line. A read that had begun could not be taken back, and would swallow the
    /// next command.
    fn is_interrupted(&self) -> bool {
        while self.stdin.is_terminal() {
            if self.interrupt.load(Ordering::Relaxed) {
                return true;
            }
            if is_ready_soon(&self.stdin) {
                break;
            }
        }
        false
    }
}

#[cfg(unix)]
fn is_ready_soon(stdin: &StdinLock<'_>) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    const PATIENCE: Timespec = Timespec {
        tv_sec: 0,
        tv_nsec: 50_000_000,
    };
    let ready = poll(&mut [PollFd::new(stdin, PollFlags::IN)], Some(&PATIENCE));
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

#[cfg(not(unix))]
fn is_ready_soon(_: &StdinLock<'_>) -> bool {
    true
}

impl Read for OwnInput<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for OwnInput<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.unread == 0 && self.is_interrupted() {
            return Ok(&[]);
        }
        let bytes = self.stdin.fill_buf()?;
        self.unread = bytes.len();
        Ok(bytes)
    }

    fn consume(&mut self, length: usize) {
        self.unread = self.unread.saturating_sub(length);
        self.stdin.consume(length);
    }
}
