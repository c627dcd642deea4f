//! Choosing between two engines by letting them take turns and timing them.
//!
//! Which engine is faster depends on what the pattern does, and that changes as it runs. So time is divided into
//! *rounds*, and the running engine's rate is measured in each. The faster engine leads. The slower one gets a *trial*
//! now and then, in case things have changed. What it loses against the leader is added up, and must stay within an
//! *allowance*, which is a share of the whole time.
//!
//! A trial is not wasted, since the generations that it takes count. The one exception is a trial of the sparse engine
//! that goes badly while HashLife is in the middle of a long step. Those generations are thrown away, so that HashLife
//! can finish its step.
//!
//! A pattern can outgrow its trials. A spacefiller's cells multiply as fast as the sparse engine's time does, so moving
//! them to HashLife never comes within the allowance. HashLife then *chases* the leader instead: it goes on from where
//! its last trial ended, or from the start if it has had none, and takes over if it gets ahead.

use std::time::{Duration, Instant};

use crate::base::{Count, Error, Result};
use crate::engine::choice::{Candidate, EnginePair};
use crate::engine::dense::Dense;
use crate::engine::hashlife::HashLife;
use crate::engine::sparse::Sparse;
use crate::engine::{Deadline, Engine, Job};
use crate::kernel::Kernel;
use crate::pattern::Pattern;
use crate::pattern::store::Cells;

/// The shortest time over which a rate is measured, in seconds.
const SHORTEST_ROUND: f64 = 3e-4;
/// Roughly what it takes to move a live cell to another engine and back, in seconds.
const MOVING_A_CELL: f64 = 4e-8;
/// The same for a cell of a dense board, dead or alive.
const CLEARING_A_CELL: f64 = 2e-10;

/// A round lasts this share of the time so far, so that a long run is seldom disturbed.
const ROUND_SHARE: f64 = 1.0 / 16.0;

/// The share of the time so far that may be lost to the slower engine.
const ALLOWANCE: f64 = 0.04;
/// HashLife starts slowly and may then speed up without limit, so it may lose this larger share.
const HASHLIFE_ALLOWANCE: f64 = 0.6;
/// HashLife's losses are also kept to this share of the time that the whole run is expected to take.
const HASHLIFE_ALLOWANCE_OF_RUN: f64 = 0.1;
/// With fewer generations left than this, HashLife has no time to speed up, and is allowed no more than any engine.
const SHORTEST_HASHLIFE_RUN: f64 = 64.0;
/// Under a rule that is slow on tiles, HashLife may lose this many times the time so far.
const SLOW_RULE_ALLOWANCE: f64 = 16.0;
/// Under such a rule, it also gets a head start beyond its share of the whole run: a further share, and at most so
/// many seconds.
const HEAD_START_SHARE: f64 = 0.4;
const LONGEST_HEAD_START: f64 = 0.5;
/// When HashLife is this many times as fast as the sparse engine was, that gets no more trials.
const HOPELESS_LEAD: f64 = 16.0;

/// A start of more cells than this is not kept for a chase. So large a pattern is far from multiplying quickly.
const LARGEST_KEPT_START: u64 = 1 << 20;

enum Running {
    Sparse(Box<Sparse>),
    Dense(Dense),
    HashLife(Box<HashLife>),
}

