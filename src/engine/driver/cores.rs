//! Drives a count on the processor: each thread of the pool leases, runs and completes by itself.

use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use web_time::Instant;

use super::journal::{Journal, lock};
use super::pool::Pool;
use crate::backend::Backend;
use crate::engine::count::{Count, Method};
use crate::engine::device::{Cpu, Peak, Phases, cpu};
use crate::engine::outcome::Run;
use crate::error::Result;
use crate::watch::Watch;

/// Enough leases that the threads end together, and long enough ones that they seldom meet.
const LEASES_PER_THREAD: u128 = 64;
const LEASE_STEPS: RangeInclusive<u128> = 1 << 16..=1 << 24;

pub(super) fn in_words(threads: usize) -> String {
    format!("CPU, {threads} thread{}", if threads == 1 { "" } else { "s" })
}

/// Call it within the pool.
pub(super) fn run(
    count: &Mutex<Count>,
    method: Method,
    journal: &mut Journal,
    watch: &Watch,
) -> Result<Run> {
    let (started, threads) = (Instant::now(), rayon::current_num_threads());
    let progress = lock(count).progress();
    let steps = (progress.total - progress.done) / (LEASES_PER_THREAD * threads as u128);
    let steps = steps.clamp(*LEASE_STEPS.start(), *LEASE_STEPS.end()) as u64;
    let (cpu, journal, failed) = (Cpu::default(), Mutex::new(journal), AtomicBool::new(false));
    let work = || {
        let (mut visited, mut next) = (0, lock(count).lease(steps));
        while let Some(lease) = next.filter(|_| !failed.load(Ordering::Relaxed)) {
            let sums = cpu.run(&lease, watch)?;
            next = {
                let mut count = lock(count);
                visited += u128::from(count.complete_with(sums, None)?);
                count.lease(steps)
            };
            journal.try_lock().map_or(Ok(()), |mut journal| journal.keep_up(count))?;
        }
        Ok(visited)
    };
    // Not a broadcast, which would make a short count wait for every thread to wake.
    let each = (0..threads).into_par_iter().with_max_len(1);
    let visited: Result<u128> =
        each.map(|_| work().inspect_err(|_| failed.store(true, Ordering::Relaxed))).sum();

    let run = Run::on(Backend::Cpu, method.name, in_words(threads), Some(visited?));
    let Phases { prepare, kernel, .. } = cpu.into_phases();
    let phases = Phases {
        prepare: prepare / threads as u32,
        kernel: kernel / threads as u32,
        ..Phases::default()
    };
    Ok(Run { time: started.elapsed(), phases, ..run })
}

/// Measures the peak rates with every thread of the pool at once.
pub(super) async fn peak(pool: &Pool) -> Peak {
    let trial = async |operation, size: u64| {
        let started = Instant::now();
        let each = pool.install(|| rayon::broadcast(|_| cpu::spin(operation, size << 14)));
        Ok::<_, Infallible>((each.into_iter().sum(), started.elapsed()))
    };
    let Ok(peak) = Peak::measure(trial).await;
    peak
}
