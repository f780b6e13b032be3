//! Compares the output of launches with what is expected.

use anyhow::{Result, ensure};

/// Decimal fractions may differ in their last digits, as in the lit tests, since a GPU approximates `sin` and the
/// like in its own way. Whatever must be exact is printed as an integer or in hexadecimal.
fn agree(found: &str, expected: &str) -> bool {
    const TOLERANCE: f64 = 1e-5;
    let are_close = |a: f64, b: f64| (a - b).is_finite() && (a - b).abs() <= TOLERANCE * a.abs().max(b.abs());
    found == expected
        || (found.contains('.') || expected.contains('.'))
            && matches!((found.parse(), expected.parse()), (Ok(a), Ok(b)) if are_close(a, b))
}

pub fn check(found: &str, expected: &str) -> Result<()> {
    let lines = [found, expected].map(|text| text.lines().count());
    ensure!(lines[0] == lines[1], "it printed {} lines, not {}", lines[0], lines[1]);
    for (number, (found, expected)) in (1..).zip(found.lines().zip(expected.lines())) {
        let [found, expected] = [found, expected].map(|line| line.split(' ').collect::<Vec<_>>());
        ensure!(found.len() == expected.len(), "line {number} has {} words, not {}", found.len(), expected.len());
        for (word, (found, expected)) in (1..).zip(found.into_iter().zip(expected)) {
            ensure!(agree(found, expected), "word {word} of line {number} is {found}, not {expected}");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_fractions_may_differ_and_only_a_little() {
        assert!(check("k.0: 0.4030001 1 NaN\n", "k.0: 0.403 0.9999999 NaN\n").is_ok());
        for (found, expected) in [("0.4031", "0.403"), ("1000001", "1000000"), ("inf", "1.5"), ("1e1", "010")] {
            assert!(check(found, expected).is_err(), "{found}");
        }
    }

    #[test]
    fn missing_output_is_a_failure() {
        assert!(check("k.0: 1\n", "k.0: 1 2\n").is_err());
        assert!(check("", "k.0: 1\n").is_err());
    }
}
