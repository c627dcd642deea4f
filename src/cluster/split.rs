//! The engine of a run whose board is split among the ranks. It lives on the first rank, and asks
//! the others for whatever a view wants to see.

use std::iter;
use std::time::{Duration, Instant};

use bytemuck::pod_read_unaligned;

use super::band::{Band, Division};
use super::query::{Brief, Query, Question, read_shares, to_area, to_rect};
use super::rows::Rows;
use super::{Order, World};
use crate::count::Count;
use crate::engine::{Engine, Job, Slice};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, Point, Position, Rect, Window};
use crate::pattern::cells::{Cells, Run, Zoom};
use crate::pattern::shade::visible_share;
use crate::pattern::{Body, Pattern};

/// The ranks are told to go about this long at a time, after which Ctrl-C is heeded.
const STRIDE_TIME: Duration = Duration::from_millis(200);
const FIRST_STRIDE: u64 = 64;

pub(crate) struct Split {
    world: World,
    division: Division,
    own: Band,
    /// The generations that take about [`STRIDE_TIME`].
    stride: u64,
}

impl Split {
    /// Has each rank make its rows of a random start, or sends it those of a pattern.
    pub fn start(world: World, division: Division, job: &Job, start: &Pattern) -> Result<Self> {
        let seed = if let Body::Soup(soup) = &*start.body { Some(soup.seed()) } else { None };
        let order = Order::Run(Brief { division, rule: job.rule.name(), seed });
        (1..division.bands).for_each(|rank| world.send(rank, &order));
        let own = Band::new(world, &division, job, start.cells()).map_err(|error| blame(0, &error))?;
        for rank in 1..division.bands {
            world.receive::<Option<String>>(rank)?.map_or(Ok(()), |error| Err(blame(rank, &error)))?;
        }
        for rank in (1..division.bands).filter(|_| seed.is_none()) {
            for piece in own.packing.pieces(division.area(rank)) {
                world.send(rank, &Query::Load(to_area(piece)));
                world.send_bytes(rank, Rows::read(own.packing, start.cells(), piece).bytes());
            }
        }
        Ok(Self { world, division, own, stride: FIRST_STRIDE })
    }

    fn tell_others(&self, query: &Query) {
        (1..self.division.bands).for_each(|rank| self.world.send(rank, query));
    }

    /// The answer of every band, from the top down. They work on it at the same time.
    fn ask_all(&self, question: impl Fn() -> Question) -> impl Iterator<Item = Vec<u8>> {
        self.tell_others(&Query::Read(question()));
        iter::once(question().answer(&self.own))
            .chain((1..self.division.bands).map(|rank| self.world.receive_bytes(rank)))
    }

    /// Visits the part of the board in a window, a piece at a time, with the piece's place in the window.
    fn pieces(&self, window: &Window, mut visit: impl FnMut(&Rows, Point)) {
        let Some(wanted) = window.seen_from(&Position::default()) else { return };
        for rank in 0..self.division.bands {
            let shown = self.division.area(rank).intersection(&wanted);
            for piece in shown.into_iter().flat_map(|shown| self.own.packing.pieces(shown)) {
                let question = Question::Rows(to_area(piece));
                let bytes = if rank == 0 {
                    question.answer(&self.own)
                } else {
                    self.world.send(rank, &Query::Read(question));
                    self.world.receive_bytes(rank)
                };
                visit(&Rows::from_bytes(self.own.packing, piece, &bytes), piece.corner() - wanted.corner());
            }
        }
    }
}

fn blame(rank: usize, error: &impl std::fmt::Display) -> Error {
    Error::limit(format!("rank {rank} cannot start on its band: {error}"))
}

impl Drop for Split {
    fn drop(&mut self) {
        self.tell_others(&Query::End);
    }
}

impl Engine for Split {
    fn advance(&mut self, limit: &Count, _slice: Slice) -> Result<Count> {
        let (generations, began) = (limit.at_most(self.stride), Instant::now());
        self.tell_others(&Query::Advance(generations));
        self.own.advance(generations);
        if generations == self.stride && began.elapsed() < STRIDE_TIME / 2 {
            self.stride *= 2;
        }
        Ok(generations.into())
    }

    fn cells(&self) -> &dyn Cells {
        self
    }

    fn describe(&self) -> String {
        format!("dense, in bands on {} ranks", self.division.bands)
    }
}

impl Cells for Split {
    fn population(&self) -> Count {
        self.ask_all(|| Question::Population).map(|answer| pod_read_unaligned::<u64>(&answer)).sum::<u64>().into()
    }

    fn bounds(&self) -> Option<Bounds> {
        let answers = self.ask_all(|| Question::Bounds).filter(|answer| !answer.is_empty());
        let live: Rect = answers.map(|answer| to_rect(pod_read_unaligned(&answer))).reduce(|a, b| a.union(&b))?;
        Some(Window::from(live).into())
    }

    fn runs(&self, window: &Window, visit: &mut dyn FnMut(Run)) {
        self.pieces(window, |rows, at| {
            rows.runs(&rows.area.into(), &mut |run| visit(Run { x: run.x + at.x, y: run.y + at.y, ..run }));
        });
    }

    fn shade(&self, zoom: &Zoom, shares: &mut [f32]) {
        shares.fill(0.0);
        let area = zoom.span.to_f64().powi(2);
        // A pixel over two bands adds up their cells, since adding their shares would round differently.
        let cells = |share: f32| (f64::from(share) * area).round();
        for answer in self.ask_all(|| Question::shade(zoom)) {
            for (pixel, share) in read_shares(&answer).filter(|(_, share)| *share > 0.0) {
                let earlier = shares[pixel];
                shares[pixel] =
                    if earlier > 0.0 { visible_share((cells(earlier) + cells(share)) / area) } else { share };
            }
        }
    }
}
