// As cover.wgsl, for entries of several words. The host supplies WORDS and NEED.

fn visit(task: Task) -> u32 {
    let near = words[task.held];
    let far = words[task.held + WORDS];
    var wins = vec4(0u);
    var visits = 0u;
    for (var column = 0u; column < task.columns; column += 4u) {
        let at = task.streamed + column / 4u * WORDS;
        let streamed = words[at];
        var near_grids = add_grids(Grids(), near, streamed);
        var far_grids = add_grids(Grids(), far, streamed);
        for (var word = 1u; word < WORDS; word++) {
            let more = words[at + word];
            near_grids = add_grids(near_grids, words[task.held + word], more);
            far_grids = add_grids(far_grids, words[task.held + WORDS + word], more);
        }
        wins += count_wins(near_grids) + count_wins(far_grids);
        visits += min(4u, task.columns - column);
    }
    add_to_slot(0u, vec3(dot(wins, vec4(1u)), 0u, 0u));
    return visits * task.rows;
}

// The complete grids of four held entries, with each of four streamed ones.
struct Grids {
    x: vec4<u32>,
    y: vec4<u32>,
    z: vec4<u32>,
    w: vec4<u32>,
}

fn add_grids(grids: Grids, held: vec4<u32>, streamed: vec4<u32>) -> Grids {
    return Grids(
        add_bits(grids.x, held & streamed.xxxx),
        add_bits(grids.y, held & streamed.yyyy),
        add_bits(grids.z, held & streamed.zzzz),
        add_bits(grids.w, held & streamed.wwww),
    );
}

// When one grid is enough, there is no need to count them.
fn add_bits(so_far: vec4<u32>, bits: vec4<u32>) -> vec4<u32> {
    if NEED == 1u {
        return so_far | bits;
    }
    return so_far + countOneBits(bits);
}

fn count_wins(grids: Grids) -> vec4<u32> {
    let need = vec4(NEED);
    return vec4<u32>(grids.x >= need) + vec4<u32>(grids.y >= need)
        + vec4<u32>(grids.z >= need) + vec4<u32>(grids.w >= need);
}
