mod arranging;
mod content;
mod fixtures;
mod notice;
mod pixels;
mod placement;
