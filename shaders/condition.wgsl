// The inner loop of question.wgsl. The host makes a copy for each condition, with its number for N.
fn weigh_N(held: Held, first: u32, len: u32) -> Passed {
    var passed = Passed();
    while passed.columns < len {
        let streamed = load_entry(first + passed.columns * (settings.streamed_stride / 4u));
        passed = add_weight(passed, streamed, vec4(
            condition_N(held.x, streamed),
            condition_N(held.y, streamed),
            condition_N(held.z, streamed),
            condition_N(held.w, streamed),
        ));
    }
    return passed;
}
