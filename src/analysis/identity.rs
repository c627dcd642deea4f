//! The answer to what a pattern is, and its form as a row of a table.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::objects::catalog::ObjectCount;
use super::objects::phases::{Phases, Rotor};
use super::period::orbit::Velocity;
use crate::base::geometry::Point;
use crate::base::{Count, Result};
use crate::pattern::Symmetry;
use crate::pattern::names::common_name;
use crate::simulation::Snapshot;

/// The sort of thing that a pattern is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// It never changes.
    StillLife,
    /// It comes back in the same place.
    Oscillator,
    /// It comes back in another place.
    Spaceship,
    /// It becomes still lifes, oscillators and spaceships that never meet.
    Settles,
    /// Nothing is left of it.
    Dies,
    /// It grows steadily from a source that stays put.
    Gun,
    /// It grows steadily from a source that moves. Rakes and wickstretchers are among these.
    Puffer,
    /// It was not seen to be any of the others within the limit.
    Unknown,
    /// It does not repeat alone as it does among the other cells. Only an [`Object`](crate::Object) is of this kind.
    Active,
}

/// What [`identify`](crate::identify) found. What does not apply to the kind is `None`.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub(super) kind: Kind,
    pub(super) period: Option<Count>,
    pub(super) displacement: Option<Point>,
    pub(super) population: Count,
    pub(super) bounding_box: (Count, Count),
    pub(super) phases: Option<Phases>,
    pub(super) lifespan: Option<Count>,
    pub(super) final_population: Option<Count>,
    /// What it leaves if it has a lifespan, and otherwise what it emits.
    pub(super) objects: Option<Vec<ObjectCount>>,
    /// The pattern's name, if its apgcode does not tell it.
    pub(super) own_name: Option<String>,
    pub(super) symmetry: Option<Symmetry>,
    pub(super) reason: Option<String>,
}

impl Identity {
    /// All that is known without running the pattern.
    pub(super) fn unknown(start: Snapshot<'_>) -> Self {
        Self {
            kind: Kind::Unknown,
            period: None,
            displacement: None,
            population: start.population(),
            bounding_box: start.bounds().map(|bounds| (bounds.width, bounds.height)).unwrap_or_default(),
            phases: None,
            lifespan: None,
            final_population: None,
            objects: None,
            own_name: None,
            symmetry: None,
            reason: None,
        }
    }

    /// The sort of thing that it is.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Why the kind is [unknown](Kind::Unknown): the limit that was met, for people to read.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The symmetry of the start, on a square lattice and with up to 2^20 cells.
    pub fn symmetry(&self) -> Option<Symmetry> {
        self.symmetry
    }

    /// The period of the pattern itself, of a gun's or puffer's source, or of what stays once it
    /// has settled.
    pub fn period(&self) -> Option<&Count> {
        self.period.as_ref()
    }

    /// How far the pattern or its source moves in one period.
    pub fn displacement(&self) -> Option<Point> {
        self.displacement
    }

    /// The speed of what moves, in lowest terms: `c/4 diagonal`, `2c/5 orthogonal` or
    /// `(2,1)c/6 oblique`.
    pub fn speed(&self) -> Option<String> {
        let displacement = self.displacement.filter(|displacement| *displacement != Point::default())?;
        let Velocity { right, down, generations } = Velocity::new(displacement, self.period.as_ref()?.to_u64()?);
        let long = right.abs().max(down.abs());
        let short = right.abs().min(down.abs());
        let straight = if long == 1 { String::new() } else { long.to_string() };
        let (cells, direction) = match short {
            0 => (straight, "orthogonal"),
            _ if short == long => (straight, "diagonal"),
            _ => (format!("({long},{short})"), "oblique"),
        };
        let per = if generations == 1 { String::new() } else { format!("/{generations}") };
        Some(format!("{cells}c{per} {direction}"))
    }

