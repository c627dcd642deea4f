//! Sweeps, journals, shards and merging.

#[path = "../common/mod.rs"]
mod common;
mod journal;
mod measures;
mod shards;
mod sweep;

use std::collections::BTreeMap;

/// The rows of a CSV table, each by the names of its columns.
fn rows(csv: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn column(csv: &str, name: &str) -> Vec<String> {
    rows(csv).into_iter().map(|row| row[name].clone()).collect()
}
