//! Makes tickets, strips or square cards, at random or in order, each with its index.

use std::fmt::{Display, Write};

use num_bigint::BigUint;
use serde::Serialize;

use super::draws::Draws;
use super::numbering::{Numbering, Ticket};
use super::squares::SquareGame;
use super::strip_numbering::StripNumbering;
use super::strips::Strips;
use crate::counts::tickets::Rules;
use crate::error::{Mend, Result, Setting, fail};
use crate::json::{AsText, AsTextOrNull};

/// Makes [`Sheet`]s.
///
/// ```
/// use cardtally::tickets::{Press, Rules};
///
/// let press = Press::of_strips(&Rules::default())?;
/// let strip = press.draw(1).next().unwrap();
/// assert_eq!(strip.tickets.len(), 6);
/// # Ok::<(), cardtally::Problem>(())
/// ```
pub struct Press {
    pub(super) product: Product,
    count: BigUint,
}

/// What a press makes.
pub(super) enum Product {
    Tickets { rules: Rules, numbering: Box<Numbering>, strips: Option<Box<StripNumbering>> },
    Cards(SquareGame),
}

/// A strip, or a ticket or card alone.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sheet {
    /// The index of the strip, if it is one.
    #[serde(with = "AsTextOrNull")]
    pub index: Option<BigUint>,
    /// From the top.
    pub tickets: Vec<IndexedTicket>,
}

/// A ticket or a square card, and its place among all of its kind.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IndexedTicket {
    /// As [`Numbering`] or [`SquareGame::card`] has it.
    #[serde(with = "AsText")]
    pub index: BigUint,
    /// From the top. A blank or free cell is `None`.
    pub rows: Vec<Vec<Option<u32>>>,
}

impl Press {
    /// For one ticket to a sheet.
    ///
    /// # Errors
    /// If no ticket meets the rules, or they are past a limit of `docs/limits.md`.
    pub fn of_tickets(rules: &Rules) -> Result<Self> {
        Self::new(rules, None)
    }

    /// For one strip to a sheet.
    ///
    /// # Errors
    /// If no strip meets the rules, or they are past a limit of `docs/limits.md`.
    pub fn of_strips(rules: &Rules) -> Result<Self> {
        Self::new(rules, Some(Strips::checked(rules.clone())))
    }

    /// For one square card to a sheet.
    pub fn of_cards(game: SquareGame) -> Self {
        Self { product: Product::Cards(game), count: game.count() }
    }

    fn new(rules: &Rules, strips: Option<Result<Strips>>) -> Result<Self> {
        if rules.per_row() == 0 {
            fail!(
                Input,
                [Mend::Raise(Setting::PerRow)],
                "a ticket without numbers cannot be printed"
            );
        }
        let strips = strips.transpose()?.as_ref().map(StripNumbering::new).transpose()?;
        let numbering = Box::new(Numbering::new(rules)?);
        let count = strips.as_ref().map_or(numbering.count(), StripNumbering::count).clone();
        let product =
            Product::Tickets { rules: rules.clone(), numbering, strips: strips.map(Box::new) };
        let press = Self { product, count };
        press.sheet(&BigUint::ZERO).map(|_| press)
    }

    /// An endless run of sheets, each as likely as any other. See [`Draws`] for the seed.
    pub fn draw(&self, seed: u64) -> impl Iterator<Item = Sheet> {
        Draws::new(seed, &self.count).map_while(|index| self.sheet(&index).ok())
    }

    /// So many sheets, with the indexes from `first` on.
    ///
    /// # Errors
    /// If the indexes end before that.
    pub fn in_order(&self, first: &BigUint, count: u32) -> Result<impl Iterator<Item = Sheet>> {
        self.sheet(first)?;
        let left = &self.count - first;
        if left < count.into() {
            fail!(Input, [Mend::Lower(Setting::Count)], "the indexes end {left} from there");
        }
        Ok((0..count).map_while(move |after| self.sheet(&(first + after)).ok()))
    }

    /// What the card at this place on the sheet with this number is called, both from 1.
    pub(crate) fn name(&self, number: usize, place: usize) -> String {
        match self.product {
            Product::Tickets { strips: Some(_), .. } => format!("Strip {number}, ticket {place}"),
            Product::Tickets { .. } => format!("Ticket {number}"),
            Product::Cards(_) => format!("Card {number}"),
        }
    }

    /// A sheet with this number from 1, as text that [`boards::read`](crate::boards::read) takes back.
    pub fn text(&self, number: usize, sheet: &Sheet) -> String {
        let gap = if self.game() == Some(SquareGame::Balls75) { "FREE" } else { "--" };
        let (width, mut text) = (self.balls().to_string().len().max(gap.len()), String::new());
        // Writing to a string cannot fail.
        for (place, IndexedTicket { index, rows }) in (1..).zip(&sheet.tickets) {
            let _ = writeln!(text, "{}, index {index}", self.name(number, place));
            for row in rows {
                for (column, cell) in row.iter().enumerate() {
                    let shown: &dyn Display = cell.as_ref().map_or(&gap, |number| number);
                    let _ = write!(text, "{shown:>0$}", width + usize::from(column > 0));
                }
                text.push('\n');
            }
        }
        text
    }

    /// The rows and the columns of a card.
    pub fn size(&self) -> (usize, usize) {
        match &self.product {
            Product::Tickets { rules, .. } => (rules.rows() as usize, rules.columns().len()),
            Product::Cards(game) => (game.size(), game.size()),
        }
    }

    /// The highest number that a card can have.
    pub(crate) fn balls(&self) -> u32 {
        match &self.product {
            Product::Tickets { rules, .. } => rules.columns().iter().sum(),
            Product::Cards(game) => game.balls(),
        }
    }

    pub(crate) fn game(&self) -> Option<SquareGame> {
        if let Product::Cards(game) = self.product { Some(game) } else { None }
    }

    pub(crate) fn tickets_per_strip(&self) -> Option<usize> {
        let Product::Tickets { rules, strips: Some(_), .. } = &self.product else { return None };
        Some((self.balls() / (rules.rows() * rules.per_row())) as usize)
    }

    /// Fails only for an index that is not below the count.
    fn sheet(&self, index: &BigUint) -> Result<Sheet> {
        let only = match &self.product {
            Product::Cards(game) => game.card(index)?,
            Product::Tickets { numbering, strips: None, .. } => numbering.ticket(index)?,
            Product::Tickets { numbering, strips: Some(strips), .. } => {
                let indexed = |ticket: Ticket| IndexedTicket {
                    index: numbering.index(&ticket).expect("the tickets of a strip meet its rules"),
                    rows: ticket.rows,
                };
                let tickets = strips.strip(index)?.into_iter().map(indexed).collect();
                return Ok(Sheet { index: Some(index.clone()), tickets });
            }
        };
        Ok(Sheet {
            index: None,
            tickets: vec![IndexedTicket { index: index.clone(), rows: only.rows }],
        })
    }
}
