mod client;
mod editing;
mod features;
mod robustness;
mod workspace;
