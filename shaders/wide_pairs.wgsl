// Four 64-bit integers as pairs of u32, on adapters without SHADER_INT64.

struct Wide {
    low: vec4<u32>,
    high: vec4<u32>,
}

fn wide(low: vec4<u32>, high: vec4<u32>) -> Wide {
    return Wide(low, high);
}

fn wide_low(value: Wide) -> vec4<u32> {
    return value.low;
}

fn wide_high(value: Wide) -> vec4<u32> {
    return value.high;
}

fn wide_add(a: Wide, b: Wide) -> Wide {
    let low = a.low + b.low;
    return Wide(low, a.high + b.high + vec4<u32>(low < b.low));
}

// WGSL has no high half of a product, so it is built from 16-bit digits. No step can carry out.
fn wide_multiply(a: vec4<u32>, b: vec4<u32>) -> Wide {
    let digit = vec4(0xffffu);
    let shift = vec4(16u);
    let a0 = a & digit;
    let a1 = a >> shift;
    let b0 = b & digit;
    let b1 = b >> shift;
    let first = a1 * b0 + ((a0 * b0) >> shift);
    let second = a0 * b1 + (first & digit);
    return Wide(a * b, a1 * b1 + (first >> shift) + (second >> shift));
}
