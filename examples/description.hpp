#pragma once

// How every example's page begins.

#include <routh/io/figures.hpp>

#include <sstream>
#include <string>
#include <vector>

namespace description {

/// Joins words and numbers, with enough digits to repeat a run.
template <class... Parts>
std::string words(Parts... parts) {
    std::ostringstream stream;
    stream.precision(12);
    (stream << ... << parts);
    return stream.str();
}

/// What a reader needs to understand a page's figures, each as one paragraph.
struct Description {
    std::string model;
    std::string values;
    std::string start;
    std::string method;

    routh::Page page(const std::string& title, const std::vector<routh::Figure>& figures) const {
        routh::Page page{title,
                         {routh::Note{"Model", model}, routh::Note{"Values", values},
                          routh::Note{"Start", start}, routh::Note{"Method", method}}};
        page.figures.insert(page.figures.end(), figures.begin(), figures.end());
        return page;
    }
};

/// A plot with other names for its first curves.
inline routh::Plot renamed(routh::Plot plot, const std::vector<std::string>& names) {
    auto curve = plot.curves.begin();
    for (const std::string& name : names) {
        (curve++)->name = name;
    }
    return plot;
}

} // namespace description
