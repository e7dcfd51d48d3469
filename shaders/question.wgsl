// Bridge odds: asks a question of each pair of half-deals. `List::of_weighted` describes the entries.
//
// One shader serves all the questions of a script. From their programs the host writes `Entry`,
// `load_entry`, `weigh` and `bin_of`, and the settings say which condition and outcome are asked.

struct Held {
    x: Entry,
    y: Entry,
    z: Entry,
    w: Entry,
}

// For each held entry, the weight of the streamed ones with which it meets the condition.
struct Passed {
    weights: Wide,
    columns: u32,
}

fn visit(task: Task) -> u32 {
    // Rows past the end of a short task repeat its last entry, and never count.
    let rows = vec4(0u, 1u, 2u, 3u);
    let at = task.held + min(rows, vec4(task.rows - 1u)) * (settings.held_stride / 4u);
    let held = Held(load_entry(at.x + 1u), load_entry(at.y + 1u), load_entry(at.z + 1u), load_entry(at.w + 1u));

    // Streamed entries come in stretches that share their bin, so only the condition is asked of each.
    var column = 0u;
    while column < task.columns {
        let first = task.streamed + column * (settings.streamed_stride / 4u);
        let streamed = load_entry(first);
        let alike = 1u + (streamed[0].y >> WEIGHT_HIGH_BITS);
        let passed = weigh(held, first, min(alike, task.columns - column));
        let low = select(vec4(0u), wide_low(passed.weights), rows < vec4(task.rows));
        let high = select(vec4(0u), wide_high(passed.weights), rows < vec4(task.rows));
        book(at.x, held.x, streamed, vec2(low.x, high.x));
        book(at.y, held.y, streamed, vec2(low.y, high.y));
        book(at.z, held.z, streamed, vec2(low.z, high.z));
        book(at.w, held.w, streamed, vec2(low.w, high.w));
        column += passed.columns;
    }
    return column * task.rows;
}

// Adds a held entry's weight, times what passed with it, to the slot of their bin.
fn book(at: u32, held: Entry, streamed: Entry, passed: vec2<u32>) {
    if any(passed != vec2(0u)) {
        add_to_slot(bin_of(held, streamed), multiply_96(words[at].xyz, passed));
    }
}

fn add_weight(passed: Passed, streamed: Entry, conditions: vec4<i32>) -> Passed {
    let holds = conditions != vec4(0i);
    let low = select(vec4(0u), streamed[0].xxxx, holds);
    let high = select(vec4(0u), vec4(streamed[0].y & ((1u << WEIGHT_HIGH_BITS) - 1u)), holds);
    return Passed(wide_add(passed.weights, wide(low, high)), passed.columns + 1u);
}

// Drivers differ on signed division and on division by zero, so both are done on magnitudes.
fn quotient(a: i32, b: i32) -> i32 {
    let size = i32(magnitude(a) / max(magnitude(b), 1u));
    return select(0i, select(size, -size, (a ^ b) < 0i), b != 0i);
}

fn remainder(a: i32, b: i32) -> i32 {
    return select(0i, a - quotient(a, b) * b, b != 0i);
}

fn magnitude(value: i32) -> u32 {
    return select(u32(value), 0u - u32(value), value < 0i);
}
