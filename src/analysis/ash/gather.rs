//! Finding the components of a generation, however far apart the pieces of each lie.
//!
//! A queen bee shuttle is a bee and two blocks, and in most phases nothing shows that they belong together. Bridging
//! wide gaps would join them, but on a sheet of oscillators it would join the neighbours too, whose common period is
//! vast. So the cells are run, and *groups* of them are joined only when they really meet:
//!
//! 1. Each cluster starts as a group, and is run alone for a short while. If it comes back, it is *whole*.
//! 2. The other groups and the spaceships are run together on a *stage*, where every cell knows the group that it
//!    descends from. Whole groups that stay put are *asleep*: they cost nothing until something nears their envelope.
//! 3. Now and then, each group that is not whole is run alone again, for longer.
//!
//! A spark that dies never meets the oscillator that made it. But without its spark the oscillator still falls into its
//! cycle, and going back along that cycle to the start shows which cells were missing.
//!
//! All this only chooses what to try. That a component repeats alone is proved, and the caller must see to it that
//! nothing disturbs it.

use hashbrown::HashMap;

use super::component::Component;
use crate::analysis::edges::Edges;
use crate::analysis::partition::Partition;
use crate::analysis::period::orbit::{Destiny, Orbits, SHORT_PERIOD};
use crate::analysis::probe::{Probe, SearchResult, check_interrupt};
use crate::analysis::shape::{Shape, reading_rank, runs_in};
use crate::analysis::space::Space;
use crate::pattern::store::CellRun;

/// Groups are tried alone after this many generations on the stage, and again whenever the time has doubled.
const FIRST_TRIAL: u64 = 4;

/// A trial waits for this many times the generations on the stage, since pieces meet long before their period ends...
const PATIENCE: u64 = 16;
/// ...and for at least this many generations.
const SHORTEST_TRIAL: u64 = 256;

/// While a spaceship flies or a group is not whole, the stage runs for at least this many generations...
const SHORTEST_RUN: u64 = 256;
/// ...and until no groups have met in the latter half of the time, but not for more than this many.
const LONGEST_RUN: u64 = 1024;

/// In unbounded space, a group that is not whole is followed for this long if nothing has escaped. It is then most likely
/// a slow oscillator, whose far parts are yet to be met.
const LONGEST_CONTAINED_RUN: u64 = 4096;
/// Cells have escaped if they are farther than this many times the rule's range from the start's rectangle.
const ESCAPE: i64 = 32;

/// A group of more runs than this is given up.
const LARGEST_GROUP: usize = 1 << 14;

/// How many runs of cells may be looked at in all: this many, and some more for each run of the generation.
const WORK_LIMIT: u64 = 1 << 24;
const WORK_PER_RUN: u64 = 64;

/// A look at a simulation costs as much as this many runs, however few it has.
const WORK_PER_LOOK: u64 = 32;

/// The memory for each run of the generation, which is most when every run is a group.
const RUN_BYTES: f64 = (size_of::<(Group, Component, [CellRun; 6])>() + 64) as f64;

/// The components among `cells`, which lie in `space`. They repeat alone in unbounded space, whose orbits those are,
/// with periods of at most `longest`. No two share a cell, and one that lies across a join is unfolded.
pub(crate) fn gather(cells: &Shape, space: &Space, orbits: &mut Orbits, longest: u64) -> SearchResult<Vec<Component>> {
    let _memory = space.job().budget().reserve(RUN_BYTES * cells.runs().len() as f64)?;
    let mut gathering = Gathering::new(cells, space, orbits, longest)?;
    gathering.run()?;
    Ok(gathering.groups.into_iter().flat_map(|group| group.components).collect())
}

