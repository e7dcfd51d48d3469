// Bingo odds: each set of marks is one half of a card with the other. An entry has a bit for each
// winning grid whose cells in that half are all marked. The host supplies NEED. This is for patterns
// of up to 32 grids, whose entries are one word; cover_words.wgsl takes the rest.

fn visit(task: Task) -> u32 {
    let a = hold(task, 0u);
    let b = hold(task, 8u);
    let c = hold(task, 16u);
    let d = hold(task, 24u);
    var wins = vec4(0u);
    var visits = 0u;
    for (var column = 0u; column < task.columns; column += 4u) {
        let streamed = words[task.streamed + column / 4u];
        wins += meet(a, streamed) + meet(b, streamed) + meet(c, streamed) + meet(d, streamed);
        visits += min(4u, task.columns - column);
    }
    add_to_slot(0u, vec3(dot(wins, vec4(1u)), 0u, 0u));
    return visits * task.rows;
}

struct Eight {
    near: vec4<u32>,
    far: vec4<u32>,
}

// Segments are padded only to a multiple of eight, so the rest of a short task is not loaded.
fn hold(task: Task, first: u32) -> Eight {
    if first >= task.rows {
        return Eight();
    }
    let at = task.held + first / 4u;
    return Eight(words[at], words[at + 1u]);
}

fn meet(held: Eight, streamed: vec4<u32>) -> vec4<u32> {
    return count_wins(held.near, streamed) + count_wins(held.far, streamed);
}

fn count_wins(held: vec4<u32>, streamed: vec4<u32>) -> vec4<u32> {
    return wins(held & streamed.xxxx) + wins(held & streamed.yyyy) + wins(held & streamed.zzzz) + wins(held & streamed.wwww);
}

fn wins(grids: vec4<u32>) -> vec4<u32> {
    // When one grid is enough, there is no need to count them.
    if NEED == 1u {
        return min(grids, vec4(1u));
    }
    return vec4<u32>(countOneBits(grids) >= vec4(NEED));
}
