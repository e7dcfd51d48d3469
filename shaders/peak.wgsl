// The most that a device can do: a loop of one operation, with no loads. Each result feeds the next,
// so a compiler cannot shorten it. The host supplies MULTIPLIES, and `multiply_add` for its kind of
// integers. A turn is 256 multiply-adds, or 512 simple operations.

struct Chains {
    a: Wide,
    b: Wide,
    c: Wide,
    d: Wide,
}

fn visit(task: Task) -> u32 {
    let seed = words[task.held] + vec4(task.held, task.streamed, task.rows, task.columns);
    var chains = Chains(wide(seed, seed.yzwx), wide(seed.yzwx, seed), wide(seed.zwxy, seed), wide(seed.wxyz, seed));
    var turns = 0u;
    for (; turns < task.columns; turns++) {
        chains = four_steps(four_steps(four_steps(four_steps(chains, seed), seed), seed), seed);
    }
    add_to_slot(0u, add_lanes(wide_add(wide_add(chains.a, chains.b), wide_add(chains.c, chains.d))));
    return turns * task.rows;
}

fn four_steps(chains: Chains, seed: vec4<u32>) -> Chains {
    return one_step(one_step(one_step(one_step(chains, seed), seed), seed), seed);
}

fn one_step(chains: Chains, seed: vec4<u32>) -> Chains {
    return Chains(next(chains.a, seed), next(chains.b, seed), next(chains.c, seed), next(chains.d, seed));
}

fn next(value: Wide, seed: vec4<u32>) -> Wide {
    if MULTIPLIES {
        return multiply_add(value, seed);
    }
    return wide((wide_low(value) + seed) ^ seed.yzwx, vec4(0u));
}
