//! Published figures are from Durango Bill, the Wizard of Odds and bingoclubs.co.uk.

use std::collections::BTreeSet;

use cardtally::bingo::{Card, Game, Goal, Odds, Pattern};
use cardtally::{Backend, BigUint};
use itertools::{Itertools, iproduct};

use crate::machines::*;

const USUAL: Card = Card::Square { size: 5, free: true };

pub fn goal(pattern: &str, lines: u32) -> Goal {
    Goal {
        pattern: pattern.parse().or_else(|_| Pattern::drawn(pattern)).unwrap(),
        lines: lines.try_into().unwrap(),
    }
}

fn game(card: Card, pattern: &str, lines: u32, cards: u64) -> Game {
    Game::new(card, goal(pattern, lines), card.usual_balls(), cards).unwrap()
}

fn winning_sets(odds: &Odds) -> String {
    odds.winning_by_marks.iter().sum::<BigUint>().to_string()
}

fn mean(odds: &Odds) -> String {
    odds.mean_calls.exact.as_ref().unwrap().to_string()
}

#[test]
fn the_usual_card_comes_out_on_every_backend() {
    let mut machines = Machines::new();
    let [one, two, three] = [1, 2, 3].map(|lines| {
        let (mut odds, visited) = machines.agreed(&game(USUAL, "lines", lines, 1), Backend::ALL);
        assert_eq!(visited, Some(1 << 24));
        odds.remove(0)
    });
    assert_eq!(
        [19, 20, 25].map(|call| format!("{:.6}", one.by_call[call].value)),
        ["0.017993", "0.022874", "0.063961"]
    );
    let on_fifteen = |odds: &Odds| odds.by_call[15].value - odds.by_call[14].value;
    assert_eq!(format!("{:.7} {:.8}", on_fifteen(&one), on_fifteen(&two)), "0.0016552 0.00000668");
    assert_eq!(
        [&one, &two, &three].map(|odds| format!("{:.9}", odds.mean_calls.value)),
        ["41.368573864", "49.770689873", "54.789463654"]
    );
    assert_eq!((mean(&one).as_str(), winning_sets(&one).as_str()), ("8491934/205275", "6153206"));
    assert!(
        one.by_call[one.median_call - 1].value < 0.5 && one.by_call[one.median_call].value >= 0.5
    );

    let no_free = game(Card::Square { size: 5, free: false }, "lines", 1, 1);
    assert_eq!(winning_sets(&machines.agreed(&no_free, Backend::ALL).0[0]), "9717109");
}

#[test]
fn six_by_six_comes_out() {
    let game = game(Card::Square { size: 6, free: true }, "lines", 1, 1);
    assert_eq!(winning_sets(&answer(&game, Formula)[0]), "12852385649");
}

#[test]
fn the_ninety_ball_ticket_comes_out() {
    let (prizes, _) = Machines::new().agreed(&game(Card::Ticket, "lines", 1, 1), Backend::ALL);
    assert_eq!(format!("{:.9}", prizes[0].by_call[50].value), "0.139289864");
    assert_eq!(prizes.iter().map(mean).collect_vec(), ["11375/176", "6825/88", "1365/16"]);
}

#[test]
fn fifty_cards_share_the_calls() {
    let odds = Machines::new().agreed(&game(USUAL, "lines", 1, 50), Backend::ALL).0.remove(0);
    assert_eq!(
        format!("{:.6} {:.6}", odds.by_call[20].value, odds.mean_calls.value),
        "0.664121 18.487283"
    );
    assert_eq!(
        (odds.by_call[3].value, odds.by_call[75].value, &odds.by_call[20].exact),
        (0.0, 1.0, &None)
    );
}

#[test]
fn several_cards_are_good_to_twelve_digits() {
    // For a coverall, a card's chance given the calls in each column is a plain product.
    let (cards, choose) =
        (7, |n: u32, k: u32| num_integer::binomial(cardtally::BigInt::from(n), k.into()));
    let odds = answer(&game(Card::Square { size: 3, free: false }, "coverall", 1, cards), Formula)
        .remove(0);
    for call in [9, 20, 33, 44] {
        let splits = iproduct!(0..=15, 0..=15, 0..=15).filter(|(a, b, c)| a + b + c == call);
        let chance = |split: (u32, u32, u32)| {
            let ratio = |k: fn(u32) -> (u32, u32), all| {
                cardtally::BigRational::new(
                    <[u32; 3]>::from(split).into_iter().map(|n| choose(k(n).0, k(n).1)).product(),
                    all,
                )
            };
            let (one, card) = (
                cardtally::BigRational::from_integer(1.into()),
                ratio(|n| (n, 3), choose(15, 3).pow(3)),
            );
            ratio(|n| (15, n), choose(45, call)) * (&one - (&one - card).pow(cards as i32))
        };
        let exact =
            num_traits::ToPrimitive::to_f64(&splits.map(chance).sum::<cardtally::BigRational>())
                .unwrap();
        assert!((odds.by_call[call as usize].value / exact - 1.0).abs() < 1e-12, "call {call}");
    }
}

