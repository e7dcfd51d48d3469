//! A board as people and other programs read it.

use itertools::Itertools;

use super::board::{Board, Seat, Vulnerability};
use crate::bridge::cards::SUIT_LETTERS;
use crate::text::escape_controls;

/// A line of PBN has at most 255 bytes, with its tag and its end.
const MAX_PBN_VALUE: usize = 240;
/// A holding of thirteen cards, its suit and a gap.
const COLUMN: usize = 17;

impl Board {
    /// Its heading and these hands, laid out as at the table.
    pub fn diagram(&self, seats: &[Seat]) -> String {
        let mut text = format!(
            "Board {}. Dealer {}, vulnerable {}.\n",
            self.number,
            self.dealer.name(),
            self.vulnerable
        );
        let rows = [
            [None, Some(Seat::North), None],
            [Some(Seat::West), None, Some(Seat::East)],
            [None, Some(Seat::South), None],
        ];
        for row in rows {
            let hands = row.map(|seat| {
                seat.filter(|seat| seats.contains(seat)).map(|seat| self.deal.holdings(seat))
            });
            if hands.iter().all(Option::is_none) {
                continue;
            }
            for (suit, sign) in "♠♥♦♣".chars().enumerate() {
                let cell = |hand: &Option<[String; 4]>| match hand {
                    None => String::new(),
                    Some(holdings) if holdings[suit].is_empty() => format!("{sign} -"),
                    Some(holdings) => format!("{sign} {}", holdings[suit]),
                };
                let [west, middle, east] = hands.each_ref().map(cell);
                text += format!("{west:COLUMN$}{middle:COLUMN$}{east}").trim_end();
                text.push('\n');
            }
        }
        text
    }

    /// As `dealer`'s `printoneline` has it.
    pub fn one_line(&self) -> String {
        let hands = Seat::ALL
            .map(|seat| format!("{} {} ", seat.to_string().to_lowercase(), self.deal.hand(seat)));
        hands.concat() + "\n"
    }

    /// What a file of [`Self::pbn`] starts with. PBN's own characters are Latin-1, so it declares UTF-8
    /// if the title needs that.
    pub fn pbn_header(title: Option<&str>) -> String {
        let is_plain = title.is_none_or(str::is_ascii);
        format!(
            "% PBN 2.1\r\n% EXPORT\r\n{}",
            if is_plain { "" } else { "%Content-type: text/x-pbn; charset=UTF-8\r\n" }
        )
    }

    /// A game in the export format of PBN 2.1, and the empty line after it. The title is its event.
    pub fn pbn(&self, title: Option<&str>) -> String {
        let (event, number) = (title.map_or("?".to_owned(), pbn_value), self.number.to_string());
        let (dealer, vulnerable, deal) = (
            self.dealer.to_string(),
            self.vulnerable.to_string(),
            self.deal.seen_from(self.dealer),
        );
        let tags = [
            ("Event", &event[..]),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Board", &number),
            ("West", "?"),
            ("North", "?"),
            ("East", "?"),
            ("South", "?"),
            ("Dealer", &dealer),
            ("Vulnerable", &vulnerable),
            ("Deal", &deal),
            ("Scoring", "?"),
            ("Declarer", "?"),
            ("Contract", "?"),
            ("Result", "?"),
        ];
        tags.into_iter()
            .flat_map(|(tag, value)| ["[", tag, " \"", value, "\"]\r\n"])
            .chain(["\r\n"])
            .collect()
    }

    /// A line of LIN, as Bridge Base Online imports it. It has no place for a title.
    pub fn lin(&self) -> String {
        let hand = |seat| {
            SUIT_LETTERS
                .chars()
                .zip(self.deal.holdings(seat))
                .map(|(suit, ranks)| format!("{suit}{ranks}"))
                .join("")
        };
        let (number, hands) = (self.number, Seat::South.round().map(hand).join(","));
        // Seats are numbered from South.
        let dealer = (self.dealer as usize + 2) % 4 + 1;
        let vulnerable = match self.vulnerable {
            Vulnerability::None => 'o',
            Vulnerability::NorthSouth => 'n',
            Vulnerability::EastWest => 'e',
            Vulnerability::All => 'b',
        };
        format!(
            "qx|o{number}|pn|South,West,North,East|st||md|{dealer}{hands}|rh||ah|Board {number}|sv|{vulnerable}|pg||\n"
        )
    }
}

/// A title between quotes, cut short if its line would be too long.
fn pbn_value(title: &str) -> String {
    // A value that starts with `#` would be copied from the game before.
    let mut value = String::from(if title.starts_with('#') { " " } else { "" });
    for character in escape_controls(&title.replace(['\n', '\r', '\t'], " ")).chars() {
        if value.len() + 4 > MAX_PBN_VALUE {
            return value + "...";
        }
        value
            .extend(matches!(character, '"' | '\\').then_some('\\').into_iter().chain([character]));
    }
    value
}