    /// Catagolue's code for a still life, oscillator or spaceship in unbounded space, with two states or those of
    /// Generations.
    pub fn apgcode(&self) -> Option<&str> {
        self.phases.as_ref()?.apgcode.as_deref()
    }

    /// The object's name in a user's folder, or else its common name.
    pub fn name(&self) -> Option<&str> {
        self.own_name.as_deref().or_else(|| self.apgcode().and_then(common_name))
    }

    /// The fewest cells in any phase.
    pub fn min_population(&self) -> Option<&Count> {
        Some(&self.phases.as_ref()?.min_population)
    }

    /// The most cells in any phase.
    pub fn max_population(&self) -> Option<&Count> {
        Some(&self.phases.as_ref()?.max_population)
    }

    /// The mean of births plus deaths in a generation.
    pub fn heat(&self) -> Option<f64> {
        Some(self.phases.as_ref()?.heat)
    }

    /// How many cells the start has.
    pub fn population(&self) -> &Count {
        &self.population
    }

    /// The width and height of the start.
    pub fn bounding_box(&self) -> (&Count, &Count) {
        (&self.bounding_box.0, &self.bounding_box.1)
    }

    /// The width and height around all phases of an oscillator, or the greatest that any phase of a spaceship has.
    pub fn envelope(&self) -> Option<(u64, u64)> {
        Some(self.phases.as_ref().filter(|_| self.kind != Kind::StillLife)?.envelope)
    }

    /// LifeWiki's mod: the fewest generations after which it is back in any orientation and place.
    pub fn modulus(&self) -> Option<u64> {
        Some(self.phases.as_ref()?.modulus)
    }

    /// How many cells of an oscillator change.
    pub fn rotor(&self) -> Option<u64> {
        Some(self.phases.as_ref()?.rotor?.changing)
    }

    /// How many cells of an oscillator always live.
    pub fn stator(&self) -> Option<u64> {
        Some(self.phases.as_ref()?.rotor?.stator)
    }

    /// The rotor's share of rotor and stator.
    pub fn volatility(&self) -> Option<f64> {
        self.share(|rotor| rotor.changing)
    }

    /// The share of rotor and stator that oscillates at the whole period.
    pub fn strict_volatility(&self) -> Option<f64> {
        self.share(|rotor| rotor.at_full_period)
    }

    fn share(&self, cells: fn(Rotor) -> u64) -> Option<f64> {
        let rotor = self.phases.as_ref()?.rotor?;
        Some(cells(rotor) as f64 / (rotor.changing + rotor.stator) as f64)
    }

    /// For a pattern of a B/S rule, the B/S rules with the fewest and with the most conditions under which it does just
    /// the same.
    ///
    /// ```
    /// let glider = life::Run::builder().pattern_named("glider").identify()?;
    /// assert_eq!(glider.rule_range(), Some(("B3/S23", "B3678/S0235678")));
    /// # Ok::<(), life::Error>(())
    /// ```
    pub fn rule_range(&self) -> Option<(&str, &str)> {
        let [least, most] = self.phases.as_ref()?.rule_range.as_ref()?;
        Some((least, most))
    }

    /// As [`Identity::rule_range`] in Hensel's letters, and also under an isotropic rule.
    pub fn isotropic_rule_range(&self) -> Option<(&str, &str)> {
        let [least, most] = self.phases.as_ref()?.isotropic_rule_range.as_ref()?;
        Some((least, most))
    }

    /// The spaceships that a gun or a puffer adds in each period, commonest first.
    pub fn emits(&self) -> Option<&[ObjectCount]> {
        self.objects.as_deref().filter(|_| self.lifespan.is_none())
    }

    /// What it leaves when it settles, escaping spaceships included, commonest first.
    pub fn ash(&self) -> Option<&[ObjectCount]> {
        self.objects.as_deref().filter(|_| self.lifespan.is_some())
    }

    /// How many generations it takes to settle or die.
    pub fn lifespan(&self) -> Option<&Count> {
        self.lifespan.as_ref()
    }

    /// The population at the end of the lifespan.
    pub fn final_population(&self) -> Option<&Count> {
        self.final_population.as_ref()
    }
}

