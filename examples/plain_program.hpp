#pragma once

#include <routh/io/page.hpp>
#include <routh/io/table.hpp>

#include <functional>

namespace command_line {

/// The whole of a program that has few options. `work` prints, and returns its page. If there is a
/// table, it fills that in too, for --csv. If there is `is_coarse`, --coarse sets it beforehand.
int run_plain(const char* program, const char* about, int argc, char** argv,
              const std::function<routh::Page()>& work, const routh::Table* table = nullptr,
              bool* is_coarse = nullptr);

} // namespace command_line
