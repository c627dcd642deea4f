//! An open picture file, and the frames on their way into it.

use std::sync::Arc;

use super::encoder::{Encoder, Frame, RenderSettings};
use super::pipeline::Pipeline;
use super::size::PictureSize;
use crate::base::Result;
use crate::output::sink::DynSink;

type Packets<E> = Result<Vec<<E as Encoder>::Packet>>;

pub(super) struct FrameWriter<E: Encoder> {
    encoder: E,
    settings: Arc<RenderSettings>,
    pipeline: Pipeline<Vec<Frame>, Packets<E>>,
    batch: Vec<Frame>,
    batch_size: usize,
    frames: u64,
}

impl<E: Encoder> FrameWriter<E> {
    pub fn open(settings: RenderSettings, size: &PictureSize, sink: &mut DynSink<'_>) -> Result<Self> {
        let (encoder, settings) = (E::open(&settings, sink)?, Arc::new(settings));
        let shared = settings.clone();
        let encode = move |batch: Vec<Frame>| batch.into_iter().map(|frame| E::encode(&shared, &frame)).collect();
        let pipeline = Pipeline::new(size.workers, encode);
        Ok(Self { encoder, settings, pipeline, batch: Vec::new(), batch_size: size.batch, frames: 0 })
    }

    pub fn add(&mut self, frame: Frame, sink: &mut DynSink<'_>) -> Result<()> {
        if E::REPEATS_FRAMES {
            let repeats = frame.hold.div_duration_f64(self.settings.delay).round() as u32;
            (0..repeats).try_for_each(|_| self.push(frame.clone(), sink))?;
        }
        self.push(frame, sink)
    }

    fn push(&mut self, frame: Frame, sink: &mut DynSink<'_>) -> Result<()> {
        self.batch.push(frame);
        self.frames += 1;
        if self.batch.len() < self.batch_size { Ok(()) } else { self.send_batch(sink) }
    }

    fn send_batch(&mut self, sink: &mut DynSink<'_>) -> Result<()> {
        let done = self.pipeline.exchange(std::mem::take(&mut self.batch))?;
        done.map_or(Ok(()), |packets| self.append(packets, sink))
    }

    fn append(&mut self, packets: Packets<E>, sink: &mut DynSink<'_>) -> Result<()> {
        packets?.into_iter().try_for_each(|packet| self.encoder.append(packet, sink))
    }

    pub fn close(mut self, sink: &mut DynSink<'_>) -> Result<()> {
        self.send_batch(sink)?;
        while let Some(packets) = self.pipeline.take()? {
            self.append(packets, sink)?;
        }
        self.encoder.close(&self.settings, self.frames, sink)
    }
}