/// A pattern's name with its identity or the error that prevented one, as a row of a [`Table`](crate::Table).
/// It has the fields that apply to the kind.
#[derive(Clone, Copy, Debug)]
pub struct IdentityRow<'a> {
    pattern: &'a str,
    outcome: &'a Result<Identity>,
}

impl<'a> IdentityRow<'a> {
    /// Every field that a row can have.
    pub const COLUMNS: &'static [&'static str] = &[
        "pattern",
        "kind",
        "lifespan",
        "final_population",
        "period",
        "displacement",
        "speed",
        "apgcode",
        "name",
        "min_population",
        "max_population",
        "heat",
        "error",
        "population",
        "bounding_box",
        "mod",
        "envelope",
        "rotor",
        "stator",
        "volatility",
        "strict_volatility",
        "min_rule",
        "max_rule",
        "min_isotropic_rule",
        "max_isotropic_rule",
        "emits",
        "ash",
        "symmetry",
        "reason",
    ];

    /// The row for a pattern of this name.
    pub fn new(pattern: &'a str, outcome: &'a Result<Identity>) -> Self {
        Self { pattern, outcome }
    }
}

impl Serialize for IdentityRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("pattern", self.pattern)?;
        let found = match self.outcome {
            Ok(found) => found,
            Err(error) => {
                row.serialize_entry("error", &error.to_string())?;
                return row.end();
            }
        };
        row.serialize_entry("kind", &found.kind.to_string())?;
        if let Some(lifespan) = found.lifespan() {
            row.serialize_entry("lifespan", lifespan)?;
            row.serialize_entry("final_population", &found.final_population)?;
        }
        if let Some(period) = found.period() {
            row.serialize_entry("period", period)?;
        }
        if let Some(Point { x, y }) = found.displacement {
            row.serialize_entry("displacement", &[x, y])?;
            row.serialize_entry("speed", &found.speed())?;
        }
        let repeats = matches!(found.kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship);
        let rounded = |number: Option<f64>| number.map(|number| (number * 100.0).round() / 100.0);
        if repeats {
            row.serialize_entry("apgcode", &found.apgcode())?;
            row.serialize_entry("name", &found.name())?;
            row.serialize_entry("min_population", &found.min_population())?;
            row.serialize_entry("max_population", &found.max_population())?;
            row.serialize_entry("heat", &rounded(found.heat()))?;
        }
        row.serialize_entry("population", &found.population)?;
        row.serialize_entry("bounding_box", &found.bounding_box)?;
        if repeats {
            row.serialize_entry("mod", &found.modulus())?;
        }
        if found.kind == Kind::Oscillator {
            row.serialize_entry("envelope", &found.envelope())?;
            row.serialize_entry("rotor", &found.rotor())?;
            row.serialize_entry("stator", &found.stator())?;
            row.serialize_entry("volatility", &rounded(found.volatility()))?;
            row.serialize_entry("strict_volatility", &rounded(found.strict_volatility()))?;
        }
        if let Some((least, most)) = found.rule_range() {
            row.serialize_entry("min_rule", least)?;
            row.serialize_entry("max_rule", most)?;
        }
        if let Some((least, most)) = found.isotropic_rule_range() {
            row.serialize_entry("min_isotropic_rule", least)?;
            row.serialize_entry("max_isotropic_rule", most)?;
        }
        if let Some(objects) = &found.objects {
            row.serialize_entry(if found.lifespan.is_some() { "ash" } else { "emits" }, objects)?;
        }
        // Programs may rely on the order of the fields, so those that came later stand last.
        if found.kind == Kind::Spaceship {
            row.serialize_entry("envelope", &found.envelope())?;
        }
        row.serialize_entry("symmetry", &found.symmetry.map(|symmetry| symmetry.to_string()))?;
        if let Some(reason) = found.reason() {
            row.serialize_entry("reason", reason)?;
        }
        row.end()
    }
}
