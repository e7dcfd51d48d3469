//! The planner's steps, on small scripts.

use std::sync::Arc;

use super::*;
use crate::backend::Backend;
use crate::bridge::Script;
use crate::engine::count::{Count, Method, Shard};
use crate::engine::device::{Cpu, Gpu};
use crate::engine::driver::gpus::waiting::{WORK_TIMEOUT, wait};
use crate::engine::driver::{Counter, Options};
use crate::support::take_adapters;

fn planned(script: &str) -> (Plan, Vec<Question>) {
    let (tree, watch) = (Script::checked(script).unwrap().tree().clone(), Watch::default());
    let Asked { terms, questions, .. } = questions::of(&tree, Seating::Apart, &watch).unwrap();
    (Plan::new(&terms, &questions, SUIT_ORDERS[0], f64::INFINITY, &watch).unwrap(), questions)
}

/// The most states that North has in each half, with so many cards in the first.
fn states(script: &str, cards: u8) -> [usize; 2] {
    let parties = &planned(script).0.cases[0].parties;
    parties.iter().find(|party| party.members == [0]).unwrap().seat.states(cards)
}

#[test]
fn a_seat_keeps_only_the_states_that_can_change_its_verdict() {
    assert_eq!(states("aces(north) == 2", 6), [3, 3]);
    // Six cards have at most 18 points and seven have 19, so a half with too few is dropped.
    assert_eq!(states("hcp(north) >= 25", 6), [13, 13]);
    assert_eq!(states("shape(north, 4333 + 3433)", 7), [1, 1]);
    assert_eq!(states("shape(north, 4333 + 3433)", 6), [0, 0]);
    let roundabout = "hcp(north, spades) > 3 ? aces(north) == 2 : not (aces(north) > 2 or losers(north) > 12 or aces(north) < 2)";
    assert_eq!(states(roundabout, 6), [3, 3]);
}

#[test]
fn seats_that_are_not_read_are_one_party() {
    let (plan, _) = planned("hcp(east) > 9 and (hcp(west) > 9 or hcp(west) < 10)");
    let members = plan.cases[0].parties.each_ref().map(|party| party.members.len());
    assert_eq!((members, plan.cases[0].seatings()), ([0, 0, 3, 1], 84_478_098_072_866_400));
}

#[test]
fn the_layouts_of_a_suit_are_all_its_ways() {
    let (plan, _) = planned("action frequency (hcp(north) + losers(east) + tens(south), 0, 60)");
    let tables = plan.cases.last().unwrap().tables(&plan.deck, &Watch::default()).unwrap();
    for suit in &tables.suits {
        assert_eq!(suit.layouts.iter().map(|layout| layout.weight).sum::<u32>(), 4u32.pow(13));
    }
}

#[test]
fn questions_share_a_case_until_their_states_multiply() {
    let questions = |script: &str| {
        planned(script).0.cases.iter().map(|case| case.questions.clone()).collect_vec()
    };
    let all = "hcp(north) > 11 and hcp(east) > 6 and hcp(south) < 9 and hcp(west) < 9";
    assert_eq!(
        questions(&format!("{all} action average hcp(north), average hcp(north) > 14")),
        [[0, 1, 2]]
    );
    assert!(
        questions(&format!(
            "{all} action average c13(north), average c13(east), average c13(west)"
        ))
        .len()
            > 1
    );
}

#[test]
fn a_script_is_split_on_the_suit_that_was_opened() {
    let raise = |suit| {
        format!(
            "{suit}(west) == 6 and top3(west, {suit}) > 1 and {suit}(east) == 4 and {suit}(north) == 1"
        )
    };
    let raises = ["spades", "hearts", "diamonds", "clubs"].map(raise).join(" or ");
    let (plan, _) = planned(&format!(
        "({raises}) and hcp(west) < 11 and hcp(north) > 11 and hcp(east) < 9 and hcp(south) > 8 action frequency (hcp(north) + hcp(south), 20, 30)"
    ));
    let of_frequency = plan.cases.iter().filter(|case| case.questions.contains(&1));
    assert!(of_frequency.count() >= 4);
}

#[test]
fn joins_that_are_cut_to_fit_give_the_same_sums_on_every_device() {
    let text = "shape(north, 4432 + 3442) and shape(east, any 4333) and shape(south, 2335 + 3325) and controls(west) > 1
        and controls(north) + controls(south) > 5 and controls(east) + spades(west) > 4 action average controls(west)";
    let (script, watch) = (text.parse::<Script>().unwrap(), Watch::default());
    let expected =
        Counter::new(Options::default()).unwrap().count(&script, Backend::Cpu).unwrap().answer;
    let (plan, questions) = planned(text);
    let cut = |case: &Case| {
        let within = |cells| {
            let tables = case.tables(&plan.deck, &watch).unwrap();
            TableJoins::within(cells, tables, worths(case, &questions), &watch).unwrap()
        };
        (10..).find_map(|bits| within(1 << bits)).unwrap()
    };
    let cuts = plan.cases.iter().map(cut).collect_vec();
    let mut states = cuts.iter().flat_map(|cut| &cut.joins).map(|(_, join)| &join.states);
    assert!(states.any(|states| states[0][3].start > 0 && states[1][0].start > 0));
    let sections = cuts.into_iter().map(Section::Tables).collect();
    let plan = Arc::new(crate::engine::count::Plan::measure(sections, 0.0, &watch).unwrap());
    let (_turn, adapters) = take_adapters();
    for adapter in adapters.iter().map(Some).chain([None]) {
        let mut count = Count::start(&script, Shard::WHOLE, Method::SEATS, Arc::clone(&plan));
        let mut gpu = adapter.map(|adapter| pollster::block_on(Gpu::open(adapter)).unwrap());
        while let Some(lease) = count.lease(1 << 26) {
            let sums = match &mut gpu {
                None => Cpu::default().run(&lease, &watch).unwrap(),
                Some(gpu) => {
                    let poller = gpu.poller();
                    let sums =
                        wait(gpu.run(&lease, &watch), |limit| poller.poll(limit), WORK_TIMEOUT);
                    pollster::block_on(sums).unwrap()
                }
            };
            count.complete(sums).unwrap();
        }
        assert_eq!(count.answer(&script, &watch).unwrap(), expected, "{adapter:?}");
    }
}
