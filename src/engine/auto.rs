//! The engine that chooses itself, by letting two engines take turns and timing them.
//!
//! The faster of the two runs most of the time. The slower gets a trial now and then, but the time
//! lost to it is kept to a share of the whole. The generations that it takes count too, unless that would
//! cost HashLife a long step that it has begun.

use std::time::{Duration, Instant};

use super::choice::{Candidate, EnginePair};
use super::dense::Dense;
use super::hashlife::HashLife;
use super::sparse::Sparse;
use super::{Deadline, Engine, Job};
use crate::base::{Count, Result};
use crate::kernel::Kernel;
use crate::pattern::Pattern;
use crate::pattern::store::Cells;

/// The shortest time over which a rate is measured, in seconds.
const SHORTEST_ROUND: f64 = 3e-4;
/// Roughly what it takes to move a live cell to another engine and back, in seconds.
const MOVING_A_CELL: f64 = 4e-8;
/// The same for a cell of a dense board, dead or alive.
const CLEARING_A_CELL: f64 = 2e-10;

/// The most seconds that HashLife may lose beyond its share, under a rule that is slow on tiles.
const LONGEST_HEAD_START: f64 = 0.5;

enum Running {
    Sparse(Box<Sparse>),
    Dense(Dense),
    HashLife(Box<HashLife>),
}

impl Running {
    /// `parked` is used again if HashLife is wanted.
    fn start(
        engine: Candidate,
        job: &Job,
        cells: &dyn Cells,
        odd: bool,
        parked: &mut Option<Box<HashLife>>,
    ) -> Result<Self> {
        Ok(match engine {
            Candidate::Dense => Self::Dense(Dense::new(job, cells)?),
            Candidate::Sparse => Self::Sparse(Box::new(Sparse::new(job, cells, odd)?)),
            Candidate::HashLife => Self::HashLife(match parked.take() {
                Some(mut engine) => engine.load(cells, odd).map(|()| engine)?,
                None => Box::new(HashLife::start(job, cells, odd)?),
            }),
        })
    }

    fn candidate(&self) -> Candidate {
        match self {
            Self::Sparse(_) => Candidate::Sparse,
            Self::Dense(_) => Candidate::Dense,
            Self::HashLife(_) => Candidate::HashLife,
        }
    }

    fn engine(&self) -> &dyn Engine {
        match self {
            Self::Sparse(engine) => &**engine,
            Self::Dense(engine) => engine,
            Self::HashLife(engine) => &**engine,
        }
    }

    fn engine_mut(&mut self) -> &mut dyn Engine {
        match self {
            Self::Sparse(engine) => &mut **engine,
            Self::Dense(engine) => engine,
            Self::HashLife(engine) => &mut **engine,
        }
    }
}

/// How an engine has done.
#[derive(Clone, Copy, Default)]
struct Record {
    /// Generations a second when it last ran.
    rate: f64,
    /// The seconds lost by running it when the other was faster.
    lost: f64,
}

pub(super) struct Auto {
    job: Job,
    /// Whether the rule runs on bytes, where HashLife is the faster on all but chaos.
    is_slow_rule: bool,
    odd: bool,
    running: Running,
    /// The other engine, unless none can run the job.
    waiting: Option<Candidate>,
    /// HashLife keeps its cache while the sparse engine runs.
    parked: Option<Box<HashLife>>,
    own: Record,
    other: Record,
    /// All the seconds spent so far.
    elapsed: f64,
    /// The generations and seconds since the last review.
    round: (f64, f64),
    /// The other engine takes over once the generations left are a multiple of this.
    switch_at: Option<u64>,
}

impl Auto {
    pub fn new(job: &Job, pattern: &Pattern, EnginePair { first, second }: EnginePair) -> Result<Self> {
        let odd = pattern.generation.is_odd();
        let start = |engine| Running::start(engine, job, pattern, odd, &mut None);
        let (running, waiting) = match (start(first), second) {
            (Err(_), Some(second)) => (start(second)?, None),
            (started, _) => (started?, second),
        };
        let [own, other] = [Record::default(); 2];
        let (job, is_slow_rule) = (job.clone(), matches!(*job.kernel()?, Kernel::Bytes(_)));
        let (elapsed, round) = Default::default();
        Ok(Self { job, is_slow_rule, odd, running, waiting, parked: None, own, other, elapsed, round, switch_at: None })
    }

