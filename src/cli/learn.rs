//! `railbird learn`.

use std::path::{Path, PathBuf};

use super::{Failure, print_line};
use crate::calibrate::learn::{self, KnownField, KnownValue};
use crate::config::{Config, ConfigLocation};
use poker::printed::PrintedAmount;
use poker::{Card, Field, FieldId, SeatField};
use vision::Frame;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("values").required(true).multiple(true))]
pub(super) struct Args {
    /// A screenshot in which the table is found
    image: PathBuf,
    /// The board, from left to right, such as 9h5d6d
    #[arg(long, value_name = "CARDS", group = "values")]
    board: Option<String>,
    /// Your two cards, from left to right
    #[arg(long, value_name = "CARDS", group = "values")]
    hero: Option<String>,
    /// The pot as it is printed, such as '$0.53' or '4.5 BB'
    #[arg(long, value_name = "AMOUNT", group = "values")]
    pot: Option<String>,
    /// A seat's stack as it is printed, such as 2=24,678. Seat 0 is at the bottom centre
    #[arg(long, value_name = "SEAT=AMOUNT", group = "values")]
    stack: Vec<String>,
    /// A seat's bet as it is printed
    #[arg(long, value_name = "SEAT=AMOUNT", group = "values")]
    bet: Vec<String>,
    /// A seat's face-up cards, such as 3=KsKc
    #[arg(long, value_name = "SEAT=CARDS", group = "values")]
    cards: Vec<String>,
    /// Learn even where Railbird reads another value
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: &Args, config_path: Option<&Path>) -> Result<(), Failure> {
    let mut known_fields = parse_known_fields(args)?;
    let hero = args.hero.as_deref().map(|text| parse_cards("--hero", text)).transpose()?;
    let home = ConfigLocation::find_for_writing(config_path).map_err(Failure::usage)?;
    let config = Config::load_with_drafts(&home, &[]).map_err(Failure::usage)?;
    let map_input_error = |cause: &dyn std::fmt::Display| {
        Failure::input(format!("{}: {cause}", args.image.display()))
    };
    let frame = Frame::open(&args.image).map_err(|error| map_input_error(&error))?;
    // The glyphs must go to the templates of the pinned profiles, if those find the table.
    let pinned = config
        .reload()
        .ok()
        .and_then(|pinned_config| pinned_config.create_reader().inspect(&frame, None).ok());
    let inspection = pinned.map_or_else(|| config.create_reader().inspect(&frame, None), Ok);
    let inspection = inspection.map_err(|error| map_input_error(&error))?;
    let hero_seat =
        if let Field::Read(Some(seat)) = inspection.reading.table.hero_seat { seat } else { 0 };
    known_fields.extend(
        hero.map(|value| KnownField { field: FieldId::Seat(hero_seat, SeatField::Cards), value }),
    );

    let map_learn_error = |error| Failure::input(format!("nothing was learned. {error}"));
    let mut glyphs = Vec::new();
    for known in &known_fields {
        glyphs.extend(known.extract_glyphs(&inspection).map_err(map_learn_error)?);
        if !args.force {
            known.check_against(&inspection.reading.table).map_err(map_learn_error)?;
        }
    }
    for (directory, summary) in
        learn::save_glyphs(&glyphs, &home.directory.join("templates")).map_err(Failure::input)?
    {
        let list =
            |labels: &[String]| if labels.is_empty() { "none".into() } else { labels.join(" ") };
        print_line(format!(
            "{}\n  added:         {}\n  still missing: {}",
            directory.display(),
            list(&summary.added),
            list(&summary.missing)
        ))?;
    }
    Ok(())
}

fn parse_known_fields(args: &Args) -> Result<Vec<KnownField>, Failure> {
    type Parse = fn(&str, &str) -> Result<KnownValue, Failure>;
    let mut known_fields = Vec::new();
    for (field, text, parse) in [
        (FieldId::Board, &args.board, parse_cards as Parse),
        (FieldId::Pot, &args.pot, parse_amount),
    ] {
        if let Some(text) = text {
            known_fields.push(KnownField { field, value: parse(&format!("--{field}"), text)? });
        }
    }
    for (field, texts, parse) in [
        (SeatField::Stack, &args.stack, parse_amount as Parse),
        (SeatField::Bet, &args.bet, parse_amount),
        (SeatField::Cards, &args.cards, parse_cards),
    ] {
        let key = field.key();
        for text in texts {
            let parts = text
                .split_once('=')
                .and_then(|(seat, value)| Some((seat.trim().parse::<usize>().ok()?, value)));
            let (seat, value) = parts.ok_or_else(|| {
                Failure::usage(format!(
                    "--{key}: expected a seat number, = and a value, but found `{text}`"
                ))
            })?;
            known_fields.push(KnownField {
                field: FieldId::Seat(seat, field),
                value: parse(&format!("--{key}"), value)?,
            });
        }
    }
    Ok(known_fields)
}

fn parse_cards(flag: &str, text: &str) -> Result<KnownValue, Failure> {
    Card::parse_list(text)
        .map(KnownValue::Cards)
        .map_err(|error| Failure::usage(format!("{flag}: {error}")))
}

fn parse_amount(flag: &str, text: &str) -> Result<KnownValue, Failure> {
    let text = text.to_uppercase();
    match PrintedAmount::parse(&text) {
        Some(_) => Ok(KnownValue::Amount(text)),
        None => Err(Failure::usage(format!(
            "{flag}: `{text}` is not an amount as a table prints it, such as 1,550, $2.09 or 14.3 BB"
        ))),
    }
}
