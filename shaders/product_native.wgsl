// Tickets and deals, on adapters with 64-bit integers: each layout is one held limb times one
// streamed limb. A task holds 16 limbs; 32 would not fit the registers of Intel's GPUs. Limbs are
// narrow enough that the products of eight held ones with a task's columns sum to under 2^64.

fn visit(task: Task) -> u32 {
    var a = hold(task, 0u);
    var b = hold(task, 8u);
    var visits = 0u;
    for (var column = 0u; column < task.columns; column += 4u) {
        let streamed = words[task.streamed + column / 4u];
        a = meet(a, streamed);
        b = meet(b, streamed);
        visits += min(4u, task.columns - column);
    }
    add_to_slot(0u, add_96(sum_of(a), sum_of(b)));
    return visits * task.rows;
}

// Eight held limbs, and the sums of their products so far.
struct Eight {
    near: vec4<u32>,
    far: vec4<u32>,
    near_sums: Wide,
    far_sums: Wide,
}

// Segments are padded only to a multiple of eight, so the rest of a short task is not loaded.
fn hold(task: Task, first: u32) -> Eight {
    if first >= task.rows {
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

// All 16 pairs, one diagonal to each sum. No two products of a sum share a factor: if they did, a
// compiler would add the other factors first, and multiply once.
fn add_products(before: Wide, held: vec4<u32>, streamed: vec4<u32>) -> Wide {
    var sums = before + wide_multiply(held.xxxx, streamed);
    sums += wide_multiply(held.yyyy, streamed.yzwx);
    sums += wide_multiply(held.zzzz, streamed.zwxy);
    return sums + wide_multiply(held.wwww, streamed.wxyz);
}

fn sum_of(held: Eight) -> vec3<u32> {
    return add_lanes(held.near_sums + held.far_sums);
}