    pub fn boxed(job: &Job, pattern: &Pattern) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::new(job, pattern, EnginePair::new(job, pattern)?)?))
    }

    fn round_length(&self) -> f64 {
        SHORTEST_ROUND.max(self.elapsed / 16.0)
    }

    /// The seconds that may be lost to an engine in all, when the other one runs at `leading_rate`.
    fn allowance(&self, is_hashlife: bool, leading_rate: f64, left: &Count) -> f64 {
        if is_hashlife && left.to_f64() >= 64.0 {
            // HashLife starts slowly and may then speed up without limit, which is worth more in a longer run.
            let expected = self.elapsed + left.to_f64() / leading_rate;
            match self.is_slow_rule {
                false => (0.4 * self.elapsed).min(0.1 * expected),
                true => (16.0 * self.elapsed).min(0.1 * expected + (0.4 * expected).min(LONGEST_HEAD_START)),
            }
        } else {
            0.04 * self.elapsed
        }
    }

    /// Ends a round, and says whether the other engine should have the next.
    fn review(&mut self, left: &Count) -> bool {
        let (mut generations, seconds) = self.round;
        let is_hashlife = matches!(self.running, Running::HashLife(_));
        if let (Running::HashLife(engine), 0.0) = (&self.running, generations) {
            // A step is under way. It may go on for as long as it could still be the faster.
            generations = 2_f64.powi(engine.next_exponent(left) as i32);
            if generations / seconds >= self.other.rate {
                return false;
            }
        }
        self.round = (0.0, 0.0);
        self.own.rate = generations / seconds;
        if self.own.rate < self.other.rate {
            self.own.lost += seconds * (1.0 - self.own.rate / self.other.rate);
            return self.own.lost >= self.allowance(is_hashlife, self.other.rate, left);
        }
        let allowance = self.allowance(self.waiting == Some(Candidate::HashLife), self.own.rate, left);
        let credit = allowance - self.other.lost;
        let is_hopeless = is_hashlife && self.other.rate > 0.0 && self.own.rate > 16.0 * self.other.rate;
        if credit < (allowance / 2.0).max(SHORTEST_ROUND) || is_hopeless {
            return false;
        }
        let began = Instant::now();
        let board = self.job.board.finite_area().map_or(0.0, |area| area.cells());
        let cost = self.cells().population().to_f64() * MOVING_A_CELL + board * CLEARING_A_CELL;
        if credit < 2.0 * cost {
            // Counting was not free either, so let the credit double before asking again.
            self.other.lost += began.elapsed().as_secs_f64().max(credit / 4.0);
        }
        credit >= 2.0 * cost
    }

    /// Hands the cells to the other engine, or finds that it cannot take them.
    fn switch(&mut self) -> bool {
        let began = Instant::now();
        let cells = self.running.engine().cells();
        let started =
            self.waiting.take().map(|engine| Running::start(engine, &self.job, cells, self.odd, &mut self.parked));
        let Some(Ok(started)) = started else { return false };
        self.waiting = Some(self.running.candidate());
        if let Running::HashLife(engine) = std::mem::replace(&mut self.running, started) {
            self.parked = Some(engine);
        }
        std::mem::swap(&mut self.own, &mut self.other);
        self.round = (0.0, 0.0);
        let slower = if self.own.rate < self.other.rate { &mut self.own } else { &mut self.other };
        slower.lost += began.elapsed().as_secs_f64();
        self.elapsed += began.elapsed().as_secs_f64();
        true
    }

    /// The multiple at which to hand over. HashLife takes the goal's low bits first, and each of those short
    /// steps costs it about as much as a longer one.
    fn alignment(&self, left: &Count) -> u64 {
        let in_a_round = (self.own.rate * self.round_length()) as u64;
        match self.waiting {
            Some(Candidate::HashLife) => 1 << in_a_round.min(left.at_most(u64::MAX) / 16).max(1).ilog2(),
            _ => 1,
        }
    }

    /// Ends the sparse engine's trial as if it had not been, so that HashLife goes on with its step.
    fn undo_trial(&mut self, rate: f64, seconds: f64) {
        let Some(engine) = self.parked.take() else { return };
        (self.running, self.waiting) = (Running::HashLife(engine), Some(Candidate::Sparse));
        (self.own, self.other) = (self.other, Record { rate, lost: self.own.lost + seconds });
    }

    /// Goes on after the running engine has run out of memory, if there is a way.
    fn recover(&mut self) -> bool {
        if self.parked.take().is_some() {
            return true;
        }
        let has_switched = self.switch();
        (self.waiting, self.parked) = (None, None);
        has_switched
    }
}

impl Engine for Auto {
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count> {
        if self.waiting.is_some()
            && self.switch_at.is_none()
            && self.round.1 >= self.round_length()
            && self.review(limit)
        {
            self.switch_at = Some(self.alignment(limit));
        }
        let (mut limit, mut is_trial) = (limit.clone(), false);
        match self.switch_at.map(|multiple| Count(&limit.0 % multiple)) {
            Some(rest) if !rest.is_zero() && rest != limit => limit = rest,
            // If the other engine cannot take over, this one simply goes on.
            Some(_) => (is_trial, self.switch_at) = (self.switch() && self.parked.is_some(), None),
            None => {}
        }
        let began = Instant::now();
        let deadline = if self.waiting.is_none() {
            deadline
        } else {
            deadline.at_most(Duration::from_secs_f64(self.round_length()))
        };
        let taken = match self.running.engine_mut().advance(&limit, deadline) {
            Err(error) if error.is_out_of_memory() && self.recover() => Count::ZERO,
            taken => taken?,
        };
        let seconds = began.elapsed().as_secs_f64();
        self.elapsed += seconds;
        if is_trial && self.parked.is_some() && taken < limit && taken.to_f64() / seconds < self.other.rate {
            self.undo_trial(taken.to_f64() / seconds, seconds);
            return Ok(Count::ZERO);
        }
        self.round = (self.round.0 + taken.to_f64(), self.round.1 + seconds);
        self.odd ^= taken.is_odd();
        Ok(taken)
    }

    fn cells(&self) -> &dyn Cells {
        self.running.engine().cells()
    }

    fn describe(&self) -> String {
        self.running.engine().describe()
    }
}
