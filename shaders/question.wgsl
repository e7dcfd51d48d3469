// Bridge odds: asks a question of each pair of half-deals, four held entries at a time.
// The host supplies ONE_BIN, and writes `Held`, `load_held` and `ask` from the question's program.

struct Answer {
    holds: vec4<bool>,
    bin: vec4<u32>,
}

fn visit(task: Task) -> u32 {
    // Lanes past the end of a short tile repeat its last entry, and never count.
    let rows = vec4(0u, 1u, 2u, 3u);
    let live = rows < vec4(task.held_len);
    let at = task.held + min(rows, vec4(task.held_len - 1u)) * (HELD_STRIDE / 4u);
    let held = load_held(at);

    // Streamed entries are sorted so that the bin seldom changes; the weights that passed are
    // added up until it does.
    var bins = vec4(0u);
    var passed = Wide();
    var visits = 0u;
    for (var column = 0u; column < task.streamed_len; column++) {
        let streamed = task.streamed + column * (STREAMED_STRIDE / 4u);
        let head = words[streamed];
        let answer = ask(held, head, streamed);
        let counts = answer.holds & live;
        if !ONE_BIN {
            let moved = counts & (answer.bin != bins);
            if any(moved) {
                book(task.slot + bins, at, only(passed, moved));
                passed = only(passed, !moved);
                bins = select(bins, answer.bin, moved);
            }
        }
        passed = wide_add(passed, only(wide(head.xxxx, head.yyyy), counts));
        visits += task.held_len;
    }
    book(task.slot + bins, at, passed);
    return visits;
}

fn only(value: Wide, keep: vec4<bool>) -> Wide {
    return wide(select(vec4(0u), wide_low(value), keep), select(vec4(0u), wide_high(value), keep));
}

// Adds each held entry's weight, times what passed with it, to its slot.
fn book(slot: vec4<u32>, at: vec4<u32>, passed: Wide) {
    let low = wide_low(passed);
    let high = wide_high(passed);
    var waiting = dot(vec4<u32>((low | high) != vec4(0u)), vec4(1u, 2u, 4u, 8u));
    while waiting != 0u {
        let row = firstTrailingBit(waiting);
        add_to_slot(slot[row], multiply_96(words[at[row]].xyz, vec2(low[row], high[row])));
        waiting &= waiting - 1u;
    }
}

// Word `word` of each of the four entries.
fn gather(at: vec4<u32>, word: u32) -> vec4<u32> {
    let vector = at + word / 4u;
    let part = word % 4u;
    return vec4(words[vector.x][part], words[vector.y][part], words[vector.z][part], words[vector.w][part]);
}

fn truth(value: vec4<i32>) -> vec4<bool> {
    return value != vec4(0i);
}

// Drivers differ on signed division and on division by zero, so both are done on magnitudes.
fn quotient(a: vec4<i32>, b: vec4<i32>) -> vec4<i32> {
    let size = bitcast<vec4<i32>>(magnitude(a) / max(magnitude(b), vec4(1u)));
    return select(vec4(0i), select(size, -size, (a ^ b) < vec4(0i)), truth(b));
}

fn remainder(a: vec4<i32>, b: vec4<i32>) -> vec4<i32> {
    return select(vec4(0i), a - quotient(a, b) * b, truth(b));
}

fn magnitude(value: vec4<i32>) -> vec4<u32> {
    let bits = bitcast<vec4<u32>>(value);
    return select(bits, vec4(0u) - bits, value < vec4(0i));
}
