//! An open device: compiles kernels, submits schedules and fetches their records.

use std::{
    sync::{Arc, OnceLock, mpsc},
    time::Duration,
};

use rustc_hash::FxHashMap;
use wgpu::BufferUsages as Usage;

use super::adapter::Adapter;
use super::readback::Record;
use super::schedule::{DeviceBlock, Schedule, Span};
use crate::error::{Error, Result, fail};

const MAX_WORKGROUPS: usize = 65_535;
/// A round takes milliseconds, so a device that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(300);
const TIMESTAMP_BYTES: u64 = 16;

pub(super) struct Device {
    pub(super) adapter: Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// The first error that wgpu reported. Without a handler it would panic.
    fault: Arc<OnceLock<String>>,
    layout: wgpu::BindGroupLayout,
    /// By source.
    pipelines: FxHashMap<String, wgpu::ComputePipeline>,
}

/// A schedule on its way through the device.
pub(super) struct Submitted {
    readback: wgpu::Buffer,
    index: Option<wgpu::SubmissionIndex>,
    mapped: mpsc::Receiver<std::result::Result<(), wgpu::BufferAsyncError>>,
}

impl Device {
    pub(super) fn open(adapter: &Adapter, handle: &wgpu::Adapter) -> Result<Self> {
        let wanted = wgpu::Features::SHADER_INT64 | wgpu::Features::TIMESTAMP_QUERY;
        let request = handle.request_device(&wgpu::DeviceDescriptor {
            required_features: handle.features() & wanted,
            required_limits: handle.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        });
        let (device, queue) = pollster::block_on(request).map_err(|cause| {
            Error::Device(format!(
                "cannot open {adapter}: {cause}. Try another adapter, or --backend cpu"
            ))
        })?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device
            .set_device_lost_callback(move |_, why| _ = on_loss.set(format!("it was lost {why}")));
        let entries = [0, 1, 2, 3].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding < 3 },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        Ok(Self {
            adapter: adapter.clone(),
            device,
            queue,
            fault,
            layout,
            pipelines: FxHashMap::default(),
        })
    }

    pub(super) fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(self.failure(fault)))
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Error {
        let cause = self.fault.get().cloned().unwrap_or_else(|| cause.to_string());
        let (adapter, cause) = (&self.adapter, cause.trim());
        Error::Device(format!("{adapter} failed: {cause}. Try another adapter, or --backend cpu"))
    }

    pub(super) fn pipeline(&mut self, source: &str) -> Result<wgpu::ComputePipeline> {
        if let Some(pipeline) = self.pipelines.get(source) {
            return Ok(pipeline.clone());
        }
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.layout)],
            ..Default::default()
        });
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                // The shader clears only the slots that it uses, and on all lanes.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        self.check()?;
        // Some drivers compile at the first dispatch, so make one with nothing to do.
        let idle = self.dispatch(
            &pipeline,
            &[&[0; 4]],
            &[DeviceBlock::default()],
            &[&[Span::default()]],
            1,
        )?;
        self.fetch(idle)?;
        self.pipelines.insert(source.to_owned(), pipeline.clone());
        Ok(pipeline)
    }

    /// Starts a schedule that has work in it, in submissions of about `budget` pairs each.
    pub(super) fn submit(
        &self,
        pipeline: &wgpu::ComputePipeline,
        schedule: &Schedule,
        budget: u64,
    ) -> Result<Submitted> {
        let mut submissions = Vec::new();
        let (mut first, mut pairs) = (0, 0);
        for (index, &more) in schedule.span_pairs.iter().enumerate() {
            if index > first && (pairs + more > budget || index - first == MAX_WORKGROUPS) {
                submissions.push(&schedule.spans[first..index]);
                (first, pairs) = (index, 0);
            }
            pairs += more;
        }
        submissions.push(&schedule.spans[first..]);
        let words: Vec<_> = schedule.batches.iter().map(|batch| &batch.words[..]).collect();
        self.dispatch(pipeline, &words, &schedule.blocks, &submissions, schedule.records())
    }

    pub(super) fn dispatch(
        &self,
        pipeline: &wgpu::ComputePipeline,
        words: &[&[u32]],
        blocks: &[DeviceBlock],
        submissions: &[&[Span]],
        records: usize,
    ) -> Result<Submitted> {
        let record_bytes = (records * size_of::<Record>()) as u64;
        let (words, blocks) = (self.upload(words)?, self.upload(&[blocks])?);
        let output = self.buffer(record_bytes, Usage::STORAGE | Usage::COPY_SRC)?;
        let readback =
            self.buffer(TIMESTAMP_BYTES + record_bytes, Usage::MAP_READ | Usage::COPY_DST)?;
        let clock = self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let ty = wgpu::QueryType::Timestamp;
            self.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count: 2 })
        });
        for (number, &spans) in submissions.iter().enumerate() {
            let (first, last) = (number == 0, number + 1 == submissions.len());
            let timestamp_writes = clock.as_ref().filter(|_| first || last).map(|query_set| {
                wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: first.then_some(0),
                    end_of_pass_write_index: last.then_some(1),
                }
            });
            let bindings = self.bind([&words, &blocks, &self.upload(&[spans])?, &output]);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bindings, &[]);
            pass.dispatch_workgroups(spans.len() as u32, 1, 1);
            drop(pass);
            self.queue.submit([encoder.finish()]);
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        if let Some(clock) = &clock {
            let resolved = self.buffer(TIMESTAMP_BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC)?;
            encoder.resolve_query_set(clock, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &readback, 0, TIMESTAMP_BYTES);
        }
        encoder.copy_buffer_to_buffer(&output, 0, &readback, TIMESTAMP_BYTES, record_bytes);
        let index = self.queue.submit([encoder.finish()]);
        self.check()?;
        let (sender, mapped) = mpsc::channel();
        readback.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        Ok(Submitted { readback, index, mapped })
    }

    pub(super) fn wait(&self, submitted: &Submitted) -> Result<()> {
        let submission_index = submitted.index.clone();
        let wait = wgpu::PollType::Wait { submission_index, timeout: Some(PATIENCE) };
        self.device.poll(wait).map_err(|cause| self.failure(cause))?;
        self.check()
    }

    /// The records, and the kernel's time if the device has timestamps.
    pub(super) fn fetch(&self, submitted: Submitted) -> Result<(Vec<Record>, Option<Duration>)> {
        self.wait(&submitted)?;
        // After a loss `poll` succeeds; only the mapping tells.
        let mapped =
            submitted.mapped.recv_timeout(PATIENCE).map_err(|cause| self.failure(cause))?;
        mapped.map_err(|cause| self.failure(cause))?;
        let bytes = submitted.readback.get_mapped_range(..).map_err(|cause| self.failure(cause))?;
        let (clock, records) = bytes.split_at(TIMESTAMP_BYTES as usize);
        let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(clock);
        let nanoseconds =
            end.saturating_sub(start) as f64 * f64::from(self.queue.get_timestamp_period());
        let records = records.chunks_exact(size_of::<Record>()).map(bytemuck::pod_read_unaligned);
        Ok((records.collect(), (end > start).then(|| Duration::from_nanos(nanoseconds as u64))))
    }

    fn buffer(&self, size: u64, usage: Usage) -> Result<wgpu::Buffer> {
        let most = self.device.limits().max_storage_buffer_binding_size.min(u32::MAX.into());
        if size > most {
            fail!(
                Device,
                "{} cannot bind a buffer of {size} bytes; use --backend cpu",
                self.adapter
            );
        }
        // Mapping at creation would panic on a lost device.
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let buffer = self.device.create_buffer(&descriptor);
        self.check().map(|()| buffer)
    }

    fn upload<T: bytemuck::Pod>(&self, parts: &[&[T]]) -> Result<wgpu::Buffer> {
        let size = parts.iter().map(|&part| size_of_val(part) as u64).sum();
        let buffer = self.buffer(size, Usage::STORAGE | Usage::COPY_DST)?;
        let mut offset = 0;
        for &part in parts.iter().filter(|part| !part.is_empty()) {
            self.queue.write_buffer(&buffer, offset, bytemuck::cast_slice(part));
            offset += size_of_val(part) as u64;
        }
        Ok(buffer)
    }

    fn bind(&self, buffers: [&wgpu::Buffer; 4]) -> wgpu::BindGroup {
        let entry = |(binding, buffer): (u32, _)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::Buffer::as_entire_binding(buffer),
        };
        let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }
}
