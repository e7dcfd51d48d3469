//! Reads a list of actions.

use itertools::Itertools;

use super::parser::{Parser, Warning};
use super::tokens::Kind;
use super::words::{PRINTS, STATEMENTS, is_function};
use crate::expression::Interval;
use crate::games::bridge::tree::{Action, Measure, axis_bins};
use crate::problem::Result;

const MAX_ACTIONS: usize = 500;
const MAX_FREQUENCY_BINS: usize = 20_000;

impl Parser<'_> {
    pub(super) fn actions(&mut self, place: usize) -> Result<()> {
        if !std::mem::take(&mut self.tree.actions).is_empty() {
            let text =
                "this second list of actions discards the first; make them one list to have both";
            self.warnings.push(Warning { about: None, place, text: text.to_owned() });
        }
        let start = self.tokens.place();
        loop {
            let (place, word) = (self.tokens.place(), self.tokens.peek());
            let is_first = place == start;
            let action = match word {
                "average" => Action::Average { label: self.label(), of: self.measure()? },
                "frequency" => Action::Frequency { label: self.label(), axes: self.axes()? },
                "evalcontract" => {
                    Action::Average { label: String::new(), of: self.refused_action()? }
                }
                _ if PRINTS.contains(&word) => {
                    self.print()?;
                    self.tokens.take_if(",");
                    continue;
                }
                _ if is_first && !word.is_empty() && !STATEMENTS.contains(&word) => {
                    return Err(self.tokens.expected("average, frequency or a print action"));
                }
                _ => return Ok(()),
            };
            self.tree.actions.push(action);
            if self.tree.actions.len() > MAX_ACTIONS {
                return Err(self.tokens.error(
                    place,
                    format_args!(
                        "there are more actions than the limit of {MAX_ACTIONS}; split the script"
                    ),
                ));
            }
            self.tokens.take_if(",");
        }
    }

    /// Takes the action's own word too.
    fn label(&mut self) -> String {
        self.tokens.take();
        let quoted = (self.tokens.kind() == Some(Kind::Text)).then(|| self.tokens.take());
        quoted.unwrap_or_default().trim_matches(['"', '“', '”']).to_owned()
    }

    fn measure(&mut self) -> Result<Measure> {
        let start = self.tokens.place();
        let node = self.expression()?;
        let source =
            self.tokens.source[start..self.tokens.end_of_previous()].split_whitespace().join(" ");
        Ok(Measure { node, source })
    }

    fn refused_action(&mut self) -> Result<Measure> {
        Ok(Measure { node: self.refused("it needs double-dummy play")?, source: String::new() })
    }

    fn axes(&mut self) -> Result<Vec<(Measure, Interval)>> {
        self.tokens.expect("(")?;
        let mut axes = Vec::new();
        while axes.is_empty() || axes.len() == 1 && self.tokens.take_if(",") {
            let of = self.measure()?;
            self.tokens.expect(",")?;
            let (place, low) = (self.tokens.place(), self.tokens.integer()?);
            self.tokens.expect(",")?;
            let high = self.tokens.integer()?;
            if low > high {
                return Err(self
                    .tokens
                    .error(place, "this range runs backwards; give the low end first"));
            }
            axes.push((of, Interval::new(low, high)));
            if axes.iter().map(|&(_, range)| axis_bins(range)).product::<usize>()
                > MAX_FREQUENCY_BINS
            {
                return Err(self.tokens.error(place, format_args!("this table is over the limit of {MAX_FREQUENCY_BINS} bins; narrow its range")));
            }
        }
        self.tokens.expect(")").map(|()| axes)
    }

    /// Passes over a print action. Two of them may be followed by an expression to print.
    fn print(&mut self) -> Result<()> {
        let word = self.tokens.take();
        self.ignored.insert(word);
        let next = self.tokens.peek();
        let is_operand = matches!(next, "(" | "!" | "not" | "-")
            || next.starts_with(|first: char| first.is_ascii_digit())
            || is_function(next)
            || self.names.contains_key(next);
        if matches!(word, "printoneline" | "printcompact") && is_operand {
            return self.expression().map(|_| ());
        }
        if matches!(word, "print" | "printes") { self.tokens.skip_brackets() } else { Ok(()) }
    }
}