impl Running {
    /// Starts an engine on the cells. If HashLife is wanted and one is `parked`, that is taken, with its cache.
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
                Some(mut engine) => {
                    engine.load(cells, odd)?;
                    engine
                }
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

/// What the running engine has done since the last review.
#[derive(Clone, Copy, Default)]
struct Round {
    generations: f64,
    seconds: f64,
}

/// What comes after a round.
enum Turn {
    GoOn,
    Switch,
    Chase,
}

pub(super) struct Race {
    job: Job,
    /// Whether the rule runs on bytes. Tiles are then so slow that HashLife wins on everything but chaos.
    is_slow_rule: bool,
    odd: bool,
    running: Running,
    /// The other engine, if there is one that can run the job.
    waiting: Option<Candidate>,
    /// HashLife, while the sparse engine runs. It is kept for the sake of its cache.
    parked: Option<Box<HashLife>>,
    /// The first cells, for as long as HashLife may have to chase from them.
    start: Option<Pattern>,
    /// How many generations the parked engine, or else the start, lies behind.
    lag: Count,
    is_chasing: bool,
    /// Whether the running engine has yet to take its first step.
    is_new: bool,
    /// The records of the running engine and of the waiting one.
    own: Record,
    other: Record,
    /// All the seconds spent so far.
    elapsed: f64,
    round: Round,
    /// The other engine takes over once the generations left are a multiple of this.
    switch_at: Option<u64>,
}

impl Race {
    pub fn new(job: &Job, pattern: &Pattern, EnginePair { first, second }: EnginePair) -> Result<Self> {
        let odd = pattern.generation.is_odd();
        let start = |engine| Running::start(engine, job, pattern, odd, &mut None);
        let (running, waiting) = match (start(first), second) {
            (Err(_), Some(second)) => (start(second)?, None),
            (started, _) => (started?, second),
        };
        let is_small_start = waiting == Some(Candidate::HashLife)
            && pattern.soup().is_none()
            && pattern.population() <= LARGEST_KEPT_START.into();
        Ok(Self {
            job: job.clone(),
            is_slow_rule: matches!(*job.kernel()?, Kernel::Bytes(_)),
            odd,
            running,
            waiting,
            parked: None,
            start: is_small_start.then(|| pattern.clone()),
            lag: Count::ZERO,
            is_chasing: false,
            is_new: true,
            own: Record::default(),
            other: Record::default(),
            elapsed: 0.0,
            round: Round::default(),
            switch_at: None,
        })
    }

