//! The GPUs of the machine, as the driver sees them. Its tests put fakes in their place.

use crate::engine::device::adapter::Adapters;

pub(super) trait Hardware: Send + Sync {
    /// Loads the drivers, the first time.
    fn adapters(&self) -> &Adapters;

    #[cfg(not(target_family = "wasm"))]
    fn open(
        &self,
        adapter: &crate::Adapter,
    ) -> Result<crate::engine::device::Gpu, crate::engine::device::Fault>;

    /// A dispatch takes milliseconds, so a GPU that is silent for this long has hung.
    #[cfg(not(target_family = "wasm"))]
    fn patience(&self) -> std::time::Duration {
        std::time::Duration::from_secs(60)
    }
}
