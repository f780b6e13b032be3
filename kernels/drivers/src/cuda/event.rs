use std::{ptr, time::Duration};

use cudarc::driver::sys::{CUevent, CUresult::CUDA_ERROR_NOT_READY};

use super::Context;
use crate::{Error, Result, context::own};

pub(super) struct Event {
    pub handle: CUevent,
    context: Context,
}

impl Event {
    pub fn record(context: &Context) -> Result<Self> {
        let mut handle = ptr::null_mut();
        // SAFETY: the driver only writes the handle.
        context.with(|| unsafe { call!(cuEventCreate(&mut handle, 0)) })?;
        let event = Self { handle, context: context.clone() };
        // SAFETY: the event and the stream are the context's.
        context.with(|| unsafe { call!(cuEventRecord(handle, context.stream())) }).map(|()| event)
    }
}

impl crate::Event for Event {
    fn wait(&self) -> Result<()> {
        // SAFETY: the event is the context's.
        self.context.with(|| unsafe { call!(cuEventSynchronize(self.handle)) })
    }

    fn has_happened(&self) -> Result<bool> {
        // SAFETY: the same.
        match self.context.with(|| unsafe { call!(cuEventQuery(self.handle)) }) {
            Err(Error::Cuda { code, .. }) if code == CUDA_ERROR_NOT_READY as u32 => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    fn since(&self, earlier: &dyn crate::Event) -> Result<Duration> {
        let (earlier, mut milliseconds) = (own::<Self>(earlier)?, 0.0);
        // SAFETY: both events are live, and the driver only writes the number.
        self.context.with(|| unsafe { call!(cuEventElapsedTime(&mut milliseconds, earlier.handle, self.handle)) })?;
        Ok(Duration::try_from_secs_f32(milliseconds / 1e3).unwrap_or_default())
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event is ours. The driver keeps it until it has happened.
        _ = self.context.with(|| unsafe { call!(cuEventDestroy_v2(self.handle)) });
    }
}
