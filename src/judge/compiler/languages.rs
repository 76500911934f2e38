//! How each language is built and run.
//!
//! The commands are split at spaces, and these placeholders are replaced: `SOURCE` is the copy of
//! the source file, `PROGRAM` is the executable, and `CLASS` is Java's main class.

use super::forced_include::ForcedInclude::{self, Conio, MsvcCompat};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LanguageId {
    C,
    Cpp,
    Java,
    Python,
    Rust,
}

/// The option that selects a standard, and the headers to include.
pub type Dialect = (&'static str, &'static [ForcedInclude]);

/// The commands and options for one language.
pub struct Language {
    pub id: LanguageId,
    pub extensions: &'static [&'static str],
    /// The name of the copy of the source file.
    pub file_name: &'static str,
    /// Candidate commands. The first one that works is used.
    pub compilers: &'static [&'static str],
    /// The environment variable that names another compiler.
    pub compiler_variable: Option<&'static str>,
    pub compile_arguments: &'static str,
    /// The dialects of the judges, the default first. The first that compiles a source is used.
    pub dialects: &'static [Dialect],
    /// Options that accept what older compilers accept. The default dialect does not get them.
    pub relaxed_flags: &'static str,
    /// `None` means that the compiler runs the source.
    pub run_command: Option<&'static str>,
    /// A minimal program that prints `ok`. It shows whether the toolchain works.
    pub probe_source: &'static str,
}

/// On the judges `char` is signed, and on ARM Linux it is not. On Windows, the program must need no
/// DLL. Its stack frames are larger there, so it gets twice the 8 MiB that Unix gives.
const C_ARGUMENTS: &str = if cfg!(windows) {
    "-O2 -DONLINE_JUDGE -fsigned-char SOURCE -o PROGRAM -static -Wl,--stack=16777216"
} else {
    "-O2 -DONLINE_JUDGE -fsigned-char SOURCE -o PROGRAM -lm"
};

pub const LANGUAGES: [Language; 5] = [
    Language {
        id: LanguageId::C,
        extensions: &["c"],
        file_name: "solution.c",
        compilers: &[if cfg!(windows) { "gcc" } else { "cc" }],
        compiler_variable: Some("CC"),
        compile_arguments: C_ARGUMENTS,
        dialects: &[
            ("", &[]),
            ("-std=gnu99", &[MsvcCompat]),
            ("-std=gnu99", &[]),
            ("-std=gnu89", &[]),
            ("-std=gnu2x", &[MsvcCompat]),
            // Old compilers accept a call of `getch` without its header.
            ("-std=gnu99", &[MsvcCompat, Conio]),
        ],
        relaxed_flags: "-fpermissive -Wno-implicit -Wno-int-conversion -Wno-return-type \
                  -Wno-incompatible-pointer-types",
        run_command: Some("PROGRAM"),
        probe_source: "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }",
    },
    Language {
        id: LanguageId::Cpp,
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        file_name: "solution.cpp",
        compilers: &["c++"],
        compiler_variable: Some("CXX"),
        compile_arguments: C_ARGUMENTS,
        // Older compilers know C++17, 23 and 20 only by their draft names.
        dialects: &[
            ("", &[]),
            ("-std=gnu++14", &[MsvcCompat]),
            ("-std=gnu++98", &[]),
            ("-std=gnu++1z", &[MsvcCompat]),
            ("-std=gnu++98", &[MsvcCompat]),
            ("-std=gnu++11", &[MsvcCompat]),
            ("-std=gnu++2b", &[MsvcCompat]),
            ("-std=gnu++2a", &[MsvcCompat]),
        ],
        relaxed_flags: "-Wno-narrowing",
        run_command: Some("PROGRAM"),
        probe_source: "#include <iostream>\nint main() { std::cout << \"ok\"; }",
    },
    Language {
        id: LanguageId::Java,
        extensions: &["java"],
        file_name: "Main.java",
        compilers: &["javac"],
        compiler_variable: None,
        compile_arguments: "-J-XX:-UsePerfData -J-XX:TieredStopAtLevel=1 -J-Duser.language=en \
                  -J-Dfile.encoding=UTF-8 -J-Dstderr.encoding=UTF-8 -encoding UTF-8 \
                  -verbose -d . SOURCE",
        dialects: &[("", &[])],
        relaxed_flags: "",
        // A small initial heap makes the collector run early, so garbage does not count as memory.
        run_command: Some(
            "java -DONLINE_JUDGE=true -Xss64m -Xms8m -XX:+UseSerialGC -XX:-UsePerfData -cp .. CLASS",
        ),
        probe_source: "class Main { public static void main(String[] a) { System.out.print(\"ok\"); } }",
    },
    Language {
        id: LanguageId::Python,
        extensions: &["py"],
        file_name: "solution.py",
        // On Windows, `python` may be a stub that only opens the Store. Without `-3`, `py` obeys
        // a `#!` line, which may name that stub.
        compilers: if cfg!(windows) { &["python", "py -3"] } else { &["python3"] },
        compiler_variable: None,
        compile_arguments: "-m py_compile SOURCE",
        dialects: &[("", &[])],
        relaxed_flags: "",
        run_command: None,
        probe_source: "print('ok')",
    },
    Language {
        id: LanguageId::Rust,
        extensions: &["rs"],
        file_name: "solution.rs",
        compilers: &["rustc"],
        compiler_variable: None,
        compile_arguments: "-O SOURCE -o PROGRAM",
        dialects: &[("--edition=2021", &[]), ("--edition=2024", &[]), ("--edition=2015", &[])],
        relaxed_flags: "",
        run_command: Some("PROGRAM"),
        probe_source: "fn main() { print!(\"ok\") }",
    },
];

impl Language {
    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.id, LanguageId::C | LanguageId::Cpp)
    }

    /// Returns true if the options above cause `line` of the compiler's output, whatever the source.
    pub fn is_noise(&self, line: &str) -> bool {
        match self.id {
            // The log of `-verbose` is in brackets.
            LanguageId::Java => line.starts_with('['),
            // Before version 14, GCC warns that this option is only for C++.
            LanguageId::C => line.starts_with("cc1") && line.contains("-fpermissive"),
            LanguageId::Cpp | LanguageId::Python | LanguageId::Rust => false,
        }
    }
}
