#pragma once

#include <routh/core/detail/names.hpp>
#include <routh/core/error.hpp>
#include <routh/core/scalar.hpp>
#include <routh/detail/deferred.hpp>
#include <routh/numerics/coupling.hpp>
#include <routh/numerics/tolerances.hpp>
#include <routh/vibration/detail/joining/junctions.hpp>
#include <routh/vibration/detail/listed_system.hpp>
#include <routh/vibration/join_options.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

// From the names that the user gave to the matrix L.

namespace routh::detail {

/// Whether a name is a stem and a number, as q12 is.
inline bool is_numbered_name(std::string_view name, std::string_view stem) {
    return name.size() > stem.size() && name.starts_with(stem) &&
           name.find_first_not_of("0123456789", stem.size()) == std::string_view::npos;
}

/// A name without the labels that earlier joins have put before it.
inline std::string_view unlabelled_name(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

/// Whether routh has made up a name, so that it means something else in each component: a mode of a
/// smaller model, or a coordinate under a default label.
inline bool is_local_name(std::string_view name) {
    const std::string_view last = unlabelled_name(name);
    return is_numbered_name(last, "mode") || is_numbered_name(last, "inner_mode") ||
           is_numbered_name(last, "static") ||
           (last != name && is_numbered_name(name.substr(0, name.find('.')), "part"));
}

/// Connects the components' coordinates, in a union-find forest whose edges carry ratios.
template <class... None>
class Connector {
public:
    Connector(std::vector<ListedSystem> components, const JoinOptions& options)
        : labels_(options.labels), contacts_(components.size()) {
        result_.components = std::move(components);
        require_labels();
        for (const ListedSystem& component : result_.components) {
            result_.starts.push_back(names_.size());
            for (const std::string& name : component.names) {
                result_.followers.push_back({std::ssize(names_), 1});
                places_[name].push_back(names_.size());
                names_.push_back(name);
            }
        }
        result_.starts.push_back(names_.size());
        merge_names(options);
        for (const Tie& one : options.ties) {
            add_tie(one);
        }
        if (!options.allow_unconnected) {
            require_connected();
        }
        std::vector<char> is_held(names_.size());
        for (const std::string& name : options.held) {
            is_held[root_of(place_of(name))] = 1;
        }
        number_leaders(is_held);
    }

    Junctions finish() { return std::move(result_); }

private:
    using Places = Deferred<std::vector<std::size_t>, None...>;

    void require_labels() {
        const std::size_t count = result_.components.size();
        if (count == 0) {
            fail("there is nothing to join; give one component or more");
        }
        for (std::size_t k = labels_.empty() ? 0 : count; k < count; ++k) {
            labels_.push_back(text("part", k));
        }
        if (labels_.size() != count) {
            fail("labels has ", labels_.size(), " entries; give one for each of the ", count,
                 " components");
        }
        for (std::size_t k = 0; k < count; ++k) {
            if (labels_[k].empty() || std::count(labels_.begin(), labels_.end(), labels_[k]) > 1) {
                fail("labels[", k, "] is \"", labels_[k], "\"; give each component its own");
            }
            if (!result_.components[k].takes_forces) {
                fail(count > 1 ? labels_[k] : "the system",
                     " was linearized with reactions of rolling or friction, which the force of a "
                     "connection would change; connect the mechanism, and linearize that");
            }
        }
    }

    std::size_t component_of(std::size_t place) const {
        const auto after = std::upper_bound(result_.starts.begin(), result_.starts.end(), place);
        return static_cast<std::size_t>(after - result_.starts.begin()) - 1;
    }

    /// Makes one coordinate of those that share a name, or else puts their labels before it.
    void merge_names(const JoinOptions& options) {
        const auto merge = [this](const Places& places) {
            for (const std::size_t place : places) {
                link(place, places.front(), 1);
            }
        };
        for (const std::string& name : options.at) {
            if (places_[name].size() < 2) {
                fail(places_[name].empty() ? "no" : "only one", " component has a coordinate \"",
                     name, "\"; join at a name that two have, or tie two names");
            }
            merge(places_[name]);
        }
        const bool is_automatic = options.at.empty() && options.ties.empty();
        for (std::size_t place = 0; place < names_.size(); ++place) {
            const std::string name = names_[place];
            const Places& places = places_[name];
            if (places.size() < 2 || root_of(places[1]) == places[0]) {
                continue;
            }
            if (!is_automatic || is_local_name(name)) {
                names_[place] = labels_[component_of(place)] + '.' + name;
            } else if (is_numbered_name(unlabelled_name(name), "q")) {
                fail(labels_[component_of(places[0])], " and ", labels_[component_of(places[1])],
                     " both have a coordinate \"", name,
                     "\", which may be only a default name; name the coordinates by with_names, or "
                     "list those to join in the option `at` or `ties`");
            } else {
                merge(places);
            }
        }
    }

    /// The place of a coordinate, by its name or by label.name.
    std::size_t place_of(const std::string& name) {
        if (const auto found = places_.find(name); found != places_.end()) {
            const Places& places = found->second;
            if (names_[places[0]] != name) {
                fail("several components have a coordinate \"", name, "\"; say which, as in \"",
                     names_[places[0]], '"');
            }
            return places[0];
        }
        for (std::size_t k = 0; k < labels_.size(); ++k) {
            if (name.starts_with(labels_[k] + '.')) {
                const auto found = places_.find(name.substr(labels_[k].size() + 1));
                for (const std::size_t place : found == places_.end() ? Places{} : found->second) {
                    if (component_of(place) == k) {
                        return place;
                    }
                }
            }
        }
        return static_cast<std::size_t>(index_of_coordinate(names_, name));
    }

    /// The root of a place's tree. The place then follows it directly.
    std::size_t root_of(std::size_t place) {
        const auto parent = [this](const Follower& child) -> Follower& {
            return result_.followers[static_cast<std::size_t>(child.leader)];
        };
        Follower& own = result_.followers[place];
        while (parent(own).leader != own.leader) {
            // Path halving, which keeps long chains of ties cheap.
            Follower& above = parent(own);
            above = {parent(above).leader, above.factor * parent(above).factor};
            own = {above.leader, own.factor * above.factor};
        }
        return static_cast<std::size_t>(own.leader);
    }

    /// Sets q[follower] = ratio · q[leader]. If the two are connected already, it returns the ratio
    /// that they have.
    double link(std::size_t follower, std::size_t leader, double ratio) {
        contacts_.join(component_of(follower), component_of(leader));
        const std::size_t lower = root_of(follower);
        const std::size_t upper = root_of(leader);
        const double present =
            result_.followers[follower].factor / result_.followers[leader].factor;
        if (lower == upper) {
            return present;
        }
        result_.followers[lower] = {static_cast<Index>(upper), ratio / present};
        return ratio;
    }

    void add_tie(const Tie& one) {
        if (!is_finite(one.ratio) || one.ratio == 0) {
            fail("the ratio of \"", one.follower, "\" to \"", one.leader, "\" is ", one.ratio,
                 "; give a finite number other than zero, or hold the coordinate");
        }
        const std::size_t follower = place_of(one.follower);
        const double ratio = link(follower, place_of(one.leader), one.ratio);
        if (!(abs(ratio - one.ratio) <= tolerance::given * abs(ratio))) {
            fail("\"", one.follower, "\" is ", ratio, " times \"", one.leader,
                 "\" already, so a tie with the ratio ", one.ratio,
                 " would lock both; correct the ratios, or hold the coordinate");
        }
    }

    void require_connected() {
        const std::vector<std::size_t> groups = contacts_.groups(labels_.size());
        for (std::size_t k = 1; k < groups.size(); ++k) {
            if (groups[k] != 0) {
                fail("nothing connects ", labels_[k], " to ", labels_[0],
                     "; give their common coordinates one name, list them in the option `at` or "
                     "`ties`, or set `allow_unconnected`");
            }
        }
    }

    /// The roots that are not held become the coordinates y.
    void number_leaders(const std::vector<char>& is_held) {
        std::vector<Index> numbers(names_.size());
        for (std::size_t place = 0; place < names_.size(); ++place) {
            if (root_of(place) != place || is_held[place] != 0) {
                continue;
            }
            const auto other = places_.find(names_[place]);
            if (other != places_.end() && other->second[0] != place) {
                fail("a component has a coordinate \"", names_[place],
                     "\" already, which is the label and the name of another; give other labels");
            }
            numbers[place] = std::ssize(result_.kept);
            result_.kept.push_back(place);
            result_.names.push_back(names_[place]);
        }
        if (result_.kept.empty()) {
            fail("every coordinate is held; leave at least one free");
        }
        require_names(result_.names, std::ssize(result_.names));
        for (Follower& follower : result_.followers) {
            const auto root = static_cast<std::size_t>(follower.leader);
            follower = {numbers[root], is_held[root] != 0 ? 0 : follower.factor};
        }
    }

    Deferred<Junctions, None...> result_;
    std::vector<std::string> labels_;
    /// Which components are connected.
    Partition contacts_;
    /// For each place in q, the name that it would have in the whole.
    std::vector<std::string> names_;
    /// The places that have a name in their own components, ascending.
    std::unordered_map<std::string, Places> places_;
};

ROUTH_ENGINE
Junctions junctions_of(std::vector<ListedSystem> components, const JoinOptions& options) {
    return Connector<>(std::move(components), options).finish();
}

} // namespace routh::detail
