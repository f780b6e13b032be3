//! An event is a timestamp, which has happened once it can be read.

use std::{rc::Rc, time::Duration};

use ash::vk::{self, QueryResultFlags as Flags};

use super::{Device, failed, queue::Queue};
use crate::{Error, Event, Result, context::own};

#[derive(Clone)]
pub struct Timestamp(Rc<Query>);

struct Query {
    queue: Rc<Queue>,
    pool: vk::QueryPool,
    valid_bits: u32,
    nanoseconds_per_tick: f64,
}

impl Timestamp {
    pub fn write(physical: Device, queue: &Rc<Queue>) -> Result<Self> {
        // SAFETY: the device is the instance's.
        let families = unsafe { physical.instance.get_physical_device_queue_family_properties(physical.handle) };
        let valid_bits = families[physical.queue_family as usize].timestamp_valid_bits;
        if valid_bits == 0 {
            return Err(Error::Unsupported("timestamps".into()));
        }
        let nanoseconds_per_tick = physical.raw_properties().v1_0.limits.timestamp_period.into();
        let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::TIMESTAMP).query_count(1);
        // SAFETY: the host may reset queries in Vulkan 1.3, and the pool waits for the queue before it goes.
        unsafe {
            let pool = queue.device.create_query_pool(&info, None).map_err(failed("vkCreateQueryPool"))?;
            let query = Query { queue: queue.clone(), pool, valid_bits, nanoseconds_per_tick };
            queue.device.reset_query_pool(pool, 0, 1);
            let after_all = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
            queue.submit(|device, commands| device.cmd_write_timestamp(commands, after_all, pool, 0))?;
            Ok(Self(Rc::new(query)))
        }
    }

    fn ticks(&self, flags: Flags) -> Result<Option<u64>> {
        let mut ticks = [0u64];
        // SAFETY: the pool has the one query, which has been submitted.
        match unsafe { self.0.queue.device.get_query_pool_results(self.0.pool, 0, &mut ticks, flags | Flags::TYPE_64) }
        {
            Err(vk::Result::NOT_READY) => Ok(None),
            outcome => outcome.map(|()| Some(ticks[0])).map_err(failed("vkGetQueryPoolResults")),
        }
    }
}

impl Event for Timestamp {
    fn wait(&self) -> Result<()> {
        self.ticks(Flags::WAIT).map(drop)
    }

    fn has_happened(&self) -> Result<bool> {
        Ok(self.ticks(Flags::empty())?.is_some())
    }

    fn since(&self, earlier: &dyn Event) -> Result<Duration> {
        let [start, end] =
            [own::<Self>(earlier)?.ticks(Flags::WAIT)?, self.ticks(Flags::WAIT)?].map(Option::unwrap_or_default);
        // The counter may have wrapped around.
        let unused = 64 - self.0.valid_bits;
        let ticks = (end.wrapping_sub(start) << unused) as i64 >> unused;
        Ok(Duration::from_nanos((ticks as f64 * self.0.nanoseconds_per_tick) as u64))
    }
}

impl Drop for Query {
    fn drop(&mut self) {
        self.queue.settle();
        // SAFETY: the queue is idle.
        unsafe { self.queue.device.destroy_query_pool(self.pool, None) };
    }
}
