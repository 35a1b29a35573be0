//! Runs the engine behind a pipe, for `make survey`.

fn main() {
    let file = std::env::args().nth(1).expect("the argument is a description.json");
    tack_testkit::serve_pipe(&std::fs::read_to_string(file).expect("the description can be read"));
}
