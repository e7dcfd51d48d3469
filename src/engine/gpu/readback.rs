//! Distrusts what the device returns: checks each record, and recounts a sample on the CPU.

use std::{
    hash::{BuildHasher, RandomState},
    time::{Duration, Instant},
};

use bytemuck::{Pod, Zeroable};

use super::schedule::{Schedule, Span};
use crate::engine::batch::{Subtotal, Subtotals};
use crate::engine::cpu;
use crate::error::{Result, fail};

/// One span in so many is recounted, or as many as there is time for, and always one.
const RECOUNT_ONE_IN: usize = 128;
const RECOUNT_TIME: Duration = Duration::from_micros(500);

const ADVICE: &str = "the device or its driver is faulty. Try another adapter, or --backend cpu";

/// `Record` of `join.wgsl`: one slot of one workgroup.
#[repr(C)]
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
pub(super) struct Record {
    pub(super) sum: [u32; 3],
    pub(super) visits: u32,
    pub(super) seal: u32,
}

impl Record {
    /// What the seal of the record at `index` must be.
    pub(super) fn expected_seal(&self, span: &Span, index: u32) -> u32 {
        let stir = |word: u32| (word ^ (word >> 15)).wrapping_mul(0x9e37_79b1).wrapping_add(1);
        let words = self.sum.into_iter().chain([self.visits]);
        words.fold(stir(span.salt.wrapping_add(index)), |seal, word| stir(seal ^ word))
    }

    fn subtotal(&self) -> Subtotal {
        let [low, middle, high] = self.sum.map(u128::from);
        Subtotal { sum: high << 64 | middle << 32 | low, visits: self.visits.into() }
    }
}

/// Adds up the records of a round, if they pass every check.
pub(super) fn reduce(schedule: &Schedule, records: &[Record]) -> Result<Subtotals> {
    if records.len() != schedule.records() {
        let (got, expected) = (records.len(), schedule.records());
        fail!(Device, "the read-back is short, with {got} of {expected} sums: {ADVICE}");
    }
    let mut subtotals = Subtotals::default();
    for span in &schedule.spans {
        add_span(schedule, span, records, &mut subtotals)?;
    }
    let (started, random) = (Instant::now(), RandomState::new());
    for draw in 0..schedule.spans.len().div_ceil(RECOUNT_ONE_IN) {
        let span = &schedule.spans[random.hash_one(draw) as usize % schedule.spans.len()];
        recount(schedule, span, records)?;
        if started.elapsed() > RECOUNT_TIME {
            break;
        }
    }
    Ok(subtotals)
}

fn add_span(
    schedule: &Schedule,
    span: &Span,
    records: &[Record],
    into: &mut Subtotals,
) -> Result<()> {
    let records = &records[span.first_record as usize..][..span.slots as usize];
    if !(span.first_record..)
        .zip(records)
        .all(|(i, record)| record.seal == record.expected_seal(span, i))
    {
        fail!(Device, "the read-back is corrupted, or a workgroup never ran: {ADVICE}");
    }
    let mut pieces = schedule.pieces(span).peekable();
    while let Some(first) = pieces.next() {
        let mut expected = first.block.pairs();
        while let Some(piece) = pieces.next_if(|piece| piece.slot == first.slot) {
            expected += piece.block.pairs();
        }
        let bins = &records[first.slot as usize..][..schedule.kernel.bins() as usize];
        let visits: u64 = bins.iter().map(|record| u64::from(record.visits)).sum();
        if visits != expected {
            fail!(
                Device,
                "a workgroup counted {visits} visits where {expected} were due: {ADVICE}"
            );
        }
        for (offset, record) in (0..).zip(bins) {
            into.add(first.block.label, offset, record.subtotal());
        }
    }
    Ok(())
}

fn recount(schedule: &Schedule, span: &Span, records: &[Record]) -> Result<()> {
    let (mut on_device, mut on_host) = (Subtotals::default(), Subtotals::default());
    add_span(schedule, span, records, &mut on_device)?;
    for piece in schedule.pieces(span) {
        let words = &schedule.batches[piece.batch].words;
        cpu::run_blocks(&schedule.kernel, words, &[piece.block], &mut on_host);
    }
    if on_device != on_host {
        fail!(
            Device,
            "a sample that was recounted on the CPU does not match: {ADVICE}. \
             Do not trust the checkpoints or shards that this device wrote"
        );
    }
    Ok(())
}
