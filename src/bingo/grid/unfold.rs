//! Walks a text line by line, and a nested list row by row.

use crate::error::{Result, fail};
use crate::text::{excerpt, plain};

const MAX_NESTING: usize = 16;
const MAX_LINE_BYTES: usize = 1 << 16;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Where it starts in the input, from 1.
    pub(crate) number: usize,
    pub(crate) text: &'a str,
    /// Whether it was a list, in which a last comma adds no cell.
    pub(super) listed: bool,
}

impl<'a> Line<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        Self { number: 1, text, listed: false }
    }
}

pub(crate) enum Item<'a> {
    Line(Line<'a>),
    /// A key of an object, with a value that is no list.
    Label {
        line: usize,
        key: &'a str,
        value: &'a str,
    },
    /// An object, a list of objects, or a list under a key begins; and ends.
    Enter {
        key: &'a str,
    },
    Leave,
    /// Any other list of lists ended, so a grid ends here.
    End,
}

pub(crate) fn for_each_item(text: &str, mut take: impl FnMut(Item) -> Result<()>) -> Result<()> {
    let text: String = text.chars().map(plain).collect();
    let mut reader = Reader { rest: &text, number: 1, take: &mut take };
    while !reader.rest.is_empty() {
        match reader.list_start() {
            Ok(start) => {
                reader.emit_unless_trivial(start)?;
                reader.read_list()?;
                let end = reader.list_start().unwrap_or_else(|end| end);
                reader.emit_unless_trivial(end)?;
            }
            Err(end) => {
                let (number, line) = (reader.number, reader.advance(end));
                reader.emit(number, line, false)?;
            }
        }
        if reader.rest.starts_with('\n') {
            reader.advance(1);
            reader.number += 1;
        }
    }
    take(Item::End)
}

struct Reader<'a, F> {
    rest: &'a str,
    number: usize,
    take: F,
}

struct Open {
    closer: char,
    line: usize,
    holds_lists: bool,
    /// It has keys, so its other values are labels.
    is_object: bool,
    /// The key whose value is being read.
    key: Option<String>,
    /// Whether it was announced with [`Item::Enter`].
    is_entered: bool,
}

/// Whether a text starts with `{` and a key. Rows of C have braces too.
fn starts_object(text: &str) -> bool {
    text.strip_prefix('{').is_some_and(|inside| {
        let inside = inside.trim_start();
        let after_key = match inside.chars().next() {
            Some(quote @ ('"' | '\'')) => inside[1..].split_once(quote).map_or("", |parts| parts.1),
            _ => inside.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'),
        };
        after_key.trim_start().starts_with(':')
    })
}

fn unquoted(text: &str) -> String {
    let text = text.trim();
    serde_json::from_str(text).unwrap_or_else(|_| text.trim_matches(['"', '\'']).to_owned())
}

fn closer_of(character: char) -> Option<char> {
    [('[', ']'), ('(', ')'), ('{', '}')]
        .into_iter()
        .find(|pair| pair.0 == character)
        .map(|pair| pair.1)
}

