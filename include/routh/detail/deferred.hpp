#pragma once

namespace routh::detail {

template <class Type, class...>
struct DeferredType {
    using type = Type;
};

/// `Type`, made to depend on a template's empty pack. In a template that nobody uses, a compiler
/// still instantiates the classes and the constexpr functions that do not depend on it, and those
/// are all of `std::vector`'s.
template <class Type, class... None>
using Deferred = typename DeferredType<Type, None...>::type;

} // namespace routh::detail
