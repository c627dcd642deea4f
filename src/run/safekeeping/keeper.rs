//! Keeping what a run has come to, whichever pass it is in.
//!
//! A run may spend hours looking ahead before it writes its first frame, and it must lose no more to Ctrl-C or `kill -9`
//! then than later. So the [`Keeper`] observes the simulation and every copy that looks ahead, and writes checkpoints
//! from whichever is running.
//!
//! A checkpoint is of use only with the rows up to it, and a search leaps over the frames. So if there are rows, a second
//! simulation, the *follower*, trails the one that looks ahead and writes them, and the checkpoints are then of its
//! cells. Afterwards the follower is a head start for the run itself. A resumed run begins with such a head start: the
//! checkpoint.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoints;
use super::rows::Rows;
use crate::base::{Count, Result};
use crate::simulation::{Audience, End, Observer, Plan, Schedule, Simulation, Snapshot, View, play_up_to};

/// How long a look ahead runs before the follower catches up. Most are over sooner, and never start one.
const LONGEST_LEAD: Duration = Duration::from_millis(250);

/// Keeps the rows and the checkpoint of a run up to date.
pub(in crate::run) struct Keeper {
    rows: Vec<Rows>,
    /// How many of the last frames the views other than the rows want, or `None` if they want all.
    frames_wanted: Option<u64>,
    /// The frames of the run, as far as they are known. Until a search has ended, the last is its limit.
    schedule: Mutex<Schedule>,
    follower: Mutex<Option<Follower>>,
    checkpoints: Mutex<Option<Checkpoints>>,
}

/// A simulation at a generation up to which all rows are written.
struct Follower {
    simulation: Simulation,
    next_catch_up: Instant,
}

impl Keeper {
    /// A keeper with nothing to keep.
    pub fn idle() -> Self {
        Self {
            rows: Vec::new(),
            frames_wanted: None,
            schedule: Mutex::new(Schedule::new(0)),
            follower: Mutex::default(),
            checkpoints: Mutex::default(),
        }
    }

    /// A keeper that observes `simulation`. `resumed` is the same run at the checkpoint that it goes on from.
    pub fn observing(
        simulation: &mut Simulation,
        schedule: &Schedule,
        rows: Vec<Rows>,
        frames_wanted: Option<u64>,
        checkpoints: Option<Checkpoints>,
        mut resumed: Option<Simulation>,
    ) -> Arc<Self> {
        let is_needed = checkpoints.is_some() || !rows.is_empty();
        // Until it has an engine, a simulation is forked at no cost.
        if resumed.is_none() && !rows.is_empty() && simulation.start().is_some() {
            resumed = simulation.fork().ok();
        }
        let keeper = Arc::new(Self {
            rows,
            frames_wanted,
            schedule: Mutex::new(schedule.clone()),
            follower: Mutex::default(),
            checkpoints: Mutex::new(checkpoints),
        });
        if is_needed {
            let observer: Arc<dyn Observer> = keeper.clone();
            for observed in [simulation].into_iter().chain(&mut resumed) {
                observed.set_observer(Arc::downgrade(&observer));
            }
        }
        let next_catch_up = Instant::now() + LONGEST_LEAD;
        *lock(&keeper.follower) = resumed.map(|simulation| Follower { simulation, next_catch_up });
        keeper
    }

    /// A copy of the run at the checkpoint that it was resumed from, if it was.
    pub fn head_start(&self) -> Result<Option<Simulation>> {
        let is_resumed = lock(&self.checkpoints).as_ref().is_some_and(Checkpoints::is_resumed);
        lock(&self.follower).as_ref().filter(|_| is_resumed).map(|follower| follower.simulation.fork()).transpose()
    }

    /// Takes the schedule that the run turns out to have. Whatever was kept beyond its end is given up, and the
    /// simulation takes the follower's place if no view needs the frames before that.
    pub fn adopt(&self, schedule: &Schedule, simulation: &mut Simulation) {
        *lock(&self.schedule) = schedule.clone();
        let mut follower = lock(&self.follower);
        if self.rows.iter().any(|rows| rows.written_up_to().is_some_and(|written| written > schedule.generations)) {
            self.rows.iter().for_each(Rows::discard);
            *follower = None;
        }
        follower.take_if(|follower| follower.simulation.generation() > &schedule.generations);
        if let Some(checkpoints) = &mut *lock(&self.checkpoints) {
            checkpoints.end_at(&schedule.generations);
        }

        let Some(follower) = &mut *follower else { return };
        let first_wanted = schedule.first_wanted(self.frames_wanted);
        let ahead = follower.simulation.generation();
        if ahead > simulation.generation() && *ahead <= first_wanted && self.has_rows_up_to(ahead) {
            // The follower goes on from a copy, in case the core or a preview is still to be looked for.
            if let Ok(copy) = follower.simulation.fork() {
                *simulation = std::mem::replace(&mut follower.simulation, copy);
            }
        }
    }

