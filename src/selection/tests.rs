//! Window identity and title parsing.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::filter::{Admission, Rejection};
use super::{Selection, TableTitle};
use crate::config::Config;
use crate::demo::Game;
use desktop::{Bounds, DesktopWindow, Presence, ProgramIdentity, WindowId};
use history::GameKind;

/// The public name of a PokerStars table, and the rest of its title up to the user's name.
const TABLES: [(&str, &str); 11] = [
    ("Session: 00:01 - Transvaalia IV - No Limit Hold'em $0.01/$0.02 USD", " - Logged In as "),
    ("Halley #4 - $0.01/$0.02 USD", " - No Limit Hold'em - Logged In as "),
    ("NLHE 5/10 9 max - 5/10 Play Money", " - No Limit Hold'em - Logged In as "),
    ("Aquila II - No Limit Hold'em 50/100 Play Money", " - Logged In as "),
    ("Donnera III - Hold'em No Limit 100/200 Argent fictif", " - Connecté en tant que "),
    ("$10+$1 NLHE - Blinds 50/100 Ante 10 - Tournament 3500000001 Table 12", " - Logged In as "),
    ("Bounty $11, $2.5K Gtd - 45/90 Ante 14 - Turnier 4046791618 Tisch 12", " - Eingeloggt als "),
    ("PM 10000.00 NLHE Spin & Go - 10/20 - Tournament 3908359287 Table 1", " - Logged In as "),
    ("50/50 Series: $50 - 400/800 ante 100 - Tournament 3500000001 Table 7", " - Logged In as "),
    ("Aludra - Безлимитный Холдем 0,05 €/0,10 €", " – Вы вошли как "),
    ("Mira - 1K/2K", " - ノーリミットホールデム - ログイン中："),
];

const DOCUMENT_TITLES: [&str; 16] = [
    "Budget 2026/27",
    "Invoice 1/2",
    "Bank statement 01/02/2027",
    "Invoice 1/2 - Logged in as alice",
    "Shop - Invoice 1/2 - Logged in as alice",
    "Rent - $500/$1000 USD",
    "Rent - $500 / $1000",
    "Hold'em notes",
    "Notes - No Limit Hold'em 1/2",
    "Course - Hold'em for beginners - Logged in as alice",
    "Aquila II - No Limit Hold'em 50/100 Play Money - Mozilla Firefox",
    "Aquila II - No Limit Hold'em 50/100 Play Money - Logged In as ace - Mozilla Firefox",
    "table.png - No Limit Hold'em 50/100 Play Money",
    "Holiday (1/24) – Geeqie",
    "PokerStars review - 1/2 - Mozilla Firefox",
    "Winamax Poker - Mozilla Firefox",
];

static CONFIG: LazyLock<Config> = LazyLock::new(|| Config::built_in().unwrap());

fn parse_title(title: &str) -> TableTitle {
    TableTitle::parse(title, &ProgramIdentity::default(), &CONFIG.settings.capture.title)
}

fn get_site_key(title: &TableTitle) -> &'static str {
    title.site.map_or("", |site| &site.key)
}

fn admit_title(
    config: &Config,
    selection: &Selection,
    title: &str,
) -> Result<Admission, Rejection> {
    let window = DesktopWindow {
        id: WindowId(0x40_0001),
        title: title.into(),
        process_id: None,
        program: ProgramIdentity::default(),
        bounds: Bounds::default(),
        outer: Bounds::default(),
        presence: Presence::Shown,
    };
    let settings = &config.settings.capture;
    selection.admit_window(
        &window,
        &TableTitle::parse(title, &window.program, &settings.title),
        settings,
    )
}

