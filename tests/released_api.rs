//! Every public item of every release, with its signature and its traits. This file only ever grows.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, AddAssign, RangeInclusive, Sub};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use life::*;
use serde::Serialize;

/// Compiles only if each type has the traits.
macro_rules! have {
    ($($bounds:path),+ => $($type:ty),+) => {{
        fn has<T: $($bounds +)+>() {}
        $(has::<$type>();)+
    }};
}

/// Compiles only if each function has the signature.
macro_rules! signatures {
    ($($function:expr => $signature:ty;)+) => { $(let _: $signature = $function;)+ };
}

#[test]
fn types_keep_their_traits() {
    have!(Clone, Debug, Send, Sync, Unpin, UnwindSafe, RefUnwindSafe =>
        Bounds, Census, CensusRow<'static>, Color, Coloring, Coordinate, Count, Cycle, EngineKind, Error, ErrorKind,
        Framing, Identity, Interrupt, Kind, Life, OutputOptions, Pattern, Point, Rules, Scale, Schedule, Settled, Soup,
        Symmetry, Theme, Topology, Totals);
    have!(Eq => Bounds, Census, Coordinate, Count, Cycle, Framing, Scale, Schedule, Settled, Soup, Totals);
    have!(Copy, Eq =>
        CensusRow<'static>, Color, Coloring, EngineKind, ErrorKind, Kind, Point, Symmetry, Theme, Topology);
    have!(Default => Census, Coloring, Coordinate, Count, EngineKind, Framing, Interrupt, Life, OutputOptions, Point);
    have!(Default => Rules, Symmetry, Theme);
    have!(Display => Color, Coordinate, Count, Error, Kind, Symmetry);
    have!(FromStr<Err = Error> => Color, Count, Framing, Pattern, Scale, Symmetry, Theme, Topology);
    have!(Hash => Bounds, Coordinate, Count, Point);
    have!(Ord => Coordinate, Count);
    have!(PartialEq => Identity);
    have!(Copy => Life, Snapshot<'static>);
    have!(Send, Unpin => Output, Simulation);
    have!(Clone, Send, Sync, Unpin => SoupSearch);
    have!(std::error::Error, From<std::io::Error> => Error);
    have!(From<u64>, From<&'static Count>, PartialEq<u64>, AddAssign<&'static Count> => Count);
    have!(Add<Output = Count> => &'static Count);
    have!(Add<Output = Point>, Sub<Output = Point> => Point);
    have!(From<i64> => Coordinate);
    have!(From<Soup> => Pattern);
    have!(Board => Topology);
    have!(Rule => Life, Arc<Life>, Arc<dyn Rule>);
    have!(View => Output);
}

#[test]
#[expect(clippy::type_complexity, reason = "the signatures are what is tested")]
fn functions_keep_their_signatures() {
    signatures! {
        find_cycle => fn(&Simulation, &Count) -> Result<Option<Cycle>>;
        identify => fn(&Simulation, &Count) -> Result<Identity>;
        parse_rule => fn(&str) -> Result<Arc<dyn Rule>>;
        settle => fn(&Simulation, &Count) -> Result<Option<Settled>>;
        Bounds::new => fn(i64, Coordinate, u64, Count) -> Bounds;
        [Bounds::x, Bounds::y] => [fn(&Bounds) -> Coordinate; 2];
        [Bounds::width, Bounds::height] => [fn(&Bounds) -> &Count; 2];
        Census::of => fn(&Simulation, &Count) -> Result<Census>;
        Census::starts => fn(&Census) -> u64;
        Census::rows => fn(&Census) -> Vec<CensusRow<'_>>;
        Census::merge => fn(&mut Census, &Census);
        CensusRow::apgcode => fn(&CensusRow<'static>) -> &'static str;
        CensusRow::count => fn(&CensusRow<'static>) -> u64;
        CensusRow::name => fn(&CensusRow<'static>) -> Option<&'static str>;
        CensusRow::sample_seed => fn(&CensusRow<'static>) -> Option<u64>;
        Coordinate::to_i64 => fn(&Coordinate) -> Option<i64>;
        Count::to_u64 => fn(&Count) -> Option<u64>;
        Count::to_f64 => fn(&Count) -> f64;
        Count::is_zero => fn(&Count) -> bool;
        [Cycle::start, Cycle::period] => [fn(&Cycle) -> &Count; 2];
        Cycle::displacement => fn(&Cycle) -> Point;
        Error::new => fn(ErrorKind, u8) -> Error;
        Error::kind => fn(&Error) -> ErrorKind;
        Identity::kind => fn(&Identity) -> Kind;
        [Identity::period, Identity::lifespan, Identity::final_population] => [fn(&Identity) -> Option<&Count>; 3];
        [Identity::min_population, Identity::max_population] => [fn(&Identity) -> Option<&Count>; 2];
        Identity::displacement => fn(&Identity) -> Option<Point>;
        Identity::speed => fn(&Identity) -> Option<String>;
        [Identity::apgcode, Identity::name] => [fn(&Identity) -> Option<&str>; 2];
        Identity::heat => fn(&Identity) -> Option<f64>;
        Interrupt::new => fn() -> Interrupt;
        Interrupt::raise => fn(&Interrupt);
        Interrupt::is_raised => fn(&Interrupt) -> bool;
        Output::new => fn(PathBuf, &OutputOptions) -> Result<Output>;
        OutputOptions::with_format => fn(OutputOptions, &str) -> Result<OutputOptions>;
        OutputOptions::with_scale => fn(OutputOptions, Scale) -> OutputOptions;
        OutputOptions::with_delay => fn(OutputOptions, Duration) -> OutputOptions;
        OutputOptions::with_theme => fn(OutputOptions, Theme) -> OutputOptions;
        [OutputOptions::with_alive, OutputOptions::with_dead] => [fn(OutputOptions, Color) -> OutputOptions; 2];
        OutputOptions::with_coloring => fn(OutputOptions, Coloring) -> OutputOptions;
        OutputOptions::with_grid => fn(OutputOptions, bool) -> OutputOptions;
        OutputOptions::with_framing => fn(OutputOptions, Framing) -> OutputOptions;
        OutputOptions::with_margin => fn(OutputOptions, u32) -> OutputOptions;
        OutputOptions::with_threads => fn(OutputOptions, usize) -> OutputOptions;
        OutputOptions::with_memory => fn(OutputOptions, u64) -> OutputOptions;
        Pattern::from_cells => fn(Vec<(Point, State)>) -> Pattern;
        Pattern::read => fn(PathBuf) -> Result<Pattern>;
        Pattern::from_bytes => fn(&[u8]) -> Result<Pattern>;
        Pattern::builtin => fn(&str) -> Option<Pattern>;
        [Pattern::name, Pattern::rule] => [fn(&Pattern) -> Option<&str>; 2];
        Pattern::warnings => fn(&Pattern) -> &[String];
        Pattern::generation => fn(&Pattern) -> &Count;
        Pattern::population => fn(&Pattern) -> Count;
        Pattern::bounds => fn(&Pattern) -> Option<Bounds>;
        Pattern::at => fn(&Pattern, i64, Coordinate) -> Pattern;
        Pattern::placed_on => fn(&Pattern, &dyn Board) -> Result<Pattern>;
        Rules::with_folder => fn(Rules, String) -> Rules;
        Rules::find => fn(&Rules, &str) -> Result<Arc<dyn Rule>>;
        Scale::pixels_per_cell => fn(u32) -> Scale;
        Scale::cells_per_pixel => fn(u64) -> Scale;
        Schedule::new => fn(u64) -> Schedule;
        [Schedule::starting_at, Schedule::every] => [fn(Schedule, Count) -> Schedule; 2];
        Schedule::frames => fn(&Schedule) -> Count;
        [Settled::generations, Settled::period, Settled::population] => [fn(&Settled) -> &Count; 3];
        Simulation::new => fn(Topology, Arc<dyn Rule>, Soup) -> Result<Simulation>;
        Simulation::with_engine => fn(Simulation, EngineKind) -> Simulation;
        Simulation::with_threads => fn(Simulation, usize) -> Simulation;
        Simulation::with_memory => fn(Simulation, u64) -> Simulation;
        Simulation::with_interrupt => fn(Simulation, Interrupt) -> Simulation;
        Simulation::with_progress => fn(Simulation, fn(&Count)) -> Simulation;
        Simulation::fork => fn(&Simulation) -> Simulation;
        Simulation::snapshot => fn(&Simulation) -> Snapshot<'_>;
        Simulation::describe_engine => fn(&Simulation) -> Option<String>;
        Simulation::advance => fn(&mut Simulation, u64) -> Result<()>;
        Simulation::run => fn(&mut Simulation, &Schedule, &mut [&mut dyn View]) -> Result<()>;
        Snapshot::generation => for<'a> fn(&'a Snapshot<'static>) -> &'a Count;
        Snapshot::population => fn(&Snapshot<'static>) -> Count;
        [Snapshot::bounds, Snapshot::board] => [fn(&Snapshot<'static>) -> Option<Bounds>; 2];
        Snapshot::state => fn(&Snapshot<'static>, Point) -> State;
        Snapshot::states => fn(&Snapshot<'static>, &Bounds) -> Result<Vec<State>>;
        Snapshot::to_pattern => fn(&Snapshot<'static>) -> Pattern;
        Soup::new => fn(u64, u64, u64) -> Soup;
        Soup::density => fn(Soup, f64) -> Soup;
        Soup::symmetry => fn(Soup, Symmetry) -> Soup;
        SoupSearch::new => fn(Life, Soup) -> SoupSearch;
        [SoupSearch::with_limit, SoupSearch::with_memory] => [fn(SoupSearch, u64) -> SoupSearch; 2];
        SoupSearch::with_threads => fn(SoupSearch, usize) -> SoupSearch;
        SoupSearch::with_interrupt => fn(SoupSearch, Interrupt) -> SoupSearch;
        SoupSearch::with_progress => fn(SoupSearch, fn(u64)) -> SoupSearch;
        SoupSearch::soup => fn(&SoupSearch, u64) -> Soup;
        SoupSearch::run => fn(&SoupSearch, std::ops::Range<u64>) -> Result<Census>;
        || Symmetry::all().collect() => fn() -> Vec<Symmetry>;
        Symmetry::soup_size => fn(&Symmetry) -> (u64, u64);
        Topology::unbounded => fn() -> Topology;
        [Topology::plane, Topology::torus, Topology::klein, Topology::cross] => [fn(u64, u64) -> Topology; 4];
        Topology::sphere => fn(u64) -> Topology;
        Totals::new => fn(Vec<i32>, Vec<RangeInclusive<i32>>, Vec<RangeInclusive<i32>>) -> Totals;
    }
}

#[test]
fn constants_and_variants_keep_their_values() {
    const ITEMS: (Point, Color, Count, [Point; 8]) = (Point::new(1, 2), Color::rgb(1, 2, 3), Count::ZERO, MOORE);
    let (Point { x, y }, color, zero, moore) = ITEMS;
    assert_eq!(
        (x, y, color.to_string(), zero.to_u64(), moore[1]),
        (1, 2, "#010203".into(), Some(0), Point::new(0, -1))
    );
    let _: Result<State, u8> = Ok::<u8, _>(0);

    let numbered = |numbers: &[isize]| assert!(numbers.iter().copied().eq(0..numbers.len() as isize), "{numbers:?}");
    numbered(&[Coloring::State, Coloring::Age, Coloring::Trail, Coloring::Change].map(|kind| kind as isize));
    use EngineKind::{Auto, Dense, HashLife, Reference, Sparse};
    numbered(&[Auto, Dense, Sparse, HashLife, Reference].map(|kind| kind as isize));
    use ErrorKind::{ClosedPipe, Input, Io, Limit, Usage};
    numbered(&[Input, Usage, Limit, Io, ClosedPipe].map(|kind| kind as isize));
    use Kind::{Dies, Gun, Oscillator, Puffer, Settles, Spaceship, StillLife, Unknown};
    numbered(&[StillLife, Oscillator, Spaceship, Settles, Dies, Gun, Puffer, Unknown].map(|kind| kind as isize));
    let framings = [Framing::Fit, Framing::Follow, Framing::Window(Bounds::new(0, 0, 1, 1))];
    assert_eq!(framings, ["fit", "follow", "0,0,1,1"].map(|text| text.parse().unwrap()));
}

/// Implements only what the three traits have always required.
struct Least;

impl Board for Least {
    fn width(&self) -> Option<u64> {
        Some(4)
    }

    fn height(&self) -> Option<u64> {
        Some(4)
    }

    fn wrap(&self, _: Point) -> Option<Point> {
        None
    }
}

impl Rule for Least {
    fn name(&self) -> String {
        "Least".into()
    }

    fn next(&self, cell: State, _: &[State]) -> State {
        cell
    }
}

impl View for Least {
    fn show(&mut self, _: &Snapshot<'_>) -> Result<()> {
        Ok(())
    }
}

#[test]
fn traits_keep_their_defaults() {
    let (board, rule, view): (&dyn Board, &dyn Rule, &mut dyn View) = (&Least, &Least, &mut Least);
    assert_eq!(board.suffix(), None::<String>);
    assert_eq!((rule.states(), rule.neighborhood(), rule.decays()), (2_usize, &MOORE[..], false));
    assert_eq!((rule.totals(), rule.color(1)), (None::<&Totals>, None::<[u8; 3]>));
    assert_eq!((rule.keeps_history(), rule.is_multistate(), rule.lattice()), (false, false, Lattice::Square));
    assert_eq!((rule.fingerprint(), view.wants_changes()), (None::<String>, false));
    view.set_window(Bounds::new(0, 0, 1, 1));
    assert_eq!((view.wants_every_frame(), view.lead_in(), view.wants_preview()), (true, 0_u64, false));

    let mut simulation = Simulation::new(Least, Least, Soup::new(1, 4, 4)).unwrap();
    view.begin(&simulation.snapshot(), &Count::ZERO)
        .and(view.preview(&simulation.snapshot()))
        .and(view.finish())
        .unwrap();
    simulation.run(&Schedule::new(3), &mut [view]).unwrap();
    assert_eq!(*simulation.snapshot().generation(), 3);
}

#[test]
fn types_since_the_first_release_keep_their_traits() {
    have!(Clone, Copy, Debug, Default, Eq, Send, Sync => CellShape, Paste, Lattice, StopCondition);
    have!(Clone, Copy, Debug, Eq, Display, FromStr<Err = Error>, Send, Sync, Serialize => Shard);
    have!(Clone, Copy, Debug, Eq, FromStr<Err = Error>, Send, Sync =>
        DensityRange, SweepRange, TopologyKind, Marks, Format);
    have!(Clone, Copy, Debug, Eq, Send, Sync =>
        PatternFormat, ReadAs, TableFormat, BuiltinPattern, Flip, Rotation, NamedRule);
    have!(Clone, Copy, Debug, PartialEq, Send, Sync => Progress);
    have!(Clone, Copy, Debug, Send, Sync, Serialize => IdentityRow<'static>);
    have!(Clone, Debug, Default, Eq, Send, Sync => End);
    have!(Clone, Debug, Default, PartialEq, Send, Sync => ReadOptions);
    have!(Clone, Debug, Default, PartialEq, Send, Sync, Serialize => SweepRow);
    have!(Clone, Debug, Eq, Display, Send, Sync => Notice);
    have!(Clone, Debug, Eq, Send, Sync => Cause, Changes, Difference);
    have!(Clone, Debug, Eq, Send, Sync, Serialize => ObjectCount);
    have!(Clone, Debug, Send, Sync => SweepSummary, Budget, ArrayStepper, TableOutput, Comparison, Configuration, Part);
    have!(Clone, Default, Send, Sync => RunBuilder);
    have!(Clone, Send, Sync => SweepBuilder);
    have!(Debug, Send => Frames, Run);
    have!(Send, Sync => SoupCensus, Sweep, Screen, Table);
    have!(Iterator => Frames);
    have!(From<u64>, From<RangeInclusive<u64>> => SweepRange);
    have!(FromStr<Err = Error> => Coloring, Coordinate, EngineKind);
    have!(Serialize => Bounds, CensusRow<'static>, Coordinate, Count);
    have!(View => Output<Vec<u8>>);
}

#[test]
#[expect(clippy::type_complexity, reason = "the signatures are what is tested")]
fn functions_since_the_first_release_keep_their_signatures() {
    signatures! {
        ArrayStepper::with_interrupt => fn(ArrayStepper, Interrupt) -> ArrayStepper;
        ArrayStepper::rule => fn(&ArrayStepper) -> &dyn Rule;
        ArrayStepper::is_brief => fn(&ArrayStepper, usize, &Count) -> bool;
        ArrayStepper::step => fn(&ArrayStepper, &[u8], &mut [u8], u64) -> Result<()>;
        Bounds::grown => fn(&Bounds, u32) -> Bounds;
        Bounds::union => fn(&Bounds, &Bounds) -> Bounds;
        Budget::process => fn() -> Budget;
        Budget::new => fn(u64) -> Budget;
        Budget::limit => fn(&Budget) -> u64;
        Budget::set_limit => fn(&Budget, u64);
        || BuiltinPattern::all().collect() => fn() -> Vec<BuiltinPattern>;
        [BuiltinPattern::name, BuiltinPattern::description] => [fn(&BuiltinPattern) -> &'static str; 2];
        BuiltinPattern::discoverer => fn(&BuiltinPattern) -> Option<&'static str>;
        BuiltinPattern::mentions => fn(&BuiltinPattern, &str) -> bool;
        CellShape::ALL => &[CellShape];
        CellShape::name => fn(CellShape) -> &'static str;
        Census::write => fn(&Census, &TableOutput) -> Result<()>;
        CensusRow::sample_seeds => fn(&CensusRow<'static>) -> Vec<String>;
        Coloring::ALL => &[Coloring];
        Coloring::name => fn(Coloring) -> &'static str;
        [Comparison::new, Comparison::anywhere] => [fn(&Pattern, &Pattern) -> Result<Comparison>; 2];
        Comparison::count => fn(&Comparison) -> Count;
        Comparison::frames => fn(&Comparison) -> Option<&[Bounds; 2]>;
        Comparison::first => fn(&Comparison, usize) -> Result<Vec<Difference>>;
        Configuration::pattern => fn(&Configuration) -> &Pattern;
        Configuration::rule => fn(&Configuration) -> &str;
        Configuration::rule_folder => fn(&Configuration) -> Option<&Path>;
        Configuration::board => fn(&Configuration) -> Option<Bounds>;
        Configuration::changed => fn(&Configuration, fn(Part) -> Part) -> Result<Configuration>;
        [Configuration::at, Configuration::shifted] => [fn(&Configuration, i64, i64) -> Result<Configuration>; 2];
        Configuration::pasted => fn(&Configuration, &Configuration, Paste) -> Result<Configuration>;
        Count::ZERO => Count;
        Count::saturating_sub => fn(&Count, &Count) -> Count;
        EngineKind::ALL => &[EngineKind];
        EngineKind::name => fn(EngineKind) -> &'static str;
        Error::cause => fn(&Error) -> Option<&Cause>;
        Error::io_kind => fn(&Error) -> Option<std::io::ErrorKind>;
        Error::file => fn(&Error) -> Option<&str>;
        Error::line => fn(&Error) -> Option<usize>;
        Error::others => fn(&Error) -> &[Error];
        Error::in_file => fn(Error, u8) -> Error;
        Error::without_file => fn(Error) -> Error;
        Flip::ALL => &[Flip];
        Flip::name => fn(Flip) -> &'static str;
        Format::TERMINAL => Format;
        || Format::all().collect() => fn() -> Vec<Format>;
        Format::name => fn(Format) -> &'static str;
        Format::holds_every_frame => fn(Format) -> bool;
        Identity::population => fn(&Identity) -> &Count;
        Identity::bounding_box => fn(&Identity) -> (&Count, &Count);
        Identity::envelope => fn(&Identity) -> Option<(u64, u64)>;
        [Identity::modulus, Identity::rotor, Identity::stator] => [fn(&Identity) -> Option<u64>; 3];
        [Identity::volatility, Identity::strict_volatility] => [fn(&Identity) -> Option<f64>; 2];
        [Identity::rule_range, Identity::isotropic_rule_range] => [fn(&Identity) -> Option<(&str, &str)>; 2];
        [Identity::emits, Identity::ash] => [fn(&Identity) -> Option<&[ObjectCount]>; 2];
        IdentityRow::COLUMNS => &[&str];
        IdentityRow::new => fn(&'static str, &'static Result<Identity>) -> IdentityRow<'static>;
        Interrupt::cancel => fn(&Interrupt);
        Marks::new => fn(char, char) -> Result<Marks>;
        || NamedRule::all().collect() => fn() -> Vec<NamedRule>;
        Notice::is_warning => fn(&Notice) -> bool;
        Notice::cause => fn(&Notice) -> Option<&Cause>;
        ObjectCount::apgcode => fn(&ObjectCount) -> &str;
        ObjectCount::name => fn(&ObjectCount) -> Option<&str>;
        ObjectCount::count => fn(&ObjectCount) -> u64;
        Output::to_writer => fn(Vec<u8>, Format, &OutputOptions) -> Result<Output<Vec<u8>>>;
        Output::into_writer => fn(Output<Vec<u8>>) -> Vec<u8>;
        Output::format => fn(&Output) -> Format;
        OutputOptions::with_default_format => fn(OutputOptions, Format) -> OutputOptions;
        OutputOptions::with_size => fn(OutputOptions, u32, u32) -> OutputOptions;
        OutputOptions::with_label => fn(OutputOptions, String) -> OutputOptions;
        [OutputOptions::with_plot, OutputOptions::with_transparency] => [fn(OutputOptions, bool) -> OutputOptions; 2];
        OutputOptions::with_changes => fn(OutputOptions, bool) -> OutputOptions;
        [OutputOptions::with_sheet, OutputOptions::with_gap] => [fn(OutputOptions, u32) -> OutputOptions; 2];
        OutputOptions::with_hold => fn(OutputOptions, Duration, Duration) -> OutputOptions;
        OutputOptions::with_cell_shape => fn(OutputOptions, CellShape) -> OutputOptions;
        OutputOptions::with_marks => fn(OutputOptions, Marks) -> OutputOptions;
        Part::new => fn(Pattern) -> Part;
        [Part::named, Part::text] => [fn(String) -> Part; 2];
        Part::read_options => fn(Part, ReadOptions) -> Part;
        Part::invert => fn(Part) -> Part;
        Part::crop => fn(Part, Bounds) -> Part;
        Part::phase => fn(Part, u64) -> Part;
        Part::flip => fn(Part, Flip) -> Part;
        Part::rotate => fn(Part, Rotation) -> Part;
        Part::at => fn(Part, Point) -> Part;
        Part::paste => fn(Part, Paste) -> Part;
        Paste::ALL => &[Paste];
        Paste::name => fn(Paste) -> &'static str;
        Pattern::read_with => fn(PathBuf, &ReadOptions) -> Result<Pattern>;
        [Pattern::open, Pattern::from_text] => [fn(&str) -> Result<Pattern>; 2];
        Pattern::open_with => fn(&str, &ReadOptions) -> Result<Pattern>;
        Pattern::from_bytes_with => fn(&[u8], &ReadOptions) -> Result<Pattern>;
        Pattern::write => fn(&Pattern, PatternFormat, Vec<u8>) -> Result<()>;
        Pattern::to_rle => fn(&Pattern) -> Result<String>;
        Pattern::states => fn(&Pattern, &Bounds) -> Result<Vec<State>>;
        Pattern::coordinates => fn(&Pattern) -> Result<Vec<[i64; 2]>>;
        Pattern::flipped => fn(&Pattern, Flip) -> Result<Pattern>;
        Pattern::rotated => fn(&Pattern, Rotation) -> Result<Pattern>;
        Pattern::inverted => fn(&Pattern) -> Result<Pattern>;
        Pattern::cropped => fn(&Pattern, &Bounds) -> Result<Pattern>;
        Pattern::pasted => fn(&Pattern, &Pattern, Paste) -> Result<Pattern>;
        Pattern::same_cells => fn(&Pattern, &Pattern) -> Result<bool>;
        Pattern::cells_hash => fn(&Pattern) -> u64;
        Pattern::from_states => fn(usize, &[State]) -> Result<Pattern>;
        |of| Ok(Pattern::cells(of)?.collect()) => fn(&Pattern) -> Result<Vec<(Point, State)>>;
        Pattern::frame => fn(&Pattern) -> Option<Bounds>;
        ReadAs::ALL => &[ReadAs];
        ReadAs::name => fn(ReadAs) -> &'static str;
        ReadOptions::with_folder => fn(ReadOptions, PathBuf) -> ReadOptions;
        ReadOptions::with_format => fn(ReadOptions, ReadAs) -> ReadOptions;
        ReadOptions::with_marks => fn(ReadOptions, Marks) -> ReadOptions;
        ReadOptions::with_width => fn(ReadOptions, u32) -> ReadOptions;
        ReadOptions::with_threshold => fn(ReadOptions, f64) -> ReadOptions;
        ReadOptions::with_dither => fn(ReadOptions) -> ReadOptions;
        Rotation::ALL => &[Rotation];
        Rotation::name => fn(Rotation) -> &'static str;
        Run::builder => fn() -> RunBuilder;
        Run::simulation => fn(&Run) -> &Simulation;
        Run::execute => fn(&mut Run) -> Result<End>;
        Run::execute_with => fn(&mut Run, &mut [&mut dyn View]) -> Result<End>;
        RunBuilder::census => fn(&RunBuilder) -> Result<Census>;
        RunBuilder::census_of_each => fn(&RunBuilder, fn(Error)) -> Result<Census>;
        RunBuilder::soup_search => fn(&RunBuilder) -> Result<SoupSearch>;
        RunBuilder::pattern => fn(RunBuilder, Pattern) -> RunBuilder;
        [RunBuilder::pattern_named, RunBuilder::hashsoup] => [fn(RunBuilder, String) -> RunBuilder; 2];
        RunBuilder::rule => fn(RunBuilder, String) -> RunBuilder;
        RunBuilder::part => fn(RunBuilder, Part) -> RunBuilder;
        RunBuilder::read_options => fn(RunBuilder, ReadOptions) -> RunBuilder;
        RunBuilder::framed => fn(RunBuilder, bool) -> RunBuilder;
        RunBuilder::at => fn(RunBuilder, Point) -> RunBuilder;
        [RunBuilder::seed, RunBuilder::width, RunBuilder::height] => [fn(RunBuilder, u64) -> RunBuilder; 3];
        [RunBuilder::generations, RunBuilder::starting_at, RunBuilder::every] => [fn(RunBuilder, u64) -> RunBuilder; 3];
        [RunBuilder::samples, RunBuilder::threads] => [fn(RunBuilder, usize) -> RunBuilder; 2];
        RunBuilder::density => fn(RunBuilder, f64) -> RunBuilder;
        [RunBuilder::soup_size, RunBuilder::size] => [fn(RunBuilder, u64, u64) -> RunBuilder; 2];
        RunBuilder::symmetry => fn(RunBuilder, Symmetry) -> RunBuilder;
        RunBuilder::own_rule => fn(RunBuilder, Life) -> RunBuilder;
        [RunBuilder::rule_folder, RunBuilder::output] => [fn(RunBuilder, PathBuf) -> RunBuilder; 2];
        RunBuilder::topology => fn(RunBuilder, TopologyKind) -> RunBuilder;
        RunBuilder::until => fn(RunBuilder, StopCondition) -> RunBuilder;
        RunBuilder::engine => fn(RunBuilder, EngineKind) -> RunBuilder;
        RunBuilder::budget => fn(RunBuilder, Budget) -> RunBuilder;
        RunBuilder::interrupt => fn(RunBuilder, Interrupt) -> RunBuilder;
        RunBuilder::output_options => fn(RunBuilder, OutputOptions) -> RunBuilder;
        RunBuilder::on_notice => fn(RunBuilder, fn(&Notice)) -> RunBuilder;
        RunBuilder::on_progress => fn(RunBuilder, fn(&Progress)) -> RunBuilder;
        RunBuilder::configuration => fn(&RunBuilder) -> Result<Configuration>;
        RunBuilder::build => fn(&RunBuilder) -> Result<Run>;
        RunBuilder::frames => fn(&RunBuilder) -> Result<Frames>;
        RunBuilder::simulation => fn(&RunBuilder) -> Result<Simulation>;
        RunBuilder::identify => fn(&RunBuilder) -> Result<Identity>;
        RunBuilder::read_patterns => fn(RunBuilder) -> Result<RunBuilder>;
        RunBuilder::array_stepper => fn(&RunBuilder) -> Result<ArrayStepper>;
        Screen::new => fn(&OutputOptions) -> Screen;
        Screen::set_window => fn(&mut Screen, Bounds);
        Screen::draw => fn(&mut Screen, &Snapshot<'_>) -> Result<String>;
        Shards::open => fn(&[PathBuf]) -> Result<Shards>;
        Shards::is_census => fn(&Shards) -> bool;
        Shards::merge_sweep => fn(Shards, &TableOutput, &Interrupt, fn(&Progress)) -> Result<SweepSummary>;
        Shards::merge_census => fn(Shards) -> Result<Census>;
        Simulation::open => fn(&str) -> Result<Simulation>;
        Snapshot::changes => for<'a> fn(&'a Snapshot<'static>) -> Option<&'a Changes>;
        |of| Ok(Snapshot::cells(of)?.collect()) => fn(&Snapshot<'static>) -> Result<Vec<(Point, State)>>;
        Soup::hashed => fn(&str, Symmetry) -> Soup;
        SoupCensus::new => fn(&RunBuilder, u64, Option<Shard>, PathBuf, Option<TableFormat>) -> Result<SoupCensus>;
        SoupCensus::resume => fn(&RunBuilder, u64, Option<Shard>, PathBuf, Option<TableFormat>) -> Result<SoupCensus>;
        SoupCensus::count => fn(&SoupCensus) -> Result<Census>;
        SoupCensus::write => fn(&SoupCensus, &Census) -> Result<()>;
        SoupCensus::journal => fn(&SoupCensus) -> Option<&Path>;
        SoupSearch::hashed => fn(Life, &str, Symmetry) -> SoupSearch;
        SoupSearch::with_samples => fn(SoupSearch, usize) -> SoupSearch;
        SoupSearch::seed => fn(&SoupSearch) -> u64;
        Sweep::builder => fn(RunBuilder) -> SweepBuilder;
        Sweep::rows => fn(&Sweep) -> Result<Vec<SweepRow>>;
        Sweep::execute => fn(&Sweep) -> Result<SweepSummary>;
        Sweep::journal => fn(&Sweep) -> Option<&Path>;
        [SweepBuilder::pattern, SweepBuilder::rule] => [fn(SweepBuilder, String) -> SweepBuilder; 2];
        SweepBuilder::render => fn(SweepBuilder, String) -> SweepBuilder;
        [SweepBuilder::widths, SweepBuilder::seeds] => [fn(SweepBuilder, u64) -> SweepBuilder; 2];
        SweepBuilder::densities => fn(SweepBuilder, DensityRange) -> SweepBuilder;
        SweepBuilder::output => fn(SweepBuilder, PathBuf, Option<TableFormat>) -> SweepBuilder;
        SweepBuilder::shard => fn(SweepBuilder, Shard) -> SweepBuilder;
        SweepBuilder::resume => fn(SweepBuilder, bool) -> SweepBuilder;
        SweepBuilder::build => fn(&SweepBuilder) -> Result<Sweep>;
        [SweepSummary::total, SweepSummary::finished] => [fn(&SweepSummary) -> u64; 2];
        SweepSummary::into_result => fn(SweepSummary) -> Result<()>;
        Table::push => fn(&mut Table, &u8) -> Result<()>;
        Table::flush => fn(&mut Table) -> Result<()>;
        Table::finish => fn(Table) -> Result<()>;
        TableFormat::ALL => &[TableFormat];
        TableFormat::name => fn(TableFormat) -> &'static str;
        TableOutput::new => fn(PathBuf, Option<TableFormat>) -> Result<TableOutput>;
        TableOutput::create => fn(&TableOutput, &'static [&'static str]) -> Result<Table>;
        || Theme::all().collect() => fn() -> Vec<Theme>;
        [Theme::name, Theme::description] => [fn(&Theme) -> &'static str; 2];
        Topology::kind => fn(&Topology) -> TopologyKind;
        TopologyKind::ALL => &[TopologyKind];
        TopologyKind::name => fn(TopologyKind) -> &'static str;
        [abandon_outputs, fit_allocator_to_budget] => [fn(); 2];
        default_threads => fn() -> usize;
        expand_folders => fn(&[String]) -> Result<Vec<String>>;
    }
}

/// Compiles only if the variants and fields are there.
#[test]
#[expect(clippy::type_complexity, reason = "the types are what is tested")]
fn variants_and_fields_since_the_first_release_stay() {
    let _: fn(
        SweepRow,
    ) -> (
        u64,
        Option<String>,
        Option<String>,
        Option<u64>,
        Option<u64>,
        Option<String>,
        Option<f64>,
        Option<u64>,
        Option<Count>,
        Option<Count>,
        Option<bool>,
        Option<Count>,
        Option<String>,
        Option<Count>,
        Option<Count>,
    ) = |it| {
        (
            it.index,
            it.pattern,
            it.rule,
            it.width,
            it.height,
            it.topology,
            it.density,
            it.seed,
            it.generation,
            it.population,
            it.stable,
            it.period,
            it.error,
            it.births,
            it.deaths,
        )
    };
    let _ = |value: TopologyKind| {
        use TopologyKind::*;
        matches!(value, Plane | Torus | Klein | Cross | Sphere | Unbounded)
    };
    let _ = |value: Cause| {
        use Cause::*;
        matches!(
            value,
            Memory { needed: _, allowed: _ }
                | MemoryRefused
                | UnsuitableEngine { suitable: _ }
                | Interrupted
                | ForeignState { index: _ }
                | UnknownPattern
                | UnknownRule
                | RuleAsPath(_)
                | RuleFileAsPattern
                | AmbiguousFormat
                | AmbiguousMarks
                | DeadColorGuessed
                | ThresholdGuessed
                | RulesDiffer
                | FrameIgnored
                | NeedsFiniteBoard
                | NeedsUnboundedBoard
                | SizedUnboundedBoard
                | SphereNotSquare
                | BoardConflict { setting: _ }
                | FileTopologyIgnored { topology: _ }
                | SoupTooLarge
                | SeedDrawn(_)
                | NeedsSeed
                | SeedIgnored
                | FirstFrameAfterEnd
                | NoCycle
                | UnevenLoop
                | MovingLoop
                | UnknownFormat
                | FormatIgnored
                | SettingUnused { setting: _ }
                | WriteInterrupted
                | TooManyFrames
                | PictureTooLarge { is_scaled: _ }
                | UnsupportedDelay
                | NotAJournal
                | OtherJob { setting: _ }
                | JournalSetAside { journal: _, aside: _ }
                | NotAShard
                | IncompleteShard
        )
    };
    let _ = |value: PatternFormat| {
        use PatternFormat::*;
        matches!(value, Rle | Plaintext | Life106 | Macrocell)
    };
    let _ = |value: ReadAs| {
        use ReadAs::*;
        matches!(value, Matrix | Coordinates)
    };
    let _: fn(Progress) -> (f64, f64, &'static str) = |it| (it.done, it.total, it.unit);
    let _ = |value: CellShape| {
        use CellShape::*;
        matches!(value, Square | Circle | Hex | Triangle)
    };
    let _: fn(Changes) -> (Count, Count) = |it| (it.births, it.deaths);
    let _ = |value: End| {
        use End::*;
        matches!(
            value,
            Generation | Stable { generation: _, period: _ } | NotStable | Loop { period: _, displacement: _ }
        )
    };
    let _ = |value: TableFormat| {
        use TableFormat::*;
        matches!(value, Csv | Jsonl)
    };
    let _: fn(Difference) -> (Coordinate, Coordinate, [State; 2]) = |it| (it.x, it.y, it.states);
    let _ = |value: Flip| {
        use Flip::*;
        matches!(value, X | Y)
    };
    let _ = |value: Paste| {
        use Paste::*;
        matches!(value, Or | Xor | And | Subtract)
    };
    let _ = |value: Rotation| {
        use Rotation::*;
        matches!(value, Quarter | Half | ThreeQuarters)
    };
    let _ = |value: Lattice| {
        use Lattice::*;
        matches!(value, Square | Hexagonal | Triangular)
    };
    let _: fn(NamedRule) -> (&'static str, &'static str, &'static str) = |it| (it.name, it.notation, it.description);
    let _ = |value: StopCondition| {
        use StopCondition::*;
        matches!(value, Generation | Stable | Loop)
    };
    assert_eq!([Framing::Core, Framing::Zoom], ["core", "zoom"].map(|text| text.parse().unwrap()));
}
