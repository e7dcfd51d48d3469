// Tickets and deals: each layout is one held limb times one streamed limb. A tile is 32 limbs, so that
// each load feeds many products. Limbs are narrow enough that a run with eight sums to under 2^64.

fn visit(task: Task) -> u32 {
    var a = hold(task, 0u);
    var b = hold(task, 8u);
    var c = hold(task, 16u);
    var d = hold(task, 24u);
    var visits = 0u;
    for (var column = 0u; column < task.streamed_len; column += 4u) {
        let streamed = words[task.streamed + column / 4u];
        a = meet(a, streamed);
        b = meet(b, streamed);
        c = meet(c, streamed);
        d = meet(d, streamed);
        visits += task.held_len * min(4u, task.streamed_len - column);
    }
    add_to_slot(task.slot, add_96(add_96(total(a), total(b)), add_96(total(c), total(d))));
    return visits;
}

// Eight held limbs, each with the sum of its products so far.
struct Eight {
    near: vec4<u32>,
    far: vec4<u32>,
    near_sums: Wide,
    far_sums: Wide,
}

// Lists are padded only to a multiple of eight, so the rest of a short tile is not loaded.
fn hold(task: Task, first: u32) -> Eight {
    if first >= task.held_len {
        return Eight();
    }
    let at = task.held + first / 4u;
    return Eight(words[at], words[at + 1u], Wide(), Wide());
}

fn meet(held: Eight, streamed: vec4<u32>) -> Eight {
    return Eight(
        held.near,
        held.far,
        add_products(held.near_sums, held.near, streamed),
        add_products(held.far_sums, held.far, streamed),
    );
}

fn add_products(before: Wide, held: vec4<u32>, streamed: vec4<u32>) -> Wide {
    var sums = wide_add(before, wide_multiply(held, streamed.xxxx));
    sums = wide_add(sums, wide_multiply(held, streamed.yyyy));
    sums = wide_add(sums, wide_multiply(held, streamed.zzzz));
    return wide_add(sums, wide_multiply(held, streamed.wwww));
}

fn total(held: Eight) -> vec3<u32> {
    return add_lanes(wide_add(held.near_sums, held.far_sums));
}
