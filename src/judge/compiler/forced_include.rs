//! The headers that a compiler may be told to include before a C or C++ source.

use crate::util::{Result, write_file, write_new_file};
use std::path::Path;

/// The subdirectory of the build directory that holds these headers.
const INCLUDE_DIRECTORY: &str = "compat";
/// Headers of Visual C++ whose declarations `msvc_compat.h` already provides.
const EMPTY_HEADERS: &str = "stdafx.h StdAfx.h pch.h tchar.h malloc.h";
/// The part of GCC's `bits/stdc++.h` that a contest solution may use.
const STANDARD_HEADERS: &str = "algorithm array bit bitset cassert cctype cfloat chrono climits \
    cmath complex cstdint cstdio cstdlib cstring ctime deque fstream functional iomanip iostream \
    iterator limits list map memory numeric optional queue random ranges set span sstream stack \
    string string_view tuple unordered_map unordered_set utility valarray variant vector";

/// A header in this directory. The comment at the top of each file describes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ForcedInclude {
    MsvcCompat,
    Conio,
    VoidMain,
    Freopen,
}

impl ForcedInclude {
    /// Writes the header below `build_directory`, and returns the options that include it.
    pub fn write_header(self, build_directory: &Path) -> Result<String> {
        let directory = build_directory.join(INCLUDE_DIRECTORY);
        let (name, text) = match self {
            Self::MsvcCompat => ("msvc_compat.h", include_str!("msvc_compat.h")),
            Self::Conio => ("forced_conio.h", "#include <conio.h>\n"),
            Self::VoidMain => ("void_main.h", include_str!("void_main.h")),
            Self::Freopen => ("freopen.h", include_str!("freopen.h")),
        };
        write_new_file(&directory.join(name), text)?;
        if self == Self::MsvcCompat {
            let format_include =
                |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
            let includes: String = STANDARD_HEADERS.split(' ').map(format_include).collect();
            write_new_file(&directory.join("bits/stdc++.h"), includes)?;
            write_new_file(&directory.join("conio.h"), include_str!("conio.h"))?;
            // On a case-insensitive file system, `stdafx.h` and `StdAfx.h` are one file.
            EMPTY_HEADERS.split(' ').try_for_each(|name| write_file(&directory.join(name), ""))?;
        }
        // With `-idirafter`, the compiler's own header of the same name takes priority.
        Ok(format!("-idirafter {INCLUDE_DIRECTORY} -include {INCLUDE_DIRECTORY}/{name}"))
    }
}
