//! Which columns a sweep's table has, and how a run's result is written in them.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::row::{Decimal, SweepRow};
use crate::base::{Error, Keyword, Result};
use crate::output::Table;
use crate::run::{CHANGES, Settings};

/// The names under which journals and shards record these settings. The chances' columns have the same names.
pub(super) const SYNCHRONY: &str = "synchrony";
pub(super) const NOISE: &str = "noise";
pub(super) const MEASURE: &str = "measure";
pub(super) const SERIES: &str = "series";

/// A column that a sweep can add to its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Measure {
    /// The start's [kind](crate::Identity::kind).
    Kind,
    /// The start's [speed](crate::Identity::speed).
    Speed,
    /// The start's [apgcode](crate::Identity::apgcode).
    Apgcode,
    /// The objects of the last state, commonest first, as in `xs4_33*8 xp2_7*4`.
    Ash,
    /// The share of a finite board's cells that changed their state in the last generation.
    Activity,
    /// Shannon's entropy, in bits, of all the 2x2 blocks within a finite board, divided by 4.
    Entropy,
}

impl Measure {
    pub(super) fn needs_finite_board(self) -> bool {
        matches!(self, Self::Activity | Self::Entropy)
    }

    /// Whether the measure is known without making the run.
    pub(super) fn is_of_start(self) -> bool {
        matches!(self, Self::Kind | Self::Speed | Self::Apgcode)
    }
}

/// What a sweep's table has beyond what every one has.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(super) has_synchrony: bool,
    pub(super) has_noise: bool,
    pub(super) has_changes: bool,
    pub(super) measures: Vec<Measure>,
    /// Whether each frame has a row, and not only each run.
    pub(super) is_series: bool,
}

impl Layout {
    /// The layout of the sweep whose shard has these settings.
    pub fn recorded_in(settings: &Settings) -> Result<Self> {
        let measure = |name| Measure::named(name).ok_or_else(|| Error::input(format!("there is no measure {name:?}")));
        let has = |setting| settings.get(setting).is_some();
        Ok(Self {
            has_synchrony: has(SYNCHRONY),
            has_noise: has(NOISE),
            has_changes: has(CHANGES),
            measures: settings
                .get(MEASURE)
                .unwrap_or_default()
                .split_whitespace()
                .map(measure)
                .collect::<Result<_>>()?,
            is_series: has(SERIES),
        })
    }

    pub fn columns(&self) -> Vec<&'static str> {
        let mut columns = vec!["index", "pattern", "rule", "width", "height", "topology", "density"];
        columns.extend(self.has_synchrony.then_some(SYNCHRONY));
        columns.extend(self.has_noise.then_some(NOISE));
        columns.extend(["seed", "generation", "population", "stable", "period", "error"]);
        if self.has_changes {
            columns.extend(["births", "deaths"]);
        }
        columns.extend(self.measures.iter().map(|measure| measure.name()));
        columns
    }

    pub(super) fn has(&self, measure: Measure) -> bool {
        self.measures.contains(&measure)
    }

    /// Adds a run to a table that has these columns: its one row, or a row for each frame of a series.
    pub fn write(&self, run: &SweepRow, table: &mut Table) -> Result<()> {
        for row in run.earlier_rows() {
            table.push(&TableRow { layout: self, row: &row })?;
        }
        table.push(&TableRow { layout: self, row: run })
    }
}

/// A row as users get it. Unlike a stored row, it has a null for what was asked for and does not apply.
struct TableRow<'a> {
    layout: &'a Layout,
    row: &'a SweepRow,
}

impl Serialize for TableRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { layout, row } = self;
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("index", &row.index)?;
        fields.serialize_entry("pattern", &row.pattern)?;
        fields.serialize_entry("rule", &row.rule)?;
        fields.serialize_entry("width", &row.width)?;
        fields.serialize_entry("height", &row.height)?;
        fields.serialize_entry("topology", &row.topology)?;
        fields.serialize_entry("density", &Decimal(row.density))?;
        if layout.has_synchrony {
            fields.serialize_entry(SYNCHRONY, &Decimal(row.synchrony))?;
        }
        if layout.has_noise {
            fields.serialize_entry(NOISE, &Decimal(row.noise))?;
        }
        fields.serialize_entry("seed", &row.seed)?;
        fields.serialize_entry("generation", &row.generation)?;
        fields.serialize_entry("population", &row.population)?;
        fields.serialize_entry("stable", &row.stable)?;
        fields.serialize_entry("period", &row.period)?;
        if row.error.is_some() {
            fields.serialize_entry("error", &row.error)?;
        }
        if layout.has_changes {
            fields.serialize_entry("births", &row.births)?;
            fields.serialize_entry("deaths", &row.deaths)?;
        }
        for measure in &layout.measures {
            let name = measure.name();
            match measure {
                Measure::Kind => fields.serialize_entry(name, &row.kind),
                Measure::Speed => fields.serialize_entry(name, &row.speed),
                Measure::Apgcode => fields.serialize_entry(name, &row.apgcode),
                Measure::Ash => fields.serialize_entry(name, &row.ash),
                Measure::Activity => fields.serialize_entry(name, &Decimal(row.activity)),
                Measure::Entropy => fields.serialize_entry(name, &Decimal(row.entropy)),
            }?;
        }
        fields.end()
    }
}