    pub fn boxed(job: &Job, pattern: &Pattern) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::new(job, pattern, EnginePair::new(job, pattern)?)?))
    }

    fn round_length(&self) -> f64 {
        SHORTEST_ROUND.max(self.elapsed * ROUND_SHARE)
    }

    /// The seconds that may be lost to an engine in all, when the other one runs at `leading_rate`.
    fn allowance(&self, is_hashlife: bool, leading_rate: f64, left: &Count) -> f64 {
        if !is_hashlife || left.to_f64() < SHORTEST_HASHLIFE_RUN {
            return ALLOWANCE * self.elapsed;
        }
        let expected = self.elapsed + left.to_f64() / leading_rate;
        let share_of_run = HASHLIFE_ALLOWANCE_OF_RUN * expected;
        if self.is_slow_rule {
            let head_start = (HEAD_START_SHARE * expected).min(LONGEST_HEAD_START);
            (SLOW_RULE_ALLOWANCE * self.elapsed).min(share_of_run + head_start)
        } else {
            (HASHLIFE_ALLOWANCE * self.elapsed).min(share_of_run)
        }
    }

    /// Roughly the seconds that it takes to move the cells to the other engine and back.
    fn cost_of_moving(&self) -> f64 {
        let board = self.job.board.finite_area().map_or(0.0, |area| area.cells());
        self.cells().population().to_f64() * MOVING_A_CELL + board * CLEARING_A_CELL
    }

    /// Ends a round, and says who should have the next.
    fn review(&mut self, left: &Count) -> Turn {
        let Round { mut generations, seconds } = self.round;
        let is_hashlife = matches!(self.running, Running::HashLife(_));
        if let Running::HashLife(engine) = &self.running
            && generations == 0.0
        {
            // HashLife is in the middle of a step. It may go on for as long as it would be the faster engine if it
            // finished now.
            generations = 2_f64.powi(engine.next_exponent(left) as i32);
            if generations / seconds >= self.other.rate {
                return Turn::GoOn;
            }
        }
        self.round = Round::default();
        self.own.rate = generations / seconds;
        if self.own.rate < self.other.rate {
            self.own.lost += seconds * (1.0 - self.own.rate / self.other.rate);
            let is_over = self.own.lost >= self.allowance(is_hashlife, self.other.rate, left);
            // The other engine's rate may date from when the cells were far fewer, so moving them must be worth it too.
            return if is_over && self.own.lost >= self.cost_of_moving() { Turn::Switch } else { Turn::GoOn };
        }
        // The leader is running. The other engine gets a trial when it has enough credit for a whole round, and for
        // moving the cells there and back.
        let allowance = self.allowance(self.waiting == Some(Candidate::HashLife), self.own.rate, left);
        let credit = allowance - self.other.lost;
        let is_hopeless = is_hashlife && self.other.rate > 0.0 && self.own.rate > HOPELESS_LEAD * self.other.rate;
        if credit < (allowance / 2.0).max(SHORTEST_ROUND) || is_hopeless {
            return Turn::GoOn;
        }
        let began = Instant::now();
        if credit >= 2.0 * self.cost_of_moving() {
            return Turn::Switch;
        }
        let is_affordable = |start: &mut Pattern| start.population().to_f64() * MOVING_A_CELL <= credit;
        if let Some(start) = self.start.take_if(is_affordable) {
            self.parked = HashLife::start(&self.job, &start, start.generation.is_odd()).ok().map(Box::new);
        }
        if self.parked.is_some() {
            self.other.lost += began.elapsed().as_secs_f64();
            return Turn::Chase;
        }
        // Counting the cells took time too. Charging for it puts the next count off until the credit has grown.
        self.other.lost += began.elapsed().as_secs_f64().max(credit / 4.0);
        Turn::GoOn
    }

    /// Lets the parked HashLife run towards the leader's goal, which is `left` generations away, for as long as its
    /// credit lasts. Returns how far beyond the leader it has come.
    fn chase(&mut self, left: &Count, deadline: Deadline) -> Result<Count> {
        let credit = self.allowance(true, self.own.rate, left) - self.other.lost;
        let Some(mut chaser) = self.parked.take_if(|_| credit > 0.0) else {
            self.is_chasing = false;
            return Ok(Count::ZERO);
        };
        let began = Instant::now();
        let outcome = chaser.advance(&Count(&self.lag.0 + &left.0), deadline.at_most(Duration::from_secs_f64(credit)));
        let seconds = began.elapsed().as_secs_f64();
        self.elapsed += seconds;
        self.other.lost += seconds;
        self.is_chasing = seconds < credit;
        let taken = match outcome {
            Err(error) if error.is_out_of_memory() => return Ok(Count::ZERO),
            taken => taken?,
        };
        if taken <= self.lag {
            self.lag = self.lag.saturating_sub(&taken);
            self.parked = Some(chaser);
            return Ok(Count::ZERO);
        }
        let lead = taken.saturating_sub(&self.lag);
        self.running = Running::HashLife(chaser);
        self.waiting = Some(Candidate::Sparse);
        self.is_chasing = false;
        std::mem::swap(&mut self.own, &mut self.other);
        self.round = Round { generations: taken.to_f64(), seconds };
        self.odd ^= lead.is_odd();
        Ok(lead)
    }

    /// Hands the cells to the other engine. If that cannot take them, it drops out of the race, and this returns false.
    fn switch(&mut self) -> bool {
        let began = Instant::now();
        let Some(engine) = self.waiting.take() else { return false };
        let cells = self.running.engine().cells();
        let Ok(started) = Running::start(engine, &self.job, cells, self.odd, &mut self.parked) else { return false };
        self.waiting = Some(self.running.candidate());
        self.start = None;
        self.is_new = true;
        if let Running::HashLife(engine) = std::mem::replace(&mut self.running, started) {
            self.parked = Some(engine);
            self.lag = Count::ZERO;
        }
        std::mem::swap(&mut self.own, &mut self.other);
        self.round = Round::default();
        let slower = if self.own.rate < self.other.rate { &mut self.own } else { &mut self.other };
        slower.lost += began.elapsed().as_secs_f64();
        self.elapsed += began.elapsed().as_secs_f64();
        true
    }

    /// The power of two that the generations left should be a multiple of when the other engine takes over.
    ///
    /// HashLife takes a step for each set bit of that number, from the lowest up, and a short step costs it about as
    /// much as a longer one. So the running engine first works off the low bits, as far as it can in a round.
    fn alignment(&self, left: &Count) -> u64 {
        let in_a_round = (self.own.rate * self.round_length()) as u64;
        match self.waiting {
            Some(Candidate::HashLife) => 1 << in_a_round.min(left.at_most(u64::MAX) / 16).max(1).ilog2(),
            _ => 1,
        }
    }

    /// Lets the running engine advance for at most a round. Returns the generations taken, and those of them that tell
    /// its rate.
    fn run_round(&mut self, limit: &Count, deadline: Deadline) -> Result<(Count, Round)> {
        let length = Duration::from_secs_f64(self.round_length());
        let is_racing = self.waiting.is_some();
        let timed = |running: &mut Running, limit: &Count| {
            let began = Instant::now();
            let taken =
                running.engine_mut().advance(limit, if is_racing { deadline.at_most(length) } else { deadline })?;
            let round = Round { generations: taken.to_f64(), seconds: began.elapsed().as_secs_f64() };
            Ok::<_, Error>((taken, round))
        };
        let is_new = std::mem::take(&mut self.is_new);
        let (taken, round) = match timed(&mut self.running, limit) {
            Err(error) if error.is_out_of_memory() && self.recover() => return Ok((Count::ZERO, Round::default())),
            outcome => outcome?,
        };
        if !(is_new && is_racing && matches!(self.running, Running::Sparse(_))) || taken.is_zero() || taken == *limit {
            return Ok((taken, round));
        }
        // In the sparse engine's first step all tiles are awake, which says little about the steps to come.
        match timed(&mut self.running, &limit.saturating_sub(&taken)) {
            Ok((more, later)) => Ok((&taken + &more, later)),
            // The next round meets this error again, when the caller knows of the generations so far.
            Err(error) if error.is_out_of_memory() => Ok((taken, round)),
            Err(error) => Err(error),
        }
    }

    /// Ends the sparse engine's trial as if it had not been, so that HashLife goes on with its step.
    fn undo_trial(&mut self, rate: f64, seconds: f64) {
        let Some(engine) = self.parked.take() else { return };
        self.running = Running::HashLife(engine);
        self.waiting = Some(Candidate::Sparse);
        let trial = Record { rate, lost: self.own.lost + seconds };
        self.own = std::mem::replace(&mut self.other, trial);
    }

    /// Tries to go on after the running engine has run out of memory: first by freeing a parked HashLife, and otherwise
    /// by handing over to the other engine for good. Returns whether either was possible.
    fn recover(&mut self) -> bool {
        if self.parked.take().is_some() {
            return true;
        }
        let has_switched = self.switch();
        self.waiting = None;
        self.parked = None;
        has_switched
    }
}

