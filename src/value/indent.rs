//! JSON laid out as Terraform's is: two spaces a level, and a line break at the end.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::tokens;

const LEVEL: &[u8] = b"  ";

/// Room is made for that many bytes at once, since growing touches twice the memory.
pub fn indented(document: &impl Serialize, room: usize) -> String {
    let mut text = Vec::with_capacity(room);
    let mut serializer = Serializer::with_formatter(&mut text, Layout::default());
    let written = document.serialize(&mut serializer).ok();
    text.push(b'\n');
    (written.and_then(|()| String::from_utf8(text).ok())).unwrap_or_default()
}

/// Unlike serde's own pretty printer, it also lays out the JSON that was kept as text.
struct Layout {
    /// A comma, a line break and the margin.
    separator: Vec<u8>,
    has_members: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            separator: b",\n".into(),
            has_members: false,
        }
    }
}

impl Layout {
    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: u8) -> io::Result<()> {
        self.separator.extend_from_slice(LEVEL);
        self.has_members = false;
        out.write_all(&[bracket])
    }

    fn start_line(&mut self, out: &mut (impl Write + ?Sized), first: bool) -> io::Result<()> {
        self.has_members = true;
        out.write_all(&self.separator[usize::from(first)..])
    }

    /// An empty object or array stays on one line.
    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: u8) -> io::Result<()> {
        self.separator.truncate(self.separator.len() - LEVEL.len());
        if std::mem::replace(&mut self.has_members, true) {
            self.start_line(out, true)?;
        }
        out.write_all(&[bracket])
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'[')
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.start_line(out, first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b']')
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b'{')
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.start_line(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b'}')
    }

    fn write_raw_fragment<W: Write + ?Sized>(&mut self, out: &mut W, json: &str) -> io::Result<()> {
        let mut tokens = tokens(json).peekable();
        while let Some(token) = tokens.next() {
            match *token.as_bytes() {
                [b':'] => self.begin_object_value(out)?,
                [b','] => self.start_line(out, false)?,
                [bracket @ (b'{' | b'[')] => {
                    self.open(out, bracket)?;
                    if !matches!(tokens.peek(), Some(&("}" | "]"))) {
                        self.start_line(out, true)?;
                    }
                }
                [bracket @ (b'}' | b']')] => self.close(out, bracket)?,
                _ => out.write_all(token.as_bytes())?,
            }
        }
        Ok(())
    }
}
