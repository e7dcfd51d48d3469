//! What a script asks of its boards.

use super::board::{Board, Deal, Seat, Vulnerability};

/// A script's `produce`, `dealer`, `vulnerable`, `title`, `seed` and first print action, where it has them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoardSettings {
    /// How many boards.
    pub count: Option<u64>,
    /// The dealer of every board.
    pub dealer: Option<Seat>,
    /// The vulnerability of every board.
    pub vulnerable: Option<Vulnerability>,
    /// A name for the set.
    pub title: Option<String>,
    /// For the random numbers.
    pub seed: Option<u64>,
    /// How to show each board.
    pub print: Option<Print>,
}

/// What a print action asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Print {
    /// [`Board::diagram`], of these hands.
    Diagram(Vec<Seat>),
    /// [`Board::one_line`].
    OneLine,
    /// [`Board::pbn`].
    Pbn,
}

impl BoardSettings {
    /// A board with the dealer and the vulnerability that are asked for, or else those of its number.
    pub fn board(&self, number: u64, deal: Deal) -> Board {
        let usual = Board::new(number, deal);
        Board {
            dealer: self.dealer.unwrap_or(usual.dealer),
            vulnerable: self.vulnerable.unwrap_or(usual.vulnerable),
            ..usual
        }
    }
}
