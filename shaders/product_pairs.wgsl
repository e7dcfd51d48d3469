// Tickets and deals, on adapters without 64-bit integers. WGSL has no high half of a product, so a
// limb of 26 bits is cut into two digits of 13, whose products can be added up in 32 bits for a
// while. By Karatsuba's identity a pair takes three multiplications, and no carries.

const DIGIT_BITS = 13u;
// The middle digit of a product is under 2^27, so this many sum to under 2^32.
const COLUMNS_PER_CARRY = 32u;

fn visit(task: Task) -> u32 {
    let near = digits_of(words[task.held]);
    let far = digits_of(words[task.held + 1u]);
    var sums = Wide();
    var visits = 0u;
    for (var first = 0u; first < task.columns; first += COLUMNS_PER_CARRY) {
        var near_sums = Digits();
        var far_sums = Digits();
        let end = min(first + COLUMNS_PER_CARRY, task.columns);
        for (var column = first; column < end; column += 4u) {
            let streamed = digits_of(words[task.streamed + column / 4u]);
            near_sums = meet(near_sums, near, streamed);
            far_sums = meet(far_sums, far, streamed);
            visits += min(4u, end - column);
        }
        sums = wide_add(sums, wide_add(carried(near_sums), carried(far_sums)));
    }
    add_to_slot(0u, add_lanes(sums));
    return visits * task.rows;
}

// The digits of four limbs, or sums of their products. `both` is of `low + high`, and may wrap.
struct Digits {
    low: vec4<u32>,
    high: vec4<u32>,
    both: vec4<u32>,
}

fn digits_of(limbs: vec4<u32>) -> Digits {
    // Masking the high digit too tells the compiler that a narrow multiplication will do.
    let mask = vec4((1u << DIGIT_BITS) - 1u);
    let low = limbs & mask;
    let high = (limbs >> vec4(DIGIT_BITS)) & mask;
    return Digits(low, high, low + high);
}

fn meet(sums: Digits, held: Digits, streamed: Digits) -> Digits {
    return Digits(
        add_products(sums.low, held.low, streamed.low),
        add_products(sums.high, held.high, streamed.high),
        add_products(sums.both, held.both, streamed.both),
    );
}

// All 16 pairs, one diagonal to each sum, as in product_native.wgsl.
fn add_products(sums: vec4<u32>, held: vec4<u32>, streamed: vec4<u32>) -> vec4<u32> {
    return sums + held.x * streamed + held.y * streamed.yzwx + held.z * streamed.zwxy + held.w * streamed.wxyz;
}

fn carried(sums: Digits) -> Wide {
    let middle = shifted(sums.both - sums.low - sums.high, DIGIT_BITS);
    return wide_add(wide_add(wide(sums.low, vec4(0u)), middle), shifted(sums.high, 2u * DIGIT_BITS));
}

fn shifted(value: vec4<u32>, bits: u32) -> Wide {
    return wide(value << vec4(bits), value >> vec4(32u - bits));
}
