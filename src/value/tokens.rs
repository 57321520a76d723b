//! The text of JSON that is known to be valid. Working on it keeps every key in its order and every
//! digit, and checks nothing twice.

/// Each piece of punctuation, and each string, number or word, without the white space in between.
pub fn tokens(json: &str) -> Tokens<'_> {
    Tokens { json, at: 0 }
}

pub struct Tokens<'a> {
    json: &'a str,
    at: usize,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.pass(|byte| byte <= b' ');
        let start = self.at;
        match *self.json.as_bytes().get(start)? {
            b'"' => self.at = string_end(self.json.as_bytes(), start),
            first if ends_word(first) => self.at += 1,
            _ => self.pass(|byte| !ends_word(byte)),
        }
        self.json.get(start..self.at)
    }
}

impl<'a> Tokens<'a> {
    fn pass(&mut self, passed: impl Fn(u8) -> bool) {
        let (bytes, mut at) = (self.json.as_bytes(), self.at);
        while bytes.get(at).is_some_and(|&byte| passed(byte)) {
            at += 1;
        }
        self.at = at;
    }

    /// The first byte of the next key, value or closing bracket.
    pub(super) fn peek(&mut self) -> Option<u8> {
        self.pass(|byte| byte <= b' ' || byte == b',' || byte == b':');
        self.json.as_bytes().get(self.at).copied()
    }

    /// Steps inside the array or object that was peeked at.
    pub(super) fn enter(&mut self) {
        self.at += 1;
    }

    /// Whether the array or object has another member. If not, steps out of it.
    pub(super) fn has_member(&mut self) -> bool {
        let closes = matches!(self.peek(), Some(b']' | b'}') | None);
        self.at += usize::from(closes);
        !closes
    }

    /// The text of the next key or value, with all that is inside it.
    pub(super) fn member(&mut self) -> &'a str {
        self.peek();
        let (start, mut depth) = (self.at, 0_isize);
        for token in self.by_ref() {
            match token.as_bytes() {
                b"[" | b"{" => depth += 1,
                b"]" | b"}" => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        self.json.get(start..self.at).unwrap_or_default()
    }
}

/// How many arrays and objects the deepest part lies in.
pub fn json_depth(json: &str) -> usize {
    let depths = tokens(json).scan(0_usize, |depth, token| {
        match token {
            "[" | "{" => *depth += 1,
            "]" | "}" => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or_default()
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, b'{' | b'}' | b'[' | b']' | b',' | b':' | ..=b' ')
}

/// Just past the quote that closes the one at `start`.
fn string_end(json: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = json.get(at) {
        at += 1;
        match byte {
            b'"' => return at,
            b'\\' => at += 1,
            _ => {}
        }
    }
    json.len()
}
