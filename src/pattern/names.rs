//! What people call the objects that soups make most often.

use super::library::plain_name;

/// The common name of the object with this apgcode.
pub(crate) fn common_name(apgcode: &str) -> Option<&'static str> {
    NAMES.iter().find(|(code, _)| *code == apgcode).map(|(_, name)| *name)
}

/// The apgcode of the object with this common name, whatever its capitals and punctuation.
pub(crate) fn apgcode_of(name: &str) -> Option<&'static str> {
    let mut names = NAMES.iter().chain(OTHER_NAMES);
    names.find(|(_, known)| plain_name(known) == plain_name(name)).map(|(code, _)| *code)
}

/// LifeWiki's names for objects that [`NAMES`] calls something else. They are understood, but never written, because
/// stored censuses have the other name.
const OTHER_NAMES: &[(&str, &str)] = &[("xp8_wgovnz234z33", "Coe's p8")];

const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_35ac", "long ship"),
    ("xs8_25ak8", "long barge"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs8_32qk", "hook with tail"),
    ("xs8_31248c", "very long snake"),
    ("xs9_31ego", "integral sign"),
    ("xs9_4aar", "hat"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs9_25ako", "very long boat"),
    ("xs9_312453", "long shillelagh"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_69ar", "loop"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs10_32qr", "block on table"),
    ("xs11_g8o652z11", "boat-tie-ship"),
    ("xs11_g0s453z11", "elevener"),
    ("xs11_178jd", "eleven loop"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_330f96", "block on cap"),
    ("xs12_4alla4", "honeycomb"),
    ("xs12_raar", "mirrored table"),
    ("xs13_2ege1e8", "sesquihat"),
    ("xs13_g88m96z121", "beehive at loaf"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_6970796", "cis-mirrored bun"),
    ("xs14_39e0e93", "bookends"),
    ("xs14_j1u066z11", "block on dock"),
    ("xs14_1no3tg", "sidewalk"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs16_j1u0696z11", "beehive and dock"),
    ("xs17_2ege1ege2", "twin hat"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp2_882030kgz010602", "phoenix 1"),
    ("xp2_g8gid1e8z1226", "great on-off"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp3_4hh186z07", "caterer"),
    ("xp4_37bkic", "mold"),
    ("xp4_ssj3744zw3", "mazing"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp5_3pmwmp3zx11", "fumarole"),
    ("xp6_ccb7w66z066", "unix"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp8_g3jgz1ut", "blocker"),
    ("xp8_4b23021eaz57840c4d2", "Kok's galaxy"),
    ("xp8_wgovnz234z33", "Tim Coe's p8"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp30_w33z8kqrqk8zzzx33", "trans-queen bee shuttle"),
    ("xp30_w33z8kqrqk8zzzw33", "cis-queen bee shuttle"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq4_027deee6z4eqscc6", "sidecar"),
    ("xq7_3nw17862z6952", "loafer"),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Life, Pattern, Simulation, Topology, identify};

    #[test]
    fn every_code_is_the_canonical_one_of_its_object() {
        for &(code, name) in NAMES {
            let simulation = Simulation::new(Topology::unbounded(), Life, code.parse::<Pattern>().unwrap()).unwrap();
            let identity = identify(&simulation, &100.into()).unwrap();
            assert_eq!((identity.apgcode(), identity.name()), (Some(code), Some(name)));
        }
    }
}
