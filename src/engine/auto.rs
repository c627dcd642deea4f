//! The engine that chooses itself, by letting two engines take turns and timing them.
//!
//! The sparse engine can run anything. Its rival is the dense engine on a finite board and HashLife
//! on an unbounded one. The faster of the two leads. The slower gets a trial now and then, but the
//! time lost to it is kept to a share of the whole, and the generations that it takes count too.

use std::time::{Duration, Instant};

use super::dense::{self, Dense};
use super::hashlife::{self, HashLife};
use super::sparse::Sparse;
use super::{Engine, Job, Slice};
use crate::count::Count;
use crate::error::{ErrorKind, Result};
use crate::pattern::cells::Cells;
use crate::pattern::{Body, Pattern};

/// A board of this many cells is done sooner than anything could be decided about it.
const SMALL_BOARD: f64 = (1 << 16) as f64;
/// The shortest time over which a rate is measured, in seconds.
const SHORTEST_ROUND: f64 = 3e-4;
/// Roughly what it takes to move a live cell to another engine and back, in seconds.
const MOVING_A_CELL: f64 = 4e-8;
/// The same for a cell of a dense board, dead or alive.
const CLEARING_A_CELL: f64 = 2e-10;

enum Running {
    Sparse(Box<Sparse>),
    Dense(Dense),
    HashLife(Box<HashLife>),
}

impl Running {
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
    /// It cannot run the job.
    is_out: bool,
}

pub(super) struct Auto {
    job: Job,
    odd: bool,
    running: Running,
    /// HashLife keeps what it has learnt while the sparse engine runs.
    parked: Option<Box<HashLife>>,
    own: Record,
    other: Record,
    /// All the seconds spent so far.
    elapsed: f64,
    /// The generations and seconds since the last review.
    round: (f64, f64),
}

impl Auto {
    pub fn new(job: &Job, pattern: &Pattern) -> Result<Self> {
        let odd = pattern.generation.is_odd();
        let (running, is_alone) = if job.is_endless() {
            let has_rival = hashlife::check(job).is_ok();
            let is_tree = matches!(*pattern.body, Body::Tree(_));
            match (!(has_rival && is_tree)).then(|| Sparse::new(&sparse_job(job), pattern.cells(), odd)) {
                Some(Ok(sparse)) => (Running::Sparse(Box::new(sparse)), !has_rival),
                Some(Err(error)) if !has_rival => return Err(error),
                _ => (Running::HashLife(Box::new(HashLife::start(job, pattern)?)), false),
            }
        } else if starts_dense(job, pattern) {
            (Running::Dense(Dense::new(job, pattern.cells())?), board_cells(job) <= SMALL_BOARD || !suits_sparse(job))
        } else {
            (Running::Sparse(Box::new(Sparse::new(job, pattern.cells(), odd)?)), dense::check(job).is_err())
        };
        let other = Record { is_out: is_alone, ..Record::default() };
        Ok(Self {
            job: job.clone(),
            odd,
            running,
            parked: None,
            own: Record::default(),
            other,
            elapsed: 0.0,
            round: (0.0, 0.0),
        })
    }

    fn round_length(&self) -> f64 {
        SHORTEST_ROUND.max(self.elapsed / 32.0)
    }

    /// The seconds that may be lost to an engine in all, when the other one runs at `leading_rate`.
    fn allowance(&self, is_hashlife: bool, leading_rate: f64, left: &Count) -> f64 {
        if is_hashlife && left.to_f64() >= 64.0 {
            // HashLife starts slowly and then may leap, which is worth more the farther there is to go.
            let expected = self.elapsed + left.to_f64() / leading_rate;
            (0.4 * self.elapsed).min(0.1 * expected)
        } else {
            0.04 * self.elapsed
        }
    }

