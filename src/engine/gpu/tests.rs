//! The shaders and the checks on them, on every adapter here.

#[path = "../../../tests/support/adapters.rs"]
mod support;

use itertools::{Itertools, iproduct};
use num_bigint::BigUint;

use super::readback::{self, Record};
use super::schedule::{DeviceBlock, Schedule, Shape, Span};
use super::{adapter, device::Device, shader};
use crate::engine::batch::{Batch, Block, Kernel, Label, List, MAX_BINS, Subtotals};
use crate::engine::{cpu, limbs::LIMB_BITS};
use crate::expression::{Field, Interval, Op, Operator, Program};
use crate::{Adapter, Error, Result, adapters};

fn on_each_device(mut test: impl FnMut(&mut Device)) {
    let (_turn, adapters) = support::take_adapters();
    for adapter in adapters {
        let (adapter, handle) = adapter::find(Some(&adapter.number.to_string())).unwrap();
        test(&mut Device::open(adapter, handle).unwrap());
    }
}

fn run(device: &mut Device, schedule: &Schedule) -> Result<Vec<Record>> {
    let pipeline = device.pipeline(&shader::source(&schedule.kernel, device.adapter.int64))?;
    Ok(device.fetch(device.submit(&pipeline, schedule, 1 << 22)?)?.0)
}

fn scrambled(index: usize) -> u32 {
    (index as u32 + 1).wrapping_mul(0x9e37_79b1).rotate_left(13).wrapping_mul(0x85eb_ca6b)
}

/// Blocks of these sizes, in as few workgroups as the limits allow.
fn schedule(kernel: &Kernel, sizes: &[(usize, usize)], word: fn(usize) -> u32) -> Schedule {
    let mut batch = Batch::default();
    for (bin, &(rows, columns)) in (0..).step_by(kernel.bins() as usize).zip(sizes) {
        let [held, streamed] = [(true, rows), (false, columns)].map(|(is_held, len)| {
            let start = batch.words.len();
            let Kernel::Question(program) = kernel else {
                let stride = kernel.strides().0;
                return batch.push_list(len, stride, |words| {
                    for (entry, part) in iproduct!(0..len, 0..stride) {
                        let at = Kernel::cover_word(stride, entry, part);
                        words[at] = word(start + at);
                    }
                });
            };
            for entry in start..start + len {
                let weight = u128::from(word(entry)) << if is_held { 8 } else { 3 };
                let fields = (0..program.words()).map(|part| word(entry * 7 + part) & 0x7fff_7fff);
                batch.push_question_entry(is_held, weight, fields);
            }
            List { start, len }
        });
        batch.blocks.push(Block { held, streamed, label: Label { bin, shift: 0 } });
    }
    Schedule::new(kernel, vec![batch], 1, 77)
}

/// Uses every op, on values of both signs and on divisors of zero.
fn program(bins: u32) -> Kernel {
    use Operator::*;
    let field = |word, shift, mask, base| Field { word, shift, mask, base };
    let fields = vec![field(0, 0, 0xffff, -30_000), field(0, 16, 7, -3), field(2, 16, 15, 0)];
    let mut ops = vec![
        Op::Input(0),
        Op::Input(1),
        Op::Input(2),
        Op::Constant(i32::MIN),
        Op::Bit { mask: 0, index: 2 },
    ];
    ops.extend([Op::Within(0, Interval::new(-20_000, 9000)), Op::Choose(5, 4, 3)]);
    for operator in [Add, Subtract, Multiply, Divide, Remainder, Less, LessOrEqual, Equal, And, Or]
    {
        ops.extend([Op::Binary(operator, 0, 1), Op::Binary(Add, ops.len() - 1, ops.len())]);
    }
    let mixed = ops.len() - 1;
    ops.extend([Op::Constant(bins as i32), Op::Binary(Remainder, mixed, mixed + 1)]);
    ops.extend([Op::Within(mixed + 2, Interval::new(0, 900)), Op::Binary(Remainder, mixed, 2)]);
    ops.push(Op::Binary(And, mixed + 3, mixed + 4));
    Kernel::Question(Program { condition: mixed + 5, outcome: mixed + 2, ops, bins, fields })
}