/// The components among the clusters of `cells` in which no gap is wider than `gap`. They are as [`gather`] gives them.
pub(crate) fn repeating_clusters(
    cells: &Shape,
    gap: i64,
    space: &Space,
    orbits: &mut Orbits,
    longest: u64,
) -> SearchResult<Vec<Component>> {
    let edges = space.edges();
    let (clusters, _labels) = cells.split(&edges.clusters(cells, gap, space.interrupt())?);
    let mut components = Vec::new();
    for cluster in clusters.into_iter().filter(|cluster| cluster.runs().len() <= LARGEST_GROUP) {
        components.extend(Component::of(edges.unfold(cluster), orbits, longest)?);
    }
    Ok(components)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Standing {
    /// It has not come back within this many generations alone.
    Loose(u64),
    /// It is one component, and is on the stage.
    Whole,
    /// It is one component that stays put, and is off the stage.
    Asleep,
    /// It is too large to follow, or has been joined to another group.
    #[default]
    Gone,
}

#[derive(Default)]
struct Group {
    /// The indices of its runs in the generation.
    runs: Vec<usize>,
    /// The group itself if it is whole, and otherwise those parts that were whole before they met.
    components: Vec<Component>,
    standing: Standing,
}

/// The cells that are being run, each with the group that it descends from.
#[derive(Default)]
struct Stage {
    cells: Shape,
    /// A group for each run. It may since have been joined to another.
    owners: Vec<usize>,
    /// The simulation of the cells, once it has been started.
    probe: Option<Probe>,
}

impl Stage {
    fn new(mut runs: Vec<(CellRun, usize)>) -> Self {
        // Most of the runs are in order already, which the stable sort makes use of.
        runs.sort_by_key(|(run, _)| (run.y, run.x));
        let mut stage = Self::default();
        for (run, owner) in runs {
            stage.cells.push(run);
            stage.owners.resize(stage.cells.runs().len(), owner);
        }
        stage
    }

    fn runs(&self) -> impl Iterator<Item = (CellRun, usize)> {
        self.cells.runs().iter().copied().zip(self.owners.iter().copied())
    }
}

struct Gathering<'a> {
    start: &'a Shape,
    space: &'a Space,
    edges: Edges,
    orbits: &'a mut Orbits,
    longest: u64,
    /// The first group of each run of the start.
    first_groups: Vec<usize>,
    /// The groups that have been joined. A set's least member holds all of it.
    joined: Partition,
    groups: Vec<Group>,
    stage: Stage,
    /// Each cell in the envelope of a group that was asleep, in reading order, and the number of that group.
    beds: Vec<CellRun>,
    sleepers: Vec<usize>,
    /// What the shapes that were tried have come to, and for how long each was waited for.
    destinies: HashMap<Shape, (Destiny, u64)>,
    time: u64,
    last_meeting: u64,
    work_left: u64,
}

impl<'a> Gathering<'a> {
    fn new(start: &'a Shape, space: &'a Space, orbits: &'a mut Orbits, longest: u64) -> SearchResult<Self> {
        let edges = space.edges();
        let (clusters, first_groups) = start.split(&edges.clusters(start, space.reach, space.interrupt())?);
        let mut groups = Vec::new();
        for cluster in clusters {
            let component = Component::of(edges.unfold(cluster), orbits, SHORT_PERIOD)?;
            let standing = if component.is_some() { Standing::Whole } else { Standing::Loose(SHORT_PERIOD) };
            groups.push(Group { runs: Vec::new(), components: Vec::from_iter(component), standing });
        }
        for (run, &group) in first_groups.iter().enumerate() {
            groups[group].runs.push(run);
        }
        let mut joined = Partition::default();
        joined.reset(groups.len());
        Ok(Self {
            start,
            space,
            edges,
            orbits,
            longest,
            stage: Stage { cells: start.clone(), owners: first_groups.clone(), probe: None },
            first_groups,
            joined,
            groups,
            beds: Vec::new(),
            sleepers: Vec::new(),
            destinies: HashMap::new(),
            time: 0,
            last_meeting: 0,
            work_left: WORK_LIMIT + WORK_PER_RUN * start.runs().len() as u64,
        })
    }

