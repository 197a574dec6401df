#pragma once

#include <concepts>
#include <memory>
#include <utility>

namespace routh::detail {

/// An object of any class derived from `Base`, held and copied as a value. It may be empty.
template <class Base>
class Polymorphic {
public:
    Polymorphic() = default;

    template <std::derived_from<Base> Derived>
    Polymorphic(Derived object)
        : object_(std::make_unique<Derived>(std::move(object))),
          copy_([](const Base& original) -> std::unique_ptr<Base> {
              return std::make_unique<Derived>(static_cast<const Derived&>(original));
          }) {}

    Polymorphic(const Polymorphic& other)
        : object_(other ? other.copy_(*other) : nullptr), copy_(other.copy_) {}
    Polymorphic(Polymorphic&&) noexcept = default;
    ~Polymorphic() = default;

    Polymorphic& operator=(Polymorphic other) noexcept {
        object_.swap(other.object_);
        copy_ = other.copy_;
        return *this;
    }

    explicit operator bool() const { return object_ != nullptr; }
    Base* operator->() { return object_.get(); }
    const Base* operator->() const { return object_.get(); }
    const Base& operator*() const { return *object_; }

private:
    std::unique_ptr<Base> object_;
    std::unique_ptr<Base> (*copy_)(const Base&) = nullptr;
};

} // namespace routh::detail
