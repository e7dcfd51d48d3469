// Sums of 96 bits, lowest word first, and the workgroup's table of them.
// Needs the Wide functions and the constant SLOTS.

// Three words to a slot.
var<workgroup> slots: array<atomic<u32>, 3u * SLOTS>;

// The sum of the four lanes, which must be under 2^64.
fn add_lanes(value: Wide) -> vec3<u32> {
    let two = wide_add(value, wide(wide_low(value).zwxy, wide_high(value).zwxy));
    let one = wide_add(two, wide(wide_low(two).yxwz, wide_high(two).yxwz));
    return vec3(wide_low(one).x, wide_high(one).x, 0u);
}

fn add_96(a: vec3<u32>, b: vec3<u32>) -> vec3<u32> {
    let sum = a + b;
    let carries = vec3<u32>(sum < b);
    let middle = sum.y + carries.x;
    return vec3(sum.x, middle, sum.z + carries.y + u32(middle < sum.y));
}

// The product must be under 2^96.
fn multiply_96(a: vec3<u32>, b: vec2<u32>) -> vec3<u32> {
    let parts = wide_multiply(a.xxyy, b.xyxy);
    let low = wide_low(parts);
    let high = wide_high(parts);
    let top = high.y + high.z + low.w + a.z * b.x;
    return add_96(add_96(vec3(low.x, high.x, top), vec3(0u, low.y, 0u)), vec3(0u, low.z, 0u));
}

// Whoever makes a word wrap passes the carry on, so any order of adders gives the exact sum.
fn add_to_slot(slot: u32, sum: vec3<u32>) {
    let low_carry = u32(atomicAdd(&slots[3u * slot], sum.x) + sum.x < sum.x);
    let middle = sum.y + low_carry;
    let middle_carry = u32(atomicAdd(&slots[3u * slot + 1u], middle) + middle < middle);
    let top = sum.z + u32(middle < low_carry) + middle_carry;
    if top != 0u {
        atomicAdd(&slots[3u * slot + 2u], top);
    }
}
