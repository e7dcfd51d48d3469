//! `CUDA_VISIBLE_DEVICES`, by which Slurm and others give a job its GPUs. Vulkan ignores it.

use itertools::Itertools;

use super::adapter::Adapter;
use crate::text::excerpt;

const NVIDIA: u32 = 0x10de;

/// What decides which NVIDIA GPUs a job may use.
pub(super) struct Visibility {
    /// The value of `CUDA_VISIBLE_DEVICES`.
    listed: String,
    /// Whether CUDA numbers the GPUs by their place on the bus, and not fastest first.
    is_in_bus_order: bool,
    /// What the driver says of the GPU at a PCI address, its UUID among it.
    describe: fn(&str) -> String,
}

impl Visibility {
    pub(super) fn from_environment() -> Option<Self> {
        Some(Self {
            listed: std::env::var_os("CUDA_VISIBLE_DEVICES")?.to_string_lossy().into_owned(),
            is_in_bus_order: std::env::var("CUDA_DEVICE_ORDER")
                .is_ok_and(|order| order == "PCI_BUS_ID"),
            describe: |address| {
                std::fs::read_to_string(format!("/proc/driver/nvidia/gpus/{address}/information"))
                    .unwrap_or_default()
            },
        })
    }

    /// Whether each adapter may be used, or a note on why that cannot be told.
    pub(super) fn of(&self, adapters: &[Adapter]) -> Result<Vec<bool>, String> {
        let allowed = self.addresses(adapters).map_err(|why| {
            format!(
                "CUDA_VISIBLE_DEVICES={} is not applied to the adapters, because {why}",
                excerpt(&self.listed)
            )
        })?;
        // An adapter without an address, as under GL, could be any of the GPUs.
        let is_visible = |adapter: &Adapter| {
            adapter.vendor != NVIDIA || allowed.contains(&adapter.address.as_str())
        };
        Ok(adapters.iter().map(is_visible).collect())
    }

    fn addresses<'a>(&self, adapters: &'a [Adapter]) -> Result<Vec<&'a str>, String> {
        // CUDA reads the list up to its first entry that names no GPU.
        let names_a_gpu = |entry: &&str| {
            entry.starts_with(|c: char| c.is_ascii_digit())
                || entry.starts_with("GPU-")
                || entry.starts_with("MIG-")
        };
        let entries = self.listed.split(',').map(str::trim).take_while(names_a_gpu).collect_vec();
        let nvidia = || adapters.iter().filter(|adapter| adapter.vendor == NVIDIA);
        let gpus =
            nvidia().filter(|adapter| !adapter.address.is_empty()).unique_by(|gpu| &gpu.address);
        let gpus = gpus.sorted_by_key(|gpu| &gpu.address).collect_vec();
        let gpu = |entry: &str| match entry.parse::<usize>() {
            _ if nvidia().next().is_none() => Err("none of them is an NVIDIA card".to_owned()),
            _ if gpus.is_empty() => Err("their driver gives no PCI addresses".to_owned()),
            Ok(_) if !self.is_in_bus_order && !gpus.iter().map(|gpu| &gpu.name).all_equal() => Err(
                "the cards differ, so their numbers are unknown; set CUDA_DEVICE_ORDER=PCI_BUS_ID"
                    .to_owned(),
            ),
            Ok(number) => gpus
                .get(number)
                .ok_or_else(|| format!("there is no card {number} among {}", gpus.len())),
            Err(_) => (gpus
                .iter()
                .filter(|gpu| (self.describe)(&gpu.address).contains(entry))
                .exactly_one())
            .map_err(|_| format!("no one card has the UUID {}", excerpt(entry))),
        };
        entries.into_iter().map(|entry| Ok(gpu(entry)?.address.as_str())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::device::AdapterKind;

    fn visible(
        listed: &str,
        is_in_bus_order: bool,
        adapters: &[Adapter],
    ) -> Result<Vec<usize>, String> {
        let describe = |address: &str| format!("GPU UUID: GPU-{}aa-1", &address[5..7]);
        let visibility = Visibility { listed: listed.to_owned(), is_in_bus_order, describe };
        Ok(visibility.of(adapters)?.into_iter().positions(|is_visible| is_visible).collect())
    }

    #[test]
    fn numbers_and_uuids_pick_gpus_or_say_why_they_cannot() {
        let gpu = |name, api, address| {
            Adapter::fake(name, AdapterKind::Discrete).at(api, NVIDIA, address)
        };
        let mut adapters = vec![
            gpu("H100", "vulkan", "0000:9b:00.0"),
            gpu("H100", "vulkan", "0000:1a:00.0"),
            gpu("H100/PCIe", "gl", ""),
            Adapter::fake("lavapipe", AdapterKind::Software),
        ];
        for (listed, expected) in [
            ("0", &[1, 3][..]),
            ("1, 0", &[0, 1, 3]),
            ("GPU-9baa", &[0, 3]),
            ("", &[3]),
            ("-1,0", &[3]),
        ] {
            assert_eq!(visible(listed, false, &adapters).unwrap(), expected, "{listed}");
        }
        for (listed, among, why) in [
            ("2", 0..4, "no card 2 among 2"),
            ("MIG-5", 0..4, "UUID"),
            ("0", 2..4, "PCI"),
            ("0", 3..4, "NVIDIA"),
        ] {
            assert!(
                visible(listed, false, &adapters[among]).unwrap_err().contains(why),
                "{listed}"
            );
        }
        adapters[0].name = "T4".to_owned();
        assert!(visible("0", false, &adapters).unwrap_err().contains("CUDA_DEVICE_ORDER"));
        assert_eq!(visible("0", true, &adapters).unwrap(), [1, 3]);
    }
}
