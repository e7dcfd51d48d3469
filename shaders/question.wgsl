// Bridge odds: asks a question of each pair of half-deals. `List::of_weighted` describes the entries.
//
// One shader serves all the questions of a script. From their programs the host writes `Entry`,
// `load_entry`, `weigh` and `bin_of`, and the settings say which condition and outcome are asked.

// Four held entries. A task has `near` and `far`, but uses only the first ROWS entries of them.
struct Four {
    x: Entry,
    y: Entry,
    z: Entry,
    w: Entry,
}

// For each held entry, the weight of the streamed ones with which it meets the condition.
struct Passed {
    near: Wide,
    far: Wide,
    columns: u32,
}

fn visit(task: Task) -> u32 {
    let near = hold(task, 0u);
    let far = hold(task, 4u);
    // Streamed entries come in stretches that share their bin, so only the condition is asked of each.
    var column = 0u;
    while column < task.columns {
        let first = task.streamed + column * (settings.streamed_stride / 4u);
        let streamed = load_entry(first);
        let alike = 1u + (streamed[0].y >> WEIGHT_HIGH_BITS);
        let passed = weigh(near, far, first, min(alike, task.columns - column));
        book_four(task, 0u, near, streamed, passed.near);
        if ROWS > 4u {
            book_four(task, 4u, far, streamed, passed.far);
        }
        column += passed.columns;
    }
    return column * task.rows;
}

// Where a row's entry starts. Rows past the end of a short task repeat its last, and never count.
fn place_of(task: Task, row: u32) -> u32 {
    return task.held + min(row, task.rows - 1u) * (settings.held_stride / 4u);
}

fn hold(task: Task, first: u32) -> Four {
    return Four(
        load_entry(place_of(task, first) + 1u),
        load_entry(place_of(task, first + 1u) + 1u),
        load_entry(place_of(task, first + 2u) + 1u),
        load_entry(place_of(task, first + 3u) + 1u),
    );
}

// Adds each held entry's weight, times what passed with it, to the slot of their bin.
fn book_four(task: Task, first: u32, held: Four, streamed: Entry, passed: Wide) {
    let low = wide_low(passed);
    let high = wide_high(passed);
    var bins = vec4(bin_of(held.x, streamed));
    if ROWS > 1u {
        bins.y = bin_of(held.y, streamed);
    }
    if ROWS > 2u {
        bins.z = bin_of(held.z, streamed);
        bins.w = bin_of(held.w, streamed);
    }
    // A copy, since a variable that is indexed by a variable may be kept in memory.
    let bin = bins;
    let counts = ((low | high) != vec4(0u)) & (first + vec4(0u, 1u, 2u, 3u) < vec4(task.rows));
    var waiting = dot(vec4<u32>(counts), vec4(1u, 2u, 4u, 8u));
    while waiting != 0u {
        let row = firstTrailingBit(waiting);
        add_to_slot(bin[row], multiply_96(words[place_of(task, first + row)].xyz, vec2(low[row], high[row])));
        waiting &= waiting - 1u;
    }
}

fn add_weight(sums: Wide, streamed: Entry, conditions: vec4<i32>) -> Wide {
    let holds = conditions != vec4(0i);
    let low = select(vec4(0u), streamed[0].xxxx, holds);
    let high = select(vec4(0u), vec4(streamed[0].y & ((1u << WEIGHT_HIGH_BITS) - 1u)), holds);
    return wide_add(sums, wide(low, high));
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