    fn run(&mut self) -> SearchResult<()> {
        self.clear_stage()?;
        // The last trials get a share of the work, whatever the stage takes.
        let kept_work = self.work_left / 4;
        let mut next_trial = FIRST_TRIAL;
        while !self.stage.cells.is_empty() && self.work_left > kept_work {
            self.step()?;
            if self.time == next_trial {
                next_trial *= 2;
                self.try_groups((PATIENCE * self.time).max(SHORTEST_TRIAL))?;
                if self.has_run_enough() {
                    break;
                }
                self.clear_stage()?;
            }
        }
        self.try_groups(self.longest)
    }

    fn has_run_enough(&self) -> bool {
        let groups = || self.groups.iter().filter(|group| group.standing != Standing::Gone);
        let has_loose = groups().any(|group| matches!(group.standing, Standing::Loose(_)));
        let has_ships = groups().any(|group| group.standing == Standing::Whole && group.components[0].track.moves());
        if groups().count() < 2 {
            return true;
        }
        let home = self.start.rect().grown(ESCAPE * self.space.range());
        if has_loose && self.space.is_unbounded() && home.encloses(&self.stage.cells.rect()) {
            return self.time >= LONGEST_CONTAINED_RUN.min(self.longest);
        }
        let shortest = if has_loose || has_ships { SHORTEST_RUN.min(self.longest) } else { SHORT_PERIOD };
        self.time >= shortest.max(2 * self.last_meeting).min(LONGEST_RUN)
    }

    /// Advances the stage by a generation.
    fn step(&mut self) -> SearchResult<()> {
        self.wake_sleepers()?;
        let Stage { cells, owners, probe } = std::mem::take(&mut self.stage);
        let mut clusters = self.edges.clusters(&cells, self.space.reach, self.space.interrupt())?;
        for (run, &owner) in owners.iter().enumerate() {
            self.join(owner, owners[clusters.find(run)]);
        }

        let mut probe = probe.map_or_else(|| self.space.isolate_at(&cells, self.time), Ok)?;
        probe.advance_to(probe.time() + 1)?;
        self.time += 1;
        let next = self.space.list(&probe)?;
        let mut parents = vec![None; next.runs().len()];
        self.edges.clone().near_each(cells.runs(), next.runs(), self.space.range(), &mut |heir, parent| {
            let first = *parents[heir].get_or_insert(owners[parent]);
            if first != owners[parent] {
                self.join(first, owners[parent]);
            }
        });
        // Only a join that leads one way can hide a cell's parents, and then any group will do.
        let heirs = parents.into_iter().map(|parent| self.joined.find(parent.unwrap_or(owners[0]))).collect();
        self.work_left = self.work_left.saturating_sub(WORK_PER_LOOK + next.runs().len() as u64);
        self.stage = Stage { cells: next, owners: heirs, probe: Some(probe) };
        Ok(())
    }

    /// Puts on the stage the sleeping groups whose envelopes are within reach of it.
    fn wake_sleepers(&mut self) -> SearchResult<()> {
        let mut woken = Vec::new();
        self.edges.near_each(&self.beds, self.stage.cells.runs(), self.space.reach, &mut |_, bed| {
            let group = &mut self.groups[self.sleepers[bed]];
            if group.standing == Standing::Asleep {
                group.standing = Standing::Whole;
                woken.push(self.sleepers[bed]);
            }
        });
        if woken.is_empty() { Ok(()) } else { self.restage(self.stage.runs().collect(), &woken) }
    }

    /// The cells that a whole group has now, if nothing has disturbed it. There are none if they do not fit the board.
    fn present_cells(&self, group: usize) -> SearchResult<Shape> {
        let cells = self.groups[group].components[0].shape_at(self.orbits, self.time as i64)?;
        Ok(self.edges.fold(cells).unwrap_or_default())
    }

