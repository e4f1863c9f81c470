mod resources;
mod schemas;
