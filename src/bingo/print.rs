//! Cards as pages to print, in one HTML file that needs no other.

use std::num::NonZeroUsize;

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::cards::{IndexedTicket, Press, Sheet, SquareGame};
use crate::error::{Mend, Result, Setting, fail};
use crate::text::escape_controls;

/// What A4 and Letter both have inside margins of 10 mm, and a little to spare, in millimetres.
const PAGE: [f64; 2] = [188.0, 254.0];
const GAP: f64 = 4.0;
/// Numbers are no smaller than in cells of this size.
const SMALLEST_CELL: f64 = 6.0;
const MAX_PER_PAGE: usize = 64;

/// Lays out the sheets of a [`Press`].
///
/// ```
/// use cardtally::tickets::{Pages, Press, SquareGame};
///
/// let press = Press::of_cards(SquareGame::Balls75);
/// let pages = Pages::new(&press, "Friday night", Some(1), None)?;
/// let html: String = pages.html(press.draw(1).take(8)).collect();
/// assert_eq!(html.matches("<section>").count(), 2);
/// # Ok::<(), cardtally::Problem>(())
/// ```
pub struct Pages<'a> {
    press: &'a Press,
    title: String,
    seed: Option<u64>,
    per_page: usize,
    /// The cards across a page, and the width and the height of a cell.
    across: usize,
    cell: [f64; 2],
}

impl<'a> Pages<'a> {
    /// By default a page has a strip, six tickets, or four or six square cards.
    ///
    /// # Errors
    /// If so many cards to a page would be too small to read.
    pub fn new(
        press: &'a Press,
        title: &str,
        seed: Option<u64>,
        per_page: Option<NonZeroUsize>,
    ) -> Result<Self> {
        let (rows, columns) = press.size();
        // The title and the name take a row between them, and B I N G O takes another.
        let height = rows as f64 + 1.0 + f64::from(press.game() == Some(SquareGame::Balls75));
        let layout = |cards: usize| {
            let cell = |across: usize| {
                let side = |page: f64, cards: usize| (page + GAP) / cards as f64 - GAP;
                let (wide, tall) = (
                    side(PAGE[0], across) / columns as f64,
                    side(PAGE[1], cards.div_ceil(across)) / height,
                );
                (across, [wide.min(2.0 * tall), tall.min(1.1 * wide)])
            };
            (1..=cards)
                .rev()
                .map(cell)
                .max_by(|a, b| (a.1[0] * a.1[1]).total_cmp(&(b.1[0] * b.1[1])))
        };
        let fits = |&cards: &usize| {
            cards <= MAX_PER_PAGE
                && layout(cards).is_some_and(|(_, cell)| cell[0].min(cell[1]) >= SMALLEST_CELL)
        };
        let usual = press.tickets_per_strip().unwrap_or(if press.game().is_some() && rows > 3 {
            4
        } else {
            6
        });
        let most = (1..=MAX_PER_PAGE).rfind(fits).unwrap_or(1);
        let per_page = per_page.map_or(usual.min(most), NonZeroUsize::get);
        let Some((across, cell)) = Some(per_page).filter(|&cards| cards <= most).and_then(layout)
        else {
            fail!(
                Limit,
                [Mend::Lower(Setting::PerPage)],
                "more than {most} of these cards to a page would be too small to read"
            );
        };
        Ok(Self {
            press,
            title: escape_controls(&title.split_whitespace().join(" ")).into_owned(),
            seed,
            per_page,
            across,
            cell,
        })
    }

    /// The file, a page at a time. No page has cards of two strips, unless it has room for both whole.
    pub fn html(&self, sheets: impl Iterator<Item = Sheet>) -> impl Iterator<Item = String> {
        let together = (self.per_page / self.press.tickets_per_strip().unwrap_or(1)).max(1);
        let mut named = (1..).zip(sheets).map(move |(number, sheet)| {
            (1..)
                .zip(sheet.tickets)
                .map(move |(place, card)| (self.press.name(number, place), card))
        });
        let batches = std::iter::from_fn(move || {
            Some(named.by_ref().take(together).flatten().collect_vec())
                .filter(|cards| !cards.is_empty())
        });
        let pages = batches.map(|cards| {
            cards.chunks(self.per_page).map(|cards| self.page(cards).into_string() + "\n").collect()
        });
        [self.head()].into_iter().chain(pages).chain(["</body></html>\n".to_owned()])
    }

    fn head(&self) -> String {
        let [wide, tall] = self.cell;
        let digits = self.press.balls().ilog10().max(1) + 1;
        let sizes = format!(
            ":root {{ --across: {}; --wide: {wide:.2}mm; --tall: {tall:.2}mm; --type: {:.2}mm; --gap: {GAP}mm; --page: {}mm; }}",
            self.across,
            f64::min(0.78 * tall, 1.2 * wide / f64::from(digits)),
            PAGE[0]
        );
        let head = html! {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (self.title) }
                style { (PreEscaped(sizes)) (PreEscaped(include_str!("print.css"))) }
            }
        };
        format!("{}<html lang=\"en\">{}<body>\n", DOCTYPE.into_string(), head.into_string())
    }

    fn page(&self, cards: &[(String, IndexedTicket)]) -> Markup {
        let is_square = self.press.game().is_some();
        html! {
            section {
                @for (name, card) in cards {
                    article {
                        header { h2 dir="auto" { (self.title) } }
                        table {
                            @if self.press.game() == Some(SquareGame::Balls75) {
                                tr { @for letter in "BINGO".chars() { th { (letter) } } }
                            }
                            @for row in &card.rows {
                                tr {
                                    @for cell in row {
                                        @match cell {
                                            Some(number) => td { (number) },
                                            None if is_square => td.free { "FREE" },
                                            None => td.blank {},
                                        }
                                    }
                                }
                            }
                        }
                        footer {
                            b { (name) }
                            @match self.seed {
                                Some(seed) => span { "Seed " (seed) },
                                None => span { "Index " (card.index) },
                            }
                        }
                    }
                }
            }
        }
    }
}