    /// Frees the follower's memory, once nothing looks ahead any more.
    pub fn dismiss_follower(&self) {
        *lock(&self.follower) = None;
    }

    /// Where a run ends whose look ahead was cut short at `reached`: there, or where the follower has come if the rows
    /// lag far behind. The checkpoint is brought up to date with it.
    pub fn cut_short(&self, reached: Simulation) -> Simulation {
        let mut follower = lock(&self.follower).take();
        let mut reached = reached;
        if let Some(Follower { simulation, next_catch_up }) = &mut follower
            && !self.has_rows_up_to(reached.generation())
        {
            // A follower that is overdue was stopped while it caught up, and may have a long way to go.
            if Instant::now() < *next_catch_up + LONGEST_LEAD {
                simulation.set_finishing(true);
                self.catch_up(simulation, reached.generation());
            }
            if simulation.generation() != reached.generation() {
                reached = simulation.fork().unwrap_or(reached);
            }
        }
        self.at_stop(&reached.snapshot());
        if self.has_rows_up_to(reached.generation()) {
            self.rows.iter().for_each(Rows::want_only_the_last);
        }
        reached
    }

    /// Brings the checkpoint up to date, if the run has one.
    pub fn at_stop(&self, cells: &Snapshot<'_>) {
        if let Some(checkpoints) = lock(&self.checkpoints).as_mut().filter(|checkpoints| checkpoints.exists()) {
            self.save(checkpoints, cells);
        }
    }

    /// Ends the checkpoints, and gives them back.
    pub fn take_checkpoints(&self) -> Option<Checkpoints> {
        lock(&self.checkpoints).take()
    }

    fn working_rows(&self) -> impl Iterator<Item = &Rows> {
        self.rows.iter().filter(|rows| !rows.has_failed())
    }

    /// Whether the rows are exactly those of the frames up to a generation.
    fn has_rows_up_to(&self, generation: &Count) -> bool {
        let schedule = lock(&self.schedule);
        self.working_rows().all(|rows| match rows.written_up_to() {
            Some(written) if written > *generation => false,
            Some(written) if written >= schedule.generations => written == *generation,
            Some(written) => schedule.first_from(&(&written + &1.into())) > *generation,
            None => schedule.first() > *generation,
        })
    }

    /// A checkpoint at the last generation or beyond it could not be resumed from.
    fn save(&self, checkpoints: &mut Checkpoints, cells: &Snapshot<'_>) {
        if self.has_rows_up_to(cells.generation()) && *cells.generation() < lock(&self.schedule).generations {
            checkpoints.write(cells, &self.rows);
        }
    }

    /// Has the follower write the rows up to a generation. A failure is left for the run itself to meet and report.
    fn catch_up(&self, follower: &mut Simulation, generation: &Count) {
        let plan = Plan { schedule: lock(&self.schedule).clone(), end: End::Generation, core: None };
        let mut views: Vec<_> = self.working_rows().map(Rows::tentatively).collect();
        let views = views.iter_mut().map(|view| view as &mut dyn View);
        let mut audience = Audience::new(views, follower.resources().interrupt());
        _ = play_up_to(follower, &plan, &mut audience, generation.min(&plan.schedule.generations));
    }
}

impl Observer for Keeper {
    fn before_step(&self, cells: &Snapshot<'_>) {
        let waits_for_rows = lock(&self.checkpoints).as_mut().is_some_and(|checkpoints| {
            if checkpoints.is_due() {
                self.save(checkpoints, cells);
            }
            checkpoints.is_due()
        });
        // The lock is taken already if it is the follower itself that is observed.
        if let Ok(mut follower) = self.follower.try_lock()
            && let Some(Follower { simulation, next_catch_up }) = follower.as_mut().filter(|_| !self.rows.is_empty())
            && (waits_for_rows || Instant::now() >= *next_catch_up)
        {
            if cells.generation() > simulation.generation() && !self.has_rows_up_to(cells.generation()) {
                self.catch_up(simulation, cells.generation());
            }
            if !simulation.is_interrupted() {
                *next_catch_up = Instant::now() + LONGEST_LEAD;
            }
        }
    }
}

/// How many of a run's last frames some views want, or `None` if one wants them all.
pub(in crate::run) fn frames_wanted<'a>(views: impl IntoIterator<Item = &'a dyn View>) -> Option<u64> {
    let wanted_by = |view: &dyn View| (!view.wants_every_frame()).then(|| view.lead_in().saturating_add(1));
    views.into_iter().try_fold(1, |most, view| Some(wanted_by(view)?.max(most)))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
