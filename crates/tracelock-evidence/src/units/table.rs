//! The units that are known by name.

use std::f64::consts::PI;

/// The powers of the base quantities. Angles, information, ratios and each kind of decibel count as quantities
/// of their own, so that `5 %` cannot be taken for `5`.
pub type Dimension = [i8; 14];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub factor: f64,
    /// Where its zero lies on the base scale; only temperatures have one.
    pub offset: f64,
    pub dimension: Dimension,
}

impl Unit {
    pub const ONE: Self = unit(1., si(0, 0, 0, 0));
}

const fn unit(factor: f64, dimension: Dimension) -> Unit {
    Unit { factor, offset: 0., dimension }
}

const fn si(metre: i8, kilogram: i8, second: i8, ampere: i8) -> Dimension {
    [metre, kilogram, second, ampere, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
}

const fn base(index: usize) -> Dimension {
    let mut dimension = [0; 14];
    dimension[index] = 1;
    dimension
}

const LENGTH: Dimension = si(1, 0, 0, 0);
const MASS: Dimension = si(0, 1, 0, 0);
const TIME: Dimension = si(0, 0, 1, 0);
const RATE: Dimension = si(0, 0, -1, 0);
const SPEED: Dimension = si(1, 0, -1, 0);
const PRESSURE: Dimension = si(-1, 1, -2, 0);
const ENERGY: Dimension = si(2, 1, -2, 0);
const TEMPERATURE: Dimension = base(4);
const ANGLE: Dimension = base(7);
const INFORMATION: Dimension = base(8);
const RATIO: Dimension = base(9);

/// The units that take a prefix, by symbol or by name.
fn scalable(word: &str) -> Option<Unit> {
    Some(match word {
        "s" | "sec" | "second" => unit(1., TIME),
        "m" | "meter" | "metre" => unit(1., LENGTH),
        "g" | "gram" => unit(1e-3, MASS),
        "A" | "amp" | "ampere" => unit(1., si(0, 0, 0, 1)),
        "K" | "kelvin" => unit(1., TEMPERATURE),
        "mol" | "mole" => unit(1., base(5)),
        "cd" | "candela" => unit(1., base(6)),
        "N" | "newton" => unit(1., si(1, 1, -2, 0)),
        "Pa" | "pascal" => unit(1., PRESSURE),
        "bar" => unit(1e5, PRESSURE),
        "J" | "joule" | "Nm" => unit(1., ENERGY),
        "Wh" | "watthour" => unit(3600., ENERGY),
        "W" | "watt" => unit(1., si(2, 1, -3, 0)),
        "V" | "volt" => unit(1., si(2, 1, -3, -1)),
        "Ω" | "\u{2126}" | "ohm" | "Ohm" => unit(1., si(2, 1, -3, -2)),
        "F" | "farad" => unit(1., si(-2, -1, 4, 2)),
        "H" | "henry" => unit(1., si(2, 1, -2, -2)),
        "C" | "coulomb" => unit(1., si(0, 0, 1, 1)),
        "Ah" => unit(3600., si(0, 0, 1, 1)),
        "Hz" | "hertz" => unit(1., RATE),
        "L" | "l" | "liter" | "litre" => unit(1e-3, si(3, 0, 0, 0)),
        "rad" | "radian" => unit(1., ANGLE),
        "B" | "byte" => unit(8., INFORMATION),
        "bit" => unit(1., INFORMATION),
        "bps" => unit(1., [0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0]),
        _ => return None,
    })
}

fn fixed(word: &str) -> Option<Unit> {
    Some(match word {
        "min" | "minute" => unit(60., TIME),
        "h" | "hr" | "hour" => unit(3600., TIME),
        "d" | "day" => unit(86_400., TIME),
        "t" | "tonne" => unit(1e3, MASS),
        "in" | "inch" | "inches" => unit(0.0254, LENGTH),
        "ft" | "foot" | "feet" => unit(0.3048, LENGTH),
        "kph" => unit(1. / 3.6, SPEED),
        "mph" => unit(0.44704, SPEED),
        "rpm" | "bpm" => unit(1. / 60., RATE),
        "psi" => unit(6_894.757_293_168, PRESSURE),
        "mmHg" => unit(133.322_387_415, PRESSURE),
        "cmH2O" => unit(98.0665, PRESSURE),
        "°" | "deg" | "degree" => unit(PI / 180., ANGLE),
        "°C" | "℃" | "degC" | "celsius" | "Celsius" => Unit { offset: 273.15, ..unit(1., TEMPERATURE) },
        "°F" | "℉" | "degF" | "fahrenheit" | "Fahrenheit" => {
            Unit { offset: 459.67 / 1.8, ..unit(1. / 1.8, TEMPERATURE) }
        }
        "%" | "percent" => unit(1e-2, RATIO),
        "ppm" => unit(1e-6, RATIO),
        "dB" | "decibel" => unit(1., base(10)),
        "dBm" => unit(1., base(11)),
        "dBV" => unit(1., base(12)),
        "dBA" => unit(1., base(13)),
        _ => return None,
    })
}

/// Symbol, name and factor.
const PREFIXES: &[(&str, &str, f64)] = &[
    ("m", "milli", 1e-3),
    ("k", "kilo", 1e3),
    ("u", "micro", 1e-6),
    ("µ", "micro", 1e-6),
    ("μ", "micro", 1e-6),
    ("n", "nano", 1e-9),
    ("p", "pico", 1e-12),
    ("c", "centi", 1e-2),
    ("d", "deci", 1e-1),
    ("h", "hecto", 1e2),
    ("M", "mega", 1e6),
    ("G", "giga", 1e9),
    ("T", "tera", 1e12),
    ("Ki", "kibi", 1024.),
    ("Mi", "mebi", 1_048_576.),
    ("Gi", "gibi", 1_073_741_824.),
    ("Ti", "tebi", 1_099_511_627_776.),
];

pub fn named(word: &str) -> Option<Unit> {
    let exactly = |word: &str| {
        fixed(word).or_else(|| scalable(word)).or_else(|| {
            PREFIXES.iter().find_map(|&(symbol, name, factor)| {
                let unit = [symbol, name].iter().find_map(|prefix| scalable(word.strip_prefix(prefix)?))?;
                Some(Unit { factor: factor * unit.factor, ..unit })
            })
        })
    };
    // Only names have a plural: `Ns` is not newtons.
    exactly(word).or_else(|| {
        exactly(word.strip_suffix('s').filter(|singular| singular.len() > 2 && !singular.contains(char::is_uppercase))?)
    })
}
