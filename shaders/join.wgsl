// The frame of every kernel. The host has cut each block into tasks: a tile of held entries, which
// stays in registers, and a run of streamed ones. A workgroup takes a span of consecutive tasks.
// Neighbouring lanes get neighbouring tiles and the same run, so they load in step.
//
// A kernel supplies `visit`, which adds to the slots and returns the pairs that it counted in its
// loop. The host supplies LANES, TILE, SLOTS and the two strides. The structs mirror schedule.rs.

struct Block {
    held: u32,
    held_len: u32,
    streamed: u32,
    streamed_len: u32,
    run_len: u32,
    first_task: u32,
    end_task: u32,
    slot: u32,
}

struct Span {
    first_block: u32,
    last_block: u32,
    first_task: u32,
    end_task: u32,
    first_record: u32,
    slots: u32,
    salt: u32,
}

// `held` and `streamed` index `words`.
struct Task {
    held: u32,
    held_len: u32,
    streamed: u32,
    streamed_len: u32,
    slot: u32,
}

struct Record {
    sum_low: u32,
    sum_middle: u32,
    sum_high: u32,
    visits: u32,
    seal: u32,
}

@group(0) @binding(0) var<storage, read> words: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read> blocks: array<Block>;
@group(0) @binding(2) var<storage, read> spans: array<Span>;
@group(0) @binding(3) var<storage, read_write> records: array<Record>;

// Where the tasks of each of the span's blocks end. A span has at most LANES blocks.
var<workgroup> ends: array<u32, LANES>;

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let span = spans[group.x];
    for (var word = lane; word < 4u * span.slots; word += LANES) {
        atomicStore(&slots[word], 0u);
    }
    ends[lane] = blocks[min(span.first_block + lane, span.last_block)].end_task;
    workgroupBarrier();

    let first_slot = blocks[span.first_block].slot;
    for (var number = span.first_task + lane; number < span.end_task; number += LANES) {
        let task = task_of(blocks[span.first_block + block_of(number)], number, first_slot);
        atomicAdd(&slots[4u * task.slot + 3u], visit(task));
    }
    workgroupBarrier();

    for (var slot = lane; slot < span.slots; slot += LANES) {
        let found = vec4(
            atomicLoad(&slots[4u * slot]),
            atomicLoad(&slots[4u * slot + 1u]),
            atomicLoad(&slots[4u * slot + 2u]),
            atomicLoad(&slots[4u * slot + 3u]),
        );
        let record = span.first_record + slot;
        records[record] = Record(found.x, found.y, found.z, found.w, seal(found, span.salt + record));
    }
}

// A binary search, which takes the same steps on every lane.
fn block_of(number: u32) -> u32 {
    var passed = 0u;
    for (var step = LANES / 2u; step > 0u; step /= 2u) {
        passed += select(0u, step, ends[passed + step - 1u] <= number);
    }
    return passed;
}

fn task_of(block: Block, number: u32, first_slot: u32) -> Task {
    let tiles = (block.held_len + TILE - 1u) / TILE;
    let run = (number - block.first_task) / tiles;
    let row = (number - block.first_task - run * tiles) * TILE;
    let column = run * block.run_len;
    return Task(
        (block.held + row * HELD_STRIDE) / 4u,
        min(TILE, block.held_len - row),
        (block.streamed + column * STREAMED_STRIDE) / 4u,
        min(block.run_len, block.streamed_len - column),
        block.slot - first_slot,
    );
}

// Each step is one-to-one, so a change to any one word changes the seal. readback.rs has its twin.
fn seal(found: vec4<u32>, salt: u32) -> u32 {
    return stir(stir(stir(stir(stir(salt) ^ found.x) ^ found.y) ^ found.z) ^ found.w);
}

fn stir(word: u32) -> u32 {
    return (word ^ (word >> 15u)) * 0x9e3779b1u + 1u;
}
