// Tickets and deals: each layout is one held limb times one streamed limb.
// Limbs are narrow enough that all the products of a task sum to under 2^64.

fn visit(task: Task) -> u32 {
    let near = words[task.held];
    let far = words[task.held + 1u];
    var near_sums = Wide();
    var far_sums = Wide();
    var visits = 0u;
    for (var column = 0u; column < task.streamed_len; column += 4u) {
        let streamed = words[task.streamed + column / 4u];
        near_sums = add_products(near_sums, near, streamed);
        far_sums = add_products(far_sums, far, streamed);
        visits += task.held_len * min(4u, task.streamed_len - column);
    }
    add_to_slot(task.slot, add_lanes(wide_add(near_sums, far_sums)));
    return visits;
}

fn add_products(before: Wide, held: vec4<u32>, streamed: vec4<u32>) -> Wide {
    var sums = wide_add(before, wide_multiply(held, streamed.xxxx));
    sums = wide_add(sums, wide_multiply(held, streamed.yyyy));
    sums = wide_add(sums, wide_multiply(held, streamed.zzzz));
    return wide_add(sums, wide_multiply(held, streamed.wwww));
}
