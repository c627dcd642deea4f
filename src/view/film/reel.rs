//! An open picture file, and the frames on their way into it.

use std::sync::Arc;

use super::encoder::{Encoder, Frame, Look};
use super::pipeline::Pipeline;
use super::plan::Plan;
use crate::error::Result;
use crate::view::destination::Destination;

type Packets<E> = Result<Vec<<E as Encoder>::Packet>>;

pub(super) struct Reel<E: Encoder> {
    encoder: E,
    look: Arc<Look>,
    pipeline: Pipeline<Vec<Frame>, Packets<E>>,
    batch: Vec<Frame>,
    batch_size: usize,
    frames: u64,
}

impl<E: Encoder> Reel<E> {
    pub fn open(destination: &Destination, look: Look, plan: &Plan) -> Result<Self> {
        let (encoder, look) = (E::open(destination, &look)?, Arc::new(look));
        let shared = look.clone();
        let encode = move |batch: Vec<Frame>| batch.into_iter().map(|frame| E::encode(&shared, &frame)).collect();
        let pipeline = Pipeline::new(plan.workers, encode);
        Ok(Self { encoder, look, pipeline, batch: Vec::new(), batch_size: plan.batch, frames: 0 })
    }

    pub fn add(&mut self, frame: Frame) -> Result<()> {
        self.batch.push(frame);
        self.frames += 1;
        if self.batch.len() < self.batch_size { Ok(()) } else { self.send_batch() }
    }

    fn send_batch(&mut self) -> Result<()> {
        let done = self.pipeline.exchange(std::mem::take(&mut self.batch))?;
        done.map_or(Ok(()), |packets| self.append(packets))
    }

    fn append(&mut self, packets: Packets<E>) -> Result<()> {
        packets?.into_iter().try_for_each(|packet| self.encoder.append(packet))
    }

    pub fn close(mut self) -> Result<()> {
        self.send_batch()?;
        while let Some(packets) = self.pipeline.take()? {
            self.append(packets)?;
        }
        self.encoder.close(&self.look, self.frames)
    }
}
