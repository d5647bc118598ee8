//! Every test but the soak, in one program so that it links once.
//! A test that needs GL, X, Weston or LÖVE fails without it; `./dev test` installs them.

mod bad_input;
mod bench;
mod check;
mod compare;
mod desktop;
mod dialects;
mod drivers;
mod engines;
mod licenses;
mod looks;
mod love;
mod platforms;
mod projects;
mod properties;
mod reading;
mod render;
mod saved_files;
mod scenes;
mod sprites;
mod support;
mod uniforms;
mod verdicts;
mod window;
