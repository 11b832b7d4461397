//! Projects of 10,000 requirements in shapes that the workload generator does not write.

use std::fmt::Write;
use std::fs;
use std::path::Path;

const REQUIREMENTS: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// 50,000 result files of two cases each.
    TinyFiles,
    /// Each requirement refines the one before it.
    Chain,
    /// Each claim is a pattern that starts with `*`, and all are on one target.
    Stars,
    HalfFailing,
    /// 200 of them, over 20 features.
    Configurations,
}

impl Shape {
    pub const ALL: [(Self, &str); 5] = [
        (Self::TinyFiles, "tiny files"),
        (Self::Chain, "chain"),
        (Self::Stars, "stars"),
        (Self::HalfFailing, "half failing"),
        (Self::Configurations, "200 configs"),
    ];

    fn target(self, requirement: usize, case: usize) -> String {
        match self {
            Self::TinyFiles => format!("area{}/r{requirement}_{}", requirement / 100, case / 2),
            Self::Stars => "area/unit".into(),
            _ => format!("area{}/unit", requirement / 100),
        }
    }

    fn requirement(self, number: usize, random: &mut fastrand::Rng) -> String {
        let mut text =
            format!("  - id: REQ-{number}\n    title: Reset part {number} within {} ms\n", random.u16(2..900));
        match self {
            Self::Chain if number > 1 => _ = writeln!(text, "    refines: [REQ-{}]", number - 1),
            Self::Configurations if random.bool() => _ = writeln!(text, "    applies_when: FEAT-{}", random.u8(0..20)),
            _ => {}
        }
        let mut targets: Vec<_> = (0..10).map(|case| self.target(number, case).replacen('/', ":", 1)).collect();
        targets.dedup();
        let pattern = if self == Self::Stars { format!("*::part_{number}") } else { format!("Part{number}::*") };
        text += "    verified_by:\n";
        text.extend(
            targets.iter().map(|target| format!("      - {{target: \"//{target}\", cases: [\"{pattern}\"]}}\n")),
        );
        text
    }

    /// Writes `model/` and `testlogs/`.
    pub fn write(self, directory: &Path, seed: u64) -> anyhow::Result<()> {
        let mut random = fastrand::Rng::with_seed(seed);
        let write = |name: String, text: String| {
            let path = directory.join(name);
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text))
        };
        let mut common = String::from("config:\n  rules: {requirement-orphan: off, parent-with-claims: off}\n");
        if self == Self::Configurations {
            common += "features:\n";
            common.extend((0..20).map(|it| format!("  - {{id: FEAT-{it}, title: Feature {it}}}\n")));
            common += "configurations:\n";
            for number in 0..200 {
                let features: Vec<_> = (0..20).filter(|_| random.bool()).map(|it| format!("FEAT-{it}")).collect();
                _ = writeln!(
                    common,
                    "  - {{id: CONF-{number}, title: Variant {number}, features: [{}]}}",
                    features.join(", ")
                );
            }
        }
        write("model/common.yaml".into(), common)?;
        let mut reports = std::collections::BTreeMap::<String, String>::new();
        for (file, numbers) in Vec::from_iter(1..=REQUIREMENTS).chunks(100).enumerate() {
            let requirements: String = numbers.iter().map(|&number| self.requirement(number, &mut random)).collect();
            write(format!("model/area{file}.yaml"), format!("requirements:\n{requirements}"))?;
            for (&number, case) in numbers.iter().flat_map(|number| (0..10).map(move |case| (number, case))) {
                let fails = random.u16(0..1000) < if self == Self::HalfFailing { 500 } else { 2 };
                let outcome = if fails { r#"<failure message="expected 42, got 41">at check()</failure>"# } else { "" };
                let (class, name) = match self {
                    Self::Stars => (format!("Check{case}"), format!("part_{number}")),
                    _ => (format!("Part{number}"), format!("check_{case}")),
                };
                let report = reports.entry(self.target(number, case)).or_default();
                _ = writeln!(report, r#"<testcase classname="{class}" name="{name}" time="0.01">{outcome}</testcase>"#);
            }
        }
        for (target, cases) in reports {
            write(format!("testlogs/{target}/test.xml"), format!("<testsuite name=\"unit\">\n{cases}</testsuite>\n"))?;
        }
        Ok(())
    }
}