    /// Takes off the stage the groups that are too large, and those that can sleep.
    fn clear_stage(&mut self) -> SearchResult<()> {
        let mut leaving = 0;
        let mut sleepy = Vec::new();
        for number in 0..self.groups.len() {
            let group = &self.groups[number];
            let size = group.runs.len();
            match group.standing {
                Standing::Loose(_) if size > LARGEST_GROUP => {
                    self.groups[number].standing = Standing::Gone;
                    leaving = usize::MAX;
                }
                Standing::Whole if !group.components[0].track.moves() => {
                    let cells = self.present_cells(number)?;
                    if !cells.is_empty() && cells.runs().iter().all(|&run| self.stage.cells.holds(run)) {
                        sleepy.push(number);
                        leaving = leaving.saturating_add(size);
                    }
                }
                _ => {}
            }
        }
        // Making the beds costs a look at every sleeper, which a few more of them would not repay.
        if leaving.saturating_mul(self.time.max(1) as usize) < self.beds.len() {
            return Ok(());
        }
        for &number in &sleepy {
            self.groups[number].standing = Standing::Asleep;
        }
        self.make_beds();
        // Two groups whose envelopes are within reach may disturb each other, so they stay awake.
        check_interrupt(self.space.interrupt())?;
        let mut woken = Vec::new();
        self.edges.near_each(&self.beds, &self.beds, self.space.reach, &mut |a, b| {
            let group = &mut self.groups[self.sleepers[a]];
            if self.sleepers[a] != self.sleepers[b] && group.standing == Standing::Asleep {
                group.standing = Standing::Whole;
                woken.push(self.sleepers[a]);
            }
        });
        let stage = std::mem::take(&mut self.stage);
        let runs = stage.runs().map(|(run, owner)| (run, self.joined.find(owner)));
        let stays = |owner: usize| matches!(self.groups[owner].standing, Standing::Loose(_) | Standing::Whole);
        let runs = runs.filter(|(_, owner)| stays(*owner)).collect();
        // Those that were only about to sleep are still on the stage.
        woken.retain(|group| sleepy.binary_search(group).is_err());
        self.restage(runs, &woken)
    }

    /// Makes a stage of these runs, and of the groups that have been woken.
    fn restage(&mut self, mut runs: Vec<(CellRun, usize)>, woken: &[usize]) -> SearchResult<()> {
        for &group in woken {
            runs.extend(self.present_cells(group)?.runs().iter().map(|&run| (run, group)));
        }
        self.stage = Stage::new(runs);
        Ok(())
    }

    fn make_beds(&mut self) {
        let asleep = (0..self.groups.len()).filter(|&number| self.groups[number].standing == Standing::Asleep);
        let cells_of = |number| self.envelope(number).flat_map(CellRun::points).map(move |cell| (cell, number));
        let mut cells: Vec<_> = asleep.flat_map(cells_of).collect();
        cells.sort_unstable_by_key(|(cell, _)| reading_rank(*cell));
        (self.beds, self.sleepers) = cells.into_iter().map(|(cell, number)| (CellRun::cell(cell, 1), number)).unzip();
    }

