mod client;
mod configuration;
mod editing;
mod features;
mod formatting;
mod robustness;
mod workspace;
