//! Cuts the blocks of a round into tasks for invocations, and spans of tasks for workgroups.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::engine::batch::{Batch, Block, Kernel, List, MAX_RUN, PADDING};

/// Invocations in a workgroup.
pub(super) const LANES: u32 = 64;

/// Mesa 22 silently stops an invocation after 65,535 turns of all its loops together. A task takes
/// at most 1,300 of them: 512 entries, four to a turn, and nine turns within for eight words; or 256
/// entries and five turns within for a question. So 16 tasks stay under half the limit.
const MAX_TASKS_PER_LANE: u64 = 16;
/// Each lane copies one block's end to workgroup memory.
const MAX_BLOCKS_PER_SPAN: usize = LANES as usize;
/// Shorter runs would spend more time on starting a task than on doing it.
const MIN_RUN: u64 = 32;

/// How a kernel's shader divides its work.
pub(super) struct Shape {
    /// Held entries in a task. Each shader is written for its own number.
    pub(super) tile: u32,
    /// The size of the workgroup's table of sums.
    pub(super) slots: u32,
    longest_run: u64,
}

impl Shape {
    pub(super) fn of(kernel: &Kernel) -> Self {
        let slots = kernel.bins().max(MAX_BLOCKS_PER_SPAN as u32);
        match kernel {
            Kernel::Product => Self { tile: 32, slots, longest_run: MAX_RUN as u64 },
            Kernel::Cover { .. } => Self { tile: 8, slots, longest_run: MAX_RUN as u64 },
            Kernel::Question(_) => Self { tile: 4, slots, longest_run: 256 },
        }
    }
}

/// `Block` of `join.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct DeviceBlock {
    held: u32,
    held_len: u32,
    streamed: u32,
    streamed_len: u32,
    run_len: u32,
    first_task: u32,
    end_task: u32,
    /// Neighbouring blocks with one label share a slot.
    slot: u32,
}

/// `Span` of `join.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Span {
    first_block: u32,
    last_block: u32,
    first_task: u32,
    end_task: u32,
    pub(super) first_record: u32,
    pub(super) slots: u32,
    pub(super) salt: u32,
}

/// The part of one block that a span covers in one run.
pub(super) struct Piece {
    pub(super) batch: usize,
    /// Its lists index that batch's words.
    pub(super) block: Block,
    /// Its first slot among the span's.
    pub(super) slot: u32,
}

pub(super) struct Schedule {
    pub(super) kernel: Kernel,
    /// The device gets their words end to end.
    pub(super) batches: Vec<Batch>,
    pub(super) blocks: Vec<DeviceBlock>,
    pub(super) spans: Vec<Span>,
    /// The pairs in each span.
    pub(super) span_pairs: Vec<u64>,
    /// The batch and block that each of `blocks` came from.
    sources: Vec<(usize, Block)>,
}

impl Schedule {
    /// Aims at `workgroups` spans, and seals their records with `salt`.
    ///
    /// Indexes fit 32 bits because the device refuses buffers long before that.
    pub(super) fn new(kernel: &Kernel, batches: Vec<Batch>, workgroups: u64, salt: u32) -> Self {
        let mut schedule = Self {
            kernel: kernel.clone(),
            batches,
            blocks: Vec::new(),
            spans: Vec::new(),
            span_pairs: Vec::new(),
            sources: Vec::new(),
        };
        schedule.cut_tasks(workgroups);
        schedule.cut_spans(workgroups, salt);
        let pairs = |span| schedule.pieces(span).map(|piece| piece.block.pairs()).sum();
        schedule.span_pairs = schedule.spans.iter().map(pairs).collect();
        schedule
    }

    pub(super) fn records(&self) -> usize {
        self.spans.last().map_or(0, |span| (span.first_record + span.slots) as usize)
    }