    /// The cells of the board in which a whole group ever lives, if it stays put.
    fn envelope(&self, group: usize) -> impl Iterator<Item = CellRun> {
        let Component { orbit, place, .. } = self.groups[group].components[0];
        let runs = self.orbits[orbit].envelope.iter().flat_map(move |envelope| envelope.shifted(place));
        runs.flat_map(|run| self.edges.fold_run(run))
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.joined.find(a), self.joined.find(b));
        if a == b {
            return;
        }
        self.joined.join(a, b);
        self.last_meeting = self.time;
        let by_size = if self.groups[a].runs.len() <= self.groups[b].runs.len() { [a, b] } else { [b, a] };
        let [smaller, mut larger] = by_size.map(|group| std::mem::take(&mut self.groups[group]));
        larger.runs.extend(smaller.runs);
        larger.components.extend(smaller.components);
        self.groups[a.min(b)] = Group { standing: Standing::Loose(0), ..larger };
    }

    /// Runs alone each loose group that has changed, or that is now waited for much longer.
    fn try_groups(&mut self, patience: u64) -> SearchResult<()> {
        let patience = patience.min(self.longest);
        for number in 0..self.groups.len() {
            let Group { standing: Standing::Loose(tried), runs, .. } = &self.groups[number] else { continue };
            let is_due = *tried < patience && (patience == self.longest || patience / 4 >= *tried);
            if is_due && runs.len() <= LARGEST_GROUP && self.work_left > 0 {
                self.try_group(number, patience)?;
            }
        }
        Ok(())
    }

    fn try_group(&mut self, number: usize, patience: u64) -> SearchResult<()> {
        let mut shape = self.edges.unfold(self.cells_of(number));
        let place = self.orbits.space.normalize(&mut shape);
        let destiny = self.destiny(shape, patience)?;
        self.groups[number].standing = Standing::Loose(if destiny == Destiny::Unknown { patience } else { u64::MAX });
        let Destiny::Cycle { mut start, period } = destiny else { return Ok(()) };
        start.shift(place);
        let Some(folded) = self.edges.fold(start.clone()) else { return Ok(()) };
        if !folded.runs().iter().all(|&run| self.start.holds(run)) {
            return Ok(());
        }

        // The cycle is the group's own if it has all the group's cells, and its other cells are loose groups: sparks.
        let mut members = vec![number];
        for run in folded.runs() {
            runs_in(self.start.runs(), run.rect(), &mut |run| members.push(self.joined.find(self.first_groups[run])));
        }
        members.sort_unstable();
        members.dedup();
        let are_awake = |&member: &usize| matches!(self.groups[member].standing, Standing::Loose(_) | Standing::Whole);
        let population: u64 = members.iter().map(|&member| self.cells_of(member).population()).sum();
        if population != folded.population() || !members.iter().all(are_awake) {
            return Ok(());
        }
        let place = self.orbits.space.normalize(&mut start);
        let Some(orbit) = self.orbits.find_with_period(&start, period)? else { return Ok(()) };
        for &member in &members {
            self.join(number, member);
        }
        let whole = &mut self.groups[members[0]];
        whole.components = vec![Component::new(orbit, &self.orbits[orbit], place)];
        whole.standing = Standing::Whole;
        Ok(())
    }

    fn cells_of(&self, group: usize) -> Shape {
        Shape::from_unsorted(self.groups[group].runs.iter().map(|&run| self.start.runs()[run]).collect())
    }

    /// What a normalized shape comes to alone. The copies of one shape are run once.
    fn destiny(&mut self, shape: Shape, patience: u64) -> SearchResult<Destiny> {
        if let Some((destiny, waited)) = self.destinies.get(&shape)
            && (*waited >= patience || *destiny != Destiny::Unknown)
        {
            return Ok(destiny.clone());
        }
        let (destiny, generations) = self.orbits.destiny(&shape, patience)?;
        // The first generations are all looked at, and the later ones cost the engine much less than a look.
        let looks = generations.min(2 * patience.isqrt()) + generations / 64;
        self.work_left = self.work_left.saturating_sub(looks * (WORK_PER_LOOK + shape.runs().len() as u64 / 4));
        self.destinies.insert(shape, (destiny.clone(), patience));
        Ok(destiny)
    }
}

/// The cells that none of the components has at its time 0.
pub(crate) fn remainder(cells: &Shape, components: &[Component], orbits: &Orbits, edges: &Edges) -> Shape {
    let runs = components.iter().flat_map(|component| component.cells_at(orbits, 0));
    cells.without(&Shape::from_unsorted(runs.flat_map(|run| edges.fold_run(run)).collect()))
}
