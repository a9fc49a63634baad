//! Runs the executions that need no quiet host on all cores, within the memory that is free.

use std::cmp::Reverse;

use anyhow::Result;
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::Semaphore;

/// What an execution under valgrind may take beyond twice the memory of a native execution.
const VALGRIND_MIB: u32 = 512;

#[derive(Clone, Copy)]
pub(super) struct Capacity {
    cores: usize,
    memory_mib: u32,
}

/// What the native execution of a step has taken.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    pub cpu_milliseconds: u64,
    pub max_rss_kib: u64,
}

impl Demand {
    fn memory_mib(self) -> u32 {
        u32::try_from(2 * (self.max_rss_kib >> 10)).unwrap_or(u32::MAX).saturating_add(VALGRIND_MIB)
    }
}

impl Capacity {
    /// If the free memory is not known, everything runs alone.
    pub(super) fn of_host() -> Capacity {
        let free_bytes = sysinfo::System::new().map_or(0, |mut system| {
            system.refresh_memory();
            let of_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
            system.available_memory().min(of_container.unwrap_or(u64::MAX))
        });
        Capacity {
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory_mib: u32::try_from(free_bytes >> 20).unwrap_or(u32::MAX).max(1),
        }
    }

    /// How many executions with this `demand` may run at once.
    pub(super) fn slots_for(self, demand: Demand) -> usize {
        ((self.memory_mib / demand.memory_mib()) as usize).clamp(1, self.cores)
    }

    /// Calls `work` for each step, and returns each step with its result. A step that needs more than all the memory
    /// runs alone.
    pub(super) async fn run<T, F: Future<Output = Result<T>>>(
        self,
        mut steps: Vec<(usize, Demand)>,
        work: impl Fn(usize) -> F,
    ) -> Result<Vec<(usize, T)>> {
        // The longest steps go first, so that no core is idle for long at the end.
        steps.sort_by_key(|(_, demand)| Reverse(demand.cpu_milliseconds));
        let memory = &Semaphore::new(self.memory_mib as usize);
        let mut tasks = Vec::new();
        for (step, demand) in steps {
            let work = work(step);
            tasks.push(async move {
                let _reserved = memory.acquire_many(demand.memory_mib().min(self.memory_mib)).await?;
                anyhow::Ok((step, work.await?))
            });
        }
        stream::iter(tasks).buffer_unordered(self.cores).try_collect().await
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::time::Duration;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn as_many_steps_run_at_once_as_cores_and_memory_allow() {
        for (max_rss_mib, expected) in [(1, 4), (1000, 3), (100_000, 1)] {
            let running = &Cell::new(0);
            let demand = Demand { cpu_milliseconds: 1, max_rss_kib: max_rss_mib << 10 };
            let work = |_| async move {
                let beside = running.replace(running.get() + 1);
                tokio::time::sleep(Duration::from_secs(1)).await;
                running.set(running.get() - 1);
                Ok(beside + 1)
            };
            let capacity = Capacity { cores: 4, memory_mib: 8000 };
            let results = capacity.run((0..9).map(|step| (step, demand)).collect(), work).await.unwrap();
            assert_eq!((results.len(), results.iter().map(|result| result.1).max()), (9, Some(expected)));
            assert_eq!(capacity.slots_for(demand), expected);
        }
    }
}
