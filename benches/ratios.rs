//! Times `deals` beside a plain bounded loop. Ratios come from one run, with the contenders taking turns.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use cardtally::{Backend, BigUint, Counter, Options, Result, deals::Deck};

const ROUNDS: usize = 21;
const UNIQUE: u32 = 5;

fn main() -> Result<()> {
    let mut contenders = vec![("cpu".to_owned(), Backend::Cpu, Options::default())];
    for adapter in cardtally::adapters() {
        let mut options = Options::default();
        options.adapter = Some(adapter.number.to_string());
        contenders.push((format!("gpu: {adapter}"), Backend::Gpu, options));
    }
    against_a_plain_loop(&contenders)?;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    if let Some(peak) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
        println!("Peak memory, with every adapter open: {}", peak.trim());
    }
    Ok(())
}

fn against_a_plain_loop(contenders: &[(String, Backend, Options)]) -> Result<()> {
    let deck = Deck::bridge(UNIQUE)?;
    let weights = weights(&deck)?;
    let mut counters = contenders
        .iter()
        .map(|(.., options)| Counter::new(options.clone()))
        .collect::<Result<Vec<_>>>()?;
    let (mut plain, mut times) = (Vec::new(), vec![Vec::new(); contenders.len()]);
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let count = plain_loop(black_box(&weights));
        plain.push(started.elapsed());
        for (((_, backend, _), counter), times) in
            contenders.iter().zip(&mut counters).zip(&mut times)
        {
            let outcome = counter.count(&deck, *backend)?;
            assert_eq!(outcome.answer, BigUint::from(count));
            times.push(outcome.runs[0].time);
        }
    }
    let plain = median(plain);
    println!("deals --unique {UNIQUE}, warm");
    show("plain bounded loop, one thread", plain, plain);
    contenders.iter().zip(times).for_each(|((name, ..), times)| show(name, median(times), plain));
    Ok(())
}

/// A suit's weight by its lengths in the first three hands.
type Weights = [[[u64; 14]; 14]; 14];

fn weights(deck: &Deck) -> Result<Weights> {
    let mut table = Weights::default();
    for suit in deck.weights()?.patterns {
        for lengths in itertools::Itertools::permutations(
            suit.pattern.iter().map(|&length| length as usize),
            3,
        ) {
            table[lengths[0]][lengths[1]][lengths[2]] =
                u64::try_from(&suit.weight).expect("at most 4^5");
        }
    }
    Ok(table)
}

/// Nine nested loops, each bounded so that every turn leads to a dealprint. The count fits 60 bits.
fn plain_loop(weights: &Weights) -> u64 {
    #[inline(always)]
    fn for_each_split(room: [usize; 4], mut go: impl FnMut([usize; 3], [usize; 4])) {
        for a in 13usize.saturating_sub(room[1] + room[2] + room[3])..room[0].min(13) + 1 {
            for b in (13 - a).saturating_sub(room[2] + room[3])..room[1].min(13 - a) + 1 {
                for c in (13 - a - b).saturating_sub(room[3])..room[2].min(13 - a - b) + 1 {
                    go(
                        [a, b, c],
                        [room[0] - a, room[1] - b, room[2] - c, room[3] - (13 - a - b - c)],
                    );
                }
            }
        }
    }
    let weight = |[a, b, c]: [usize; 3]| weights[a][b][c];
    let mut count = 0;
    for_each_split([13; 4], |spades, room| {
        for_each_split(room, |hearts, room| {
            let majors = weight(spades) * weight(hearts);
            for_each_split(room, |diamonds, [a, b, c, _]| {
                count += majors * weight(diamonds) * weight([a, b, c])
            });
        });
    });
    count
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn show(name: &str, time: Duration, baseline: Duration) {
    println!(
        "{:>10.3} ms {:>8.1}x  {name}",
        time.as_secs_f64() * 1e3,
        baseline.div_duration_f64(time)
    );
}
