//! A practice table: seeded hands, drawn like the flat skin or in a seeded random [`DemoTheme`].
//!
//! `game` deals hands by the rules of [`poker::hand`], with the actions that `players` chooses.
//! `painter` renders each [`Step`], and `window` displays it. The HUD receives only the pixels and
//! the files that `histories` writes.

mod backdrop;
mod game;
mod histories;
mod painter;
mod players;
mod seating;
mod step;
mod theme;
mod window;

pub use game::Game;
pub use histories::Histories;
pub use step::Step;
pub use theme::DemoTheme;
pub use window::TITLE;
pub(crate) use window::show_table;
