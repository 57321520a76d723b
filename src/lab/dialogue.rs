//! A program of the lab's shell gives its output when it ends. One that stops to ask at the
//! terminal must show what it has printed so far, or the user would answer a question unseen.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};

use crate::shell::OwnInput;

#[derive(Clone, Default)]
pub struct Pending(Arc<Mutex<Vec<u8>>>);

/// The terminal's input, which first shows the pending standard output and error.
pub struct Asking<'a>(pub Pending, pub Pending, pub OwnInput<'a>);

impl Pending {
    pub fn take(&self) -> String {
        let mut bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&std::mem::take(&mut *bytes)).into()
    }
}

impl Write for Pending {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Asking<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stderr().write_all(self.1.take().as_bytes())?;
        io::stdout().write_all(self.0.take().as_bytes())?;
        io::stdout().flush()?;
        self.2.read(buffer)
    }
}
