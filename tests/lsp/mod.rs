mod client;
mod editing;
mod robustness;