#[test]
fn the_backends_agree_on_every_small_game() {
    let mut machines = Machines::new();
    let patterns = [
        ("lines", 1),
        ("lines", 3),
        ("rows-and-columns", 2),
        ("corners", 1),
        ("x", 1),
        ("coverall", 1),
    ];
    for (size, free, (pattern, lines), cards) in iproduct!(3..=4, [true, false], patterns, [1, 2]) {
        machines.agreed(&game(Card::Square { size, free }, pattern, lines, cards), Backend::ALL);
    }
}

#[test]
fn a_pattern_of_many_grids_needs_several_words() {
    let grid = |pair: Vec<usize>| {
        (0..16)
            .map(|cell| if pair.contains(&cell) { 'x' } else { '.' })
            .chunks(4)
            .into_iter()
            .map(String::from_iter)
            .join("\n")
    };
    let any_two_cells = (0..16).combinations(2).map(grid).join("\n\n");
    // Four marks make six pairs, and three make only three.
    let game = game(Card::Square { size: 4, free: false }, &any_two_cells, 4, 1);
    let (odds, _) = Machines::new().agreed(&game, &[Gpu, Cpu, Reference]);
    assert_eq!(winning_sets(&odds[0]), (65_536 - 1 - 16 - 120 - 560).to_string());
}

#[test]
fn the_formula_holds_for_many_overlapping_grids() {
    let grid = |&cells: &u32| {
        let cell = |bit: u32| if cells >> bit & 1 == 1 { 'x' } else { '.' };
        [0, 3, 6].map(|row| (row..row + 3).map(cell).join("")).join("\n")
    };
    let grids = proptest::collection::btree_set(1..512u32, 6..=32);
    let test = |(grids, lines, free): (BTreeSet<u32>, u32, bool)| {
        let pattern = grids.iter().map(grid).join("\n\n");
        let game = game(Card::Square { size: 3, free }, &pattern, lines, 1);
        assert_eq!(answer(&game, Formula), answer(&game, Reference));
        Ok(())
    };
    seeded(40).run(&(grids, 1..=6u32, proptest::bool::ANY), test).unwrap();
}

#[test]
fn drawn_grids_read_alike_in_any_spelling() {
    let expected = Pattern::drawn("Top\nxx.\n...\n...\n\n..x\n.x.\n...\n").unwrap();
    for text in [
        "# Top\n# # .\n. . .\n. . .\n\n\n- - X\n- X -\n- - -",
        "Top,,\nx,x,\n,,\n,,\n,,\n,,x\n,x,\n,,\n",
        "Top\n[[[1,1,0],[0,0,0],[0,0,0]], [[0,0,1],[0,1,0],[0,0,0]]]",
    ] {
        assert_eq!(Pattern::drawn(text).unwrap(), expected, "{text}");
    }
    assert!(complaint(Pattern::drawn("xx.\n..\n...")).contains("line 2"));
    assert!(complaint(Pattern::drawn("xx.\n.y.\n...")).contains("line 2"));
    assert!(complaint(Pattern::drawn("xx.\n...\n...\n\n.✓.\n.✓.\n.✓.")).contains("line 5"));
    assert!(complaint(Pattern::drawn("...\n...\n...")).contains("needs no cell"));
}

#[test]
fn contradictions_are_named() {
    assert!(complaint(Game::new(USUAL, goal("lines", 13), 75, 1)).contains("has 12"));
    assert!(complaint(Game::new(USUAL, goal("lines", 1), 15, 1)).contains("number in all"));
    assert!(complaint(Game::new(USUAL, goal("lines", 1), 76, 2)).contains("multiple of 5"));
    assert!(
        complaint(Game::new(USUAL, goal("xx.\n...\n...", 1), 75, 1))
            .contains("3 x 3 cells, not 5 x 5")
    );
    assert!(
        complaint(Game::new(Card::Square { size: 7, free: true }, goal("lines", 1), 105, 1))
            .contains("6 x 6")
    );
}
