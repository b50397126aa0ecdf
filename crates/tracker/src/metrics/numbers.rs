//! Formats numbers for display. Rounding never produces 0% or 100% from a value that is not exactly
//! that.

/// Formats an exactly computed `probability`, in 0..=1, to a tenth of a percent.
pub fn format_exact_percent(probability: f64) -> String {
    // Far below the probability of a single deal, and far above the error of summing floats.
    const EPSILON: f64 = 1e-12;
    match probability {
        ..EPSILON => "0%".to_owned(),
        ..0.0005 => "<0.1%".to_owned(),
        ..0.9995 => format!("{:.1}%", probability * 100.0),
        _ if probability < 1.0 - EPSILON => ">99.9%".to_owned(),
        _ => "100%".to_owned(),
    }
}

/// Formats a sampled `probability` to a whole percent, since the tenths are sampling error.
pub fn format_sampled_percent(probability: f64) -> String {
    match (probability * 100.0).round() {
        ..1.0 => "<1%".to_owned(),
        percent @ ..100.0 => format!("{percent}%"),
        _ => ">99%".to_owned(),
    }
}

/// Formats `ratio` with one decimal place, or with none from 100 up.
pub fn format_ratio(ratio: f64) -> String {
    match ratio {
        ..=0.0 => "0".to_owned(),
        ..0.05 => "<0.1".to_owned(),
        ..99.95 => format!("{ratio:.1}"),
        _ => format!("{ratio:.0}"),
    }
}

/// Formats `count` as `2.5 BB`, `3 BB` or `124 BB`.
pub fn format_big_blinds(count: f64) -> String {
    format!("{} BB", format_ratio(count).trim_end_matches(".0"))
}

/// Formats a bet-to-pot ratio as a whole percentage.
pub fn format_pot_fraction(fraction: f64) -> String {
    match fraction {
        ..0.005 => "<1%".to_owned(),
        _ => format!("{:.0}%", 100.0 * fraction),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_0_and_1_format_as_0_and_100_percent() {
        for (probability, exact, sampled) in [
            (0.0, "0%", "<1%"),
            (1e-7, "<0.1%", "<1%"),
            (0.0005, "0.1%", "<1%"),
            (0.005, "0.5%", "1%"),
            (0.5316, "53.2%", "53%"),
            (0.9949, "99.5%", "99%"),
            (0.99949, "99.9%", ">99%"),
            (0.9995, ">99.9%", ">99%"),
            (0.999_999_9, ">99.9%", ">99%"),
            (1.0, "100%", ">99%"),
        ] {
            assert_eq!(
                [format_exact_percent(probability), format_sampled_percent(probability)],
                [exact, sampled]
            );
        }
    }

    #[test]
    fn small_ratio_does_not_format_as_zero() {
        assert_eq!(
            [0.0, 0.01, 0.05, 1.57, 99.96].map(format_ratio),
            ["0", "<0.1", "0.1", "1.6", "100"]
        );
        assert_eq!(
            [0.01, 2.5, 10.0, 124.4].map(format_big_blinds),
            ["<0.1 BB", "2.5 BB", "10 BB", "124 BB"]
        );
        assert_eq!([0.001, 0.8235, 1.5].map(format_pot_fraction), ["<1%", "82%", "150%"]);
    }
}