impl<'a, F: FnMut(Item) -> Result<()>> Reader<'a, F> {
    /// Where a list starts on this line, or else where the line ends. A bracket in a title opens
    /// no list: it must start the line, or be followed by another, or end the line.
    fn list_start(&self) -> std::result::Result<usize, usize> {
        for (at, character) in self.rest.char_indices() {
            if character == '\n' {
                return Err(at);
            }
            if closer_of(character).is_some() {
                let after = &self.rest[at + 1..];
                let nests = after.trim_start().starts_with(['[', '(', '{']);
                let leads = self.rest[..at].trim_end_matches([' ', '\t', ',']).is_empty();
                let ends = after.trim_start_matches([' ', '\t']).starts_with(['\n', '#']);
                let is_tuple = || {
                    after
                        .split([')', '\n'])
                        .next()
                        .is_some_and(|inside| inside.matches(',').count() > 1)
                };
                if nests || if character == '(' { leads && is_tuple() } else { leads || ends } {
                    return Ok(at);
                }
            }
        }
        Err(self.rest.len())
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    fn emit(&mut self, number: usize, text: &str, listed: bool) -> Result<()> {
        if text.len() > MAX_LINE_BYTES {
            fail!(
                Limit,
                "line {number}: a row is over the limit of {MAX_LINE_BYTES} bytes; put each row on its own line"
            );
        }
        (self.take)(Item::Line(Line { number, text, listed }))
    }

    /// Passes on what stands beside a list, unless it is only punctuation.
    fn emit_unless_trivial(&mut self, bytes: usize) -> Result<()> {
        let text = self.advance(bytes);
        if text.contains(char::is_alphanumeric) {
            self.emit(self.number, text, false)
        } else {
            Ok(())
        }
    }

    fn read_list(&mut self) -> Result<()> {
        let mut open: Vec<Open> = Vec::new();
        let mut content = String::new();
        while let Some(character) = self.rest.chars().next() {
            match character {
                '"' | '\'' if !content.ends_with(char::is_alphanumeric) => {
                    content += self.quoted(character)?
                }
                '#' | '/' if character == '#' || self.rest.starts_with("//") => {
                    self.advance(self.rest.find('\n').unwrap_or(self.rest.len()));
                }
                ':' | ','
                    if open.last().is_some_and(|list| {
                        list.is_object && (character == ',' || list.key.is_none())
                    }) =>
                {
                    let object = open.last_mut().expect("an object is open");
                    match character {
                        ':' => object.key = Some(unquoted(&content)),
                        _ => self.between_lists(object, &content)?,
                    }
                    self.advance(1);
                    content.clear();
                }
                '[' | '(' | '{' => {
                    self.open_list(&mut open, character, &content)?;
                    content.clear();
                }
                ']' | ')' | '}' => {
                    self.close_list(open.pop(), character, &content)?;
                    content.clear();
                    if open.is_empty() {
                        return Ok(());
                    }
                }
                _ => {
                    self.advance(character.len_utf8());
                    self.number += usize::from(character == '\n');
                    content.push(if character.is_whitespace() { ' ' } else { character });
                }
            }
        }
        let (closer, line) = open.pop().map_or((']', 1), |list| (list.closer, list.line));
        fail!(Input, "line {line}: a bracket opens here and never closes; add the missing {closer}")
    }

    fn open_list(&mut self, open: &mut Vec<Open>, opener: char, before: &str) -> Result<()> {
        if open.len() == MAX_NESTING {
            fail!(
                Limit,
                "line {}: lists are nested past the limit of {MAX_NESTING}; a board needs two",
                self.number
            );
        }
        let mut key = None;
        if let Some(outer) = open.last_mut() {
            (outer.holds_lists, key) = (true, outer.key.take());
            self.between_lists(outer, if key.is_some() { "" } else { before })?;
        }
        let is_object = starts_object(self.rest);
        self.advance(1);
        let is_entered = is_object || key.is_some() || starts_object(self.rest.trim_start());
        if is_entered {
            (self.take)(Item::Enter { key: &key.unwrap_or_default() })?;
        }
        let closer = closer_of(opener).unwrap_or(opener);
        open.push(Open {
            closer,
            line: self.number,
            holds_lists: false,
            is_object,
            key: None,
            is_entered,
        });
        Ok(())
    }

    fn close_list(&mut self, list: Option<Open>, closer: char, content: &str) -> Result<()> {
        let Some(mut list) = list.filter(|list| list.closer == closer) else {
            fail!(
                Input,
                "line {}: this {closer} closes no bracket of its kind; mend the brackets",
                self.number
            );
        };
        self.advance(1);
        let has_grids = list.holds_lists || list.is_object;
        match has_grids {
            true => self.between_lists(&mut list, content)?,
            false => self.emit(list.line, content, true)?,
        }
        match (list.is_entered, has_grids) {
            (true, _) => (self.take)(Item::Leave),
            (false, true) => (self.take)(Item::End),
            (false, false) => Ok(()),
        }
    }

    /// Only a key's value may stand there.
    fn between_lists(&mut self, list: &mut Open, content: &str) -> Result<()> {
        if let Some(key) = list.key.take() {
            return (self.take)(Item::Label {
                line: self.number,
                key: &key,
                value: &unquoted(content),
            });
        }
        let stray = content.trim_matches([' ', ',']);
        if !stray.is_empty() {
            fail!(
                Input,
                "line {}: {} stands outside every row; put it in one, or remove it",
                self.number,
                excerpt(stray)
            );
        }
        Ok(())
    }

    fn quoted(&mut self, quote: char) -> Result<&'a str> {
        let mut escaped = false;
        for (at, character) in self.rest.char_indices().skip(1).take_while(|&(_, c)| c != '\n') {
            if character == quote && !escaped {
                return Ok(self.advance(at + 1));
            }
            escaped = character == '\\' && !escaped;
        }
        fail!(
            Input,
            "line {}: a quote opens here and never closes; add the missing {quote}",
            self.number
        )
    }
}