#[test]
fn a_whole_title_in_a_clients_format_identifies_the_site_and_the_table() {
    let cases = [
        ("Railbird practice table - No Limit Hold'em 50/100 Play Money", "pokerstars", true),
        ("Halley #4 - $0.01/$0.02 USD - Pot Limit Omaha Hi/Lo", "pokerstars", true),
        ("Hot 1/2 Price - Blinds 10/20 - Tournament 3500000001 Table 1", "pokerstars", true),
        ("Briggsville - No Limit - $0.01 / $0.02 Hold'em (35539941)", "acr", true),
        ("$0.25 - No Limit - 10 / 20 Hold'em (35539941)", "acr", true),
        ("Winamax Tremplin Paris(812751290)(#0012)", "winamax", true),
        ("Winamax Nice 05", "winamax", true),
        ("Hold'em Heerlen  NL 1/2", "888", true),
        ("Rush & Cash - $0.01 / $0.02", "ggpoker", true),
        ("NLH Yellow 21 - $0.01 / $0.02", "ggpoker", true),
        ("NLH 429246 - 50/100 (16)", "coinpoker", true),
        ("CoinPoker", "coinpoker", false),
        ("PokerStars Lobby", "pokerstars", false),
        ("PokerStars Lobby - Logged In as holdem1/2", "pokerstars", false),
        ("Лобби PokerStars - Вы вошли как 1/2", "pokerstars", false),
    ];
    let documents = DOCUMENT_TITLES.map(|title| (title, "", false));
    for (text, site_key, is_table) in cases.into_iter().chain(documents) {
        let title = parse_title(text);
        assert_eq!((get_site_key(&title), title.is_table), (site_key, is_table), "{text}");
    }
}

#[test]
fn stakes_identify_a_table_only_together_with_a_clients_program() {
    let pokerstars_title = "Aquila II - No Limit Hold'em 50/100 Play Money";
    let cases = [
        ("Mesa 50/100", Some("PokerStars.exe"), "GLFW30", "pokerstars", true),
        ("Mesa 50/100", Some("wine"), "pokerstarsuk.exe", "pokerstars", true),
        ("Mesa 50/100", None, "GLFW30", "pokerstars", true),
        ("Mesa 50/100", Some("AmericasCardroo"), "", "acr", true),
        (pokerstars_title, Some("GGnet.exe"), "", "ggpoker", true),
        ("Cashier", Some("PokerStars.exe"), "", "pokerstars", false),
        ("Statement 01/02/2027", Some("PokerStars.exe"), "", "pokerstars", false),
        ("Cashier - Logged In as ace1/2", Some("PokerStars.exe"), "", "pokerstars", false),
        ("Level 1/2", Some("javaw.exe"), "GLFW30", "", false),
        ("Game", None, "GLFW30", "", false),
    ];
    for (text, process_name, class, site_key, is_table) in cases {
        let program = ProgramIdentity {
            process_name: process_name.map(Into::into),
            window_classes: vec![class.into()],
        };
        let title = TableTitle::parse(text, &program, &CONFIG.settings.capture.title);
        let expected = (site_key, is_table);
        assert_eq!((get_site_key(&title), title.is_table), expected, "{text} {program:?}");
    }
}

#[test]
fn the_title_patterns_that_version_0_1_wrote_name_no_window() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let settings = r"[capture]
        titles = ['[0-9][km]? ?\p{Sc}? ?/ ?\p{Sc}? ?[0-9]', 'hold.?em|холдем|nlhe', '^mesa']";
    std::fs::write(&file, settings).unwrap();
    let config = Config::load(&file).unwrap();
    let admit = |title| admit_title(&config, &Selection::Settings, title);
    for title in DOCUMENT_TITLES {
        assert!(admit(title).is_err(), "{title}");
    }
    assert_eq!(admit("Mesa"), Ok(Admission::NamedByUser));
    assert_eq!(admit("Mesa.png"), Err(Rejection::Viewer));
    assert_eq!(admit("Mesa - Lobby"), Err(Rejection::Ignored));
    let table = "Mira - No Limit Hold'em 50/100 - Logged In as LobbyBoy.png";
    assert_eq!(admit(table), Ok(Admission::IdentifiedAsTable));
}

#[test]
fn a_window_query_matches_the_number_or_a_part_of_the_title() {
    let admit =
        |query: &str| admit_title(&CONFIG, &Selection::Window(query.into()), "Écran  II - a");
    for query in ["0x400001", "0X00400001", "4194305", " écran ii\r\n"] {
        assert_eq!(admit(query), Ok(Admission::NamedByUser), "{query}");
    }
    for query in ["0x400002", "Halley"] {
        assert_eq!(admit(query), Err(Rejection::NotSelected), "{query}");
    }
}

