#pragma once

#include <routh/formats/detail/near_names.hpp>
#include <routh/formats/detail/urdf_elements.hpp>
#include <routh/formats/detail/xml_file.hpp>

#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace routh::detail {

/// A joint's position, as `multiplier` times that of a joint that mimics none, plus `offset`.
struct Gearing {
    std::size_t leader;
    double multiplier = 1;
    double offset = 0;
};

/// The links and joints of a URDF file, checked to form a tree, and put in depth-first order with
/// siblings in the order of their joints' names. `joints[i]` joins `links[parents[i]]` to
/// `links[i + 1]`.
template <class...>
class UrdfTree {
public:
    UrdfTree(XmlFile<>& file, bool follows_mimics) : file_(&file) {
        const UrdfElements<> given(file);
        arrange(given);
        const Places places = places_of(joints);
        for (std::size_t i = 0; i < joints.size(); ++i) {
            gearings.push_back(follows_mimics ? gearing(i, places) : Gearing{i});
        }
    }

    std::vector<UrdfLink<>> links;
    std::vector<UrdfJoint<>> joints;
    std::vector<std::size_t> parents;
    std::vector<Gearing> gearings;

private:
    using Places = std::map<std::string, std::size_t>;
    static constexpr std::size_t none = std::string::npos;

    template <class Named>
    Places places_of(const std::vector<Named>& list) const {
        Places places;
        for (const Named& each : list) {
            if (const auto [first, is_new] = places.emplace(each.name, places.size()); !is_new) {
                file_->refuse(each.element, "has the same name as that of line ",
                              file_->line(list[first->second].element), "; rename one");
            }
        }
        return places;
    }

    void arrange(const UrdfElements<>& given) {
        const Places link_places = places_of(given.links);
        const Places joint_places = places_of(given.joints);
        // For each link, the joint that carries it, and its children with the last name first.
        std::vector<std::size_t> carriers(given.links.size(), none);
        std::vector<std::vector<std::size_t>> children(given.links.size());
        for (std::size_t i = 0; i < given.joints.size(); ++i) {
            const UrdfJoint<>& joint = given.joints[i];
            require_link(given, link_places, joint, "parent", joint.parent);
            require_link(given, link_places, joint, "child", joint.child);
            if (const std::size_t other = std::exchange(carriers[link_places.at(joint.child)], i);
                other != none) {
                file_->refuse(joint.element, "gives the link ", in_quotes(joint.child),
                              " a second parent, after the joint ",
                              in_quotes(given.joints[other].name), " of line ",
                              file_->line(given.joints[other].element),
                              ", and URDF has no cycles; remove one, and close a loop in code");
            }
        }
        for (auto each = joint_places.end(); each != joint_places.begin();) {
            const UrdfJoint<>& joint = given.joints[(--each)->second];
            children[link_places.at(joint.parent)].push_back(link_places.at(joint.child));
        }

        std::vector<std::size_t> new_places(given.links.size(), none);
        for (std::vector<std::size_t> waiting = root_of(given, carriers); !waiting.empty();) {
            const std::size_t link = waiting.back();
            waiting.pop_back();
            waiting.insert(waiting.end(), children[link].begin(), children[link].end());
            new_places[link] = links.size();
            links.push_back(given.links[link]);
            if (carriers[link] != none) {
                joints.push_back(given.joints[carriers[link]]);
                parents.push_back(new_places[link_places.at(joints.back().parent)]);
            }
        }
        for (std::size_t link = 0; link < new_places.size(); ++link) {
            if (new_places[link] == none) {
                refuse_cycle(given, link_places, carriers, link);
            }
        }
    }

    void require_link(const UrdfElements<>& given, const Places& places, const UrdfJoint<>& joint,
                      const char* role, const std::string& name) const {
        if (!places.contains(name)) {
            file_->refuse(joint.element->first_node(role), "is ", in_quotes(name),
                          ", and there is no such link; add it, or correct the name: ",
                          nearest_names(name, given.links));
        }
    }

    /// The one link that no joint carries, or none.
    std::vector<std::size_t> root_of(const UrdfElements<>& given,
                                     const std::vector<std::size_t>& carriers) const {
        std::vector<std::size_t> roots;
        for (std::size_t link = 0; link < carriers.size(); ++link) {
            if (carriers[link] == none) {
                roots.push_back(link);
            }
        }
        if (roots.size() > 1) {
            const UrdfLink<>& first = given.links[roots[0]];
            file_->refuse(given.links[roots[1]].element, "is a second root, beside ",
                          in_quotes(first.name), " of line ", file_->line(first.element),
                          "; make one of them the child of a joint");
        }
        return roots;
    }

    /// From a link that the root does not reach, the parents lead into a cycle.
    [[noreturn]] void refuse_cycle(const UrdfElements<>& given, const Places& places,
                                   const std::vector<std::size_t>& carriers,
                                   std::size_t link) const {
        std::vector<char> is_seen(carriers.size());
        while (std::exchange(is_seen[link], 1) == 0) {
            link = places.at(given.joints[carriers[link]].parent);
        }
        const UrdfJoint<>& joint = given.joints[carriers[link]];
        file_->refuse(joint.element, "closes a cycle, from the link ", in_quotes(joint.parent),
                      " back to ", in_quotes(joint.child),
                      "; remove it, since a URDF file must be a tree");
    }

    Gearing gearing(std::size_t follower, const Places& places) const {
        Gearing result{follower};
        for (std::size_t steps = 0; !joints[result.leader].leader.empty(); ++steps) {
            const UrdfJoint<>& joint = joints[result.leader];
            const XmlElement mimic = joint.element->first_node("mimic");
            const auto leader = places.find(joint.leader);
            if (leader == places.end()) {
                file_->refuse(mimic, "follows ", in_quotes(joint.leader),
                              ", and there is no such joint; ",
                              nearest_names(joint.leader, joints));
            }
            if (const std::size_t count = joints[leader->second].freedoms(); count != 1) {
                file_->refuse(mimic, "follows ", in_quotes(joint.leader),
                              count == 0 ? ", which is fixed" : ", which has several coordinates",
                              "; name a revolute, continuous or prismatic joint");
            }
            if (steps > max_urdf_freedoms) {
                file_->refuse(mimic, "follows ", in_quotes(joint.leader),
                              ", and so in a cycle itself; let one of these joints mimic none");
            }
            result = {leader->second, result.multiplier * joint.multiplier,
                      result.offset + result.multiplier * joint.offset};
        }
        if (!(std::abs(result.multiplier) <= largest_urdf_number &&
              std::abs(result.offset) <= largest_urdf_number)) {
            file_->refuse(joints[follower].element->first_node("mimic"),
                          "gives, with those of its leaders, a multiplier or an offset beyond ",
                          largest_urdf_number, "; check them");
        }
        return result;
    }

    const XmlFile<>* file_;
};

} // namespace routh::detail
