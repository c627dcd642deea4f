//! What one run of a sweep came to.

use std::borrow::Cow;
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// A run's settings and its result. What does not apply, or was never reached, is `None`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Row {
    pub index: u64,
    pub pattern: Option<String>,
    pub rule: Option<String>,
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub topology: Option<String>,
    pub density: Option<Number>,
    pub seed: Option<u64>,
    pub generation: Option<Number>,
    pub population: Option<Number>,
    pub stable: Option<bool>,
    pub period: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Row {
    pub const COLUMNS: [&str; 13] = [
        "index",
        "pattern",
        "rule",
        "width",
        "height",
        "topology",
        "density",
        "seed",
        "generation",
        "population",
        "stable",
        "period",
        "error",
    ];

    pub fn new(index: u64) -> Self {
        Self { index, ..Self::default() }
    }

    /// The text in each of [`Row::COLUMNS`].
    pub fn cells(&self) -> [Cow<'_, str>; 13] {
        fn shown<'a>(value: Option<impl Display>) -> Cow<'a, str> {
            value.map(|value| value.to_string().into()).unwrap_or_default()
        }
        fn text(value: &Option<String>) -> Cow<'_, str> {
            value.as_deref().unwrap_or_default().into()
        }
        fn digits(value: &Option<Number>) -> Cow<'_, str> {
            value.as_ref().map_or("", |number| number.0.get()).into()
        }
        [
            shown(Some(self.index)),
            text(&self.pattern),
            text(&self.rule),
            shown(self.width),
            shown(self.height),
            text(&self.topology),
            digits(&self.density),
            shown(self.seed),
            digits(&self.generation),
            digits(&self.population),
            shown(self.stable),
            digits(&self.period),
            text(&self.error),
        ]
    }
}

/// A number kept as its digits, so that it passes through JSON exactly at any size.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Box<RawValue>")]
pub(crate) struct Number(Box<RawValue>);

impl Number {
    /// `None` unless `value` prints as a plain number.
    pub fn new(value: impl Display) -> Option<Self> {
        RawValue::from_string(value.to_string()).ok()?.try_into().ok()
    }
}

impl TryFrom<Box<RawValue>> for Number {
    type Error = &'static str;

    fn try_from(value: Box<RawValue>) -> Result<Self, Self::Error> {
        let plain = value.get().bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        if plain { Ok(Self(value)) } else { Err("expected a plain number") }
    }
}
