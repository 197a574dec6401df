#pragma once

#include <routh/core/scalar.hpp>

#include <cstddef>
#include <iterator>
#include <vector>

namespace routh::detail {

/// A `std::vector` that takes a signed index, as Eigen's vectors do.
template <class Value>
struct List : std::vector<Value> {
    using Base = std::vector<Value>;

    Value& operator[](Index i) { return Base::operator[](static_cast<std::size_t>(i)); }
    const Value& operator[](Index i) const { return Base::operator[](static_cast<std::size_t>(i)); }
    Index count() const { return static_cast<Index>(Base::size()); }
    void fill(Index length, const Value& value) {
        Base::assign(static_cast<std::size_t>(length), value);
    }
};

/// The places of a sparse matrix's nonzeros, compressed by lines, which are its rows or its
/// columns. Line i has the entries from `begin(i)` up to `end(i)`.
class Pattern {
public:
    Pattern() { starts_.push_back(0); }

    void clear() {
        starts_.resize(1);
        places_.clear();
    }

    /// Adds an entry to the line that is being written.
    void add(Index place) { places_.push_back(place); }
    void end_line() { starts_.push_back(places_.count()); }

    Index lines() const { return starts_.count() - 1; }
    Index entries() const { return places_.count(); }
    Index begin(Index line) const { return starts_[line]; }
    Index end(Index line) const { return starts_[line + 1]; }
    Index length(Index line) const { return end(line) - begin(line); }

    /// An entry's place in its line.
    Index operator[](Index entry) const { return places_[entry]; }

    /// Copies the values of some lines, one line after the other.
    void gather(const double* values, const List<Index>& chosen, double* result) const {
        for (const Index line : chosen) {
            for (Index k = begin(line); k < end(line); ++k) {
                *result++ = values[k];
            }
        }
    }

private:
    List<Index> starts_;
    List<Index> places_;
};

} // namespace routh::detail