fn kernels() -> [Kernel; 6] {
    let cover = |words, need| Kernel::Cover { words, need };
    [Kernel::Product, cover(1, 1), cover(1, 9), cover(8, 64), program(1), program(MAX_BINS)]
}

fn limb(index: usize) -> u32 {
    scrambled(index) >> (32 - LIMB_BITS)
}

#[test]
fn every_kernel_matches_its_twin_on_ragged_blocks_and_on_the_longest_spans() {
    on_each_device(|device| {
        for kernel in kernels() {
            let many = 512 * Shape::of(&kernel).tile as usize + 4;
            let sizes = [(1, 1), (7, 9), (9, 7), (17, 530), (25, 2), (130, 3), (many, 1024)];
            let schedule =
                schedule(&kernel, &sizes, if kernel == Kernel::Product { limb } else { scrambled });
            let (batch, mut on_host) = (&schedule.batches[0], Subtotals::default());
            cpu::run_blocks(&kernel, &batch.words, &batch.blocks, &mut on_host);
            assert!(on_host.0.values().any(|found| found.sum > 0));
            let on_device = readback::reduce(&schedule, &run(device, &schedule).unwrap()).unwrap();
            assert!(on_device == on_host, "{kernel:?} on {}", device.adapter);
        }
    });
}

#[test]
fn the_largest_limbs_do_not_overflow() {
    let largest = |_| (1 << LIMB_BITS) - 1;
    on_each_device(|device| {
        let schedule = schedule(&Kernel::Product, &[(8192, 2048)], largest);
        let found = readback::reduce(&schedule, &run(device, &schedule).unwrap()).unwrap();
        let sum = found.0.values().exactly_one().unwrap().sum;
        assert_eq!(sum, 8192 * 2048 * u128::from(largest(0)).pow(2));
    });
}

#[test]
fn a_short_or_corrupted_read_back_is_caught() {
    on_each_device(|device| {
        let schedule = schedule(&Kernel::Product, &[(20, 30), (9, 100)], limb);
        let good = run(device, &schedule).unwrap();
        let complaint = |records: &[Record]| match readback::reduce(&schedule, records) {
            Err(Error::Device(message)) => message,
            other => panic!("accepted: {other:?}"),
        };
        assert!(readback::reduce(&schedule, &good).is_ok());
        assert!(complaint(&good[..1]).contains("short"));
        assert!(complaint(&[bytemuck::Zeroable::zeroed(); 2]).contains("corrupted"));
        assert!(complaint(&[good[1], good[0]]).contains("corrupted"));
        for bit in 0..8 * size_of_val(&good[..]) {
            let mut bad = good.clone();
            bytemuck::cast_slice_mut::<_, u8>(&mut bad)[bit / 8] ^= 1 << (bit % 8);
            assert!(complaint(&bad).contains("corrupted"));
        }

        // A device that goes wrong before it seals the record.
        let sealed_after = |fault: fn(&mut Record)| {
            let mut bad = good.clone();
            fault(&mut bad[1]);
            bad[1].seal = bad[1].expected_seal(&schedule.spans[0], 1);
            bad
        };
        assert!(
            complaint(&sealed_after(|record| record.visits -= 1)).contains("899 visits where 900")
        );
        assert!(
            complaint(&sealed_after(|record| record.sum[1] ^= 4)).contains("recounted on the CPU")
        );
    });
}

#[test]
fn a_lost_device_is_an_error() {
    on_each_device(|device| {
        let schedule = schedule(&Kernel::Product, &[(20, 30)], limb);
        assert!(run(device, &schedule).is_ok());
        device.device.destroy();
        assert!(matches!(run(device, &schedule), Err(Error::Device(_))));
    });
}

#[test]
fn a_validation_error_is_an_error() {
    on_each_device(|device| {
        let pipeline =
            device.pipeline(&shader::source(&Kernel::Product, device.adapter.int64)).unwrap();
        let most = device.device.limits().max_compute_workgroups_per_dimension;
        // Some cards allow more workgroups than there is memory to describe.
        let outcome = if most < 1 << 20 {
            let spans = vec![Span::default(); most as usize + 1];
            let submitted =
                device.dispatch(&pipeline, &[&[0; 4]], &[DeviceBlock::default()], &[&spans], 1);
            submitted.and_then(|submitted| device.fetch(submitted)).map(drop)
        } else {
            device.pipeline("no shader").map(drop)
        };
        assert!(matches!(outcome, Err(Error::Device(_))));
    });
}

