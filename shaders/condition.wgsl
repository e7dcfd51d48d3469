// The inner loop of question.wgsl. The host makes a copy for each condition, with its number for N.
fn weigh_N(near: Four, far: Four, first: u32, len: u32) -> Passed {
    let stride = settings.streamed_stride / 4u;
    var passed = Passed();
    for (; passed.columns < len; passed.columns++) {
        let streamed = load_entry(first + passed.columns * stride);
        passed.near = add_weight(passed.near, streamed, conditions_N(near, streamed));
        if ROWS > 4u {
            passed.far = add_weight(passed.far, streamed, conditions_N(far, streamed));
        }
    }
    return passed;
}

fn conditions_N(held: Four, streamed: Entry) -> vec4<i32> {
    var found = vec4(condition_N(held.x, streamed), 0i, 0i, 0i);
    if ROWS > 1u {
        found.y = condition_N(held.y, streamed);
    }
    if ROWS > 2u {
        found.z = condition_N(held.z, streamed);
        found.w = condition_N(held.w, streamed);
    }
    return found;
}