    /// Ends a round, and says whether the other engine should have the next.
    fn review(&mut self, left: &Count) -> bool {
        let (mut generations, seconds) = self.round;
        let is_hashlife = matches!(self.running, Running::HashLife(_));
        if let (Running::HashLife(engine), 0.0) = (&self.running, generations) {
            // A step is under way. It has the benefit of the doubt for as long as it could still win.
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
        let allowance = self.allowance(!is_hashlife && self.job.is_endless(), self.own.rate, left);
        let credit = allowance - self.other.lost;
        let is_hopeless = is_hashlife && self.other.rate > 0.0 && self.own.rate > 16.0 * self.other.rate;
        if credit < (allowance / 2.0).max(SHORTEST_ROUND) || is_hopeless {
            return false;
        }
        let began = Instant::now();
        let board = if self.job.is_endless() { 0.0 } else { board_cells(&self.job) };
        let cost = self.cells().population().to_f64() * MOVING_A_CELL + board * CLEARING_A_CELL;
        if credit < 2.0 * cost {
            // Counting was not free either, so let the credit double before asking again.
            self.other.lost += began.elapsed().as_secs_f64().max(credit / 4.0);
        }
        credit >= 2.0 * cost
    }

    /// Hands the cells to the other engine, or finds that it cannot take them.
    fn switch(&mut self) -> Result<()> {
        let began = Instant::now();
        let (job, cells) = (&self.job, self.running.engine().cells());
        let started = match (&self.running, job.is_endless()) {
            (Running::Sparse(_), false) => Dense::new(job, cells).map(Running::Dense),
            (Running::Sparse(_), true) => {
                let engine = self.parked.take().map_or_else(|| HashLife::new(job).map(Box::new), Ok);
                engine.and_then(|mut engine| engine.load(cells, self.odd).map(|()| Running::HashLife(engine)))
            }
            _ => Sparse::new(&sparse_job(job), cells, self.odd).map(|engine| Running::Sparse(Box::new(engine))),
        };
        self.other.is_out = started.is_err();
        if let Running::HashLife(engine) = std::mem::replace(&mut self.running, started?) {
            self.parked = Some(engine).filter(|engine| engine.bytes() < self.job.memory as f64 / 2.0);
        }
        std::mem::swap(&mut self.own, &mut self.other);
        self.round = (0.0, 0.0);
        let slower = if self.own.rate < self.other.rate { &mut self.own } else { &mut self.other };
        slower.lost += began.elapsed().as_secs_f64();
        self.elapsed += began.elapsed().as_secs_f64();
        Ok(())
    }

    /// Goes on after the running engine has outgrown its memory, if another way is left.
    fn recover(&mut self) -> bool {
        if !self.other.is_out && self.switch().is_ok() {
            self.other.is_out = true;
            return true;
        }
        self.widen_sparse()
    }

    /// Gives the sparse engine the memory that was held back for its rival.
    fn widen_sparse(&mut self) -> bool {
        let Running::Sparse(engine) = &mut self.running else { return false };
        self.parked = None;
        std::mem::replace(&mut engine.job.memory, self.job.memory) < self.job.memory
    }
}

/// The sparse engine leaves room for the rival that it may have to hand over to.
fn sparse_job(job: &Job) -> Job {
    let has_rival = !job.is_endless() || hashlife::check(job).is_ok();
    Job { memory: if has_rival { job.memory / 4 } else { job.memory }, ..job.clone() }
}

fn board_cells(job: &Job) -> f64 {
    let area = job.board.area();
    area.width() as f64 * area.height() as f64
}

/// On a finite board, the sparse engine needs empty space to stay empty, and neighbours across an
/// edge to be mutual, as they are on all of Golly's boards.
fn suits_sparse(job: &Job) -> bool {
    job.board.suffix().is_some() && !job.rule.fills_empty_space()
}

/// Whether a pattern takes up enough of a finite board for the dense engine to go first.
pub(super) fn starts_dense(job: &Job, pattern: &Pattern) -> bool {
    let covered = match &*pattern.body {
        Body::Soup(soup) => soup.area().width() as f64 * soup.area().height() as f64,
        _ => 32.0 * pattern.population().to_f64(),
    };
    let is_affordable =
        || matches!(*pattern.body, Body::Soup(_)) && covered >= board_cells(job) / 2.0 || dense::check(job).is_ok();
    (board_cells(job) <= SMALL_BOARD + 4.0 * covered || !suits_sparse(job)) && is_affordable()
}

impl Engine for Auto {
    fn advance(&mut self, limit: &Count, slice: Slice) -> Result<Count> {
        if !self.other.is_out && self.round.1 >= self.round_length() && self.review(limit) {
            // If the other engine cannot take over, this one simply goes on.
            let _ = self.switch();
        }
        let began = Instant::now();
        let slice = if self.other.is_out { slice } else { slice.at_most(Duration::from_secs_f64(self.round_length())) };
        let taken = match self.running.engine_mut().advance(limit, slice) {
            Err(error) if error.kind() == ErrorKind::Limit && self.recover() => Count::ZERO,
            taken => taken?,
        };
        let seconds = began.elapsed().as_secs_f64();
        self.round = (self.round.0 + taken.to_f64(), self.round.1 + seconds);
        self.elapsed += seconds;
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
