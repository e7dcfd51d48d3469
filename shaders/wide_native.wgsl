// Four 64-bit integers, on adapters with SHADER_INT64. wide_pairs.wgsl has the same functions.

alias Wide = vec4<u64>;

fn wide(low: vec4<u32>, high: vec4<u32>) -> Wide {
    return Wide(low) | (Wide(high) << vec4(32u));
}

fn wide_low(value: Wide) -> vec4<u32> {
    return vec4<u32>(value);
}

fn wide_high(value: Wide) -> vec4<u32> {
    return vec4<u32>(value >> vec4(32u));
}

fn wide_add(a: Wide, b: Wide) -> Wide {
    return a + b;
}

fn wide_multiply(a: vec4<u32>, b: vec4<u32>) -> Wide {
    return Wide(a) * Wide(b);
}
