//! An identity as a row of a table.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::identity::{Identity, Kind};
use crate::base::Result;
use crate::base::geometry::Point;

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
            Err(error) => return row.serialize_entry("error", &error.to_string()).and_then(|()| row.end()),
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
        row.end()
    }
}
