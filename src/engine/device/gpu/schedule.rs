//! Cuts the blocks of a lease into tasks for invocations, and groups the tasks into workgroups.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::engine::kernel::{Block, Kernel, Label, PADDING};

/// Invocations in a workgroup.
pub(crate) const LANES: u32 = 64;

/// Mesa 22 silently stops an invocation after 65,535 turns of all its loops together.
pub(super) const MAX_TURNS: u32 = 65_535 / 2;
/// In one dispatch.
pub(super) const MAX_WORKGROUPS: usize = 65_535;
/// More would leave a GPU's last workgroups running alone for long.
const MAX_TASKS_PER_LANE: u32 = 16;
/// With fewer, a task would spend more time on starting than on its pairs.
const MIN_COLUMNS: u64 = 32;

/// How a shader divides the work of one section.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    /// Held entries in a task. Each shader is written for its own number.
    pub(super) rows: u32,
    /// The most streamed entries in a task.
    pub(super) columns: u32,
    /// The most turns of loops in a task.
    pub(super) turns: u32,
    /// For a question: which of the shader's conditions it has, and which of its outcomes.
    pub(super) question: [u32; 2],
}

/// `Settings` of `totals.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Settings {
    pub(crate) salt: u32,
    pub(crate) bins: u32,
    pub(super) held_stride: u32,
    pub(super) streamed_stride: u32,
    pub(super) condition: u32,
    pub(super) outcome: u32,
    pub(super) padding: [u32; 2],
}

/// `Block` of `join.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct DeviceBlock {
    pub(super) held: u32,
    pub(super) rows: u32,
    pub(super) streamed: u32,
    pub(super) columns: u32,
    pub(super) task_columns: u32,
    pub(super) first_task: u32,
}

/// `Workgroup` of `join.wgsl`: consecutive tasks, all with one label.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Workgroup {
    pub(super) first_block: u32,
    pub(super) last_block: u32,
    pub(super) first_task: u32,
    pub(super) end_task: u32,
    /// The first of the totals that it adds to: one for each bin, and one for its visits.
    pub(crate) totals: u32,
    /// The first of the totals that it has to itself, if it is to be recounted; or else 0.
    pub(crate) sample: u32,
}

/// A block, and where its tile's lists are.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub(crate) block: Block,
    pub(super) tile: usize,
    /// Among the GPU's words.
    pub(crate) starts: [usize; 2],
}

/// The totals begin with a part of the checksum for each lane. Those of each label follow, and then
/// those of each sample.
#[derive(Clone)]
pub(crate) struct Schedule {
    pub(crate) kernel: Kernel,
    pub(crate) settings: Settings,
    pub(super) blocks: Vec<DeviceBlock>,
    pub(crate) workgroups: Vec<Workgroup>,
    /// Each label, with its blocks.
    pub(super) labels: Vec<(Label, Range<usize>)>,
    /// What each of `blocks` came from.
    pub(super) sources: Vec<Source>,
    /// How many totals there are.
    pub(crate) totals: usize,
    pub(super) pairs: u64,
    shape: Shape,
    /// For each workgroup, about how many pairs come before it.
    pairs_before: Vec<f64>,
}

impl Schedule {
    /// Aims at `pairs_per_workgroup`. Indexes fit 32 bits, by the limits on a lease in `runner.rs`.
    pub(super) fn new(
        kernel: &Kernel,
        shape: Shape,
        mut sources: Vec<Source>,
        pairs_per_workgroup: impl FnOnce(u64) -> u64,
        salt: u32,
    ) -> Self {
        sources.retain(|source| source.block.pairs() > 0);
        sources.sort_by_key(|source| source.block.label);
        let [held_stride, streamed_stride] = kernel.strides().map(|stride| stride as u32);
        let ([condition, outcome], bins, padding) = (shape.question, kernel.bins(), [0; 2]);
        let settings =
            Settings { salt, bins, held_stride, streamed_stride, condition, outcome, padding };
        let mut schedule = Self {
            kernel: kernel.clone(),
            settings,
            blocks: Vec::with_capacity(sources.len()),
            workgroups: Vec::new(),
            labels: Vec::new(),
            totals: LANES as usize,
            pairs: sources.iter().map(|source| source.block.pairs()).sum(),
            sources,
            shape,
            pairs_before: Vec::new(),
        };
        let per_lane = pairs_per_workgroup(schedule.pairs) / u64::from(LANES * shape.rows);
        let columns = per_lane.clamp(MIN_COLUMNS, shape.columns.into());
        let most_tasks = MAX_TASKS_PER_LANE.min(MAX_TURNS / shape.turns);
        schedule.cut_tasks(columns as u32);
        schedule.group_tasks((per_lane / columns).clamp(1, most_tasks.into()) as u32 * LANES);
        schedule
    }