/// Each workgroup takes `a` and `b`, and writes five results.
const ARITHMETIC: &str = "
const SLOTS = 1u;
@group(0) @binding(0) var<storage, read> words: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> results: array<u32>;

fn put(at: u32, value: vec3<u32>) {
    for (var word = 0u; word < 3u; word++) {
        results[5u * at + word] = value[word];
    }
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    let a = words[2u * group.x].xyz;
    let b = words[2u * group.x + 1u].xyz;
    if lane < 4u { atomicStore(&slots[lane], 0u); }
    workgroupBarrier();
    add_to_slot(0u, select(a, b, lane % 2u == 1u));
    workgroupBarrier();
    if lane == 0u {
        let product = wide_multiply(a.xxxx, b.xxxx);
        let at = 5u * group.x;
        put(at, vec3(wide_low(product).w, wide_high(product).w, 0u));
        put(at + 1u, add_lanes(wide_add(wide(a.xxxx, a.yyyy), wide(b.xxxx, b.yyyy))));
        put(at + 2u, add_96(a, b));
        put(at + 3u, multiply_96(a, b.xy));
        put(at + 4u, vec3(atomicLoad(&slots[0]), atomicLoad(&slots[1]), atomicLoad(&slots[2])));
    }
}";

#[test]
fn wide_arithmetic_matches_big_integers_at_the_carries() {
    let edges = [0, 1, 0xffff, 0x1_0000, 0x8000_0000, 0xffff_0001, u32::MAX];
    let numbers =
        iproduct!(edges, edges, [0, u32::MAX]).map(|(x, y, z)| [x, y, z, 0]).collect_vec();
    let cases = iproduct!(&numbers, &numbers).map(|(&a, &b)| [a, b]).collect_vec();
    on_each_device(|device| {
        let pipeline =
            device.pipeline(&(shader::arithmetic(device.adapter.int64) + ARITHMETIC)).unwrap();
        let (words, spans) = (bytemuck::cast_slice(&cases), vec![Span::default(); cases.len()]);
        let submitted = device.dispatch(
            &pipeline,
            &[words],
            &[DeviceBlock::default()],
            &[&spans],
            5 * cases.len(),
        );
        let (results, _) = device.fetch(submitted.unwrap()).unwrap();
        for ([a, b], results) in cases.iter().zip_eq(results.chunks(5)) {
            let big = BigUint::from_slice;
            let expected = [
                (big(&a[..1]) * big(&b[..1]), 64),
                ((big(&a[..2]) + big(&b[..2])) * 4u32, 64),
                (big(a) + big(b), 96),
                (big(a) * big(&b[..2]), 96),
                ((big(a) + big(b)) * 32u32, 96),
            ];
            for (result, (expected, bits)) in results.iter().zip(expected) {
                assert_eq!(
                    big(&result.sum),
                    expected % (BigUint::from(1u32) << bits),
                    "{a:x?}, {b:x?} on {}",
                    device.adapter
                );
            }
        }
    });
}

#[test]
fn every_shader_translates_to_msl_hlsl_and_spirv() {
    use naga::back::{hlsl, msl, spv};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    for (kernel, int64) in iproduct!(kernels(), [true, false]) {
        let module = naga::front::wgsl::parse_str(&shader::source(&kernel, int64)).unwrap();
        let capabilities = if int64 { Capabilities::SHADER_INT64 } else { Capabilities::empty() };
        let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module).unwrap();

        let options = msl::Options { lang_version: (2, 3), ..Default::default() };
        let (metal, _) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(metal.contains("kernel void"));

        let mut direct_x = String::new();
        let shader_model = if int64 { hlsl::ShaderModel::V6_0 } else { hlsl::ShaderModel::V5_1 };
        let options = hlsl::Options { shader_model, ..Default::default() };
        hlsl::Writer::new(&mut direct_x, &options, &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert!(direct_x.contains("[numthreads(64, 1, 1)]"));

        let words = spv::write_vec(&module, &info, &Default::default(), None).unwrap();
        assert_eq!(words[0], 0x0723_0203);
    }
}
