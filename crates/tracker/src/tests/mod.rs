mod fixtures;
mod hands;
mod timing;