    fn cut_tasks(&mut self, most_columns: u32) {
        let mut first_task = 0;
        for Source { block, starts, .. } in &self.sources {
            let [held, streamed] = block.held_first(*starts);
            let (rows, columns) = (block.held.len as u32, block.streamed.len as u32);
            let on_device = DeviceBlock {
                held: (held + block.held.start) as u32,
                rows,
                streamed: (streamed + block.streamed.start) as u32,
                columns,
                task_columns: columns
                    .div_ceil(columns.div_ceil(most_columns))
                    .next_multiple_of(PADDING as u32),
                first_task,
            };
            first_task = self.end_task(&on_device);
            self.blocks.push(on_device);
        }
    }

    fn end_task(&self, block: &DeviceBlock) -> u32 {
        block.first_task
            + block.rows.div_ceil(self.shape.rows) * block.columns.div_ceil(block.task_columns)
    }

    fn group_tasks(&mut self, most_tasks: u32) {
        let (mut index, mut pairs, blank) = (0, 0.0, Workgroup::default());
        for alike in self.sources.chunk_by(|a, b| a.block.label == b.block.label) {
            let (blocks, totals) = (index..index + alike.len(), self.totals as u32);
            self.totals += self.settings.bins as usize + 1;
            self.labels.push((alike[0].block.label, blocks.clone()));
            for (index, source) in blocks.clone().zip(alike) {
                let (block, number) = (&self.blocks[index], index as u32);
                let (mut task, end) = (block.first_task, self.end_task(block));
                let pairs_per_task = source.block.pairs() as f64 / f64::from(end - task);
                while task < end {
                    let has_room = |last: &mut Workgroup| {
                        last.totals == totals && task - last.first_task < most_tasks
                    };
                    let mut workgroup = self.workgroups.pop_if(has_room).unwrap_or_else(|| {
                        self.pairs_before.push(pairs);
                        Workgroup { first_block: number, first_task: task, totals, ..blank }
                    });
                    (workgroup.last_block, workgroup.end_task) =
                        (number, end.min(workgroup.first_task + most_tasks));
                    pairs += pairs_per_task * f64::from(workgroup.end_task - task);
                    task = workgroup.end_task;
                    self.workgroups.push(workgroup);
                }
            }
            index = blocks.end;
        }
    }

    /// Has a workgroup report its own sums too.
    pub(super) fn sample(&mut self, workgroup: usize) {
        self.workgroups[workgroup].sample = self.totals as u32;
        self.totals += self.settings.bins as usize + 1;
    }

    /// Cuts the workgroups into dispatches of about so many pairs each.
    pub(super) fn dispatches(&self, pairs: u64) -> Vec<Range<usize>> {
        let each = self.pairs as f64 / (self.pairs as f64 / pairs as f64).round().max(1.0);
        let (mut dispatches, mut start) = (Vec::new(), 0);
        while let Some(before) = self.pairs_before.get(start) {
            let end = self.pairs_before.partition_point(|&pairs| pairs < before + each);
            dispatches.push(start..end.clamp(start + 1, start + MAX_WORKGROUPS));
            start = dispatches[dispatches.len() - 1].end;
        }
        dispatches
    }

    /// Exactly the pairs that a workgroup visits, as blocks of their own.
    pub(crate) fn visited_by(&self, workgroup: &Workgroup) -> impl Iterator<Item = Source> {
        let (rows, [held_stride, streamed_stride]) = (self.shape.rows, self.kernel.strides());
        let Workgroup { first_block, last_block, first_task, end_task, .. } = *workgroup;
        (first_block as usize..=last_block as usize).flat_map(move |index| {
            let (block, source) = (&self.blocks[index], self.sources[index]);
            // Tasks go down the rows first, and then on to the next columns.
            let down = block.rows.div_ceil(rows);
            let start = first_task.max(block.first_task) - block.first_task;
            let end = end_task.min(self.end_task(block)) - block.first_task;
            (start / down..end.div_ceil(down)).map(move |across| {
                let tasks = start.saturating_sub(across * down)..down.min(end - across * down);
                let entries = |tasks: Range<u32>, each: u32| {
                    (tasks.start * each) as usize..(tasks.end * each) as usize
                };
                let held = source.block.held.slice(entries(tasks, rows), held_stride);
                let streamed = source
                    .block
                    .streamed
                    .slice(entries(across..across + 1, block.task_columns), streamed_stride);
                Source { block: Block { held, streamed, ..source.block }, ..source }
            })
        })
    }
}
