//! The figures that `verify` expects, with their sources. No count is answered from them.

use std::{pin::Pin, rc::Rc};

use crate::backend::Backend;
use crate::bingo::Goal;
use crate::bingo::{Card, Game};
use crate::bridge::Script;
use crate::counts::deals::Deck;
use crate::counts::tickets::Rules;
use crate::engine::count::{Job, Method};
use crate::engine::driver::Counter;
use crate::engine::outcome::Run;
use crate::error::Result;
use crate::sizes::Sizes;

/// The figures that a count gave, and its run.
type Counted<'a> = Pin<Box<dyn Future<Output = Result<(Vec<String>, Run)>> + 'a>>;
type Recount = dyn for<'a> Fn(&'a mut Counter, Backend) -> Counted<'a>;

/// One count, and the figures that it must give.
pub(super) struct Case {
    pub(super) source: &'static str,
    /// The name and the expected value of each.
    pub(super) figures: Vec<(String, &'static str)>,
    /// The backends that can do it in a second or two.
    pub(super) backends: &'static [Backend],
    /// The method that they must use, if not their quickest.
    pub(super) method: Option<&'static str>,
    pub(super) recount: Box<Recount>,
}

const VISITING: &[Backend] = &[Backend::Gpu, Backend::Cpu, Backend::Reference];
const TUNED: &[Backend] = &[Backend::Gpu, Backend::Cpu];
const QUICK: &[Backend] = &[Backend::Gpu, Backend::Cpu, Backend::Formula];
const FORMULA: &[Backend] = &[Backend::Formula];

/// Richard Pavlicek, "A Combinatorial Problem" (2003), by unique cards a suit.
const DEALS: [&str; 14] = [
    "37478624",
    "4997094488",
    "630343600320",
    "74424657938928",
    "8110864720503360",
    "800827437699287808",
    "69848690581204198656",
    "5197480921767366548160",
    "314174475847313213527680",
    "14369217850047151709620800",
    "445905120201773774566940160",
    "7811544503918790990995915520",
    "53644737765488792839237440000",
    "53644737765488792839237440000",
];

fn case<J: Job<Answer: Send> + 'static>(
    source: &'static str,
    figures: &[(&str, &'static str)],
    backends: &'static [Backend],
    job: J,
    read: fn(&J::Answer) -> Vec<String>,
) -> Case {
    let job = Rc::new(job);
    let recount: Box<Recount> = Box::new(move |counter, backend| {
        let job = Rc::clone(&job);
        Box::pin(async move {
            let mut outcome = counter.count_async(job.as_ref(), backend).await?;
            Ok((read(&outcome.answer), outcome.runs.remove(0)))
        })
    });
    let figures = figures.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
    Case { source, figures, backends, method: None, recount }
}

pub(super) fn cases() -> Result<Vec<Case>> {
    let tickets = [
        ("UK tickets", "3669688706217187500"),
        ("exactly one full column", "1957437874940625000"),
        ("at least one", "2494937545340625000"),
        ("valid layouts", "735210"),
    ];
    let mut cases = vec![case(
        "Curnow (2014); Mathematics Stack Exchange 510693",
        &tickets,
        Backend::ALL,
        Rules::default(),
        |counts| {
            [&counts.count, &counts.exactly_one_full, &counts.any_full, &counts.layouts]
                .map(ToString::to_string)
                .into()
        },
    )];

    let deals = |source, name: &str, value, backends, deck| {
        case::<Deck>(source, &[(name, value)], backends, deck, |count| vec![count.to_string()])
    };
    for (unique, value) in (0..).zip(DEALS) {
        cases.push(deals(
            "Pavlicek (2003)",
            &format!("Deals, {unique} unique"),
            value,
            Backend::ALL,
            Deck::bridge(unique)?,
        ));
    }
    for (source, name, value, backends, hands, suits, unique) in [
        ("32! / (10!^3 2!)", "Skat", "2753294408504640", Backend::ALL, "3x10", "4x8", 8),
        ("OEIS A003438", "5 x 5 tables, sums 5", "22069251", Backend::ALL, "5x5", "5x5", 0),
        (
            "Diaconis and Gangolli",
            "3 x 5 tables, sum 135",
            "239382173",
            QUICK,
            "65,25,45",
            "10,62,13,11,39",
            0,
        ),
        ("OEIS A001496", "4 x 4 tables, sums 20", "1173759851", QUICK, "4x20", "4x20", 0),
        (
            "OEIS A003439",
            "6 x 6 tables, sums 15",
            "22085628572718605376",
            FORMULA,
            "6x15",
            "6x15",
            0,
        ),
    ] {
        let deck = Deck::new(&hands.parse::<Sizes>()?.0, &suits.parse::<Sizes>()?.0, &[unique])?;
        cases.push(deals(source, name, value, backends, deck));
    }

    let game = |card: Card| Game::new(card, Goal::default(), card.usual_balls(), 1);
    let bingo = [("Bingo, a line by call 20", "0.022874"), ("mean calls", "8491934/205275")];
    cases.push(case(
        "Durango Bill; Wizard of Odds",
        &bingo,
        Backend::ALL,
        game(Card::Square { size: 5, free: true })?,
        |odds| {
            vec![
                format!("{:.6}", odds[0].by_call[20].value),
                odds[0].mean_calls.fraction().unwrap_or_default(),
            ]
        },
    ));
    cases.push(case(
        "bingoclubs.co.uk",
        &[("90-ball, a line by call 50", "0.139289864")],
        Backend::ALL,
        game(Card::Ticket)?,
        |odds| vec![format!("{:.9}", odds[0].by_call[50].value)],
    ));

    for (source, name, value, backends, script) in [
        (
            "C(32, 13) / C(52, 13)",
            "A Yarborough",
            "5394/9860459",
            TUNED,
            "hcp(north) + tens(north) == 0",
        ),
        (
            "C(5, 2) C(21, 11) 2 / C(26, 13)",
            "Five cards split 3-2",
            "78/115",
            VISITING,
            "predeal north SAK43, HAK2, DAK2, CAK2 south S8765, H543, D543, C543 condition spades(east) == 2 or spades(west) == 2",
        ),
    ] {
        cases.push(case(source, &[(name, value)], backends, script.parse::<Script>()?, |odds| {
            vec![odds.probability.to_string()]
        }));
    }

    // A suit splits 4-3-3-3 in a = 369600 ways with its ace in the long hand, and in b = 277200 with
    // it in a given other. The sum is over the ways to give each seat an ace.
    let flat = ["north", "east", "south", "west"]
        .map(|seat| format!("shape({seat}, any 4333) and aces({seat}) == 1"));
    for method in [Method::HALVES.name, Method::SEATS.name] {
        let figure =
            [(&*format!("Flat with an ace each, by {method}"), "4746231532875571200000000")];
        let script = flat.join(" and ").parse::<Script>()?;
        let count =
            case("4! (a^4 + 6 a^2 b^2 + 8 a b^3 + 9 b^4)", &figure, TUNED, script, |odds| {
                vec![odds.count.to_string()]
            });
        cases.push(Case { method: Some(method), ..count });
    }
    Ok(cases)
}
