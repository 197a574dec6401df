// CLI11 is slow to compile, so the small programs share this one use of it.

#include "plain_program.hpp"

#include "command_line.hpp"

#include <filesystem>
#include <string>

namespace command_line {

int run_plain(const char* program, const char* about, int argc, char** argv,
              const std::function<routh::Page()>& work, const routh::Table* table,
              bool* is_coarse) {
    return run(program, [&] {
        CLI::App app{about, program};
        std::string html;
        std::string csv;
        add_html(app, html);
        if (table != nullptr) {
            app.add_option("--csv", csv, "Write every case to FILE")
                ->type_name("FILE")
                ->check(file_name);
        }
        if (is_coarse != nullptr) {
            app.add_flag("--coarse", *is_coarse, "Compute fewer cases, for a quick look");
        }
        CLI11_PARSE(app, argc, argv);
        const routh::Page page = work();
        if (!csv.empty()) {
            routh::write_csv(std::filesystem::path(csv), *table);
        }
        write_page(html, [&]() -> const routh::Page& { return page; });
        return 0;
    });
}

} // namespace command_line