    fn cut_tasks(&mut self, workgroups: u64) {
        let Shape { tile, longest_run, .. } = Shape::of(&self.kernel);
        let pairs: u64 =
            self.batches.iter().flat_map(|batch| &batch.blocks).map(Block::pairs).sum();
        let run = pairs / (workgroups * u64::from(LANES * tile));
        let run = run.clamp(MIN_RUN, longest_run) as usize;
        let (mut offset, mut tasks, mut slot) = (0, 0, 0);
        for (index, batch) in self.batches.iter().enumerate() {
            for block in batch.blocks.iter().filter(|block| block.pairs() > 0) {
                if self.sources.last().is_some_and(|(_, last)| last.label != block.label) {
                    slot += self.kernel.bins();
                }
                let len = block.streamed.len;
                let run_len = len.div_ceil(len.div_ceil(run)).next_multiple_of(PADDING);
                let first_task = tasks;
                tasks += (block.held.len.div_ceil(tile as usize) * len.div_ceil(run_len)) as u32;
                self.sources.push((index, *block));
                self.blocks.push(DeviceBlock {
                    held: (offset + block.held.start) as u32,
                    held_len: block.held.len as u32,
                    streamed: (offset + block.streamed.start) as u32,
                    streamed_len: len as u32,
                    run_len: run_len as u32,
                    first_task,
                    end_task: tasks,
                    slot,
                });
            }
            offset += batch.words.len();
        }
    }

    fn cut_spans(&mut self, workgroups: u64, salt: u32) {
        let tasks = self.blocks.last().map_or(0, |block| block.end_task);
        let per_lane = u64::from(tasks / LANES) / workgroups;
        let span_tasks = per_lane.clamp(1, MAX_TASKS_PER_LANE) as u32 * LANES;
        let (bins, most_slots) = (self.kernel.bins(), Shape::of(&self.kernel).slots);
        let (mut first_block, mut first_task) = (0, 0);
        while first_task < tasks {
            let first = self.blocks[first_block];
            let slots_up_to = |block: &DeviceBlock| block.slot - first.slot + bins;
            let fitting =
                self.blocks[first_block..].iter().take(MAX_BLOCKS_PER_SPAN).take_while(|b| {
                    b.first_task < first_task + span_tasks && slots_up_to(b) <= most_slots
                });
            let last_block = first_block + fitting.count() - 1;
            let last = &self.blocks[last_block];
            let end_task = last.end_task.min(first_task + span_tasks);
            self.spans.push(Span {
                first_block: first_block as u32,
                last_block: last_block as u32,
                first_task,
                end_task,
                first_record: self.records() as u32,
                slots: slots_up_to(last),
                salt,
            });
            first_block = last_block + usize::from(end_task == last.end_task);
            first_task = end_task;
        }
    }

    /// Exactly the pairs that a span visits.
    pub(super) fn pieces(&self, &span: &Span) -> impl Iterator<Item = Piece> {
        let tile = Shape::of(&self.kernel).tile;
        let (held_stride, streamed_stride) = self.kernel.strides();
        let first_slot = self.blocks[span.first_block as usize].slot;
        let blocks = (span.first_block as usize..=span.last_block as usize)
            .map(|index| (&self.blocks[index], &self.sources[index]));
        blocks.flat_map(move |(block, &(batch, source))| {
            let tiles = block.held_len.div_ceil(tile);
            let start = span.first_task.max(block.first_task) - block.first_task;
            let end = span.end_task.min(block.end_task) - block.first_task;
            (start / tiles..end.div_ceil(tiles)).map(move |run| {
                let rows =
                    start.saturating_sub(run * tiles) * tile..tiles.min(end - run * tiles) * tile;
                let columns = run * block.run_len..(run + 1) * block.run_len;
                let held = part(source.held, rows, held_stride);
                let streamed = part(source.streamed, columns, streamed_stride);
                Piece {
                    batch,
                    block: Block { held, streamed, ..source },
                    slot: block.slot - first_slot,
                }
            })
        })
    }
}

fn part(list: List, entries: Range<u32>, stride: usize) -> List {
    let (first, end) = (entries.start as usize, list.len.min(entries.end as usize));
    List { start: list.start + first * stride, len: end - first }
}
