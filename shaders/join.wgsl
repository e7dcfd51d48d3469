// The frame of every kernel. The host has cut each block into tasks: a few rows, whose entries are
// held in registers, and some columns, whose entries are streamed past them. Neighbouring lanes get
// neighbouring rows and the same columns, so they load in step.
//
// A workgroup adds up its tasks in its slots, and then adds those to the totals that the host reads.
// A kernel supplies `visit`, which adds to the slots and returns the pairs that it counted in its
// loop. The host supplies LANES, ROWS and SLOTS. The structs mirror schedule.rs.

struct Settings {
    salt: u32,
    bins: u32,
    held_stride: u32,
    streamed_stride: u32,
    condition: u32,
    outcome: u32,
}

struct Block {
    held: u32,
    rows: u32,
    streamed: u32,
    columns: u32,
    task_columns: u32,
    first_task: u32,
}

struct Workgroup {
    first_block: u32,
    last_block: u32,
    first_task: u32,
    end_task: u32,
    totals: u32,
    sample: u32,
}

// `held` and `streamed` index `words`.
struct Task {
    held: u32,
    rows: u32,
    streamed: u32,
    columns: u32,
}

@group(0) @binding(0) var<storage, read> words: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read> blocks: array<Block>;
@group(0) @binding(2) var<storage, read> workgroups: array<Workgroup>;
// Four words to a total, lowest first.
@group(0) @binding(3) var<storage, read_write> totals: array<atomic<u32>>;
@group(0) @binding(4) var<uniform> settings: Settings;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    // A slot for each bin, and a last one for the visits.
    for (var word = lane; word < 3u * (settings.bins + 1u); word += LANES) {
        atomicStore(&slots[word], 0u);
    }
    workgroupBarrier();

    let work = workgroups[id.x];
    for (var number = work.first_task + lane; number < work.end_task; number += LANES) {
        let visits = visit(task_of(block_of(work, number), number));
        atomicAdd(&slots[3u * settings.bins], visits);
    }
    workgroupBarrier();

    for (var slot = lane; slot <= settings.bins; slot += LANES) {
        let at = 3u * slot;
        let sum = vec4(atomicLoad(&slots[at]), atomicLoad(&slots[at + 1u]), atomicLoad(&slots[at + 2u]), 0u);
        if any(sum != vec4(0u)) {
            publish(sum, slot, workgroups[id.x], lane);
        }
    }
}

// A binary search, among blocks that are usually one or two.
fn block_of(work: Workgroup, number: u32) -> Block {
    var first = work.first_block;
    var last = work.last_block;
    while first < last {
        let middle = (first + last + 1u) / 2u;
        let has_begun = blocks[middle].first_task <= number;
        first = select(first, middle, has_begun);
        last = select(middle - 1u, last, has_begun);
    }
    return blocks[first];
}

fn task_of(block: Block, number: u32) -> Task {
    let down = (block.rows + ROWS - 1u) / ROWS;
    let across = (number - block.first_task) / down;
    let row = (number - block.first_task - across * down) * ROWS;
    let column = across * block.task_columns;
    return Task(
        (block.held + row * settings.held_stride) / 4u,
        min(ROWS, block.rows - row),
        (block.streamed + column * settings.streamed_stride) / 4u,
        min(block.task_columns, block.columns - column),
    );
}

// Adds a slot to its total, and to a total of its own if the workgroup is a sample. Each lane adds
// a multiple of the same to its part of the checksum; totals.rs has the twin of that.
fn publish(sum: vec4<u32>, slot: u32, work: Workgroup, lane: u32) {
    // One loop for all the additions keeps the shader small, and so quick to compile.
    for (var turn = 0u; turn < select(6u, 3u, work.sample == 0u); turn++) {
        let total = select(work.sample, work.totals, turn < 3u) + slot;
        let multiple = wide_multiply(sum, vec4(stir(stir(settings.salt + total)) | 1u));
        let half = select(wide_low(multiple), vec4(0u, wide_high(multiple).xyz), turn % 3u == 2u);
        let is_sum = turn % 3u == 0u;
        add_to_total(select(lane, total, is_sum), select(half, sum, is_sum));
    }
}

fn stir(word: u32) -> u32 {
    return (word ^ (word >> 15u)) * 0x9e3779b1u;
}

// As in `add_to_slot`, whoever makes a word wrap passes the carry on.
fn add_to_total(total: u32, value: vec4<u32>) {
    var carry = 0u;
    for (var word = 0u; word < 4u; word++) {
        let addend = value[word] + carry;
        // If it is zero, there was nothing to add, or it has wrapped and the carry goes on.
        if addend != 0u {
            carry = u32(atomicAdd(&totals[4u * total + word], addend) + addend < addend);
        }
    }
}