impl Engine for Race {
    fn advance(&mut self, limit: &Count, deadline: Deadline) -> Result<Count> {
        let is_undecided = self.switch_at.is_none() && !self.is_chasing;
        if self.waiting.is_some() && is_undecided && self.round.seconds >= self.round_length() {
            match self.review(limit) {
                Turn::GoOn => {}
                Turn::Switch => self.switch_at = Some(self.alignment(limit)),
                Turn::Chase => self.is_chasing = true,
            }
        }
        if self.is_chasing {
            return self.chase(limit, deadline);
        }
        let mut limit = limit.clone();
        let mut has_interrupted_hashlife = false;
        match self.switch_at.map(|multiple| Count(&limit.0 % multiple)) {
            Some(rest) if !rest.is_zero() && rest != limit => limit = rest,
            // If the other engine cannot take over, this one simply goes on.
            Some(_) => {
                has_interrupted_hashlife = self.switch() && self.parked.is_some();
                self.switch_at = None;
            }
            None => {}
        }
        let began = Instant::now();
        let (taken, measured) = self.run_round(&limit, deadline)?;
        let seconds = began.elapsed().as_secs_f64();
        self.elapsed += seconds;
        let rate = measured.generations / measured.seconds;
        if has_interrupted_hashlife && self.parked.is_some() && taken < limit && rate < self.other.rate {
            self.undo_trial(rate, seconds);
            return Ok(Count::ZERO);
        }
        self.round.generations += measured.generations;
        self.round.seconds += measured.seconds;
        self.odd ^= taken.is_odd();
        self.lag.0 += &taken.0;
        Ok(taken)
    }

    fn cells(&self) -> &dyn Cells {
        self.running.engine().cells()
    }

    fn describe(&self) -> String {
        self.running.engine().describe()
    }
}
