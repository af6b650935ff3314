//! Finds its way round a Godot shader's code, for the systems that add to users' shaders.

use std::ops::Range;

/// A part of the code, and what takes its place.
pub type Edit = (Range<usize>, String);

/// The preprocessor marks where each included file begins and ends, and refuses those marks.
pub fn without_marks(code: &str) -> String {
    let is_mark = |line: &str| ["@@", "#pragma"].iter().any(|it| line.trim_start().starts_with(it));
    code.lines().filter(|line| !is_mark(line)).flat_map(|line| [line, "\n"]).collect()
}

pub fn edited(code: &str, mut edits: Vec<Edit>) -> String {
    let mut code = code.to_owned();
    // From the end, so that the places before stay as they are.
    edits.sort_by_key(|(place, _)| (place.start, place.end));
    for (place, text) in edits.into_iter().rev() {
        code.replace_range(place, &text);
    }
    code
}

/// A name, or one character of anything else. Comments and strings are not among them.
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

fn tokens(code: &str) -> Vec<Token<'_>> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(first) = code[start..].chars().next() {
        let rest = &code[start..];
        let until = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        start += match first {
            '/' if rest.starts_with("//") => until("\n", 2),
            '/' if rest.starts_with("/*") => until("*/", 2),
            '"' => {
                let mut is_escaped = false;
                let closes = |letter: char| {
                    let was_escaped = is_escaped;
                    is_escaped = letter == '\\' && !was_escaped;
                    letter == '"' && !was_escaped
                };
                rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
            }
            _ if first.is_whitespace() => first.len_utf8(),
            _ => {
                let name = rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len());
                let length = name.max(first.len_utf8());
                found.push(Token { text: &rest[..length], start });
                length
            }
        };
    }
    found
}

/// What matters of one shader's code.
pub struct Outline<'a> {
    pub tokens: Vec<Token<'a>>,
    length: usize,
}

impl<'a> Outline<'a> {
    pub fn of(code: &'a str) -> Self {
        Self { tokens: tokens(code), length: code.len() }
    }

    /// Where additions go, since Godot lets no local name repeat a global one that comes before it.
    pub fn spatial_header_end(&self) -> Option<usize> {
        Some(self.tokens[self.find(&["shader_type", "spatial", ";"])? + 2].start + 1)
    }

    pub fn places_of(&self, name: &str) -> impl Iterator<Item = Range<usize>> {
        let found = self.tokens.iter().filter(move |token| token.text == name);
        found.map(|token| token.start..token.start + token.text.len())
    }

    pub fn find(&self, pattern: &[&str]) -> Option<usize> {
        let matches =
            |window: &[Token]| window.iter().map(|it| it.text).eq(pattern.iter().copied());
        self.tokens.windows(pattern.len()).position(matches)
    }

    pub fn mentions(&self, range: &Range<usize>, name: &str) -> bool {
        self.tokens[range.clone()].iter().any(|token| token.text == name)
    }

    pub fn has_mode(&self, mode: &str) -> bool {
        let mut statements = self.tokens.split(|token| token.text == ";");
        statements.any(|statement| {
            let mut names = statement.iter().map(|token| token.text);
            names.any(|name| name == "render_mode") && names.any(|name| name == mode)
        })
    }

    /// The tokens of a function from `void` to its closing brace, or an empty range without one.
    /// `None` if it is never closed.
    pub fn function(&self, name: &str) -> Option<Range<usize>> {
        let Some(start) = self.find(&["void", name, "("]) else { return Some(0..0) };
        let mut depth = 0;
        for (index, token) in self.tokens.iter().enumerate().skip(start) {
            match token.text {
                "{" => depth += 1,
                "}" if depth == 1 => return Some(start..index + 1),
                "}" => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// Where in the code a function's statements begin and end.
    fn body(&self, function: &Range<usize>) -> Option<Range<usize>> {
        let tokens = &self.tokens[function.clone()];
        Some(tokens.iter().find(|token| token.text == "{")?.start + 1..tokens.last()?.start)
    }

    /// Puts statements at both ends of a function, which is written if there is none.
    pub fn wrap(&self, name: &str, function: &Range<usize>, first: &str, last: &str) -> Vec<Edit> {
        let insert = |at: usize, text: String| (at..at, text);
        match self.body(function) {
            Some(body) => vec![insert(body.start, first.into()), insert(body.end, last.into())],
            None => vec![insert(self.length, format!("void {name}() {{ {first} {last} }}\n"))],
        }
    }
}