#[test]
fn other_games_are_distinguished_from_holdem() {
    let cases = [
        ("Aquila II - 6+ Hold'em $0.02 Ante", Some("6+ Hold'em")),
        ("Aquila II - $0.01/$0.02 - No Limit Hold'em 6+", Some("6+ Hold'em")),
        ("Альциона - Безлимитный 6+ Холдем 50/100", Some("6+ Hold'em")),
        ("Halley #4 - $0.01/$0.02 USD - Pot Limit Fusion", Some("Fusion")),
        ("Mira - No Limit Swap Hold'em 50/100", Some("Swap Hold'em")),
        ("Mira - Split Hold'em No Limit 50/100", Some("Split Hold'em")),
        ("Holdem Club - Pot Limit Omaha Hi/Lo $1/$2", Some("Omaha")),
        ("Halley #4 - $1/$2 - Omaha", Some("Omaha")),
        ("Aludra - Пот-лимит Омаха 0,05 €/0,10 €", Some("Omaha")),
        ("Mira - 1K/2K - ポットリミットオマハ", Some("Omaha")),
        ("$5.50 PLO8 - Blinds 50/100 - Tournament 3500000001 Table 12", Some("Omaha")),
        ("Mira - Limit 7 Card Stud $1/$2", Some("Stud")),
        ("Mira - Limit 2-7 Triple Draw $1/$2", Some("Draw")),
        ("Omaha - No Limit Hold'em 50/100", None),
        ("Fusion II - 100/200 Argent fictif - Hold'em", None),
        ("Session: 00:01 - Split - No Limit Hold'em $1/$2", None),
        ("Stud #4 - $0.01/$0.02 USD - No Limit Hold'em", None),
        ("$6+$1 NLHE Lucky Draw - Blinds 50/100 - Tournament 3500000001 Table 6", None),
    ];
    let endings =
        ["", " - Logged In as Omaha", " - Eingeloggt als a - Holdem", " - Kirjautunut PLO"];
    for (start, expected) in cases {
        for ending in endings {
            let title = format!("{start}{ending}");
            assert_eq!(parse_title(&title).other_game.as_deref(), expected, "{title}");
        }
    }
}

#[test]
fn blinds_and_antes_are_parsed_in_any_language() {
    let cases = [
        ("Session: 00:01 - Transvaalia IV - No Limit Hold'em $0.01/$0.02 USD", "0.01 0.02 0"),
        ("Halley #4 - $0.01/$0.02 USD - No Limit Hold'em", "0.01 0.02 0"),
        ("Donnera III - No Limit Hold'em 25.000/50.000 Spielgeld", "25,000 50,000 0"),
        ("Aquila - 0,05 €/0,10 € EUR", "0.05 0.10 0"),
        ("Aquila - 1 000/2 000", "1,000 2,000 0"),
        ("Aquila - 5K/10K", "5,000 10,000 0"),
        ("Briggsville - No Limit - $0.01 / $0.02 Hold'em (35539941)", "0.01 0.02 0"),
        ("$0.25 - No Limit - 10 / 20 Hold'em (35539941)", "10 20 0 T"),
        ("$10+$1 - Blinds 50/100 Ante 10 - Tournament 3500000001 Table 12", "50 100 10 T"),
        ("Bounty $11, $2.5K Gtd - 45/90 Ante 14 - Turnier 4046791618 Tisch 12", "45 90 14 T"),
        ("Hot 1/2 Price - Blinds 10/20 - Tournament 3500000001 Table 1", "10 20 0 T"),
        ("Hot 1/2 Price - 45/90 Alap 14 - Verseny 4046791618 Asztal 12", "T"),
        ("Hot 1/2 Price - Tournament 3500000001 Table 1", "T"),
        ("Aquila II - Limit Hold'em $0.50/$1 USD", ""),
        ("Halley - $0.50/$1 USD - Fixed Limit Hold'em", ""),
        ("Album 1/24", ""),
        ("0/0", ""),
    ];
    for (start, expected) in cases {
        // ACR's titles have no login ending.
        let endings =
            if start.ends_with(')') { &[""][..] } else { &["", " - Logged In as ace3/6"] };
        for ending in endings {
            let TableTitle { blinds, is_tournament, .. } = parse_title(&format!("{start}{ending}"));
            let blinds =
                blinds.map(|blinds| format!("{} {} {} ", blinds.small, blinds.big, blinds.ante));
            let actual = blinds.unwrap_or_default() + if is_tournament { "T" } else { "" };
            assert_eq!(actual.trim(), expected, "{start}{ending}");
        }
    }
}

