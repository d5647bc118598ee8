fn main() -> std::process::ExitCode {
    quadfx::main()
}
