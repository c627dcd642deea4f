//! A run whose board is split among the ranks.
//!
//! Its engine, [`Split`], lives on the first rank, and asks the others for whatever a view wants to see. They answer in
//! [`follow_run`]. No rank ever holds the whole board.

use std::iter;
use std::time::{Duration, Instant};

use bytemuck::pod_read_unaligned;

use super::band::{Band, Division, pieces, read_rows, rows_from_bytes};
use super::messages::{Query, Question, RankTask, RunStart, read_shares, to_message, to_rect};
use super::pulse::BandsWatched;
use super::world::World;
use crate::base::geometry::{Bounds, Position, Rect, Window};
use crate::base::{Count, Error, Result};
use crate::engine::{Deadline, Engine, Job};
use crate::pattern::store::{Cells, Raster, Visit, Zoom, visible_share};
use crate::pattern::{Pattern, Soup};
use crate::rule::RuleFile;
use crate::rule::chance::Chance;
use crate::simulation::Simulation;

/// The ranks are told to go about this long at a time, after which an interrupt can stop them.
const STRIDE_TIME: Duration = Duration::from_millis(200);
/// The generations that the ranks go at first. The number doubles while they take much less than [`STRIDE_TIME`].
const FIRST_STRIDE: u64 = 64;

pub(crate) struct Split {
    world: World,
    division: Division,
    /// The first rank's own band, which is the top one.
    own: Band,
    /// The generations that take about [`STRIDE_TIME`].
    stride: u64,
    _watched: BandsWatched,
}

impl Split {
    /// Has each rank make its rows of a random start, or sends it those of a pattern.
    pub fn start(world: World, division: Division, job: &Job, start: &Pattern) -> Result<Self> {
        let seed = start.soup().and_then(Soup::seed);
        let _watched = BandsWatched::new(division.bands);
        let files = job.rule.files();
        let rule_files = files.iter().map(|file| file.name().to_owned()).collect();
        let chance_seed = job.chance.map(|chance| chance.seed);
        let generation = Chance::generation_number(start.generation());
        let rule = job.rule.name();
        let task = RankTask::Run(RunStart { division, rule, rule_files, seed, chance_seed, generation });
        for rank in 1..division.bands {
            world.send(rank, &task);
            files.iter().for_each(|file| world.send_bytes(rank, file.content()));
        }
        let own = Band::new(world, &division, job, start, generation).map_err(|error| cannot_start(0, &error))?;
        for rank in 1..division.bands {
            if let Some(error) = world.receive::<Option<String>>(rank)? {
                return Err(cannot_start(rank, &error));
            }
        }
        if seed.is_none() {
            for rank in 1..division.bands {
                for piece in pieces(division.area(rank), own.states) {
                    world.send(rank, &Query::Load(to_message(piece)));
                    world.send_bytes(rank, read_rows(start, piece, own.states).bytes());
                }
            }
        }
        Ok(Self { world, division, own, stride: FIRST_STRIDE, _watched })
    }

    fn tell_others(&self, query: &Query) {
        (1..self.division.bands).for_each(|rank| self.world.send(rank, query));
    }

    /// The answer of every band, from the top down. They work on it at the same time.
    fn ask_all(&self, question: impl Fn() -> Question) -> impl Iterator<Item = Vec<u8>> {
        self.tell_others(&Query::Read(question()));
        let others = (1..self.division.bands).map(|rank| self.world.receive_bytes(rank));
        iter::once(question().answer(&self.own)).chain(others)
    }

    /// What a band has in a piece of its area.
    fn fetch(&self, rank: usize, piece: Rect) -> Raster {
        let question = Question::Rows(to_message(piece));
        let bytes = if rank == 0 {
            question.answer(&self.own)
        } else {
            self.world.send(rank, &Query::Read(question));
            self.world.receive_bytes(rank)
        };
        rows_from_bytes(piece, self.own.states, &bytes)
    }
}

fn cannot_start(rank: usize, error: &impl std::fmt::Display) -> Error {
    Error::limit(format!("rank {rank} cannot start on its band: {error}"))
}

impl Drop for Split {
    fn drop(&mut self) {
        self.tell_others(&Query::End);
    }
}

impl Engine for Split {
    fn advance(&mut self, limit: &Count, _deadline: Deadline) -> Result<Count> {
        let generations = limit.at_most(self.stride);
        let began = Instant::now();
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

    fn runs(&self, window: &Window, visit: Visit<'_>) -> Result<()> {
        let wanted = window.seen_from(&Position::default()).unwrap_or_default();
        for rank in 0..self.division.bands {
            let shown = self.division.area(rank).intersection(&wanted);
            for piece in shown.into_iter().flat_map(|shown| pieces(shown, self.own.states)) {
                self.fetch(rank, piece).runs(window, visit)?;
            }
        }
        Ok(())
    }

    fn shade(&self, zoom: &Zoom, shares: &mut [f32]) {
        shares.fill(0.0);
        let area = zoom.span.to_f64().powi(2);
        // A pixel may lie over two bands. Their numbers of live cells are added, and not their shares, which would
        // round otherwise than in a single process.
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

/// Holds a band for the first rank until the run ends.
///
/// `prepare` makes a simulation that has not begun, given the rule's files. An error is sent to the first rank, which
/// reports it once for all, while this rank waits for the job to be ended.
pub(super) fn follow_run(
    world: World,
    start: &RunStart,
    prepare: impl FnOnce(Vec<RuleFile>) -> Result<Simulation>,
) -> Result<()> {
    let _watched = BandsWatched::new(start.division.bands);
    let files = start.rule_files.iter().map(|name| RuleFile::new(name, world.receive_bytes(0))).collect();
    let band = prepare(files)
        .and_then(|whole| Band::new(world, &start.division, whole.job(), whole.snapshot().cells, start.generation));
    world.send(0, &band.as_ref().err().map(ToString::to_string));
    let Ok(mut band) = band else { return world.receive::<Query>(0).map(drop) };
    loop {
        match world.receive(0)? {
            Query::Load(area) => {
                let area = to_rect(area);
                band.load(&rows_from_bytes(area, band.states, &world.receive_bytes(0)), area);
            }
            Query::Advance(generations) => band.advance(generations),
            Query::Read(question) => world.send_bytes(0, &question.answer(&band)),
            Query::End => return Ok(()),
        }
    }
}