#[test]
fn a_title_matches_the_records_of_one_table() {
    use GameKind::{Cash, PlayMoney, Tournament};
    let mut record = Game::new(1).find_map(|step| step.record()).unwrap();
    let sunday = "Sunday - 50/100 - Turnier 3500000001 Tisch 012";
    let hot = "Hot 1/2 Price - Blinds 10/20 - Tournament 3500000001 Table 1 - Logged In as ace";
    let cases = [
        ("Halley - No Limit Hold'em 50/100 Play Money", "Halley", PlayMoney, true),
        ("Session: 00:01 - Halley II - Hold'em 50/100", "Halley II", PlayMoney, true),
        ("Halley II - No Limit Hold'em 50/100", "Halley", PlayMoney, false),
        ("Halley - No Limit Hold'em 50/100", "Halley II", PlayMoney, false),
        ("Halley #4 - $50/$100 USD", "Halley", Cash, true),
        ("Halley #4 - $50/$100 USD", "Halley", PlayMoney, false),
        ("Halley - $25/$50 USD", "Halley", Cash, false),
        ("Tom - and friends - 50/100", "Tom - and friends", PlayMoney, true),
        ("NL 1/2 - 50/100 Play Money - Hold'em - Logged In as ace", "NL 1/2", PlayMoney, true),
        (hot, "3500000001 1", Tournament, true),
        (sunday, "3500000001 12", Tournament, true),
        (sunday, "3500000001 1", Tournament, false),
        (sunday, "Sunday", PlayMoney, false),
    ];
    for (title, table_name, kind, expected) in cases {
        record.table.name = table_name.into();
        record.table.kind = kind;
        record.table.tournament = (kind == Tournament).then_some(3_500_000_001);
        assert_eq!(parse_title(title).names_table_of(&record), expected, "{title}: {table_name}");
    }
}

#[test]
fn the_game_kind_follows_from_the_currency() {
    let cases = [
        ("Aquila - 0,05 €/0,10 € EUR", Some(GameKind::Cash)),
        ("Aquila - 100/200 Argent fictif", Some(GameKind::PlayMoney)),
        (
            "$10+$1 NLHE - Blinds 50/100 - Tournament 3500000001 Table 12",
            Some(GameKind::Tournament),
        ),
        ("Sunday - Blinds $50/$100 - Tournament 3500000001 Table 12", None),
        ("Mesa", None),
    ];
    for (title, expected) in cases {
        assert_eq!(parse_title(title).kind, expected, "{title}");
    }
}

#[test]
fn the_public_name_is_printable_and_never_empty() {
    assert_eq!(parse_title("a\u{1b}[2J\nb").public_name, "a [2J b");
    assert_eq!(parse_title(" ").public_name, "untitled");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_login_name_changes_nothing_else(name in "x(ace|Ж|1/2|[0-9]| - | |/|PLO){1,4}x") {
        for (public_name, ending) in TABLES {
            let title = parse_title(&format!("{public_name}{ending}{name}"));
            prop_assert!(title.is_table && title.blinds.is_some(), "{title:?}");
            prop_assert_eq!(&title.public_name, public_name);
            prop_assert_eq!(&title.login_name, &Some(super::normalise_title(&name)));
            let anonymous = parse_title(&format!("{public_name}{ending}"));
            prop_assert_eq!(TableTitle { login_name: None, ..title }, anonymous);
        }
    }

    #[test]
    fn a_name_after_unknown_login_words_is_not_public(name in "x(ace|Ж|1/2|[0-9]| - | |/){1,5}") {
        let public_name = "Aquila II - No Limit Hold'em 50/100";
        let title = parse_title(&format!("{public_name} - Kirjautunut {name}"));
        prop_assert_eq!(title.public_name, public_name);
    }

    #[test]
    fn a_title_without_poker_terms_is_no_table(
        title in "(Budget|Invoice|Page|USD| - | |/|\\$|[0-9]{1,4}|1/2|Logged in as |Ж|\\(|\\)){0,12}",
    ) {
        prop_assert!(!parse_title(&title).is_table);
    }
}
