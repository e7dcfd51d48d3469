//! Finds the adapters of this machine, and picks one.

use std::{fmt, sync::LazyLock};

use itertools::Itertools;

use super::schedule::LANES;
use crate::error::{Result, fail};
use crate::text::excerpt;

/// A device that can run the shaders.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Adapter {
    /// Its place in [`adapters`], from 0.
    pub number: usize,
    /// The name that its driver gives.
    pub name: String,
    /// `vulkan`, `metal`, `dx12` or `gl`.
    pub api: &'static str,
    /// What it is.
    pub kind: AdapterKind,
    /// Whether shaders have native 64-bit integers. If not, they use pairs of 32-bit ones.
    pub int64: bool,
    /// The driver's name and version.
    pub driver: String,
}

/// What an adapter is, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum AdapterKind {
    /// A card of its own.
    Discrete,
    /// A GPU that shares the processor's memory.
    Integrated,
    /// A virtual GPU, or one whose driver does not say.
    Other,
    /// No GPU: the shaders run on the processor.
    Software,
}

impl AdapterKind {
    /// For estimates. The hardware rates are cautious guesses from published arithmetic rates.
    pub(in crate::engine) fn steps_per_second(self, threads: usize) -> f64 {
        match self {
            Self::Discrete => 5e11,
            Self::Integrated | Self::Other => 5e10,
            Self::Software => 2e9 * threads as f64,
        }
    }
}

impl fmt::Display for AdapterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Discrete => "discrete",
            Self::Integrated => "integrated",
            Self::Other => "other",
            Self::Software => "software",
        })
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.name, self.api)?;
        if self.kind == AdapterKind::Software {
            write!(f, ", software adapter")?;
        }
        Ok(())
    }
}

impl Adapter {
    /// The one of `adapters` that a count would use: the first, unless `wanted` or else the
    /// variable `WGPU_ADAPTER_NAME` gives a number or part of a name, API or driver.
    ///
    /// # Errors
    /// If there is none, or none that matches.
    pub fn pick<'a>(adapters: &'a [Self], wanted: Option<&str>) -> Result<&'a Self> {
        let Some(first) = adapters.first() else {
            if let Ok(apis) = std::env::var("WGPU_BACKEND") {
                fail!(
                    Device,
                    "no GPU adapter was found with WGPU_BACKEND={}; unset it, or use --backend cpu",
                    excerpt(&apis)
                );
            }
            fail!(
                Device,
                "no GPU adapter was found; install a Vulkan driver (on Debian, mesa-vulkan-drivers \
                 has one that runs anywhere), or use --backend cpu"
            );
        };
        let from_environment = std::env::var("WGPU_ADAPTER_NAME").ok();
        let Some(wanted) = wanted.or(from_environment.as_deref()) else {
            return Ok(first);
        };
        // One digit or two are a number; more, as in 4090, are part of a name.
        let matches = |adapter: &&Self| match wanted.parse::<usize>() {
            Ok(number @ ..100) => adapter.number == number,
            _ => {
                let words = format!("{adapter} {}", adapter.driver);
                words.to_lowercase().contains(&wanted.to_lowercase())
            }
        };
        match adapters.iter().find(matches) {
            Some(adapter) => Ok(adapter),
            None => fail!(
                Device,
                "no adapter matches \"{}\"; give --adapter one of these: {}",
                excerpt(wanted),
                adapters.iter().map(|a| format!("{} ({a})", a.number)).format("; ")
            ),
        }
    }
}

/// The adapters that can run the shaders, best first. The variable `WGPU_BACKEND` limits the APIs.
pub fn adapters() -> Vec<Adapter> {
    FOUND.0.clone()
}

pub(super) fn find(wanted: Option<&str>) -> Result<(&'static Adapter, &'static wgpu::Adapter)> {
    let (descriptions, handles) = &*FOUND;
    Adapter::pick(descriptions, wanted).map(|adapter| (adapter, &handles[adapter.number]))
}

/// Found once for the process, since all users of a GL adapter must share the lock on its context.
static FOUND: LazyLock<(Vec<Adapter>, Vec<wgpu::Adapter>)> = LazyLock::new(|| {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(descriptor.with_env());
    let handles = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let usable = handles.into_iter().filter(can_compute).map(|handle| (describe(&handle), handle));
    usable
        .sorted_by_key(|(adapter, _)| (adapter.kind, !adapter.int64, adapter.api == "gl"))
        .enumerate()
        .map(|(number, (adapter, handle))| (Adapter { number, ..adapter }, handle))
        .unzip()
});

fn can_compute(handle: &wgpu::Adapter) -> bool {
    let limits = handle.limits();
    handle.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        && limits.max_compute_invocations_per_workgroup >= LANES
        && limits.max_storage_buffers_per_shader_stage >= 4
}

fn describe(handle: &wgpu::Adapter) -> Adapter {
    let info = handle.get_info();
    Adapter {
        number: 0,
        api: info.backend.to_str(),
        kind: match info.device_type {
            wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
            wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
            wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => AdapterKind::Other,
            wgpu::DeviceType::Cpu => AdapterKind::Software,
        },
        int64: handle.features().contains(wgpu::Features::SHADER_INT64),
        driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
        name: info.name,
    }
}
